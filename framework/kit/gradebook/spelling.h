// Compares names that a course site has spelled one way in a file's name and another in its export.
#ifndef GRADEBOOK_SPELLING_H
#define GRADEBOOK_SPELLING_H

#include <glib.h>
#include <stdbool.h>

// Its letters and digits, in one case and without accents. With `parts_numbers`, "1.1" stays apart
// from "11". Free it with g_free.
char *gs_name_squeezed(const char *name, bool parts_numbers);

// For two squeezed names: whether they are one, with the surname first or last.
bool gs_names_agree(const char *a, const char *b);

// Whether the shorter name has two words or more, and all are among the longer's.
bool gs_names_overlap(const char *a, const char *b);

// Whether two texts are the same but for letter case and how their accents are encoded.
bool gs_same_text(const char *a, const char *b);

#endif
