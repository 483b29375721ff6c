// Dates and times, as instructors and course sites write them.
#ifndef COURSE_MOMENT_H
#define COURSE_MOMENT_H

#include <glib.h>

// Reads any ISO 8601 time, an English Moodle's "Friday, 15 January 2027, 11:59 PM", or what a
// spreadsheet saves, unless that could be either of two days. The result is in `zone`, which is
// also that of a text with no offset. Seconds are dropped, as Moodle drops them. Returns NULL after
// gs_fail.
GDateTime *gs_moment_read(const char *text, GTimeZone *zone);

// Sets `moment`, which it owns, to `other` if that is later. Either may be NULL.
void gs_moment_keep_later(GDateTime **moment, GDateTime *other);

// "2027-01-15 23:59 EST". Free it with g_free.
char *gs_moment_text(GDateTime *moment);

#endif
