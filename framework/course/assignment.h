// What the manifest's reader needs to build assignments.
#ifndef COURSE_ASSIGNMENT_H
#define COURSE_ASSIGNMENT_H

#include "course.h"

// The exercises that any of the words stands for, in the course's order; or NULL after gs_fail.
GPtrArray *gs_course_select(const Course *course, const GPtrArray *words);

// For the course's last assignment so far. False, after gs_fail, if it cannot be done with what it
// sets and gives, or if its answers are out by the time that it is.
bool gs_assignment_is_sound(const Course *course, const Assignment *assignment);

// With no exercises, and the policy still to be read.
Assignment *gs_assignment_new(void);
Assignment *gs_assignment_of_everything(const Course *course);
void gs_assignment_free(Assignment *assignment);

// `pairs` are each question's name and points, as the manifest has them.
bool gs_assignment_set_questions(const Course *course, Assignment *assignment,
                                 const GPtrArray *pairs);

// A number of points, or a weight. `owner` is whose it is, for the message.
bool gs_read_points(const char *text, const char *owner, double *points);

#endif
