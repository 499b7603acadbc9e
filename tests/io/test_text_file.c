#include "io/text_file.h"

#include <stdlib.h>
#include <string.h>

#include "io/result/digest.h"
#include "support/check.h"
#include "support/files.h"

#define BYTES(literal) scratch_bytes("text", literal, sizeof(literal) - 1)

static void assert_reads_as(const char *path, const char *expected) {
    hs_error error;
    char *text = NULL;
    assert_ok(hs_text_file_read(path, 1 << 20, &text, &error), &error);
    assert_string_equal(text, expected);
    free(text);
}

static void assert_refused(const char *path, size_t most_bytes, const char *message) {
    hs_error error;
    char *text = NULL;
    assert_int_equal(hs_text_file_read(path, most_bytes, &text, &error), HS_BAD_INPUT);
    assert_contains(error.message, message);
}

TEST(every_encoding_and_line_end_gives_the_same_text) {
    assert_reads_as(BYTES("5°\nx"), "5°\nx");
    assert_reads_as(BYTES("\xEF\xBB\xBF"
                          "5°\r\nx"),
                    "5°\nx");
    assert_reads_as(BYTES("5\xB0\rx"), "5°\nx");
    assert_reads_as(BYTES("\xFF\xFE\x35\0\xB0\0\r\0\n\0x\0"), "5°\nx");
    assert_reads_as(BYTES("\0\x35\0\xB0\0\n\0x"), "5°\nx");
    assert_reads_as(BYTES("\x93x\x94 \xE9"), "“x” é");
    assert_reads_as(BYTES("\xB0 ° \x81 \xE2\x82"), "° ° ? â‚");
    assert_reads_as(BYTES("\xFE\xFF\x01\x0A\xD8\x3D\xDE\x00\0\r\0\r\0\n"), "\u010A\U0001F600\n\n");
    assert_reads_as(BYTES(""), "");
}

TEST(a_long_file_comes_line_by_line) {
    enum { LINES = 80000 };
    static char bytes[5 * LINES];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = "€\r\n"[i % 5];
    }
    hs_error error;
    hs_text_stream *stream = NULL;
    assert_ok(hs_text_stream_open(scratch_bytes("long", bytes, sizeof bytes), &stream, &error), &error);
    char *line = NULL;
    for (size_t i = 0; i < LINES; i++) {
        assert_ok(hs_text_stream_line(stream, &line, &error), &error);
        assert_string_equal(line, "€");
    }
    assert_ok(hs_text_stream_line(stream, &line, &error), &error);
    assert_null(line);
    hs_text_stream_close(stream);
}

TEST(says_why_a_file_cannot_be_read) {
    assert_refused(scratch_path("absent"), 100, "No such file");
    assert_refused(scratch_path("."), 100, "directory");
    assert_refused(BYTES("12345"), 4, "too large");
    assert_refused(BYTES("abc\0"), 100, "not a text file");
    assert_refused(BYTES("\xFF\xFEx\0y"), 100, "cut short");
    assert_refused(BYTES("PK\x03\x04"), 100, "workbook");
}

TEST(json_is_told_in_any_encoding) {
    assert_true(hs_text_file_is_json(BYTES("\xEF\xBB\xBF \r\n\t{")));
    assert_true(hs_text_file_is_json(BYTES("\0 \0{")));
    assert_true(hs_text_file_is_json(BYTES("[\n{")));
    assert_false(hs_text_file_is_json(BYTES("x{")));
    assert_false(hs_text_file_is_json(BYTES("[time],{")));
    assert_false(hs_text_file_is_json(scratch_path("absent")));
}

TEST(digest_matches_fips_180) {
    hs_error error;
    hs_digest digest;
    assert_ok(hs_file_digest(BYTES("abc"), &digest, &error), &error);
    assert_string_equal(digest.text, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_and_line_end_gives_the_same_text),
        cmocka_unit_test(a_long_file_comes_line_by_line),
        cmocka_unit_test(says_why_a_file_cannot_be_read),
        cmocka_unit_test(json_is_told_in_any_encoding),
        cmocka_unit_test(digest_matches_fips_180),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
