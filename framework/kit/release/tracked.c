// Only what git tracks goes out. Anything else in an instructor's clone may be marks or notes.
#include "release.h"

#include "base/files.h"

#include <gradschool/error.h>

bool gs_release_list_tracked(Release *release)
{
    const char *root = release->grading.course->root;
    const char *command[] = {"git", "-c", "core.quotePath=false", "ls-files", NULL};
    const char *advice = "a release takes only the files that git tracks. If this is no clone, run "
                         "`git init` here, and `git add` what is the course's";
    g_autofree char *listing = NULL;
    if (!gs_run(root, command, &listing, false))
        return gs_fail("%s: %s. %s", root, advice, gs_error());
    if (!*listing)
        return gs_fail("%s: %s", root, advice);
    release->tracked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char **paths = g_strsplit(listing, "\n", -1);
    for (char **path = paths; *path; path++)
        g_hash_table_add(release->tracked, *path);
    return true;
}

static void leave_out(Release *release, const char *source)
{
    if (!g_ptr_array_find_with_equal_func(release->left_out, source, g_str_equal, NULL))
        g_ptr_array_add(release->left_out, g_strdup(source));
}

bool gs_release_add_file(Release *release, GTree *tree, const char *path, const char *source)
{
    g_autofree char *whole = g_build_filename(release->grading.course->root, source, NULL);
    if (g_hash_table_contains(release->tracked, source) &&
        !g_file_test(whole, G_FILE_TEST_IS_SYMLINK))
        return gs_tree_add_file(tree, path, whole);
    leave_out(release, source);
    return true;
}

// A folder's listing has no links, and one that is tracked may point anywhere.
static void note_links(Release *release, const char *folder)
{
    g_autofree char *inside = g_strconcat(folder, "/", NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, release->tracked);
    for (void *source; g_hash_table_iter_next(&each, &source, NULL);) {
        if (!g_str_has_prefix(source, inside))
            continue;
        g_autofree char *whole = g_build_filename(release->grading.course->root, source, NULL);
        if (g_file_test(whole, G_FILE_TEST_IS_SYMLINK))
            leave_out(release, source);
    }
}

bool gs_release_add_folder(Release *release, GTree *tree, const char *prefix, const char *folder,
                           bool (*skip)(const char *name))
{
    g_autofree char *whole = g_build_filename(release->grading.course->root, folder, NULL);
    g_autoptr(GPtrArray) files = gs_list_files(whole, skip);
    bool ok = files != NULL;
    for (guint i = 0; ok && i < files->len; i++) {
        g_autofree char *path = g_build_filename(prefix, files->pdata[i], NULL);
        g_autofree char *source = g_build_filename(folder, files->pdata[i], NULL);
        ok = gs_release_add_file(release, tree, path, source);
    }
    note_links(release, folder);
    return ok;
}
