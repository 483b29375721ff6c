// Fills in the roster. A cell that is not empty is replaced only if it holds a mark that an earlier
// run gave that student, since anything else was entered by a person or by the site.
#include "class.h"

#include "output.h"

static const char *cell_of(const Class *class, const Student *student)
{
    const char *cell = gs_sheet_cell(class->roster.sheet, student->row, class->roster.mark_column);
    return strcmp(cell, "-") == 0 ? "" : cell;
}

static bool is_same_mark(double a, double b)
{
    return fabs(a - b) < 0.005;
}

// The marks that runs have given the student, oldest first, which the site may hold.
static json_t *history_of(Class *class, const Student *student)
{
    json_t *memory = gs_class_memory(class, "imported");
    g_autoptr(json_t) id = gs_json_line(student->id);
    json_t *history = json_object_get(memory, json_string_value(id));
    if (json_is_array(history))
        return history;
    history = json_array();
    json_object_set_new(memory, json_string_value(id), history);
    // A gradebook of release 1.0 has no memory, and only the last run's marks are known.
    const json_t *book = json_object_get(class->earlier, "memory") ? NULL : class->earlier;
    FOR_EACH (known, book, "students")
        if (json_equal(json_object_get(known, "id"), id) && number_at(book, "max_score") > 0 &&
            json_is_number(json_object_get(known, "score")))
            json_array_append_new(history,
                                  json_real(hundredths(number_at(known, "score") * class->out_of /
                                                       number_at(book, "max_score"))));
    return history;
}

// Once the site holds a mark, an older one that comes back there is somebody's choice.
static bool is_ours(json_t *history, double mark)
{
    for (size_t i = json_array_size(history); i-- > 0;) {
        if (!is_same_mark(json_number_value(json_array_get(history, i)), mark))
            continue;
        while (i-- > 0)
            json_array_remove(history, 0);
        return true;
    }
    return false;
}

void gs_keep_entered_mark(Class *class, Student *student, bool replaces)
{
    const char *cell = cell_of(class, student);
    double entered = 0, ours = gs_student_imported(class, student);
    bool is_number = gs_sheet_number(cell, &entered);
    bool was_ours = is_number && is_ours(history_of(class, student), entered);
    if (!*cell || (is_number && student->has_mark && is_same_mark(entered, ours)))
        return;
    // Canvas has "EX" for a student who is excused, and "N/A" for one who was not set the work.
    if (g_ascii_strcasecmp(cell, "EX") == 0 || (!student->work && strcmp(cell, "N/A") == 0)) {
        student->is_excused = true;
        student->slip_days = 0;
        student->penalty = 0;
        student->has_mark = false;
        gs_class_notice(class, KEPT, "%s: is excused, and the roster is left so", student->key);
    } else if (student->has_mark && (was_ours || replaces)) {
        gs_class_notice(class, CHANGED, "%s: the roster had %s, and now has %g", student->key, cell,
                        ours);
    } else if (was_ours) {
        gs_class_notice(class, LOOK,
                        "%s: has no mark, and the roster still has %s from an earlier run",
                        student->key, cell);
    } else {
        if (student->has_mark)
            gs_class_notice(class, KEPT, "%s: the roster has %s, and --replace would put %g there",
                            student->key, cell, ours);
        else
            gs_class_notice(class, KEPT, "%s: the roster has %s", student->key, cell);
        student->is_kept = true;
        student->has_mark = is_number;
        student->mark = entered * gs_assignment_total(class->grading.assignment) / class->out_of;
    }
}

// Any number will tell: Excel saves a maximum of 50,00 as 50.
static bool has_decimal_comma(const Sheet *sheet)
{
    g_autoptr(GRegex) number = g_regex_new("^\\d+,(\\d\\d?|0+)\\z", G_REGEX_RAW, 0, NULL);
    for (int row = 1; row < gs_sheet_rows(sheet); row++)
        for (int column = 0; column < gs_sheet_columns(sheet); column++)
            if (g_regex_match(number, gs_sheet_cell(sheet, row, column), 0, NULL))
                return true;
    return false;
}

static char *new_cell(Class *class, const Student *student, bool with_comma)
{
    double mark = gs_student_imported(class, student);
    if (mark < gs_class_scaled(class, student->mark))
        gs_class_notice(class, LOOK, "%s: has %g, and Moodle takes no more than %g", student->key,
                        gs_class_scaled(class, student->mark), mark);
    json_t *history = history_of(class, student);
    const json_t *last = json_array_get(history, json_array_size(history) - 1);
    if (!last || !is_same_mark(json_number_value(last), mark))
        json_array_append_new(history, json_real(mark));
    return g_strdelimit(g_strdup_printf("%.8g", mark), with_comma ? "." : "", ',');
}

bool gs_import_write(Class *class)
{
    const Roster *roster = &class->roster;
    if (!roster->sheet)
        return true;
    bool with_comma = has_decimal_comma(roster->sheet);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(cells, g_strdup(roster->new_heading));
    for (int row = 1; row < gs_sheet_rows(roster->sheet); row++)
        g_ptr_array_add(cells, roster->new_heading ? g_strdup("") : NULL);
    for (guint i = 0; i < class->students->len; i++) {
        const Student *student = class->students->pdata[i];
        if (!student->row || !student->has_mark || student->is_kept)
            continue;
        g_free(cells->pdata[student->row]);
        cells->pdata[student->row] = new_cell(class, student, with_comma);
    }
    g_autoptr(GString) text =
        gs_sheet_filled(roster->sheet, roster->mark_column, (char **)cells->pdata);
    return gs_output_write(class, "import.csv", text->str, (gssize)text->len);
}
