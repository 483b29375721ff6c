// install-packages, on a list of its own, with stand-ins for the commands that it finds.
#include "tests/support/support.h"

#include <sys/stat.h>
#include <unistd.h>

static void add_command(const char *name, const char *script)
{
    chmod(write_scratch(formatted("bin/%s", name), formatted("#!/bin/sh\n%s\n", script)), 0755);
}

static void set_up(void)
{
    write_scratch("framework/tools/install-packages",
                  read_file("framework/tools/install-packages"));
    write_scratch("packages.txt", "# package group probe\nhere build command:id\n"
                                  "libabsent build file:/no/such/file\nlater test command:none\n");
    add_command("dirname", "exec /usr/bin/dirname \"$@\"");
    add_command("env", "exec /usr/bin/env \"$@\"");
    add_command("id", "echo 1000");
}

TestSuite(packages, .init = set_up);

#define INSTALL(...)                                                                               \
    RUN("env", formatted("PATH=%s", scratch("bin")), "/bin/sh",                                    \
        scratch("framework/tools/install-packages"), __VA_ARGS__)

Test(packages, without_apt_the_missing_ones_are_named)
{
    Finished run = INSTALL("build");
    cr_assert_eq(run.status, 1);
    assert_contains(run.err, "Debian packages: libabsent\n");
}

Test(packages, an_ordinary_user_goes_through_sudo_and_sees_the_command)
{
    add_command("apt-get", "echo \"apt ran $*\"");
    assert_contains(INSTALL("build").err, "no sudo");
    add_command("sudo", "exec \"$@\"");
    Finished run = INSTALL("build", "test");
    cr_assert_eq(run.status, 0, "%s", run.err);
    assert_contains(run.out, "+ sudo env DEBIAN_FRONTEND=noninteractive apt-get install");
    assert_contains(run.out, "apt ran install -y -qq --no-install-recommends libabsent later\n");
}

Test(packages, nothing_is_run_for_a_check_or_when_nothing_is_missing)
{
    add_command("apt-get", "echo apt ran");
    Finished checked = INSTALL("--check", "build"), complete = INSTALL("lint");
    cr_assert(checked.status == 1 && complete.status == 0);
    assert_contains(checked.err, "libabsent");
    cr_assert(!*checked.out && !*complete.out);
}

// Makes a library in the folder, and returns its path.
static const char *add_library(const char *folder, const char *soname)
{
    const char *source = write_scratch(formatted("%s/empty.c", folder), "int empty;\n");
    const char *file = formatted("%s.9", soname),
               *path = scratch(formatted("%s/%s", folder, soname));
    Finished run = RUN("cc", "-shared", formatted("-Wl,-soname,%s", soname), source, "-o",
                       scratch(formatted("%s/%s", folder, file)));
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_assert_eq(symlink(file, path), 0);
    return path;
}

Test(packages, a_library_is_found_by_whatever_soname_it_has)
{
    const char *find = "framework/tools/find-library";
    const char *linked = add_library("a prefix", "libgsvendor.so.3.6");
    const char *in_conda = add_library("conda/lib", "libgsvendor.so.14");
    const char *conda = formatted("CONDA_PREFIX=%s", scratch("conda"));
    const char *flag = formatted("-L%s", scratch("a prefix"));
    cr_assert_str_eq(RUN("env", conda, find, "gsvendor", "cc", flag).out,
                     formatted("%s\n", linked));
    cr_assert_str_eq(RUN("env", conda, find, "gsvendor").out, formatted("%s\n", in_conda));
    cr_assert_neq(RUN(find, "gsvendor").status, 0);
}
