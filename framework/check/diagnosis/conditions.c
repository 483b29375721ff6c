// Results that depend on something other than the inputs: on earlier calls, on threads, or on
// memory that was never set.
#include "diagnosis.h"

static bool passes_on_one_thread(Inquiry *inquiry, Trial *again)
{
    g_auto(Runner) alone = *inquiry->runner;
    alone.process = NULL;
    alone.timed = true;
    Inquiry other = *inquiry;
    other.runner = &alone;
    // A call before it, so that kept state is not blamed on the threads.
    return gs_passes_on(&other, gs_probe_plan(inquiry, 0, false)) &&
           gs_experiment(&other, again, inquiry->conditions);
}

#define FIRST_CALL_ONLY "It is right on its first call, and wrong after earlier ones.\n"

bool gs_blame_history(Inquiry *inquiry)
{
    const Case *c = inquiry->failed->c;
    Outcome *outcome = &inquiry->failed->outcome;
    g_auto(Trial) again = gs_inquiry_trial(inquiry, c->plan);
    if (inquiry->threaded && passes_on_one_thread(inquiry, &again))
        return gs_conclude(
            outcome, "thread-split",
            "It is right on one thread, and wrong on three, though they do not race.\n"
            "Is the work divided so that each part is done exactly once?");
    gs_runner_stop(inquiry->runner);
    if (gs_experiment(inquiry, &again, inquiry->conditions))
        return gs_conclude(outcome, "state-kept",
                           inquiry->runner->place == ON_CPU ? FIRST_CALL_ONLY
                               "Does a static or a global variable carry something over?"
                                                            : FIRST_CALL_ONLY
                               "Is a kernel's local variable or array used before it is set? Or "
                               "does a global one carry something over?");
    if (!c->function->gradient_of)
        return false;
    g_auto(Trial) forward =
        gs_trial_new(gs_case_draw(c->op, c->op->functions, c->plan, inquiry->seed));
    gs_experiment(inquiry, &forward, inquiry->conditions);
    return forward.returned && gs_experiment(inquiry, &again, inquiry->conditions) &&
           gs_conclude(
               outcome, "state-kept",
               "It is right only straight after the forward function.\nA network calls that "
               "many times before going back: work from the arguments alone.");
}

static bool waits_without_sharing(const Trial *trial)
{
    const GsSimCounters *counters = &trial->outcome.reply.counters;
    return counters->barriers > 0 && counters->shared_loads + counters->shared_stores == 0;
}

// A barrier may just be needless. It is not if no thread reads even half of what one element of the
// result needs, and atomics do not bring the terms together.
bool gs_blame_private_copies(Inquiry *inquiry)
{
    if (!waits_without_sharing(inquiry->failed))
        return false;
    g_auto(Trial) probe = gs_inquiry_trial(inquiry, gs_probe_plan(inquiry, 1, false));
    if (gs_experiment(inquiry, &probe, inquiry->conditions) || !probe.returned)
        return false;
    const GsSimCounters *counters = &probe.outcome.reply.counters;
    uint64_t terms = probe.expected->elements[0].terms,
             reads = terms * probe.expected->longest_piece;
    return waits_without_sharing(&probe) && terms > 1 &&
           counters->atomics < terms * probe.c->total &&
           counters->most_accesses_by_one_thread < reads / 2 &&
           gs_conclude(&inquiry->failed->outcome, "not-shared",
                       "The threads wait for each other, but none of them touches shared memory.\n"
                       "Does an array lack __shared__? Then each thread has a copy of its own, and "
                       "sees nothing that the others store.");
}

bool gs_blame_garbage(Inquiry *inquiry)
{
    Trial *failed = inquiry->failed;
    Conditions clean = inquiry->conditions;
    clean.clean_memory = true;
    g_auto(Trial) again = gs_inquiry_trial(inquiry, failed->c->plan);
    if (!gs_experiment(inquiry, &again, clean) ||
        gs_experiment(inquiry, &again, inquiry->conditions))
        return false;
    gs_outcome_set(&failed->outcome, "uninitialised",
                   "It is right only if memory happens to hold zeros.\nWhich local variable, or "
                   "which memory from malloc, is read before it is set?");
    return true;
}
