// Critical sections and locks. A lock is one int, which is 0 while it is free.
#include "threads.h"

enum { OWNER_BITS = 8 }; // Its owner's number lies below the times that it has been taken.

static int take(int *lock, bool may_nest)
{
    if (*lock && !(may_nest && *lock % (1 << OWNER_BITS) == gs_thread))
        return 0;
    *lock = (*lock | gs_thread) + (1 << OWNER_BITS);
    if (gs_thread_count > 1)
        gs_acquire_from(gs_clock_for(lock));
    return *lock >> OWNER_BITS;
}

static int try_to_take(int *lock, bool may_nest)
{
    int depth = take(lock, may_nest);
    if (!depth)
        gs_yield();
    return depth;
}

static void wait_to_take(int *lock, bool may_nest)
{
    for (int turns = 0; !take(lock, may_nest); turns++)
        gs_wait_turn(turns);
}

// A thread may take a lock again and again until another has done something.
static void give_back(int *lock)
{
    enum { ACCESSES_OF_A_LOCK = 64 };
    if (gs_thread_count > 1)
        gs_release_to(gs_clock_for(lock));
    *lock = *lock >> OWNER_BITS > 1 ? *lock - (1 << OWNER_BITS) : 0;
    use_turn(ACCESSES_OF_A_LOCK);
}

static int unnamed_lock, atomic_lock;

// clang-format off
HOOK(void, GOMP_critical_start, void) { wait_to_take(&unnamed_lock, false); }
HOOK(void, GOMP_critical_end, void) { give_back(&unnamed_lock); }
HOOK(void, GOMP_atomic_start, void) { wait_to_take(&atomic_lock, false); }
HOOK(void, GOMP_atomic_end, void) { give_back(&atomic_lock); }
HOOK(void, omp_init_lock, int *lock) { *lock = 0; }
HOOK(void, omp_set_lock, int *lock) { wait_to_take(lock, false); }
HOOK(void, omp_set_nest_lock, int *lock) { wait_to_take(lock, true); }
HOOK(int, omp_test_lock, int *lock) { return try_to_take(lock, false); }
HOOK(int, omp_test_nest_lock, int *lock) { return try_to_take(lock, true); }
HOOK(void, omp_unset_lock, int *lock) { give_back(lock); }
// clang-format on
ALIAS(GOMP_critical_name_start, omp_set_lock);
ALIAS(GOMP_critical_name_end, omp_unset_lock);
ALIAS(omp_unset_nest_lock, omp_unset_lock);
ALIAS(omp_init_nest_lock, omp_init_lock);
ALIAS(omp_destroy_lock, omp_init_lock);
ALIAS(omp_destroy_nest_lock, omp_init_lock);
