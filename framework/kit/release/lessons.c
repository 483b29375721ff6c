// A later unit's lesson stays behind. So does whatever in handouts/ belongs to it: what it names,
// and every figure and example, unless a page or a starter that goes out names that too.
#include "release.h"

static const char *text_of(GTree *tree, const char *path)
{
    return g_bytes_get_data(((TreeFile *)g_tree_lookup(tree, path))->bytes, NULL);
}

static bool mentions(const char *text, const char *path)
{
    g_autofree char *name = g_path_get_basename(path), *plain = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strconcat("(?<![\\w-])", plain, "(?![\\w-])", NULL);
    g_autofree char *in_link = g_uri_escape_string(name, NULL, FALSE);
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0) ||
           (strcmp(in_link, name) != 0 && strstr(text, in_link));
}

// For the lesson itself, or a file such as 03-cuda.pdf or slides/03-cuda-old.md, the length of the
// lesson's name without its ending. For any other it is 0.
static size_t likeness(const char *path, const char *lesson)
{
    g_autofree char *whole = g_canonicalize_filename(lesson, "/");
    g_autofree char *folder = g_path_get_dirname(whole + 1), *stem = g_path_get_basename(whole);
    g_autofree char *inside = g_strconcat(folder, "/", NULL), *name = g_path_get_basename(path);
    size_t length = strrchr(stem, '.') ? (size_t)(strrchr(stem, '.') - stem) : strlen(stem);
    bool is_near = strcmp(path, whole + 1) == 0 || g_str_has_prefix(path, inside);
    if (!is_near || g_str_has_prefix(path, "handouts/starters/") ||
        g_ascii_strncasecmp(name, stem, length) != 0)
        return 0;
    return g_ascii_isalpha(name[length]) ? 0 : length;
}

static size_t best_likeness(const GPtrArray *exercises, const char *path)
{
    size_t best = 0;
    for (guint i = 0; i < exercises->len; i++) {
        size_t length = likeness(path, ((Exercise *)exercises->pdata[i])->unit->lesson);
        best = MAX(best, length);
    }
    return best;
}

// The longer name decides, so that unit10.md is no form of unit1.md.
static bool is_later_lesson(const Course *course, const char *path)
{
    return best_likeness(course->unreleased, path) > best_likeness(course->exercises, path);
}

static bool may_be_withheld(const Course *course, const char *path)
{
    return g_regex_match_simple("^handouts/(?!page/|starters/|build\\.mk$|course\\.yaml$)", path,
                                G_REGEX_RAW, 0) &&
           best_likeness(course->exercises, path) == 0;
}

// Holds the file back, and all that it names.
static void hold(const Release *release, GHashTable *held, const char *path)
{
    if (!g_hash_table_add(held, (char *)path))
        return;
    const char *text = text_of(release->handout, path);
    FOR_EACH_FILE (node, release->handout) {
        const char *other = g_tree_node_key(node);
        if (g_str_has_prefix(other, "handouts/") && mentions(text, other) &&
            may_be_withheld(release->grading.course, other))
            hold(release, held, other);
    }
}

// Lets go of all that a file which goes out names, short of a later lesson.
static void free_named(const Release *release, GHashTable *held, const char *path)
{
    const char *text = text_of(release->handout, path);
    FOR_EACH_FILE (node, release->handout) {
        const char *other = g_tree_node_key(node);
        if (g_hash_table_contains(held, other) &&
            !is_later_lesson(release->grading.course, other) && mentions(text, other)) {
            g_hash_table_remove(held, other);
            free_named(release, held, other);
        }
    }
}

typedef struct {
    const char *folder; // Of the page.
    GHashTable *held;
} Unlinking;

static gboolean unlink_if_held(const GMatchInfo *match, GString *page, void *pointer)
{
    const Unlinking *unlinking = pointer;
    g_autofree char *target = g_match_info_fetch_named(match, "target");
    g_autofree char *name = g_uri_unescape_string(target, NULL);
    g_autofree char *whole = g_canonicalize_filename(name ? name : target, unlinking->folder);
    g_autofree char *kept = g_hash_table_contains(unlinking->held, whole + 1)
                                ? g_match_info_fetch_named(match, "text")
                                : g_match_info_fetch(match, 0);
    g_string_append(page, kept);
    return FALSE;
}

// A link to what is held back becomes plain text, until a later release brings it.
static void remove_links(TreeFile *page, const char *path, GHashTable *held)
{
    if (strlen(g_bytes_get_data(page->bytes, NULL)) < g_bytes_get_size(page->bytes))
        return; // It is not text, for which the release will be refused.
    g_autoptr(GRegex) link =
        g_regex_new("\\[(?<text>[^][]*)\\]\\((?<target>[^)#\\s]+)[^)]*\\)", G_REGEX_RAW, 0, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *whole = g_canonicalize_filename(folder, "/");
    char *text = g_regex_replace_eval(link, g_bytes_get_data(page->bytes, NULL), -1, 0, 0,
                                      unlink_if_held, &(Unlinking){whole, held}, NULL);
    g_bytes_unref(page->bytes);
    page->bytes = g_bytes_new_take(text, strlen(text));
}

static bool is_figure_or_example(const char *path)
{
    return g_str_has_prefix(path, "handouts/figures/") ||
           g_str_has_prefix(path, "handouts/examples/");
}

void gs_release_withhold_lessons(Release *release)
{
    const Course *course = release->grading.course;
    g_autoptr(GHashTable) held = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_FILE (node, release->handout) {
        const char *path = g_tree_node_key(node);
        if (is_later_lesson(course, path) ||
            (course->unreleased->len > 0 && is_figure_or_example(path)))
            hold(release, held, path);
    }
    FOR_EACH_FILE (node, release->handout) {
        const char *path = g_tree_node_key(node);
        bool is_read = g_str_has_suffix(path, ".md") || g_str_has_prefix(path, "exercises/") ||
                       strcmp(path, MANIFEST) == 0;
        if (is_read && !g_hash_table_contains(held, path))
            free_named(release, held, path);
    }
    FOR_EACH_FILE (node, release->handout) {
        const char *path = g_tree_node_key(node);
        if (g_hash_table_contains(held, path))
            g_ptr_array_add(release->withheld, g_strdup(path));
        else if (g_str_has_suffix(path, ".md"))
            remove_links(g_tree_node_value(node), path, held);
    }
    for (guint i = 0; i < release->withheld->len; i++)
        g_tree_remove(release->handout, release->withheld->pdata[i]);
}
