// Written answers, from the file that is handed out to the mark; and feedback on its way back.
#include "gradebook.h"

#include "course/questions.h"

#include <gradschool/error.h>

static const char SHEET[] = "Student,ID,One (9)\nPoints Possible,,100\nA,11,%s\nB,12,%s\n";

static const char *set_questions(const char *questions)
{
    set_course(
        formatted("assignments: [{name: one, exercises: [cpu/add], questions: %s}]", questions));
    write_scratch("course/l.md",
                  "# L\n\n1. A step.\n\n## Questions\n\n1. Why?\n2. How much,\n   and where?\n");
    g_autoptr(Course) course = gs_course_load(small_course());
    cr_assert(course, "%s", gs_error());
    g_autofree char *starter = gs_questions_starter(course, gs_course_assignment(course, "one"));
    return formatted("%s", starter ? starter : gs_error());
}

static void mark(const char *row, const char *score_and_rest)
{
    write_scratch("gradebook/written.csv", replaced(written("written.csv"), formatted("%s,,", row),
                                                    formatted("%s,%s", row, score_and_rest)));
}

Test(written, every_lessons_question_has_a_text_and_a_model_answer)
{
    need_solutions();
    g_autoptr(Course) course = gs_course_load("handouts/course.yaml");
    for (guint i = 0; i < course->units->len; i++) {
        Question question = {.unit = course->units->pdata[i]};
        for (question.number = 1;; question.number++) {
            g_autofree char *text = gs_question_text(course, &question);
            g_autofree char *model = gs_question_model_answer(course, &question);
            cr_assert_eq(!text, !model, "%s, question %d", question.unit->lesson, question.number);
            if (!text)
                break;
        }
        cr_assert_gt(question.number, 3, "%s", question.unit->lesson);
    }
}

Test(written, answers_are_gathered_marked_and_added_in)
{
    assert_contains(set_questions("{1.3: 1}"), "l.md has no question 3");
    const char *starter = set_questions("{1.1: 1, 1.2: 2}");
    assert_contains(starter, "## Question 1.2 (2 points)\n\n> How much,\n> and where?\n");
    write_scratch("in/a_11_900_add.c", half_right());
    write_scratch("in/a_11_901_answers-one-1.md",
                  formatted("%sAbout <b>3</b>.\n> I quote.\n", starter));
    write_scratch("b/add.c", answer("cpu/add.c"));
    write_scratch("b/my notes.txt",
                  "Q1.1: Because.\r\nQuestion 1.2 says why.\r\nQ1.2: See the drawing.\r\n");
    write_scratch("b/drawing.pdf", "%PDF-1.4");
    zip_of("b", "in/b_12_902_work.zip");
    write_scratch("export.csv", formatted(SHEET, "", ""));
    Finished run = GRADEBOOK("in", "--roster", "export.csv", "--json");
    cr_assert_eq(run.status, 1);
    assert_contains(listed(run, "unmarked"), "a_11: 2 to mark");
    cr_assert_str_eq(written("import.csv"), formatted(SHEET, "", ""));
    assert_contains(written("answers.html"),
                    "<pre>\nAbout &lt;b&gt;3&lt;/b&gt;.\n&gt; I quote.</pre>");
    assert_contains(written("answers.html"), "<pre>\nBecause.\nQuestion 1.2 says why.</pre>");
    assert_contains(written("answers.html"), "<a href=\"papers/b_12/2.pdf\">");
    cr_assert_str_eq(written("papers/b_12/2.pdf"), "%PDF-1.4");

    mark("a_11,Q1.1", "0,");
    mark("b_12,Q1.1", "1,");
    mark("b_12,Q1.2", "2,");
    write_scratch("gradebook/written.csv",
                  replaced(written("written.csv"), "a_11,Q1.2,,2,", "a_11,Q1.2,\"1,5\",2,Close"));
    const char *marked = written("written.csv");
    cr_assert_eq(GRADEBOOK("in", "--roster", "export.csv").status, 0);
    cr_assert_str_eq(written("import.csv"), formatted(SHEET, "50", "100"));
    cr_assert_str_eq(written("written.csv"), marked);
    assert_contains(written("feedback/a_11.txt"), "Question 1.2: 30 of 40 points. Close\n");

    set_questions("{1.1: 2, 1.2: 4}");
    GRADEBOOK("in", "--roster", "export.csv");
    cr_assert_str_eq(written("import.csv"), formatted(SHEET, "50", "100"));

    write_scratch("in/a_11_903_answers-one-2.md", formatted("%sAbout 4.\n", starter));
    assert_contains(listed(GRADEBOOK("in", "--json"), "unmarked"), "a_11: 1 to mark");
    assert_contains(written("written.csv"), formatted("%sa_11,Q1.2,,4,,v", marked));
    mark("a_11,Q1.2", "5,");
    assert_contains(GRADEBOOK("in").err, "line 6: the score is '5', and should be from 0 to 4");
}

static const char *unzipped(const char *zip, const char *name)
{
    return RUN("unzip", "-p", scratch(zip), name).out;
}

Test(returns, canvas_gets_feedback_under_the_names_of_its_uploads)
{
    write_scratch("in/a_LATE_11_899_notes.pdf", "");
    write_scratch("in/a_LATE_11_900_add.c", half_right());
    write_scratch("b/add.c", answer("cpu/add.c"));
    zip_of("b", "in/b_12_902_work.zip");
    write_scratch("export.csv", formatted(SHEET, "", ""));
    GRADEBOOK("in", "--roster", "export.csv");
    cr_assert_str_eq(unzipped("gradebook/feedback.zip", "a_LATE_11_900_add.c"),
                     written("feedback/a_11.txt"));
    RUN("unzip", "-q", scratch("gradebook/feedback.zip"), "-d", scratch("back"));
    assert_contains(unzipped("back/b_12_902_work.zip", "feedback.txt"),
                    "Your mark is 100 out of 100.");

    write_scratch("gradebook/feedback/a_11.txt", "Your mark is 50 out of 100. See me.\n");
    write_scratch("gradebook/overrides.csv", "student,exercise,score\n11,,60%\n");
    GRADEBOOK("in", "--roster", "export.csv");
    const char *sent = unzipped("gradebook/feedback.zip", "a_LATE_11_900_add.c");
    cr_assert(g_str_has_prefix(sent, "Your mark is 60 out of 100."), "%s", sent);
    assert_contains(sent, "See me.");
}

Test(returns, a_moodle_group_gets_one_file_and_the_page_a_row_for_each_member)
{
    write_scratch("in/Red_12_assignsubmission_file/add.c", half_right());
    write_scratch("export.csv",
                  "Identifier,Full name,Group,Grade,Maximum grade\n"
                  "Participant 11,Ann <Lee>,Red,,10\nParticipant 12,Bo #Wu,Red,,10\n");
    GRADEBOOK("in", "--roster", "export.csv");
    const char *name = "Red_12_assignsubmission_file/feedback.txt";
    cr_assert_str_eq(RUN("unzip", "-Z1", scratch("gradebook/feedback.zip")).out,
                     formatted("%s\n", name));
    assert_contains(unzipped("gradebook/feedback.zip", name), "Your mark is 5 out of 10.");
    assert_contains(written("class.html"),
                    "<tr><td>Ann &lt;Lee&gt;<td>11<td class=\"number\">5<td>");
    assert_contains(written("class.html"), "<a href=\"feedback/Bo%20%23Wu_12.txt\">");
    assert_contains(written("code/Red_12.html"), "void add_forward(");

    write_scratch("gradebook/overrides.csv", "student,exercise,score,reason\n11,,0,Private\n");
    GRADEBOOK("in", "--roster", "export.csv");
    assert_lacks(unzipped("gradebook/feedback.zip", name), "Private");
    assert_lacks(unzipped("gradebook/feedback.zip", name), "Your mark is");
}
