// Races within a launch. Two threads race if they use the same bytes, not both by reading or both
// by atomics, and nothing orders them: no barrier of their block, no collective of their warp, and
// no fence followed by an atomic. The order in which the simulator ran them does not matter.
//
// Time is a counter that each of those events advances. A stamp holds, from its top bit down, the
// time, the site, the thread's rank and the kind of access, so stamps compare by time.
#ifndef SIM_CHECK_RACE_H
#define SIM_CHECK_RACE_H

#include "access.h"

enum { RANK_SHIFT = 3, SITE_SHIFT = 13, TIME_SHIFT = 29 };

static inline int rank_of(Stamp stamp)
{
    return (int)(stamp >> RANK_SHIFT) & (MOST_THREADS - 1);
}

static inline AccessKind kind_of(Stamp stamp)
{
    return stamp & ((1 << RANK_SHIFT) - 1);
}

static inline Site *site_of(Stamp stamp)
{
    return site_numbered(stamp >> SITE_SHIFT & (MOST_SITES - 1));
}

// The number of the block that made the stamp, in this launch.
unsigned block_of(Stamp stamp);

typedef struct {
    Stamp now, launch, block, barrier; // each is when it began
} Times;

extern Times times;

void time_launch(void);
void time_block(void);
void time_barrier(void);
void time_collective(int warp, unsigned lanes);
void time_fence(bool whole_device);
void time_unused_result(void); // of the running thread's latest atomic

// The running thread's stamp for an access; and whether another is certain to come before it.
Stamp stamp_of(const Site *site, AccessKind kind);
bool is_ordered(Stamp stamp, const Buffer *buffer);

void check_cells(const Access *access, size_t offset);

void report_race(const Access *access, Stamp stamp);

// A write is hooked before it happens, so one that may be harmless is judged afterwards.
void settle_write(void);

// The usual read, of a word whose writer and earlier readers are of no concern, is done in line.
static inline __attribute__((always_inline)) void check_races(const Access *access, size_t offset)
{
    const Buffer *buffer = access->buffer;
    if (access->kind == READ && access->bytes == 4 && offset % 4 == 0 && buffer->cell_shift == 2 &&
        buffer->cells) {
        Cell *cell = &buffer->cells[offset / 4];
        Stamp settled = buffer->space == SHARED ? times.barrier : times.launch;
        Stamp kinds = (cell->others[0] | cell->others[1]) & ((1 << RANK_SHIFT) - 1);
        Stamp own = times.now | access->site->number << SITE_SHIFT | block->rank << RANK_SHIFT;
        bool by_another = (cell->others[0] ^ own) & (MOST_THREADS - 1) << RANK_SHIFT;
        if (cell->write < settled && kinds == READ &&
            (cell->others[0] < settled || cell->others[0] < times.block ||
             cell->others[0] >= times.now)) {
            bool stays =
                cell->others[0] >= settled && (by_another || cell->others[0] < times.block);
            cell->others[stays] = own;
            return;
        }
    }
    check_cells(COPY_OF(access), offset);
}

#endif
