#include "io/result/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/result/catalogue.h"
#include "io/result/format.h"
#include "io/result/hdf5_support.h"
#include "io/result/seal.h"
#include "io/result/subprocess.h"

static hs_status damaged(const char *path, hs_error *error) {
    return HS_REFUSE(error, "%s is damaged or incomplete; copy it again, or repeat the command that made it",
                     path);
}

bool hs_file_is_hdf5(const char *path) {
    struct stat file;
    hs_hdf5_silence();
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && H5Fis_hdf5(path) > 0;
}

static const hs_result_attribute *find_attribute(const hs_result *result, const char *name) {
    for (size_t i = 0; i < result->attribute_count; i++) {
        if (strcmp(result->attributes[i].name, name) == 0) {
            return &result->attributes[i];
        }
    }
    return NULL;
}

const char *hs_result_text(const hs_result *result, const char *attribute) {
    const hs_result_attribute *found = find_attribute(result, attribute);
    return found != NULL ? found->text : NULL;
}

const hs_result_variable *hs_result_find(const hs_result *result, const char *name) {
    for (size_t i = 0; i < result->variable_count; i++) {
        if (strcmp(result->variables[i].name, name) == 0) {
            return &result->variables[i];
        }
    }
    return NULL;
}

static hs_status identify(hs_result *result, hs_error *error) {
    const hs_result_attribute *format = find_attribute(result, HS_FORMAT_ATTRIBUTE);
    if (format == NULL || !(format->number >= 1)) {
        return HS_REFUSE(error, "%s is an HDF5 file, but not a heatsoak result", result->path);
    }
    if (format->number > HS_RESULT_FORMAT) {
        return HS_REFUSE(error,
                         "%s has format %g, and this heatsoak reads up to format %d; use a later version",
                         result->path, format->number, HS_RESULT_FORMAT);
    }
    const char *status = hs_result_text(result, "status");
    const char *summary = hs_result_text(result, "summary");
    result->format = (int)format->number;
    result->kind = hs_result_text(result, "kind");
    result->title = hs_result_text(result, "title");
    result->summary = summary != NULL ? json_loads(summary, 0, NULL) : NULL;
    if (status == NULL || result->kind == NULL || result->title == NULL || !json_is_object(result->summary)) {
        return damaged(result->path, error);
    }
    result->complete = strcmp(status, "complete") == 0;
    return HS_OK;
}

/* So that an index that is good for one variable is good for every other of the same dimension. */
static bool dimensions_agree(const hs_result *result) {
    json_t *lengths = json_object();
    bool agree = lengths != NULL;
    for (size_t i = 0; i < result->variable_count; i++) {
        const hs_result_variable *variable = &result->variables[i];
        for (size_t axis = 0; axis < variable->rank; axis++) {
            const char *name = variable->dimensions[axis];
            const json_int_t length = (json_int_t)variable->shape[axis];
            const json_t *known = json_object_get(lengths, name);
            agree = agree && (known == NULL || json_integer_value(known) == length);
            if (known == NULL && name[0] != '\0') {
                (void)json_object_set_new(lengths, name, json_integer(length));
            }
        }
    }
    json_decref(lengths);
    return agree;
}

static bool runs_over_rows(const hs_result_variable *variable, size_t axis) {
    return hs_result_runs_over(variable, axis, "case") || hs_result_runs_over(variable, axis, "time") ||
           hs_result_runs_over(variable, axis, "month") || hs_result_runs_over(variable, axis, "start");
}

/* Another program may save a result in ways that would be misread here. Cases come first, and then times. */
static hs_status check_as_written(const hs_result *result, hs_error *error) {
    for (const hs_result_variable *each = result->variables;
         each < result->variables + result->variable_count; each++) {
        bool is_transposed = false;
        for (size_t axis = 1; axis < each->rank; axis++) {
            is_transposed |= hs_result_runs_over(each, axis, "case") ||
                             (runs_over_rows(each, axis) && !runs_over_rows(each, axis - 1));
        }
        if (each->is_packed || is_transposed) {
            return HS_REFUSE(error, "%s: `%s` was saved again %s; use the original, or save it without that",
                             result->path, each->name,
                             is_transposed ? "with its dimensions transposed"
                                           : "with a `scale_factor`, `add_offset` or `_FillValue`");
        }
    }
    return HS_OK;
}

static hs_status load(const char *path, hs_result *result, hs_error *error) {
    result->path = hs_arena_text(&result->arena, path);
    if (result->path == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    const hid_t access = hs_hdf5_file_access();
    result->handle = H5Fopen(path, H5F_ACC_RDONLY, access);
    (void)H5Pclose(access);
    if (result->handle < 0 || !hs_catalogue_attributes(result)) {
        return damaged(path, error);
    }
    HS_TRY(identify(result, error));
    return hs_catalogue_variables(result) && dimensions_agree(result) ? check_as_written(result, error)
                                                                      : damaged(path, error);
}

/* A refusal is left for the real attempt to explain. */
static bool try_loading(const void *path) {
    hs_result result = {0};
    hs_error ignored;
    (void)load(path, &result, &ignored);
    hs_result_close(&result);
    return true;
}

/* HDF5 takes this lock on a file that it has open for writing, whose contents may then be half changed. */
static bool is_locked(const char *path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    const bool locked = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    (void)close(file);
    return locked;
}

hs_status hs_result_open(const char *path, hs_result *result, hs_error *error) {
    *result = (hs_result){0};
    struct stat file;
    if (stat(path, &file) != 0 || access(path, R_OK) != 0) {
        return HS_REFUSE(error, "cannot read %s: %s", path, hs_errno_reason(errno).text);
    }
    if (S_ISREG(file.st_mode) && is_locked(path)) {
        return HS_REFUSE(
            error, "%s is locked by another program that has it open for writing; close it there", path);
    }
    if (!hs_file_is_hdf5(path)) {
        return HS_REFUSE(error, "%s is not a result file; \"heatsoak run\" makes one from a scenario", path);
    }
    const hs_seal seal = hs_seal_check(path);
    const hs_subprocess listing = {
        .work = try_loading, .context = path, .bytes_handled = (double)file.st_size};
    if (seal == HS_SEAL_BROKEN || (seal == HS_SEAL_ABSENT && !hs_subprocess_succeeds(&listing))) {
        return damaged(path, error);
    }
    result->sealed = seal == HS_SEAL_INTACT;
    const hs_status status = load(path, result, error);
    if (status != HS_OK) {
        hs_result_close(result);
    }
    return status;
}

void hs_result_close(hs_result *result) {
    if (result->handle > 0) {
        hs_hdf5_silence();
        (void)H5Fclose(result->handle);
    }
    json_decref(result->summary);
    hs_arena_free(&result->arena);
    *result = (hs_result){0};
}

bool hs_result_runs_over(const hs_result_variable *variable, size_t axis, const char *dimension) {
    return axis < variable->rank && strcmp(variable->dimensions[axis], dimension) == 0;
}

typedef struct {
    hid_t file;
    const hs_result_variable *variable;
    hsize_t first[HS_MOST_RANK];
    hsize_t shape[HS_MOST_RANK];
    double *values;
} slab;

static bool read_slab(const void *context) {
    const slab *part = context;
    hs_hdf5_silence();
    const hid_t dataset = H5Dopen2(part->file, part->variable->name, H5P_DEFAULT);
    const hid_t source = H5Dget_space(dataset);
    const hid_t target = H5Screate_simple((int)part->variable->rank, part->shape, NULL);
    const bool read =
        H5Sselect_hyperslab(source, H5S_SELECT_SET, part->first, NULL, part->shape, NULL) >= 0 &&
        H5Dread(dataset, H5T_NATIVE_DOUBLE, target, source, H5P_DEFAULT, part->values) >= 0;
    (void)H5Sclose(target);
    (void)H5Sclose(source);
    (void)H5Dclose(dataset);
    return read;
}

hs_status hs_result_read(const hs_result *result, const hs_result_variable *variable, const size_t *start,
                         const size_t *count, double *values, hs_error *error) {
    if (variable->texts != NULL) {
        return HS_REFUSE(error, "%s: `%s` holds text, not numbers", result->path, variable->name);
    }
    slab part = {.file = result->handle, .variable = variable};
    part.values = values;
    size_t size = sizeof *values;
    for (size_t axis = 0; axis < variable->rank; axis++) {
        part.first[axis] = start != NULL ? start[axis] : 0;
        part.shape[axis] = count != NULL ? count[axis] : variable->shape[axis];
        if (part.first[axis] > variable->shape[axis] ||
            part.shape[axis] > variable->shape[axis] - part.first[axis]) {
            return HS_REFUSE(error, "%s: `%s` has only %zu values along `%s`", result->path, variable->name,
                             variable->shape[axis], variable->dimensions[axis]);
        }
        size *= part.shape[axis];
    }
    /* Another program may have stored the whole variable as one chunk. */
    const hs_subprocess reading = {read_slab, &part, (double)(variable->count * sizeof *values), values,
                                   size};
    return (result->sealed ? read_slab(&part) : hs_subprocess_succeeds(&reading))
               ? HS_OK
               : damaged(result->path, error);
}
