/* A result that is sound as HDF5, but whose contents make no sense. The input's first byte picks the kind of
 * result and the command; each four after it are a kind of edit, two bytes for what it is done to, and one
 * for how. */
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "fuzz/harness.h"
#include "io/result/hdf5_support.h"
#include "io/result/seal.h"

enum { EDIT_BYTES = 4, LONGEST_NAME = 128 };

typedef struct {
    char text[LONGEST_NAME];
} name;

/* HDF5 may refuse any edit below, which only leaves the file as it was. */
static name variable(hid_t file, size_t which) {
    H5G_info_t group = {0};
    name found = {""};
    (void)H5Gget_info(file, &group);
    (void)H5Lget_name_by_idx(file, ".", H5_INDEX_NAME, H5_ITER_INC, which % (group.nlinks + 1), found.text,
                             sizeof found.text, H5P_DEFAULT);
    return found;
}

static void remove_variable(hid_t file, size_t which, size_t how) {
    (void)how;
    (void)H5Ldelete(file, variable(file, which).text, H5P_DEFAULT);
}

static void swap_variables(hid_t file, size_t which, size_t how) {
    const name names[] = {{"spare"}, variable(file, which), variable(file, how), {"spare"}};
    for (size_t i = 1; i < HS_COUNT_OF(names); i++) {
        (void)H5Lmove(file, names[i].text, file, names[i - 1].text, H5P_DEFAULT, H5P_DEFAULT);
    }
}

static void fill_variable(hid_t file, size_t which, size_t how) {
    static const double odd[] = {NAN, INFINITY, -INFINITY, 0, -1, 1e9, 1e300, -1e300, 1e-320};
    const hid_t dataset = H5Dopen2(file, variable(file, which).text, H5P_DEFAULT);
    const hid_t space = H5Dget_space(dataset);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    double *values = calloc(count > 0 ? (size_t)count : 1, sizeof *values);
    for (hssize_t i = 0; i < count; i++) {
        values[i] = odd[(how + (size_t)i * (how / HS_COUNT_OF(odd))) % HS_COUNT_OF(odd)];
    }
    (void)H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    free(values);
    (void)H5Sclose(space);
    (void)H5Dclose(dataset);
}

static void set_text(hid_t owner, const char *attribute, const char *text) {
    const hid_t opened = H5Aopen(owner, attribute, H5P_DEFAULT);
    const hid_t type = hs_hdf5_text_type();
    (void)H5Awrite(opened, type, &text);
    (void)H5Tclose(type);
    (void)H5Aclose(opened);
}

static void set_units(hid_t file, size_t which, size_t how) {
    static const char *const units[] = {"", "degC", "s", "W", "m3/s", "%n", "K"};
    const hid_t dataset = H5Dopen2(file, variable(file, which).text, H5P_DEFAULT);
    set_text(dataset, "units", units[how % HS_COUNT_OF(units)]);
    (void)H5Dclose(dataset);
}

static void set_kind(hid_t file, size_t which, size_t how) {
    static const char *const kinds[] = {"run", "year", "size", "sweep", ""};
    (void)which;
    set_text(file, "kind", kinds[how % HS_COUNT_OF(kinds)]);
}

/* Counts `*left` down through the tree, and puts `value` where it reaches 0. */
static void replace_node(json_t *tree, size_t *left, json_t *value) {
    for (size_t i = 0; i < json_array_size(tree); i++) {
        if ((*left)-- == 0) {
            (void)json_array_set(tree, i, value);
        }
        replace_node(json_array_get(tree, i), left, value);
    }
    for (void *member = json_object_iter(tree); member != NULL;
         member = json_object_iter_next(tree, member)) {
        if ((*left)-- == 0) {
            (void)json_object_iter_set(tree, member, value);
        }
        replace_node(json_object_iter_value(member), left, value);
    }
}

static void spoil_json(hid_t file, size_t which, size_t how) {
    static const char *const attributes[] = {"summary", "summary", "plant"};
    static const char *const odd[] = {
        "null", "-1", "1e300", "\"\"", "[]", "{}", "[[0]]", "\"a[99999999999].b[-1\"", "\"[\""};
    const char *attribute = attributes[how / HS_COUNT_OF(odd) % HS_COUNT_OF(attributes)];
    const hid_t opened = H5Aopen(file, attribute, H5P_DEFAULT);
    const hid_t type = hs_hdf5_text_type();
    char *before = NULL;
    REQUIRE(H5Aread(opened, type, &before) >= 0);
    (void)H5Tclose(type);
    (void)H5Aclose(opened);

    json_t *tree = json_loads(before, 0, NULL);
    json_t *value = json_loads(odd[how % HS_COUNT_OF(odd)], JSON_DECODE_ANY, NULL);
    replace_node(tree, &(size_t){which % 512}, value);
    char *after = json_dumps(tree, 0);
    set_text(file, attribute, after);
    free(after);
    json_decref(value);
    json_decref(tree);
    (void)H5free_memory(before);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void (*const edits[])(hid_t, size_t, size_t) = {remove_variable, swap_variables, fill_variable,
                                                           set_units,       set_kind,       spoil_json};
    if (size == 0) {
        return 0;
    }
    size_t length = 0;
    uint8_t *bytes = sample_result(data[0], &length);
    const char *path = input_file(bytes, length);
    free(bytes);

    hs_hdf5_silence();
    const hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    for (size_t at = 1; at + EDIT_BYTES <= size; at += EDIT_BYTES) {
        edits[data[at] % HS_COUNT_OF(edits)](file, data[at + 1] | (size_t)data[at + 2] << 8U, data[at + 3]);
    }
    REQUIRE(H5Fclose(file) >= 0);

    /* With a seal it is read in this process, where the fuzzer sees what is covered. */
    FILE *stream = fopen(path, "ab");
    REQUIRE(stream != NULL && hs_seal_append(path, stream) && fclose(stream) == 0);
    read_result(path, data[0]);
    return 0;
}
