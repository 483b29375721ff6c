// The goals lie well clear of the answers on either side. `make train-seeds` sets TRAIN_SEEDS.
#include "answers.h"

#include <math.h>
#include <stdio.h>

static void set_up(void)
{
    copy_solutions();
}

TestSuite(margins, .init = set_up);

// Every seed must give the cause, and a score from `least` to `most`: a loss, or a percentage.
static void expect_scores(const char *task, const char *cause, double least, double most)
{
    const char *wanted = g_getenv("TRAIN_SEEDS");
    uint64_t seeds = wanted ? g_ascii_strtoull(wanted, NULL, 10) : 1;
    double lowest = INFINITY, highest = 0;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        g_autoptr(Verdict) verdict = check_copy(task, seed);
        const Finding *finding = first_finding(verdict);
        cr_assert_str_eq(finding->cause, cause, "seed %d: %s", (int)seed, finding->message);
        const char *line = verdict->note ? verdict->note : finding->message;
        double score = g_ascii_strtod(line + strcspn(line, "0123456789"), NULL);
        cr_expect(score >= least && score <= most, "seed %d: %s", (int)seed, line);
        lowest = fmin(lowest, score);
        highest = fmax(highest, score);
    }
    if (wanted)
        printf("%s: %g to %g on %s seeds\n", criterion_current_test->name, lowest, highest, wanted);
}

Test(margins, sine_solution)
{
    expect_scores("sine", "none", 0, 0.01);
}

Test(margins, table_solution)
{
    expect_scores("table", "none", 0, 0.01);
}

Test(margins, fashion_solution)
{
    expect_scores("fashion", "none", 86, 100);
}

Test(margins, images_solution)
{
    expect_scores("images", "none", 90, 100);
}

Test(margins, images_strided)
{
    USE_ANSWER("images.strided");
    expect_scores("images", "none", 90, 100);
}

Test(margins, images_dense_adam)
{
    USE_ANSWER("images.dense_adam");
    expect_scores("images", "no-convolution", 0, 40);
}

Test(margins, images_dense_sgd)
{
    USE_ANSWER("images.dense_sgd");
    expect_scores("images", "no-convolution", 0, 40);
}

Test(margins, images_dense_deep)
{
    USE_ANSWER("images.dense_deep");
    expect_scores("images", "no-convolution", 0, 40);
}
