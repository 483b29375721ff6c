// The lessons' questions that an assignment sets, and the file in which students answer them.
// Each text that is returned is to be freed with g_free.
#ifndef COURSE_QUESTIONS_H
#define COURSE_QUESTIONS_H

#include "course.h"

// As its lesson asks it, and as solutions/answers/ answers it. Each returns NULL after gs_fail.
char *gs_question_text(const Course *course, const Question *question);
char *gs_question_model_answer(const Course *course, const Question *question);

// The file's path in a student's repository.
char *gs_questions_path(const Assignment *assignment);

// The file as it is handed out. Returns NULL after gs_fail.
char *gs_questions_starter(const Course *course, const Assignment *assignment);

// What a student wrote under the question's heading, which may be "". NULL if it has no heading.
char *gs_question_answer_in(const Course *course, const Question *question, const char *file_text);

#endif
