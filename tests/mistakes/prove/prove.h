// Puts right and wrong answers to the checker. See "The proof" in docs/checking.md.
#ifndef TESTS_PROVE_H
#define TESTS_PROVE_H

#include "check/check.h"

typedef enum { SOLUTION, STARTER, ALTERNATIVE, SHORTCUT, MISTAKE, MUTANT, KIND_COUNT } Kind;

typedef struct {
    Kind kind;
    char *exercise; // "cpu/relu"
    char *name;     // "cpu/relu.mask-from-dy"
    char *path;
    char *text; // For a mistake or a mutant, which is written to `path` when it is needed.
    char *cause, *in_message, *in_line; // What a mistake's first finding must have.
    char *function;                     // Whose finding that is; NULL for any.
    double earns;                       // A shortcut's share of the points.
    char *excuse;                       // Why a mutant is no mistake, if that is known.
} Answer;

// answers.c

G_NORETURN void die(const char *format, ...) G_GNUC_PRINTF(1, 2);
char *contents_of(const char *path);

// Adds an answer to the list. With `text`, its path is in the build tree.
Answer *add_answer(GPtrArray *answers, Kind kind, const char *name, const char *path, char *text);

// The solutions, their starters, and tests/alternatives/.
void add_right_answers(GPtrArray *answers);

// tests/shortcuts/ has whole files that give right numbers without earning full marks. Each begins
//     // Earns 0.5: no-reuse "what the message must say"
// with its share of the points, and the cause of its first finding. The quotation is optional.
void add_shortcuts(GPtrArray *answers);

// The paths that match a shell pattern, in order. Free them with g_strfreev.
char **paths_matching(const char *pattern);

char *solution_of(const char *exercise);

// edits.c
void add_mistakes(GPtrArray *answers);

// mutants.c
void add_mutants(GPtrArray *answers, const Answer *solution);

// replay.c

// The command that runs one case outside the checker, or NULL if there is no such case. Its last
// word names a file that holds the case, until the next call for that answer.
char **worker_command(const Answer *answer, const CheckOptions *options, const char *case_name);

// The same for all the cases that have a place in that verdict, one after another.
char **command_for_all_cases(const Answer *answer, const CheckOptions *options,
                             const Verdict *verdict);

// Runs every case of a solution on `object`, a build of it that counts its lines.
void replay_cases(const Answer *solution, const char *object);

// sanitizer.c: runs a CUDA solution or mistake again on `options->device`, under `program`, which
// is tests/gpu/sanitize. It prints both verdicts, and is false if they contradict each other.
bool sanitizer_agrees(const char *program, const Answer *answer, const CheckOptions *options,
                      const Verdict *verdict, const Finding *first);

#endif
