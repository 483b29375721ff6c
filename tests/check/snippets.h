// Puts a few lines into an answer to cpu/add, and checks it.
#ifndef TESTS_CHECK_SNIPPETS_H
#define TESTS_CHECK_SNIPPETS_H

#include "check/check.h"
#include "tests/support/support.h"

// `above` stands on line 1, and `body` is that of add_backward(dx, dy, n), from line 2 on.
// There is no add_forward, so only the last finding is of interest.
static inline Verdict *check_snippet(const char *above, const char *body)
{
    const char *text =
        formatted("#include <gradschool/ops.h>\n#include <assert.h>\n#include <omp.h>\n"
                  "#include <stdlib.h>\n#include <string.h>\n#line 1\n"
                  "%s\nvoid add_backward(float *dx, const float *dy, int n) { %s\n}\n",
                  above, body);
    return gs_check("cpu/add", write_scratch("add.c", text), &(CheckOptions){0});
}

static inline void assert_right(const char *above, const char *body)
{
    g_autoptr(Verdict) verdict = check_snippet(above, body);
    const Finding *last = &g_array_index(verdict->findings, Finding, verdict->findings->len - 1);
    cr_assert(verdict->earned > 0, "%s\nline %d: %s", body, last->line, last->message);
}

// `line` is 0 for any.
static inline void assert_wrong(const char *above, const char *body, const char *cause, int line,
                                const char *in_message)
{
    g_autoptr(Verdict) verdict = check_snippet(above, body);
    const Finding *last = &g_array_index(verdict->findings, Finding, verdict->findings->len - 1);
    cr_assert(verdict->earned == 0 && strcmp(last->cause, cause) == 0 &&
                  (!line || last->line == line),
              "%s\n%s on line %d: %s", body, last->cause, last->line, last->message);
    assert_contains(last->message, in_message);
}

#define COPY "for (int i = 0; i < n; i++) dx[i] = dy[i];"

#endif
