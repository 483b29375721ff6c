#include "kit.h"

#include <unistd.h>

const char *small_course(void)
{
    need_solutions();
    const char *path = scratch("course/handouts/course.yaml");
    if (exists(path))
        return path;
    write_scratch("course/handouts/course.yaml",
                  "assignments:\n"
                  "  - {name: one, exercises: [cpu/add]}\n"
                  "  - {name: two, exercises: [unit1], points: 10}\n"
                  "units:\n"
                  "  - {number: 1, title: T, lesson: l.md, exercises: [\n"
                  "      {name: cpu/add, points: 2, hints: [a, b, c]},\n"
                  "      {name: cpu/relu, points: 3, hints: [a, b, c]}]}\n");
    write_scratch("course/grading.secret", formatted("%064d\n", 1));
    g_autofree char *solutions = g_canonicalize_filename("solutions", NULL);
    cr_assert_eq(symlink(solutions, scratch("course/solutions")), 0);
    return path;
}

const char *answer(const char *file)
{
    need_solutions();
    return RUN("grep", "-v", "SOLUTION", formatted("solutions/%s", file)).out;
}

const char *add_with(const char *before, const char *in_backward)
{
    const char *start = "const float *dy, int n)\n{\n";
    return formatted("%s\n%s", before,
                     replaced(answer("cpu/add.c"), start, formatted("%s%s\n", start, in_backward)));
}

const char *zip_of(const char *folder, const char *zip)
{
    const char *command[] = {"zip", "-qry", scratch(zip), ".", NULL};
    cr_assert_eq(run_program(scratch(folder), command).status, 0);
    return scratch(zip);
}
