// Over several runs and untidy downloads, nobody's work becomes a 0 or another student's.
#include "gradebook.h"

#define RUN_ON(download, ...) GRADEBOOK(download, "--roster", "export.csv", __VA_ARGS__)
#define TERM() GRADSCHOOL_IN(scratch(""), "term", "--course", small_course(), "gradebook")

static void set_one(const char *more)
{
    set_course(formatted(
        "time_zone: UTC\nlate_penalty: 10%%\npenalize_on_canvas: true\nassignments: [{name: one, "
        "exercises: [cpu/add], due: 2027-03-12, %s}]",
        more));
}

// Each letter of `who` is a student: A, with the ID 11 and the login a, and so on.
static void export_canvas(const char *who)
{
    const char *sheet = "Student,ID,SIS Login ID,One (9)\nPoints Possible,,,100\n";
    for (; *who; who++)
        sheet = formatted("%s%c,%d,%c@example.edu,\n", sheet, *who, 11 + *who - 'A',
                          g_ascii_tolower(*who));
    write_scratch("export.csv", sheet);
}

static void assert_term(const char *rows, int status)
{
    Finished run = TERM();
    cr_assert_str_eq(run.out, formatted("student,name,one,slip_days,total\n%s", rows), "%s%s",
                     run.out, run.err);
    cr_assert_eq(run.status, status);
}

Test(term, a_partial_download_leaves_the_others_as_they_were)
{
    set_one("");
    write_scratch("course/handouts/course.yaml",
                  formatted("slip_days: 1\n%s", read_file(small_course())));
    export_canvas("ABC");
    write_scratch("all/a_11_900_add.c", half_right());
    write_scratch("late/b_12_901_add.c", answer("cpu/add.c"));
    write_scratch("times.csv", "student,time\na,2027-03-14 10:00\n");
    RUN_ON("all", "--times", "times.csv");
    const char *feedback = written("feedback/a_11.txt");
    for (int i = 0; i < 2; i++) {
        cr_assert_str_eq(listed(RUN_ON("late", "--json"), "carried"), "[\"a_11: has 45\"]");
        assert_term("11,A,45,1,45\n12,B,100,0,100\n13,C,0,0,0\n", 0);
    }
    assert_contains(written("import.csv"), "a@example.edu,45\n");
    cr_assert_str_eq(written("feedback/a_11.txt"), feedback);
    cr_assert_str_eq(written("graded/a_11/cpu/add.c"), half_right());

    write_scratch("gradebook/overrides.csv", "student,exercise,score\na,cpu/add,2\n");
    cr_assert_eq(RUN_ON("late", "--json").status, 0);
    assert_term("11,A,pending,1,\n12,B,100,0,100\n13,C,0,0,0\n", 1);
    assert_contains(TERM().err, "Run the whole download");
    RUN_ON("all", "--times", "times.csv");
    assert_term("11,A,90,1,90\n12,B,100,0,100\n13,C,0,0,0\n", 0);
}

Test(term, two_sections_share_a_folder)
{
    set_one("");
    write_scratch("first/a_11_900_add.c", half_right());
    write_scratch("second/b_12_901_add.c", answer("cpu/add.c"));
    write_scratch("gradebook/overrides.csv", "student,exercise,score\na@example.edu,,+10%\n");
    export_canvas("AC");
    RUN_ON("first", "--json");
    export_canvas("B");
    cr_assert_eq(RUN_ON("second", "--json").status, 0);
    assert_term("11,A,60,0,60\n12,B,100,0,100\n13,C,0,0,0\n", 0);

    set_one("points: 30");
    cr_assert_eq(RUN_ON("second", "--json").status, 0);
    assert_term("11,A,pending,0,\n12,B,100,0,100\n13,C,0,0,0\n", 1);
    cr_assert_eq(remove(scratch("gradebook/results/a_11.json")), 0);
    write_scratch("gradebook/overrides.csv", "student,exercise,score\n");
    RUN_ON("second", "--json");
    assert_term("12,B,100,0,100\n13,C,0,0,0\n", 0);
}

Test(term, unmatched_work_may_be_that_of_whoever_has_none)
{
    set_one("");
    write_scratch("export.csv", "login\nann\nbo\ncy\n");
    for (const char **name = (const char *[]){"ann", "bo-1", "cy", "Cy", NULL}; *name; name++)
        write_scratch(formatted("in/%s/add.c", *name), half_right());
    RUN_ON("in", "--json");
    assert_term("ann,ann,50,0,50\nbo,bo,pending,0,\ncy,cy,pending,0,\n", 1);
    assert_contains(TERM().err, "one has unmatched work: bo-1");
    RUN("rm", "-r", scratch("in/bo-1"), scratch("in/Cy"));
    RUN_ON("in", "--json");
    assert_term("ann,ann,50,0,50\nbo,bo,0,0,0\ncy,cy,50,0,50\n", 0);
}

Test(term, a_partners_late_upload_counts_only_if_it_is_marked)
{
    set_one("groups: [[a, b]], questions: {1.1: 2}");
    write_scratch("course/l.md", "# L\n\n## Questions\n\n1. Why?\n");
    export_canvas("AB");
    write_scratch("in/a_11_900_add.c", answer("cpu/add.c"));
    write_scratch("times.csv", "student,time\na,2027-03-12 10:00\nb,2027-03-14 10:00\n");
    const char *cases[][2] = {{NULL, "[]"}, {"Sorry.", "[]"}, {"Q1.1: Because.", "a_11: 2 days"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        if (cases[i][0])
            write_scratch("in/b_LATE_12_901_note.txt", cases[i][0]);
        assert_contains(listed(RUN_ON("in", "--times", "times.csv", "--json"), "late"),
                        cases[i][1]);
    }
}

Test(term, a_document_in_place_of_code_gets_no_mark_until_it_is_overridden)
{
    set_course("assignments: [{name: one, exercises: [cpu/add, cpu/relu]}]");
    export_canvas("ABCDE");
    for (int i = 0; i < 5; i++)
        write_scratch(formatted("in/%c_%d_900_add.c", 'a' + i, 11 + i), half_right());
    write_scratch("in/a_11_901_relu.c", "%PDF-1.4");
    write_scratch("in/b_12_901_relu.c", read_file("exercises/cpu/relu.c"));
    write_scratch("in/b_12_902_Relu.docx", "PK");
    write_scratch("in/c_13_901_relu.c", formatted("{\\rtf1 %s}", answer("cpu/relu.c")));
    write_scratch("in/d_14_901_relu.txt", answer("cpu/relu.c"));
    write_scratch("e/relu.c", answer("cpu/relu.c"));
    cr_assert_eq(rename(zip_of("e", "e.zip"), scratch("in/e_15_901_relu.c")), 0);
    Finished run = RUN_ON("in", "--json");
    cr_assert_eq(json_array_size(json_object_get(run.json, "unread")), 4, "%s", run.out);
    assert_contains(listed(run, "unread"), "b_12_902_Relu.docx cannot be read");
    run = GRADE("one", scratch("in/a_11_900_add.c"), scratch("in/a_11_901_relu.c"), "--json");
    cr_assert(gs_result_is_unread(run.json) && number_at(run.json, "score") == 1, "%s", run.out);

    write_scratch("gradebook/overrides.csv",
                  "student,exercise,score\na,cpu/relu,2\nb,cpu/relu,0\n");
    cr_assert_eq(number_at(RUN_ON("in", "--json").json, "reused"), 5);
    assert_term("11,A,60,0,60\n12,B,20,0,20\n13,C,pending,0,\n14,D,80,0,80\n15,E,pending,0,\n", 1);
    assert_lacks(written("feedback/a_11.txt"), "This is not a mark");
    write_scratch("in/a_11_901_relu.c", answer("cpu/relu.c"));
    assert_contains(listed(RUN_ON("in", "--json"), "remarks"), "a_11: cpu/relu has changed since");
}

Test(term, a_time_in_the_worksheet_is_read_or_named)
{
    set_one("");
    const char *sheet = "Identifier,Full name,Grade,Maximum grade,Last modified "
                        "(submission)\nParticipant 1,A,%s,10,\"%s\"\n";
    write_scratch("in/A_1_assignsubmission_file/add.c", answer("cpu/add.c"));
    write_scratch("export.csv", formatted(sheet, "", "Montag, 15. März 2027, 00:30"));
    assert_contains(listed(RUN_ON("in", "--json"), "late"),
                    "A_1: the worksheet's time 'Montag, 15. M");
    write_scratch("export.csv", formatted(sheet, "", "4/3/2027 0:30"));
    assert_contains(RUN_ON("in", "--json").err,
                    "line 2: the time of A: '4/3/2027 0:30' could have its day");
    write_scratch("times.csv", "student,time\nA,2027-03-13 10:00\n");
    RUN_ON("in", "--times", "times.csv");
    cr_assert_str_eq(written("import.csv"), formatted(sheet, "9", "4/3/2027 0:30"));
}

Test(term, the_roster_says_which_number_in_a_canvas_name_is_the_user)
{
    set_one("");
    export_canvas("ABC");
    write_scratch("in/team_7_11_900_add.c", half_right());
    write_scratch("in/team_7_11_901_add-1.c", answer("cpu/add.c"));
    write_scratch("in/b_12_13_2_add.c", half_right());
    RUN_ON("in", "--json");
    assert_term("11,A,100,0,100\n12,B,50,0,50\n13,C,0,0,0\n", 0);
    write_scratch("in/team_13_11_902_add.c", half_right());
    assert_contains(RUN_ON("in", "--json").err, "more than one number in team_13_11_902_add.c");
}

Test(term, a_cell_in_another_encoding_stops_the_run_where_it_matters)
{
    set_one("questions: {1.1: 2}");
    write_scratch("course/l.md", "# L\n\n## Questions\n\n1. Why?\n");
    write_scratch("export.csv", "Student,ID,One (9)\nPoints Possible,,100\nZo\xeb,11,\n");
    write_scratch("in/zoë_11_900_add.c", half_right());
    assert_contains(listed(RUN_ON("in", "--json"), "unmarked"), "under zo");
    const char *cases[][2] = {
        {"written.csv", "student,question,score\nzo\xeb_11,Q1.1,1\n"},
        {"written.csv", "student,question,score,comment\n11,Q1.1,1,Tr\xe8s\n"},
        {"overrides.csv", "student,exercise,score,reason\n11,,1,Tr\xe8s\n"}};
    cr_assert(g_str_has_prefix(written("written.csv"), "\xef\xbb\xbf"));
    cr_assert(g_str_has_prefix(written("overrides.csv"), "\xef\xbb\xbf"));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_scratch(formatted("gradebook/%s", cases[i][0]), cases[i][1]);
        assert_contains(RUN_ON("in", "--json").err,
                        formatted("%s, line 2: it is not UTF-8", cases[i][0]));
        cr_assert_str_eq(written(cases[i][0]), cases[i][1]);
    }
    write_scratch("moodle/Zoë_1_assignsubmission_file/add.c", half_right());
    write_scratch("export.csv",
                  "Identifier,Full name,Grade,Maximum grade\nParticipant 1,Zo\xeb,,10\n");
    assert_contains(RUN_ON("moodle", "--json").err, "export.csv: line 2: it is not UTF-8");
}
