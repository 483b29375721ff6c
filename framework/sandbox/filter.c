// The system calls that a confined program may make. Any other fails as if the kernel lacked it,
// which also sends the C library back from clone3 to clone, whose flags a filter can see.
#include "parts.h"

#include <gradschool/error.h>

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FOR_ALL                                                                                    \
    "read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 poll ppoll select "        \
    "pselect6 stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat "  \
    "getcwd getdents64 brk munmap mprotect mremap madvise mincore msync futex membarrier rseq "    \
    "set_tid_address set_robust_list arch_prctl rt_sigaction rt_sigprocmask rt_sigreturn "         \
    "rt_sigsuspend sigaltstack restart_syscall pause nanosleep clock_nanosleep clock_gettime "     \
    "clock_getres gettimeofday time times getrusage getrlimit sched_yield sched_getaffinity "      \
    "getcpu getpid gettid getuid geteuid getgid getegid getrandom uname sysinfo execve exit "      \
    "exit_group"
#define FOR_COMPILERS                                                                              \
    "open openat mmap fork vfork clone wait4 waitid pipe pipe2 close_range ftruncate fallocate "   \
    "fsync mkdir mkdirat umask"
// These succeed and do nothing. We clear up ourselves, and so need not judge their paths.
#define PRETENDED "unlink unlinkat rmdir chmod fchmod fchmodat"

// Stands for the process's own id, which is known only after the fork.
enum { OWN_ID = 0x7ffe1d1d };

enum { DIVERT = ROLE_COUNT, FILTER_COUNT };
static struct {
    struct sock_filter code[BPF_MAXINSNS / 4];
    unsigned short length;
} filters[FILTER_COUNT];

// A name that this processor lacks, such as "open" on Arm, is passed over.
static void add_calls(scmp_filter_ctx filter, uint32_t action, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    for (char **name = list; *name; name++)
        seccomp_rule_add(filter, action, seccomp_syscall_resolve_name(*name), 0);
}

#define ALLOW_IF(call, condition)                                                                  \
    seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(call), 1, condition)

static scmp_filter_ctx describe(int which)
{
    scmp_filter_ctx filter =
        seccomp_init(which == DIVERT ? SCMP_ACT_ALLOW : SCMP_ACT_ERRNO(ENOSYS));
    if (which == DIVERT) {
        // Without this rule the filter would let everything through.
        add_calls(filter, SCMP_ACT_NOTIFY, "open");
        if (seccomp_rule_add(filter, SCMP_ACT_NOTIFY, SCMP_SYS(openat), 0) != 0)
            g_clear_pointer(&filter, seccomp_release);
        return filter;
    }
    add_calls(filter, SCMP_ACT_ALLOW, FOR_ALL);
    // Nothing that reaches another process: fcntl can have signals sent, too.
    ALLOW_IF(kill, SCMP_A0(SCMP_CMP_EQ, OWN_ID, 0));
    ALLOW_IF(tgkill, SCMP_A0(SCMP_CMP_EQ, OWN_ID, 0));
    ALLOW_IF(fcntl, SCMP_A1(SCMP_CMP_LE, F_SETFL, 0));
    ALLOW_IF(fcntl, SCMP_A1(SCMP_CMP_EQ, F_DUPFD_CLOEXEC, 0));
    if (which == ROLE_COMPILER) {
        ALLOW_IF(prlimit64, SCMP_A0(SCMP_CMP_EQ, 0, 0));
        add_calls(filter, SCMP_ACT_ALLOW, FOR_COMPILERS);
        add_calls(filter, SCMP_ACT_ERRNO(0), PRETENDED);
        return filter;
    }
    // A worker only reads its limits: a lower one on its time would have the kernel kill it.
    seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(prlimit64), 2, SCMP_A0(SCMP_CMP_EQ, 0, 0),
                     SCMP_A2(SCMP_CMP_EQ, 0, 0));
    seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(prlimit64), 2, SCMP_A0(SCMP_CMP_EQ, 0, 0),
                     SCMP_A1(SCMP_CMP_EQ, RLIMIT_CORE, 0)); // A sanitizer sets this one.
    // It has threads but no children, writes no file, and has no memory that goes uncounted.
    const int writing = O_ACCMODE | O_CREAT | O_TRUNC;
    ALLOW_IF(clone, SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD));
    ALLOW_IF(open, SCMP_A1(SCMP_CMP_MASKED_EQ, writing, 0));
    ALLOW_IF(openat, SCMP_A2(SCMP_CMP_MASKED_EQ, writing, 0));
    ALLOW_IF(mmap, SCMP_A3(SCMP_CMP_MASKED_EQ, MAP_SHARED, 0));
    ALLOW_IF(mmap, SCMP_A3(SCMP_CMP_MASKED_EQ, MAP_ANONYMOUS, 0));
    return filter;
}

// libseccomp allocates, so it cannot be used after a fork. Its programs are kept instead.
static void *export_filters(void *unused)
{
    for (int which = 0; which < FILTER_COUNT; which++) {
        scmp_filter_ctx filter = describe(which);
        int file = memfd_create("filter", MFD_CLOEXEC);
        ssize_t size = seccomp_export_bpf(filter, file) == 0
                           ? pread(file, filters[which].code, sizeof filters[which].code, 0)
                           : 0;
        filters[which].length = MAX(size, 0) / sizeof(struct sock_filter);
        close(file);
        seccomp_release(filter);
    }
    return unused;
}

bool gs_filters_prepare(void)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, export_filters, NULL);
    return (filters[ROLE_COMPILER].length && filters[ROLE_WORKER].length) ||
           gs_fail("this kernel has no seccomp filters");
}

static int install(int which, unsigned flags)
{
    struct sock_fprog program = {filters[which].length, filters[which].code};
    for (int i = 0; i < program.len; i++)
        if (program.filter[i].k == OWN_ID)
            program.filter[i].k = getpid();
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
}

bool gs_filter_install(Role role)
{
    return install(role, 0) == 0;
}

int gs_filter_divert_opens(void)
{
    return install(DIVERT, SECCOMP_FILTER_FLAG_NEW_LISTENER);
}
