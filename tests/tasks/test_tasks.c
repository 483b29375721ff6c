// The train/ exercises: who passes, and what the others are told.
#include "answers.h"

TestSuite(tasks, .init = need_solutions);

static void expect_of_edit(const char *old, const char *replacement, const char *cause,
                           const char *words)
{
    const char *original = read_file("solutions/train/sine.c");
    write_scratch("copy/train/sine.c", replaced(original, old, replacement));
    expect_finding("sine", cause, words, 0);
}

static const char *const NAMES[] = {"sine", "table", "fashion", "images"};

Test(tasks, starters_are_todo)
{
    copy_solutions();
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        unwrite(formatted("train/%s.c", NAMES[i]));
        expect_finding(NAMES[i], "todo", "train is not written", 0);
    }
}

Test(tasks, the_seed_fixes_the_score)
{
    copy_solutions();
    g_autoptr(Verdict) first = check_copy("sine", 1), again = check_copy("sine", 1);
    g_autoptr(Verdict) other = check_copy("sine", 2);
    cr_assert_str_eq(first->note, again->note);
    cr_assert_str_neq(first->note, other->note);
}

Test(tasks, mistakes_in_the_loop_are_named)
{
    copy_solutions();
    expect_of_edit("gs_step(optimizer)", "true", "not-trained", "gs_step");
    expect_of_edit("gs_loader_start(loader, epoch);", "gs_set_rate(optimizer, 1e-5F);", "one-epoch",
                   "gs_loader_start");
    expect_of_edit("0.003F * (EPOCHS - epoch) / EPOCHS", "1e30F", "diverged", "NaN");
    expect_of_edit("0.003F * (EPOCHS - epoch) / EPOCHS", "1e4F", "diverged", "far worse");
    expect_of_edit("gs_square_loss", "gs_softmax_loss", "wrong-loss", "softmax loss");
    expect_of_edit("return ok ? model : NULL;", "return NULL;", "training-error", "returned NULL");
    expect_of_edit("GS_SHAPE(HIDDEN, 1)", "GS_SHAPE(1, HIDDEN)", "training-error", "1×64");
    expect_of_edit("HIDDEN = 64", "HIDDEN = 700", "over-budget", "fewer epochs");
}

Test(tasks, an_answer_that_is_not_learnt_earns_nothing)
{
    copy_solutions();
    expect_of_edit("    Tensor *first =",
                   "    float y[32];\n    gs_read(x, y);\n"
                   "    for (int i = 0; i < gs_size(x); i++) y[i] = sinf(y[i]);\n"
                   "    return gs_constant(tape, gs_shape(x), y);\n    Tensor *first =",
                   "training-error", "any parameter");
    expect_of_edit("    bool ok = true;", "    bool ok = true;\n    void exit(int); exit(0);",
                   "exit", "exit()");
}

Test(tasks, the_exercise_that_blocks_it_is_named)
{
    copy_solutions();
    insert_into("cpu/adam.c", "adam_update", "return;");
    expect_finding("sine", "needs-exercise", "cpu/adam, which does not pass", 0);
    unwrite("engine/backprop.c");
    expect_finding("sine", "needs-exercise", "engine/backprop, which is not written", 0);
    write_scratch("copy/cpu/relu.c", "not C");
    expect_finding("sine", "needs-exercise", "cpu/relu, which does not pass", 0);
    remove(scratch("copy/cpu/linear.c"));
    expect_finding("sine", "needs-exercise", "cpu/linear, which is missing", 0);
    expect_finding("sine", "needs-exercise", "beside this file's folder", 0);
}

Test(tasks, the_short_run_is_on_the_students_kernels)
{
    copy_solutions();
    insert_into("cuda/adam.cu", "adam_update", "return;");
    expect_finding("table", "needs-exercise", "cuda/adam, which does not pass", 0.5);
}

Test(tasks, the_lessons_program_runs_and_learns_a_line)
{
    copy_solutions();
    g_auto(GStrv) pieces =
        g_regex_split_simple("```c?\n", read_file("handouts/04-training.md"), 0, 0);
    write_scratch("copy/train/sine.c", pieces[1]);
    g_autoptr(Verdict) verdict = check_copy("sine", 1);
    assert_contains(first_finding(verdict)->message, "Held-out loss 0.");
    assert_contains(verdict->output, "epoch 2: loss");
}
