// cpu/mm_fast, as it is built for training: right on products that span many blocks, and fast.
#include "job.h"

#include "definitions/definitions.h"

#include <time.h>

enum { SIDE = 480, RUNS = 5, PLAIN_ROWS = 24, FLOOR = 4, RACE_RUNS = 8 };

static const double RACE_SECONDS = 0.5, QUICK_SECONDS = 0.02;

// Freivalds' test: c v = a (b v) for a random v. Small whole numbers make it exact.
static bool is_product(const Case *c, const float *result, uint64_t seed)
{
    int m = c->plan.size[0], k = c->plan.size[1], n = c->plan.size[2];
    Random random = gs_random(seed);
    g_autofree double *v = g_new(double, n), *bv = g_new0(double, k);
    for (int j = 0; j < n; j++)
        v[j] = 1 + gs_random_below(&random, 1 << 20);
    for (int p = 0; p < k; p++)
        for (int j = 0; j < n; j++)
            bv[p] += c->inputs[1].values[p * n + j] * v[j];
    for (int i = 0; i < m; i++) {
        double difference = 0;
        for (int j = 0; j < n; j++)
            difference += result[i * n + j] * v[j];
        for (int p = 0; p < k; p++)
            difference -= c->inputs[0].values[i * k + p] * bv[p];
        if (difference != 0)
            return false;
    }
    return true;
}

static Case *draw(const Job *job, const Function *function, Plan plan, int number)
{
    plan.flavour = &gs_whole_numbers;
    return gs_case_draw(job->op, function, plan, gs_seed_for(job->options.seed, number));
}

// One product of fresh numbers, by `function`. Returns false with a cause in the outcome.
static bool multiply(const Job *job, Runner *runner, const Function *function, Plan plan,
                     int number, Outcome *outcome)
{
    g_autoptr(Case) c = draw(job, function, plan, number);
    g_autoptr(GByteArray) message = gs_case_message(c, (Conditions){.timed = runner->timed});
    g_autofree float *result = g_new(float, c->total);
    gs_runner_call(runner, message, INFINITY, result, c->total * sizeof(float), outcome);
    if (!outcome->cause && !is_product(c, result, job->options.seed))
        gs_outcome_set(outcome, "large-size",
                       "It is right on small cases, and wrong on this one.\nWhat changes when "
                       "every side has several blocks, or when threads share the work? Has each "
                       "thread a buffer of its own?");
    if (outcome->cause)
        gs_outcome_set(outcome, outcome->cause,
                       "%s\nFailing case, built with -O3: m = %d, k = %d, n = %d%s",
                       outcome->message, plan.size[0], plan.size[1], plan.size[2],
                       plan.transposed ? ", with the view of a transpose" : "");
    return !outcome->cause;
}

// Their numbers as cases follow those of mm's own plans.
static const Plan LARGE_PRODUCTS[] = {
    PLAIN(5, 3, 7),
    PLAIN(269, 523, 271),
    PLAIN(13, 1031, 1033),
    {.size = {523, 263, 131}, .transposed = 3},
    PLAIN(7, 263, 4111),
    {.size = {1, 263, 37}, .transposed = 2},
    {.size = {263, 1031, 1}},
    {.size = {4, 140009, 4}, .transposed = 1},
    PLAIN(1283, 67, 71),
    // Where shortcuts for one row, a ragged edge or a thread's last band go wrong.
    PLAIN(1, 37, 19),
    PLAIN(1, 37, 2),
    {.size = {2, 37, 5}, .transposed = 2},
    {.size = {19, 37, 21}, .transposed = 2},
    PLAIN(16, 5, 13),
    PLAIN(7, 263, 59),
    PLAIN(49, 1409, 47),
    {.size = {33, 3001, 33}, .transposed = 3},
    {.size = {5, 20011, 33}, .transposed = 2},
    PLAIN(1291, 1031, 1033),
};

// The last is for races alone.
enum { SHARED_PRODUCT = 1, LONG_PRODUCT = G_N_ELEMENTS(LARGE_PRODUCTS) - 1 };

static void try_large_product(Job *job, Runner *runner, int index, Judgement *judgement)
{
    judgement->case_number = gs_plan_count(job->op) + 1 + index;
    multiply(job, runner, job->op->functions, LARGE_PRODUCTS[index], judgement->case_number,
             &judgement->outcome);
}

// A race shows only if the threads overlap, and on a busy machine a fast thread ends before the
// next begins. So fast code is given a product that outlasts its turn on a core, several times.
static void look_for_race(Job *job, Runner *runner, Judgement *judgement)
{
    double floor = job->allowance.left - RACE_SECONDS;
    try_large_product(job, runner, SHARED_PRODUCT, judgement);
    int index = judgement->outcome.reply.seconds < QUICK_SECONDS ? LONG_PRODUCT : SHARED_PRODUCT;
    for (int i = 0; !judgement->outcome.cause && i < RACE_RUNS && job->allowance.left > floor; i++)
        try_large_product(job, runner, index, judgement);
}

Judgement gs_try_large_products(Job *job)
{
    Judgement judgement = {0};
    g_auto(Runner) runner = {.object = gs_job_compile(job, TARGET_CPU, &judgement.outcome),
                             .allowance = &job->allowance};
    for (int i = 0; !judgement.outcome.cause && i < LONG_PRODUCT; i++)
        try_large_product(job, &runner, i, &judgement);
    if (!judgement.outcome.cause && gs_job_starts_threads(job))
        look_for_race(job, &runner, &judgement);
    return judgement;
}

GByteArray *gs_large_product_message(const Job *job, int case_number)
{
    size_t i = case_number - gs_plan_count(job->op) - 1;
    if (i >= G_N_ELEMENTS(LARGE_PRODUCTS))
        return NULL;
    g_autoptr(Case) c = draw(job, job->op->functions, LARGE_PRODUCTS[i], case_number);
    return gs_case_message(c, (Conditions){0});
}

static double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// What the plain loop would take: its time goes into walking down columns, one addition after
// another. That is timed for a few rows' worth.
// No instrumented or unoptimised build may slow it, or the mark would come cheaper there.
__attribute__((no_sanitize("address", "undefined"), no_profile_instrument_function)) static double
plain_loop_seconds(void)
{
    g_autofree float *numbers = g_new(float, SIDE *SIDE);
    for (int i = 0; i < SIDE * SIDE; i++)
        numbers[i] = (float)(i % 7);
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        double start = thread_seconds();
        for (int column = 0; column < PLAIN_ROWS * SIDE; column++) {
            float sum = 0;
            for (int i = 0; i < SIDE; i++)
                sum += numbers[i] * numbers[i * SIDE + column % SIDE];
            __asm__ volatile("" : : "g"(sum));
        }
        best = fmin(best, thread_seconds() - start);
    }
    return best * SIDE / PLAIN_ROWS;
}

// The best of several runs: by our own clock, which also counts moving the numbers, and by the
// worker's, which does not and which gives no marks.
typedef struct {
    double outside, inside;
} Times;

static bool time_runs(const Job *job, Runner *runner, const Function *function, Times *best,
                      Outcome *outcome)
{
    *best = (Times){INFINITY, INFINITY};
    for (int run = 0; run < RUNS; run++) {
        if (!multiply(job, runner, function, (Plan)PLAIN(SIDE, SIDE, SIDE), run, outcome))
            return false;
        best->outside = fmin(best->outside, outcome->seconds);
        best->inside = fmin(best->inside, outcome->reply.seconds);
    }
    return true;
}

static void time_product(Job *job, Award awards[MAX_MARKS])
{
    Outcome *outcome = &awards[0].outcome;
    static const Function VENDOR = {.name = "", .parameters = "c a b"};
    g_auto(Runner) runner = {.object = gs_job_compile(job, TARGET_CPU, outcome),
                             .allowance = &job->allowance,
                             .timed = true};
    g_auto(Runner) vendor_runner = {.object = runner.object, .timed = true, .uses_vendor = true};
    Times own, vendor;
    if (!runner.object || !time_runs(job, &runner, job->op->functions, &own, outcome))
        return;
    double plain = plain_loop_seconds(), seconds = own.outside;
    g_auto(Outcome) of_vendor = {0};
    if (time_runs(job, &vendor_runner, &VENDOR, &vendor, &of_vendor) && own.inside > 0) {
        // The vendor's runs show what moving the numbers costs.
        seconds = fmax(seconds - fmax(vendor.outside - vendor.inside, 0), seconds / 2);
        job->verdict->vendor_share = vendor.inside / own.inside;
        job->verdict->note = g_strdup_printf("%.0f GFLOP/s on one thread, %.0f%% of oneDNN",
                                             2e-9 * SIDE * SIDE * SIDE / own.inside,
                                             100 * job->verdict->vendor_share);
    }
    if (!(plain / seconds >= FLOOR))
        gs_outcome_set(outcome, "too-slow",
                       "It is %.1f× as fast as the plain loop, in CPU time; the mark needs %d×.\n"
                       "Does the innermost loop walk through memory in order, a vector at a time?",
                       plain / seconds, FLOOR);
}

const Rung gs_fast_rung = {"cpu/mm_fast", {"speed"}, time_product, false, 9};
