// Judges one file with `check` or `grade`, on a machine that a few shell commands have spoiled.
#ifndef TESTS_FAULTS_TRIALS_H
#define TESTS_FAULTS_TRIALS_H

#include "tests/kit/kit.h"

typedef enum { BY_CHECK, BY_GRADE } Judge;

// `file` is such as "cpu/add.c". `spoil` runs first in the same shell, in the scratch folder, where
// cache/ is the cache, tmp/ is TMPDIR and bin/ leads the PATH. Returns the exercise's result.
json_t *judged(Judge judge, const char *file, const char *text, const char *spoil);

// Puts a shell script in bin/, where $real is the program that it hides.
void add_program(const char *name, const char *script);

// Only what `spoil` mounts sees the mounts. Skips the test where mounting is refused.
void need_mounts(void);

#define assert_status(result, status)                                                              \
    do {                                                                                           \
        json_t *got = (result);                                                                    \
        cr_assert(has_status(got, status), "expected %s: %s", status, json_dumps(got, 0));         \
    } while (0)

static inline const char *first_finding(const json_t *result, const char *key)
{
    return text_at(json_array_get(json_object_get(result, "findings"), 0), key);
}

#endif
