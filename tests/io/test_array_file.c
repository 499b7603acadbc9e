/* The writer and the reader of result files, against each other and against damage. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io/result/format.h"
#include "io/result/hdf5_support.h"
#include "io/result/reader.h"
#include "support/check.h"
#include "support/files.h"

enum { ROWS = 100, COLUMNS = 1500, LARGEST_FILE = 1 << 20 };

static double cell(size_t row, size_t column) {
    return (double)(row * COLUMNS + column);
}

static hs_array_file *begin(const char *path, int format) {
    hs_array_file *file = NULL;
    hs_error error;
    assert_ok(hs_array_file_create(path, &file, &error), &error);
    hs_array_file_set_integer(file, HS_FORMAT_ATTRIBUTE, format);
    hs_array_file_set_text(file, "kind", "run");
    hs_array_file_set_text(file, "title", "Caf\xC3\xA9 \xFF");
    hs_array_file_set_text(file, "status", "complete");
    hs_array_file_set_text(file, "summary", "{\"gpus\": 8}");
    return file;
}

static void commit(hs_array_file *file) {
    hs_error error;
    assert_ok(hs_array_file_commit(file, &error), &error);
}

/* Wider and longer than a chunk. */
static hs_array_file *begin_grid(const char *path, size_t rows_written) {
    hs_array_file *file = begin(path, HS_RESULT_FORMAT);
    hs_array_file_add_dimension(file, "time", ROWS);
    hs_array_file_add_dimension(file, "gpu", COLUMNS);
    hs_array_file_add_dimension(file, "loop", 2);
    hs_array *time = hs_array_add(file, &(hs_array_spec){"time", "s", "Time", HS_STORE_DOUBLE, {"time"}});
    hs_array *grid =
        hs_array_add(file, &(hs_array_spec){"grid", "W", "Grid", HS_STORE_FLOAT, {"time", "gpu"}});
    hs_array *loop = hs_array_add(file, &(hs_array_spec){"loop", NULL, "Loop", HS_STORE_TEXT, {"loop"}});
    hs_array_append_text(loop, "warm");
    hs_array_append_text(loop, NULL);
    for (size_t row = 0; row < rows_written; row++) {
        double values[COLUMNS];
        for (size_t column = 0; column < COLUMNS; column++) {
            values[column] = cell(row, column);
        }
        hs_array_append(time, &(double){0.1 * (double)row}, 1);
        hs_array_append(grid, values, 1);
    }
    return file;
}

static hs_result open_result(const char *path) {
    hs_result result;
    hs_error error;
    assert_ok(hs_result_open(path, &result, &error), &error);
    return result;
}

static double grid_at(const hs_result *result, size_t row, size_t column) {
    double value = 0;
    hs_error error;
    assert_ok(hs_result_read(result, hs_result_find(result, "grid"), (size_t[]){row, column},
                             (size_t[]){1, 1}, &value, &error),
              &error);
    return value;
}

static void assert_refused(const char *path, const char *reason) {
    hs_result result;
    hs_error error;
    assert_int_equal(hs_result_open(path, &result, &error), HS_BAD_INPUT);
    assert_contains(error.message, reason);
}

static size_t read_bytes(const char *path, unsigned char *bytes) {
    FILE *stream = fopen(path, "rb");
    const size_t size = fread(bytes, 1, LARGEST_FILE, stream);
    assert_int_equal(fclose(stream), 0);
    assert_in_range(size, 1, LARGEST_FILE - 1);
    return size;
}

TEST(names_and_text_come_back) {
    commit(begin_grid(scratch_path("names.h5"), ROWS));
    hs_result result = open_result(scratch_path("names.h5"));
    assert_string_equal(result.title, "Caf\xC3\xA9 \xEF\xBF\xBD");
    assert_int_equal(json_integer_value(json_object_get(result.summary, "gpus")), 8);
    assert_int_equal(result.variable_count, 3); /* `gpu` is only a dimension */
    const hs_result_variable *grid = &result.variables[1];
    assert_string_equal(grid->name, "grid");
    assert_string_equal(grid->units, "W");
    assert_string_equal(grid->dimensions[0], "time");
    assert_string_equal(grid->dimensions[1], "gpu");
    assert_string_equal(hs_result_find(&result, "loop")->texts[0], "warm");
    assert_string_equal(hs_result_find(&result, "loop")->texts[1], "");
    hs_result_close(&result);
}

TEST(every_value_comes_back) {
    commit(begin_grid(scratch_path("values.h5"), ROWS));
    hs_result result = open_result(scratch_path("values.h5"));
    const hs_result_variable *grid = hs_result_find(&result, "grid");
    double *values = test_calloc(grid->count, sizeof *values);
    hs_error error;
    assert_ok(hs_result_read(&result, grid, NULL, NULL, values, &error), &error);
    for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++) {
        assert_near(values[i], (double)i, 0);
    }
    assert_int_equal(hs_result_read(&result, grid, (size_t[]){ROWS, 0}, (size_t[]){1, 1}, values, &error),
                     HS_BAD_INPUT);
    assert_contains(error.message, "only 100 values along `time`");
    test_free(values);
    hs_result_close(&result);
}

/* Levels that hold for several chunks, come back, and are broken by a single value. */
static double level(size_t row, size_t column) {
    return row == 333 && column == 1400 ? -1 : (double)(row / 100 % 2 * (column + 1)) / 3;
}

TEST(steady_spells_come_back_with_their_one_exception) {
    enum { LONG = 500, ODD = 1501 };
    hs_array_file *file = begin(scratch_path("steady.h5"), HS_RESULT_FORMAT);
    hs_array_file_add_dimension(file, "time", LONG);
    hs_array_file_add_dimension(file, "gpu", ODD);
    hs_array *grid =
        hs_array_add(file, &(hs_array_spec){"grid", "W", "Grid", HS_STORE_DOUBLE, {"time", "gpu"}});
    double values[ODD];
    for (size_t row = 0; row < LONG; row++) {
        for (size_t column = 0; column < ODD; column++) {
            values[column] = level(row, column);
        }
        hs_array_append(grid, values, 1);
    }
    commit(file);
    hs_result result = open_result(scratch_path("steady.h5"));
    hs_error error;
    for (size_t row = 0; row < LONG; row++) {
        assert_ok(hs_result_read(&result, hs_result_find(&result, "grid"), (size_t[]){row, 0},
                                 (size_t[]){1, ODD}, values, &error),
                  &error);
        for (size_t column = 0; column < ODD; column++) {
            assert_true(values[column] == level(row, column));
        }
    }
    hs_result_close(&result);
}

TEST(rows_never_written_are_not_zeros) {
    commit(begin_grid(scratch_path("short.h5"), 41));
    hs_result result = open_result(scratch_path("short.h5"));
    assert_near(grid_at(&result, 40, 1499), cell(40, 1499), 0);
    assert_true(isnan(grid_at(&result, 41, 0)) && isnan(grid_at(&result, 99, 1499)));
    hs_result_close(&result);
}

TEST(a_dimension_can_be_cut) {
    hs_array_file *file = begin_grid(scratch_path("cut.h5"), 41);
    hs_array_file_cut_dimension(file, "time", 41);
    commit(file);
    hs_result result = open_result(scratch_path("cut.h5"));
    assert_int_equal(hs_result_find(&result, "time")->count, 41);
    assert_near(grid_at(&result, 40, 7), cell(40, 7), 0);
    hs_result_close(&result);
}

TEST(an_abandoned_file_never_appears) {
    hs_array_file_abandon(begin_grid(scratch_path("abandoned.h5"), ROWS));
    assert_int_not_equal(access(scratch_path("abandoned.h5"), F_OK), 0);
}

TEST(other_files_are_named_for_what_they_are) {
    assert_refused(scratch_path("absent.h5"), "No such file");
    assert_refused(scratch_file("text.h5", "format = 1;"), "not a result file");
    assert_true(H5Fclose(H5Fcreate(scratch_path("foreign.h5"), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT)) >= 0);
    assert_refused(scratch_path("foreign.h5"), "not a heatsoak result");
    commit(begin(scratch_path("future.h5"), HS_RESULT_FORMAT + 1));
    assert_refused(scratch_path("future.h5"), "a later version");
}

TEST(data_kept_in_another_file_is_passed_over) {
    const char *path = scratch_path("external.h5");
    commit(begin(path, HS_RESULT_FORMAT));
    const hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    const hid_t properties = H5Pcreate(H5P_DATASET_CREATE);
    const hid_t space = H5Screate_simple(1, &(hsize_t){4}, NULL);
    assert_true(H5Pset_external(properties, scratch_file("private", "abcd"), 0, 4) >= 0);
    assert_true(H5Dclose(H5Dcreate2(file, "data", H5T_NATIVE_CHAR, space, H5P_DEFAULT, properties,
                                    H5P_DEFAULT)) >= 0);
    assert_true(H5Sclose(space) >= 0 && H5Pclose(properties) >= 0 && H5Fclose(file) >= 0);
    hs_result result = open_result(path);
    assert_int_equal(result.variable_count, 0);
    hs_result_close(&result);
}

TEST(a_damaged_file_is_refused) {
    commit(begin_grid(scratch_path("whole.h5"), ROWS));
    unsigned char *bytes = test_malloc(LARGEST_FILE);
    const size_t size = read_bytes(scratch_path("whole.h5"), bytes);
    assert_refused(scratch_bytes("half.h5", bytes, size / 2), "damaged");

    /* The heap of strings has no checksum, and HDF5 trusts the length of its first object. */
    size_t heap = 0;
    while (memcmp(bytes + heap, "GCOL", 4) != 0) {
        heap++;
    }
    bytes[heap + 27] = 0x7F;
    assert_refused(scratch_bytes("heap.h5", bytes, size), "damaged");
    test_free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_and_text_come_back),
        cmocka_unit_test(every_value_comes_back),
        cmocka_unit_test(steady_spells_come_back_with_their_one_exception),
        cmocka_unit_test(rows_never_written_are_not_zeros),
        cmocka_unit_test(a_dimension_can_be_cut),
        cmocka_unit_test(an_abandoned_file_never_appears),
        cmocka_unit_test(other_files_are_named_for_what_they_are),
        cmocka_unit_test(data_kept_in_another_file_is_passed_over),
        cmocka_unit_test(a_damaged_file_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
