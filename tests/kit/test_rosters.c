// Whose row a mark goes to, in which column, and out of what.
#include "gradebook.h"

#define WITH_ROSTER(...) GRADEBOOK("in", "--roster", "export.csv", __VA_ARGS__)

Test(rosters, an_assistants_export_is_scaled_and_each_choice_is_printed)
{
    const char *sheet = "Student,ID,SIS Login ID,Section,One (77),Current Score\n"
                        ",,,,Manual Posting,\n"
                        "    Points Possible,,,,%s,(read only)\n"
                        "\"Lee, Ann\",101.0,ann,1,%s,\n";
    write_scratch("in/leeann_101_901_add.c", half_right());
    write_scratch("export.csv", formatted(sheet, "15.00", ""));
    assert_contains(WITH_ROSTER("--threads", "1").out,
                    "Platform: canvas\nMatched by: the column 'ID'\nMarks go in: the column "
                    "'One (77)'\nScale: the assignment's 2 points are 15\n");
    cr_assert_str_eq(written("import.csv"), formatted(sheet, "15.00", "7.5"));
    assert_contains(WITH_ROSTER("--column", "Current Score").err, "Canvas imports nothing");
    for (const char **most = (const char *[]){"", "0.00", "\"1,000\"", NULL}; *most; most++) {
        write_scratch("export.csv", formatted(sheet, *most, ""));
        assert_contains(WITH_ROSTER("--json").err, "--out-of");
    }
}

Test(rosters, another_assignments_column_is_filled_only_when_it_is_named)
{
    const char *sheet = "Student,ID,SIS User ID,Midterm (9)\nPoints Possible,,,60\nA,101,s,%s\n";
    write_scratch("in/a_101_901_add.c", half_right());
    write_scratch("export.csv", formatted(sheet, ""));
    assert_contains(WITH_ROSTER("--json").err, "Choose with --column");
    cr_assert_not(exists(scratch("gradebook")));
    WITH_ROSTER("--column", "midterm");
    cr_assert_str_eq(written("import.csv"), formatted(sheet, "30"));
}

Test(rosters, a_moodle_groups_number_is_no_participants)
{
    const char *sheet = "Identifier,Full name,%s,Grade,Maximum grade\n"
                        "Participant 11,Ann Lee,Team_Blue,%s,10\n"
                        "Participant 12,Bo Wu,Red: 1,%s,10\n"
                        "Participant 13,Cy Oh,Red: 1,%s,10\n"
                        "Participant 14,Di Ng,Default group,%s,10\n";
    write_scratch("in/Team Blue_12_assignsubmission_file/add.c", half_right());
    write_scratch("in/Red 1_11_assignsubmission_file/add.c", answer("cpu/add.c"));
    write_scratch("in/Default group_assignsubmission_file/add.c", half_right());
    write_scratch("export.csv", formatted(sheet, "Group", "", "", "", ""));
    cr_assert_str_eq(text_at(WITH_ROSTER("--json").json, "matched_by"), "Group");
    cr_assert_str_eq(written("import.csv"), formatted(sheet, "Group", "5", "10", "10", "5"));

    write_scratch("export.csv", formatted(sheet, "Squad", "", "", "", ""));
    assert_contains(WITH_ROSTER("--json").err, "whose name is 'Ann Lee'");
    write_scratch("gradebook/overrides.csv", "student,exercise,score\nRed: 1,,-10%\nAnn Lee,,0\n");
    WITH_ROSTER("--match", "squad");
    cr_assert_str_eq(written("import.csv"), formatted(sheet, "Squad", "0", "9", "9", "5"));
}

Test(rosters, blind_marking_is_matched_by_number_and_anonymous_grading_is_refused)
{
    const char *sheet = "Identifier,Status,Grade,Maximum grade\nParticipant 7,Submitted,%s,10\n";
    write_scratch("in/Participant_7_assignsubmission_file/add.c", half_right());
    write_scratch("export.csv", formatted(sheet, ""));
    WITH_ROSTER("--json");
    cr_assert_str_eq(written("import.csv"), formatted(sheet, "5"));

    write_scratch("hidden/anon_12345_901_add.c", half_right());
    assert_contains(GRADEBOOK("hidden").err, "anonymous grading");
}

Test(rosters, a_number_and_a_name_that_point_at_different_rows_stop_the_run)
{
    const char *sheet = "name,ID%s\nAnn Lee,2%s\nBo Wu,1%s\n";
    write_scratch("in/leeann_1_901_add.c", half_right());
    write_scratch("export.csv", formatted(sheet, "", "", ""));
    assert_contains(WITH_ROSTER("--json").err, "number on line 3, and the name on line 2");
    WITH_ROSTER("--match", "name");
    cr_assert_str_eq(written("import.csv"), formatted(sheet, ",one", ",1", ","));
}

Test(rosters, a_partner_is_not_the_student)
{
    const char *sheet = "name,email,%s\nA,other@example.edu,bb%s\nB,bb@example.edu,aa%s\n";
    write_scratch("in/week1-aa/add.c", half_right());
    write_scratch("in/week1-bb/add.c", answer("cpu/add.c"));
    write_scratch("export.csv", formatted(sheet, "partner", "", ""));
    Finished run = WITH_ROSTER("--json");
    cr_assert_str_eq(text_at(run.json, "matched_by"), "email");
    assert_contains(listed(run, "unmatched"), "week1-aa");
    cr_assert_str_eq(written("import.csv"), formatted(sheet, "partner,one", ",", ",2"));

    write_scratch("gradebook/overrides.csv", "student,exercise,score\nbb,,1.5\n");
    WITH_ROSTER("--json");
    cr_assert_str_eq(written("import.csv"), formatted(sheet, "partner,one", ",", ",1.5"));

    write_scratch("export.csv", formatted(sheet, "binôme", "", ""));
    assert_contains(WITH_ROSTER("--json").err, "Say which decides with --match");
    write_scratch("export.csv", "name,partner\nA,bb\nB,aa\n");
    assert_contains(WITH_ROSTER("--json").err, "may be of other people");
}

Test(rosters, one_column_will_do_with_or_without_a_header)
{
    write_scratch("in/hw-ann/add.c", half_right());
    write_scratch("in/hw-bo/add.c", half_right());
    const char *cases[][2] = {
        {"login\nann\ncy\nbo", "login,one\nann,1\ncy,\nbo,1"},
        {"ann\r\nbo\r\n", "ann,1\r\nbo,1\r\n"},
        {"cy@example.edu\nBo@example.edu\n", "cy@example.edu,\nBo@example.edu,1\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_scratch("export.csv", cases[i][0]);
        cr_assert_eq(WITH_ROSTER("--json").status, 0);
        cr_assert_str_eq(written("import.csv"), cases[i][1]);
    }
}
