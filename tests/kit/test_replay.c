// The secret behind a student's seed, and replaying a result.
#include "kit.h"

#include <unistd.h>

Test(replay, gives_the_same_mark)
{
    const char *work = write_scratch("add.c", add_with("", "return;")), *result = scratch("r.json");
    Finished first = GRADE("one", work, "--student", "1234", "--json", "--out", result);
    Finished again = GRADE("two", work, "--replay", result, "--json");
    cr_assert_eq(again.status, 0, "%s", again.out);
    for (const char **key = (const char *[]){"seed", "exercises", "files", NULL}; *key; key++)
        cr_assert(json_equal(json_object_get(first.json, *key), json_object_get(again.json, *key)));
    cr_assert_neq(number_at(GRADE("one", "absent", "--student", "1235", "--json").json, "seed"),
                  number_at(first.json, "seed"));

    write_scratch("course/handouts/course.yaml",
                  replaced(read_file(small_course()), "points: 2", "points: 4"));
    again = GRADE("one", work, "--replay", result);
    cr_assert_eq(again.status, 1);
    assert_contains(again.out, "The configuration has changed");
    assert_contains(again.out, "cpu/add had 1 points, and now has 2");
    assert_lacks(again.out, "rules");
    write_scratch("add.c", answer("cpu/add.c"));
    assert_contains(GRADE("one", work, "--replay", result).err, "not the one that was graded");
    assert_contains(GRADE("one", work, "--replay", work).err, "is not a JSON result");
}

// The folder has a result that release 1.0 wrote, and its files.
Test(replay, says_when_stricter_rules_changed_a_mark_of_release_1_0)
{
    const char *work = "tests/kit/release-1.0/replay/work";
    const char *course = "tests/kit/release-1.0/replay/handouts/course.yaml";
    Finished run = GRADSCHOOL("grade", work, "--course", course, "--replay",
                              "tests/kit/release-1.0/replay/result.json");
    cr_assert_eq(run.status, 1);
    assert_contains(run.out, "cuda/mm_tiled had 5 points, and now has 0");
    assert_contains(run.out, "stricter since, and that is why these earn less: cuda/mm_tiled.\n");
    assert_contains(run.out, "that is why these earn more: cpu/relu.\n");
    assert_lacks(run.out, "cpu/add had");

    // Fewer points for the same share of them is no matter of rules.
    course = write_scratch("handouts/course.yaml",
                           replaced(read_file(course), "points: 2", "points: 0.75"));
    run = GRADSCHOOL("grade", work, "--course", course, "--replay",
                     "tests/kit/release-1.0/replay/gradescope.json");
    assert_contains(run.out, "cpu/add had 1 points, and now has 0.37");
    assert_contains(run.out, "earn less: cuda/mm_tiled.\n");
}

static json_int_t seed_in(Finished run)
{
    return json_integer_value(json_object_get(run.json, "seed"));
}

static json_int_t seed_of_user(const char *user)
{
    g_setenv("XDG_DATA_HOME", scratch(user), TRUE);
    return seed_in(GRADE("one", "absent", "--student", "1234", "--json"));
}

Test(seed, comes_from_the_courses_secret_or_else_the_users_own)
{
    json_int_t of_course = seed_of_user("instructor");
    cr_assert_eq(seed_of_user("assistant"), of_course);
    const char *secret = read_file(scratch("course/grading.secret"));
    write_scratch("course/grading.secret", formatted("\xef\xbb\xbf%.64s\r\n", secret));
    cr_assert_eq(seed_of_user("instructor"), of_course);
    write_scratch("course/grading.secret", "password\n");
    assert_contains(GRADE("one", "absent").err, "is not a secret of 64 hexadecimal digits");

    cr_assert_eq(unlink(scratch("course/grading.secret")), 0);
    json_int_t own = seed_of_user("instructor");
    cr_assert_neq(own, of_course);
    cr_assert_eq(seed_of_user("instructor"), own);
    cr_assert_neq(seed_of_user("student"), own);
    write_scratch("a file", "");
    cr_assert_neq(seed_of_user("a file/home"), seed_of_user("a file/home"));
    assert_contains(GRADE("one", write_scratch("add.c", answer("cpu/add.c"))).err,
                    "The course has no grading.secret");
}

Test(seed, shows_in_nothing_that_students_are_shown)
{
    const char *work = write_scratch("add.c", add_with("", "return;"));
    const char *seed = formatted("%" JSON_INTEGER_FORMAT, seed_in(GRADE("one", work, "--json")));
    for (const char **format = (const char *[]){"text", "junit", "github", "classroom50", NULL};
         *format; format++)
        assert_lacks(GRADE("one", work, "--format", *format).out, seed);
    for (const char **format = (const char *[]){"gradescope", "prairielearn", NULL}; *format;
         format++) {
        Finished run = GRADE("one", work, "--format", *format);
        write_scratch(*format, run.out);
        json_object_del(run.json, "extra_data");
        g_autofree char *shown = json_dumps(run.json, 0);
        assert_lacks(shown, seed);
    }
    write_scratch("course/grading.secret", "lost");
    cr_assert_eq(GRADE("one", work, "--replay", scratch("gradescope")).status, 0);
    cr_assert_eq(GRADE("one", work, "--replay", scratch("prairielearn")).status, 0);
    cr_assert_eq(
        GRADE("one", work, "--replay", scratch("gradescope"), "--out", scratch("gradescope"))
            .status,
        2);
}
