// The store of compiled exercises. An entry is a path, to which ".so" and ".log" are added.
#ifndef OPSET_CACHE_H
#define OPSET_CACHE_H

#include "compile.h"

#include <glib.h>

enum { MAX_SOURCE_BYTES = 1 << 20 };

// The entry for this source as it is now, with its own headers, under this command and toolchain.
char *gs_cache_entry(const char *source, const GPtrArray *command);

// Fills `compiled` if the entry is there, just as it was stored, and can be loaded.
bool gs_cache_fetch(const char *entry, Compiled *compiled);

// A new, empty file for the compiler to write.
char *gs_cache_draft(const char *entry);

// Makes the draft and compiled->diagnostics the entry, in one step, and sets compiled->object.
bool gs_cache_store(const char *entry, const char *draft, Compiled *compiled);

// Between two exercises of a submission: removes a sandbox's large objects, so that no file of the
// student's can fill the disk for the next.
void gs_cache_make_room(void);

#endif
