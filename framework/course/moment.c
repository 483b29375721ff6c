#include "moment.h"

#include <gradschool/error.h>

#include <time.h>

static const char *const DAYS[] = {"%Y-%m-%d",      "%Y/%m/%d", "%d.%m.%Y",  "%d/%m/%Y",
                                   "%m/%d/%Y",      "%d %B %Y", "%B %d, %Y", "%A, %d %B %Y",
                                   "%A, %B %d, %Y", NULL};
static const char *const HOURS[] = {"%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p", NULL};

static GDateTime *read_as(const char *text, const char *day, GTimeZone *zone)
{
    struct tm parts = {0};
    const char *rest = strptime(text, day, &parts);
    for (const char *const *hour = HOURS; rest && parts.tm_year >= 0 && *hour; hour++) {
        const char *end = strptime(rest + strspn(rest, ", T"), *hour, &parts);
        if (end && !*end)
            return g_date_time_new(zone, 1900 + parts.tm_year, 1 + parts.tm_mon, parts.tm_mday,
                                   parts.tm_hour, parts.tm_min, 0);
    }
    return NULL;
}

// Git and Gradescope put a space before the offset.
static GDateTime *read_iso(const char *text, GTimeZone *zone)
{
    g_autoptr(GRegex) gap = g_regex_new(" (?=Z\\z|[-+]\\d\\d:?\\d\\d\\z)", G_REGEX_RAW, 0, NULL);
    g_autofree char *closed = g_regex_replace_literal(gap, text, -1, 0, "", 0, NULL);
    return g_date_time_new_from_iso8601(closed, zone);
}

GDateTime *gs_moment_read(const char *text, GTimeZone *zone)
{
    g_autoptr(GDateTime) exact = NULL;
    for (const char *const *day = DAYS; *day; day++) {
        g_autoptr(GDateTime) reading = read_as(text, *day, zone);
        if (exact && reading && !g_date_time_equal(exact, reading)) {
            gs_fail("'%s' could have its day or its month first: write it as 2027-01-15 23:59",
                    text);
            return NULL;
        }
        if (!exact)
            exact = g_steal_pointer(&reading);
    }
    if (!exact)
        exact = read_iso(text, zone);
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
