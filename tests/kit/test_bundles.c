// What each platform's bundle holds, and its scripts at work on an assignment with given answers.
#include "clone.h"

// One exercise, which runs on given/.
static void release_sine(void)
{
    make_clone();
    track("handouts/course.yaml", replaced(read_file("handouts/course.yaml"), "exercises: [unit4]",
                                           "exercises: [train/sine], points: 5"));
    Finished run = RELEASE("training");
    cr_assert_eq(run.status, 0, "%s", run.err);
    shell("", "mkdir top && chmod a+rx . top"); // For the spare user.
}

static json_t *json_in(const char *file)
{
    json_t *json = json_load_file(scratch(file), 0, NULL);
    cr_assert(json, "%s", file);
    return json;
}

Test(bundles, have_the_secret_and_given_answers_only_where_they_stay_private, .init = release_sine)
{
    const char *secret = formatted("%.64s", read_file(scratch("clone/grading.secret")));
    for (const char **name = (const char *[]){"gradescope", "prairielearn-private", NULL}; *name;
         name++) {
        assert_contains(shell("out", formatted("unzip -p %s.zip '*/grading.secret'", *name)),
                        secret);
        assert_contains(shell("out", formatted("unzip -Z1 %s.zip", *name)), "/given/cpu/mm.c\n");
    }
    for (const char **name = (const char *[]){"classroom50", "prairielearn", NULL}; *name; name++) {
        const char *all = shell("out", formatted("unzip -p %s.zip", *name));
        cr_assert(!strstr(all, secret) && !strstr(all, answer("cpu/softmax_loss.c")), "%s", *name);
        assert_lacks(shell("out", formatted("unzip -Z1 %s.zip", *name)), "given/");
    }
    shell("out/student", formatted("! grep -r %s . && ! git log -p | grep %s", secret, secret));

    assert_contains(RELEASE("training").out, "grading.secret. Commit it");
    shell("clone", "git add grading.secret");
    assert_lacks(RELEASE("training").out, "Commit it");
    assert_contains(read_file(scratch("clone/grading.secret")), secret);
    track("docs/notes.md", secret);
    assert_contains(RELEASE("training").err, "docs/notes.md holds the secret");

    // Students have this answer by now, but the world does not.
    track("docs/notes.md", answer("cpu/softmax_loss.c"));
    cr_assert_eq(RELEASE("training").status, 0);
    track("framework/checker.c", answer("cpu/softmax_loss.c"));
    assert_contains(RELEASE("training").err, "anyone can read classroom50.zip");
}

static json_int_t seed_for(const char *student, const char *course)
{
    Finished run =
        GRADSCHOOL("grade", "absent", "--json", "--student", student, "--assignment", "training",
                   "--course", scratch(formatted("%s/handouts/course.yaml", course)));
    return json_integer_value(json_object_get(run.json, "seed"));
}

static json_int_t seed_in(const json_t *file)
{
    return json_integer_value(json_object_get(json_object_get(file, "extra_data"), "seed"));
}

Test(bundles, gradescope_grades_with_the_instructors_seed, .init = release_sine)
{
    write_scratch("top/submission/sine.c", answer("train/sine.c"));
    write_scratch("top/submission_metadata.json", "{\"users\": [{\"email\": \"a@example.edu\"}]}");
    shell("top", "unzip -q ../out/gradescope.zip -d source && sh source/setup.sh && "
                 "AUTOGRADER=$PWD source/run_autograder");
    g_autoptr(json_t) file = json_in("top/results/results.json");
    cr_assert_eq(number_at(file, "score"), 5, "%s", read_file(scratch("top/results/results.json")));
    cr_assert_eq(seed_in(file), seed_for("a@example.edu", "clone"));
    cr_assert_neq(seed_in(file), seed_for("a@example.edu", "out/student"));
    cr_assert_str_empty(shell("top", "find results submission_metadata.json source/course/handouts "
                                     "source/course/grading.secret -maxdepth 0 -perm /077"));
}

Test(bundles, prairielearn_takes_what_is_private_from_the_server, .init = release_sine)
{
    write_scratch("top/student/sine.c", answer("train/sine.c"));
    shell("top", "unzip -q ../out/prairielearn.zip -d image && make -sC image/course && "
                 "chmod -R a+rX image && GRADE=$PWD image/run");
    g_autoptr(json_t) without = json_in("top/results/results.json");
    cr_assert(json_is_false(json_object_get(without, "gradable")));
    shell("top", "unzip -q ../out/prairielearn-private.zip && GRADE=$PWD image/run");
    g_autoptr(json_t) file = json_in("top/results/results.json");
    cr_assert_eq(number_at(file, "score"), 1, "%s", read_file(scratch("top/results/results.json")));
    cr_assert_eq(seed_in(file), seed_for("student", "clone"));
}

Test(bundles, classroom50_takes_given_answers_from_the_checkout, .init = release_sine)
{
    g_autofree char *python = g_find_program_in_path("python3");
    if (!python)
        cr_skip_test("the platform's script needs Python");
    shell("", "git clone -q out/student mine && unzip -q out/classroom50.zip -d bundle && "
              "sed -i 's/$/\\r/' mine/given/cpu/mm.c");
    const char *command[] = {python, scratch("bundle/autograder.py"), NULL};
    write_scratch("mine/exercises/train/sine.c", "#error </pre>\n");
    write_scratch("mine/result.json", "{\"score\": 500}");
    cr_assert_eq(run_program(scratch("mine"), command).status, 0);
    assert_contains(read_file(scratch("mine/release-body.md")), "#error &lt;/pre&gt;");

    write_scratch("mine/exercises/train/sine.c", answer("train/sine.c"));
    cr_assert_eq(run_program(scratch("mine"), command).status, 0);
    g_autoptr(json_t) file = json_in("mine/result.json");
    cr_assert_eq(number_at(file, "score"), 500, "%s", read_file(scratch("mine/release-body.md")));

    write_scratch("mine/given/cpu/relu.c", formatted("%s// Mine.\n", answer("cpu/relu.c")));
    shell("mine", "git rm -q given/cpu/add.c && git -c user.name=S -c user.email=s@example.edu "
                  "commit -qam Work");
    cr_assert_eq(run_program(scratch("mine"), command).status, 0);
    shell("mine", "git checkout -q HEAD~ given/cpu/add.c && rm -rf .git && git init -q");
    g_setenv("GITHUB_STEP_SUMMARY", scratch("summary"), TRUE);
    cr_assert_eq(run_program(scratch("mine"), command).status, 1);
    assert_contains(read_file(scratch("summary")), "given/cpu/relu.c is missing, or is not as");
}
