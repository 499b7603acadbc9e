#include "io/result/catalogue.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <hdf5_hl.h>

#include "base/text.h"
#include "io/result/format.h"
#include "io/result/hdf5_support.h"

enum { MOST_NAMES = 100000, MOST_TEXTS = 20000000, LONGEST_NAME = 1024 };

static bool is_text(hid_t type) {
    return H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) > 0;
}

static bool is_number(hid_t type) {
    return H5Tget_class(type) == H5T_FLOAT || H5Tget_class(type) == H5T_INTEGER;
}

/* netCDF rewrites text at a fixed length, and empty text with no extent. */
static const char *read_fixed_text(hs_result *result, hid_t attribute, hid_t type, bool is_empty) {
    char *text = calloc(H5Tget_size(type) + 1, 1);
    const bool sound = text != NULL && (is_empty || H5Aread(attribute, type, text) >= 0);
    const char *kept = sound ? hs_arena_mended(&result->arena, text) : NULL;
    free(text);
    return kept;
}

/* Leaves `read` as it is unless the attribute is one text or one number. */
static bool read_attribute(hs_result *result, hid_t owner, const char *name, hs_result_attribute *read) {
    const hid_t attribute = H5Aopen(owner, name, H5P_DEFAULT);
    const hid_t type = H5Aget_type(attribute);
    const hid_t space = H5Aget_space(attribute);
    const bool single = H5Sget_simple_extent_npoints(space) == 1;
    bool sound = type >= 0 && space >= 0;
    if (single && is_text(type)) {
        char *text = NULL;
        sound = H5Aread(attribute, type, &text) >= 0;
        read->text = hs_arena_mended(&result->arena, text);
        sound = sound && read->text != NULL;
        (void)H5free_memory(text);
    } else if (H5Tget_class(type) == H5T_STRING && (single || H5Sget_simple_extent_npoints(space) == 0)) {
        read->text = read_fixed_text(result, attribute, type, !single);
        sound = read->text != NULL;
    } else if (single && is_number(type)) {
        sound = H5Aread(attribute, H5T_NATIVE_DOUBLE, &read->number) >= 0;
    }
    (void)H5Sclose(space);
    (void)H5Tclose(type);
    (void)H5Aclose(attribute);
    return sound;
}

static herr_t count_attribute(hid_t owner, const char *name, const H5A_info_t *info, void *count) {
    (void)owner, (void)name, (void)info;
    return ++*(size_t *)count > MOST_NAMES ? -1 : 0;
}

static herr_t list_attribute(hid_t owner, const char *name, const H5A_info_t *info, void *context) {
    (void)info;
    hs_result *result = context;
    hs_result_attribute *attribute = &result->attributes[result->attribute_count++];
    *attribute = (hs_result_attribute){.name = hs_arena_mended(&result->arena, name), .number = NAN};
    return attribute->name != NULL && read_attribute(result, owner, name, attribute) ? 0 : -1;
}

bool hs_catalogue_attributes(hs_result *result) {
    size_t count = 0;
    if (H5Aiterate2(result->handle, H5_INDEX_NAME, H5_ITER_INC, NULL, count_attribute, &count) < 0) {
        return false;
    }
    result->attributes = HS_NEW(&result->arena, hs_result_attribute, count);
    return result->attributes != NULL &&
           H5Aiterate2(result->handle, H5_INDEX_NAME, H5_ITER_INC, NULL, list_attribute, result) >= 0;
}

/* Empty if the dataset has no such text, and NULL if it cannot be read. */
static const char *label_of(hs_result *result, hid_t dataset, const char *name) {
    hs_result_attribute label = {.text = ""};
    const htri_t exists = H5Aexists(dataset, name);
    return exists == 0 || (exists > 0 && read_attribute(result, dataset, name, &label)) ? label.text : NULL;
}

/* The CF conventions' ways of storing numbers as other numbers. */
static bool is_packed(hs_result *result, hid_t dataset) {
    hs_result_attribute fill = {.number = NAN};
    return H5Aexists(dataset, "scale_factor") > 0 || H5Aexists(dataset, "add_offset") > 0 ||
           (H5Aexists(dataset, "_FillValue") > 0 && read_attribute(result, dataset, "_FillValue", &fill) &&
            !isnan(fill.number));
}

/* Data in other files would let a result that was sent to us read our own, and other filters load plug-ins.
 */
static bool is_self_contained(hid_t dataset) {
    const hid_t properties = H5Dget_create_plist(dataset);
    bool contained = H5Pget_layout(properties) != H5D_VIRTUAL && H5Pget_external_count(properties) == 0;
    for (int i = H5Pget_nfilters(properties) - 1; i >= 0; i--) {
        const H5Z_filter_t filter = H5Pget_filter2(properties, (unsigned)i, NULL, NULL, NULL, 0, NULL, NULL);
        contained = contained && (filter == H5Z_FILTER_DEFLATE || filter == H5Z_FILTER_SHUFFLE ||
                                  filter == H5Z_FILTER_FLETCHER32);
    }
    (void)H5Pclose(properties);
    return contained;
}

static bool is_bare_dimension(hid_t dataset) {
    char name[sizeof HS_BARE_DIMENSION] = "";
    return H5DSis_scale(dataset) > 0 && H5DSget_scale_name(dataset, name, sizeof name) > 0 &&
           strcmp(name, HS_BARE_DIMENSION) == 0;
}

static herr_t name_scale(hid_t dataset, unsigned axis, hid_t scale, void *name) {
    (void)dataset, (void)axis;
    return H5Iget_name(scale, name, LONGEST_NAME) > 0 ? 1 : -1;
}

static const char *dimension_of(hs_result *result, hid_t dataset, const char *own_name, unsigned axis) {
    char path[LONGEST_NAME] = "/";
    if (H5DSis_scale(dataset) > 0) {
        return own_name;
    }
    return H5DSiterate_scales(dataset, axis, NULL, name_scale, path) < 0
               ? NULL
               : hs_arena_mended(&result->arena, path + 1);
}

static bool read_shape(hs_result *result, hid_t dataset, hid_t space, hs_result_variable *variable) {
    hsize_t shape[HS_MOST_RANK];
    if (H5Sget_simple_extent_dims(space, shape, NULL) < 0) {
        return false;
    }
    double count = 1;
    for (unsigned axis = 0; axis < variable->rank; axis++) {
        variable->shape[axis] = shape[axis];
        variable->dimensions[axis] = dimension_of(result, dataset, variable->name, axis);
        count *= (double)shape[axis];
        if (variable->dimensions[axis] == NULL ||
            fmax(count, (double)shape[axis]) > HS_MOST_RESULT_BYTES / sizeof(float)) {
            return false;
        }
    }
    variable->count = (size_t)count;
    return true;
}

static bool read_texts(hs_result *result, hid_t dataset, hid_t type, hs_result_variable *variable) {
    if (variable->count > MOST_TEXTS) {
        return false;
    }
    const char **texts = HS_NEW(&result->arena, const char *, variable->count);
    char **raw = calloc(variable->count + 1, sizeof *raw);
    bool sound =
        texts != NULL && raw != NULL && H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, raw) >= 0;
    for (size_t i = 0; sound && i < variable->count; i++) {
        texts[i] = hs_arena_mended(&result->arena, raw[i]);
        (void)H5free_memory(raw[i]);
        sound = texts[i] != NULL;
    }
    free(raw);
    variable->texts = texts;
    return sound;
}

static bool list_dataset(hs_result *result, hid_t dataset, const char *name) {
    const hid_t type = H5Dget_type(dataset);
    const hid_t space = H5Dget_space(dataset);
    const int rank = H5Sget_simple_extent_ndims(space);
    bool sound = type >= 0 && rank >= 0;
    if (rank >= 1 && rank <= HS_MOST_RANK && (is_text(type) || is_number(type)) &&
        is_self_contained(dataset) && !is_bare_dimension(dataset)) {
        hs_result_variable *variable = &result->variables[result->variable_count++];
        *variable = (hs_result_variable){.name = hs_arena_mended(&result->arena, name), .rank = (size_t)rank};
        variable->is_single = H5Tget_class(type) == H5T_FLOAT && H5Tget_size(type) == sizeof(float);
        variable->is_packed = is_packed(result, dataset);
        variable->units = label_of(result, dataset, "units");
        variable->long_name = label_of(result, dataset, "long_name");
        sound = variable->name != NULL && variable->units != NULL && variable->long_name != NULL &&
                read_shape(result, dataset, space, variable) &&
                (!is_text(type) || read_texts(result, dataset, type, variable));
    }
    (void)H5Sclose(space);
    (void)H5Tclose(type);
    return sound;
}

static herr_t list_link(hid_t group, const char *name, const H5L_info_t *link, void *context) {
    if (link->type != H5L_TYPE_HARD) {
        return 0;
    }
    const hid_t object = H5Oopen(group, name, H5P_DEFAULT);
    const bool sound =
        object >= 0 && (H5Iget_type(object) != H5I_DATASET || list_dataset(context, object, name));
    (void)H5Oclose(object);
    return sound ? 0 : -1;
}

static H5_index_t link_order(hid_t file) {
    unsigned flags = 0;
    const hid_t root = H5Gopen2(file, "/", H5P_DEFAULT);
    const hid_t properties = H5Gget_create_plist(root);
    (void)H5Pget_link_creation_order(properties, &flags);
    (void)H5Pclose(properties);
    (void)H5Gclose(root);
    return (flags & H5P_CRT_ORDER_TRACKED) != 0 ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME;
}

static herr_t count_link(hid_t group, const char *name, const H5L_info_t *link, void *count) {
    (void)group, (void)name, (void)link;
    return ++*(size_t *)count > MOST_NAMES ? -1 : 0;
}

bool hs_catalogue_variables(hs_result *result) {
    const H5_index_t order = link_order(result->handle);
    size_t count = 0;
    if (H5Literate(result->handle, order, H5_ITER_INC, NULL, count_link, &count) < 0) {
        return false;
    }
    result->variables = HS_NEW(&result->arena, hs_result_variable, count);
    return result->variables != NULL &&
           H5Literate(result->handle, order, H5_ITER_INC, NULL, list_link, result) >= 0;
}
