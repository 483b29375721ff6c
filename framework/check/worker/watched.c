// The worker's side of the runtime that watchcc links into a C exercise.
#include "worker.h"

#include "kernels/sim/source_line.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// With many threads each has a small share, so that two neighbours soon meet.
enum { TEAM = 3, LARGE_TEAM = 16 };

Watch *watch;

static int line_at(const void *return_address)
{
    GsSourceLine where;
    gs_source_line_at(return_address, &where);
    return where.line;
}

static bool name_given(const void *address, char phrase[PHRASE_SIZE])
{
    return buffers_name(address, phrase) || graph_name(address, phrase);
}

void attach_watch(void *object)
{
    watch = dlsym(object, "gs_watcher");
    if (!watch)
        return;
    watch->fault = fault_at;
    watch->line_at = line_at;
    watch->name_given = name_given;
}

void begin_watched_call(const Request *request)
{
    const char *threads = getenv("OMP_NUM_THREADS");
    WatchedCall call = {.garbage = request->garbage, .threads = TEAM, .limits = request->limits};
    if (request->has_large_team)
        call.threads = LARGE_TEAM;
    else if (threads && strcmp(threads, "1") == 0)
        call.threads = 1;
    call.input_count = buffers_list_inputs(call.inputs);
    watch->begin(&call);
}
