// How a student's files are found, and when there is no mark because they could not be read.
#include "kit.h"

#include "base/home.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <unistd.h>

#define assert_unread(run)                                                                         \
    cr_assert(has_status((run).json, "error") &&                                                   \
                  json_is_true(json_object_get((run).json, "unread")),                             \
              "expected no mark in:\n%s", (run).out)

static const char *path_used(Finished run, const char *exercise)
{
    return text_at(json_object_get(json_object_get(run.json, "files"), exercise), "path");
}

static const char *starter(const char *file)
{
    g_autofree char *folder = gs_home_path("share/gradschool/starters");
    return read_file(formatted("%s/%s", folder, file));
}

Test(submission, finds_files_however_they_were_nested_or_saved)
{
    g_autoptr(GString) windows = g_string_new(formatted("\xef\xbb\xbf%s", answer("cpu/add.c")));
    g_string_replace(windows, "\n", "\r\n", 0);
    write_scratch("inner/my work\\Add (1).C", windows->str);
    write_scratch("inner/__MACOSX/cpu/add.c", "rubbish");
    write_scratch("outer/._relu.c", "rubbish");
    gsize size = 0;
    g_autofree char *wide =
        g_convert(answer("cpu/relu.c"), -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    cr_assert(g_file_set_contents(scratch("outer/relu.c.txt"), wide, (gssize)size, NULL));
    zip_of("inner", "outer/inner.zip");
    Finished run = GRADE("two", zip_of("outer", "all.zip"), "--json");
    assert_score(run, 10);
    cr_assert_eq(run.status, 0);
    cr_assert_str_eq(path_used(run, "cpu/add"), "all.zip/inner.zip/my work/Add (1).C");
    cr_assert_eq(json_array_size(json_object_get(run.json, "remarks")), 0);
}

Test(submission, takes_no_namesake_from_the_handout)
{
    write_scratch("clone/exercises/cpu/add.c", starter("cpu/add.c"));
    write_scratch("clone/given/cpu/add.c", answer("cpu/add.c"));
    write_scratch("clone/solutions/cpu/add.c", answer("cpu/add.c"));
    write_scratch("clone/.gradschool/backups/cpu/add.c", answer("cpu/add.c"));
    assert_score(GRADE("two", scratch("clone"), "--json"), 0);
    assert_score(GRADE("one", zip_of("clone", "clone.zip"), "--json"), 0);
}

Test(submission, a_link_is_not_followed_and_gets_no_mark)
{
    write_scratch("work/relu.c", answer("cpu/relu.c"));
    cr_assert_eq(symlink(write_scratch("other/add.c", answer("cpu/add.c")), scratch("work/add.c")),
                 0);
    for (const char **work = (const char *[]){scratch("work"), zip_of("work", "work.zip"), NULL};
         *work; work++) {
        Finished run = GRADE("two", *work, "--json");
        assert_unread(run);
        assert_contains(run.err, "add.c was not used: it is a link");
        cr_assert_eq(number_at(run.json, "score"), 6);
    }
    write_scratch("work/src/add.c", answer("cpu/add.c"));
    write_scratch("work/relu.c", starter("cpu/relu.c"));
    assert_score(GRADE("two", scratch("work"), "--json"), 4);
}

Test(submission, says_which_of_several_files_it_chose)
{
    write_scratch("work/exercises/cpu/add.c", starter("cpu/add.c"));
    write_scratch("work/add.c", answer("cpu/add.c"));
    write_scratch("work/old/add.c", "rubbish");
    Finished run = GRADE("one", scratch("work"), "--json");
    assert_score(run, 2);
    assert_contains(run.out, "exercises/cpu/add.c is untouched, so add.c was graded");
    assert_contains(run.out, "and not old/add.c");
}

Test(submission, knows_a_misnamed_file_by_its_opening_comment)
{
    write_scratch("work/exercises/cpu/add.c", starter("cpu/add.c"));
    write_scratch("work/exercises/cpu/My Add (final).cpp", answer("cpu/add.c"));
    write_scratch("work/relu.c", answer("cpu/relu.c"));
    write_scratch("work/exercises/cpu/relu_try.c", starter("cpu/relu.c"));
    assert_score(GRADE("two", zip_of("work", "work.zip"), "--json"), 10);

    write_scratch("bare/add.c", answer("cpu/add.c"));
    write_scratch("bare/rleu.c", strstr(answer("cpu/relu.c"), "#include"));
    assert_contains(GRADE("two", scratch("bare")).out, "and so not graded: rleu.c.");
    assert_lacks(GRADE("one", scratch("bare")).out, "rleu.c");
}

Test(submission, prefers_the_work_to_its_backup)
{
    write_scratch("work/hw1/exercises/cpu/add.c", answer("cpu/add.c"));
    write_scratch("work/hw1_old/exercises/cpu/add.c", "rubbish");
    write_scratch("work/Backup/exercises/cpu/add.c", "rubbish");
    assert_score(GRADE("one", scratch("work"), "--json"), 2);
}

Test(submission, a_bad_archive_gets_no_mark_and_harms_nothing)
{
    write_scratch("work/cut.zip", "PK\3\4 and no more");
    const char *bomb = "head -c 30M /dev/zero >add.c && tar czf work/bomb.tgz -P add.c "
                       "--transform s,^,../../, && truncate -s 600M add.c && "
                       "tar czSf work/sparse.tar.gz add.c && rm add.c && "
                       "echo >relu.c && zip -qP word work/locked.zip relu.c";
    cr_assert_eq(run_program(scratch(""), (const char *[]){"sh", "-c", bomb, NULL}).status, 0);
    Finished run = GRADE("two", scratch("work"), "--json");
    assert_unread(run);
    assert_contains(run.out, "cut.zip was not read");
    assert_contains(run.out, "larger than 1 MB");
    assert_contains(run.out, "far more than any submission needs");
    assert_contains(run.out, "needs a password");
}

// An archive of the answer to cpu/add, of the kind that its name says.
static const char *packed(const char *name)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    const char *text = answer("cpu/add.c");
    struct archive *archive = archive_write_new();
    cr_assert_eq(archive_write_set_format_filter_by_ext(archive, name), ARCHIVE_OK);
    cr_assert_eq(archive_write_open_filename(archive, scratch(name)), ARCHIVE_OK);
    struct archive_entry *member = archive_entry_new();
    archive_entry_set_pathname(member, "Übung 1/add.c");
    archive_entry_set_mode(member, AE_IFREG | 0644);
    archive_entry_set_size(member, (la_int64_t)strlen(text));
    cr_assert_eq(archive_write_header(archive, member), ARCHIVE_OK);
    archive_write_data(archive, text, strlen(text));
    archive_entry_free(member);
    archive_write_free(archive);
    return scratch(name);
}

Test(submission, reads_each_kind_of_archive_unless_it_is_cut_short)
{
    for (const char **name = (const char *[]){"a.tar.xz", "a.tar.bz2", "a.7z", "a.tar.gz", NULL};
         *name; name++) {
        Finished run = GRADE("one", packed(*name), "--json");
        assert_score(run, 2);
        cr_assert_str_eq(path_used(run, "cpu/add"), formatted("%s/Übung 1/add.c", *name));
        cr_assert_eq(truncate(scratch(*name), 200), 0);
        run = GRADE("one", scratch(*name), "--json");
        assert_unread(run);
    }
}

Test(submission, knows_each_name_that_canvas_gives)
{
    cr_assert_eq(rename(packed("a.tar.xz"), scratch("lee_51_77_a.tar-1.xz")), 0);
    assert_score(GRADE("one", scratch("lee_51_77_a.tar-1.xz"), "--json"), 2);

    // Without its opening comment, a file is known by its name alone.
    const char *bare = strstr(answer("cpu/add.c"), "#include");
    const char *names[] = {"add-3f2504e0-4f89-41d3-9a0c-0305e82c3301.c", "anon_Xk3p9_77_add-2.c",
                           "lee_LATE_51_78_add-12345678-4f89-41d3-9a0c-0305e82c3301.c"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        write_scratch(formatted("%zu/add-7.c", i), "rubbish");
        write_scratch(formatted("%zu/%s", i, names[i]), bare);
        Finished run = GRADE("one", scratch(formatted("%zu", i)), "--json");
        cr_assert_str_eq(path_used(run, "cpu/add"), names[i]);
    }
}

Test(submission, what_holds_no_exercise_gets_no_mark)
{
    const char *kinds[][2] = {{"work.rar", "Rar!\x1a\x07"},
                              {"lee_51_link.html", "<a href=\"https://example.edu\">"},
                              {"report.pdf", "%PDF-1.4"},
                              {"homework.c", "int x;"}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        Finished run = GRADE("one", write_scratch(kinds[i][0], kinds[i][1]), "--json");
        assert_unread(run);
        assert_contains(text_at(run.json, "error"), kinds[i][0]);
    }
    Finished run = GRADE("one", scratch("report.pdf"), "--format", "prairielearn");
    cr_assert(json_is_false(json_object_get(run.json, "gradable")));
    assert_contains(GRADE("one", scratch("report.pdf")).out,
                    "This is not a mark: what was handed in");
}

Test(submission, an_unread_archive_matters_only_while_something_is_lacking)
{
    write_scratch("work/add.c", answer("cpu/add.c"));
    write_scratch("work/relu.c", starter("cpu/relu.c"));
    write_scratch("work/rest.rar", "Rar!\x1a\x07");
    Finished run = GRADE("two", scratch("work"), "--json");
    assert_unread(run);
    run = GRADE("one", scratch("work"), "--json");
    assert_score(run, 2);
    assert_contains(run.out, "rest.rar was not read");
    write_scratch("work/add.c", formatted("#include \"mine.h\"\n%s", answer("cpu/add.c")));
    run = GRADE("one", scratch("work"), "--json");
    assert_unread(run);
}
