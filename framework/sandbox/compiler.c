// Runs a confined compiler. That is a family of processes, any of which a source file can send into
// a long computation, or leave waiting for ever on an #include of its own pipe.
#include "parts.h"

#include "base/files.h"
#include "base/machine.h"

#include <gradschool/error.h>

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOOK_MILLISECONDS = 250, MAX_LOOKS_ASLEEP = 8, KEPT_BYTES = 64 << 10 };

typedef struct {
    GPid group;
    double cpu_seconds;
    int looks_asleep;
} Family;

// Adds up the CPU time of the process group, with that of its finished children.
static void look_at(Family *family)
{
    bool awake = false;
    unsigned long ticks = 0;
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name; processes && (name = g_dir_read_name(processes));) {
        if (!g_ascii_isdigit(*name) || getpgid(atoi(name)) != family->group)
            continue;
        g_autofree char *path = g_strdup_printf("/proc/%s/stat", name), *text = NULL;
        const char *end = g_file_get_contents(path, &text, NULL, NULL) ? strrchr(text, ')') : NULL;
        char state = 0;
        unsigned long times[4] = {0};
        if (end)
            sscanf(end, ") %c %*d %*d %*d %*d %*d %*u %*u %*u %*u %*u %lu %lu %lu %lu", &state,
                   &times[0], &times[1], &times[2], &times[3]);
        ticks += times[0] + times[1] + times[2] + times[3];
        awake |= state == 'R' || state == 'D';
    }
    double seconds = (double)ticks / (double)sysconf(_SC_CLK_TCK);
    family->looks_asleep = awake || seconds > family->cpu_seconds ? 0 : family->looks_asleep + 1;
    family->cpu_seconds = MAX(family->cpu_seconds, seconds);
}

// Reads until the family has closed the pipe, or has to be stopped; then it returns false.
static bool collect(Family *family, int printed, double seconds, GString *text)
{
    for (gint64 last_look = g_get_monotonic_time();;) {
        if (poll(&(struct pollfd){printed, POLLIN, 0}, 1, LOOK_MILLISECONDS) > 0) {
            char bytes[1 << 14];
            ssize_t count = read(printed, bytes, sizeof bytes);
            if (count <= 0)
                return true;
            g_string_append_len(text, bytes, MIN(count, KEPT_BYTES - (ssize_t)text->len));
        }
        if (g_get_monotonic_time() - last_look < LOOK_MILLISECONDS * 1000)
            continue;
        look_at(family);
        last_look = g_get_monotonic_time();
        if (family->cpu_seconds > seconds || family->looks_asleep >= MAX_LOOKS_ASLEEP)
            return false;
    }
}

static void confine_compiler(void *sandbox)
{
    dup2(STDERR_FILENO, STDOUT_FILENO);
    gs_confine(sandbox, ROLE_COMPILER);
}

void gs_wait_for_compiler(GPid id, int cpu_seconds, CompilerRun *run)
{
    int status = -1;
    struct rusage used = {0};
    TEMP_FAILURE_RETRY(wait4(id, &status, 0, &used));
    run->succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
    run->cpu_seconds = gs_cpu_seconds_in(&used);
    if (WIFSIGNALED(status) &&
        gs_was_killed(WTERMSIG(status), &used, cpu_seconds, COMPILER_MEMORY_BYTES / 2))
        run->killed_by = WTERMSIG(status);
}

bool gs_sandbox_run_compiler(const char *const *arguments, int cpu_seconds, CompilerRun *run)
{
    Sandbox *sandbox = gs_sandbox_current();
    g_auto(GStrv) environment = gs_sandbox_environment();
    environment = g_environ_setenv(environment, "PATH", g_getenv("PATH") ?: "/usr/bin:/bin", TRUE);
    g_autoptr(GError) error = NULL;
    Family family = {0};
    int printed = -1;
    if (!g_spawn_async_with_pipes(NULL, (char **)arguments, environment,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES,
                                  confine_compiler, sandbox, &family.group, NULL, NULL, &printed,
                                  &error))
        return gs_fail("%s", error->message);
    GString *text = g_string_new(NULL);
    bool stopped = !collect(&family, printed, cpu_seconds, text);
    if (stopped) {
        kill(-family.group, SIGKILL);
        g_string_assign(text, "Compiling was stopped: it took more time than is allowed.\n");
    }
    close(printed);
    gs_wait_for_compiler(family.group, cpu_seconds, run);
    if (stopped)
        run->killed_by = 0;
    run->cpu_seconds = MAX(family.cpu_seconds, run->cpu_seconds);
    gs_empty_folder(sandbox->temporary);
    run->messages = g_string_free(text, FALSE);
    return true;
}
