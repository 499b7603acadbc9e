#include "present/report/calibration_page.h"

#include <string.h>

#include "io/result/result_file.h"
#include "present/figures/figures.h"
#include "present/page.h"
#include "schema/scenario.h"
#include "study/scoped.h"

static const hs_comparison *before_of(const hs_overlay *overlay) {
    return overlay->calibration != NULL ? &overlay->calibration->before : NULL;
}

static json_t *numbers_json(const double *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, hs_json_number(values[i]));
    }
    return list;
}

static json_t *channel_json(const hs_overlay *overlay, const hs_channel *channel) {
    const size_t count = channel->readings.count;
    const bool share = channel->quantity == HS_FRACTION;
    json_t *json = json_object();
    hs_json_set_text(json, "signal", channel->name);
    hs_json_set_text(json, "column", channel->heading);
    hs_json_set_text(json, "unit", share ? "%" : hs_quantity_unit(channel->quantity));
    hs_json_set_text(json, "errorUnit", share ? "%" : hs_quantity_unit(hs_error_quantity(channel->quantity)));
    hs_json_set(json, "time", numbers_json(channel->readings.time_s, count));
    hs_json_set(json, "measured", numbers_json(channel->readings.value, count));
    hs_json_set(json, "model", numbers_json(overlay->comparison->predicted + channel->first, count));
    if (before_of(overlay) != NULL) {
        hs_json_set(json, "before", numbers_json(before_of(overlay)->predicted + channel->first, count));
    }
    return json;
}

/* A value that was fitted is not an assumption. */
static hs_status add_sources(const hs_overlay *overlay, json_t *result, hs_error *error) {
    HS_SCOPED_SCENARIO *shown = NULL;
    HS_SCOPED_MODEL *model = NULL;
    HS_TRY(hs_scenario_copy(overlay->comparison->trend->scenario, &shown, error));
    HS_TRY(overlay->calibration != NULL ? hs_calibration_apply(overlay->calibration, shown, error) : HS_OK);
    HS_TRY(hs_scenario_compile(shown, &model, error));
    bool log_is_listed = false;
    for (size_t i = 0; i < model->file_count; i++) {
        log_is_listed = log_is_listed || strcmp(model->files[i]->path, overlay->log_path) == 0;
    }
    const hs_provenance provenance = {model, hs_scenario_sources(overlay->scenario), overlay->overrides,
                                      (const char *const[]){log_is_listed ? NULL : overlay->log_path, NULL}};
    return hs_provenance_describe(&provenance, result, error);
}

hs_status hs_overlay_write(const hs_overlay *overlay, const hs_notes *warnings, const char *path,
                           hs_error *error) {
    const hs_trend_log *trend = overlay->comparison->trend;
    const hs_scenario_spec *scenario = trend->scenario->spec->root->values;
    const char *title = scenario->title != NULL ? scenario->title : overlay->scenario_path;
    json_auto_t *channels = json_array();
    for (size_t i = 0; i < trend->channel_count; i++) {
        json_array_append_new(channels, channel_json(overlay, &trend->channels[i]));
    }
    json_auto_t *result = json_copy(overlay->summary);
    hs_json_set_text(result, "title", title);
    hs_json_set_text(result, "log", overlay->log_path);
    hs_json_set(result, "warnings", hs_json_notes(warnings));
    HS_TRY(add_sources(overlay, result, error));
    json_auto_t *data = json_pack("{sO sO so}", "channels", channels, "files", hs_fact(result, "files"),
                                  "sheets", hs_sheets_for_page(hs_describe_calibration, result));
    if (data == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    const hs_page page = {title, (const char *const[]){"report.css", "sources.js", "calibration.js", NULL},
                          data, overlay->units};
    return hs_page_write(&page, path, error);
}
