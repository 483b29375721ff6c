// The files that a confined program may open: the toolchain and its own sandbox.
#include "parts.h"

#include "base/home.h"
#include "kernels/cpu/gemm.h"

#include <glob.h>

typedef struct {
    GArray *rules;
    GPtrArray *secrets;
} Listing;

bool gs_path_is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

static bool is_allowed(const GArray *rules, const char *path)
{
    for (guint i = 0; i < rules->len; i++)
        if (gs_path_is_within(path, g_array_index(rules, Rule, i).path))
            return true;
    return false;
}

static void add_rule(GArray *rules, const char *path, bool writable)
{
    if (!writable && is_allowed(rules, path))
        return;
    Rule rule = {g_strdup(path), g_file_test(path, G_FILE_TEST_IS_DIR), writable};
    g_array_append_val(rules, rule);
}

// A rule cannot have exceptions. So a folder with a secret in it, such as /usr/lib once the
// solutions are installed there, gives way to its other entries.
static void allow(Listing *listing, const char *path)
{
    bool holds_secret = false;
    for (guint i = 0; i < listing->secrets->len; i++) {
        if (gs_path_is_within(path, listing->secrets->pdata[i]))
            return;
        holds_secret |= gs_path_is_within(listing->secrets->pdata[i], path);
    }
    g_autoptr(GDir) entries = holds_secret ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *entry = g_build_filename(path, name, NULL);
        if (!g_file_test(entry, G_FILE_TEST_IS_SYMLINK))
            allow(listing, entry);
    }
    if (!holds_secret)
        add_rule(listing->rules, path, false);
}

static void allow_matches(Listing *listing, const char *folder, const char *pattern)
{
    g_autoptr(GRegex) special = g_regex_new("[][*?{}\\\\]", G_REGEX_RAW, 0, NULL);
    g_autofree char *literal = g_regex_replace(special, folder, -1, 0, "\\\\\\0", 0, NULL);
    g_autofree char *whole = g_strconcat(literal, "/", pattern, NULL);
    glob_t matches = {0};
    glob(whole, GLOB_BRACE, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        g_autofree char *real = realpath(matches.gl_pathv[i], NULL);
        if (real)
            allow(listing, real);
    }
    globfree(&matches);
}

// The compiler may come from a conda environment or a cluster's module, with its own libraries.
static void allow_toolchain(Listing *listing, const char *pattern)
{
    g_autofree char *compiler = g_find_program_in_path("cc");
    g_autofree char *real = compiler ? realpath(compiler, NULL) : NULL;
    g_autofree char *prefix = real ? g_canonicalize_filename("../..", real) : NULL;
    allow_matches(listing, "/usr", pattern);
    allow_matches(listing, "", pattern);
    if (prefix)
        allow_matches(listing, prefix, pattern);
}

// So may oneDNN, with the libraries that it needs beside it.
static void allow_vendor(Listing *listing)
{
    g_autofree char *folder = g_path_get_dirname(gs_onednn_path);
    if (*gs_onednn_path && !is_allowed(listing->rules, folder))
        allow_matches(listing, folder, "lib*.so*");
}

static void clear_rule(void *rule)
{
    g_free(((Rule *)rule)->path);
}

GArray *gs_rules_for(const Sandbox *sandbox, Role role)
{
    g_autoptr(GPtrArray) secrets = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(secrets, gs_home_path("lib/gradschool/builtin"));
    Listing listing = {g_array_new(FALSE, FALSE, sizeof(Rule)), secrets};
    g_array_set_clear_func(listing.rules, clear_rule);
    g_autofree char *home = gs_home_path("");

    allow_toolchain(&listing, "{lib,lib64}");
    allow_matches(&listing, "",
                  "{etc/ld.so.cache,dev/urandom,proc/cpuinfo,sys/devices/system/cpu}");
    allow_matches(&listing, home, "lib/gradschool");
    allow_vendor(&listing);
    add_rule(listing.rules, sandbox->folder, false);
    add_rule(listing.rules, "/dev/null", true);
    if (role == ROLE_COMPILER) {
        allow_toolchain(&listing, "{bin,libexec,include,*-linux-*}");
        allow_matches(&listing, home, "{include/gradschool,share/gradschool/sim}");
        add_rule(listing.rules, sandbox->cache, true);
        add_rule(listing.rules, sandbox->temporary, true);
    }
    return listing.rules;
}
