// What the gradebook's suites share.
#ifndef TESTS_GRADEBOOK_H
#define TESTS_GRADEBOOK_H

#include "kit.h"

// Runs in the scratch folder, on the small course's assignment `one`.
#define GRADEBOOK(...)                                                                             \
    GRADSCHOOL_IN(scratch(""), "gradebook", "--course", small_course(), "--assignment", "one",     \
                  __VA_ARGS__)

// cpu/add for 1 point of its 2.
static inline const char *half_right(void)
{
    return add_with("", "return;");
}

// One of the lists of a run with --json, as JSON text.
static inline const char *listed(Finished run, const char *kind)
{
    cr_assert(json_object_get(run.json, kind), "%s%s", run.out, run.err);
    g_autofree char *text = json_dumps(json_object_get(run.json, kind), 0);
    return formatted("%s", text);
}

static inline const char *written(const char *name)
{
    return read_file(scratch(formatted("gradebook/%s", name)));
}

// Replaces the small course's assignments, and what comes before them.
static inline void set_course(const char *text)
{
    const char *units = strstr(read_file(small_course()), "units:");
    write_scratch("course/handouts/course.yaml", formatted("%s\n%s", text, units));
}

#endif
