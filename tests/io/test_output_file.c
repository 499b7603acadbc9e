#include "io/output_file.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/text_file.h"
#include "support/check.h"
#include "support/files.h"

static void assert_holds(const char *path, const char *expected) {
    char *text = NULL;
    hs_error error;
    assert_ok(hs_text_file_read(path, 100, &text, &error), &error);
    assert_contains(text, expected);
    free(text);
}

static hs_output_file begun(const char *path, const char *text) {
    hs_output_file file;
    hs_error error;
    assert_ok(hs_output_begin(path, &file, &error), &error);
    assert_true(fputs(text, file.stream) >= 0);
    return file;
}

TEST(the_earlier_file_stands_until_the_commit) {
    const char *path = scratch_file("replaced.txt", "earlier");
    assert_int_equal(chmod(path, 0640), 0);
    hs_output_file file = begun(path, "later");
    assert_int_equal(fflush(file.stream), 0);
    assert_holds(path, "earlier");

    hs_error error;
    assert_ok(hs_output_commit(&file, &error), &error);
    hs_output_abandon(&file);
    assert_holds(path, "later");
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
}

TEST(abandoning_leaves_nothing) {
    hs_output_file first = begun(scratch_path("never.txt"), "half");
    hs_output_file second = begun(scratch_path("never.txt"), "half");
    assert_string_not_equal(first.temporary, second.temporary);
    hs_output_abandon(&first);
    hs_output_abandon(&second);
    assert_int_equal(access(first.temporary, F_OK), -1);
    assert_int_equal(access(first.path, F_OK), -1);
}

TEST(running_out_of_room_keeps_the_earlier_file) {
    const char *path = scratch_file("kept.txt", "earlier");
    hs_output_file file = begun(path, "more than four bytes");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}), 0);
    hs_error error;
    const hs_status status = hs_output_commit(&file, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);

    assert_int_equal(status, HS_FAILED);
    assert_contains(error.message, "kept.txt");
    assert_holds(path, "earlier");
    assert_int_equal(access(file.temporary, F_OK), -1);
}

TEST(a_link_is_written_through_and_protects_its_target) {
    const char *target = scratch_file("target.txt", "earlier");
    const char *link = scratch_path("link.txt");
    assert_int_equal(symlink(target, link), 0);
    hs_error error;
    assert_int_equal(hs_output_protect(link, target, &error), HS_BAD_INPUT);
    assert_contains(error.message, "would overwrite the input");
    assert_ok(hs_output_protect(link, scratch_file("other.txt", ""), &error), &error);
    assert_ok(hs_output_write(link, "later", 5, &error), &error);
    assert_holds(target, "later");
}

TEST(a_pipe_is_written_to_and_not_replaced) {
    const char *path = scratch_path("pipe");
    assert_int_equal(mkfifo(path, 0600), 0);
    const int reader = open(path, O_RDONLY | O_NONBLOCK);
    hs_error error;
    assert_ok(hs_output_write(path, "through", 7, &error), &error);
    char received[16] = "";
    assert_int_equal(read(reader, received, sizeof received - 1), 7);
    assert_string_equal(received, "through");
    assert_int_equal(close(reader), 0);
}

TEST(names_what_is_wrong_with_the_place) {
    hs_error error;
    assert_int_equal(hs_output_write(scratch_path("absent/file.txt"), "", 0, &error), HS_FAILED);
    assert_contains(error.message, "its folder does not exist");
    assert_int_equal(hs_output_write(scratch_path("."), "", 0, &error), HS_BAD_INPUT);
    assert_contains(error.message, "is a folder");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_earlier_file_stands_until_the_commit),
        cmocka_unit_test(abandoning_leaves_nothing),
        cmocka_unit_test(running_out_of_room_keeps_the_earlier_file),
        cmocka_unit_test(a_link_is_written_through_and_protects_its_target),
        cmocka_unit_test(a_pipe_is_written_to_and_not_replaced),
        cmocka_unit_test(names_what_is_wrong_with_the_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
