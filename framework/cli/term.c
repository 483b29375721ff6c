// gradschool term: sums the gradebooks of a term's assignments by weight.
#include "kit/gradebook/term.h"
#include "cli.h"

static bool any_is_pending(const json_t *term)
{
    FOR_EACH (student, term, "students")
        FOR_EACH (assignment, term, "assignments")
            if (!strcmp(text_at(json_object_get(student, "marks"), text_at(assignment, "name")),
                        "pending"))
                return true;
    return false;
}

int command_term(int argc, char **argv)
{
    g_autofree char *manifest = NULL;
    const GOptionEntry entries[] = {OPTION_COURSE(manifest), {0}};
    if (!cli_parse(&argc, &argv, "DIR...",
                   "Sum the gradebooks' marks by weight, and print them as CSV.", entries))
        return EXIT_MISUSE;
    if (argc < 2)
        return cli_misuse("name the folder that gradebook wrote for each assignment");
    g_autoptr(Course) course = gs_course_load(manifest);
    g_autoptr(json_t) term = course ? gs_term_sum(course, argv + 1) : NULL;
    if (!term)
        return cli_failed();
    if (common.json) {
        cli_print_json(json_incref(term));
    } else {
        g_autofree char *table = gs_term_csv(term);
        fputs(table, stdout);
        FOR_EACH (note, term, "notes")
            fprintf(stderr, "%s\n", json_string_value(note));
    }
    return any_is_pending(term) ? EXIT_FAILED : EXIT_SUCCESS;
}
