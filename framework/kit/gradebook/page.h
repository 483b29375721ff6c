// The gradebook's pages. Each is one file that needs no network.
#ifndef GRADEBOOK_PAGE_H
#define GRADEBOOK_PAGE_H

#include "class.h"

// A page as far as its heading.
GString *gs_page_new(const char *title);

// Makes the tables of class "sortable" so, by a click on a heading. It goes after them.
void gs_page_add_sorting(GString *page);

// `path` is a file's, from the page's own folder.
void gs_page_add_link(GString *page, const char *path, const char *text);

// Each writes its pages into the gradebook's folder.
bool gs_class_page_write(Class *class);
bool gs_answers_page_write(Class *class);
bool gs_code_pages_write(Class *class);

// exercise_table.c: how each exercise went, and its commonest mistakes.
void gs_page_add_exercises(GString *page, const Class *class);

#endif
