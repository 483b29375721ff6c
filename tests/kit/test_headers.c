// A student's own headers: `check` and `grade` agree, or the student is told.
#include "kit.h"

#include "course/workspace.h"

#include <unistd.h>

// An answer to cpu/add that compiles only if what it includes defines MINE.
static const char *including(const char *name)
{
    return formatted("#include \"%s\"\nint mine = MINE;\n%s", name, answer("cpu/add.c"));
}

static const char MINE[] = "#define MINE 1\n";

static const char *warning_for(const char *source)
{
    g_autofree char *warning =
        gs_workspace_grading_warning(scratch(source), &(Exercise){.file = "cpu/add.c"});
    return formatted("%s", warning ? warning : "");
}

static void write_nested(void)
{
    write_scratch("work/exercises/cpu/add.c", including("../common.h"));
    write_scratch("work/exercises/common.h", "#pragma once\n  #  include \"include/my-1.cuh\"\n");
    write_scratch("work/exercises/include/my-1.cuh",
                  "#include \"../common.h\"\n#define NEXT \"../cpu/helpers.c\"\n#include NEXT\n");
    write_scratch("work/exercises/cpu/helpers.c", "#include \"math.h\"\n#include \"last.inc\"\n");
    write_scratch("work/exercises/cpu/last.inc", MINE);
    write_scratch("work/exercises/cuda/last.inc", "#error another folder's\n");
    write_scratch("work/exercises/cuda/math.h", "#error another folder's\n");
}

Test(headers, are_graded_in_a_folder_and_a_zip, .init = write_nested)
{
    cr_assert_eq(GRADSCHOOL_IN(scratch("work"), "check", "cpu/add").status, 0);
    cr_assert_str_empty(warning_for("work/exercises/cpu/add.c"));
    Finished run = GRADE("one", scratch("work"), "--json");
    assert_score(run, 2);
    cr_assert_eq(json_object_size(json_object_get(run.json, "headers")), 4);
    run = GRADE("two", zip_of("work/exercises/cpu", "cpu.zip"), scratch("work/exercises/common.h"),
                scratch("work/exercises/include"), "--json");
    assert_score(run, 4);
    cr_assert_eq(json_array_size(json_object_get(run.json, "remarks")), 0, "%s", run.out);
}

Test(headers, are_graded_when_flattened_and_renamed)
{
    write_scratch("flat/lee_51_10_add-1.c", including("../include/common.h"));
    write_scratch("flat/lee_51_8_common.h", "#error an earlier upload\n");
    write_scratch("flat/lee_51_11_common-1.h", "\xef\xbb\xbf#include \"deep/vec_2_3_x.cuh\"\r\n");
    write_scratch("flat/lee_51_12_Vec_2_3_x-3f2504e0-4f89-41d3-9a0c-0305e82c3301.cuh", MINE);
    Finished run = GRADE("one", zip_of("flat", "flat.zip"), "--json");
    assert_score(run, 2);
    run = GRADE("one", scratch("flat"), "--json");
    assert_score(run, 2);
    assert_contains(run.out, "lee_51_11_common-1.h was included, and not lee_51_8_common.h");

    write_scratch("flat/lee_51_11_common-1.h", "\nrubbish;\n#define MINE nothing\n#error here\n");
    assert_contains(GRADE("one", scratch("flat")).out, "In lee_51_11_common-1.h:4");
}

Test(headers, may_be_another_exercise)
{
    write_scratch("work/add.c", including("relu.c"));
    write_scratch("work/Relu (1).c", formatted("%s%s", MINE, answer("cpu/relu.c")));
    Finished run = GRADE("one", scratch("work"), "--json");
    assert_score(run, 2);
    cr_assert(json_object_get(json_object_get(run.json, "headers"), "exercises/cpu/relu.c"));
}

Test(headers, count_in_a_replay_and_in_what_has_passed, .init = write_nested)
{
    const char *result = scratch("result.json"), *source = scratch("work/exercises/cpu/add.c");
    cr_assert_eq(GRADE("one", scratch("work"), "--json", "--out", result).status, 0);
    cr_assert_eq(GRADE("one", zip_of("work", "work.zip"), "--replay", result).status, 0);
    g_autofree char *before = gs_workspace_fingerprint(source);
    write_scratch("work/exercises/cpu/last.inc", "#define MINE 2\n");
    g_autofree char *after = gs_workspace_fingerprint(source);
    cr_assert_str_neq(before, after);
    assert_contains(GRADE("one", scratch("work"), "--replay", result).err,
                    "exercises/cpu/last.inc is not the one that was graded");
}

Test(headers, that_grade_does_not_take_are_named_to_the_student)
{
    write_scratch("course/handouts/course.yaml",
                  replaced(read_file(small_course()), "name: two, exercises: [unit1]",
                           "name: two, exercises: [cpu/add], given: [cpu/relu]"));
    cr_assert_eq(
        symlink(write_scratch("work/exercises/real.h", MINE), scratch("work/exercises/linked.h")),
        0);
    const char *cases[][2] = {
        {"../../given/cpu/relu.c", "nothing in given/"},
        {"../../solutions/cpu/relu.c", "nothing in solutions/"},
        {"../../kernels/rows.h", "nothing in kernels/"},
        {"gradschool/ops.h", "one of the course's headers"},
        {"../../../outside.h", "outside the course's folder"},
        {scratch("whole.h"), "named by its full path"},
        {".hidden/mine.h", "hidden"},
        {"table.data", "does not end as a header's"},
        {"../linked.h", "a link"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *name = cases[i][0];
        const char *header = *name == '/' ? "whole.h" : formatted("work/exercises/cpu/%s", name);
        write_scratch("work/exercises/cpu/add.c", including(name));
        if (!exists(scratch(header)))
            write_scratch(header, MINE);
        assert_contains(warning_for("work/exercises/cpu/add.c"), cases[i][1]);
        Finished run = GRADE("two", scratch("work"), "--json");
        cr_assert_eq(number_at(run.json, "score"), 0);
        assert_contains(run.out, strcmp(name, "gradschool/ops.h") ? name : "'MINE' undeclared");
        assert_lacks(run.out, strcmp(name, "gradschool/ops.h") ? "'MINE' undeclared" : "No such");
        cr_assert_eq(json_object_size(json_object_get(run.json, "headers")), 0);
    }
}

Test(headers, outside_exercises_are_graded_if_handed_in)
{
    write_scratch("work/exercises/cpu/add.c", including("../../cache/mine.h"));
    write_scratch("work/cache/mine.h", MINE);
    assert_contains(GRADSCHOOL_IN(scratch("work"), "check", "cpu/add").out, "hand it in too");
    assert_score(GRADE("one", scratch("work"), "--json"), 2);
}
