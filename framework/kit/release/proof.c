// Uses a release as a student and a grader would, far from the instructor's clone.
#include "release.h"

#include "base/files.h"
#include "sandbox/sandbox.h"

#include <gradschool/error.h>

#include <sys/wait.h>

enum { SHOWN_BYTES = 2000 };

static const char *tail_of(const char *text)
{
    return text + (strlen(text) > SHOWN_BYTES ? strlen(text) - SHOWN_BYTES : 0);
}

bool gs_run(const char *folder, const char *const *arguments, char **output, bool any_status)
{
    // Called from make or from a git hook, we must not pass on which build or repository that is.
    g_auto(GStrv) environment = g_get_environ();
    for (const char **name =
             (const char *[]){"MAKEFLAGS", "MAKELEVEL", "MFLAGS", "BUILD", "INSTRUMENT", "GIT_DIR",
                              "GIT_INDEX_FILE", "GIT_WORK_TREE", NULL};
         *name; name++)
        environment = g_environ_unsetenv(environment, *name);
    g_autofree char *printed = NULL, *complaints = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, (char **)arguments, environment, G_SPAWN_SEARCH_PATH, NULL, NULL,
                      &printed, &complaints, &status, &error))
        return gs_fail("%s", error->message);
    if (status != 0 && !any_status) {
        g_autofree char *command = g_strjoinv(" ", (char **)arguments);
        return gs_fail("`%s` failed:\n%s", command,
                       tail_of(g_strchomp(*complaints ? complaints : printed)));
    }
    if (output)
        *output = g_steal_pointer(&printed);
    return true;
}

// Every exercise of the assignment must get that status, and all of its points or none.
static bool all_get(const Release *release, const char *copy, const char *status)
{
    // Our own files need no confinement. But where it can be had, they are tried under it.
    g_autoptr(Sandbox) sandbox = gs_sandbox_new(false);
    g_autofree char *output = NULL;
    if (!gs_run(copy,
                (const char *[]){"build/gradschool", sandbox ? "grade" : "check", "--json",
                                 sandbox ? "." : NULL, NULL},
                &output, true))
        return false;
    g_autoptr(json_t) result = json_loads(output, 0, NULL);
    if (*text_at(result, "error"))
        return gs_fail("%s", text_at(result, "error"));
    guint seen = 0;
    FOR_EACH (exercise, result, "exercises") {
        const char *name = text_at(exercise, "name");
        if (!json_object_get(json_object_get(release->grading.configuration, "exercises"), name))
            continue;
        double due = strcmp(status, "pass") == 0 ? number_at(exercise, "max_score") : 0;
        if (!has_status(exercise, status) || number_at(exercise, "score") != due)
            return gs_fail(
                "%s is '%s' with %g points, and should be '%s' with %g. %s", name,
                text_at(exercise, "status"), number_at(exercise, "score"), status, due,
                text_at(json_array_get(json_object_get(exercise, "findings"), 0), "message"));
        seen++;
    }
    return seen == release->grading.assignment->exercises->len ||
           gs_fail("the student's copy does not grade all of the assignment");
}

static bool put_in_solutions(const Release *release, const char *copy)
{
    g_autoptr(GTree) tree = gs_tree_new();
    const GPtrArray *exercises = release->grading.assignment->exercises;
    for (guint i = 0; i < exercises->len; i++) {
        const char *file = ((Exercise *)exercises->pdata[i])->file;
        g_autofree char *path = g_build_filename("exercises", file, NULL);
        g_autofree char *source =
            g_build_filename(release->grading.course->root, "solutions", file, NULL);
        if (!gs_tree_add_file(tree, path, source))
            return false;
    }
    return gs_tree_write_folder(tree, copy);
}

static bool prove_in(const Release *release, const char *copy, void (*announce)(const char *))
{
    announce("The student's copy builds by itself");
    if (!gs_tree_write_folder(release->handout, copy) ||
        !gs_run(copy, (const char *[]){"make", "NVCC=", NULL}, NULL, false))
        return false;
    announce("The starters score 0");
    if (!all_get(release, copy, "todo"))
        return false;
    announce("The solutions score full marks");
    if (!put_in_solutions(release, copy) || !all_get(release, copy, "pass"))
        return false;
    announce("Its Criterion tests pass on the solutions");
    return gs_run(copy, (const char *[]){"make", "NVCC=", "test", NULL}, NULL, false);
}

bool gs_release_prove(const Release *release, void (*announce)(const char *step))
{
    g_autofree char *copy = gs_temporary_folder();
    if (!copy)
        return false;
    bool proven = prove_in(release, copy, announce);
    gs_remove_folder(copy);
    return proven || gs_fail("the release is not sound: %s", gs_error());
}
