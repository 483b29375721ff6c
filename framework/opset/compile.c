#include "compile.h"

#include "cache.h"
#include "sandbox/sandbox.h"

#include <gradschool/error.h>

#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <unistd.h>

// A compiler that needs more than this has met a runaway macro or template.
enum { COMPILER_CPU_SECONDS = 60 };

enum { KEPT_DIAGNOSTIC_BYTES = 1 << 18 };

static void limit_compiler(void *seconds)
{
    setrlimit(RLIMIT_CPU, &(struct rlimit){*(int *)seconds, *(int *)seconds});
}

// Reads to the end, keeps the start, and closes the descriptor.
static char *read_diagnostics(int descriptor)
{
    GString *text = g_string_new(NULL);
    char bytes[4096];
    for (ssize_t count; (count = TEMP_FAILURE_RETRY(read(descriptor, bytes, sizeof bytes))) > 0;)
        if (text->len < KEPT_DIAGNOSTIC_BYTES)
            g_string_append_len(text, bytes, count);
    close(descriptor);
    return g_string_free(text, FALSE);
}

// Messages come in English with plain quotes, whatever the locale, so that they can be parsed.
static bool run_compiler(GPtrArray *command, const char *output, int seconds, CompilerRun *run)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_ptr_array_extend(arguments, command, NULL, NULL);
    g_ptr_array_add(arguments, "-o");
    g_ptr_array_add(arguments, (char *)output);
    g_ptr_array_add(arguments, NULL);
    if (gs_sandbox_cache())
        return gs_sandbox_run_compiler((const char **)arguments->pdata, seconds, run);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    g_autoptr(GError) error = NULL;
    GPid id = 0;
    int messages = -1;
    if (!g_spawn_async_with_pipes(NULL, (char **)arguments->pdata, environment,
                                  G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_DO_NOT_REAP_CHILD |
                                      G_SPAWN_CLOEXEC_PIPES,
                                  limit_compiler, &seconds, &id, NULL, NULL, &messages, &error))
        return gs_fail("%s", error->message);
    run->messages = read_diagnostics(messages);
    gs_wait_for_compiler(id, seconds, run);
    return true;
}

// Compiles into the cache entry. A file that is saved again meanwhile leaves `*stale` set and the
// entry empty, because the object may not be of the text that the entry stands for.
static bool compile_into(const char *entry, const char *source, GPtrArray *command, int seconds,
                         Compiled *compiled, bool *stale)
{
    g_autofree char *draft = gs_cache_draft(entry);
    CompilerRun run = {0};
    bool ok = draft && run_compiler(command, draft, seconds, &run);
    compiled->diagnostics = run.messages;
    compiled->cpu_seconds = run.cpu_seconds;
    g_autofree char *entry_now = ok ? gs_cache_entry(source, command) : NULL;
    ok = entry_now != NULL;
    *stale = ok && strcmp(entry, entry_now) != 0;
    if (ok && run.succeeded && !*stale)
        ok = gs_cache_store(entry, draft, compiled);
    if (draft)
        g_unlink(draft);
    return ok;
}

bool gs_compile(const char *source, Target target, Compiled *compiled)
{
    return gs_compile_within(source, target, COMPILER_CPU_SECONDS, compiled);
}

bool gs_compile_within(const char *source, Target target, int cpu_seconds, Compiled *compiled)
{
    *compiled = (Compiled){0};
    g_autoptr(GPtrArray) command = gs_compile_command(source, target);
    if (!command)
        return false;
    for (bool stale = true; stale;) {
        gs_compiled_clear(compiled);
        g_autofree char *entry = gs_cache_entry(source, command);
        if (!entry)
            return false;
        if (gs_cache_fetch(entry, compiled))
            return true;
        if (!compile_into(entry, source, command, cpu_seconds, compiled, &stale)) {
            gs_compiled_clear(compiled);
            return false;
        }
    }
    return true;
}

void gs_compiled_clear(Compiled *compiled)
{
    g_free(compiled->object);
    g_free(compiled->diagnostics);
    *compiled = (Compiled){0};
}
