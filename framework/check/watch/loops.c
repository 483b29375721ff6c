// Loops with a schedule that is not static, ordered loops, and sections. Chunks are dealt out in
// rotation, which every such schedule allows. gcc compiles a static schedule without any call.
#include "team.h"

#include <sys/param.h>

typedef unsigned long Index;

Index gs_iterations(bool up, Index start, Index end, Index step, bool is_signed)
{
    Index low = up ? start : end, high = up ? end : start;
    if (is_signed ? (long)low >= (long)high : low >= high)
        return 0;
    return (high - low - 1) / (up ? step : -step) + 1;
}

// Each loop starts with another thread, since two loops need not be dealt alike; but an ordered one
// may be static, and those must be.
void gs_enter_loop(Member *member, Loop loop)
{
    Index size = member->team->size;
    if (loop.chunk == 0)
        loop.chunk = MAX(howmany(loop.count, size), 1);
    member->loop = loop;
    member->chunk = (member->number + (loop.is_ordered ? 0 : member->constructs++)) % size;
    member->has_chunk = false;
}

static void await_ordered_turn(const Member *member)
{
    for (int turns = 0; member->team->ordered_turn != member->ordered_chunks + member->chunk;)
        gs_wait_turn(turns++);
}

static bool next_chunk(Index *from, Index *to)
{
    Member *member = gs_member();
    const Loop *loop = &member->loop;
    if (member->has_chunk && loop->is_ordered) {
        await_ordered_turn(member);
        member->team->ordered_turn++;
    }
    if (member->has_chunk)
        member->chunk += member->team->size;
    Index chunks = howmany(loop->count, loop->chunk), first = member->chunk * loop->chunk;
    member->has_chunk = member->chunk < chunks;
    if (!member->has_chunk) {
        member->ordered_chunks += loop->is_ordered ? chunks : 0;
        return false;
    }
    *from = loop->start + first * loop->step;
    *to = loop->start + MIN(first + loop->chunk, loop->count) * loop->step;
    return true;
}

static Loop signed_loop(long start, long end, long step, long chunk, bool is_ordered)
{
    return (Loop){start, step, gs_iterations(step > 0, start, end, step, true), chunk, is_ordered};
}

static Loop unsigned_loop(bool up, Index start, Index end, Index step, Index chunk, bool is_ordered)
{
    return (Loop){start, step, gs_iterations(up, start, end, step, false), chunk, is_ordered};
}

static bool first_chunk(Loop loop, Index *from, Index *to)
{
    gs_enter_loop(gs_member(), loop);
    return next_chunk(from, to);
}

// clang-format off
#define NEXT(name) \
    HOOK(bool, GOMP_loop_##name##_next, Index *from, Index *to) { return next_chunk(from, to); } \
    ALIAS(GOMP_loop_ull_##name##_next, GOMP_loop_##name##_next);
// NOLINTBEGIN(bugprone-macro-parentheses): CHUNK declares a chunk's size, if the schedule has one
#define SCHEDULE(name, is_ordered, size, CHUNK) \
    HOOK(bool, GOMP_loop_##name##_start, long start, long end, long step, CHUNK Index *from, Index *to) \
    { return first_chunk(signed_loop(start, end, step, size, is_ordered), from, to); } \
    HOOK(bool, GOMP_loop_ull_##name##_start, bool up, Index start, Index end, Index step, CHUNK Index *from, Index *to) \
    { return first_chunk(unsigned_loop(up, start, end, step, size, is_ordered), from, to); } \
    HOOK(void, GOMP_parallel_loop_##name, void (*work)(void *), void *data, unsigned threads, long start, long end, long step, CHUNK unsigned flags) \
    { (void)flags; Loop loop = signed_loop(start, end, step, size, is_ordered); gs_parallel(work, data, threads, &loop); } \
    NEXT(name)
// NOLINTEND(bugprone-macro-parentheses)
#define GIVEN long chunk,
SCHEDULE(static, false, chunk, GIVEN)
SCHEDULE(dynamic, false, chunk, GIVEN)
SCHEDULE(nonmonotonic_dynamic, false, chunk, GIVEN)
SCHEDULE(guided, false, chunk, GIVEN)
SCHEDULE(nonmonotonic_guided, false, chunk, GIVEN)
SCHEDULE(runtime, false, 1, )
SCHEDULE(nonmonotonic_runtime, false, 1, )
SCHEDULE(maybe_nonmonotonic_runtime, false, 1, )
SCHEDULE(ordered_static, true, chunk, GIVEN)
SCHEDULE(ordered_dynamic, true, chunk, GIVEN)
SCHEDULE(ordered_guided, true, chunk, GIVEN)
SCHEDULE(ordered_runtime, true, 1, )
// clang-format on

HOOK(void, GOMP_ordered_start, void)
{
    await_ordered_turn(gs_member());
    gs_acquire_from(&gs_member()->team->ordered);
}

HOOK(void, GOMP_ordered_end, void)
{
    gs_release_to(&gs_member()->team->ordered);
}

// Sections count from 1, and 0 says that none is left.
static Loop sections(unsigned count)
{
    return (Loop){.start = 1, .step = 1, .count = count, .chunk = 1};
}

HOOK(unsigned, GOMP_sections_next, void)
{
    Index from = 0, to = 0;
    next_chunk(&from, &to);
    return from;
}

HOOK(unsigned, GOMP_sections_start, unsigned count)
{
    gs_enter_loop(gs_member(), sections(count));
    return GOMP_sections_next();
}

HOOK(void, GOMP_parallel_sections, void (*work)(void *), void *data, unsigned threads,
     unsigned count)
{
    Loop loop = sections(count);
    gs_parallel(work, data, threads, &loop);
}
