// Runs a compiler on one file, and finds out whether a failure is the file's or the machine's.
#ifndef OPSET_COMPILER_H
#define OPSET_COMPILER_H

#include "command.h"
#include "sandbox/sandbox.h"

// `output` is an empty file in the cache. If this returns true, either `run` succeeded and the
// output is whole and can be loaded, or the source is at fault. Otherwise it has called gs_fail.
// The caller frees run->messages in either case.
bool gs_run_compiler(const char *source, Target target, const char *output, int cpu_seconds,
                     CompilerRun *run);

#endif
