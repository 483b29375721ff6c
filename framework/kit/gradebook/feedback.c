// What each student is told: their mark, how it came about, and the grader's report. All figures
// are in the points of the mark that is imported.
#include "class.h"

#include "kit/formats.h"
#include "output.h"

static void scale(const Class *class, json_t *object, const char *key)
{
    json_object_set_new(object, key, json_real(gs_class_scaled(class, number_at(object, key))));
}

static char *report_on(const Class *class, const Work *work)
{
    g_autoptr(json_t) result = json_deep_copy(work->result);
    FOR_EACH (exercise, result, "exercises") {
        scale(class, exercise, "score");
        scale(class, exercise, "max_score");
    }
    json_object_set_new(result, "max_score",
                        json_real(gs_assignment_points(class->grading.assignment)));
    scale(class, result, "score");
    scale(class, result, "max_score");
    return gs_format_text(result);
}

static void append_overrides(GString *text, const Class *class, const Student *student)
{
    for (void *at = json_object_iter(student->overrides); at;
         at = json_object_iter_next(student->overrides, at)) {
        const char *exercise = json_object_iter_key(at), *what = *exercise ? exercise : "the total";
        const json_t *override = json_object_iter_value(at);
        if (json_object_get(override, "score"))
            g_string_append_printf(text, "The staff set %s to %g points.", what,
                                   gs_class_scaled(class, number_at(override, "score")));
        else
            g_string_append_printf(text, "The staff changed %s by %+g points.", what,
                                   gs_class_scaled(class, number_at(override, "change")));
        const char *reason = text_at(override, "reason");
        g_string_append_printf(text, "%s%s\n", *reason ? " " : "", reason);
    }
}

static char *headline_for(const Class *class, const Student *student)
{
    if (student->has_mark)
        return g_strdup_printf("Your mark is %g out of %g.", gs_student_imported(class, student),
                               class->out_of);
    if (student->is_excused)
        return g_strdup("You are excused from this assignment.");
    return g_strdup(student->is_kept ? "Your mark is on the course site."
                                     : "You have no mark yet.");
}

static GString *feedback_for(const Class *class, const Student *student)
{
    g_autofree char *headline = headline_for(class, student);
    GString *text = g_string_new(headline);
    g_string_append(text, student->is_kept ? " It was set there, and not by the grader.\n" : "\n");
    append_overrides(text, class, student);
    g_autofree char *report = report_on(class, student->work);
    g_string_append_printf(text, "\nThe grader's own report follows.\n\n%s", report);
    return text;
}

bool gs_feedback_write(Class *class)
{
    for (guint i = 0; i < class->students->len; i++) {
        const Student *student = class->students->pdata[i];
        if (!student->work || !student->work->result)
            continue;
        g_autoptr(GString) text = feedback_for(class, student);
        g_autofree char *name = g_strdup_printf("feedback/%s.txt", student->key);
        if (!gs_output_write(class, name, text->str, -1))
            return false;
    }
    return true;
}
