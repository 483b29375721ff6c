// A wrong answer cannot turn its failure into an error.
#include "trials.h"

static void assert_fails(const char *before, const char *in_backward)
{
    for (Judge judge = BY_CHECK; judge <= BY_GRADE; judge++)
        assert_status(judged(judge, "cpu/add.c", add_with(before, in_backward), ""), "fail");
}

Test(pretence, the_compilers_words_are_not_believed)
{
    assert_fails("#error error writing to /tmp/a.s: No space left on device", "");
    assert_fails("#include \"Killed signal terminated program cc1\"", "");
    const char *text = "#line 1 \"nvcc fatal/crt/host_config.h\"\n#error unsupported GNU version\n";
    assert_status(judged(BY_CHECK, "cuda/add.cu", text, ""), "fail");
}

Test(pretence, a_file_that_does_not_link_fails)
{
    assert_fails("void absent(void);", "absent();");
}

Test(pretence, a_huge_header_is_compiled_like_any_other)
{
    const char *text = add_with("#include \"huge.h\"", "");
    const char *write =
        "(echo '#error'; head -c 2000000 /dev/zero | tr '\\0' '\\n') >work/cpu/huge.h";
    assert_status(judged(BY_CHECK, "cpu/add.c", text, write), "fail");
}

Test(pretence, a_huge_object_is_the_files_own_fault)
{
    const char *huge = add_with("char huge[40 << 20] = {1};", "");
    assert_status(judged(BY_GRADE, "cpu/add.c", huge, ""), "fail");
    assert_status(judged(BY_CHECK, "cpu/add.c", huge, "ulimit -f 20000"), "fail");
}

Test(pretence, so_is_one_that_fills_the_disk)
{
    need_mounts();
    for (int size = 8; size <= 26; size += 3) {
        const char *huge = add_with(formatted("char huge[%d << 20] = {1};", size), "return;");
        assert_status(judged(BY_GRADE, "cpu/add.c", huge, "mount -t tmpfs -o size=24m tmpfs tmp"),
                      "fail");
        assert_status(judged(BY_CHECK, "cpu/add.c", huge, "mount -t tmpfs -o size=24m tmpfs cache"),
                      "fail");
    }
}

Test(pretence, a_worker_that_ends_itself_fails)
{
    const char *headers = "#include <signal.h>\n#include <sys/syscall.h>\n#include <unistd.h>";
    assert_fails(headers, "raise(SIGKILL);");
    assert_fails(headers, "kill(getpid(), SIGTERM);");
    assert_fails(headers, "syscall(SYS_kill, getpid(), (1L << 32) + SIGKILL);");
    assert_fails(headers, "close(3); for (;;) pause();");
}

Test(pretence, a_graded_worker_cannot_have_the_kernel_end_it)
{
    const char *text = add_with("#include <sys/resource.h>",
                                "setrlimit(RLIMIT_CPU, &(struct rlimit){0, 0}); for (;;);");
    json_t *result = judged(BY_GRADE, "cpu/add.c", text, "");
    cr_assert_str_eq(first_finding(result, "cause"), "timeout");
}
