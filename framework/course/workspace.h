// A folder of exercises that somebody works in, and what is remembered about it in .gradschool/
// beside it: which files have passed, which hints were shown, and backups.
#ifndef COURSE_WORKSPACE_H
#define COURSE_WORKSPACE_H

#include "course.h"

#include <stdbool.h>

// Each string that is returned here is the caller's, to free with g_free.

// The exercise's file in the folder.
char *gs_workspace_source(const char *folder, const Exercise *exercise);

// A digest that changes when the source, or a file that it includes, does. NULL if the
// source cannot be read.
char *gs_workspace_fingerprint(const char *source);

// What to tell the student if `grade` would not take a file that the source needs, or NULL.
char *gs_workspace_grading_warning(const char *source, const Exercise *exercise);

// True if the exercise's file is still its starter.
bool gs_workspace_is_untouched(const char *folder, const Exercise *exercise);

// Remembers the fingerprint with which the exercise passed, or with NULL that it did not. This only
// saves time later, so a folder that cannot be written is no error.
void gs_workspace_remember_pass(const char *folder, const Exercise *exercise,
                                const char *fingerprint);

// True if the exercise has passed as it now is.
bool gs_workspace_has_passed(const char *folder, const Exercise *exercise);

// Counts one more hint as shown, up to HINT_LEVELS, and returns the count; or 0 after gs_fail.
int gs_workspace_next_hint(const char *folder, const Exercise *exercise);

// Puts the starter back. The work that was there is first copied to a new file, named in *backup;
// that is NULL if there was none. If the copy fails, nothing is changed.
bool gs_workspace_reset(const char *folder, const Exercise *exercise, char **backup);

#endif
