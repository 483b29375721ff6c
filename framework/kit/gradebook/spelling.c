#include "spelling.h"

#include <string.h>

static char *folded(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1), *lower = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(lower, -1, G_NORMALIZE_NFKD);
}

// The words, with one space after each.
static char *words_of(const char *name)
{
    g_autofree char *plain = folded(name);
    GString *words = g_string_new(NULL);
    for (const char *at = plain;; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (g_unichar_isalnum(letter))
            g_string_append_unichar(words, letter);
        else if (!g_unichar_ismark(letter) && words->len > 0 && words->str[words->len - 1] != ' ')
            g_string_append_c(words, ' ');
        if (!letter)
            return g_string_free(words, FALSE);
    }
}

char *gs_name_squeezed(const char *name, bool parts_numbers)
{
    char *words = words_of(name), *end = words;
    for (const char *at = words; *at; at++)
        if (*at != ' ' || (parts_numbers && g_ascii_isdigit(end[-1]) && g_ascii_isdigit(at[1])))
            *end++ = *at;
    *end = '\0';
    return words;
}

bool gs_names_agree(const char *a, const char *b)
{
    if (!*a || strlen(a) != strlen(b))
        return false;
    g_autofree char *twice = g_strconcat(a, a, NULL);
    return strstr(twice, b);
}

bool gs_names_overlap(const char *a, const char *b)
{
    g_autofree char *a_words = g_strchomp(words_of(a)), *b_words = g_strchomp(words_of(b));
    bool a_is_shorter = strlen(a_words) < strlen(b_words);
    g_auto(GStrv) shorter = g_strsplit(a_is_shorter ? a_words : b_words, " ", -1);
    g_auto(GStrv) longer = g_strsplit(a_is_shorter ? b_words : a_words, " ", -1);
    for (char **word = shorter; *word; word++)
        if (!g_strv_contains((const char *const *)longer, *word))
            return false;
    return g_strv_length(shorter) >= 2;
}

bool gs_same_text(const char *a, const char *b)
{
    if (g_str_is_ascii(a) && g_str_is_ascii(b))
        return g_ascii_strcasecmp(a, b) == 0;
    g_autofree char *first = folded(a), *second = folded(b);
    return strcmp(first, second) == 0;
}
