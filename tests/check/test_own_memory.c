// Faults in the memory that a C exercise allocates or declares for itself.
#include "snippets.h"

#define THROUGH_T "\nfor (int i = 0; i < n; i++) t[i] = dy[i];\nmemcpy(dx, t, n * sizeof *t);"

Test(own_memory, an_overrun_of_any_block_names_it)
{
    const char *const calls[] = {"malloc(4 * n - 1)", "calloc(1, 4 * n - 1)",
                                 "realloc(malloc(99), 4 * n - 1)", "aligned_alloc(64, 4 * n - 1)"};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        assert_wrong(
            "", formatted("float *t = %s;" THROUGH_T "free(t);", calls[i]), "out-of-bounds", 3,
            "writes to byte 3, past the end of the block of 3 bytes that line 2 allocated");
}

Test(own_memory, reads_underruns_and_the_c_library_are_checked_too)
{
    assert_wrong("", "float *t = calloc(n, 4);\ndx[0] = t[-1];", "out-of-bounds", 3,
                 "reads byte -4, before the start");
    assert_wrong("", "float *t = malloc(n);\nmemcpy(t, dy, 4 * n);", "out-of-bounds", 3,
                 "the block of 1 byte that line 2");
    assert_wrong("", "float *t = malloc(n);\nmemset(t, 0, 4 * n);", "out-of-bounds", 3, "byte 1,");
    assert_wrong("typedef float Vector __attribute__((vector_size(32), aligned(4)));",
                 "float *t = calloc(7, 4);\nVector v = *(Vector *)t; dx[0] = v[0];",
                 "out-of-bounds", 3, "reads byte 28,");
}

Test(own_memory, a_freed_block_cannot_be_used_or_freed)
{
    assert_wrong("", "float *t = malloc(4 * n); free(t);" THROUGH_T, "use-after-free", 3,
                 "the block of 4 bytes that line 2 allocated, after line 2 freed it");
    assert_wrong("", "float *t = malloc(4 * n), *u = realloc(t, 8 * n);" THROUGH_T "free(u);",
                 "use-after-free", 3, "after line 2 freed it");
    assert_wrong("", "float *t = malloc(4 * n);\nfree(t);\nfree(t);", "bad-free", 4,
                 "that line 2 allocated, which line 3 has freed already");
}

Test(own_memory, only_a_block_can_be_freed)
{
    assert_wrong("", "float *t = malloc(8);\nt++;\nfree(t);", "bad-free", 4,
                 "byte 4 of the block of 8 bytes that line 2");
    assert_wrong("", COPY "\nfree(dx);", "bad-free", 3, "element 0 of dx, which is not yours");
    assert_wrong("", "float t[4], *u = t;\nu = realloc(u, 99);", "bad-free", 3,
                 "realloc is given an address that did not come from malloc");
    assert_wrong("", "\nfree(malloc(n - 2));", "out-of-memory", 3, "Is a size negative");
}

Test(own_memory, an_overrun_of_scratch_through_a_pointer_names_the_array)
{
    assert_wrong("",
                 "float first[64], scratch[64], last[64], *t = scratch;" THROUGH_T
                 "memset(first, 0, 4); memset(last, 0, 4);",
                 "out-of-bounds", 3,
                 "byte 256, past the end of scratch, the 256 bytes that line 2");
    assert_wrong("static float scratch[64];", "float *t = scratch;" THROUGH_T, "out-of-bounds", 3,
                 "byte 256, past the end of scratch, the 256 bytes that line 1");
    assert_wrong("", "float scratch[n / 2 + 1], *t = scratch;" THROUGH_T, "out-of-bounds", 3,
                 "byte 8, past the end of the 8 bytes that line 2");
    assert_wrong("", "\n#pragma omp parallel\n{ float scratch[2], *t = scratch; t[2] = 0; }",
                 "out-of-bounds", 4, "scratch, the 8 bytes that line 4");
}

Test(own_memory, right_uses_pass)
{
    assert_right("static float *t; static int room;",
                 "if (n > room) t = realloc(t, 4 * (room = n));" THROUGH_T);
    assert_right("", "float *t; posix_memalign((void **)&t, 4096, 4 * n);"
                     "assert((size_t)t % 4096 == 0);" THROUGH_T "free(t); free(NULL);");
    assert_right("", "for (int i = 0; i < n; i++) { float t[i % 9 + 1], *u = malloc(i % 999 + 4);"
                     "t[i % 9] = *u = dy[i]; dx[i] = t[i % 9]; free(u); }");
    assert_right("#include <setjmp.h>\nstatic jmp_buf back;\n"
                 "static void leave(void) { char t[9]; memset(t, 0, 9); longjmp(back, 1); }\n"
                 "static void fill(void) { char t[999]; memset(t, 0, sizeof t); }",
                 "if (!setjmp(back)) leave();\nfill();" COPY);
}

Test(own_memory, a_low_limit_on_address_space_is_the_machines_fault)
{
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("AddressSanitizer needs more address space than any limit leaves");
#endif
    if (!strstr(RUN("sh", "-c", "ulimit -v 1100000 && ulimit -v").out, "1100000"))
        cr_skip_test("the limit cannot be set here, as under qemu");
    write_scratch("cpu/add.c", "#include <gradschool/ops.h>\n#include <stdlib.h>\n"
                               "void add_backward(float *dx, const float *dy, int n)"
                               "{ free(malloc(1));" COPY "}");
    Finished run = RUN("sh", "-c", "ulimit -v 1100000 && exec \"$0\" check cpu/add --from \"$1\"",
                       gradschool_path(), scratch(""));
    assert_contains(run.out, "fault of the machine");
}

Test(own_memory, the_checks_cannot_be_switched_off)
{
    g_autoptr(Verdict) verdict = check_snippet(
        "#define JOIN(a, b) a##b\n__attribute__((JOIN(no_san, itize_address)))", COPY);
    cr_assert_eq(verdict->earned, 0);
    assert_contains(g_array_index(verdict->findings, Finding, 0).message,
                    "no_sanitize_address is refused");
}
