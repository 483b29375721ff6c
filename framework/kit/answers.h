// Recognises the reference answers in other text, whatever its layout and comments: in a release,
// where they must not be, and in a submission.
#ifndef KIT_ANSWERS_H
#define KIT_ANSWERS_H

#include <glib.h>

typedef struct Answers Answers;

// Learns all that is under solutions/ in `root`, less what also stands in the `published` texts
// (an array of GBytes). With no such folder it recognises nothing.
Answers *gs_answers_load(const char *root, const GPtrArray *published);

// Recognises nothing until it has learned some prose. `name` is what a leak of that is called, and
// each of `parts`, which end with NULL, tells alone if it has `telling` runs of words or more.
Answers *gs_answers_new(const GPtrArray *published);
void gs_answers_learn(Answers *answers, const char *name, char *const *parts, guint telling);

void gs_answers_free(Answers *answers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answers, gs_answers_free)

// The path of a solution of which the text holds a function or more, or NULL.
const char *gs_answers_find_leak(const Answers *answers, const char *text, size_t size);

// Why the text looks copied from the solution of that exercise file ("cpu/relu.c"), or NULL. A
// short answer that merely agrees is no evidence.
const char *gs_answers_find_copy(const Answers *answers, const char *file, const char *text,
                                 size_t size);

#endif
