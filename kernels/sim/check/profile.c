// Sums the sites' counters into the call's, and into a profile by kernel and line.
#include "../source_line.h"
#include "site.h"

#include <string.h>

GsSimCounters launch_counters;
bool is_profiling;

typedef struct {
    const char *file; // interned
    int line;
    GsSimCounters counters;
} Line;

typedef struct {
    const void *function;
    const char *name; // interned
    GsSimCounters counters;
    GHashTable *sites; // code address to GsSimCounters
} Kernel;

static GArray *kernels;

// Every field but the last two is a sum.
static void add_counters(GsSimCounters *total, const GsSimCounters *part)
{
    uint64_t sums[sizeof *total / sizeof(uint64_t)], terms[G_N_ELEMENTS(sums)];
    uint64_t most = MAX(total->most_accesses_by_one_thread, part->most_accesses_by_one_thread);
    uint64_t most_local = MAX(total->most_local_bytes, part->most_local_bytes);
    memcpy(sums, total, sizeof sums);
    memcpy(terms, part, sizeof terms);
    for (size_t i = 0; i < G_N_ELEMENTS(sums); i++)
        sums[i] += terms[i];
    memcpy(total, sums, sizeof sums);
    total->most_accesses_by_one_thread = most;
    total->most_local_bytes = most_local;
}

void count_barrier(const void *origin, uint64_t launch)
{
    find_site(origin, launch)->counters.barriers++;
}

void count_block(void)
{
    for (guint i = 0; is_profiling && i < launch_sites->len; i++) {
        Site *site = launch_sites->pdata[i];
        uint64_t *most = &site->counters.most_accesses_by_one_thread;
        for (int rank = 0; rank < MOST_THREADS; rank++)
            *most = MAX(*most, site->thread_counts[rank]);
        memset(site->thread_counts, 0, MOST_THREADS * sizeof *site->thread_counts);
    }
}

static Kernel *kernel_of(const GsSimKernel *launched)
{
    for (guint i = 0; i < kernels->len; i++)
        if (g_array_index(kernels, Kernel, i).function == launched->function)
            return &g_array_index(kernels, Kernel, i);
    Kernel kernel = {launched->function,
                     g_intern_string(launched->name),
                     {0},
                     g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_array_append_val(kernels, kernel);
    return &g_array_index(kernels, Kernel, kernels->len - 1);
}

void count_launch(const Launch *launch)
{
    count_block();
    Kernel *kernel = is_profiling ? kernel_of(&launch->kernel) : NULL;
    for (guint i = 0; i < launch_sites->len; i++) {
        const Site *site = launch_sites->pdata[i];
        add_counters(&launch_counters, &site->counters);
        if (kernel && !g_hash_table_contains(kernel->sites, site->origin))
            g_hash_table_insert(kernel->sites, (void *)site->origin, g_new0(GsSimCounters, 1));
        if (kernel)
            add_counters(g_hash_table_lookup(kernel->sites, site->origin), &site->counters);
    }
    add_counters(&checking.counters, &launch_counters);
    if (kernel) {
        launch_counters.launches = 1;
        launch_counters.blocks = volume(launch->grid);
        launch_counters.threads = volume(launch->grid) * volume(launch->block);
        add_counters(&kernel->counters, &launch_counters);
    }
    launch_counters = (GsSimCounters){0};
}

static void clear_kernel(void *kernel)
{
    g_hash_table_unref(((Kernel *)kernel)->sites);
}

void start_profile(void)
{
    LOCK_RUNTIME();
    g_clear_pointer(&kernels, g_array_unref);
    kernels = g_array_new(FALSE, FALSE, sizeof(Kernel));
    g_array_set_clear_func(kernels, clear_kernel);
    is_profiling = true;
}

static int compare_lines(const void *first, const void *second)
{
    const Line *a = first, *b = second;
    return a->file == b->file ? a->line - b->line : strcmp(a->file, b->file);
}

// In order. The busiest thread of a line is taken to be the busiest at each of its sites.
static GArray *lines_of(const Kernel *kernel)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));
    GHashTableIter sites;
    g_hash_table_iter_init(&sites, kernel->sites);
    for (void *origin, *counters; g_hash_table_iter_next(&sites, &origin, &counters);) {
        GsSourceLine where;
        if (gs_source_line_at(origin, &where))
            g_array_append_vals(
                lines, &(Line){g_intern_string(where.file), where.line, *(GsSimCounters *)counters},
                1);
    }
    g_array_sort(lines, compare_lines);
    for (guint i = lines->len; i-- > 1;) {
        Line *line = &g_array_index(lines, Line, i), *before = line - 1;
        if (compare_lines(before, line) != 0)
            continue;
        line->counters.most_accesses_by_one_thread += before->counters.most_accesses_by_one_thread;
        add_counters(&before->counters, &line->counters);
        g_array_remove_index(lines, i);
    }
    return lines;
}

void read_profile(GsSimProfileHandler *handler, void *context)
{
    LOCK_RUNTIME();
    for (guint i = 0; kernels && i < kernels->len; i++) {
        const Kernel *kernel = &g_array_index(kernels, Kernel, i);
        GsSourceLine where;
        gs_source_line_at(kernel->function, &where);
        handler(kernel->name, where.file, 0, &kernel->counters, context);
        g_autoptr(GArray) lines = lines_of(kernel);
        for (guint j = 0; j < lines->len; j++) {
            const Line *line = &g_array_index(lines, Line, j);
            handler(kernel->name, line->file, line->line, &line->counters, context);
        }
    }
}
