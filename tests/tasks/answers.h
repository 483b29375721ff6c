// Puts answers to train/ beside a copy of the solutions, and checks them.
#ifndef TESTS_TASKS_ANSWERS_H
#define TESTS_TASKS_ANSWERS_H

#include "check/check.h"
#include "tests/support/folder.h"

// Each takes a task's name, such as "sine", and checks the copy's answer to it.
Verdict *check_copy(const char *task, uint64_t seed);
void expect_finding(const char *task, const char *cause, const char *words, double earned);
void expect_pass(const char *task);

// The first finding points at a line that holds this text.
void expect_line(const char *task, const char *text);

// One with the cause "none" if there is none.
const Finding *first_finding(const Verdict *verdict);

// Makes answers/NAME.c the copy's answer to the task that NAME begins with, after replacing the
// first of each pair of texts by the second.
#define USE_ANSWER(name, ...) use_answer(name, (const char *[]){__VA_ARGS__ __VA_OPT__(, ) NULL})
void use_answer(const char *name, const char *const *edits);

#endif
