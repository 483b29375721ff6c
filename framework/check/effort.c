#include "effort.h"

#include "job.h"

uint64_t gs_accesses_in(const GsSimCounters *counters)
{
    return counters->global_loads + counters->global_stores + counters->shared_loads +
           counters->shared_stores + counters->atomics;
}

// A thread for each row or column makes about 1% of the accesses of a PLAN_SPREAD case, and one of
// a single warp 3%. Threads that each do all of it share the accesses fairly, and are caught by
// their number; but not where a gradient's every element depends on a whole row, for there a thread
// for each column has to read everything.
static bool is_serial(const Case *c, const GsSimCounters *counters)
{
    double work = gs_case_work(c), most = (double)counters->most_accesses_by_one_thread;
    bool by_rows = c->function->gradient_of && c->op->piece_rank < MIN(gs_rank_of(c->op), 2);
    if (counters->launches > 8 && counters->threads < 2 * counters->launches)
        return true;
    return (most >= work / 4 && most > (double)gs_accesses_in(counters) / 8) ||
           (most >= work && !by_rows);
}

static bool is_on_host(const Case *c, const Reply *reply)
{
    Array *sources[MAX_SOURCES];
    int largest = 0;
    for (int i = gs_case_sources(c, sources); i-- > 0;)
        largest = MAX(largest, sources[i]->count);
    const GsSimCounters *counters = &reply->counters;
    bool idle = counters->cublas_calls == 0 && gs_accesses_in(counters) < (uint64_t)largest / 8;
    return counters->bytes_to_host >= largest * sizeof(float) / 2 ||
           (idle && !c->function->only_copies);
}

void gs_judge_effort(const Job *job, Trial *trial)
{
    Outcome *outcome = &trial->outcome;
    const Reply *reply = &outcome->reply;
    bool spread = trial->c->plan.flags & PLAN_SPREAD;
    if (reply->counters.cublas_calls > reply->products && !(job->rung && job->rung->may_use_cublas))
        gs_outcome_set(outcome, "library-call",
                       "It calls cuBLAS. That is for cuda/mm_cublas: here the work is yours.");
    else if (spread && is_on_host(trial->c, reply))
        gs_outcome_set(outcome, "on-host",
                       "The numbers are right, but the host works them out.\nThe data is on the "
                       "device already: leave it there, and launch a kernel.");
    else if (spread && is_serial(trial->c, &reply->counters))
        gs_outcome_set(outcome, "one-thread",
                       "The numbers are right, but a single thread goes through the whole case.\n"
                       "How can the elements, rows or columns be shared out among many?");
}
