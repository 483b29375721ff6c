// The numbers that an exercise's marks ask for, which a course may set for itself.
#ifndef CHECK_GOALS_H
#define CHECK_GOALS_H

enum { MAX_GOALS = 4 };

typedef struct {
    const char *name; // As course.yaml spells it; NULL after the last.
    double value;
} Goal;

// An exercise's goals keep their order, so the code that judges it takes them by their place.
typedef struct {
    Goal each[MAX_GOALS];
} Goals;

#endif
