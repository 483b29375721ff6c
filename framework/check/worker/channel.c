// All that enters and leaves the worker: requests, replies, faults, and what the student prints.
#include "worker.h"

#include "kernels/sim/source_line.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { PRINTED_BYTES_PER_CALL = 4096 };

static int requests = CHANNEL;
bool replaying;
static atomic_long printable_bytes = PRINTED_BYTES_PER_CALL;

void __gcov_dump(void) __attribute__((weak));

// The student's destructors and exit handlers run only in a replay.
static _Noreturn void finish(void)
{
    if (replaying)
        exit(0);
    if (__gcov_dump)
        __gcov_dump();
    _exit(0);
}

void replay_from(const char *path)
{
    requests = open(path, O_RDONLY);
    replaying = true;
}

void receive(void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = read(requests, (char *)bytes + done, size - done);
        if (count > 0)
            done += count;
        else if (count == 0 || errno != EINTR)
            finish();
    }
}

void send_back(const void *bytes, size_t size)
{
    for (size_t done = 0; done < size && !replaying;) {
        ssize_t count = write(CHANNEL, (const char *)bytes + done, size - done);
        if (count > 0)
            done += count;
        else if (errno != EINTR)
            finish();
    }
}

void fault_at(const char *cause, const char *message, const char *file, int line)
{
    // The first thread to get here speaks for all. If it gets here twice, it has crashed meanwhile.
    static atomic_int speaker;
    int earlier = 0;
    if (!atomic_compare_exchange_strong(&speaker, &earlier, gettid())) {
        while (earlier != gettid())
            pause();
        finish();
    }
    if (replaying) {
        (void)dprintf(STDERR_FILENO, "%s\n", message);
        (void)raise(SIGTRAP);
    }
    static Reply reply;
    (void)snprintf(reply.cause, sizeof reply.cause, "%s", cause);
    (void)snprintf(reply.message, sizeof reply.message, "%s", message);
    // With a line, the simulator has read the source's lines already, so this cannot crash.
    if (simulator && line)
        reply.launch = simulator->last_launch();
    send_back(&reply, sizeof reply);

    static GsSourceLine where;
    if (line == 0)
        gs_source_line_of_caller(&where);
    (void)snprintf(reply.file, sizeof reply.file, "%s", line ? file : where.file);
    reply.line = line ? line : where.line;
    send_back(&reply, sizeof reply);
    finish();
}

void fault(const char *cause, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fault_at(cause, message, "", 0);
}

void *allocate(size_t bytes)
{
    void *memory = malloc(bytes);
    if (!memory)
        fault("out-of-memory", "No memory is left for the next case.");
    return memory;
}

static ssize_t print_some(void *unused, const char *bytes, size_t size)
{
    (void)unused;
    bool wanted = atomic_fetch_sub(&printable_bytes, (long)size) > 0;
    return wanted ? write(STDOUT_FILENO, bytes, size) : (ssize_t)size;
}

void limit_printing(void)
{
    stdout = stderr = fopencookie(NULL, "w", (cookie_io_functions_t){.write = print_some});
    (void)setvbuf(stdout, NULL, _IONBF, 0);
}

void allow_more_printing(void)
{
    printable_bytes = PRINTED_BYTES_PER_CALL;
}
