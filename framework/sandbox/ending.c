// Tells a worker that was killed from outside from one that ended itself. Its status does not say
// who sent a signal, so a worker is kept from sending the ones that count.
#include "parts.h"

#include "base/machine.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// A process that has been killed needs far less than this to end.
enum { ENDING_SECONDS = 5, PAUSE_MICROSECONDS = 200 };

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define SKIP(value, if_equal, otherwise) BPF_JUMP(BPF_JMP | BPF_JEQ, value, if_equal, otherwise)

bool gs_forbid_ending_signals(void)
{
    const int signals[] = {ENDING_SIGNALS};
    G_STATIC_ASSERT(G_N_ELEMENTS(signals) == 5);
    struct sock_filter code[] = {
        LOAD(nr),
        SKIP(SYS_tgkill, 0, 2),
        LOAD(args[2]),
        BPF_STMT(BPF_JMP | BPF_JA, 2),
        SKIP(SYS_kill, 0, 6),
        LOAD(args[1]),
        SKIP(signals[0], 5, 0),
        SKIP(signals[1], 4, 0),
        SKIP(signals[2], 3, 0),
        SKIP(signals[3], 2, 0),
        SKIP(signals[4], 1, 0),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET, SECCOMP_RET_TRAP),
    };
    struct sock_fprog program = {G_N_ELEMENTS(code), code};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

void gs_sandbox_examine_worker(GPid id, size_t memory_bytes)
{
    // One that is alive stops. One that has closed its channel by dying goes on to its end.
    kill(id, SIGSTOP);
    siginfo_t end = {0};
    struct rusage used = {0};
    const int changes = WEXITED | WSTOPPED | WNOWAIT | WNOHANG;
    gint64 deadline = g_get_monotonic_time() + ENDING_SECONDS * G_TIME_SPAN_SECOND;
    while (syscall(SYS_waitid, P_PID, id, &end, changes, &used) == 0 && end.si_pid == 0 &&
           g_get_monotonic_time() < deadline)
        g_usleep(PAUSE_MICROSECONDS);
    bool by_signal = end.si_code == CLD_KILLED || end.si_code == CLD_DUMPED;
    if (by_signal && gs_was_killed(end.si_status, &used, CONFINED_CPU_SECONDS, memory_bytes))
        gs_machine_fault("a worker was ended from outside (%s), by a person or for lack of memory",
                         g_strsignal(end.si_status));
}
