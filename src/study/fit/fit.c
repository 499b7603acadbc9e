#include "study/fit/fit.h"

#include <stdlib.h>

#include "io/json/json.h"
#include "io/output_file.h"
#include "io/scenario/writer.h"
#include "study/scoped.h"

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

static json_t *calibration_json(const hs_calibration *calibration) {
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

static hs_status begin(const hs_scenario *scenario, const hs_fit_options *options,
                       const hs_study_output *output, hs_fit_result *result, hs_error *error) {
    *result = (hs_fit_result){.calibration.trend = &result->log};
    HS_TRY(hs_outcome_begin(&result->outcome, scenario, output, error));
    return hs_trend_log_read(scenario, &options->log, &result->log, &result->outcome.warnings, error);
}

hs_status hs_study_compare(const hs_scenario *scenario, const hs_fit_options *options,
                           const hs_run_control *control, hs_fit_result *result, hs_error *error) {
    hs_comparison *comparison = &result->calibration.before;
    HS_TRY(begin(scenario, options, &(hs_study_output){.warnings = options->output.warnings}, result, error));
    HS_TRY(hs_compare(&result->log, result->log.scenario, control, comparison, &result->outcome.warnings,
                      error));
    return hs_outcome_commit(&result->outcome, NULL, json_pack("{so}", "signals", channels_json(comparison)),
                             true, error);
}

/* The scenario as it was given, without the log's inputs and length, so that it can predict other tests. */
static hs_status save(const hs_scenario *scenario, const hs_fit_options *options,
                      const hs_calibration *calibration, hs_output_file *file, hs_error *error) {
    HS_SCOPED_SCENARIO *calibrated = NULL;
    char *text = NULL;
    HS_TRY(hs_scenario_copy(scenario, &calibrated, error));
    HS_TRY(hs_calibration_apply(calibration, calibrated, error));
    HS_TRY(hs_spec_write(calibrated->spec, HS_WRITE_GIVEN, options->output.path, &text, error));
    if (options->write_comment != NULL) {
        json_auto_t *json = calibration_json(calibration);
        options->write_comment(file->stream, json, options->log.path);
    }
    (void)fputs(text, file->stream);
    free(text);
    return hs_output_commit(file, error);
}

hs_status hs_study_fit(const hs_scenario *scenario, const hs_fit_options *options,
                       const hs_run_control *control, hs_fit_result *result, hs_error *error) {
    hs_outcome *outcome = &result->outcome;
    hs_calibration *calibration = &result->calibration;
    HS_TRY(begin(scenario, options, &options->output, result, error));
    for (size_t i = 0; i < options->vary_count; i++) {
        HS_TRY(hs_calibration_vary(calibration, options->vary[i], error));
    }
    HS_SCOPED(hs_output_abandon) hs_output_file file = {0};
    if (outcome->path != NULL) {
        HS_TRY(hs_output_protect(outcome->path, options->log.path, error));
        HS_TRY(hs_scenario_protect(scenario, outcome->path, error));
        HS_TRY(hs_output_begin(outcome->path, &file, error));
    }
    hs_begin_phase(control, (hs_phase){.name = "Fitting"});
    HS_TRY(hs_calibrate(calibration, control, &outcome->warnings, error));
    HS_TRY(outcome->path != NULL ? save(scenario, options, calibration, &file, error) : HS_OK);
    outcome->unmet = !hs_calibration_is_conclusive(calibration);
    return hs_outcome_commit(outcome, NULL, calibration_json(calibration), true, error);
}

void hs_fit_result_free(hs_fit_result *result) {
    hs_outcome_free(&result->outcome);
    hs_comparison_free(&result->calibration.before);
    hs_comparison_free(&result->calibration.after);
    hs_trend_log_free(&result->log);
}
