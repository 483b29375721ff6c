// What keeps the suites themselves from hanging.
#include "tests/support/forks.h"
#include "tests/support/support.h"

#include "base/home.h"

#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_bool finished;

// The sanitizer takes one lock for every block of this size.
static void allocate_large_block(void)
{
    void *volatile block = malloc(1 << 18);
    free(block);
}

static void *keep_allocating(void *unused)
{
    while (!finished)
        allocate_large_block();
    return unused;
}

Test(harness, a_child_can_allocate_whatever_other_threads_did_at_the_fork)
{
    make_forks_safe();
    GThread *thread = g_thread_new("allocator", keep_allocating, NULL);
    int status = 0;
    for (int i = 0; i < 300 && status == 0; i++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(20);
            allocate_large_block();
            _exit(0);
        }
        cr_assert_eq(waitpid(child, &status, 0), child);
    }
    finished = true;
    g_thread_join(thread);
    cr_assert_eq(status, 0, "a child hung in malloc");
}

// The script first leaves an orphan in a session of its own, and prints its id.
static Finished run_limited(const char *seconds, const char *script)
{
    g_autofree char *program = gs_home_path("tests/time-limit");
    Finished run = RUN(program, seconds, "sh", "-c",
                       formatted("(setsid sleep 600 >/dev/null 2>&1 & echo $!); %s", script));
    pid_t orphan = (pid_t)strtol(run.out, NULL, 10);
    cr_assert(orphan > 0 && kill(orphan, 0) != 0, "process %d was left behind", orphan);
    return run;
}

Test(harness, a_hang_is_a_failure_that_names_the_command_and_leaves_no_process)
{
    Finished run = run_limited("2", "sleep 601");
    cr_assert_eq(run.status, 124);
    assert_contains(run.err, "sleep 601 was stopped after 2 s");
}

Test(harness, a_command_that_ends_in_time_keeps_its_status)
{
    cr_assert_eq(run_limited("60", "exit 0").status, 0);
    cr_assert_eq(run_limited("60", "exit 3").status, 3);
    cr_assert_eq(run_limited("60", "kill -KILL $$").status, 128 + SIGKILL);
}
