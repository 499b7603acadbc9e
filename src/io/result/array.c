#include <assert.h>
#include <string.h>

#include "base/numeric.h"
#include "io/result/array_private.h"

enum {
    CHUNK_COLUMNS = 1024, /* so that reading one GPU's history does not unpack every other's */
    MOST_HELD_BYTES = 4 << 20,
    MOST_HELD_TEXT_ROWS = 4096,
    LEAST_PACKED_BYTES = 4 << 10
};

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
    hs_array_file_check(array->file, H5Pset_chunk(properties, array->rank, chunk));
    if (length * row_bytes >= LEAST_PACKED_BYTES) {
        hs_array_file_check(array->file, H5Pset_shuffle(properties));
        hs_array_file_check(array->file, H5Pset_deflate(properties, HS_DEFLATE_LEVEL));
        array->packed_columns = array->rank <= 2 && is_real(array) ? columns : 0;
    }
    return chunk[0];
}

static void create_dataset(hs_array *array, const char *name) {
    hs_array_file *file = array->file;
    const hid_t properties = hs_array_file_properties(file, H5P_DATASET_CREATE);
    array->held_capacity = hs_min_size(array->dimensions[0]->length, MOST_HELD_TEXT_ROWS) * array->row_length;
    if (array->storage != HS_STORE_TEXT && array->held_capacity > 0) {
        array->held_capacity = set_chunks(array, properties) * array->row_length;
    }
    if (is_real(array)) {
        hs_array_file_check(file, H5Pset_fill_value(properties, H5T_NATIVE_DOUBLE, &(double){NAN}));
    }
    hsize_t shape[HS_MOST_RANK];
    get_shape(array, shape);
    const hid_t space = hs_array_file_check(file, H5Screate_simple(array->rank, shape, NULL));
    const hid_t type = array->storage == HS_STORE_INTEGER ? H5T_NATIVE_INT32 : held_type(array);
    array->dataset = hs_array_file_check(
        file, H5Dcreate2(file->id, name, type, space, H5P_DEFAULT, properties, H5P_DEFAULT));
    hs_array_file_check(file, H5Sclose(space));
    hs_array_file_check(file, H5Pclose(properties));
}

hs_array *hs_array_create(hs_array_file *file, const hs_array_spec *spec) {
    hs_array *array = hs_array_file_take(file, 1, sizeof *array);
    if (array == NULL) {
        return NULL;
    }
    *array = (hs_array){.file = file, .storage = spec->storage, .row_length = 1, .rank = 1};
    array->dimensions[0] = hs_array_file_dimension(file, spec->dimensions[0]);
    for (; array->rank < HS_MOST_RANK && spec->dimensions[array->rank] != NULL; array->rank++) {
        array->dimensions[array->rank] = hs_array_file_dimension(file, spec->dimensions[array->rank]);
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
    hs_array *array = hs_array_create(file, spec);
    if (array == NULL) {
        return NULL;
    }
    array->held = hs_array_file_take(file, array->held_capacity, value_size(array));
    hs_array_set_text(array, "units", spec->units != NULL ? spec->units : "1");
    hs_array_set_text(array, "long_name", spec->long_name);
    if (is_real(array)) {
        const void *fill = array->storage == HS_STORE_FLOAT ? (const void *)&(float){NAN} : &(double){NAN};
        hs_array_file_attribute(file, array->dataset, "_FillValue", held_type(array), fill);
    }
    return hs_array_file_is_sound(file) ? array : NULL;
}

void hs_array_set_text(hs_array *array, const char *attribute, const char *text) {
    if (array != NULL) {
        const char *valid = hs_array_file_keep_text(array->file, text);
        hs_array_file_attribute(array->file, array->dataset, attribute, array->file->text_type, &valid);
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
        hs_array_file_check(array->file, H5Dwrite_chunk(array->dataset, H5P_DEFAULT, 0, start, size, packed));
    }
}

static void write_plain(hs_array *array, size_t rows) {
    hs_array_file *file = array->file;
    const hsize_t start[HS_MOST_RANK] = {array->rows_written};
    hsize_t shape[HS_MOST_RANK];
    get_shape(array, shape);
    shape[0] = rows;
    const hid_t source = hs_array_file_check(file, H5Screate_simple(array->rank, shape, NULL));
    const hid_t target = hs_array_file_check(file, H5Dget_space(array->dataset));
    hs_array_file_check(file, H5Sselect_hyperslab(target, H5S_SELECT_SET, start, NULL, shape, NULL));
    hs_array_file_check(file,
                        H5Dwrite(array->dataset, held_type(array), source, target, H5P_DEFAULT, array->held));
    hs_array_file_check(file, H5Sclose(target));
    hs_array_file_check(file, H5Sclose(source));
}

void hs_array_flush(hs_array *array) {
    hs_array_file *file = array->file;
    const size_t count = array->held_count;
    array->held_count = 0;
    if (count == 0 || !hs_array_file_is_sound(file)) {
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

void hs_array_resize(hs_array *array) {
    hsize_t shape[HS_MOST_RANK];
    get_shape(array, shape);
    hs_array_file_check(array->file, H5Dset_extent(array->dataset, shape));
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
            hs_array_flush(array);
        }
    }
}

void hs_array_append_text(hs_array *array, const char *text) {
    if (array == NULL) {
        return;
    }
    assert(array->storage == HS_STORE_TEXT && array->held_count < array->held_capacity);
    ((const char **)array->held)[array->held_count++] =
        hs_array_file_copy_text(array->file, &array->held_texts, text);
    if (array->held_count == array->held_capacity) {
        hs_array_flush(array);
        hs_arena_free(&array->held_texts);
    }
}
