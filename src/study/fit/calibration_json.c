#include "study/fit/calibration_json.h"

#include "io/json/json.h"

static json_t *channel_json(const hs_channel *channel, const hs_misfit *misfit) {
    json_t *object = json_object();
    hs_json_set_text(object, "signal", channel->name);
    hs_json_set_text(object, "column", channel->heading);
    hs_json_set_text(object, "unit", hs_quantity_unit(hs_error_quantity(channel->quantity)));
    hs_json_set_count(object, "readings", misfit->readings);
    hs_json_set_number(object, "rmse", misfit->rmse);
    hs_json_set_number(object, "bias", misfit->bias);
    hs_json_set_number(object, "peak_error", misfit->peak);
    hs_json_set_number(object, "peak_time_s", misfit->peak_time_s);
    hs_json_set_number(object, "cv_rmse", misfit->cv_rmse);
    return object;
}

static json_t *channels_json(const hs_comparison *comparison) {
    json_t *list = json_array();
    for (size_t i = 0; i < comparison->trend->channel_count; i++) {
        json_array_append_new(list, channel_json(&comparison->trend->channels[i], &comparison->misfits[i]));
    }
    return list;
}

json_t *hs_comparison_json(const hs_comparison *comparison) {
    json_t *object = json_object();
    hs_json_set(object, "signals", channels_json(comparison));
    return object;
}

static json_t *range_json(hs_range range) {
    return isnan(range.low) ? json_null() : json_pack("[ff]", range.low, range.high);
}

static json_t *unknown_json(const hs_calibration *calibration, size_t index) {
    static const char *const findings[] = {[HS_DETERMINED] = "determined",
                                           [HS_AT_BOUND] = "at_bound",
                                           [HS_CONFOUNDED] = "confounded",
                                           [HS_UNDETERMINED] = "undetermined"};
    const hs_unknown *unknown = &calibration->unknowns[index];
    json_t *partners = json_array();
    json_t *correlations = json_array();
    for (size_t k = 0; k < calibration->unknown_count; k++) {
        json_array_append_new(correlations, hs_json_number(calibration->correlation[index][k]));
        if (unknown->confounded_with[k]) {
            json_array_append_new(partners, hs_json_text(calibration->unknowns[k].path.text));
        }
    }
    json_t *object = json_object();
    hs_json_set_text(object, "path", unknown->path.text);
    hs_json_set_text(object, "unit", hs_quantity_unit(unknown->quantity));
    hs_json_set_number(object, "given_value", unknown->start);
    hs_json_set(object, "bounds", range_json(unknown->bounds));
    hs_json_set_number(object, "value", unknown->value);
    hs_json_set_text(object, "finding", findings[unknown->finding]);
    hs_json_set_number(object, "standard_error", unknown->standard_error);
    hs_json_set(object, "confidence_interval", range_json(unknown->interval));
    hs_json_set(object, "confounded_with", partners);
    hs_json_set(object, "correlations", correlations);
    return object;
}

json_t *hs_calibration_json(const hs_calibration *calibration) {
    json_t *settings = json_array();
    for (size_t j = 0; j < calibration->unknown_count; j++) {
        json_array_append_new(settings, unknown_json(calibration, j));
    }
    json_t *object = json_object();
    hs_json_set(object, "conclusive", json_boolean(hs_calibration_is_conclusive(calibration)));
    hs_json_set(object, "converged", json_boolean(calibration->converged));
    hs_json_set_count(object, "runs", calibration->runs);
    hs_json_set(object, "settings", settings);
    hs_json_set(object, "signals", channels_json(&calibration->after));
    hs_json_set(object, "signals_before", channels_json(&calibration->before));
    return object;
}
