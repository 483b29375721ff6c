#include "prove.h"

#include "base/home.h"

#include <glob.h>
#include <stdio.h>

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_printerr("prove: %s\n", g_strdup_vprintf(format, arguments));
    va_end(arguments);
    exit(2);
}

char *contents_of(const char *path)
{
    char *text = NULL;
    GError *error = NULL;
    if (!g_file_get_contents(path, &text, NULL, &error))
        die("%s", error->message);
    return text;
}

char **paths_matching(const char *pattern)
{
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    char **paths = found.gl_pathc ? g_strdupv(found.gl_pathv) : g_new0(char *, 1);
    globfree(&found);
    return paths;
}

static const char *suffix_of(const char *exercise)
{
    return g_str_has_prefix(exercise, "cuda/") ? ".cu" : ".c";
}

char *solution_of(const char *exercise)
{
    return g_strconcat("solutions/", exercise, suffix_of(exercise), NULL);
}

Answer *add_answer(GPtrArray *answers, Kind kind, const char *name, const char *path, char *text)
{
    g_autofree char *made = g_strconcat("mistakes/", name, suffix_of(name), NULL);
    Answer *answer = g_new(Answer, 1);
    *answer = (Answer){.kind = kind,
                       .exercise = g_strndup(name, strcspn(name, ".")),
                       .name = g_strdup(name),
                       .path = text ? gs_home_path(made) : g_strdup(path),
                       .text = text};
    g_ptr_array_add(answers, answer);
    return answer;
}

static void add_folder(GPtrArray *answers, Kind kind, const char *folder, const char *style)
{
    g_autofree char *pattern = g_strconcat(folder, "/{cpu/*.c,engine/*.c,cuda/*.cu}", NULL);
    g_auto(GStrv) paths = paths_matching(pattern);
    for (char **path = paths; *path; path++) {
        const char *start = *path + strlen(folder) + 1;
        g_autofree char *name =
            g_strdup_printf("%.*s%s", (int)(strrchr(start, '.') - start), start, style);
        add_answer(answers, kind, name, *path, NULL);
    }
}

void add_right_answers(GPtrArray *answers)
{
    g_autofree char *starters = gs_home_path("share/gradschool/starters");
    add_folder(answers, SOLUTION, "solutions", ".solution");
    add_folder(answers, STARTER, starters, ".starter");
    add_folder(answers, ALTERNATIVE, "tests/alternatives", "");
}

void add_shortcuts(GPtrArray *answers)
{
    guint first = answers->len;
    add_folder(answers, SHORTCUT, "tests/shortcuts", "");
    for (guint i = first; i < answers->len; i++) {
        Answer *answer = answers->pdata[i];
        g_autofree char *text = contents_of(answer->path);
        g_auto(GStrv) claim =
            g_regex_split_simple("^// Earns ([\\d.]+): ([a-z-]+) ?\"?([^\"\\n]*)", text, 0, 0);
        if (g_strv_length(claim) < 4)
            die("%s does not begin with \"// Earns SHARE: CAUSE\"", answer->path);
        answer->earns = g_ascii_strtod(claim[1], NULL);
        answer->cause = g_strdup(claim[2]);
        answer->in_message = g_strdup(claim[3]);
    }
}
