#include "clone.h"

#include "base/home.h"

const char *shell(const char *folder, const char *command)
{
    Finished run = run_program(scratch(folder), (const char *[]){"sh", "-c", command, NULL});
    cr_assert_eq(run.status, 0, "%s\n%s%s", command, run.out, run.err);
    return run.out;
}

void track(const char *file, const char *text)
{
    write_scratch(formatted("clone/%s", file), text);
    cr_assert_eq(RUN("git", "-C", scratch("clone"), "add", "-f", file).status, 0);
}

void make_clone(void)
{
    need_solutions();
    g_autofree char *home = gs_home_path("");
    write_scratch(
        "clone/Makefile",
        formatted("built:\n\tmkdir -p build && cd '%s' && "
                  "cp -r --parents gradschool include share lib/gradschool $(CURDIR)/build\n",
                  home));
    write_scratch("clone/framework/checker.c", "first");
    write_scratch("clone/framework/obsolete.c", "first");
    write_scratch("clone/docs/notes.md", "first");
    write_scratch("clone/marks.csv", "private");
    write_scratch("clone/exercises/cpu/add.c", answer("cpu/add.c"));
    cr_assert_eq(RUN("cp", "-r", "--parents", "solutions", "handouts", ".gitignore",
                     "framework/tools", "framework/kit/templates", scratch("clone"))
                     .status,
                 0);
    write_scratch("clone/framework/tools/install-packages", "#!/bin/sh\n");
    shell("clone", "git init -q && git add -A");
}
