// Races between OpenMP's threads are found, with both lines, and right programs raise no alarm.
#include "snippets.h"

#define OMP(words) "\n#pragma omp " words "\n"
#define EACH "for (int i = 0; i < n; i++)"

// What follows it is tried on the small cases alone.
#define SMALL COPY "if (n > 70) return;"

static void assert_race(const char *above, const char *body, int first, int second)
{
    g_autoptr(Verdict) verdict = check_snippet(above, body);
    const Finding *last = &g_array_index(verdict->findings, Finding, verdict->findings->len - 1);
    cr_assert_str_eq(last->cause, "thread-race", "%s\n%s", body, last->message);
    assert_contains(last->message, formatted("on line %d,", first));
    assert_contains(last->message, formatted("on line %d,", second));
    cr_assert(last->line == first || last->line == second);
}

Test(threads, shared_scratch_races_even_though_the_numbers_are_right)
{
    const char *loop = OMP("parallel for") EACH " {\n*t = dy[i];\ndx[i] = *t; }";
    assert_race("", formatted("float one, *t = &one; %s", loop), 5, 5);
    assert_race("static float t[1];", loop, 5, 5);
    assert_wrong("", formatted("float *t = malloc(4); %s free(t);", loop), "thread-race", 5,
                 "the block of 4 bytes that line 2 allocated");
    assert_wrong("", OMP("parallel") "memcpy(dx, dy, 4 * n);", "thread-race", 4, "element 0 of dx");
}

Test(threads, a_missing_barrier_or_lock_is_a_race)
{
    assert_race("",
                OMP("parallel") "{" OMP("for nowait") EACH " dx[i] = 0;" OMP("for") EACH
                " dx[n - 1 - i] += dy[n - 1 - i]; }",
                6, 8);
    assert_race("",
                "int k = 0;" OMP("parallel") "{" OMP("master") "k = 0;" OMP("for") EACH
                " dx[i] = dy[i + k]; }",
                6, 8);
    assert_race("", "int k = 0;" COPY OMP("parallel") "{" OMP("atomic") "k++;\nassert(k > 0); }", 5,
                7);
    assert_race("",
                "int k = 0;" COPY OMP("parallel") "if (omp_get_thread_num()) {" OMP(
                    "critical(one)") "k++; } else {" OMP("critical(other)") "k++; }",
                6, 8);
}

Test(threads, pieces_that_may_go_to_different_threads_do)
{
    const char *const schedules[] = {"dynamic", "guided", "runtime", "static, 1"};
    for (size_t i = 0; i < G_N_ELEMENTS(schedules); i++)
        assert_race("",
                    formatted("int j;" OMP("parallel for schedule(%s)") EACH
                              " { j = i; dx[j] = dy[j]; }",
                              schedules[i]),
                    4, 4);
    assert_race(
        "", OMP("parallel sections") "{" OMP("section") "dx[0] = 0;" OMP("section") COPY "}", 6, 8);
    assert_race("", OMP("parallel") OMP("single") "{" OMP("task") "dx[0] = 0;" OMP("task") COPY "}",
                8, 10);
    assert_race("",
                "int k;" OMP("parallel")
                    OMP("single") "{" OMP("task shared(k)") "k = 0;\n"
                                                            "dx[0] = k;" OMP("taskwait") COPY "}",
                8, 9);
}

Test(threads, threads_that_start_only_on_large_sizes_are_watched)
{
    assert_race("",
                "float t;" OMP("parallel for if(n > 16000000)") EACH " { t = dy[i]; dx[i] = t; }",
                4, 4);
    assert_race("",
                "if (n < 1000000) { " COPY " return; }" OMP(
                    "parallel") "{"
                                "long t = omp_get_thread_num(), count = omp_get_num_threads();"
                                "for (long i = n * t / count; i <= n * (t + 1) / count && i < n; "
                                "i++) dx[i] = dy[i]; }",
                4, 4);
}

Test(threads, work_before_a_large_region_does_not_hide_it)
{
    const char *clear = EACH " dx[i] = 0;";
    const char *racy = OMP("parallel for if(n > 16000000)") EACH " { t = dy[i]; dx[i] = t; }";
    assert_race("", formatted("float t; %s %s", clear, racy), 4, 4);
    assert_race("", formatted("float t;" OMP("parallel for") "%s %s", clear, racy), 6, 6);
}

Test(threads, a_region_is_found_through_a_table_of_functions)
{
    assert_race("static void copy(float *dx, const float *dy, int n) { float t;"
                "_Pragma(\"omp parallel for if(n > 1000000)\")" EACH " { t = dy[i]; dx[i] = t; } }"
                "static void (*table[])(float *, const float *, int) = {copy};",
                "table[0](dx, dy, n);", 1, 1);
}

Test(threads, threads_that_start_only_on_a_tall_table_are_watched)
{
    const char *text =
        "#include <gradschool/ops.h>\n"
        "void add_bias_backward_bias(float *dbias, const float *dy, int rows, int cols) {"
        "for (int j = 0; j < cols; j++) dbias[j] = 0;" OMP(
            "parallel for if(rows > 10000 && cols > 63)") "for (int i = 0; i < rows * cols; i++) "
                                                          "dbias[i % cols] += dy[i]; }";
    g_autoptr(Verdict) verdict =
        gs_check("cpu/add_bias", write_scratch("add_bias.c", text), &(CheckOptions){0});
    cr_assert_str_eq(g_array_index(verdict->findings, Finding, 2).cause, "thread-race");
}

Test(threads, reductions_atomics_and_locks_raise_no_alarm)
{
    assert_right(
        "", SMALL "float s = 0, top = 0, bins[3] = {0}; double d = 0; int k = 0;" OMP(
                "parallel for reduction(+ : s)") EACH
        " s++;" OMP("parallel for reduction(+ : d, bins[:3]) reduction(max : top)") EACH
        " { d++; bins[i % 3]++; top = i > top ? i : top; }" OMP("parallel for") EACH
        " {" OMP("atomic") "s++;" OMP("critical") "k++;" OMP(
            "critical(d)") "d++; }"
                           "assert(s == 2 * n && d == 2 * n && k == n && top == n - 1 && bins[0] "
                           "== (n + 2) / 3);"
                           "omp_lock_t lock; omp_nest_lock_t nest; omp_init_lock(&lock); "
                           "omp_init_nest_lock(&nest);" OMP("parallel for") EACH
        " { while (!omp_test_lock(&lock)); k++; omp_unset_lock(&lock);"
        "omp_set_nest_lock(&nest); omp_set_nest_lock(&nest); d++; omp_unset_nest_lock(&nest); d++;"
        "omp_unset_nest_lock(&nest); } omp_destroy_lock(&lock); assert(k == 2 * n && d == 4 * n);");
}

Test(threads, barriers_singles_sections_and_schedules_raise_no_alarm)
{
    assert_right(
        "",
        SMALL "char marks[70]; int order = 0, last = -1, a, b, k;" OMP("parallel") "{ int own;" OMP(
            "single copyprivate(own)") "own = 7;"
                                       "assert(own == 7);" OMP("master") "k = 1;" OMP(
                                           "barrier") "assert(k == 1);" OMP("for schedule(dynamic, "
                                                                            "2)") EACH
        " marks[i] = 1;" OMP(
            "for schedule(guided) nowait") "for (size_t i = n; i > 0; i--) "
                                           "marks[i - 1]++;" OMP("sections") "{" OMP(
                                               "section") "a = 1;" OMP("section") "b = 2; }" OMP("f"
                                                                                                 "o"
                                                                                                 "r"
                                                                                                 " "
                                                                                                 "o"
                                                                                                 "r"
                                                                                                 "d"
                                                                                                 "e"
                                                                                                 "r"
                                                                                                 "e"
                                                                                                 "d"
                                                                                                 " "
                                                                                                 "s"
                                                                                                 "c"
                                                                                                 "h"
                                                                                                 "e"
                                                                                                 "d"
                                                                                                 "u"
                                                                                                 "l"
                                                                                                 "e"
                                                                                                 "("
                                                                                                 "d"
                                                                                                 "y"
                                                                                                 "n"
                                                                                                 "a"
                                                                                                 "m"
                                                                                                 "i"
                                                                                                 "c"
                                                                                                 ")")
                                               EACH
        " {" OMP("ordered") "assert(order++ == i); }" OMP(
            "for ordered lastprivate(last)") "for "
                                             "(int i "
                                             "= n - "
                                             "1; i "
                                             ">= 0; "
                                             "i -= "
                                             "1) { "
                                             "last = "
                                             "i;" OMP("ordered") "assert(--order == i); }" OMP("par"
                                                                                               "all"
                                                                                               "el "
                                                                                               "fo"
                                                                                               "r")
                                                 EACH
        " assert(marks[i] == 2 && a + b == 3 && last == 0); }" OMP(
            "parallel for collapse(2) schedule(dynamic) num_threads(8)") EACH
        " for (int j = 0; j < 1; j++) dx[i] = dy[i + j];");
}

Test(threads, tasks_raise_no_alarm)
{
    assert_right(
        "static int count(int n) { if (n < 2) return n; int a, b;"
        "_Pragma(\"omp task shared(a)\") a = count(n / 2);"
        "_Pragma(\"omp task shared(b) if(n % 2)\") b = count(n - n / 2);"
        "_Pragma(\"omp taskwait\") return a + b; }",
        SMALL
        "int k = 0, seen[70], copied[n]; copied[0] = 5; assert(count(n) == n);" OMP("parallel")
            OMP("single") "{ assert(count(n) == n);" EACH
                          " {" OMP("task depend(inout : k)") "k++;" OMP(
                              "task depend(in : k)") "seen[i] = k; }" OMP("taskwait")
                              OMP("taskloop grainsize(3)") EACH
        " assert(seen[i]-- == i + 1);" OMP("taskgroup") "{" OMP("task")
            OMP("task") "k = 0; }"
                        "assert(k == 0 && seen[0] == 0);" EACH OMP(
                            "task firstprivate(copied)") "dx[i] = dy[i] + (copied[0]++ - 5); }");
}

Test(threads, private_memory_and_flags_raise_no_alarm)
{
    assert_right("static int own = 3; _Pragma(\"omp threadprivate(own)\") static _Thread_local "
                 "float t[2];",
                 SMALL "own = 4; int ready = 0, value = 0, next = 0;" OMP("parallel copyin(own)") "{ own += omp_get_thread_num();" OMP(
                     "barrier") "assert(own == 4 + omp_get_thread_num());"
                                "if (omp_get_thread_num() == omp_get_num_threads() - 1) { value = "
                                "1;" OMP(
                                    "atomic write seq_cst") "ready = 1; }"
                                                            "for (int seen = 0; !seen;) {" OMP(
                                                                "atomic read seq_cst") "seen = "
                                                                                       "ready; } "
                                                                                       "assert("
                                                                                       "value == "
                                                                                       "1);"
                                                                                       "for (int "
                                                                                       "i; (i = "
                                                                                       "__atomic_"
                                                                                       "fetch_add(&"
                                                                                       "next, 1, "
                                                                                       "__ATOMIC_"
                                                                                       "RELAXED)) "
                                                                                       "< n;) {"
                                                                                       "float *u = "
                                                                                       "malloc(1 "
                                                                                       "<< 16); "
                                                                                       "t[1] = *u "
                                                                                       "= dy[i]; "
                                                                                       "dx[i] = "
                                                                                       "t[1]; "
                                                                                       "free(u); } "
                                                                                       "}");
}

Test(threads, threads_that_wait_for_ever_are_found_without_a_clock)
{
    assert_wrong("", COPY OMP("parallel") "if (omp_get_thread_num() == 0) {" OMP("barrier") "}",
                 "blocked", 0, "wait for each other");
}

Test(threads, what_cannot_be_watched_is_refused_by_name)
{
    assert_wrong("#include <pthread.h>\n#line 1\nstatic void *work(void *p) { return p; }",
                 "pthread_t t;\npthread_create(&t, 0, work, 0);", "unwatched", 3, "pthread_create");
    assert_wrong("", OMP("parallel for") EACH "{\n__asm__(\"nop\"); dx[i] = dy[i]; }", "unwatched",
                 5, "asm is refused");
    assert_wrong("", OMP("target") COPY, "compile-error", 3, "GOMP_target_ext is refused");
}

// Only the last row of one thread's share meets the first of the next, and in a pool not on zeros.
Test(threads, windows_that_overlap_between_large_shares_race)
{
    const char *text =
        "#include <gradschool/ops.h>\n#include <string.h>\n"
        "void max_pool_backward(float *dx, const float *dy, const float *x, Window w) {"
        "int size = w.images * w.height * w.width * w.channels; memset(dx, 0, 4L * size);"
        "\n#pragma omp parallel for if(size > 1000000)\n"
        "for (int o = 0; o < w.images * w.out_height * w.out_width * w.channels; o++) {"
        "int c = o % w.channels, j = o / w.channels % w.out_width, best = -1;"
        "int row = o / w.channels / w.out_width, i = row % w.out_height;"
        "for (int e = 0; e < w.kernel_height * w.kernel_width; e++) {"
        "int r = i * w.stride_y - w.pad_top + e / w.kernel_width;"
        "int s = j * w.stride_x - w.pad_left + e % w.kernel_width;"
        "int at = ((row / w.out_height * w.height + r) * w.width + s) * w.channels + c;"
        "if (r >= 0 && r < w.height && s >= 0 && s < w.width && (best < 0 || x[at] > x[best]))"
        "best = at; } dx[best] += dy[o]; } }";
    g_autoptr(Verdict) verdict =
        gs_check("cpu/max_pool", write_scratch("max_pool.c", text), &(CheckOptions){0});
    cr_assert_str_eq(g_array_index(verdict->findings, Finding, 1).cause, "thread-race");
}
