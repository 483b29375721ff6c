// One page for the class: how each exercise went, its commonest mistakes, and the notices.
#include "class.h"

#include "base/text.h"

enum { SHOWN_MISTAKES = 3 };

static const char HEAD[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n<style>\n"
    ":root { color-scheme: light dark }\n"
    "body { font: 16px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto;"
    " padding: 0 1rem }\n"
    "table { border-collapse: collapse; width: 100% }\n"
    "th, td { text-align: left; vertical-align: top; padding: .4rem .8rem .4rem 0;"
    " border-bottom: 1px solid #8884 }\n"
    "td:not(:last-child) { white-space: nowrap }\n"
    "pre { white-space: pre-wrap; margin: .3rem 0 .6rem 1rem; font-size: .85rem }\n"
    "</style>\n";

// A cause in one function, with the first message that it came with.
typedef struct {
    const json_t *example;
    const Work *last;
    int students;
} Mistake;

static void count_finding(GArray *mistakes, const json_t *finding, const Work *work)
{
    guint i = 0;
    for (; i < mistakes->len; i++) {
        const json_t *known = g_array_index(mistakes, Mistake, i).example;
        if (!strcmp(text_at(known, "cause"), text_at(finding, "cause")) &&
            !strcmp(text_at(known, "function"), text_at(finding, "function")))
            break;
    }
    if (i == mistakes->len)
        g_array_append_vals(mistakes, &(Mistake){.example = finding}, 1);
    Mistake *mistake = &g_array_index(mistakes, Mistake, i);
    mistake->students += mistake->last != work;
    mistake->last = work;
}

static int commonest_first(const void *a, const void *b)
{
    return ((const Mistake *)b)->students - ((const Mistake *)a)->students;
}

static void append_exercise(GString *page, const Class *class, guint index)
{
    g_autoptr(GArray) mistakes = g_array_new(FALSE, FALSE, sizeof(Mistake));
    int graded = 0, passed = 0, unfinished = 0;
    double sum = 0;
    for (guint i = 0; i < class->works->len; i++) {
        const Work *work = class->works->pdata[i];
        json_t *exercise = json_array_get(json_object_get(work->result, "exercises"), index);
        if (!exercise || has_status(exercise, "error"))
            continue;
        graded++;
        passed += has_status(exercise, "pass");
        unfinished += has_status(exercise, "todo");
        sum += number_at(exercise, "score");
        FOR_EACH (finding, exercise, "findings")
            if (strcmp(text_at(finding, "cause"), "todo") != 0)
                count_finding(mistakes, finding, work);
    }
    const Exercise *exercise = class->grading.assignment->exercises->pdata[index];
    gs_append_markup(page,
                     "<tr><td>%s<td><meter max=\"%d\" value=\"%d\"></meter> %.0f%% (%d)<td>%d"
                     "<td>%.1f / %g<td>\n",
                     exercise->name, MAX(graded, 1), passed, 100.0 * passed / MAX(graded, 1),
                     passed, unfinished, sum / MAX(graded, 1), exercise->points);
    g_array_sort(mistakes, commonest_first);
    for (guint i = 0; i < MIN(mistakes->len, SHOWN_MISTAKES); i++) {
        const Mistake *mistake = &g_array_index(mistakes, Mistake, i);
        const char *function = text_at(mistake->example, "function");
        gs_append_markup(page, "<details><summary>%d × %s%s%s</summary><pre>%s</pre></details>\n",
                         mistake->students, text_at(mistake->example, "cause"),
                         *function ? " in " : "", function, text_at(mistake->example, "message"));
    }
}

char *gs_class_page(const Class *class)
{
    const Assignment *assignment = class->grading.assignment;
    int marked = 0;
    double sum = 0;
    for (guint i = 0; i < class->students->len; i++) {
        const Student *student = class->students->pdata[i];
        marked += student->has_mark;
        sum += student->has_mark ? student->mark : 0;
    }
    GString *page = g_string_new(HEAD);
    gs_append_markup(
        page,
        "<title>%s</title>\n<h1>%s</h1>\n<p>%u submissions and %d marks, with a mean of "
        "%.1f out of %g.\n<table>\n<tr><th>Exercise<th>Passed<th>Unfinished<th>Mean"
        "<th>Commonest mistakes\n",
        assignment->name, assignment->name, class->works->len, marked, sum / MAX(marked, 1),
        gs_assignment_total(assignment));
    for (guint i = 0; i < assignment->exercises->len; i++)
        append_exercise(page, class, i);
    g_string_append(page, "</table>\n");
    for (const NoticeName *kind = gs_notice_names; kind < gs_notice_names + NOTICE_KINDS; kind++) {
        if (json_array_size(json_object_get(class->notices, kind->key)) == 0)
            continue;
        gs_append_markup(page, "<h2>%s</h2>\n<ul>\n", kind->title);
        FOR_EACH (line, class->notices, kind->key)
            gs_append_markup(page, "<li>%s\n", json_string_value(line));
        g_string_append(page, "</ul>\n");
    }
    return g_string_free(page, FALSE);
}
