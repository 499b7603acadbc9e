#include "study/year/swings.h"

#include "base/calendar.h"
#include "study/scoped.h"
#include "study/simulate.h"
#include "study/year/hours.h"
#include "study/year/scenario.h"

/* The look past its end goes on through the pauses. */
static const double DURATION_S = 300;

/* The part of each trace that a check plays. */
typedef enum { AS_IT_STANDS, ROUND_ITS_PEAK, AT_ITS_HEAVIEST } excerpt;

typedef struct {
    const hs_scenario *scenario;
    const hs_model *model; /* the year's */
    const hs_run_control *control;
    hs_summary *summary;
    hs_error *error;
} checker;

typedef struct {
    hs_shown start;
    const hs_tight_moment *moment; /* NULL for the load with which the year begins */
    excerpt traces;
} check;

static double weather_time_s(const hs_model *model, double time_s) {
    const hs_weather *weather = model->site.weather;
    return fmod(model->site.weather_start_s + time_s, (double)weather->count * weather->interval_s);
}

/* The hottest hour, or with a `sign` of -1 the coldest. */
static hs_shown extreme_start(const hs_model *model, double sign) {
    double best_s = model->site.weather_start_s;
    double best_C = -INFINITY;
    for (size_t hour = 0; (double)hour * HS_HOUR_S < model->scenario->duration_s; hour++) {
        const double time_s = weather_time_s(model, (double)hour * HS_HOUR_S);
        const double air_C = sign * hs_weather_at(model->site.weather, time_s).dry_bulb_C;
        best_s = air_C > best_C ? time_s : best_s;
        best_C = fmax(best_C, air_C);
    }
    return hs_start_text(model->site.weather, best_s);
}

/* Until each setting that follows a daily schedule has begun to. */
static double duration_s(const hs_model *model) {
    double latest_s = 0;
    for (size_t i = 0; i < model->event_count; i++) {
        latest_s =
            model->events[i].spec->at_s < HS_DAY_S ? fmax(latest_s, model->events[i].spec->at_s) : latest_s;
    }
    return latest_s + DURATION_S;
}

/* The start of the stretch with most energy in it. */
static double heaviest_s(const hs_trace *trace) {
    static const double STRIDE_S = 30;
    static const double STRETCH_S = 120;
    double best_s = 0;
    double most_W = 0;
    for (size_t i = 0; (double)i * STRIDE_S < hs_trace_length_s(trace); i++) {
        double sum_W = 0;
        for (size_t channel = 0; channel < trace->channel_count; channel++) {
            sum_W += hs_trace_mean_W(trace, channel, false, (double)i * STRIDE_S,
                                     (double)i * STRIDE_S + STRETCH_S);
        }
        best_s = sum_W > most_W ? (double)i * STRIDE_S : best_s;
        most_W = fmax(most_W, sum_W);
    }
    return best_s;
}

static bool is_at_work(const hs_model *model, const hs_job_design *job, double time_s) {
    bool found = false;
    for (const hs_job_row *row = model->rows + job->rows.first;
         row < model->rows + job->rows.first + job->rows.count; row++) {
        found = found || (row->plan.start_s <= time_s && time_s < row->plan.start_s + row->plan.logged_s);
    }
    return found;
}

/* Winds each log and trace on to where the check wants it. */
static hs_status wind_on(const checker *self, const check *one, hs_scenario *copy) {
    for (const hs_job_design *job = self->model->jobs; job < self->model->jobs + self->model->job_count;
         job++) {
        hs_group *group = hs_group_named(copy->spec->root, "jobs", job->group->name);
        if (job->log != NULL && is_at_work(self->model, job, one->moment->time_s)) {
            const double into_s = job->log_start_s + one->moment->time_s - job->plan.start_s;
            HS_TRY(hs_edit_text(group, "log_start", hs_show_exactly(HS_DURATION, into_s).text, HS_YEAR_ORIGIN,
                                self->error));
            HS_TRY(hs_edit_number(group, "start", 0, HS_YEAR_ORIGIN, self->error));
        }
        if (job->trace != NULL && one->traces != AS_IT_STANDS) {
            const double at_s =
                one->traces == ROUND_ITS_PEAK ? job->trace->peak_at_s : heaviest_s(job->trace);
            HS_TRY(hs_edit_number(group, "trace_shift", fmax(at_s - DURATION_S / 2, 0), HS_YEAR_ORIGIN,
                                  self->error));
        }
    }
    return HS_OK;
}

/* As inputs, the settings of the moment leave the plant its size. */
static hs_status hold_settings(const checker *self, const hs_tight_moment *moment, hs_arena *arena,
                               hs_drive_requests *held) {
    const hs_model *model = self->model;
    hs_drive_request *items = HS_NEW(arena, hs_drive_request, model->input_count);
    *held = (hs_drive_requests){0, items};
    bool whole = items != NULL;
    for (hs_input i = 0; whole && moment != NULL && i < model->input_count; i++) {
        if (!isnan(moment->inputs[i]) && moment->inputs[i] != hs_setting_number(model->inputs[i])) {
            items[held->count] = (hs_drive_request){
                hs_arena_text(arena, hs_setting_path(model->inputs[i]).text), moment->inputs[i]};
            whole = items[held->count++].name != NULL;
        }
    }
    return whole ? HS_OK : HS_OUT_OF_MEMORY(self->error);
}

static hs_status run(const checker *self, const check *one, bool averaged, hs_summary *summary) {
    HS_SCOPED_SCENARIO *copy = NULL;
    HS_SCOPED_SIMULATION *simulation = NULL;
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    hs_error *error = self->error;
    hs_drive_requests held;
    HS_TRY(hs_scenario_copy(self->scenario, &copy, error));
    HS_TRY(hs_year_ensure_weather(copy, NULL, error));
    hs_year_remove_faults(copy);
    if (one->moment != NULL) {
        hs_edit_remove_all(copy, "events");
        HS_TRY(wind_on(self, one, copy));
    }
    HS_TRY(hs_scenario_override(copy, "site.start", one->start.text, HS_YEAR_ORIGIN, error));
    HS_TRY(hs_edit_path(copy, "duration", one->moment != NULL ? DURATION_S : duration_s(self->model),
                        HS_YEAR_ORIGIN, error));
    HS_TRY(hs_edit_path(copy, "solver.average_swings", averaged, HS_YEAR_ORIGIN, error));
    HS_TRY(hs_edit_path(copy, "solver.settle_controllers", averaged, HS_YEAR_ORIGIN, error));
    HS_TRY(hold_settings(self, one->moment, &arena, &held));
    HS_TRY(hs_simulation_create_driven(copy, &held, &simulation, error));
    return hs_simulate(simulation, &(hs_stepping){.depth = HS_SUMMARY_PLAIN, .stop_at_failure = true},
                       HS_INNER_CONTROL(self->control), summary, error);
}

static hs_status make(const checker *self, check one) {
    HS_SCOPED(hs_summary_free) hs_summary followed = {0};
    HS_SCOPED(hs_summary_free) hs_summary averaged = {0};
    hs_summary *summary = self->summary;
    if (summary->verdict != HS_VERDICT_PASS) {
        return HS_OK;
    }
    HS_TRY(run(self, &one, false, &followed));
    if (!hs_summary_foresees_failure(&followed)) {
        hs_notes_add_all(one.moment == NULL ? &summary->reasons : NULL, &followed.reasons);
        return HS_OK;
    }
    /* A plant may ride through its hottest hour on a tank, and not bear that air for good. */
    const bool of_peaks = one.traces != AS_IT_STANDS;
    one.traces = AS_IT_STANDS;
    HS_TRY(run(self, &one, true, &averaged));
    if (!hs_summary_foresees_failure(&averaged)) {
        summary->verdict = HS_VERDICT_INCONCLUSIVE;
        hs_notes_free(&summary->reasons);
        hs_notes_add(&summary->reasons,
                     "The limits hold only while swings, pauses and controllers are averaged. In a run from "
                     "%s that follows them%s:",
                     one.start.text, of_peaks ? ", with the heaviest part of each trace" : "");
        hs_notes_add_all(&summary->reasons, &followed.reasons);
    }
    return HS_OK;
}

static hs_status check_moment(const checker *self, const hs_tight_moment *moment) {
    const hs_model *model = self->model;
    const double minute_s = 60 * floor(weather_time_s(model, moment->time_s) / 60);
    bool has_traces = false;
    for (size_t i = 0; i < model->job_count; i++) {
        has_traces = has_traces || model->jobs[i].trace != NULL;
    }
    for (excerpt each = has_traces ? ROUND_ITS_PEAK : AS_IT_STANDS;
         each <= (has_traces ? AT_ITS_HEAVIEST : AS_IT_STANDS); each++) {
        HS_TRY(make(self, (check){hs_start_text(model->site.weather, minute_s), moment, each}));
    }
    return HS_OK;
}

hs_status hs_year_check_swings(const hs_scenario *scenario, const hs_model *model,
                               const hs_tight_moments *tightest, const hs_run_control *control,
                               hs_summary *summary, hs_error *error) {
    const checker self = {scenario, model, control, summary, error};
    HS_TRY(model->job_count + model->controller_count > 0
               ? make(&self, (check){.start = extreme_start(model, 1)})
               : HS_OK);
    /* Fans hunt first in cold air. */
    HS_TRY(model->controller_count > 0 ? make(&self, (check){.start = extreme_start(model, -1)}) : HS_OK);
    for (const hs_tight_moment *moment = tightest->of; moment < tightest->of + HS_READING_KINDS; moment++) {
        HS_TRY(isfinite(moment->headroom_K) ? check_moment(&self, moment) : HS_OK);
    }
    return HS_OK;
}
