// The functions of the C library that touch the exercise's arrays, or would run its code unwatched.
// watchcc sends each call here.
#include "runtime.h"

#include <stdlib.h>
#include <string.h>

HOOK(void *, gs_watched_memmove, void *to, const void *from, size_t bytes)
{
    gs_on_access(from, bytes, false, ORIGIN);
    gs_on_access(to, bytes, true, ORIGIN);
    return memmove(to, from, bytes);
}
ALIAS(gs_watched_memcpy, gs_watched_memmove);

HOOK(void *, gs_watched_memset, void *to, int value, size_t bytes)
{
    gs_on_access(to, bytes, true, ORIGIN);
    return memset(to, value, bytes);
}

HOOK(void, gs_watched_bzero, void *to, size_t bytes)
{
    gs_on_access(to, bytes, true, ORIGIN);
    memset(to, 0, bytes);
}

HOOK(void, gs_watched_qsort, void *array, size_t count, size_t size,
     int (*compare)(const void *, const void *))
{
    gs_on_access(array, count * size, true, ORIGIN);
    qsort(array, count, size, compare);
}

#define REFUSE(name)                                                                               \
    HOOK(void, gs_watched_##name, void)                                                            \
    {                                                                                              \
        gs_report("unwatched", "It calls " #name ", whose threads the checks cannot follow.\nUse " \
                               "OpenMP: #pragma omp parallel for.");                               \
    }
REFUSE(pthread_create)
REFUSE(thrd_create)
REFUSE(clone)
REFUSE(__clone)
