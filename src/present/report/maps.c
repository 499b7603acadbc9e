
#include "base/numeric.h"
#include "io/json/json.h"
#include "io/result/row_cache.h"
#include "present/report/data.h"
#include "present/report/thinning.h"

/* A cell costs 2.7 bytes of the page. */
enum { MOST_CELLS = 120000, MOST_BANDS = 240, MOST_COLUMNS = 800 };

/* Bands of equipment by columns of time. A cell holds the highest of the values that fall in it. */
typedef struct {
    size_t bands;
    size_t columns;
    double *ends_s;
    double *cells;
} map;

static hs_status fill_cells(map *self, hs_row_cache *time, hs_row_cache *signal, hs_error *error) {
    const size_t rows = signal->variable->shape[0];
    const size_t width = hs_row_width(signal->variable);
    for (size_t i = 0; i < self->bands * self->columns; i++) {
        self->cells[i] = NAN;
    }
    for (size_t row = 0; row < rows; row++) {
        const double *time_s = NULL;
        const double *values = NULL;
        HS_TRY(hs_row_cache_read(time, row, &time_s, error));
        HS_TRY(hs_row_cache_read(signal, row, &values, error));
        const size_t column = hs_span_of(row, rows, self->columns);
        self->ends_s[column] = *time_s;
        for (size_t i = 0; i < width; i++) {
            double *cell = &self->cells[column * self->bands + hs_span_of(i, width, self->bands)];
            *cell = fmax(*cell, values[i]);
        }
    }
    return HS_OK;
}

static bool is_blank(const map *self) {
    for (size_t i = 0; i < self->bands * self->columns; i++) {
        if (fabs(self->cells[i]) > 0) {
            return false;
        }
    }
    return true;
}

/* Leaves out a signal that the result lacks, or that is zero throughout. */
static hs_status add_map(json_t *maps, const hs_result *result, const char *name, size_t most_bands,
                         hs_error *error) {
    const hs_result_variable *variable = hs_result_find(result, name);
    if (!hs_is_signal(result, variable)) {
        return HS_OK;
    }
    HS_SCOPED(hs_row_cache_free)
    hs_row_cache time = {.result = result, .variable = hs_result_find(result, "time")};
    HS_SCOPED(hs_row_cache_free) hs_row_cache signal = {.result = result, .variable = variable};
    map self = {.bands = hs_min_size(hs_row_width(variable), most_bands)};
    self.columns = hs_min_size(variable->shape[0], hs_min_size(MOST_CELLS / self.bands + 1, MOST_COLUMNS));
    if (self.columns * self.bands == 0) {
        return HS_OK;
    }
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    self.ends_s = HS_NEW(&arena, double, self.columns);
    self.cells = hs_arena_take(&arena, self.columns * self.bands, sizeof *self.cells);
    HS_TRY(self.ends_s != NULL && self.cells != NULL ? fill_cells(&self, &time, &signal, error)
                                                     : HS_OUT_OF_MEMORY(error));
    if (!is_blank(&self)) {
        json_t *json = hs_pack_levels(self.cells, self.columns * self.bands);
        hs_json_set(json, "ends", hs_pack_floats(self.ends_s, self.columns));
        hs_json_set_count(json, "bands", self.bands);
        hs_json_set_count(json, "items", hs_row_width(variable));
        hs_json_set(maps, name, json);
    }
    return HS_OK;
}

/* Those that a map of hosts gave the racks or the pods. */
static void add_names(json_t *heat, const hs_result_variable *names) {
    json_t *list = json_array();
    for (size_t i = 0; names != NULL && names->texts != NULL && i < names->count; i++) {
        (void)json_array_append_new(list, hs_json_text(names->texts[i]));
    }
    hs_json_set(heat, "names", list);
}

hs_status hs_report_add_maps(json_t *json, const hs_result *result, hs_error *error) {
    hs_json_set(json, "maps", json_object());
    json_t *maps = json_object_get(json, "maps");
    const bool has_racks = hs_result_find(result, "rack_gpu_temperature_max") != NULL;
    const char *heat = has_racks ? "rack_gpu_temperature_max" : "pod_gpu_temperature_max";
    HS_TRY(add_map(maps, result, heat, MOST_BANDS, error));
    add_names(json_object_get(maps, heat), hs_result_find(result, has_racks ? "rack_name" : "pod_name"));
    HS_TRY(add_map(maps, result, "rack_gpus_throttled", MOST_BANDS, error));
    HS_TRY(add_map(maps, result, "rack_gpus_shut_down", MOST_BANDS, error));
    return add_map(maps, result, "loop_tank_temperature", SIZE_MAX, error);
}
