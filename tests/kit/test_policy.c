// Due dates, slip days, groups, extra credit and the term's sum, through the commands.
#include "gradebook.h"

#include "kit/gradebook/gradescope.h"

#define BOOK(assignment, ...)                                                                      \
    GRADSCHOOL_IN(scratch(""), "gradebook", "--course", small_course(), "--assignment",            \
                  assignment, "--out", assignment, __VA_ARGS__)
#define TERM(...) GRADSCHOOL_IN(scratch(""), "term", "--course", small_course(), __VA_ARGS__)

static const char ZONE[] = "time_zone: America/New_York\nlate_penalty: 10%\n";

static void set_one(const char *more)
{
    set_course(formatted("%sassignments: [{name: one, exercises: [cpu/add], points: 100, due: "
                         "2027-03-12 23:59, %s}]",
                         ZONE, more));
}

Test(policy, times_come_from_a_file_and_none_is_guessed)
{
    set_one("extensions: {bo: 2 days}, groups: [[ann, Cy Oh]]");
    for (const char **login = (const char *[]){"ann", "bo", "di", NULL}; *login; login++)
        write_scratch(formatted("in/%s/add.c", *login), answer("cpu/add.c"));
    const char *sheet = "name,login%s\nAnn Lee,ann%s\nBo Wu,bo%s\nCy Oh,cy%s\nDi Ng,di%s\n";
    write_scratch("export.csv", formatted(sheet, "", "", "", "", ""));
    // The clocks go forward on the 14th, so ann is under 48 hours late, and into a third day.
    write_scratch("times.csv",
                  "student,time\nann,2027-03-15T04:30:00Z\nbo,2027-03-14 23:59:59\ndi,\n");
    Finished run = GRADEBOOK("in", "--roster", "export.csv", "--times", "times.csv", "--json");
    assert_contains(listed(run, "late"), "no time is known for 1 ");
    cr_assert_str_eq(written("import.csv"), formatted(sheet, ",one", ",70", ",100", ",70", ",100"));
    assert_contains(written("feedback/cy.txt"),
                    "at 2027-03-15 00:30 EDT, and due at 2027-03-12 23:59 EST");

    write_scratch("gradebook/overrides.csv", "student,exercise,score\nann,,95\ncy,,+5\n");
    GRADEBOOK("in", "--roster", "export.csv", "--times", "times.csv");
    cr_assert_str_eq(written("import.csv"), formatted(sheet, ",one", ",95", ",100", ",75", ",100"));

    write_scratch("times.csv", "student,time\nann,03/04/2027 10:00\n");
    assert_contains(GRADEBOOK("in", "--times", "times.csv").err,
                    "line 2: '03/04/2027 10:00' could have its day");
    set_one("extensions: {boo: 2 days}");
    assert_contains(GRADEBOOK("in").err, "extensions: there is no student 'boo'");
    set_one("groups: [[ann, bo], [bo, di]]");
    assert_contains(GRADEBOOK("in").err, "bo is in two groups");
}

Test(policy, canvas_is_left_to_its_own_unless_asked)
{
    set_one("");
    const char *sheet = "Student,ID,One (9)\nPoints Possible,,100\nA,11,%s\nB,12,%s\n";
    write_scratch("in/a_LATE_11_900_add.c", answer("cpu/add.c"));
    write_scratch("in/b_LATE_12_901_add.c", answer("cpu/add.c"));
    write_scratch("export.csv", formatted(sheet, "", ""));
    write_scratch("times.csv", "student,time\n11,2027-03-13 08:00\n");
    Finished run = GRADEBOOK("in", "--roster", "export.csv", "--times", "times.csv", "--json");
    assert_contains(listed(run, "late"), "a_11: left to Canvas");
    cr_assert_str_eq(written("import.csv"), formatted(sheet, "100", "100"));

    write_scratch("course/handouts/course.yaml",
                  formatted("penalize_on_canvas: true\n%s", read_file(small_course())));
    run = GRADEBOOK("in", "--roster", "export.csv", "--times", "times.csv", "--json");
    assert_contains(listed(run, "late"), "b_12: no time is known");
    cr_assert_str_eq(written("import.csv"), formatted(sheet, "90", "100"));
}

Test(policy, moodles_worksheet_gives_times_and_extensions_and_caps_extra_credit)
{
    set_one("extra_credit: [cpu/relu]");
    const char *sheet =
        "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)\n"
        "Participant 1,A,Submitted - 1 min late,%s,10,\"Saturday, 13 March 2027, 12:00 AM\"\n"
        "Participant 2,B,\"Submitted - Extension granted until: Monday, 15 March 2027, 9:00 "
        "AM\",%s,10,"
        "\"Monday, 15 March 2027, 8:00 AM\"\n"
        "Participant 3,C,Submitted,%s,10,\"Saturday, 13 March 2027, 3:00 AM\"\n";
    for (int i = 1; i <= 3; i++)
        write_scratch(formatted("in/%c_%d_assignsubmission_file/add.c", 'A' + i - 1, i),
                      answer("cpu/add.c"));
    write_scratch("in/B_2_assignsubmission_file/relu.c", answer("cpu/relu.c"));
    write_scratch("export.csv", formatted(sheet, "", "", ""));
    Finished run = GRADEBOOK("in", "--roster", "export.csv", "--json");
    cr_assert_str_eq(written("import.csv"), formatted(sheet, "9", "10", "9"));
    assert_contains(listed(run, "remarks"), "B_2: has 25, and Moodle takes no more than 10");
    assert_contains(listed(run, "remarks"),
                    "C_3: 2027-03-13 03:00 EST is late by course.yaml, and not by the site");
    assert_contains(written("marks.csv"), "\n2,B,250,100,,100,150,0,0,0%\n");
}

Test(policy, slip_days_carry_over_and_the_term_is_summed_by_weight)
{
    const char *course =
        "slip_days: 2\n%sassignments:\n"
        "  - {name: one, exercises: [cpu/add], due: 2027-01-10, weight: 25%%, %s}\n"
        "  - {name: two, exercises: [cpu/add], due: 2027-01-20, weight: 75%%}";
    set_course(formatted(course, ZONE, ""));
    write_scratch("in/ann/add.c", answer("cpu/add.c"));
    write_scratch("first.csv", "student,time\nann,2027-01-11 10:00\n");
    write_scratch("second.csv", "student,time\nann,2027-01-23 10:00\n");
    write_scratch("class.csv", "login,one,two\nann,,\nbo,EX,1\ncy,2,\n");
    assert_contains(BOOK("two", "in", "--roster", "class.csv", "--times", "second.csv").err,
                    "depend on one");
    BOOK("one", "in", "--roster", "class.csv", "--times", "first.csv");
    BOOK("two", "in", "--roster", "class.csv", "--times", "second.csv");
    cr_assert_str_eq(TERM("two", "one").out,
                     "student,name,one,two,slip_days,total\n"
                     "ann,ann,100,80,2,85\nbo,bo,excused,50,0,50\ncy,cy,100,0,0,25\n");

    set_course(formatted(course, ZONE, "extensions: {ann: 2027-01-11}"));
    BOOK("one", "in", "--roster", "class.csv", "--times", "first.csv");
    assert_contains(TERM("one", "two").err, "have changed since two was graded");
    BOOK("two", "in", "--roster", "class.csv", "--times", "second.csv", "--earlier", "one");
    assert_contains(TERM("one", "two").out, "ann,ann,100,90,2,92.5\n");

    write_scratch("in/cy/work.rar", "Rar!");
    BOOK("two", "in", "--roster", "class.csv");
    Finished run = TERM("one", "two");
    cr_assert_eq(run.status, 1);
    assert_contains(run.out, "cy,cy,100,pending,0,\n");
    assert_contains(TERM("one", "one").err, "both gradebooks of one");
    assert_contains(TERM("one", "in").err, "in holds no gradebook");
}

Test(policy, gradescopes_export_has_groups_and_times)
{
    set_one("");
    write_scratch("in/export/submission_7/add.c", answer("cpu/add.c"));
    write_scratch(
        "in/export/submission_metadata.yml",
        "---\nsubmission_7:\n  :submitters:\n  - :name: Ann Lee\n    :email: ann@example.edu\n"
        "  - :name: Bo Wu\n    :email: bo@example.edu\n"
        "  :created_at: 2027-03-13 05:00:01.861687000 Z\n");
    zip_of("in", "in.zip");
    write_scratch("class.csv", "email\nbo@example.edu\nann@example.edu\n");
    GRADEBOOK("in.zip", "--roster", "class.csv");
    cr_assert_str_eq(written("import.csv"), "email,one\nbo@example.edu,90\nann@example.edu,90\n");
    GRADEBOOK("in.zip");
    assert_contains(written("marks.csv"), "\nbo@example.edu,bo@example.edu,90,");
}

static double penalty_on_gradescope(const char *time, const char *user)
{
    g_auto(Grading) grading = {0};
    cr_assert(gs_grading_open(&grading, small_course(), "one"));
    g_autoptr(json_t) metadata =
        json_loads(formatted("{\"created_at\": \"%s\", \"users\": [{%s}]}", time, user), 0, NULL);
    g_autofree char *note = NULL;
    return gs_gradescope_penalty(&grading, metadata, &note);
}

Test(policy, gradescopes_grader_takes_the_penalty_off)
{
    set_one("extensions: {bo: 1 day}");
    const char *ann = "\"email\": \"ann@example.edu\"", *late = "2027-03-12T21:00:00.365935-08:00";
    cr_assert_eq(penalty_on_gradescope("2027-03-12T20:59:59.999-08:00", ann), 0);
    cr_assert_eq(penalty_on_gradescope(late, ann), 0.1);
    cr_assert_eq(penalty_on_gradescope("2028-01-01T00:00:00Z", ann), 1);
    cr_assert_eq(penalty_on_gradescope(late, "\"email\": \"Bo@example.edu\""), 0);
    cr_assert_eq(
        penalty_on_gradescope(late, "\"assignment\": {\"due_date\": \"2027-03-14T00:00:00Z\"}"), 0);
    cr_assert_eq(penalty_on_gradescope("", ann), 0);
}
