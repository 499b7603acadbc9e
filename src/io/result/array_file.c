#include "io/result/array_file.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <hdf5_hl.h>

#include "base/file_path.h"
#include "base/numeric.h"
#include "base/text.h"
#include "io/output_file.h"
#include "io/result/chunk_packer.h"
#include "io/result/hdf5_support.h"
#include "io/result/seal.h"

enum {
    CHUNK_COLUMNS = 1024, /* so that reading one GPU's history does not unpack every other's */
    MOST_HELD_BYTES = 4 << 20,
    MOST_HELD_TEXT_ROWS = 4096,
    LEAST_PACKED_BYTES = 4 << 10
};

typedef struct hs_dimension {
    struct hs_dimension *next;
    const char *name;
    size_t length;
    hs_array *scale; /* its coordinate, or at the commit a stand-in */
} hs_dimension;

struct hs_array {
    hs_array *next;
    hs_array_file *file;
    hid_t dataset;
    hs_storage storage;
    int rank;
    hs_dimension *dimensions[HS_MOST_RANK];
    size_t row_length;
    size_t rows_written;
    size_t packed_columns; /* of a chunk; 0 if packing is left to HDF5 */

    void *held; /* floats, doubles or pointers to text */
    size_t held_count;
    size_t held_capacity;
    hs_arena held_texts;
};

struct hs_array_file {
    hs_arena arena;
    hs_output_file output;
    hs_error error;
    hid_t id;
    hid_t text_type;
    hs_chunk_packer *packer;
    hs_dimension *first_dimension;
    hs_dimension **dimensions_end;
    hs_array *first_array;
    hs_array **arrays_end;
};

static bool is_sound(const hs_array_file *file) {
    return file->error.status == HS_OK;
}

/* Returns what an HDF5 call returned, noting a failure. Every call goes through here: on a full disk, closing
   a dataset may be the only one that fails. */
static hid_t check(hs_array_file *file, hid_t returned) {
    if (returned < 0 && is_sound(file)) {
        const bool known =
            errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO || errno == ENOMEM;
        hs_error_write(&file->error, HS_FAILED, "cannot write %s: %s", file->output.path,
                       known ? hs_errno_reason(errno).text : "the HDF5 library reported a failure");
    }
    return returned;
}

/* The same for memory. It returns NULL after any failure. */
static void *check_memory(hs_array_file *file, void *memory) {
    if (memory == NULL && is_sound(file)) {
        (void)HS_OUT_OF_MEMORY(&file->error);
    }
    return is_sound(file) ? memory : NULL;
}

/* These keep attributes in order, and leave out the time of day. */
static hid_t creation_properties(hs_array_file *file, hid_t property_class) {
    const hid_t properties = check(file, H5Pcreate(property_class));
    check(file, H5Pset_obj_track_times(properties, false));
    check(file, H5Pset_attr_creation_order(properties, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    return properties;
}

/* The 1.8 format lifts the limits on attributes and scales, and every netCDF-4 reader knows it. */
static void open_temporary(hs_array_file *file) {
    hs_hdf5_silence();
    errno = 0;
    const hid_t creation = creation_properties(file, H5P_FILE_CREATE);
    const hid_t access = check(file, hs_hdf5_file_access());
    check(file, H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    check(file, H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
    check(file, H5Pset_cache(access, 0, 1, 0, 1)); /* chunks arrive whole, so a cache only costs */
    file->id = check(file, H5Fcreate(file->output.temporary, H5F_ACC_TRUNC, creation, access));
    file->text_type = check(file, hs_hdf5_text_type());
    check(file, H5Pclose(access));
    check(file, H5Pclose(creation));
}

hs_status hs_array_file_create(const char *path, hs_array_file **file, hs_error *error) {
    *file = NULL;
    struct stat earlier;
    if (stat(path, &earlier) == 0 && !S_ISREG(earlier.st_mode) && !S_ISDIR(earlier.st_mode)) {
        return HS_REFUSE(error, "%s is a device or a pipe, but a result must be an ordinary file", path);
    }
    hs_array_file *created = calloc(1, sizeof *created);
    if (created == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    created->packer = hs_chunk_packer_create();
    hs_status status =
        created->packer != NULL ? hs_output_begin(path, &created->output, error) : HS_OUT_OF_MEMORY(error);
    if (status != HS_OK) {
        hs_chunk_packer_free(created->packer);
        free(created);
        return status;
    }
    created->dimensions_end = &created->first_dimension;
    created->arrays_end = &created->first_array;
    open_temporary(created);
    status = hs_array_file_status(created, error);
    if (status != HS_OK) {
        hs_array_file_abandon(created);
        return status;
    }
    *file = created;
    return HS_OK;
}

/* With no `count` it is a scalar. */
static void set_values(hs_array_file *file, hid_t owner, const char *name, hid_t type, hsize_t count,
                       const void *value) {
    if (!is_sound(file)) {
        return;
    }
    hs_hdf5_silence();
    const hid_t space = check(file, count > 0 ? H5Screate_simple(1, &count, NULL) : H5Screate(H5S_SCALAR));
    const hid_t attribute = check(file, H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    check(file, H5Awrite(attribute, type, value));
    check(file, H5Aclose(attribute));
    check(file, H5Sclose(space));
}

static void set_attribute(hs_array_file *file, hid_t owner, const char *name, hid_t type, const void *value) {
    set_values(file, owner, name, type, 0, value);
}

static void set_text(hs_array_file *file, hid_t owner, const char *name, const char *text) {
    const char *valid = check_memory(file, hs_arena_mended(&file->arena, text));
    set_attribute(file, owner, name, file->text_type, &valid);
}

void hs_array_file_set_text(hs_array_file *file, const char *attribute, const char *text) {
    set_text(file, file->id, attribute, text);
}

void hs_array_file_set_integer(hs_array_file *file, const char *attribute, int integer) {
    set_attribute(file, file->id, attribute, H5T_NATIVE_INT, &integer);
}

void hs_array_file_add_dimension(hs_array_file *file, const char *name, size_t length) {
    const char *kept_name = check_memory(file, hs_arena_mended(&file->arena, name));
    hs_dimension *dimension = check_memory(file, HS_NEW(&file->arena, hs_dimension, 1));
    if (dimension != NULL) {
        *dimension = (hs_dimension){.name = kept_name, .length = length};
        *file->dimensions_end = dimension;
        file->dimensions_end = &dimension->next;
    }
}

static hs_dimension *find_dimension(const hs_array_file *file, const char *name) {
    hs_dimension *dimension = file->first_dimension;
    while (dimension != NULL && strcmp(dimension->name, name) != 0) {
        dimension = dimension->next;
    }
    assert(dimension != NULL);
    return dimension;
}

static size_t value_size(const hs_array *array) {
    if (array->storage == HS_STORE_TEXT) {
        return sizeof(const char *);
    }
    return array->storage == HS_STORE_FLOAT ? sizeof(float) : sizeof(double);
}

static hid_t held_type(const hs_array *array) {
    if (array->storage == HS_STORE_TEXT) {
        return array->file->text_type;
    }
    return array->storage == HS_STORE_FLOAT ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

static bool is_real(const hs_array *array) {
    return array->storage == HS_STORE_DOUBLE || array->storage == HS_STORE_FLOAT;
}

static void get_shape(const hs_array *array, hsize_t *shape) {
    for (int axis = 0; axis < array->rank; axis++) {
        shape[axis] = array->dimensions[axis]->length;
    }
}

/* The size of the fewest equal parts, none above `most`, that cover `length`. */
static size_t even_part(size_t length, size_t most) {
    const size_t parts = most > 1 ? (length + most - 1) / most : length;
    return parts > 1 ? (length + parts - 1) / parts : length;
}

/* Returns the rows in a chunk. */
static size_t set_chunks(hs_array *array, hid_t properties) {
    hsize_t chunk[HS_MOST_RANK];
    size_t columns = 1;
    for (int axis = array->rank - 1; axis > 0; axis--) {
        chunk[axis] = even_part(array->dimensions[axis]->length, CHUNK_COLUMNS / columns);
        columns *= chunk[axis];
    }
    const size_t length = array->dimensions[0]->length;
    const size_t row_bytes = array->row_length * value_size(array);
    chunk[0] = even_part(
        length, hs_min_size(HS_CHUNK_BYTES / (columns * value_size(array)), MOST_HELD_BYTES / row_bytes));
    check(array->file, H5Pset_chunk(properties, array->rank, chunk));
    if (length * row_bytes >= LEAST_PACKED_BYTES) {
        check(array->file, H5Pset_shuffle(properties));
        check(array->file, H5Pset_deflate(properties, HS_DEFLATE_LEVEL));
        array->packed_columns = array->rank <= 2 && is_real(array) ? columns : 0;
    }
    return chunk[0];
}

static void create_dataset(hs_array *array, const char *name) {
    hs_array_file *file = array->file;
    const hid_t properties = creation_properties(file, H5P_DATASET_CREATE);
    array->held_capacity = hs_min_size(array->dimensions[0]->length, MOST_HELD_TEXT_ROWS) * array->row_length;
    if (array->storage != HS_STORE_TEXT && array->held_capacity > 0) {
        array->held_capacity = set_chunks(array, properties) * array->row_length;
    }
    if (is_real(array)) {
        check(file, H5Pset_fill_value(properties, H5T_NATIVE_DOUBLE, &(double){NAN}));
    }
    hsize_t shape[HS_MOST_RANK];
    get_shape(array, shape);
    const hid_t space = check(file, H5Screate_simple(array->rank, shape, NULL));
    const hid_t type = array->storage == HS_STORE_INTEGER ? H5T_NATIVE_INT32 : held_type(array);
    array->dataset =
        check(file, H5Dcreate2(file->id, name, type, space, H5P_DEFAULT, properties, H5P_DEFAULT));
    check(file, H5Sclose(space));
    check(file, H5Pclose(properties));
}

/* Without attributes. */
static hs_array *create_array(hs_array_file *file, const hs_array_spec *spec) {
    hs_array *array = check_memory(file, HS_NEW(&file->arena, hs_array, 1));
    if (array == NULL) {
        return NULL;
    }
    *array = (hs_array){.file = file, .storage = spec->storage, .row_length = 1, .rank = 1};
    array->dimensions[0] = find_dimension(file, spec->dimensions[0]);
    for (; array->rank < HS_MOST_RANK && spec->dimensions[array->rank] != NULL; array->rank++) {
        array->dimensions[array->rank] = find_dimension(file, spec->dimensions[array->rank]);
        array->row_length *= array->dimensions[array->rank]->length;
    }
    if (array->rank == 1 && strcmp(spec->name, spec->dimensions[0]) == 0) {
        array->dimensions[0]->scale = array;
    }
    hs_hdf5_silence();
    create_dataset(array, spec->name);
    *file->arrays_end = array;
    file->arrays_end = &array->next;
    return array;
}

hs_array *hs_array_add(hs_array_file *file, const hs_array_spec *spec) {
    hs_array *array = create_array(file, spec);
    if (array == NULL) {
        return NULL;
    }
    array->held = check_memory(file, hs_arena_take(&file->arena, array->held_capacity, value_size(array)));
    hs_array_set_text(array, "units", spec->units != NULL ? spec->units : "1");
    hs_array_set_text(array, "long_name", spec->long_name);
    if (is_real(array)) {
        const void *fill = array->storage == HS_STORE_FLOAT ? (const void *)&(float){NAN} : &(double){NAN};
        set_attribute(file, array->dataset, "_FillValue", held_type(array), fill);
    }
    return is_sound(file) ? array : NULL;
}

void hs_array_set_text(hs_array *array, const char *attribute, const char *text) {
    if (array != NULL) {
        set_text(array->file, array->dataset, attribute, text);
    }
}

void hs_array_set_flags(hs_array *array, const char *const *meanings) {
    enum { MOST_FLAGS = 16 };
    float values[MOST_FLAGS];
    char words[256];
    hs_text text = hs_text_in(words, sizeof words);
    size_t count = 0;
    for (; meanings != NULL && meanings[count] != NULL && count < MOST_FLAGS; count++) {
        values[count] = (float)count;
        hs_text_add(&text, "%s", count > 0 ? " " : "");
        for (const char *letter = meanings[count]; *letter != '\0'; letter++) {
            hs_text_add(&text, "%c", *letter == ' ' ? '_' : *letter);
        }
    }
    if (array != NULL && count > 0) {
        set_values(array->file, array->dataset, "flag_values", H5T_NATIVE_FLOAT, count, values);
        hs_array_set_text(array, "flag_meanings", words);
    }
}

/* A whole row of chunks. */
static void write_packed(hs_array *array, size_t rows) {
    for (size_t column = 0; column < array->row_length; column += array->packed_columns) {
        const hs_chunk chunk = {.first = (const unsigned char *)array->held + column * value_size(array),
                                .value_size = value_size(array),
                                .row_bytes = array->row_length * value_size(array),
                                .rows = rows,
                                .columns = array->packed_columns,
                                .filled_columns =
                                    hs_min_size(array->packed_columns, array->row_length - column)};
        const hsize_t start[] = {array->rows_written, column};
        size_t size = 0;
        const void *packed = hs_chunk_pack(array->file->packer, &chunk, &size);
        check(array->file, H5Dwrite_chunk(array->dataset, H5P_DEFAULT, 0, start, size, packed));
    }
}

static void write_plain(hs_array *array, size_t rows) {
    hs_array_file *file = array->file;
    const hsize_t start[HS_MOST_RANK] = {array->rows_written};
    hsize_t shape[HS_MOST_RANK];
    get_shape(array, shape);
    shape[0] = rows;
    const hid_t source = check(file, H5Screate_simple(array->rank, shape, NULL));
    const hid_t target = check(file, H5Dget_space(array->dataset));
    check(file, H5Sselect_hyperslab(target, H5S_SELECT_SET, start, NULL, shape, NULL));
    check(file, H5Dwrite(array->dataset, held_type(array), source, target, H5P_DEFAULT, array->held));
    check(file, H5Sclose(target));
    check(file, H5Sclose(source));
}

static void write_held_rows(hs_array *array) {
    hs_array_file *file = array->file;
    const size_t count = array->held_count;
    array->held_count = 0;
    if (count == 0 || !is_sound(file)) {
        return;
    }
    hs_hdf5_silence();
    const size_t rows = count / array->row_length;
    if (array->packed_columns > 0 && count == array->held_capacity && array->rows_written % rows == 0) {
        write_packed(array, rows);
    } else {
        write_plain(array, rows);
    }
    array->rows_written += rows;
}

static void hold_row(hs_array *array, const double *values) {
    if (array->storage == HS_STORE_FLOAT) {
        float *held = (float *)array->held + array->held_count;
        for (size_t i = 0; i < array->row_length; i++) {
            held[i] = (float)values[i];
        }
    } else {
        memcpy((double *)array->held + array->held_count, values, array->row_length * sizeof *values);
    }
    array->held_count += array->row_length;
}

void hs_array_append(hs_array *array, const double *values, size_t rows) {
    if (array == NULL || array->held_capacity == 0) {
        return;
    }
    assert(array->storage != HS_STORE_TEXT);
    for (size_t row = 0; row < rows; row++) {
        hold_row(array, values + row * array->row_length);
        if (array->held_count == array->held_capacity) {
            write_held_rows(array);
        }
    }
}

void hs_array_append_text(hs_array *array, const char *text) {
    if (array == NULL) {
        return;
    }
    assert(array->storage == HS_STORE_TEXT && array->held_count < array->held_capacity);
    ((const char **)array->held)[array->held_count++] =
        check_memory(array->file, hs_arena_mended(&array->held_texts, text));
    if (array->held_count == array->held_capacity) {
        write_held_rows(array);
        hs_arena_free(&array->held_texts);
    }
}

void hs_array_file_cut_dimension(hs_array_file *file, const char *name, size_t length) {
    if (!is_sound(file)) {
        return;
    }
    hs_dimension *dimension = find_dimension(file, name);
    if (length >= dimension->length) {
        return;
    }
    dimension->length = length;
    for (hs_array *array = file->first_array; array != NULL; array = array->next) {
        if (array->dimensions[0] == dimension) {
            write_held_rows(array);
            hsize_t shape[HS_MOST_RANK];
            get_shape(array, shape);
            check(file, H5Dset_extent(array->dataset, shape));
        }
    }
}

hs_status hs_array_file_status(const hs_array_file *file, hs_error *error) {
    if (!is_sound(file)) {
        *error = file->error;
    }
    return file->error.status;
}

const char *hs_array_file_spare_earlier(hs_array_file *file, const char *mark) {
    char *path = file->output.path;
    struct stat earlier;
    if (stat(path, &earlier) != 0) {
        return NULL;
    }
    const char *ending = path + hs_stem_length(path);
    char marked[sizeof file->output.path];
    for (int number = 1;; number++) {
        hs_text text = hs_text_in(marked, sizeof marked);
        hs_text_add(&text, "%.*s.%s", (int)(ending - path), path, mark);
        if (number > 1) {
            hs_text_add(&text, "-%d", number);
        }
        hs_text_add(&text, "%s", ending);
        if (text.cut) {
            hs_error_write(&file->error, HS_FAILED, "cannot write beside %s: its name is too long", path);
            return NULL;
        }
        if (lstat(marked, &earlier) != 0) {
            return memcpy(path, marked, text.length + 1);
        }
    }
}

static void make_scale(hs_array_file *file, hs_dimension *dimension) {
    char bare_name[sizeof HS_BARE_DIMENSION + 20];
    const char *name = dimension->name;
    if (dimension->scale == NULL) {
        create_array(file, &(hs_array_spec){.name = name, .storage = HS_STORE_INTEGER, .dimensions = {name}});
        (void)snprintf(bare_name, sizeof bare_name, HS_BARE_DIMENSION "%10zu", dimension->length);
        name = bare_name;
    }
    if (dimension->scale != NULL && is_sound(file)) {
        check(file, H5DSset_scale(dimension->scale->dataset, name));
    }
}

/* netCDF readers need a scale on every axis of every array. */
static void attach_scales(hs_array_file *file, const hs_array *array) {
    for (int axis = 0; axis < array->rank && is_sound(file); axis++) {
        const hs_array *scale = array->dimensions[axis]->scale;
        if (scale != array) {
            check(file, H5DSattach_scale(array->dataset, scale->dataset, (unsigned)axis));
        }
    }
}

static void close_all(hs_array_file *file) {
    hs_hdf5_silence();
    for (const hs_array *array = file->first_array; array != NULL; array = array->next) {
        check(file, H5Dclose(array->dataset));
    }
    check(file, H5Tclose(file->text_type));
    check(file, H5Fclose(file->id));
}

static void release(hs_array_file *file) {
    for (hs_array *array = file->first_array; array != NULL; array = array->next) {
        hs_arena_free(&array->held_texts);
    }
    hs_output_abandon(&file->output);
    hs_chunk_packer_free(file->packer);
    hs_arena_free(&file->arena);
    free(file);
}

hs_status hs_array_file_commit(hs_array_file *file, hs_error *error) {
    hs_hdf5_silence();
    for (hs_dimension *dimension = file->first_dimension; dimension != NULL; dimension = dimension->next) {
        make_scale(file, dimension);
    }
    for (hs_array *array = file->first_array; array != NULL; array = array->next) {
        write_held_rows(array);
        attach_scales(file, array);
    }
    close_all(file);
    if (is_sound(file) && !hs_seal_append(file->output.temporary, file->output.stream)) {
        check(file, H5I_INVALID_HID);
    }
    hs_status status = hs_array_file_status(file, error);
    if (status == HS_OK) {
        status = hs_output_commit(&file->output, error);
    }
    release(file);
    return status;
}

void hs_array_file_abandon(hs_array_file *file) {
    if (file != NULL) {
        close_all(file);
        release(file);
    }
}
