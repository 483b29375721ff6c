// A right answer on a faulty machine gets full marks or an error, and full marks once that is
// mended.
#include "trials.h"

#include "kernels/cpu/gemm.h"

static json_t *right(Judge judge, const char *file, const char *spoil)
{
    return judged(judge, file, answer(file), spoil);
}

static void assert_no_wrong_mark(Judge judge, const char *file, const char *spoil)
{
    json_t *result = right(judge, file, spoil);
    cr_assert(has_status(result, "pass") || has_status(result, "error"), "after `%s`: %s", spoil,
              json_dumps(result, 0));
}

Test(machine, a_full_disk_is_an_error_at_every_size)
{
    need_mounts();
    for (int size = 8; size <= 72; size += 4) {
        const char *mount = formatted("mount -t tmpfs -o size=%dk tmpfs", size);
        assert_status(right(BY_CHECK, "cpu/add.c", formatted("%s cache", mount)), "error");
        assert_status(right(BY_CHECK, "cpu/add.c", formatted("%s tmp", mount)), "error");
        assert_status(right(BY_GRADE, "cpu/add.c", formatted("%s tmp", mount)), "error");
    }
    assert_status(right(BY_GRADE, "cuda/add.cu", "mount -t tmpfs -o size=40k tmpfs tmp"), "error");
    assert_status(right(BY_CHECK, "cpu/add.c", ""), "pass");
}

Test(machine, a_folder_that_cannot_be_used_is_an_error)
{
    need_mounts();
    assert_status(right(BY_CHECK, "cpu/add.c", ""), "pass");
    const char *options[] = {"noexec", "ro"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        const char *remount = formatted("mount -o bind,%s cache cache", options[i]);
        assert_status(right(BY_CHECK, "cpu/add.c", remount), "error");
        remount = formatted("mount -o bind,%s tmp tmp", options[i]);
        assert_status(right(BY_GRADE, "cpu/add.c", remount), "error");
    }
    for (int inodes = 1; inodes <= 16; inodes++)
        assert_no_wrong_mark(BY_GRADE, "cpu/add.c",
                             formatted("mount -t tmpfs -o nr_inodes=%d tmpfs tmp", inodes));
}

Test(machine, a_limit_on_file_size_is_an_error_and_is_not_remembered)
{
    for (int size = 8; size <= 32; size += 4)
        for (Judge judge = BY_CHECK; judge <= BY_GRADE; judge++)
            assert_status(right(judge, "cpu/add.c", formatted("ulimit -f %d", size)), "error");
    assert_status(right(BY_CHECK, "cuda/add.cu", "ulimit -f 40"), "error");
    assert_status(right(BY_CHECK, "cpu/add.c", ""), "pass");
}

Test(machine, too_few_descriptors_give_no_wrong_mark)
{
    for (int most = 6; most <= 20; most++)
        assert_no_wrong_mark(BY_CHECK, "cpu/add.c", formatted("rm -r cache; ulimit -n %d", most));
}

// The answer is right, and needs 200 MB.
Test(machine, too_little_memory_is_an_error)
{
    const char *text =
        add_with("#include <stdlib.h>",
                 "char *volatile block = malloc(200 << 20); *block = 1; free(block);");
    assert_status(judged(BY_CHECK, "cpu/add.c", text, "ulimit -d 150000"), "error");
    assert_status(judged(BY_GRADE, "cpu/add.c", text, "ulimit -d 150000"), "error");
}

Test(machine, a_broken_part_of_the_toolchain_is_an_error)
{
    const char *programs[] = {"gcc", "as", "ld"};
    const char *faults[] = {"exit 127", "kill -KILL $$"};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(faults); j++) {
            add_program("gcc", formatted("exec $real -B'%s' \"$@\"", scratch("bin")));
            add_program(programs[i], faults[j]);
            assert_status(right(BY_CHECK, "cpu/add.c", ""), "error");
        }
        remove(scratch(formatted("bin/%s", programs[i])));
    }
    assert_status(right(BY_CHECK, "cuda/add.cu", "export CXX=/no/such/compiler"), "error");
    assert_status(right(BY_CHECK, "cpu/add.c", "PATH=/nowhere"), "error");
    assert_status(right(BY_CHECK, "cpu/add.c", ""), "pass");
}

Test(machine, an_object_that_the_linker_cut_short_is_not_kept)
{
    add_program("gcc", "$real \"$@\" && for last; do :; done && truncate -s -400 \"$last\"");
    assert_status(right(BY_CHECK, "cpu/add.c", ""), "error");
    add_program("gcc", "exit 0");
    assert_status(right(BY_CHECK, "cpu/add.c", ""), "error");
    cr_assert_str_eq(RUN("find", scratch("cache"), "-type", "f").out, "");
}

Test(machine, a_compiler_that_is_killed_gives_no_wrong_mark)
{
    add_program("gcc", "case \"$*\" in *add.c*) kill -KILL $$ ;; esac; exec $real \"$@\"");
    assert_status(right(BY_CHECK, "cpu/add.c", ""), "error");
    add_program("gcc", "[ -e failed ] && exec $real \"$@\"\n"
                       "echo 'cc: fatal error: Killed signal terminated program cc1' >&2\n"
                       "touch failed; exit 1");
    assert_status(right(BY_CHECK, "cpu/add.c", ""), "pass");
}

Test(machine, damage_in_the_cache_is_mended)
{
    const char *damage[] = {
        "truncate -s -400 $1.so",
        ": >$1.so",
        "dd if=/dev/zero of=$1.so bs=512 seek=8 count=4 conv=notrunc",
        "echo 'add.c:1:1: warning: damaged' >>$1.log",
        "rm $1.log",
        ": >$1.log; truncate -s -400 $1.so", // As release 1.0 left it on a full disk.
    };
    assert_status(right(BY_CHECK, "cpu/add.c", ""), "pass");
    for (size_t i = 0; i < G_N_ELEMENTS(damage); i++) {
        json_t *result = right(
            BY_CHECK, "cpu/add.c",
            formatted("for f in cache/objects/*.so; do set -- ${f%%.so}; %s; done", damage[i]));
        assert_status(result, "pass");
        cr_assert(json_is_null(json_object_get(result, "warnings")));
    }
}

// The answer waits until it is signalled, by a shell that looks among the command's children for
// one that has loaded it.
Test(machine, a_worker_that_is_killed_from_outside_is_an_error)
{
    const char *text = add_with("#include <unistd.h>", "for (;;) pause();");
    const char *signals[] = {"KILL", "TERM"};
    for (Judge judge = BY_CHECK; judge <= BY_GRADE; judge++) {
        const char *killer =
            formatted("(set +e; while kill -0 $$; do sleep 0.02\n"
                      "  for id in $(grep -lw ^PPid:.$$ /proc/[0-9]*/status | cut -d/ -f3); do\n"
                      "    grep -qx worker /proc/$id/comm && sleep 0.2 &&\n"
                      "      kill -%s $id && exit\n"
                      "  done\n"
                      "done) >/dev/null 2>&1 &",
                      signals[judge]);
        json_t *result = judged(judge, "cpu/add.c", text, killer);
        assert_status(result, "error");
        assert_contains(first_finding(result, "message"), "from outside");
    }
}

Test(machine, a_missing_vendor_library_is_an_error)
{
    const char *empty = write_scratch("lib/empty.c", "int empty;\n");
    const char *names[] = {strrchr(gs_onednn_path, '/') + 1, "libopenblas.so.0"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        RUN("cc", "-shared", empty, "-o", scratch(formatted("lib/%s", names[i])));
    const char *files[] = {"cpu/linear.c", "cuda/linear.cu", "cpu/mm_fast.c", "cuda/mm_cublas.cu"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_no_wrong_mark(BY_CHECK, files[i], "export LD_LIBRARY_PATH=$PWD/lib");
    json_t *result = right(BY_CHECK, "cpu/linear.c", "export LD_LIBRARY_PATH=$PWD/lib");
    assert_status(result, "error");
    assert_contains(first_finding(result, "message"), "oneDNN");
}

// Each thread asks for a stack of this size, so that none can start.
Test(machine, a_check_with_no_threads_to_be_had_still_ends)
{
    assert_no_wrong_mark(BY_CHECK, "cpu/add.c", "ulimit -s 8000000 -v 4000000");
}
