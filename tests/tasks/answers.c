#include "answers.h"

static const char *path_of(const char *task)
{
    return scratch(formatted("copy/train/%s.c", task));
}

Verdict *check_copy(const char *task, uint64_t seed)
{
    return gs_check(formatted("train/%s", task), path_of(task), &(CheckOptions){.seed = seed});
}

const Finding *first_finding(const Verdict *verdict)
{
    static const Finding NONE = {.cause = "none", .message = ""};
    return verdict->findings->len ? &g_array_index(verdict->findings, Finding, 0) : &NONE;
}

void expect_finding(const char *task, const char *cause, const char *words, double earned)
{
    g_autoptr(Verdict) verdict = check_copy(task, 1);
    const Finding *finding = first_finding(verdict);
    cr_assert_str_eq(finding->cause, cause, "%s, not %s (%s): %s", finding->cause, cause, words,
                     finding->message);
    assert_contains(finding->message, words);
    cr_assert_eq(verdict->earned, earned);
    cr_assert_leq(verdict->cpu_seconds, gs_check_seconds(formatted("train/%s", task)));
}

void expect_pass(const char *task)
{
    expect_finding(task, "none", "", 1);
}

void expect_line(const char *task, const char *text)
{
    g_autoptr(Verdict) verdict = check_copy(task, 1);
    const Finding *finding = first_finding(verdict);
    g_auto(GStrv) lines = g_strsplit(read_file(finding->file), "\n", -1);
    cr_assert(finding->line >= 1 && (guint)finding->line <= g_strv_length(lines));
    assert_contains(lines[finding->line - 1], text);
}

void use_answer(const char *name, const char *const *edits)
{
    write_scratch("copy/train/common.h", read_file("tests/tasks/answers/common.h"));
    write_scratch("copy/train/host.h", read_file("tests/tasks/answers/host.h"));
    const char *text = read_file(formatted("tests/tasks/answers/%s.c", name));
    for (; *edits; edits += 2)
        text = replaced(text, edits[0], edits[1]);
    write_scratch(formatted("copy/train/%.*s.c", (int)strcspn(name, "."), name), text);
}
