#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <hdf5_hl.h>

#include "base/file_path.h"
#include "base/text.h"
#include "io/result/array_private.h"
#include "io/result/seal.h"

hid_t hs_array_file_check(hs_array_file *file, hid_t returned) {
    if (returned < 0 && hs_array_file_is_sound(file)) {
        char reason[128] = "the HDF5 library reported a failure";
        if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO || errno == ENOMEM) {
            (void)strerror_r(errno, reason, sizeof reason);
        }
        hs_error_write(&file->error, HS_FAILED, "cannot write %s: %s", file->output.path, reason);
    }
    return returned;
}

void *hs_array_file_take(hs_array_file *file, size_t count, size_t size) {
    if (!hs_array_file_is_sound(file)) {
        return NULL;
    }
    void *memory = hs_arena_take(&file->arena, count, size);
    if (memory == NULL) {
        (void)HS_OUT_OF_MEMORY(&file->error);
    }
    return memory;
}

const char *hs_array_file_copy_text(hs_array_file *file, hs_arena *arena, const char *text) {
    hs_text valid = {0};
    hs_text_add_mended(&valid, text != NULL ? text : "");
    const char *kept = valid.cut ? NULL : hs_arena_text(arena, valid.length > 0 ? valid.data : "");
    free(valid.data);
    if (kept == NULL) {
        (void)HS_OUT_OF_MEMORY(&file->error);
    }
    return kept;
}

const char *hs_array_file_keep_text(hs_array_file *file, const char *text) {
    return hs_array_file_copy_text(file, &file->arena, text);
}

hid_t hs_array_file_properties(hs_array_file *file, hid_t property_class) {
    const hid_t properties = hs_array_file_check(file, H5Pcreate(property_class));
    hs_array_file_check(file, H5Pset_obj_track_times(properties, false));
    hs_array_file_check(
        file, H5Pset_attr_creation_order(properties, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    return properties;
}

/* The 1.8 format lifts the limits on attributes and scales, and every netCDF-4 reader knows it. */
static void open_temporary(hs_array_file *file) {
    hs_hdf5_silence();
    errno = 0;
    const hid_t creation = hs_array_file_properties(file, H5P_FILE_CREATE);
    const hid_t access = hs_array_file_check(file, hs_hdf5_file_access());
    hs_array_file_check(file,
                        H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    hs_array_file_check(file, H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
    hs_array_file_check(file,
                        H5Pset_cache(access, 0, 1, 0, 1)); /* chunks arrive whole, so a cache only costs */
    file->id = hs_array_file_check(file, H5Fcreate(file->output.temporary, H5F_ACC_TRUNC, creation, access));
    file->text_type = hs_array_file_check(file, hs_hdf5_text_type());
    hs_array_file_check(file, H5Pclose(access));
    hs_array_file_check(file, H5Pclose(creation));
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

void hs_array_file_attribute(hs_array_file *file, hid_t owner, const char *name, hid_t type,
                             const void *value) {
    if (!hs_array_file_is_sound(file)) {
        return;
    }
    hs_hdf5_silence();
    const hid_t scalar = hs_array_file_check(file, H5Screate(H5S_SCALAR));
    const hid_t attribute =
        hs_array_file_check(file, H5Acreate2(owner, name, type, scalar, H5P_DEFAULT, H5P_DEFAULT));
    hs_array_file_check(file, H5Awrite(attribute, type, value));
    hs_array_file_check(file, H5Aclose(attribute));
    hs_array_file_check(file, H5Sclose(scalar));
}

void hs_array_file_set_text(hs_array_file *file, const char *attribute, const char *text) {
    const char *valid = hs_array_file_keep_text(file, text);
    hs_array_file_attribute(file, file->id, attribute, file->text_type, &valid);
}

void hs_array_file_set_integer(hs_array_file *file, const char *attribute, int integer) {
    hs_array_file_attribute(file, file->id, attribute, H5T_NATIVE_INT, &integer);
}

void hs_array_file_add_dimension(hs_array_file *file, const char *name, size_t length) {
    const char *kept_name = hs_array_file_keep_text(file, name);
    hs_dimension *dimension = hs_array_file_take(file, 1, sizeof *dimension);
    if (dimension != NULL) {
        *dimension = (hs_dimension){.name = kept_name, .length = length};
        *file->dimensions_end = dimension;
        file->dimensions_end = &dimension->next;
    }
}

hs_dimension *hs_array_file_dimension(const hs_array_file *file, const char *name) {
    hs_dimension *dimension = file->first_dimension;
    while (dimension != NULL && strcmp(dimension->name, name) != 0) {
        dimension = dimension->next;
    }
    assert(dimension != NULL);
    return dimension;
}

void hs_array_file_cut_dimension(hs_array_file *file, const char *name, size_t length) {
    if (!hs_array_file_is_sound(file)) {
        return;
    }
    hs_dimension *dimension = hs_array_file_dimension(file, name);
    if (length >= dimension->length) {
        return;
    }
    dimension->length = length;
    for (hs_array *array = file->first_array; array != NULL; array = array->next) {
        if (array->dimensions[0] == dimension) {
            hs_array_flush(array);
            hs_array_resize(array);
        }
    }
}

hs_status hs_array_file_status(const hs_array_file *file, hs_error *error) {
    if (!hs_array_file_is_sound(file)) {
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
        hs_array_create(file,
                        &(hs_array_spec){.name = name, .storage = HS_STORE_INTEGER, .dimensions = {name}});
        (void)snprintf(bare_name, sizeof bare_name, HS_BARE_DIMENSION "%10zu", dimension->length);
        name = bare_name;
    }
    if (dimension->scale != NULL && hs_array_file_is_sound(file)) {
        hs_array_file_check(file, H5DSset_scale(dimension->scale->dataset, name));
    }
}

/* netCDF readers need a scale on every axis of every array. */
static void attach_scales(hs_array_file *file, const hs_array *array) {
    for (int axis = 0; axis < array->rank && hs_array_file_is_sound(file); axis++) {
        const hs_array *scale = array->dimensions[axis]->scale;
        if (scale != array) {
            hs_array_file_check(file, H5DSattach_scale(array->dataset, scale->dataset, (unsigned)axis));
        }
    }
}

static void close_all(hs_array_file *file) {
    hs_hdf5_silence();
    for (const hs_array *array = file->first_array; array != NULL; array = array->next) {
        hs_array_file_check(file, H5Dclose(array->dataset));
    }
    hs_array_file_check(file, H5Tclose(file->text_type));
    hs_array_file_check(file, H5Fclose(file->id));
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
        hs_array_flush(array);
        attach_scales(file, array);
    }
    close_all(file);
    if (hs_array_file_is_sound(file) && !hs_seal_append(file->output.temporary, file->output.stream)) {
        hs_array_file_check(file, H5I_INVALID_HID);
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
