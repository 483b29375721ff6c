// gradschool gradebook, on classes of two or three.
#include "gradebook.h"

static const char CANVAS[] =
    "\xef\xbb\xbfStudent,ID,SIS User ID,SIS Login ID,Section,Quiz (8),One (9)\r\n"
    "    Points Possible,,,,,5.00,100.00\r\n"
    "\"A, \"\"One\"\"\",11,007, a ,\"S\r\n1\",4.50,%s\r\n"
    "\"B, Two\",12,,b,S,,%s\r\n"
    "\"C, Three\",13,,c,S,1e1,%s\r\n";

Test(gradebook, fills_in_a_canvas_export_and_forgets_nobody)
{
    write_scratch("in/aone_11_900_add.c", half_right());
    write_scratch("in/aone_11_901_add-1.c", read_file("solutions/cpu/add.c"));
    write_scratch("b/exercises/cpu/add.c", half_right());
    zip_of("b", "in/btwo_LATE_12_902_work.zip");
    write_scratch("in/=cmd<b>_99_903_notes.pdf", "");
    write_scratch("in/stray.txt", "");
    zip_of("in", "in.zip");
    write_scratch("export.csv", formatted(CANVAS, "", "\"7\"", ""));
    Finished run = GRADEBOOK("in.zip", "--roster", "export.csv", "--replace", "--json");
    cr_assert_eq(run.status, 1, "%s", run.err);
    assert_contains(listed(run, "unread"), "=cmd<b>_99: ");
    cr_assert_str_eq(read_file(scratch("gradebook/import.csv")),
                     formatted(CANVAS, "100", "50", ""));
    cr_assert_str_eq(listed(run, "late"), "[\"btwo_12\"]");
    cr_assert_str_eq(listed(run, "missing"), "[\"C, Three (13)\"]");
    assert_contains(listed(run, "unmatched"), "stray.txt");
    assert_contains(listed(run, "unmatched"), "_99: no row");
    assert_contains(listed(run, "changed"), "the roster had 7, and now has 50");
    cr_assert_str_eq(listed(run, "copies"),
                     "[\"aone_11: cpu/add: it has the solution's markers\"]");
    assert_contains(read_file(scratch("gradebook/marks.csv")), "\n99,'=cmd<b>,,2,,\n");
    assert_contains(read_file(scratch("gradebook/feedback/btwo_12.txt")), "50 of 100 points");
    assert_contains(read_file(scratch("gradebook/class.html")), " in add_backward</summary>");
    assert_lacks(read_file(scratch("gradebook/class.html")), "<b>");
    cr_assert_str_eq(read_file(scratch("gradebook/graded/btwo_12/cpu/add.c")), half_right());

    const char *overrides =
        "Student;Exercise;Score;Reason\nb;cpu/add;1,5;regraded\n13;;2;excused\n";
    write_scratch("gradebook/overrides.csv", overrides);
    write_scratch("export.csv", formatted(CANVAS, "100.00", "50.00", ""));
    run = GRADEBOOK("in.zip", "--roster", "export.csv");
    assert_contains(run.out, "0 graded now and 2 before");
    assert_contains(run.out, "B, Two (12): 1 in the last run, 1.5 now");
    cr_assert_str_eq(read_file(scratch("gradebook/import.csv")),
                     formatted(CANVAS, "100", "75", "100"));
    cr_assert_str_eq(read_file(scratch("gradebook/overrides.csv")), overrides);
    assert_contains(read_file(scratch("gradebook/feedback/btwo_12.txt")),
                    "Your mark is 75 out of 100.");

    const char *mistakes[][2] = {
        {"zed,,1", "no student 'zed'"}, {"12,cpu/mm,1", "not an exercise"},
        {"12,,3", "from 0 to 2"},       {"13,cpu/add,1", "handed nothing in"},
        {"S,,1", "could be"},           {"12,,1\nb,,1", "line 3: an earlier"},
        {"12,,1,5", "more cells"}};
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        write_scratch("mine.csv", formatted("student,exercise,score\n%s\n", mistakes[i][0]));
        assert_contains(
            GRADEBOOK("in.zip", "--roster", "export.csv", "--overrides", "mine.csv").err,
            mistakes[i][1]);
    }
    assert_contains(GRADEBOOK("in.zip", "--assignment", "two").err, "is the gradebook of one");

    write_scratch("export.csv", replaced(formatted(CANVAS, "", "EX", ""), "100.00", "n/a"));
    assert_contains(GRADEBOOK("in.zip", "--roster", "export.csv").err, "--out-of");
    GRADEBOOK("in.zip", "--roster", "export.csv", "--out-of", "10");
    cr_assert_str_eq(read_file(scratch("gradebook/import.csv")),
                     replaced(formatted(CANVAS, "10", "EX", "10"), "100.00", "n/a"));
}

Test(gradebook, reads_moodle_in_another_language)
{
    const char *sheet = "Titel;;;;\nID;Name;Status;Bewertung;Bestwertung\n"
                        "Teilnehmer/in7;Eins, A;Submitted - 2 hours late;%s;5,00\n"
                        "Teilnehmer/in17;Zwei, Ä;;%s;5,00\n";
    write_scratch("in/wrapped/A Eins_7_assignsubmission_file/add.c", half_right());
    write_scratch("in/wrapped/Ä Zwei_17_assignsubmission_file_add.c", answer("cpu/add.c"));
    write_scratch("export.csv", formatted(sheet, "", ""));
    assert_contains(GRADEBOOK("in", "--roster", "export.csv").err, "--column, from 'ID', 'Name'");
    Finished run = GRADEBOOK("in", "--roster", "export.csv", "--column", "bewertung", "--json");
    cr_assert_str_eq(listed(run, "late"), "[\"A Eins_7\"]");
    cr_assert_str_eq(listed(run, "copies"), "[]");
    cr_assert_str_eq(read_file(scratch("gradebook/import.csv")), formatted(sheet, "\"2,5\"", "5"));
}

Test(gradebook, keeps_excels_decimal_comma)
{
    const char *sheet = "Student;ID;SIS User ID;Quiz (8);One (9)\nPoints Possible;;;10;5\n"
                        "A;11;;7,5;%s\n";
    write_scratch("in/a_11_900_add.c", half_right());
    write_scratch("export.csv", formatted(sheet, ""));
    GRADEBOOK("in", "--roster", "export.csv");
    cr_assert_str_eq(read_file(scratch("gradebook/import.csv")), formatted(sheet, "\"2,5\""));
}

Test(gradebook, work_that_cannot_be_read_gets_no_mark_until_the_staff_give_one)
{
    write_scratch("in/aone_11_900_report.pdf", "%PDF-1.4");
    write_scratch("in/btwo_12_901_work.rar", "Rar!");
    write_scratch("in/cthree_13_link.html", "<a href=x>");
    write_scratch("export.csv", formatted(CANVAS, "", "", ""));
    Finished run = GRADEBOOK("in", "--roster", "export.csv", "--json");
    cr_assert_eq(run.status, 1);
    cr_assert_eq(json_array_size(json_object_get(run.json, "unread")), 3, "%s", run.out);
    cr_assert_str_eq(written("import.csv"), formatted(CANVAS, "", "", ""));

    write_scratch("gradebook/overrides.csv",
                  "student,exercise,score\n11,,0\n12,cpu/add,1\n13,,2\n");
    cr_assert_eq(GRADEBOOK("in", "--roster", "export.csv").status, 0);
    cr_assert_str_eq(written("import.csv"), formatted(CANVAS, "0", "50", "100"));
}

Test(gradebook, a_mark_can_be_replayed_from_the_files_that_were_graded)
{
    write_scratch("in/a_11_900_add.c", formatted("#include \"own.h\"\n%s", half_right()));
    write_scratch("in/a_11_901_own.h", "// Nothing.\n");
    GRADEBOOK("in");
    Finished run = GRADE("one", scratch("gradebook/graded/a_11"), "--replay",
                         scratch("gradebook/results/a_11.json"), "--json");
    cr_assert_eq(run.status, 0, "%s", run.err);
    assert_score(run, 1);
}

Test(gradebook, reads_moodles_statuses)
{
    write_scratch("in/Late_1_assignsubmission_file/add.c", half_right());
    write_scratch("in/Prompt_2_assignsubmission_file/add.c", half_right());
    write_scratch("export.csv", "Identifier,Full name,Status,Grade,Maximum Grade\n"
                                "Participant 1,Late,Submitted - 3 mins late - Graded -  - ,,5\n"
                                "Participant 2,Prompt,Submitted for grading -  - ,,5\n"
                                "Participant 3,Since,Submitted for grading -  - ,,5\n"
                                "Participant 4,Never,No submission -  - ,,5\n");
    Finished run = GRADEBOOK("in", "--roster", "export.csv", "--json");
    cr_assert_str_eq(listed(run, "late"), "[\"Late_1\"]");
    cr_assert_str_eq(listed(run, "remarks"),
                     "[\"Since_3: has submitted, but is not in this download\"]");
}

Test(gradebook, shards_merge_and_a_run_resumes)
{
    write_scratch("clones/hw-ann/exercises/cpu/add.c", half_right());
    write_scratch("clones/hw-mary-ann/exercises/cpu/add.c", answer("cpu/add.c"));
    write_scratch("clones/hw-zed/add.c", read_file("exercises/cpu/add.c"));
    write_scratch("class.csv", "name,email\nA,Ann@example.edu\nM,mary-ann@example.edu\nZ,zed@"
                               "example.edu\nN,n@example.edu");
    cr_assert_eq(GRADEBOOK("clones", "--shard", "3/2").status, 2);
    assert_contains(GRADEBOOK("clones", "--out", "clones/book").err, "must lie outside");
    cr_assert_eq(
        number_at(GRADEBOOK("clones", "--shard", "1/2", "--out", "s1", "--json").json, "graded"),
        2);
    Finished run = GRADEBOOK("clones", "--merge", "s1", "--roster", "class.csv", "--json");
    cr_assert_eq(run.status, 1);
    assert_contains(listed(run, "not_graded"), "hw-mary-ann");
    assert_contains(read_file(scratch("gradebook/import.csv")), "mary-ann@example.edu,\n");

    GRADEBOOK("clones", "--shard", "2/2", "--out", "s2");
    cr_assert_eq(GRADEBOOK("clones", "--merge", "s1", "s2", "--roster", "class.csv").status, 0);
    cr_assert_str_eq(read_file(scratch("gradebook/import.csv")),
                     "name,email,one\nA,Ann@example.edu,1\nM,mary-ann@example.edu,2\n"
                     "Z,zed@example.edu,0\nN,n@example.edu,");

    write_scratch("gradebook/results/hw-zed.json", "{\"cut sho");
    write_scratch("clones/hw-ann/exercises/cpu/add.c", answer("cpu/add.c"));
    run = GRADEBOOK("clones", "--json");
    cr_assert(number_at(run.json, "graded") == 2 && number_at(run.json, "reused") == 1);
    cr_assert_str_eq(listed(run, "changed"), "[\"hw-ann (hw-ann): 1 in the last run, 2 now\"]");
}

Test(gradebook, an_ambiguous_row_gets_no_mark)
{
    for (const char **name = (const char *[]){"a", "A", "b", "c", NULL}; *name; name++)
        write_scratch(formatted("clones/%s/add.c", *name), read_file("exercises/cpu/add.c"));
    write_scratch("class.csv", "login,grade\na,\nb,\nb,\nc,\n");
    Finished run = GRADEBOOK("clones", "--roster", "class.csv", "--json");
    assert_contains(listed(run, "unmatched"), "A: another submission matches");
    assert_contains(listed(run, "unmatched"), "b: several rows");
    assert_contains(listed(run, "remarks"), "is that the assignment?");
    cr_assert_str_eq(read_file(scratch("gradebook/import.csv")), "login,grade\na,\nb,\nb,\nc,0\n");
    write_scratch("class.csv", "login,grade\nx,\n");
    assert_contains(GRADEBOOK("clones", "--roster", "class.csv").err, "has no row for any");
}
