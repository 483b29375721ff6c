// One run of gs_check, as its parts see it.
#ifndef CHECK_JOB_H
#define CHECK_JOB_H

#include "case.h"
#include "check.h"
#include "effort.h"
#include "opset/compile.h"
#include "rung.h"
#include "training/training.h"
#include "verdict.h"

struct Job {
    const char *source;
    CheckOptions options;
    Verdict *verdict;
    const Operator *op;       // NULL for engine/backprop.
    const Rung *rung;         // Or NULL.
    const TrainingTask *task; // For train/, or NULL.
    TrainingReply *trained;   // What that did on the CPU, for its short run on the simulator.
    bool is_cuda;
    Allowance allowance;

    char *text;                   // The source.
    GPtrArray *exports, *imports; // The names of the functions that its object defines and needs.
    // Each says how to start a worker, and is copied for use. `counting` is the simulator for
    // CUDA, wherever `judging` is.
    Runner judging, counting;
    GPtrArray *objects; // Owns the runners' paths.
};

// The result of judging one part.
typedef struct {
    Outcome outcome; // Its cause is NULL for a pass, and its output is then the first case's.
    int case_number; // From 1; 0 if no one case is at fault.
} Judgement;

// build.c

// Compiles the source and sets up the runners. Returns false after adding findings to the verdict.
bool gs_job_build(Job *job);

// The path of one more object, which the job owns; or NULL, with a cause in the outcome.
const char *gs_job_compile(Job *job, Target target, Outcome *outcome);

// symbols.c

void gs_job_read_symbols(Job *job, const char *object);
bool gs_job_imports(const Job *job, const char *name);
bool gs_job_starts_threads(const Job *job);

// Where the source defines a function, or 0.
int gs_job_line_of(const Job *job, const char *function);

// Gives the outcome a cause if the function cannot be called, or must not be.
void gs_job_find_function(const Job *job, const char *function, Outcome *outcome);

// judge.c
Judgement gs_judge_function(const Job *job, const Function *function, bool forward_failed);
GByteArray *gs_function_message(const Job *job, const Function *function, int case_number);

// backprop.c
enum { BACKPROP_STACK_BYTES = 1 << 20 };
Judgement gs_judge_backprop(const Job *job);
GByteArray *gs_backprop_message(const Job *job, int case_number);

// timing.c: cpu/mm_fast on its optimised build.
Judgement gs_try_large_products(Job *job);
GByteArray *gs_large_product_message(const Job *job, int case_number);

#endif
