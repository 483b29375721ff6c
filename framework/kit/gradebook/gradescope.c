#include "gradescope.h"

#include "course/moment.h"

// Gradescope has no number of the university's for a user.
static bool is_called(const json_t *user, const char *word)
{
    const char *address = text_at(user, "email");
    g_autofree char *login = g_strndup(address, strcspn(address, "@"));
    return !g_ascii_strcasecmp(word, address) || !g_ascii_strcasecmp(word, login) ||
           !g_ascii_strcasecmp(word, text_at(user, "name"));
}

// A group has one score, so the latest date of any member holds.
static GDateTime *due_date(const Policy *policy, const json_t *metadata)
{
    GDateTime *due = g_date_time_ref(policy->due);
    const char *usual = text_at(json_object_get(metadata, "assignment"), "due_date");
    FOR_EACH (user, metadata, "users") {
        const char *own = text_at(json_object_get(user, "assignment"), "due_date");
        g_autoptr(GDateTime) granted =
            strcmp(own, usual) != 0 ? gs_moment_read(own, policy->zone) : NULL;
        gs_moment_keep_later(&due, granted);
        for (guint i = 0; i < policy->extensions->len; i++) {
            const Extension *extension = &g_array_index(policy->extensions, Extension, i);
            if (is_called(user, extension->student))
                gs_moment_keep_later(&due, extension->until);
        }
    }
    return due;
}

double gs_gradescope_penalty(const Grading *grading, const json_t *metadata, char **note)
{
    *note = NULL;
    const Policy *policy = grading->assignment ? &grading->assignment->policy : NULL;
    if (!policy || !policy->due)
        return 0;
    g_autoptr(GDateTime) due = due_date(policy, metadata);
    g_autoptr(GDateTime) handed_in = gs_moment_read(text_at(metadata, "created_at"), policy->zone);
    int days = handed_in ? gs_policy_days_late(policy, due, handed_in) : 0;
    if (days == 0)
        return 0;
    g_autofree char *date = gs_moment_text(due);
    g_autofree char *late = g_strdup_printf("This is %d day%s late: it was due at %s.", days,
                                            days > 1 ? "s" : "", date);
    if (policy->slip_days > 0) {
        *note = g_strconcat(late, " Slip days and any penalty are settled after grading.", NULL);
        return 0;
    }
    double share = gs_policy_penalty(policy, days);
    *note = g_strdup_printf("%s That costs %g%% of the score.", late, 100 * share);
    return share;
}
