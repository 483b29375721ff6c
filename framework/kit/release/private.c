// Finds copies, under any name, of what a release keeps back: lessons, hints and students' names.
#include "release.h"

#include "base/files.h"

#include <gradschool/error.h>

// In runs of words, as gs_answers_learn counts them.
enum { TELLING_SECTION = 40, TELLING_HINT = 8 };

// A heading of Canvas's or Moodle's on the first line; or, in any language, a participant, a name
// and an address on the second.
static const char EXPORT[] =
    "\\A(?:[^\\n]*[,;\\t]\"?(?:SIS (?:User|Login) ID|Maximum grade|Email address)\"?[,;\\t\\r\\n]|"
    "(?:\\xef\\xbb\\xbf)?\"?Student\"?[,;\\t]\"?ID\"?[,;\\t]|"
    "[^\\n]*\\n\"?[^\\d,;\\t\\n]+\\d+\"?[,;\\t][^\\n]+[,;\\t]\"?[^\\s,;@]+@[^\\s,;]+[,;\\t])";

static bool names_students(const char *text)
{
    return g_regex_match_simple("^units:", text, G_REGEX_RAW | G_REGEX_MULTILINE, 0) &&
           g_regex_match_simple("\\b(extensions|groups):", text, G_REGEX_RAW, 0);
}

static GBytes *read_lesson(const Course *course, const Unit *unit)
{
    g_autofree char *path = g_build_filename(course->root, unit->lesson, NULL);
    return gs_read_file(path);
}

static bool is_released(const Course *course, const Unit *unit)
{
    for (guint i = 0; i < course->exercises->len; i++)
        if (strcmp(((Exercise *)course->exercises->pdata[i])->unit->lesson, unit->lesson) == 0)
            return true;
    return false;
}

// Whatever a later lesson or hint shares with those that go out is no secret.
static Answers *know_published(const Release *release, const GPtrArray *code)
{
    const Course *course = release->grading.course;
    g_autoptr(GPtrArray) published = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint i = 0; i < code->len; i++)
        g_ptr_array_add(published, g_bytes_ref(code->pdata[i]));
    g_ptr_array_add(published,
                    g_bytes_ref(((TreeFile *)g_tree_lookup(release->handout, MANIFEST))->bytes));
    g_autoptr(GHashTable) units = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < course->exercises->len; i++) {
        const Unit *unit = ((Exercise *)course->exercises->pdata[i])->unit;
        GBytes *lesson = g_hash_table_add(units, (Unit *)unit) ? read_lesson(course, unit) : NULL;
        if (lesson)
            g_ptr_array_add(published, lesson);
    }
    return gs_answers_new(published);
}

static void learn_kept_back(Answers *kept, const Course *course)
{
    g_autoptr(GHashTable) units = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < course->unreleased->len; i++) {
        const Exercise *exercise = course->unreleased->pdata[i];
        g_autofree char *name = g_strconcat("a hint for ", exercise->name, NULL);
        char *hints[HINT_LEVELS + 1] = {0};
        for (int level = 0; level < HINT_LEVELS; level++)
            hints[level] = exercise->hints[level];
        gs_answers_learn(kept, name, hints, TELLING_HINT);
        if (is_released(course, exercise->unit) || !g_hash_table_add(units, (Unit *)exercise->unit))
            continue;
        g_autoptr(GBytes) lesson = read_lesson(course, exercise->unit);
        g_auto(GStrv) sections =
            g_strsplit(lesson ? g_bytes_get_data(lesson, NULL) : "", "\n##", -1);
        gs_answers_learn(kept, exercise->unit->lesson, sections, TELLING_SECTION);
    }
}

bool gs_release_search_private(const Release *release, const GPtrArray *published)
{
    g_autoptr(Answers) kept = know_published(release, published);
    learn_kept_back(kept, release->grading.course);
    const char *advice = "Move it out of the folders that are released";
    FOR_EACH_FILE (node, release->handout) {
        const char *path = g_tree_node_key(node);
        size_t size = 0;
        const char *bytes = g_bytes_get_data(((TreeFile *)g_tree_node_value(node))->bytes, &size);
        g_autofree char *text = g_strndup(bytes ? bytes : "", size);
        const char *source = gs_answers_find_leak(kept, text, strlen(text));
        if (source)
            return gs_fail("%s repeats %s, which is kept back. %s", path, source, advice);
        if (g_regex_match_simple(EXPORT, text, G_REGEX_RAW | G_REGEX_CASELESS, 0))
            return gs_fail("%s is a course site's list of students. %s", path, advice);
        if (strcmp(path, MANIFEST) != 0 && names_students(text))
            return gs_fail("%s is a course file with extensions or groups. %s", path, advice);
    }
    return true;
}
