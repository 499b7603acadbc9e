#include "present/report/calibration_page.h"

#include "io/json/json.h"
#include "present/calibration.h"
#include "present/page.h"
#include "schema/scenario.h"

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

static void append_row(json_t *rows, const hs_labelled_row *row) {
    json_t *cells = json_array();
    for (size_t i = 0; i < row->count; i++) {
        json_array_append_new(cells,
                              json_pack("{s:s, s:b, s:o}", "heading", row->headings[i], "number",
                                        row->align[i] == 'r', "text", hs_json_text(row->cells[i].text)));
    }
    json_array_append_new(rows, cells);
}

static json_t *tables_json(const hs_overlay *overlay, hs_unit_system units) {
    json_t *errors = json_array();
    json_t *settings = json_array();
    hs_labelled_row row;
    for (size_t i = 0; i < overlay->comparison->trend->channel_count; i++) {
        hs_misfit_row(overlay->comparison, before_of(overlay), i, units, &row);
        append_row(errors, &row);
    }
    for (size_t j = 0; overlay->calibration != NULL && j < overlay->calibration->unknown_count; j++) {
        hs_unknown_row(&overlay->calibration->unknowns[j], units, &row);
        append_row(settings, &row);
    }
    return json_pack("{s:o, s:o}", "errors", errors, "settings", settings);
}

static json_t *fit_json(const hs_calibration *calibration) {
    json_t *advice = json_array();
    for (size_t j = 0; j < calibration->unknown_count; j++) {
        json_array_append_new(advice, hs_json_text(hs_unknown_advice(calibration, j).text));
    }
    return json_pack("{s:b, s:s, s:o}", "conclusive", hs_calibration_is_conclusive(calibration), "verdict",
                     hs_calibration_verdict(calibration), "advice", advice);
}

hs_status hs_overlay_write(const hs_overlay *overlay, const hs_notes *warnings, const char *path,
                           hs_error *error) {
    const hs_trend_log *trend = overlay->comparison->trend;
    const hs_scenario_spec *scenario = trend->scenario->spec->root->values;
    const char *title = scenario->title != NULL ? scenario->title : overlay->scenario_path;
    json_t *channels = json_array();
    for (size_t i = 0; i < trend->channel_count; i++) {
        json_array_append_new(channels, channel_json(overlay, &trend->channels[i]));
    }
    json_t *data = json_pack("{s:o, s:{s:o, s:o}}", "channels", channels, "tables", "si",
                             tables_json(overlay, HS_UNITS_SI), "us", tables_json(overlay, HS_UNITS_US));
    if (data == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    hs_json_set_text(data, "title", title);
    hs_json_set_text(data, "log", overlay->log_path);
    hs_json_set(data, "warnings", hs_json_notes(warnings));
    hs_json_set(data, "fit", overlay->calibration != NULL ? fit_json(overlay->calibration) : json_null());
    const hs_page page = {title, (const char *const[]){"calibration.js", NULL}, data, overlay->units};
    const hs_status status = hs_page_write(&page, path, error);
    json_decref(data);
    return status;
}
