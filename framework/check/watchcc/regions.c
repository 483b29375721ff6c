// Works out how many parallel regions each function can reach, so that the search for races knows
// when it has seen them all. The object exports each answer as a name: gs.regions.FUNCTION.COUNT.
#include "watchcc.h"

// A function, or a variable that may point to one.
typedef struct {
    int regions;
    GString *text;
} Definition;

static void free_definition(void *definition)
{
    g_string_free(((Definition *)definition)->text, TRUE);
    g_free(definition);
}

static int regions_from(GHashTable *definitions, const char *name, GHashTable *seen)
{
    Definition *definition = g_hash_table_lookup(definitions, name);
    if (!definition || !g_hash_table_add(seen, definition))
        return 0;
    int regions = definition->regions;
    g_auto(GStrv) words = g_strsplit_set(definition->text->str, " \t,()@:+*$[]", -1);
    for (char **word = words; *word; word++)
        regions += regions_from(definitions, *word, seen);
    return regions;
}

void append_region_counts(GString *assembly, char **lines)
{
    g_autoptr(GHashTable) definitions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_definition);
    g_autoptr(GPtrArray) exported = g_ptr_array_new();
    for (Definition *open = NULL; *lines; lines++) {
        const char *line = *lines;
        if (matches(line, "^\\w[\\w.]*:$")) {
            open = g_new(Definition, 1);
            *open = (Definition){0, g_string_new(NULL)};
            g_hash_table_insert(definitions, g_strndup(line, strlen(line) - 1), open);
        } else if (matches(line, "^\t\\.globa?l\t\\w+$")) {
            g_ptr_array_add(exported, strrchr(line, '\t') + 1);
        } else if (g_str_has_prefix(line, ".Letext")) { // The debugger's tables name everything.
            open = NULL;
        } else if (open && matches(line, "^\t([a-z]|\\.quad|\\.xword)")) {
            open->regions += strstr(line, "GOMP_parallel") != NULL;
            g_string_append(open->text, line);
        }
    }
    for (guint i = 0; i < exported->len; i++) {
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        g_autofree char *name =
            g_strdup_printf("gs.regions.%s.%d", (char *)exported->pdata[i],
                            regions_from(definitions, exported->pdata[i], seen));
        g_string_append_printf(assembly, "\t.data\n\t.globl %s\n%s:\n", name, name);
    }
}
