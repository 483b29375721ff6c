// A program with its own main is one long call. inspect.h gives the lines that it writes.
#include "../runtime/stream.h"
#include "../source_line.h"
#include "access.h"
#include "border.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int descriptor = STDERR_FILENO;
static bool has_findings, has_given_up;

static void write_line(const char *kind, int line, const char *file, const char *text,
                       const char *rest)
{
    g_autofree char *safe_file = g_strescape(file, NULL), *safe_text = g_strescape(text, NULL);
    (void)fflush(stdout);
    dprintf(descriptor, "%s\t%d\t%s\t%s%s\n", kind, line, safe_file, safe_text, rest);
}

// A program that gives up after an error has no reason to free its memory first.
static void on_finding(const GsSimFinding *finding, void *unused G_GNUC_UNUSED)
{
    if (finding->kind == GS_SIM_LEAK && has_given_up)
        return;
    has_findings = true;
    write_line(finding->kind_name, finding->line, finding->file, finding->message, "");
}

static void on_profile(const char *kernel, const char *file, int line,
                       const GsSimCounters *counters, void *unused G_GNUC_UNUSED)
{
    uint64_t fields[sizeof *counters / sizeof(uint64_t)];
    memcpy(fields, counters, sizeof fields);
    g_autoptr(GString) numbers = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        g_string_append_printf(numbers, "\t%" G_GUINT64_FORMAT, fields[i]);
    write_line("profile", line, file, kernel, numbers->str);
}

static void end_program(int status, void *unused G_GNUC_UNUSED)
{
    has_given_up = status != 0 && has_findings;
    gs_sim_inspector.end_call(NULL);
    gs_sim_inspector.read_profile(on_profile, NULL);
    if (has_findings && status == 0 && descriptor == STDERR_FILENO) {
        (void)fflush(NULL);
        _exit(EXIT_FAILURE);
    }
}

// The program is lost anyway, so this takes the risk of calls that a signal handler should avoid.
static void on_crash(int number, siginfo_t *signal, void *context G_GNUC_UNUSED)
{
    if (number == SIGSEGV && explain_fault(signal->si_addr))
        return;
    alarm(10);
    GsSourceLine where;
    gs_source_line_of_caller(&where);
    const char *deed = number == SIGFPE    ? "divides an integer by zero"
                       : number == SIGABRT ? "aborts"
                       : block && is_on_stack(signal->si_addr)
                           ? "overflows its stack, which on a GPU holds at most 512 KB"
                           : "crashes on a bad pointer, or on an array too large for the stack";
    flush_printed();
    write_line("crash", where.line, where.file,
               phrase("%s %s.", block ? running_thread() : "The host", deed), "");
    _exit(EXIT_FAILURE);
}

static void catch_crashes(void)
{
    static char stack[1 << 20];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        sigaction(numbers[i], &action, NULL);
}

void gs_sim_begin_program(int checked)
{
    use_legacy_default_stream();
    if (!checked || checking.handler)
        return;
    const char *named = g_getenv(GS_SIM_REPORT_VARIABLE);
    if (named)
        descriptor = (int)g_ascii_strtoll(named, NULL, 10);
    gs_sim_inspector.start_checking(on_finding, NULL);
    skips_traffic = !g_getenv(GS_SIM_PROFILE_VARIABLE);
    if (!skips_traffic)
        gs_sim_inspector.start_profile();
    guard_memory(false);
    gs_sim_inspector.begin_call();
    catch_crashes();
    on_exit(end_program, NULL);
}
