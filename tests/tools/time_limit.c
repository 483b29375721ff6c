// Usage: time-limit SECONDS COMMAND...
//
// Runs a command, and fails with status 124 if it takes longer. However it ends, no process that it
// started is left. timeout(1) reaches one process group, and Criterion gives each test its own.
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMED_OUT = 124, NOT_STARTED = 127, SIGNALLED = 128 };

static bool is_child(const char *id)
{
    g_autofree char *path = g_strdup_printf("/proc/%s/status", id), *status = NULL;
    g_autofree char *line = g_strdup_printf("\nPPid:\t%d\n", getpid());
    return g_file_get_contents(path, &status, NULL, NULL) && strstr(status, line);
}

// Orphans become our children, so each round reaches one generation further.
static void end_descendants(void)
{
    do {
        g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
        for (const char *name; processes && (name = g_dir_read_name(processes));)
            if (g_ascii_isdigit(*name) && is_child(name))
                kill((pid_t)strtol(name, NULL, 10), SIGKILL);
    } while (wait(NULL) > 0);
}

// Returns the signal that cut the wait short, or 0 once the command has ended.
static int await_end(pid_t command, const sigset_t *signals, int *status)
{
    for (;;) {
        int received = 0;
        sigwait(signals, &received);
        if (received != SIGCHLD)
            return received;
        for (pid_t ended; (ended = waitpid(-1, status, WNOHANG)) > 0;)
            if (ended == command)
                return 0;
    }
}

int main(int argc, char **argv)
{
    guint64 seconds = 0;
    if (argc < 3 || !g_ascii_string_to_unsigned(argv[1], 10, 1, INT_MAX, &seconds, NULL)) {
        (void)fputs("Usage: time-limit SECONDS COMMAND...\n", stderr);
        return 2;
    }
    const int awaited[] = {SIGCHLD, SIGALRM, SIGHUP, SIGINT, SIGTERM};
    sigset_t signals, before;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(awaited); i++)
        sigaddset(&signals, awaited[i]);
    sigprocmask(SIG_BLOCK, &signals, &before);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t command = fork();
    if (command == 0) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        execvp(argv[2], argv + 2);
    }
    if (command <= 0) {
        perror(argv[2]);
        return NOT_STARTED;
    }
    alarm(seconds);
    int status = 0, received = await_end(command, &signals, &status);
    end_descendants();
    if (received == SIGALRM) {
        g_autofree char *words = g_strjoinv(" ", argv + 2);
        (void)fprintf(stderr, "FAILED: %s was stopped after %s s\n", words, argv[1]);
        return TIMED_OUT;
    }
    if (received)
        return SIGNALLED + received;
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}
