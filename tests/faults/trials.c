#include "trials.h"

#include <sys/stat.h>

static bool mounts;

void need_mounts(void)
{
    if (RUN("unshare", "--mount", "mount", "-t", "tmpfs", "tmpfs", scratch("")).status != 0)
        cr_skip_test("mounting is refused here");
    mounts = true;
}

void add_program(const char *name, const char *script)
{
    g_autofree char *real = g_find_program_in_path(name);
    const char *text = formatted("#!/bin/sh\nreal=%s\n%s\n", real, script);
    chmod(write_scratch(formatted("bin/%s", name), text), 0755);
}

// A course whose assignment `one` is that exercise.
static const char *course_of(const char *exercise)
{
    small_course();
    return write_scratch("course/handouts/course.yaml",
                         formatted("assignments: [{name: one, exercises: [%s]}]\n"
                                   "units: [{number: 1, title: T, lesson: l.md, exercises: [\n"
                                   "  {name: %s, points: 2, hints: [a, b, c]}]}]\n",
                                   exercise, exercise));
}

json_t *judged(Judge judge, const char *file, const char *text, const char *spoil)
{
    const char *exercise = formatted("%.*s", (int)strcspn(file, "."), file);
    write_scratch(formatted("work/%s", file), text);
    const char *arguments = judge == BY_CHECK
                                ? formatted("check %s --from work", exercise)
                                : formatted("grade work --student s --assignment one --course '%s'",
                                            course_of(exercise));
    const char *script = formatted("mkdir -p cache tmp\n"
                                   "export GRADSCHOOL_CACHE=$PWD/cache TMPDIR=$PWD/tmp "
                                   "PATH=$PWD/bin:$PATH\n%s\nexec \"$0\" %s --json",
                                   spoil, arguments);
    const char *command[] = {"unshare", "--mount", "bash", "-ec", script, gradschool_path(), NULL};
    Finished run = run_program(scratch(""), mounts ? command : command + 2);
    json_t *result = json_array_get(json_object_get(run.json, "exercises"), 0);
    cr_assert(result, "no result after `%s`:\n%s%s", spoil, run.out, run.err);
    if (judge == BY_GRADE)
        cr_assert_eq(has_status(run.json, "error"), has_status(result, "error"), "%s", run.out);
    return result;
}
