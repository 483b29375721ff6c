// The goals that course.yaml may set for an exercise.
#include "course/attempt.h"
#include "tests/support/support.h"

#include <gradschool/error.h>

static Course *course_with(const char *exercise, const char *goals)
{
    return gs_course_load(
        write_scratch("course.yaml",
                      formatted("units:\n  - {number: 1, title: One, lesson: one.md, exercises: [\n"
                                "    {name: %s, points: 12, hints: [a, b, c], goals: {%s}}]}\n",
                                exercise, goals)));
}

static double score_of_solution(const char *exercise, const char *goals)
{
    need_solutions();
    g_autoptr(Course) course = course_with(exercise, goals);
    cr_assert(course, "%s", gs_error());
    g_autoptr(GArray) attempts = gs_attempts_new();
    const Exercise *only = course->exercises->pdata[0];
    gs_attempts_add(attempts, only, NULL, formatted("solutions/%s", only->file));
    gs_attempts_check(attempts, &(CheckOptions){.seed = 1}, 1, NULL, NULL);
    return gs_attempt_score(&g_array_index(attempts, Attempt, 0));
}

Test(goals, decide_the_marks)
{
    cr_assert_eq(score_of_solution("cuda/mm_tiled", "cost: 2.9"), 9);
    cr_assert_eq(score_of_solution("cpu/mm_fast", "floats: 0.01"), 4);
    cr_assert_eq(score_of_solution("train/sine", "loss: 1e-9"), 0);
    cr_assert_eq(score_of_solution("train/sine", "budget: 1e6"), 0);
    cr_assert_eq(score_of_solution("train/sine", "loss: 0.03, budget: 1e11"), 12);
}

Test(goals, an_accuracy_is_a_share_or_a_percentage)
{
    const char *const spellings[] = {"accuracy: 0.875", "accuracy: 87.5%", "accuracy: 87.5 %"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(Course) course = course_with("train/fashion", spellings[i]);
        cr_assert(course, "%s", gs_error());
        cr_assert_eq(gs_course_find(course, "train/fashion")->goals.each[0].value, 0.875);
    }
}

Test(goals, each_mistake_is_named)
{
    const char *const mistakes[][3] = {
        {"train/fashion", "accuracy: 88", "the accuracy '88'"},
        {"train/sine", "loss: '0,02'", "the loss '0,02'"},
        {"train/sine", "loss: 2%", "the loss '2%'"},
        {"train/sine", "accuracy: 0.9", "no goal 'accuracy'. It has: loss, budget"},
        {"cuda/mm_registers", "speed: 2", "It has: cost, cost_for_half, global_loads, loads"},
        {"cpu/relu", "cost: 2", "It has: none"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        cr_assert_null(course_with(mistakes[i][0], mistakes[i][1]));
        assert_contains(gs_error(), mistakes[i][2]);
    }
}
