// Turns one exercise file into one shared object. Objects are cached by content, in
// $GRADSCHOOL_CACHE or else the user's cache folder, so an unchanged file is not compiled again.
#ifndef OPSET_COMPILE_H
#define OPSET_COMPILE_H

#include "command.h"

#include <stdbool.h>

typedef struct {
    char *object;      // The shared object's path; NULL if the file does not compile or link.
    char *diagnostics; // All that the compiler printed, warnings too, also when cached.
    bool cached;
    double cpu_seconds; // What the compiler took.
} Compiled;

// Returns false only for a fault that is not the source's: it cannot be read, or the machine cannot
// compile it (see compiler.h). Threads and processes may call it at the same time.
bool gs_compile(const char *source, Target target, Compiled *compiled);

// The same, with less time for the compiler. A file that needs more does not compile.
bool gs_compile_within(const char *source, Target target, int cpu_seconds, Compiled *compiled);

void gs_compiled_clear(Compiled *compiled);

#endif
