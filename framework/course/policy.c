#include "policy.h"

#include "moment.h"

#include <gradschool/error.h>

enum { MAX_COUNT = 10000 };

// A policy as it is written. What is absent is NULL, or empty.
typedef struct {
    const char *zone, *due, *penalty, *grace, *slip_days, *hide, *on_canvas;
    GPtrArray *extensions, *groups;
} Texts;

static bool read_count(const char *key, const char *text, int *count)
{
    guint64 number = *count;
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, MAX_COUNT, &number, NULL))
        return gs_fail("%s is '%s': write a whole number from 0 to %d", key, text, MAX_COUNT);
    *count = (int)number;
    return true;
}

static bool read_flag(const char *key, const char *text, bool *flag)
{
    if (!text)
        return true;
    *flag = !g_ascii_strcasecmp(text, "true") || !g_ascii_strcasecmp(text, "yes");
    return *flag || !g_ascii_strcasecmp(text, "false") || !g_ascii_strcasecmp(text, "no") ||
           gs_fail("%s is '%s': write true or false", key, text);
}

// The sign is required, since 1 could be a hundredth or the whole.
static bool read_penalty(const char *text, double *share)
{
    if (!text)
        return true;
    *share = g_ascii_strtod(text, NULL) / 100;
    if (g_regex_match_simple("^(0|\\d*\\.?\\d+ ?%)\\z", text, G_REGEX_RAW, 0) && *share <= 1)
        return true;
    return gs_fail("late_penalty is '%s': write what a day costs, from 0%% to 100%%", text);
}

// Only a place's name is taken: EST has no summer time, and UTC+2 means two hours behind.
static bool read_zone(const char *text, Policy *policy)
{
    if (!text)
        return true;
    if (strcmp(text, "UTC") == 0 || (strchr(text, '/') && !strstr(text, "GMT")))
        policy->zone = g_time_zone_new_identifier(text);
    return policy->zone || gs_fail("time_zone is '%s': write UTC or a zone of the tzdata package, "
                                   "such as America/New_York",
                                   text);
}

// A day alone means its end.
static GDateTime *read_deadline(const char *text, GTimeZone *zone)
{
    g_autofree char *whole = g_strconcat(text, strchr(text, ':') ? "" : " 23:59", NULL);
    return gs_moment_read(whole, zone);
}

static bool read_due(const char *text, Policy *policy)
{
    if (!text)
        return true;
    if (!policy->zone)
        return gs_fail("a due date needs the course's time_zone, such as America/New_York");
    policy->due = read_deadline(text, policy->zone);
    return policy->due != NULL;
}

static GDateTime *read_extension(const char *text, const Policy *policy)
{
    if (!g_regex_match_simple("^\\+?\\d{1,3} ?(day|hour)s?\\z", text, G_REGEX_RAW, 0))
        return read_deadline(text, policy->zone);
    int count = (int)g_ascii_strtoll(text, NULL, 10);
    return strstr(text, "day") ? g_date_time_add_days(policy->due, count)
                               : g_date_time_add_hours(policy->due, count);
}

static void clear_extension(void *pointer)
{
    Extension *extension = pointer;
    g_free(extension->student);
    g_date_time_unref(extension->until);
}

static bool read_extensions(const GPtrArray *pairs, Policy *policy)
{
    if (pairs->len > 0 && !policy->due)
        return gs_fail("it has extensions, and no due date");
    for (guint i = 0; i < pairs->len; i += 2) {
        const char *student = pairs->pdata[i];
        GDateTime *until = read_extension(pairs->pdata[i + 1], policy);
        if (!until)
            return gs_fail("the extension of %s is no length, such as 2 days, and %s", student,
                           gs_error());
        g_array_append_vals(policy->extensions, &(Extension){g_strdup(student), until}, 1);
        if (g_date_time_compare(until, policy->due) < 0)
            return gs_fail("the extension of %s ends before the due date", student);
    }
    return true;
}

static bool read_groups(Document *document, const GPtrArray *nodes, Policy *policy)
{
    policy->groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (guint i = 0; i < nodes->len; i++) {
        g_autoptr(GPtrArray) members = g_ptr_array_new();
        if (!gs_document_value(document, nodes->pdata[i], &(Key){"groups", .texts = members}))
            return false;
        g_ptr_array_add(members, NULL);
        g_ptr_array_add(policy->groups, g_strdupv((char **)members->pdata));
    }
    return true;
}

static void inherit(Policy *policy, const Policy *defaults)
{
    policy->zone = defaults->zone ? g_time_zone_ref(defaults->zone) : NULL;
    policy->late_penalty = defaults->late_penalty;
    policy->grace_minutes = defaults->grace_minutes;
    policy->slip_days = defaults->slip_days;
    policy->hides_results = defaults->hides_results;
    policy->penalizes_on_canvas = defaults->penalizes_on_canvas;
}

static bool read_texts(Texts *texts, bool of_course, Document *document, const yaml_node_t *mapping,
                       const Key *others)
{
    const Key shared[] = {{"late_penalty", .text = &texts->penalty, .optional = true},
                          {"grace_minutes", .text = &texts->grace, .optional = true},
                          {"slip_days", .text = &texts->slip_days, .optional = true},
                          {"hide_results", .text = &texts->hide, .optional = true},
                          {"groups", .nodes = texts->groups, .optional = true}};
    const Key course[] = {{"time_zone", .text = &texts->zone, .optional = true},
                          {"penalize_on_canvas", .text = &texts->on_canvas, .optional = true}};
    const Key assignment[] = {{"due", .text = &texts->due, .optional = true},
                              {"extensions", .pairs = texts->extensions, .optional = true}};
    g_autoptr(GArray) keys = g_array_new(TRUE, TRUE, sizeof(Key));
    for (; others->key; others++)
        g_array_append_vals(keys, others, 1);
    g_array_append_vals(keys, shared, G_N_ELEMENTS(shared));
    if (of_course)
        g_array_append_vals(keys, course, G_N_ELEMENTS(course));
    else
        g_array_append_vals(keys, assignment, G_N_ELEMENTS(assignment));
    return gs_document_read(document, mapping, &g_array_index(keys, Key, 0));
}

bool gs_policy_read(Policy *policy, const Policy *defaults, Document *document,
                    const yaml_node_t *mapping, const Key *others)
{
    g_autoptr(GPtrArray) extensions = g_ptr_array_new(), groups = g_ptr_array_new();
    Texts texts = {.extensions = extensions, .groups = groups};
    *policy = (Policy){.extensions = g_array_new(FALSE, FALSE, sizeof(Extension))};
    g_array_set_clear_func(policy->extensions, clear_extension);
    if (defaults)
        inherit(policy, defaults);
    if (!read_texts(&texts, !defaults, document, mapping, others))
        return false;
    if (defaults && !gs_document_find(document, mapping, "groups"))
        policy->groups = g_ptr_array_ref(defaults->groups);
    else if (!read_groups(document, groups, policy))
        return false;
    if (!read_zone(texts.zone, policy) || !read_due(texts.due, policy) ||
        !read_penalty(texts.penalty, &policy->late_penalty) ||
        !read_count("grace_minutes", texts.grace, &policy->grace_minutes) ||
        !read_count("slip_days", texts.slip_days, &policy->slip_days) ||
        !read_flag("hide_results", texts.hide, &policy->hides_results) ||
        !read_flag("penalize_on_canvas", texts.on_canvas, &policy->penalizes_on_canvas) ||
        !read_extensions(extensions, policy))
        return false;
    if (defaults && policy->slip_days > defaults->slip_days)
        return gs_fail("it allows %d slip days, and the course's slip_days gives %d for the term",
                       policy->slip_days, defaults->slip_days);
    return true;
}

void gs_policy_clear(Policy *policy)
{
    g_clear_pointer(&policy->zone, g_time_zone_unref);
    g_clear_pointer(&policy->due, g_date_time_unref);
    g_clear_pointer(&policy->extensions, g_array_unref);
    g_clear_pointer(&policy->groups, g_ptr_array_unref);
}

int gs_policy_days_late(const Policy *policy, GDateTime *due, GDateTime *handed_in)
{
    g_autoptr(GDateTime) counted = g_date_time_add_minutes(handed_in, -policy->grace_minutes);
    // A day across a change of the clocks has 23 or 25 hours, so whole days are only a start.
    int days = (int)MAX(g_date_time_difference(counted, due) / G_TIME_SPAN_DAY - 1, 0);
    for (;; days++) {
        g_autoptr(GDateTime) end = g_date_time_add_days(due, days);
        if (!end || g_date_time_compare(counted, end) <= 0)
            return days;
    }
}

double gs_policy_penalty(const Policy *policy, int days)
{
    return MIN(days * policy->late_penalty, 1);
}
