// The marks that are about how the work is done: unit 5's rungs, and CUDA's use of its threads.
#include "job.h"

static double per(uint64_t count, double total)
{
    return (double)count / total;
}

// What a product loads for each multiply-add, in floats. The naive kernel loads 2 from global
// memory. A tile of side T loads 2/T from there, and 2 from shared memory.
typedef struct {
    double global, shared;
    uint64_t cublas_calls;
} Traffic;

static bool count_traffic(Job *job, Traffic *traffic, Outcome *outcome)
{
    Plan plan = {.size = {128, 64, 128}, .flags = PLAN_LARGE};
    g_auto(Runner) runner = job->counting;
    g_auto(Trial) trial =
        gs_trial_new(gs_case_draw(job->op, job->op->functions, plan, job->options.seed));
    if (!gs_trial_run(&trial, &runner, (Conditions){0})) {
        gs_outcome_set(outcome, trial.outcome.cause, "On 128 × 64 by 64 × 128: %s",
                       trial.outcome.message);
        outcome->file = g_steal_pointer(&trial.outcome.file);
        outcome->line = trial.outcome.line;
        return false;
    }
    const GsSimCounters *counters = &trial.outcome.reply.counters;
    double bytes = gs_case_work(trial.c) * sizeof(float);
    *traffic = (Traffic){per(counters->global_bytes_loaded, bytes),
                         per(counters->shared_bytes_loaded, bytes), counters->cublas_calls};
    if (counters->cublas_calls == 0)
        job->verdict->note = g_strdup_printf(
            "simulated: %.2g global and %.2g shared loads for each multiply-add, %.2g× the ideal "
            "sectors, %" G_GUINT64_FORMAT " bank conflicts",
            traffic->global, traffic->shared,
            per(counters->sectors, (double)counters->ideal_sectors), counters->bank_conflicts);
    return true;
}

static const double MOST_GLOBAL_LOADS = 0.6, MOST_LOADS = 1.6;

// Only a block that makes more outputs than it can have threads loads as little as this. It counts
// for kernels that leave it to nvcc to keep operands in registers, which sim's build does not do.
static const double LOADS_OF_A_LARGE_TILE = 0.05;

static bool reuses_global_loads(Traffic traffic, Outcome *outcome)
{
    if (traffic.global > MOST_GLOBAL_LOADS)
        gs_outcome_set(outcome, "no-reuse",
                       "It loads %.2g floats from global memory for each multiply-add; the mark "
                       "needs %g at most.\nWhich threads of a block want the same numbers, and "
                       "where could they share them?",
                       traffic.global, MOST_GLOBAL_LOADS);
    return !outcome->cause;
}

static void measure_tiled(Job *job, Award awards[MAX_MARKS])
{
    Outcome *outcome = &awards[0].outcome;
    Traffic traffic;
    if (count_traffic(job, &traffic, outcome))
        reuses_global_loads(traffic, outcome);
}

static void measure_registers(Job *job, Award awards[MAX_MARKS])
{
    Outcome *outcome = &awards[0].outcome;
    Traffic traffic;
    if (count_traffic(job, &traffic, outcome) && reuses_global_loads(traffic, outcome) &&
        traffic.global + traffic.shared > MOST_LOADS && traffic.global > LOADS_OF_A_LARGE_TILE)
        gs_outcome_set(outcome, "no-register-reuse",
                       "It loads %.2g floats for each multiply-add; the mark needs %g at most.\n"
                       "If a thread makes several outputs, how often can it use a number that it "
                       "has copied into a local variable?",
                       traffic.global + traffic.shared, MOST_LOADS);
}

static void measure_cublas(Job *job, Award awards[MAX_MARKS])
{
    Outcome *outcome = &awards[0].outcome;
    Traffic traffic;
    if (count_traffic(job, &traffic, outcome) &&
        (traffic.cublas_calls == 0 || traffic.global + traffic.shared > 0.1))
        gs_outcome_set(outcome, "no-cublas", "The product does not come from cublasSgemm.");
}

const Rung gs_tiled_rung = {"cuda/mm_tiled", {"speed"}, measure_tiled, false, 9};
const Rung gs_registers_rung = {"cuda/mm_registers", {"speed"}, measure_registers, false, 9};
const Rung gs_cublas_rung = {"cuda/mm_cublas", {"speed"}, measure_cublas, true, 4};
