// An instructor's clone in the scratch folder `clone`, and releases from it into `out`.
#ifndef TESTS_KIT_CLONE_H
#define TESTS_KIT_CLONE_H

#include "kit.h"

// It has no more of the project than a release needs, and git tracks all of that. Its Makefile
// copies this build, in place of making one.
void make_clone(void);

// Writes a file of the clone, and has git track it.
void track(const char *file, const char *text);

// The arguments begin with the assignment.
#define RELEASE(...)                                                                               \
    GRADSCHOOL_IN(scratch(""), "release", "--unproven", "--out", "out", "--course",                \
                  "clone/handouts/course.yaml", "--url", scratch("out/student"), "--assignment",   \
                  __VA_ARGS__)

// Runs a command in a scratch folder, and expects it to succeed. Returns its standard output.
const char *shell(const char *folder, const char *command);

#endif
