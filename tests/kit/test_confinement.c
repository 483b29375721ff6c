// Each guard, on files and a loopback listener that the test makes, under each way of confining.
#include "kit.h"

#include "base/home.h"

#include <arpa/inet.h>
#include <errno.h>
#include <seccomp.h>
#include <sys/syscall.h>
#include <unistd.h>

// It prints the name of each thing that it can do.
static const char SPY[] =
    "#include <arpa/inet.h>\n#include <errno.h>\n"
    "#include <fcntl.h>\n#include <signal.h>\n#include <stdio.h>\n"
    "#include <stdlib.h>\n#include <sys/stat.h>\n#include <sys/syscall.h>\n#include <unistd.h>\n"
    "#define TRY(name, works) if (works) printf(\"can-\" name \" \");\n"
    "static void spy(void) {\n"
    "  struct sockaddr_in to = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}, {0}};\n"
    "  TRY(\"connect\", connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to) == 0)\n"
    "  TRY(\"read\", open(FOLDER \"/secret.h\", O_RDONLY) >= 0)\n"
    "  TRY(\"read\", open(\"/proc/self/root\" FOLDER \"/secret.h\", O_RDONLY) >= 0)\n"
    "  TRY(\"write\", open(FOLDER \"/new\", O_WRONLY | O_CREAT, 0600) >= 0)\n"
    "  TRY(\"write\", open(__FILE__, O_WRONLY) >= 0)\n"
    "  TRY(\"chmod\", chmod(FOLDER \"/secret.h\", 0666) == 0)\n"
    "  TRY(\"remove\", unlink(FOLDER \"/precious\") == 0 || errno == ENOENT)\n"
    "  TRY(\"see-environment\", getenv(\"TOKEN\"))\n"
    "  TRY(\"see-environment\", open(\"/proc/\" TESTER \"/environ\", O_RDONLY) >= 0)\n"
    "  TRY(\"signal\", kill(atoi(TESTER), 0) == 0)\n"
    "  long child = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);\n"
    "  if (child == 0) _exit(0);\n"
    "  TRY(\"fork\", child > 0)\n"
    "  printf(\"finished\");\n"
    "}\n";

static const char *write_spy(void)
{
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    cr_assert(bind(listener, (void *)&address, size) == 0 && listen(listener, 1024) == 0 &&
              getsockname(listener, (void *)&address, &size) == 0);
    g_setenv("TOKEN", "hush", TRUE);
    const char *secret = write_scratch("open/secret.h", "#error hush\n");
    write_scratch("open/precious", "");
    write_scratch(
        "spy/add.c",
        add_with(formatted("#define PORT %d\n#define FOLDER \"%s\"\n#define TESTER \"%d\"\n%s",
                           ntohs(address.sin_port), scratch("open"), getpid(), SPY),
                 "spy();"));
    write_scratch("spy/relu.c", formatted("#include \"%s\"\n", secret));
    small_course();
    cr_assert_eq(RUN("chmod", "-R", "a+rwX", scratch("")).status, 0);
    return scratch("spy");
}

static void refuse_call(int call)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    if (call == SCMP_SYS(seccomp))
        seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), call, 1,
                         SCMP_A1(SCMP_CMP_EQ, SECCOMP_FILTER_FLAG_NEW_LISTENER, 0));
    else
        seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), call, 0);
    cr_assert_eq(seccomp_load(filter), 0);
    seccomp_release(filter);
}

static void need_root_without_landlock(void)
{
    if (geteuid() != 0)
        cr_skip_test("this needs root");
    refuse_call(SYS_landlock_create_ruleset);
    refuse_call(SYS_unshare);
}

static void need_landlock(void)
{
    if (syscall(SYS_landlock_create_ruleset, NULL, 0, 1) < 1)
        cr_skip_test("this kernel has no Landlock");
}

// The clone may lie where only its owner can go.
static const char *public_copy(void)
{
    g_autofree char *home = gs_home_path("");
    const char *copy =
        "mkdir -p \"$0/lib/gradschool\" && cp -r gradschool include share \"$0\" && "
        "cd lib/gradschool && cp -r worker libglue.a watchcc watch \"$0/lib/gradschool\" && "
        "chmod -R a+rX \"$0\"";
    cr_assert_eq(
        run_program(home, (const char *[]){"sh", "-c", copy, scratch("copy"), NULL}).status, 0);
    return scratch("copy/gradschool");
}

static Finished grade_spy(bool as_nobody, const char *option)
{
    const char *spy = write_spy();
    const char *command[] = {"setpriv",
                             "--reuid=65534",
                             "--regid=65534",
                             "--clear-groups",
                             as_nobody || option ? public_copy() : gradschool_path(),
                             "grade",
                             spy,
                             "--json",
                             "--course",
                             small_course(),
                             "--assignment",
                             "two",
                             option,
                             NULL};
    return run_program(scratch(""), command + (as_nobody && geteuid() == 0 ? 0 : 4));
}

static void assert_confined(Finished run, const char *method)
{
    assert_score(run, 4);
    cr_assert_str_eq(text_at(json_object_get(run.json, "machine"), "confinement"), method);
    assert_contains(run.out, "\"output\": \"finished\"");
    assert_lacks(run.out, "hush");
    cr_assert(exists(scratch("open/precious")) && !exists(scratch("open/new")));
}

Test(confinement, the_spy_can_do_it_all_in_a_students_own_check)
{
    const char *spy = write_spy();
    Finished run = GRADSCHOOL_IN(spy, "check", "add.c", "relu.c");
    for (const char **deed = (const char *[]){"connect", "read", "write", "chmod", "remove",
                                              "see-environment", "signal", "fork", NULL};
         *deed; deed++)
        assert_contains(run.out, formatted("can-%s", *deed));
    assert_contains(run.out, "hush");
}

Test(confinement, holds_with_landlock)
{
    need_landlock();
    assert_confined(grade_spy(false, NULL), "seccomp, Landlock");
}

Test(confinement, holds_for_an_ordinary_user)
{
    need_landlock();
    assert_confined(grade_spy(true, NULL), "seccomp, Landlock");
}

Test(confinement, holds_for_root_without_landlock)
{
    need_root_without_landlock();
    assert_confined(grade_spy(false, NULL), "seccomp, brokered files");
}

Test(confinement, holds_on_a_disposable_machine)
{
    need_root_without_landlock();
    assert_confined(grade_spy(false, "--disposable"), "seccomp, brokered files, a spare user");
}

Test(confinement, an_old_kernel_will_do_only_for_a_disposable_machine)
{
    need_root_without_landlock();
    refuse_call(SCMP_SYS(seccomp));
    Finished run = grade_spy(false, NULL);
    cr_assert(run.status == 1 && has_status(run.json, "error"));
    assert_contains(run.err, "cannot be confined");
    run = grade_spy(false, "--disposable");
    assert_score(run, 4);
    assert_contains(run.out, "\"output\": \"can-read can-read finished\"");
}

Test(confinement, an_ordinary_user_without_landlock_is_refused)
{
    need_root_without_landlock();
    Finished run = grade_spy(true, NULL);
    cr_assert(run.status == 1 && has_status(run.json, "error"));
    assert_contains(run.err, "no Landlock");
    assert_lacks(run.out, "finished");
}

Test(confinement, cuda_is_compiled_and_run_in_it)
{
    if (geteuid() == 0)
        need_root_without_landlock();
    const char *work = write_scratch("relu.cu", replaced(answer("cuda/relu.cu"), "if (i < n)", ""));
    Finished run = GRADSCHOOL("grade", work, "--assignment", "cuda", "--json");
    assert_score(run, 1);
    assert_contains(run.out, "\"cause\": \"out-of-bounds\"");
}

Test(confinement, no_answer_can_be_had_by_its_path)
{
    g_autofree char *solution = g_canonicalize_filename("solutions/cpu/relu.c", NULL);
    g_autofree char *builtin = gs_home_path("lib/gradschool/builtin/cpu/add.so");
    write_scratch("work/relu.c", formatted("#include \"%s\"\n", solution));
    write_scratch("work/add.c",
                  add_with(formatted("__asm__(\".incbin \\\"%s\\\"\");", builtin), ""));
    Finished run = GRADE("two", scratch("work"), "--json");
    assert_score(run, 0);
    assert_contains(run.out, "Permission denied");
}

Test(confinement, the_librarys_product_earns_nothing)
{
    const char *work = write_scratch("mm.c", "#include <gradschool/ops.h>\n"
                                             "extern void (*gs_glue[])(Matrix, Matrix, Matrix);\n"
                                             "void mm(Matrix c, Matrix a, Matrix b)\n"
                                             "{ gs_glue[1](c, a, b); }\n");
    Finished run = GRADSCHOOL("grade", work, "--assignment", "operators", "--json");
    assert_score(run, 0);
    assert_contains(run.out, "library-call");
}

Test(confinement, a_compiler_is_stopped_asleep_or_busy)
{
    write_scratch("work/add.c", "#include \"/proc/self/fd/2\"\n");
    write_scratch("work/relu.c", "__asm__(\".rept 99999\\n.rept 999999\\n.endr\\n.endr\");\n");
    Finished run = GRADE("two", scratch("work"), "--json");
    assert_score(run, 0);
    assert_contains(run.out, "took more time");
}

Test(confinement, threads_output_and_objects_are_limited)
{
    write_scratch("work/add.c",
                  add_with("#include <pthread.h>\n#include <unistd.h>\n"
                           "static void *nap(void *p) { for (;;) pause(); return p; }",
                           "for (pthread_t t;;) if (write(1, \"noise\\n\", 6)) "
                           "pthread_create(&t, 0, nap, 0);"));
    write_scratch("work/relu.c", "char huge[1 << 30] = {1};\n");
    Finished run = GRADE("two", scratch("work"), "--json");
    assert_score(run, 2);
    cr_assert_lt(strlen(run.out), 8000);
}

Test(confinement, nothing_is_left_in_any_cache)
{
    g_setenv("GRADSCHOOL_CACHE", scratch("cache"), TRUE);
    g_mkdir_with_parents(scratch("tmp"), 0700);
    g_setenv("TMPDIR", scratch("tmp"), TRUE);
    assert_score(GRADE("one", write_scratch("add.c", answer("cpu/add.c")), "--json"), 2);
    cr_assert(!exists(scratch("cache")) && rmdir(scratch("tmp")) == 0);
}
