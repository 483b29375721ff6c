#include "moment.h"

#include <gradschool/error.h>

#include <time.h>

// None has both day and month as numbers before the year: 01/02/2027 is two different days.
static const char *const FORMATS[] = {
    "%Y-%m-%d %H:%M",         "%Y-%m-%d %I:%M %p",       "%Y-%m-%dT%H:%M",
    "%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p", "%A, %d %B %Y, %H:%M",
};

static GDateTime *read_to_the_second(const char *text, GTimeZone *zone)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        struct tm parts = {0};
        const char *end = strptime(text, FORMATS[i], &parts);
        if (end && !*end && parts.tm_year >= 0)
            return g_date_time_new(zone, 1900 + parts.tm_year, 1 + parts.tm_mon, parts.tm_mday,
                                   parts.tm_hour, parts.tm_min, 0);
    }
    // Git and Gradescope put a space before the offset.
    g_autoptr(GRegex) gap = g_regex_new(" (?=Z\\z|[-+]\\d\\d:?\\d\\d\\z)", G_REGEX_RAW, 0, NULL);
    g_autofree char *closed = g_regex_replace_literal(gap, text, -1, 0, "", 0, NULL);
    return g_date_time_new_from_iso8601(closed, zone);
}

GDateTime *gs_moment_read(const char *text, GTimeZone *zone)
{
    g_autoptr(GDateTime) exact = read_to_the_second(text, zone);
    if (!exact) {
        gs_fail("'%s' is not a date and time such as 2027-01-15 23:59", text);
        return NULL;
    }
    g_autoptr(GDateTime) minute =
        g_date_time_add(exact, -G_TIME_SPAN_SECOND * g_date_time_get_second(exact) -
                                   g_date_time_get_microsecond(exact));
    return g_date_time_to_timezone(minute, zone);
}

void gs_moment_keep_later(GDateTime **moment, GDateTime *other)
{
    if (!other || (*moment && g_date_time_compare(other, *moment) <= 0))
        return;
    g_clear_pointer(moment, g_date_time_unref);
    *moment = g_date_time_ref(other);
}

char *gs_moment_text(GDateTime *moment)
{
    return g_date_time_format(moment, "%Y-%m-%d %H:%M %Z");
}
