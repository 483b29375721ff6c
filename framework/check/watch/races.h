// The race detector, as its hooks see it.
#ifndef CHECK_WATCH_RACES_H
#define CHECK_WATCH_RACES_H

#include "threads.h"

// The kinds of access, as bits.
enum { READ = 0, WRITE = 1, ATOMIC = 2 };

// Reports a race, or remembers the access. The other threads may have a turn first.
void gs_check_access(const void *address, size_t bytes, int kind, const void *origin);

#endif
