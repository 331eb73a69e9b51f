/* Output as it is written without Linux's nameless files. The command tests cover the other way. */
#include <fcntl.h>
#undef O_TMPFILE
#include "io/text/outfile.c" // NOLINT(bugprone-suspicious-include)

#include <dirent.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static size_t count_files(const char *folder) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, NULL);
    for (int i = 0; i < count; i++) {
        free(entries[i]);
    }
    free(entries);
    return (size_t)count - 2;
}

static void write_file(const char *folder, const char *path, Text bytes, bool commit) {
    const size_t before = count_files(folder);
    Outfile file;
    Error error;
    assert_true(outfile_open(path, &file, &error) && outfile_write(&file, bytes, &error));
    assert_int_equal(count_files(folder), before);
    assert_true(!commit || outfile_commit(&file, &error));
    outfile_close(&file);
}

static void a_file_appears_whole_or_not_at_all(void **state) {
    (void)state;
    static char bytes[3 * COPY_BYTES + 5], found[sizeof bytes + 1];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (char)(i % 101);
    }
    char folder[] = "/tmp/lacuna-XXXXXX", path[PATH_MAX];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/out", folder);

    write_file(folder, path, text_of("lost"), false);
    assert_int_equal(count_files(folder), 0);
    write_file(folder, path, text_of("old"), true);
    assert_int_equal(chmod(path, 0660), 0);
    write_file(folder, path, (Text){bytes, sizeof bytes}, true);
    write_file(folder, path, text_of("lost"), false);

    struct stat status;
    const int descriptor = open(path, O_RDONLY);
    assert_int_equal(read(descriptor, found, sizeof found), sizeof bytes);
    assert_memory_equal(found, bytes, sizeof bytes);
    assert_true(fstat(descriptor, &status) == 0 && (status.st_mode & PERMISSIONS) == 0660);
    assert_true(close(descriptor) == 0 && unlink(path) == 0 && rmdir(folder) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_file_appears_whole_or_not_at_all)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
