// What a student gets: all of the project but its answers and the tests that are made from them.
#include "release.h"

#include "base/files.h"

#include <gradschool/error.h>

// Anything else at the top of an instructor's clone may be marks, notes or submissions.
static const char *const FOLDERS[] = {"datasets", "docs", "framework", "handouts", "kernels", NULL};
static const char *const TOP_FILES[] = {"Makefile", "LICENSE", "packages.txt",   "environment.yml",
                                        "*.toml",   "*.ini",   ".gitattributes", ".gitignore",
                                        ".clang-*", NULL};

// An editor's leftovers, and the starters, which are cut afresh.
static const char *const SKIPPED[] = {".*",       "*~",        "#*#",  "*.orig", "*.rej",
                                      "*.bak",    "*\\*",      "*\n*", "*.o",    "__pycache__",
                                      "starters", "templates", NULL};
static const char *const PICTURES[] = {"*.png", "*.jpg", "*.jpeg", "*.gif", "*.pdf", NULL};

static bool matches(const char *const *patterns, const char *name)
{
    while (*patterns && !g_pattern_match_simple(*patterns, name))
        patterns++;
    return *patterns;
}

static bool is_skipped(const char *name)
{
    return matches(SKIPPED, name);
}

static bool add_project(GTree *tree, const char *root)
{
    bool ok = true;
    g_autoptr(GDir) top = g_dir_open(root, 0, NULL);
    for (const char *name; ok && top && (name = g_dir_read_name(top));) {
        g_autofree char *path = g_build_filename(root, name, NULL);
        if (matches(FOLDERS, name))
            ok = gs_tree_add_folder(tree, name, path, is_skipped);
        else if (matches(TOP_FILES, name))
            ok = gs_tree_add_file(tree, name, path);
    }
    g_autofree char *own = g_build_filename(root, "framework/kit/templates/student", NULL);
    return ok && gs_tree_add_folder(tree, "", own, NULL);
}

// The instructor's own exercises/ may have been worked in, so it is never read.
static bool add_starters(GTree *tree, const Course *course, GPtrArray *published)
{
    for (guint i = 0; i < course->exercises->len; i++) {
        const Exercise *exercise = course->exercises->pdata[i];
        g_autofree char *solution = g_strconcat("solutions/", exercise->file, NULL), *text = NULL;
        if (!gs_run(course->root,
                    (const char *[]){"awk", "-f", "framework/tools/cut-answers", solution, NULL},
                    &text, false))
            return false;
        g_autofree char *path = g_strconcat("exercises/", exercise->file, NULL);
        g_autofree char *pristine = g_strconcat("handouts/starters/", exercise->file, ".txt", NULL);
        gs_tree_add_text(tree, path, text);
        gs_tree_add_text(tree, pristine, text);
        g_ptr_array_add(published, g_bytes_new(text, strlen(text)));
    }
    return true;
}

static bool add_given(Release *release, GPtrArray *published)
{
    const Grading *grading = &release->grading;
    for (guint i = 0; i < grading->given->len; i++) {
        const Exercise *exercise = grading->assignment->given->pdata[i];
        g_autofree char *path = g_strconcat("given/", exercise->file, NULL);
        gs_tree_add(release->handout, path, grading->given->pdata[i], false);
    }
    // What an earlier assignment gave is no secret either, and is in the repository's history.
    for (guint i = 0; grading->course->released && i < grading->course->assignments->len; i++) {
        const GPtrArray *given = ((Assignment *)grading->course->assignments->pdata[i])->given;
        for (guint j = 0; j < given->len; j++) {
            g_autofree char *path = g_build_filename(grading->course->root, "solutions",
                                                     ((Exercise *)given->pdata[j])->file, NULL);
            GBytes *answer = gs_read_file(path);
            if (!answer)
                return false;
            g_ptr_array_add(published, answer);
        }
    }
    return true;
}

static bool add_manifest(Release *release, const char *manifest)
{
    const Course *course = release->grading.course;
    g_autofree char *usual = g_build_filename(course->root, "handouts/course.yaml", NULL);
    g_autoptr(GBytes) bytes = gs_read_file(manifest ? manifest : usual);
    if (!bytes)
        return false;
    g_autoptr(GString) text = g_string_new(g_bytes_get_data(bytes, NULL));
    if (course->released)
        g_string_append_printf(text, "\nreleased: %s\n", course->released->name);
    gs_tree_add_text(release->handout, "handouts/course.yaml", text->str);
    return true;
}

// framework/tools/update tells by this list which files a student has edited.
static void add_listing(Release *release, const char *url)
{
    g_autoptr(GString) listing = g_string_new(NULL);
    g_string_printf(listing, "# format 1\n# assignment %s\n", release->grading.assignment->name);
    if (url)
        g_string_append_printf(listing, "# from %s\n", url);
    FOR_EACH_FILE (node, release->handout) {
        const TreeFile *file = g_tree_node_value(node);
        g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, file->bytes);
        g_string_append_printf(listing, "%s  %s\n", digest, (char *)g_tree_node_key(node));
    }
    gs_tree_add_text(release->handout, ".release", listing->str);
}

bool gs_release_search(const Release *release, const char *place, const void *bytes, size_t size)
{
    const char *solution = gs_answers_find_leak(release->answers, bytes, size);
    return !solution || gs_fail("%s holds an answer, from %s", place, solution);
}

static bool has_no_answer(const Release *release)
{
    FOR_EACH_FILE (node, release->handout) {
        const char *path = g_tree_node_key(node);
        size_t size = 0;
        const char *text = g_bytes_get_data(((TreeFile *)g_tree_node_value(node))->bytes, &size);
        if (memchr(text, '\0', size) && !matches(PICTURES, path))
            return gs_fail("%s is not text, so it cannot be searched for answers: move it out of "
                           "the folders that are released",
                           path);
        if (!gs_release_search(release, path, text, size))
            return false;
    }
    return true;
}

bool gs_release_prepare(Release *release, const char *manifest, const char *assignment,
                        const char *url)
{
    if (!gs_grading_load(&release->grading, manifest, assignment))
        return false;
    Course *course = release->grading.course;
    g_autofree char *solutions = g_build_filename(course->root, "solutions", NULL);
    if (!g_file_test(solutions, G_FILE_TEST_IS_DIR))
        return gs_fail("a release is made from a clone that has solutions/, and %s has none. Name "
                       "the clone's handouts/course.yaml with --course",
                       course->root);
    release->later = g_ptr_array_new_with_free_func(g_free);
    guint place = 0;
    if (g_ptr_array_find(course->assignments, release->grading.assignment, &place))
        while (++place < course->assignments->len)
            g_ptr_array_add(release->later,
                            g_strdup(((Assignment *)course->assignments->pdata[place])->name));
    gs_course_release(course, release->grading.assignment);
    release->handout = gs_tree_new();
    g_autoptr(GPtrArray) published = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    if (!add_project(release->handout, course->root) || !add_manifest(release, manifest) ||
        !add_starters(release->handout, course, published) || !add_given(release, published))
        return false;
    add_listing(release, url);
    release->answers = gs_answers_load(course->root, published);
    return has_no_answer(release);
}

void gs_release_clear(Release *release)
{
    gs_grading_clear(&release->grading);
    g_clear_pointer(&release->handout, g_tree_unref);
    g_clear_pointer(&release->later, g_ptr_array_unref);
    g_clear_pointer(&release->answers, gs_answers_free);
}
