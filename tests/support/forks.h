// Criterion's runner has threads, and the child that it forks for each test allocates before it
// executes the test. gcc 12's AddressSanitizer does not take its allocator's locks round a fork, so
// that child can inherit a lock whose holder is gone, and wait for ever.
#ifndef TESTS_FORKS_H
#define TESTS_FORKS_H

// From now on this process's forked children use the C library's allocator, which is safe after a
// fork, until they execute a program. Every runner calls it. The tests keep the sanitizer's.
void make_forks_safe(void);

#endif
