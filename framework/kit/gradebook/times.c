// When each work was handed in, and when each student's was due.
#include "class.h"

#include "course/moment.h"

#include <gradschool/error.h>

static const Policy *policy_of(const Class *class)
{
    return &class->grading.assignment->policy;
}

// Moodle joins several into one cell: "Submitted for grading - 2 hours late - Graded -  - ".
static const char *status_of(const Class *class, const Student *student)
{
    return student->row ? gs_sheet_under(class->roster.sheet, student->row, "Status") : "";
}

static void read_status(Class *class, Student *student)
{
    const char *status = status_of(class, student);
    if (student->work) {
        student->work->is_flagged_late |=
            g_regex_match_simple(" late( -|$)", status, G_REGEX_RAW, 0);
        if (g_str_has_prefix(status, "Draft"))
            gs_class_notice(class, LOOK, "%s: what was graded is a draft", student->key);
    } else if (g_str_has_prefix(status, "Submitted")) {
        student->has_work_elsewhere = true;
        gs_class_notice(class, LOOK, "%s: has submitted, but is not in this download",
                        student->key);
    }
}

static void extend_to_text(const Class *class, Student *student, const char *text)
{
    g_autoptr(GDateTime) until = gs_moment_read(text, policy_of(class)->zone);
    gs_moment_keep_later(&student->due, until);
}

// The worksheet has a column of due dates if any student or group has one of their own there.
static void read_worksheet(Class *class, Student *student, const char *usual_due)
{
    const Sheet *sheet = class->roster.sheet;
    static const char GRANTED[] = "Extension granted until: ";
    const char *granted = strstr(status_of(class, student), GRANTED);
    if (granted) {
        g_auto(GStrv) parts = g_strsplit(granted + strlen(GRANTED), " -", 2);
        extend_to_text(class, student, parts[0] ? parts[0] : "");
    }
    if (strcmp(gs_sheet_under(sheet, student->row, "Due date"), usual_due) != 0)
        extend_to_text(class, student, gs_sheet_under(sheet, student->row, "Due date"));
    // A partner's row has the time of whatever they themselves uploaded.
    Work *work = student->work;
    if (work->rows->len == 0 || g_array_index(work->rows, int, 0) != student->row)
        return;
    g_autoptr(GDateTime) time = gs_moment_read(
        gs_sheet_cell(sheet, student->row, gs_sheet_find(sheet, "^Last modified.*submission")),
        policy_of(class)->zone);
    gs_moment_keep_later(&work->time, time);
}

static const char *commonest_cell(const Sheet *sheet, int column)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    const char *commonest = "";
    for (int row = 1, most = 0; row < gs_sheet_rows(sheet); row++) {
        const char *cell = gs_sheet_cell(sheet, row, column);
        int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, cell)) + 1;
        g_hash_table_insert(counts, (void *)cell, GINT_TO_POINTER(count));
        commonest = count > most ? cell : commonest;
        most = MAX(most, count);
    }
    return commonest;
}

static bool read_extensions(Class *class)
{
    const GArray *extensions = policy_of(class)->extensions;
    for (guint i = 0; i < extensions->len; i++) {
        const Extension *extension = &g_array_index(extensions, Extension, i);
        g_autoptr(GPtrArray) students = gs_class_find(class, extension->student, false);
        if (!students)
            return gs_fail("the course's extensions: %s", gs_error());
        for (guint j = 0; j < students->len; j++)
            gs_moment_keep_later(&((Student *)students->pdata[j])->due, extension->until);
    }
    return true;
}

// The file's time replaces the site's. Of several in the file for one work, the latest holds.
static bool read_time(Class *class, const char *word, const char *text, GHashTable *timed)
{
    g_autoptr(GPtrArray) students = gs_class_find(class, word, false);
    g_autoptr(GDateTime) time = students ? gs_moment_read(text, policy_of(class)->zone) : NULL;
    if (!time)
        return false;
    Work *work = ((Student *)students->pdata[0])->work;
    if (!work)
        return true;
    if (g_hash_table_add(timed, work))
        g_clear_pointer(&work->time, g_date_time_unref);
    gs_moment_keep_later(&work->time, time);
    return true;
}

static bool read_file(Class *class, const char *path)
{
    g_autoptr(Sheet) sheet = gs_sheet_read(path);
    if (!sheet)
        return false;
    int who = gs_sheet_column(sheet, "student");
    if (who < 0)
        who = gs_sheet_find(sheet, "^(e-?mail( address)?|login|username)\\z");
    int when = gs_sheet_find(sheet, "^(time|submitted([ _]at)?|submission[ _]time)\\z");
    if (who < 0 || when < 0)
        return gs_fail("%s lacks a column: its header is student,time", path);
    g_autoptr(GHashTable) timed = g_hash_table_new(NULL, NULL);
    for (int row = 1; row < gs_sheet_rows(sheet); row++) {
        const char *text = gs_sheet_cell(sheet, row, when);
        if (*text && strcmp(text, "-") != 0 &&
            !read_time(class, gs_sheet_cell(sheet, row, who), text, timed))
            return gs_fail("%s, line %d: %s", path, gs_sheet_line(sheet, row), gs_error());
    }
    return true;
}

bool gs_times_read(Class *class, const char *path)
{
    const Roster *roster = &class->roster;
    const Policy *policy = policy_of(class);
    if (path && !policy->due)
        return gs_fail("--times needs a due date, and course.yaml gives %s none",
                       class->grading.assignment->name);
    bool has_worksheet = roster->sheet && roster->site == SITE_MOODLE && class->site == SITE_MOODLE;
    const char *usual_due =
        has_worksheet ? commonest_cell(roster->sheet, gs_sheet_column(roster->sheet, "Due date"))
                      : "";
    for (guint i = 0; i < class->students->len; i++) {
        Student *student = class->students->pdata[i];
        read_status(class, student);
        gs_moment_keep_later(&student->due, policy->due);
        if (policy->due && has_worksheet && student->row && student->work)
            read_worksheet(class, student, usual_due);
    }
    return read_extensions(class) && (!path || read_file(class, path));
}
