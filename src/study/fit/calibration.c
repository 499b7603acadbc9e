#include "study/fit/calibration.h"

#include <gsl/gsl_cdf.h>
#include <string.h>

#include "base/numeric.h"
#include "study/edit.h"
#include "study/scoped.h"

enum { MOST_ROUNDS = 4, FIGURES_KEPT = 6, USUAL_RUNS_PER_UNKNOWN = 60 };

static const hs_origin FITTED = {.source = HS_FROM_OVERRIDE, .file = "--vary"};

/* A channel that the model matches exactly must not outweigh all others, so no sensor counts as better than
   this: a fixed amount for temperatures, and otherwise a share of the largest reading. */
static const double FINEST_K = 0.01;
static const double FINEST_SHARE = 1e-3;
static const double WEIGHTS_SETTLED = 1.2;

/* These two are shares of the distance between a setting's bounds. At the first, the interval fills it. */
static const double USELESS_DEVIATION = 0.25;
static const double NEAR_BOUND = 0.002;
/* Slopes are good to about 1 %, so effects that are this much alike may well be the same. */
static const double CONFOUNDED_INFLATION = 15;
static const double PARTNER_CORRELATION = 0.3;
/* The 95th percentile of chi-squared with one degree of freedom. */
static const double CHANCE_MISFIT = 3.84;

typedef struct {
    hs_calibration *calibration;
    hs_squares problem;
    double *scatter; /* for each channel, the standard deviation of its errors */
    atomic_size_t runs;
    const hs_run_control *control;
    atomic_flag busy; /* with the next two, which hold for the present weights */
    double least_misfit;
    hs_position best;
} search;

/* Bounds that span a wide ratio are searched in equal ratios. */
static bool is_logarithmic(const hs_unknown *unknown) {
    return unknown->quantity != HS_TEMPERATURE && unknown->bounds.low > 0 &&
           unknown->bounds.high >= 4 * unknown->bounds.low;
}

static double value_at(const hs_unknown *unknown, double share) {
    const hs_range bounds = unknown->bounds;
    const double value = is_logarithmic(unknown) ? bounds.low * pow(bounds.high / bounds.low, share)
                                                 : hs_between(bounds.low, bounds.high, share);
    return hs_clamp(value, bounds.low, bounds.high);
}

static double share_of(const hs_unknown *unknown, double value) {
    const hs_range bounds = unknown->bounds;
    const double within = hs_clamp(value, bounds.low, bounds.high);
    return is_logarithmic(unknown) ? log(within / bounds.low) / log(bounds.high / bounds.low)
                                   : (within - bounds.low) / (bounds.high - bounds.low);
}

hs_status hs_calibration_vary(hs_calibration *calibration, hs_fit_bounds typed, hs_error *error) {
    if (calibration->unknown_count == HS_MOST_UNKNOWNS) {
        return HS_REFUSE(error, "at most %d settings can be fitted at once", HS_MOST_UNKNOWNS);
    }
    hs_unknown *unknown = &calibration->unknowns[calibration->unknown_count];
    HS_SCOPED_MODEL *model = NULL; /* which knows the values that were sized automatically */
    HS_TRY(hs_scenario_compile(calibration->trend->scenario, &model, error));
    hs_setting setting;
    HS_TRY(hs_spec_find(model->spec, typed.path, true, FITTED, &setting, error));
    if (setting.parameter->type != HS_TYPE_NUMBER || setting.group->parent == NULL) {
        return HS_REFUSE(error, "%s cannot be fitted; only a quantity that varies smoothly can", typed.path);
    }
    *unknown = (hs_unknown){.path = hs_setting_path(setting),
                            .quantity = setting.parameter->quantity,
                            .start = hs_setting_number(setting)};
    if (hs_parameter_parse(setting.parameter, typed.low, &unknown->bounds.low, error) != HS_OK ||
        hs_parameter_parse(setting.parameter, typed.high, &unknown->bounds.high, error) != HS_OK) {
        return hs_error_prefix(error, "the bounds of %s: ", typed.path);
    }
    if (unknown->bounds.low >= unknown->bounds.high) {
        return HS_REFUSE(error, "the bounds of %s: %s must be less than %s", typed.path, typed.low,
                         typed.high);
    }
    for (const hs_unknown *other = calibration->unknowns; other < unknown; other++) {
        if (strcmp(other->path.text, unknown->path.text) == 0) {
            return HS_REFUSE(error, "%s is varied twice", typed.path);
        }
    }
    calibration->unknown_count++;
    return HS_OK;
}

hs_status hs_calibration_apply(const hs_calibration *calibration, hs_scenario *scenario, hs_error *error) {
    for (size_t j = 0; j < calibration->unknown_count; j++) {
        HS_TRY(hs_edit_path(scenario, calibration->unknowns[j].path.text, calibration->unknowns[j].value,
                            FITTED, error));
    }
    return HS_OK;
}

/* Turns predictions into errors, each over its channel's scatter. */
static void weigh(const search *self, double *values) {
    const hs_trend_log *trend = self->calibration->trend;
    for (size_t c = 0; c < trend->channel_count; c++) {
        const hs_channel *channel = &trend->channels[c];
        for (size_t i = 0; i < channel->readings.count; i++) {
            const double error = values[channel->first + i] - channel->readings.value[i];
            values[channel->first + i] = isfinite(error) ? error / self->scatter[c] : 0;
        }
    }
}

static double sum_of_squares(const search *self, const double *residuals) {
    double sum = 0;
    for (size_t i = 0; i < self->problem.readings; i++) {
        sum += hs_square(residuals[i]);
    }
    return sum;
}

static void keep_if_best(search *self, const hs_position *position, double misfit) {
    while (atomic_flag_test_and_set(&self->busy)) {
    }
    if (misfit < self->least_misfit) {
        self->least_misfit = misfit;
        self->best = *position;
    }
    atomic_flag_clear(&self->busy);
}

static hs_status residuals_at(void *context, const hs_position *position, double *residuals,
                              hs_error *error) {
    search *self = context;
    const hs_calibration *calibration = self->calibration;
    HS_SCOPED_SCENARIO *candidate = NULL;
    HS_TRY(hs_scenario_copy(calibration->trend->scenario, &candidate, error));
    for (size_t j = 0; j < calibration->unknown_count; j++) {
        const hs_unknown *unknown = &calibration->unknowns[j];
        HS_TRY(
            hs_edit_path(candidate, unknown->path.text, value_at(unknown, position->at[j]), FITTED, error));
    }
    atomic_fetch_add(&self->runs, 1);
    HS_TRY(hs_trend_predict(calibration->trend, candidate, self->control, residuals, NULL, error));
    weigh(self, residuals);
    keep_if_best(self, position, sum_of_squares(self, residuals));
    return HS_OK;
}

/* How many runs a fit takes is not known beforehand, so the share done creeps towards 1. */
static void tell_progress(void *context, double share_of_batch) {
    search *self = context;
    (void)share_of_batch;
    const double usual_runs = (double)(USUAL_RUNS_PER_UNKNOWN * self->problem.unknowns);
    hs_report_progress(self->control, tanh((double)atomic_load(&self->runs) / usual_runs));
}

static double finest(const hs_channel *channel) {
    double largest = 0;
    for (size_t i = 0; i < channel->readings.count; i++) {
        largest = hs_max(largest, fabs(channel->readings.value[i]));
    }
    return hs_error_quantity(channel->quantity) == HS_DIFFERENCE ? FINEST_K
                                                                 : FINEST_SHARE * (largest > 0 ? largest : 1);
}

/* Weighs each channel by its own errors, which puts different units on one footing. Returns whether the
   channels have kept their weights against one another. */
static bool reweigh(search *self, const hs_comparison *comparison) {
    const hs_trend_log *trend = comparison->trend;
    hs_range change = {INFINITY, 0};
    for (size_t c = 0; c < trend->channel_count; c++) {
        const double scatter = hs_max(comparison->misfits[c].rmse, finest(&trend->channels[c]));
        change = (hs_range){hs_min(change.low, self->scatter[c] / scatter),
                            hs_max(change.high, self->scatter[c] / scatter)};
        self->scatter[c] = scatter;
    }
    self->least_misfit = INFINITY;
    return change.high <= WEIGHTS_SETTLED * change.low;
}

/* Compares with the values as they will be written. */
static hs_status adopt(const search *self, const hs_position *position, hs_notes *warnings, hs_error *error) {
    hs_calibration *calibration = self->calibration;
    for (size_t j = 0; j < calibration->unknown_count; j++) {
        hs_unknown *unknown = &calibration->unknowns[j];
        unknown->value = hs_clamp(hs_round_figures(value_at(unknown, position->at[j]), FIGURES_KEPT),
                                  unknown->bounds.low, unknown->bounds.high);
    }
    HS_SCOPED_SCENARIO *fitted = NULL;
    HS_TRY(hs_scenario_copy(calibration->trend->scenario, &fitted, error));
    HS_TRY(hs_calibration_apply(calibration, fitted, error));
    hs_comparison_free(&calibration->after);
    return hs_compare(calibration->trend, fitted, self->control, &calibration->after, warnings, error);
}

static void judge(hs_calibration *calibration, const hs_uncertainty *uncertainty, size_t j, double share) {
    hs_unknown *unknown = &calibration->unknowns[j];
    const double freedom = (double)(calibration->trend->reading_count - calibration->unknown_count);
    const double deviation =
        uncertainty->deviation[j] * sqrt((double)calibration->trend->reading_count / freedom);
    unknown->standard_error = NAN;
    unknown->interval = (hs_range){NAN, NAN};
    const bool at_bound = share < NEAR_BOUND || share > 1 - NEAR_BOUND;
    if (uncertainty->deviation_alone[j] > USELESS_DEVIATION) {
        /* A bound that keeps the model from the log leaves large errors, against which any effect is small.
         */
        unknown->finding = at_bound && uncertainty->deviation_alone[j] < 1 ? HS_AT_BOUND : HS_UNDETERMINED;
    } else if (deviation >
               hs_min(CONFOUNDED_INFLATION * uncertainty->deviation_alone[j], USELESS_DEVIATION)) {
        unknown->finding = HS_UNDETERMINED;
        for (size_t k = 0; k < calibration->unknown_count; k++) {
            unknown->confounded_with[k] =
                k != j && fabs(uncertainty->correlation[j][k]) > PARTNER_CORRELATION;
            unknown->finding = unknown->confounded_with[k] ? HS_CONFOUNDED : unknown->finding;
        }
    } else if (at_bound) {
        unknown->finding = HS_AT_BOUND;
    } else {
        const hs_range bounds = unknown->bounds;
        const double reach = gsl_cdf_tdist_Pinv(0.975, freedom) * deviation;
        unknown->finding = HS_DETERMINED;
        unknown->standard_error =
            deviation * (is_logarithmic(unknown) ? unknown->value * log(bounds.high / bounds.low)
                                                 : bounds.high - bounds.low);
        unknown->interval = (hs_range){value_at(unknown, share - reach), value_at(unknown, share + reach)};
    }
}

/* `residuals` and `slopes` are room to work in. */
static hs_status assess(search *self, const hs_position *position, double *residuals, double *slopes,
                        hs_error *error) {
    hs_calibration *calibration = self->calibration;
    const hs_trend_log *trend = calibration->trend;
    const size_t unknowns = calibration->unknown_count;
    HS_TRY(residuals_at(self, position, residuals, error));
    for (size_t c = 0; c < trend->channel_count; c++) {
        const hs_channel *channel = &trend->channels[c];
        self->scatter[c] /= sqrt(hs_independent_share(residuals + channel->first, channel->readings.count));
    }
    HS_TRY(hs_squares_slopes(&self->problem, position, slopes, error));
    const hs_uncertainty uncertainty = hs_uncertainty_of(slopes, trend->reading_count, unknowns);
    memcpy(calibration->correlation, uncertainty.correlation, sizeof calibration->correlation);
    for (size_t j = 0; j < unknowns; j++) {
        judge(calibration, &uncertainty, j, position->at[j]);
    }
    return HS_OK;
}

static hs_status misfit_at(search *self, const hs_position *position, double *residuals, double *misfit,
                           hs_error *error) {
    HS_TRY(residuals_at(self, position, residuals, error));
    *misfit = sum_of_squares(self, residuals);
    return HS_OK;
}

/* The search leaves a setting that the log says nothing of wherever it happened to be, and a tank might then
   be sized on that. So it goes back to the scenario's value, unless the log does speak against that one. */
static hs_status restore_undetermined(search *self, hs_position position, double *residuals,
                                      hs_error *error) {
    double best = 0;
    bool restored = false;
    HS_TRY(misfit_at(self, &position, residuals, &best, error));
    for (size_t j = 0; j < self->calibration->unknown_count; j++) {
        const hs_unknown *unknown = &self->calibration->unknowns[j];
        if (unknown->finding == HS_UNDETERMINED && !isnan(unknown->start)) {
            hs_position tried = position;
            double misfit = 0;
            tried.at[j] = share_of(unknown, unknown->start);
            HS_TRY(misfit_at(self, &tried, residuals, &misfit, error));
            if (misfit - best < CHANCE_MISFIT) {
                position = tried;
                restored = true;
            }
        }
    }
    return restored ? adopt(self, &position, NULL, error) : HS_OK;
}

static hs_status find_best(search *self, hs_position *position, hs_notes *warnings, hs_error *error) {
    hs_calibration *calibration = self->calibration;
    for (size_t j = 0; j < calibration->unknown_count; j++) {
        const hs_unknown *unknown = &calibration->unknowns[j];
        position->at[j] = isnan(unknown->start) ? 0.5 : share_of(unknown, unknown->start);
    }
    HS_TRY(hs_compare(calibration->trend, calibration->trend->scenario, self->control, &calibration->before,
                      NULL, error));
    (void)reweigh(self, &calibration->before);
    HS_TRY(hs_squares_search(&self->problem, position, &calibration->converged, error));
    for (size_t round = 1;; round++) {
        HS_SCOPED(hs_notes_free) hs_notes latest = {0};
        const hs_status status = adopt(self, position, &latest, error);
        if (status != HS_OK || reweigh(self, &calibration->after) || round == MOST_ROUNDS) {
            hs_notes_add_all(warnings, &latest);
            return status;
        }
        HS_TRY(hs_squares_descend(&self->problem, position, &calibration->converged, error));
    }
}

static hs_status say_how_far(search *self, hs_error *error) {
    char words[sizeof error->message];
    hs_text text = hs_text_in(words, sizeof words);
    hs_text_add(&text, "interrupted");
    for (size_t j = 0; j < self->calibration->unknown_count && !isnan(self->best.at[0]); j++) {
        const hs_unknown *unknown = &self->calibration->unknowns[j];
        hs_text_add(&text, "%s %s = %s", j == 0 ? "; the best fit so far has" : ",", unknown->path.text,
                    hs_show(unknown->quantity, value_at(unknown, self->best.at[j]), HS_UNITS_SI).text);
    }
    return HS_FAIL(error, "%s", words);
}

hs_status hs_calibrate(hs_calibration *calibration, const hs_run_control *control, hs_notes *warnings,
                       hs_error *error) {
    const size_t readings = calibration->trend->reading_count;
    const size_t unknowns = calibration->unknown_count;
    if (unknowns == 0 || readings <= unknowns) {
        return HS_REFUSE(error, "a fit needs more readings than settings, and has %zu for %zu", readings,
                         unknowns);
    }
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    search self = {.calibration = calibration,
                   .problem = {unknowns,
                               readings,
                               residuals_at,
                               &self,
                               {control->threads, control->interrupted, NULL, tell_progress, &self}},
                   .control = control,
                   .busy = ATOMIC_FLAG_INIT,
                   .best.at = {NAN},
                   .scatter = HS_NEW(&arena, double, calibration->trend->channel_count)};
    double *residuals = HS_NEW(&arena, double, readings);
    double *slopes = HS_NEW(&arena, double, (readings * unknowns));
    hs_position position = {0};
    HS_TRY(self.scatter != NULL && residuals != NULL && slopes != NULL ? HS_OK : HS_OUT_OF_MEMORY(error));
    hs_status status = find_best(&self, &position, warnings, error);
    status = status == HS_OK ? assess(&self, &position, residuals, slopes, error) : status;
    status = status == HS_OK ? restore_undetermined(&self, position, residuals, error) : status;
    calibration->runs = atomic_load(&self.runs);
    return status != HS_OK && hs_is_interrupted(control) ? say_how_far(&self, error) : status;
}

bool hs_calibration_is_conclusive(const hs_calibration *calibration) {
    bool conclusive = calibration->converged;
    for (size_t j = 0; j < calibration->unknown_count; j++) {
        conclusive = conclusive && calibration->unknowns[j].finding == HS_DETERMINED;
    }
    return conclusive;
}
