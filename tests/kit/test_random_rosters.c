// Seeded random rosters and downloads. Each run may be refused, and a student may go without a
// mark, but a mark is never in another's row or column. Nothing is compiled: each work's one file
// holds its mark.
#include "kit/gradebook/output.h"
#include "tests/support/support.h"

#include "base/files.h"

#include <gradschool/error.h>

enum { CLASSES = 400, MAX_PEOPLE = 7 };

typedef enum { CANVAS, MOODLE, MOODLE_GROUPS, CLONES, LAYOUTS } Layout;

// All numbers come from one small range, so that those of different kinds overlap.
typedef struct {
    const char *given, *family;
    int id, other_id, group;
    bool is_enrolled, hands_in;
} Person;

typedef struct {
    GRand *dice;
    Layout layout;
    Person people[MAX_PEOPLE];
    int count, group_ids[MAX_PEOPLE];
    GPtrArray *headings; // In the roster's order.
} Draw;

static const char *const GIVEN[] = {"Ann", "Mary-Ann", "Bo", "Zoë", "Lee", "Di", "Joann"};
static const char *const FAMILY[] = {"Lee", "Wu", "Oh"};

// Each layout's own columns, in order; then those that may be added to any.
static const char *const COLUMNS[][9] = {
    [CANVAS] = {"Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (3)", "One (4)"},
    [MOODLE] = {"Identifier", "Full name", "Email address", "Status", "Grade", "Maximum grade"},
    [MOODLE_GROUPS] = {"Identifier", "Full name", "Status", "Group", "Grade", "Maximum grade"},
    [CLONES] = {"name", "email", "login"},
    [LAYOUTS] = {"partner", "Partner email", "binôme", "ID number", "Tutor", "Seat"},
};

static bool chance(const Draw *draw, int percent)
{
    return g_rand_int_range(draw->dice, 0, 100) < percent;
}

static void shuffle(GRand *dice, int *numbers)
{
    for (int i = 0; i < MAX_PEOPLE; i++) {
        int j = g_rand_int_range(dice, 0, i + 1);
        numbers[i] = numbers[j];
        numbers[j] = i;
    }
}

static void draw_people(Draw *draw)
{
    int ids[MAX_PEOPLE] = {0}, others[MAX_PEOPLE] = {0}, names[MAX_PEOPLE] = {0};
    shuffle(draw->dice, ids);
    shuffle(draw->dice, others);
    shuffle(draw->dice, names);
    shuffle(draw->dice, draw->group_ids);
    draw->count = g_rand_int_range(draw->dice, 2, MAX_PEOPLE + 1);
    for (int i = 0; i < draw->count; i++)
        draw->people[i] = (Person){GIVEN[names[i]],
                                   FAMILY[g_rand_int_range(draw->dice, 0, G_N_ELEMENTS(FAMILY))],
                                   10 + ids[i],
                                   10 + others[i],
                                   g_rand_int_range(draw->dice, 0, 3),
                                   chance(draw, 90),
                                   i == 0 || chance(draw, 80)};
}

static void draw_columns(Draw *draw)
{
    GPtrArray *headings = draw->headings;
    for (const char *const *heading = COLUMNS[draw->layout]; *heading; heading++)
        if (chance(draw, 88))
            g_ptr_array_add(headings, (void *)*heading);
    for (const char *const *heading = COLUMNS[LAYOUTS]; *heading; heading++)
        if (chance(draw, 20))
            g_ptr_array_insert(headings, g_rand_int_range(draw->dice, 0, (int)headings->len + 1),
                               (void *)*heading);
    for (int i = chance(draw, 40) ? (int)headings->len : 0; i > 1; i--)
        g_ptr_array_add(headings,
                        g_ptr_array_steal_index(headings, g_rand_int_range(draw->dice, 0, i)));
}

static const char *login_of(const Person *person)
{
    g_autofree char *login = g_ascii_strdown(person->given, -1);
    return formatted("%s", login);
}

static const char *cell_of(const Draw *draw, int index, const char *heading)
{
    const Person *person = &draw->people[index], *next = &draw->people[(index + 1) % draw->count];
    const char *name = formatted("%s %s", person->given, person->family);
    const char *address = formatted("%s@example.edu", login_of(person));
    const char *cells[][2] = {
        {"Student", formatted("\"%s, %s\"", person->family, person->given)},
        {"Full name", name},
        {"name", name},
        {"ID", formatted("%d", person->id)},
        {"Identifier", formatted("Participant %d", person->id)},
        {"SIS User ID", formatted("%d", person->other_id)},
        {"ID number", formatted("%d", person->other_id)},
        {"Seat", formatted("%d", next->id)},
        {"SIS Login ID", login_of(person)},
        {"login", login_of(person)},
        {"email", address},
        {"Email address", address},
        {"Group", formatted("Team %d", 10 + person->group)},
        {"Maximum grade", "100.00"},
        {"partner", login_of(next)},
        {"binôme", login_of(next)},
        {"Partner email", formatted("%s@example.edu", login_of(next))},
        {"Tutor", formatted("%s %s", next->given, next->family)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        if (strcmp(cells[i][0], heading) == 0)
            return cells[i][1];
    return "";
}

// In percent. A group has handed in if its number is even.
static const char *mark_of(const Draw *draw, int index)
{
    const Person *person = &draw->people[index];
    if (draw->layout == MOODLE_GROUPS)
        return person->group % 2 == 0 ? formatted("%d", 50 + person->group) : "";
    return person->hands_in ? formatted("%d", 60 + index) : "";
}

static void write_download(const Draw *draw)
{
    for (int i = 0; i < draw->count; i++) {
        const Person *person = &draw->people[i];
        const char *paths[] = {
            [CANVAS] = formatted("%s%s_%d_%d_add.c", person->family, login_of(person), person->id,
                                 person->other_id),
            [MOODLE] = formatted("%s %s_%d_assignsubmission_file/add.c", person->given,
                                 person->family, person->id),
            [MOODLE_GROUPS] = formatted("Team %d_%d_assignsubmission_file/add.c",
                                        10 + person->group, 10 + draw->group_ids[person->group]),
            [CLONES] = formatted("one-%s/add.c", login_of(person)),
        };
        if (*mark_of(draw, i))
            write_scratch(formatted("class/in/%s", paths[draw->layout]), mark_of(draw, i));
    }
}

static void write_roster(const Draw *draw)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int row = -2; row < draw->count; row++) {
        if (row == -1 ? draw->layout != CANVAS : row >= 0 && !draw->people[row].is_enrolled)
            continue;
        for (guint i = 0; i < draw->headings->len; i++) {
            const char *heading = draw->headings->pdata[i], *cell = heading;
            if (row >= 0)
                cell = cell_of(draw, row, heading);
            else if (row == -1 && strcmp(heading, "Student") == 0)
                cell = "    Points Possible";
            else if (row == -1)
                cell = strchr(heading, '(') ? "100.00" : "";
            g_string_append_printf(text, "%s,", cell);
        }
        g_string_append_printf(text, row == -2 ? "Truth\n" : row == -1 ? "\n" : "#%d\n", row);
    }
    write_scratch("class/export.csv", text->str);
}

static bool fill_in(Class *class)
{
    gs_class_start(class);
    if (!gs_output_open(class) ||
        !gs_class_collect(class, scratch("class/in"), SITE_UNKNOWN, scratch("class/export.csv")) ||
        !gs_class_match(class, NULL) ||
        !gs_roster_choose_column(&class->roster, "one", NULL, false))
        return false;
    class->out_of = class->roster.maximum > 0 ? class->roster.maximum : 100;
    for (guint i = 0; i < class->students->len; i++) {
        Student *student = class->students->pdata[i];
        student->has_mark = student->work != NULL;
        if (student->work) {
            const Entry *entry = student->work->entries->pdata[0];
            student->mark = g_ascii_strtod(read_file(entry->disk_path), NULL) / 100;
        }
    }
    return gs_import_write(class);
}

// Returns the number of marks.
static int check_import(const Draw *draw, int seed)
{
    g_autoptr(Sheet) sheet = gs_sheet_read(scratch("class/out/import.csv"));
    const char *story = formatted("seed %d:\n%s", seed, read_file(scratch("class/out/import.csv")));
    int marks = 0;
    for (int row = 1; row < gs_sheet_rows(sheet); row++) {
        const char *truth = gs_sheet_under(sheet, row, "Truth");
        int index = *truth ? (int)g_ascii_strtoll(truth + 1, NULL, 10) : -1;
        for (int column = 0; index >= 0 && column < gs_sheet_columns(sheet); column++) {
            const char *heading = gs_sheet_cell(sheet, 0, column);
            const char *cell = gs_sheet_cell(sheet, row, column);
            if (g_strv_contains((const char *[]){"One (4)", "Grade", "one", NULL}, heading)) {
                cr_assert(!*cell || strcmp(cell, mark_of(draw, index)) == 0, "%s", story);
                marks += *cell != '\0';
            } else if (strcmp(heading, "Truth") != 0 && strcmp(heading, "Student") != 0) {
                cr_assert_str_eq(cell, cell_of(draw, index, heading), "%s", story);
            }
        }
    }
    return marks;
}

Test(random_rosters, never_give_a_mark_to_the_wrong_row)
{
    Exercise exercise = {.points = 1};
    g_autoptr(GPtrArray) exercises = g_ptr_array_new(), none = g_ptr_array_new();
    g_autoptr(GArray) questions = g_array_new(FALSE, FALSE, sizeof(Question));
    g_ptr_array_add(exercises, &exercise);
    Assignment assignment = {"one", exercises, .extra_credit = none, .questions = questions};
    int filled[LAYOUTS] = {0};
    for (int seed = 0; seed < CLASSES; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(GPtrArray) headings = g_ptr_array_new();
        Draw draw = {dice, seed % LAYOUTS, .headings = headings};
        draw_people(&draw);
        draw_columns(&draw);
        gs_remove_folder(scratch("class"));
        write_download(&draw);
        write_roster(&draw);
        g_auto(Class) class = {.grading.assignment = &assignment, .out = scratch("class/out")};
        if (fill_in(&class))
            filled[draw.layout] += check_import(&draw, seed) > 0;
    }
    // Refusing everything would pass too.
    for (Layout layout = 0; layout < LAYOUTS; layout++)
        cr_expect_gt(filled[layout], CLASSES / LAYOUTS / 2, "layout %d: %d", layout,
                     filled[layout]);
}
