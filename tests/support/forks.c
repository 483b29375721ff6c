#include "forks.h"

#include <criterion/criterion.h>
#include <criterion/hooks.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

static bool is_forked;

static void note_fork(void)
{
    is_forked = true;
}

void make_forks_safe(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

ReportHook(PRE_ALL)(struct criterion_test_set *tests)
{
    (void)tests;
    make_forks_safe();
}

#ifdef __SANITIZE_ADDRESS__

void *__libc_malloc(size_t size);
void *__interceptor_malloc(size_t size);
void __interceptor_free(void *block);

// These run before the sanitizer has started. They end in tail calls, because its search for leaks
// knows the dynamic loader's blocks by their caller.
#define ALLOCATOR __attribute__((visibility("default"), no_sanitize_address, optimize("O2")))

ALLOCATOR void *malloc(size_t size)
{
    return is_forked ? __libc_malloc(size) : __interceptor_malloc(size);
}

ALLOCATOR void free(void *block)
{
    if (!is_forked)
        __interceptor_free(block);
}

#endif
