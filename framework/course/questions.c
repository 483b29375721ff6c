#include "questions.h"

#include "base/files.h"

#include <gradschool/error.h>

static const GRegexCompileFlags BY_LINES = G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_CASELESS;

// "## Question 1.2 (3 points)", and what a student may make of it, as "Q1.2:" or "## 1.2". A
// sentence that begins "Question 1.2 shows" is none.
static const char HEADING[] = "^(?:#+[* ]*(?:Q(?:uestion)? *)?|"
                              "[* \\t]*Q(?:uestion)? *(?=\\d+\\.\\d+[ \\t]*(?:[.:()*]|$)))"
                              "(\\d+\\.\\d+)(?:[.:)* ]*\\([\\d.]+ points?\\))?[.:)*]*";

// The text of a numbered item, from the line that `start` matches on.
static char *read_item(const char *path, const char *start, int number)
{
    g_autoptr(GBytes) bytes = gs_read_file(path);
    if (!bytes)
        return NULL;
    g_autofree char *pattern =
        g_strdup_printf("%s(?:(?!^#).*\\n)*?^%d\\. +(.*(?:\\n(?: .*|\\r?$))*)", start, number);
    g_autoptr(GRegex) item = g_regex_new(pattern, BY_LINES | G_REGEX_NEWLINE_LF, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(item, g_bytes_get_data(bytes, NULL), 0, &match)) {
        gs_fail("%s has no question %d", path, number);
        return NULL;
    }
    g_autofree char *indented = g_match_info_fetch(match, 1);
    g_autoptr(GRegex) indent = g_regex_new("^ {1,3}|\\r", BY_LINES, 0, NULL);
    return g_strstrip(g_regex_replace_literal(indent, indented, -1, 0, "", 0, NULL));
}

char *gs_question_text(const Course *course, const Question *question)
{
    g_autofree char *path = g_build_filename(course->root, question->unit->lesson, NULL);
    return read_item(path, "^#+ Questions.*\\n", question->number);
}

char *gs_question_model_answer(const Course *course, const Question *question)
{
    g_autofree char *name = g_path_get_basename(question->unit->lesson);
    g_autofree char *path = g_build_filename(course->root, "solutions/answers", name, NULL);
    return read_item(path, "", question->number);
}

char *gs_questions_path(const Assignment *assignment)
{
    return g_strdup_printf("written/answers-%s.md", assignment->name);
}

char *gs_questions_starter(const Course *course, const Assignment *assignment)
{
    g_autoptr(GString) file = g_string_new(NULL);
    g_string_printf(file,
                    "# Written answers: %s\n\nWrite each answer below its question, keep the "
                    "headings, and hand this file in with your code.\nIf an answer needs a "
                    "drawing, hand in a PDF as well, and say so here.\n",
                    assignment->name);
    for (guint i = 0; i < assignment->questions->len; i++) {
        const Question *question = &g_array_index(assignment->questions, Question, i);
        g_autofree char *text = gs_question_text(course, question);
        if (!text)
            return NULL;
        g_autoptr(GString) quoted = g_string_new(text);
        g_string_replace(quoted, "\n", "\n> ", 0);
        g_string_append_printf(file, "\n## Question %s (%g point%s)\n\n> %s\n\n\n", question->name,
                               question->points, question->points == 1 ? "" : "s", quoted->str);
    }
    return g_string_free(g_steal_pointer(&file), FALSE);
}

// A quoted line that is the student's own stays.
static char *without_question(const char *section, const char *question)
{
    g_auto(GStrv) lines = g_strsplit(section, "\n", -1);
    GString *answer = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        g_autofree char *quoted = **line == '>' ? g_strstrip(g_strdup(*line + 1)) : NULL;
        if (!quoted || !question || !strstr(question, quoted))
            g_string_append_printf(answer, "%s\n", *line);
    }
    return g_strstrip(g_string_free(answer, FALSE));
}

char *gs_question_answer_in(const Course *course, const Question *question, const char *file_text)
{
    g_autoptr(GRegex) heading = g_regex_new(HEADING, BY_LINES, 0, NULL);
    g_autoptr(GString) text = g_string_new(file_text);
    g_string_replace(text, "\u00a0", " ", 0);
    // The pieces are what precedes the first heading, and then each one's number and section.
    g_auto(GStrv) pieces = g_regex_split(heading, text->str, 0);
    g_autoptr(GString) sections = NULL;
    for (guint i = 1, count = g_strv_length(pieces); i < count; i += 2) {
        if (strcmp(pieces[i], question->name) != 0)
            continue;
        sections = sections ? sections : g_string_new(NULL);
        g_string_append(sections, i + 1 < count ? pieces[i + 1] : "");
    }
    g_autofree char *asked = sections ? gs_question_text(course, question) : NULL;
    return sections ? without_question(sections->str, asked) : NULL;
}
