// When each work was handed in.
#include "class.h"

// Moodle joins several into one cell: "Submitted for grading - 2 hours late - Graded -  - ".
void gs_read_statuses(Class *class)
{
    for (guint i = 0; i < class->students->len; i++) {
        Student *student = class->students->pdata[i];
        const char *status =
            student->row ? gs_sheet_under(class->roster.sheet, student->row, "Status") : "";
        if (student->work)
            student->work->is_flagged_late |=
                g_regex_match_simple(" late( -|$)", status, G_REGEX_RAW, 0);
        else if (g_str_has_prefix(status, "Submitted"))
            gs_class_notice(class, LOOK, "%s: has submitted, but is not in this download",
                            student->key);
        if (student->work && student->work->is_flagged_late)
            gs_class_notice(class, LATE, "%s", student->key);
    }
}
