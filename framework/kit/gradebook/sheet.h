// A small CSV file, such as a course site's export, that can be changed cell by cell. Every other
// byte of it is written back as it was.
#ifndef GRADEBOOK_SHEET_H
#define GRADEBOOK_SHEET_H

#include <glib.h>
#include <stdbool.h>

// By this, Excel knows a file for UTF-8, and saves it so again.
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct Sheet Sheet;

// Finds the separator, and passes over a title above the header. Returns NULL after gs_fail.
Sheet *gs_sheet_read(const char *path);

void gs_sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, gs_sheet_free)

// Row 0 is the header. Blank rows are not counted, and a cell that is not there is "".
int gs_sheet_rows(const Sheet *sheet);
int gs_sheet_columns(const Sheet *sheet);
const char *gs_sheet_cell(const Sheet *sheet, int row, int column);
int gs_sheet_line(const Sheet *sheet, int row);

// The first column with that heading, in any letter case; or -1.
int gs_sheet_column(const Sheet *sheet, const char *heading);

// The first column whose heading a regular expression finds something in, in any case; or -1.
int gs_sheet_find(const Sheet *sheet, const char *pattern);

// The cell of the column with that heading.
const char *gs_sheet_under(const Sheet *sheet, int row, const char *heading);

// For a list with no header: puts an empty one in front, which is never written.
void gs_sheet_lacks_header(Sheet *sheet);

// Each fails, and says how to save the file, for text in another encoding. The second names the
// line.
bool gs_cell_is_utf8(const char *text);
bool gs_sheet_column_is_utf8(const Sheet *sheet, int column);

// Reads "12", "12.5", "12,5" or "1.25E+01".
bool gs_sheet_number(const char *text, double *number);

// The sheet's text with each of `cells`, one for each row or NULL, in that column, which may be a
// new last one.
GString *gs_sheet_filled(const Sheet *sheet, int column, char *const *cells);

// Adds a row to such a text, with each of `cells` under its heading. `headings` end with NULL.
void gs_sheet_append(const Sheet *sheet, GString *text, const char *const *headings,
                     const char *const *cells);

#endif
