// Nothing that a person wrote is lost: marks in the roster, overrides, and files in --out.
#include "gradebook.h"

static const char SHEET[] = "Student,ID,SIS Login ID,One (9)\nPoints Possible,,,100\nA,11,a,%s\n";

static Finished run_with(const char *cell)
{
    write_scratch("export.csv", formatted(SHEET, cell));
    return GRADEBOOK("in", "--roster", "export.csv", "--json");
}

static void assert_imports(const char *cell, const char *due)
{
    Finished run = run_with(cell);
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_assert_str_eq(written("import.csv"), formatted(SHEET, due));
}

static void override(const char *line)
{
    write_scratch("gradebook/overrides.csv",
                  formatted("student,exercise,score,change\n%s\n", line));
}

Test(kept, a_mark_entered_by_hand_stays_and_our_own_is_renewed)
{
    write_scratch("in/a_11_900_add.c", half_right());
    assert_imports("", "50");
    assert_imports("85.00", "85.00");
    assert_contains(listed(run_with("85.00"), "kept"), "has 85.00, and --replace would put 50");
    assert_contains(written("feedback/a_11.txt"), "Your mark is 85 out of 100.");
    assert_imports("A-", "A-");

    write_scratch("in/a_11_901_add.c", answer("cpu/add.c"));
    assert_imports("50.00", "100");
    assert_imports("50.00", "100");
    assert_imports("100.00", "100");
    assert_imports("50.00", "50.00");
}

Test(kept, an_override_keeps_its_share_when_the_points_change)
{
    write_scratch("in/a_11_900_add.c", half_right());
    override("11,,1.8");
    assert_imports("", "90");
    set_course("assignments: [{name: one, exercises: [cpu/add], points: 30}]");
    for (int i = 0; i < 2; i++) {
        assert_contains(listed(run_with(""), "overridden"), "is 27 (written as 1.8 of 2)");
        cr_assert_str_eq(written("import.csv"), formatted(SHEET, "90"));
    }
    const char *cases[][2] = {
        {"11,,24", "80"},   {"11,,3/4", "75"},          {"11,,1.5E+01", "50"},
        {"11,,33%", "33"},  {"11,,-3", "40"},           {"11,,,6", "70"},
        {"11,,-100%", "0"}, {"11,cpu/add,,99%", "100"}, {"11,cpu/add,21", "70"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        override(cases[i][0]);
        assert_imports("", cases[i][1]);
    }
    set_course("assignments: [{name: one, exercises: [cpu/add], points: 60}]");
    override("11,,12");
    assert_contains(run_with("").err, "was out of 30 in the last run, and is out of 60");
    override("11,cpu/add,21");
    assert_imports("", "70");

    override("11,,+9");
    assert_imports("", "65");
    override("11,,9");
    assert_contains(run_with("").err, "a spreadsheet drops that sign");
}

Test(kept, no_file_of_a_persons_is_replaced)
{
    write_scratch("in/a_11_900_add.c", half_right());
    for (const char **name = (const char *[]){"marks.csv", "gradebook.json", NULL}; *name; name++) {
        const char *path = write_scratch(formatted("%s.d/%s", *name, *name), "{}");
        assert_contains(GRADEBOOK("in", "--out", formatted("%s.d", *name)).err, "is not ours");
        cr_assert_str_eq(read_file(path), "{}");
    }
    run_with("");
    write_scratch("gradebook/feedback/a_11.txt", "Well done.\n");
    write_scratch("gradebook/graded/a_11/notes.txt", "Ask about line 3.\n");
    override("11,,2");
    assert_contains(listed(run_with(""), "kept"), "feedback/a_11.txt has been edited");
    cr_assert_str_eq(written("feedback/a_11.txt"), "Well done.\n");
    cr_assert_str_eq(written("graded/a_11/notes.txt"), "Ask about line 3.\n");
    assert_contains(written("unedited/feedback/a_11.txt"), "Your mark is 100");

    write_scratch("gradebook/import.csv", formatted(SHEET, "99"));
    assert_contains(run_with("").err, "import.csv has been edited");
    cr_assert_str_eq(written("import.csv"), formatted(SHEET, "99"));
}

Test(kept, a_gradebook_of_release_1_0_opens)
{
    small_course();
    RUN("cp", "-r", "tests/kit/release-1.0/gradebook", scratch(""));
    write_scratch(
        "course/handouts/course.yaml",
        replaced(read_file("tests/kit/release-1.0/course.yaml"), "points: 30", "points: 100"));
    write_scratch("gradebook/feedback/a_11.txt", "Edited then.\n");
    write_scratch("in/a_11_900_add.c", read_file("exercises/cpu/add.c"));
    write_scratch("in/b_12_901_add.c", half_right());
    write_scratch("in/c_13_902_add.c", half_right());
    const char *sheet = formatted("%sB,12,b,%%s\nC,13,c,%%s\n", SHEET);
    write_scratch("export.csv", formatted(sheet, "90.00", "40.00", "0.00"));
    Finished run = GRADEBOOK("in", "--roster", "export.csv", "--json");
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_assert_str_eq(written("import.csv"), formatted(sheet, "90", "40", "50"));
    assert_contains(RUN("grep", "-r", "Edited then", scratch("gradebook")).out, "/earlier-");
    g_autoptr(json_t) result = gs_result_load("tests/kit/release-1.0/gradebook/results/a_11.json");
    cr_assert_eq(number_at(result, "max_score"), 30);
}
