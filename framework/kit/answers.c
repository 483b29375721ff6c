// A text is reduced to the set of its runs of a few tokens, each as a hash.
#include "answers.h"

#include "base/files.h"

#include <stdbool.h>

enum { RUN_TOKENS = 8, TELLING_COMMENT_LETTERS = 48 };

// Fewer runs than these may well be written twice by chance: in our own code, and by a student.
enum { TELLING_IN_A_RELEASE = 40, TELLING_IN_A_SUBMISSION = 150 };
static const double MOST = 0.9;

static const char BEGIN[] = "// BEGIN SOLUTION", END[] = "// END SOLUTION";

typedef struct {
    char *path;
    GPtrArray *pieces;   // Of sets of runs: the whole answer, and then each marked block.
    GPtrArray *comments; // Those that students were never shown.
    guint telling;       // The runs that a piece needs, to count as a leak.
} Answer;

struct Answers {
    GPtrArray *all;
    GHashTable *published; // Runs that anybody may see.
};

static bool is_word(char letter)
{
    return g_ascii_isalnum(letter) || letter == '_';
}

// Passes over blanks and comments.
static const char *next_token(const char *at, const char *end)
{
    while (at < end) {
        const char *closing = end - at < 2 || *at != '/' ? NULL
                              : at[1] == '/'             ? "\n"
                              : at[1] == '*'             ? "*/"
                                                         : NULL;
        if (!closing && !g_ascii_isspace(*at))
            break;
        const char *found = closing ? memmem(at + 2, end - at - 2, closing, strlen(closing)) : NULL;
        // What is never closed, as in "solutions/*.c", was no comment.
        at = found ? found + strlen(closing) : at + 1;
        if (closing && !found && *closing == '*')
            break;
    }
    return at;
}

static void add_runs(GHashTable *runs, const char *text, size_t size, GHashTable *except)
{
    guint32 tokens[RUN_TOKENS] = {0};
    const char *end = text + size;
    for (size_t count = 1; (text = next_token(text, end)) < end; count++) {
        guint32 token = 0, run = 0;
        do
            token = token * 131 + (guchar)*text++;
        while (text < end && is_word(text[-1]) && is_word(*text));
        tokens[count % RUN_TOKENS] = token;
        for (int i = 1; i <= RUN_TOKENS; i++)
            run = (run ^ tokens[(count + i) % RUN_TOKENS]) * 16777619U;
        if (count >= RUN_TOKENS &&
            !(except && g_hash_table_contains(except, GUINT_TO_POINTER(run))))
            g_hash_table_add(runs, GUINT_TO_POINTER(run));
    }
}

static GHashTable *runs_of(const char *text, size_t size, GHashTable *except)
{
    GHashTable *runs = g_hash_table_new(NULL, NULL);
    add_runs(runs, text, size, except);
    return runs;
}

static void add_comments(Answer *answer, const char *start, const char *end)
{
    for (const char *at = start; (at = strstr(at, "// ")) && at < end; at += strcspn(at, "\n"))
        if (strcspn(at, "\n") >= TELLING_COMMENT_LETTERS)
            g_ptr_array_add(answer->comments, g_strndup(at, strcspn(at, "\n")));
}

static Answer *answer_new(char *path, guint telling)
{
    Answer *answer = g_new(Answer, 1);
    *answer = (Answer){path, g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref),
                       g_ptr_array_new_with_free_func(g_free), telling};
    return answer;
}

static Answer *learn(const char *file, GBytes *bytes, GHashTable *published)
{
    const char *text = g_bytes_get_data(bytes, NULL);
    Answer *answer = answer_new(g_strconcat("solutions/", file, NULL), TELLING_IN_A_RELEASE);
    g_ptr_array_add(answer->pieces, runs_of(text, strlen(text), published));
    for (const char *end; (text = strstr(text, BEGIN)) && (end = strstr(text, END)); text = end) {
        g_ptr_array_add(answer->pieces, runs_of(text, end - text, published));
        add_comments(answer, text + strcspn(text, "\n"), end);
    }
    return answer;
}

static void free_answer(void *pointer)
{
    Answer *answer = pointer;
    g_free(answer->path);
    g_ptr_array_unref(answer->pieces);
    g_ptr_array_unref(answer->comments);
    g_free(answer);
}

Answers *gs_answers_new(const GPtrArray *published)
{
    GHashTable *known = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < published->len; i++)
        add_runs(known, g_bytes_get_data(published->pdata[i], NULL),
                 g_bytes_get_size(published->pdata[i]), NULL);
    Answers *answers = g_new(Answers, 1);
    answers->all = g_ptr_array_new_with_free_func(free_answer);
    answers->published = known;
    return answers;
}

void gs_answers_learn(Answers *answers, const char *name, char *const *parts, guint telling)
{
    Answer *answer = answer_new(g_strdup(name), telling);
    GHashTable *whole = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(answer->pieces, whole);
    for (; *parts; parts++) {
        add_runs(whole, *parts, strlen(*parts), answers->published);
        g_ptr_array_add(answer->pieces, runs_of(*parts, strlen(*parts), answers->published));
    }
    g_ptr_array_add(answers->all, answer);
}

Answers *gs_answers_load(const char *root, const GPtrArray *published)
{
    Answers *answers = gs_answers_new(published);
    g_autofree char *folder = g_build_filename(root, "solutions", NULL);
    g_autoptr(GPtrArray) files = gs_list_files(folder, NULL);
    for (guint i = 0; files && i < files->len; i++) {
        g_autofree char *path = g_build_filename(folder, files->pdata[i], NULL);
        g_autoptr(GBytes) bytes = gs_read_file(path);
        if (bytes)
            g_ptr_array_add(answers->all, learn(files->pdata[i], bytes, answers->published));
    }
    return answers;
}

void gs_answers_free(Answers *answers)
{
    g_ptr_array_unref(answers->all);
    g_hash_table_unref(answers->published);
    g_free(answers);
}

static bool holds_most_of(GHashTable *runs, GHashTable *piece, guint telling)
{
    guint size = g_hash_table_size(piece), absent = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, piece);
    for (void *run; absent <= (1 - MOST) * size && g_hash_table_iter_next(&each, &run, NULL);)
        absent += !g_hash_table_contains(runs, run);
    return size >= telling && absent <= (1 - MOST) * size;
}

const char *gs_answers_find_leak(const Answers *answers, const char *text, size_t size)
{
    g_autoptr(GHashTable) runs = runs_of(text, size, NULL);
    for (guint i = 0; i < answers->all->len; i++) {
        const Answer *answer = answers->all->pdata[i];
        // A whole answer tells at half the length.
        for (guint j = 0; j < answer->pieces->len; j++)
            if (holds_most_of(runs, answer->pieces->pdata[j], answer->telling / (j ? 1 : 2)))
                return answer->path;
    }
    return NULL;
}

const char *gs_answers_find_copy(const Answers *answers, const char *file, const char *text,
                                 size_t size)
{
    if (memmem(text, size, BEGIN, strlen(BEGIN)))
        return "it has the solution's markers";
    for (guint i = 0; i < answers->all->len; i++) {
        const Answer *answer = answers->all->pdata[i];
        if (strcmp(answer->path + strlen("solutions/"), file) != 0)
            continue;
        for (guint j = 0; j < answer->comments->len; j++)
            if (memmem(text, size, answer->comments->pdata[j], strlen(answer->comments->pdata[j])))
                return "it has one of the solution's comments";
        // No answer is this long, and reading one that is could take a while.
        g_autoptr(GHashTable) runs = runs_of(text, MIN(size, 1 << 16), NULL);
        if (holds_most_of(runs, answer->pieces->pdata[0], TELLING_IN_A_SUBMISSION))
            return "its code is the solution's, name for name";
    }
    return NULL;
}
