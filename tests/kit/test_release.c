// gradschool release and init. A release's own proof builds the project: see `make test-release`.
#include "clone.h"

#include "base/home.h"
#include "course/course.h"
#include "kit/answers.h"

static const char *update(void)
{
    Finished run = run_program(scratch("mine"), (const char *[]){"framework/tools/update", NULL});
    cr_assert_eq(run.status, 0, "%s", run.err);
    return run.out;
}

Test(release, of_this_project_holds_no_answer)
{
    need_solutions();
    if (RUN("git", "ls-files", "--error-unmatch", "Makefile").status != 0)
        cr_skip_test("this copy of the project is no git clone");
    Finished run = GRADSCHOOL("release", "--unproven", "--out", scratch("out"), "--course",
                              "handouts/course.yaml", "--secret", scratch("secret"));
    cr_assert_eq(run.status, 0, "%s", run.err);
    const char *listing = RUN("unzip", "-Z", scratch("out/gradescope.zip")).out;
    cr_assert(g_regex_match_simple("^-rwx.* run_autograder$", listing, G_REGEX_MULTILINE, 0));
    assert_contains(listing, " setup.sh\n");
    assert_contains(listing, " course/exercises/cuda/mm_tiled.cu\n");
    for (const char **part = (const char *[]){"solutions/", "mistakes/", "alternatives/", "tuned/",
                                              "given/", "build/", ".git/", NULL};
         *part; part++)
        assert_lacks(listing, *part);
}

Test(release, three_in_a_row_reach_a_student_with_uncommitted_work, .init = make_clone)
{
    cr_assert_eq(RELEASE("operators").status, 0);
    shell("", "git clone -q out/student mine");
    cr_assert(!exists(scratch("mine/exercises/cpu/sgd.c")) && !exists(scratch("mine/marks.csv")));
    assert_contains(read_file(scratch("mine/exercises/cpu/add.c")), "TODO();");
    write_scratch("mine/exercises/cpu/add.c", "my add");
    write_scratch("mine/exercises/cpu/sgd.c", "my sgd, ahead of time");
    write_scratch("mine/docs/notes.md", "my notes");

    write_scratch("clone/framework/checker.c", "fixed");
    shell("clone", "sed -i '1i // Reworded.' solutions/cpu/add.c solutions/cpu/relu.c");
    cr_assert_eq(RELEASE("autograd").status, 0);
    assert_contains(update(), "You have edited exercises/cpu/add.c");
    cr_assert_str_eq(read_file(scratch("mine/framework/checker.c")), "fixed");
    assert_contains(read_file(scratch("mine/exercises/cpu/relu.c")), "Reworded");
    assert_contains(read_file(scratch("mine/.gradschool/incoming/exercises/cpu/add.c")),
                    "Reworded");
    write_scratch("mine/exercises/cpu/adam.c", "my adam");

    shell("clone", "rm framework/obsolete.c docs/notes.md");
    cr_assert_eq(RELEASE("training").status, 0);
    assert_contains(update(), "Updated to training");
    cr_assert_not(exists(scratch("mine/framework/obsolete.c")));
    cr_assert_str_eq(read_file(scratch("mine/exercises/cpu/add.c")), "my add");
    cr_assert_str_eq(read_file(scratch("mine/exercises/cpu/sgd.c")), "my sgd, ahead of time");
    cr_assert_str_eq(read_file(scratch("mine/exercises/cpu/adam.c")), "my adam");
    cr_assert_str_eq(read_file(scratch("mine/docs/notes.md")), "my notes");
    cr_assert_str_eq(read_file(scratch("mine/given/cpu/mm.c")), answer("cpu/mm.c"));
    cr_assert_not(exists(scratch("mine/given/train/sine.c")));
    assert_contains(update(), "0 files new or changed, 0 removed");
    Finished run =
        GRADSCHOOL("grade", "absent", "--course", scratch("mine/handouts/course.yaml"), "--json");
    cr_assert_str_eq(text_at(run.json, "assignment"), "training");

    // Going back would put the given answers in the history of an assignment that sets them.
    assert_contains(RELEASE("operators").err, "holds an answer");
}

Test(release, reaches_students_from_a_server_whose_head_is_not_main, .init = make_clone)
{
    cr_assert_eq(RELEASE("operators").status, 0);
    shell("", "git clone -q out/student mine && git init -q --bare -b master server.git");
    cr_assert_eq(RELEASE("autograd").status, 0);
    shell("out/student", "git push -q ../../server.git main");
    shell("mine", "framework/tools/update ../server.git && test -f exercises/cpu/sgd.c");
}

Test(release, never_takes_a_later_assignment_back, .init = make_clone)
{
    cr_assert_eq(RELEASE("autograd").status, 0);
    assert_contains(RELEASE("operators").err, "already has the later assignment autograd");
    cr_assert(exists(scratch("out/student/exercises/cpu/sgd.c")));
    cr_assert_eq(RELEASE("autograd").status, 0);
}

Test(release, refuses_an_answer_wherever_it_is, .init = make_clone)
{
    g_autoptr(GString) disguised = g_string_new(answer("cpu/softmax_loss.c"));
    g_string_replace(disguised, "    ", "\t/* note */ ", 0);
    track("docs/slides.md", disguised->str);
    assert_contains(RELEASE("operators").err,
                    "docs/slides.md holds an answer, from solutions/cpu/softmax");
    shell("clone", "printf 'ELF\\0' >docs/slides.md");
    assert_contains(RELEASE("operators").err, "is not text");
    cr_assert_not(exists(scratch("out")));

    shell("clone", "rm docs/slides.md");
    write_scratch("out/student/thesis.tex", "");
    assert_contains(RELEASE("operators").err, "not a release");
    shell("", "rm -r out");
    cr_assert_eq(RELEASE("operators").status, 0);
    shell("out/student", "cp ../../clone/solutions/cpu/mm.c exercises/cpu");
    assert_contains(RELEASE("autograd").err, "mm.c is not a starter");
    shell("out/student", "git add -A && git checkout -q HEAD exercises");
    assert_contains(RELEASE("autograd").err, "the git history");
}

Test(release, refuses_a_copy_of_what_is_kept_back, .init = make_clone)
{
    const char *cases[][2] = {
        {read_file("handouts/course.yaml"), "repeats a hint for "},
        {strstr(read_file("handouts/03-cuda.md"), "\n## "), "repeats handouts/03-cuda.md"},
        {"groups: [[ann, bo]]\nunits: []\n", "extensions or groups"},
        {"Student,ID,Section\nA,11,1\n", "list of students"},
        {"Identifier,Full name,Maximum grade\r\nParticipant 1,A,10\r\n", "list of students"},
        {"ID;Name;E-Mail;Status\nTeilnehmer/in7;A;a@example.edu;\n", "list of students"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        track("docs/notes.md", cases[i][0]);
        assert_contains(RELEASE("operators").err, cases[i][1]);
    }
    cr_assert_not(exists(scratch("out")));
}

Test(release, takes_only_what_git_tracks, .init = make_clone)
{
    const char *private[] = {"docs/exam.md", "handouts/marks.csv", "datasets/roster.txt",
                             "framework/kit/templates/student/key.txt", "staff.toml"};
    for (size_t i = 0; i < G_N_ELEMENTS(private); i++)
        write_scratch(formatted("clone/%s", private[i]), "PRIVATE");
    shell("clone", "echo exam.md >.git/info/exclude && ln -s exam.md docs/link.md && "
                   "git add docs/link.md");
    track("docs/Übung 1.md", "public");
    Finished run = RELEASE("operators");
    for (size_t i = 0; i < G_N_ELEMENTS(private); i++)
        assert_contains(run.out, formatted("\n  %s\n", private[i]));
    assert_contains(run.out, "\n  docs/link.md\n");
    cr_assert(exists(scratch("out/student/docs/Übung 1.md")));
    shell("out", "! grep -r PRIVATE student && ! unzip -p '*.zip' | grep -x PRIVATE");

    write_scratch("out/student/marks.csv", "PRIVATE");
    assert_contains(RELEASE("autograd").out, "\n  out/student/marks.csv\n");
    assert_lacks(shell("out/student", "git ls-files"), "marks.csv");
    shell("clone", "rm -rf .git");
    assert_contains(RELEASE("autograd").err, "only the files that git tracks");
}

Test(release, refuses_a_checker_that_is_not_the_builds, .init = make_clone)
{
    g_autofree char *listing = gs_home_path("share/gradschool/checker-sources");
    const char *copy = "cut -c67- \"$0\" | xargs cp --parents -t \"$1\" && git -C \"$1\" add -A";
    cr_assert_eq(RUN("sh", "-c", copy, listing, scratch("clone")).status, 0);
    shell("clone", "git rm -q --cached framework/check/check.h");
    assert_contains(RELEASE("operators").err, "check.h is part of the checker, and git does not");
    track("framework/check/check.h", "edited");
    assert_contains(RELEASE("operators").err,
                    "check.h has changed since this gradschool was built");
}

// Each page's links and pictures, but for those on the web, must lead to a file.
static void assert_links_work(const char *page)
{
    g_autoptr(GRegex) link = g_regex_new("\\]\\(([\\w./-]+\\.\\w+)[#)]", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *text = read_file(scratch(formatted("out/student/handouts/%s", page)));
    for (g_regex_match(link, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *target = g_match_info_fetch(match, 1);
        cr_assert(g_str_has_prefix(target, "../") ||
                      exists(scratch(formatted("out/student/handouts/%s", target))),
                  "%s links to %s", page, target);
    }
}

Test(release, has_only_the_lessons_and_hints_so_far, .init = make_clone)
{
    g_autoptr(Course) course = gs_course_load("handouts/course.yaml");
    track("handouts/03-cuda.pdf", "slides");
    track("handouts/slides/03-cuda-old.md", read_file("handouts/03-cuda.md"));
    track("handouts/last-year.yaml", read_file("handouts/course.yaml"));
    track("handouts/syllabus.md", "See [the lesson on\nvision](./06-vision.md#im2col), a[i](x).");
    track("handouts/sheet.md", "![](plot.png)");
    track("handouts/plot.png", "");
    track("handouts/06-vision.md", "[A sheet](sheet.md), and [unit 1](01-operators.md).");
    Finished run = RELEASE("autograd", "--json");
    cr_assert_eq(run.status, 0, "%s", run.err);
    const char *files = shell("out/student/handouts", "find . -type f");
    for (const char **later = (const char *[]){"03-", "05-", "06-", "tiles.svg", "cube.cu", "cuda/",
                                               "last-year", "sheet.md", "plot.png", NULL};
         *later; later++)
        assert_lacks(files, *later);
    for (const char **page =
             (const char *[]){"00-before-you-start.md", "01-operators.md", "02-autograd.md", NULL};
         *page; page++)
        assert_links_work(*page);
    cr_assert_str_eq(read_file(scratch("out/student/handouts/syllabus.md")),
                     "See the lesson on\nvision, a[i](x).");

    g_autoptr(Course) released = gs_course_load(scratch("out/student/handouts/course.yaml"));
    cr_assert_eq(released->assignments->len, 2);
    cr_assert_eq(released->exercises->len + released->unreleased->len, course->exercises->len);
    for (guint i = 0; i < course->exercises->len; i++) {
        const Exercise *own = course->exercises->pdata[i];
        const Exercise *theirs = gs_course_find(released, own->name);
        cr_assert_eq(theirs != NULL, own->unit->number <= 2);
        cr_assert(!theirs || strcmp(theirs->hints[2], own->hints[2]) == 0);
    }
    for (guint i = 0; i < released->unreleased->len; i++)
        cr_assert_str_eq(((Exercise *)released->unreleased->pdata[i])->hints[0], "Not released.");

    cr_assert_eq(RELEASE("vision").status, 0);
    cr_assert(exists(scratch("out/student/handouts/plot.png")));
    assert_contains(read_file(scratch("out/student/handouts/syllabus.md")), "](./06-vision.md#");
}

Test(release, hands_out_the_questions_and_names_no_student, .init = make_clone)
{
    const char *policy =
        "{name: operators, questions: {1.1: 2}, due: 2027-02-01 23:00, "
        "groups: [[paired-1, paired-2]], extensions: {extended-1: 2027-02-03 23:00},";
    track("handouts/course.yaml",
          formatted("# remark-1\ntime_zone: UTC\ngroups: [[paired-3, paired-4]]\n%s",
                    replaced(read_file("handouts/course.yaml"), "{name: operators,", policy)));
    Finished run = RELEASE("autograd");
    cr_assert_eq(run.status, 0, "%s", run.err);
    assert_contains(read_file(scratch("out/student/written/answers-operators.md")),
                    "## Question 1.1 (2 points)");
    shell("out", "! { cat student/handouts/course.yaml; unzip -p classroom50.zip; "
                 "unzip -p prairielearn.zip; } | grep -E '(paired|extended|remark)-[0-9]'");
    const char *private = shell("out", "unzip -p gradescope.zip course/handouts/course.yaml");
    assert_contains(private, "extended-1");
    assert_lacks(private, "paired");
    write_scratch("out/student/written/answers-operators.md", "The answer is 4.");
    assert_contains(RELEASE("autograd").err, "answers-operators.md is not a starter");
}

Test(release, is_not_written_unless_its_solutions_pass, .init = make_clone)
{
    const char *command[] = {
        gradschool_path(), "release",  "--out",    "out",
        "--assignment",    "autograd", "--course", "clone/handouts/course.yaml",
        "--json",          NULL};
    assert_contains(run_program(scratch(""), command).err, "`make NVCC= test` failed");
    write_scratch("clone/solutions/cpu/sgd.c",
                  replaced(read_file("solutions/cpu/sgd.c"), "-=", "+="));
    assert_contains(run_program(scratch(""), command).err, "cpu/sgd is 'fail' with 0 points");
    cr_assert_not(exists(scratch("out")));
}

Test(release, refuses_an_unsound_assignment, .init = make_clone)
{
    const char *manifest = read_file("handouts/course.yaml");
    const char *mistakes[][3] = {
        {"[unit4], given: [unit1, ", "[unit4], given: [",
         "sets train/sine, which needs cpu/add_bias"},
        {"[unit2]}", "[unit2], given: [cuda/relu]}", "whose answer is given out with autograd"},
        {"[unit2]}", "[unit9]}", "'unit9' is no exercise"},
        {"name: autograd", "name: cuda", "two assignments are called cuda"},
        {"name: autograd", "name: week 2", "cannot be called 'week 2'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        write_scratch("clone/handouts/course.yaml",
                      replaced(manifest, mistakes[i][0], mistakes[i][1]));
        assert_contains(RELEASE("operators").err, mistakes[i][2]);
    }
}

Test(answers, a_long_copy_is_flagged_and_a_short_one_is_not)
{
    need_solutions();
    g_autoptr(GPtrArray) nothing = g_ptr_array_new();
    g_autoptr(Answers) answers = gs_answers_load(".", nothing);
    const char *bare = RUN("sed", "s,//.*,,", "solutions/cpu/mm_fast.c").out;
    assert_contains(gs_answers_find_copy(answers, "cpu/mm_fast.c", bare, strlen(bare)),
                    "name for name");
    const char *whole = answer("cpu/mm_fast.c");
    assert_contains(gs_answers_find_copy(answers, "cpu/mm_fast.c", whole, strlen(whole)),
                    "comments");
    bare = RUN("sed", "s,//.*,,", "solutions/cpu/relu.c").out;
    cr_assert_null(gs_answers_find_copy(answers, "cpu/relu.c", bare, strlen(bare)));
}

Test(init, makes_a_workspace_and_never_replaces_work)
{
    cr_assert_eq(GRADSCHOOL("init", scratch("my course")).status, 0);
    cr_assert(exists(scratch("my course/handouts/01-operators.md")));
    assert_contains(GRADSCHOOL_IN(scratch("my course"), "list").out, "Next: exercises/cpu/add.c");
    write_scratch("my course/exercises/cpu/add.c", "mine");
    shell("my course", "rm exercises/cpu/relu.c");
    cr_assert_eq(number_at(GRADSCHOOL("init", scratch("my course"), "--json").json, "written"), 1);
    cr_assert_str_eq(read_file(scratch("my course/exercises/cpu/add.c")), "mine");
    cr_assert_eq(GRADSCHOOL("init").status, 2);
}
