#include "study/year/energy.h"

#include <string.h>

#include "base/calendar.h"
#include "base/numeric.h"
#include "study/scoped.h"
#include "study/year/scenario.h"
#include "study/year/swings.h"
#include "study/year/tariff.h"

static const double SHORTEST_PIECE_S = 60;

static const hs_signal_id HOURLY[] = {
    HS_SIGNAL_it_power,           HS_SIGNAL_facility_power,          HS_SIGNAL_dry_bulb,
    HS_SIGNAL_wet_bulb,           HS_SIGNAL_loop_supply_temperature, HS_SIGNAL_loop_return_temperature,
    HS_SIGNAL_loop_heat,          HS_SIGNAL_loop_free_cooling,       HS_SIGNAL_loop_chiller_cooling,
    HS_SIGNAL_loop_exported_heat, HS_SIGNAL_loop_chillers_running,   HS_SIGNAL_loop_chiller_power,
    HS_SIGNAL_loop_fan_power,     HS_SIGNAL_loop_pump_power,         HS_SIGNAL_loop_water_use,
    HS_SIGNAL_loop_tank_charge};

hs_date hs_year_date(const hs_year *year, double time_s) {
    const hs_site *site = &hs_simulation_model(year->simulation)->site;
    return hs_weather_date(site->weather, site->weather_start_s + time_s);
}

static hs_status keep_row(void *context, const hs_row *row, hs_error *error) {
    (void)error;
    hs_year *year = context;
    hs_year_hours *hours = &year->hours;
    for (size_t i = 0; i < HS_COUNT_OF(HOURLY); i++) {
        const hs_signal_id id = HOURLY[i];
        const size_t width = hs_simulation_model(year->simulation)->physical[hs_signals[id].owner];
        if (width > 0) {
            memcpy(hours->values[id] + hours->count * width, row->values[id], width * sizeof(double));
        }
    }
    hours->time_s[hours->count++] = row->time_s;
    return HS_OK;
}

static hs_status record_hours(hs_year *year, hs_error *error) {
    const hs_model *model = hs_simulation_model(year->simulation);
    hs_recording recording = {.interval_s = HS_HOUR_S, .write = keep_row, .context = year};
    const size_t rows = hs_recording_rows(&recording, model);
    year->hours.time_s = HS_NEW(&year->arena, double, rows);
    bool whole = year->hours.time_s != NULL;
    for (size_t i = 0; whole && i < HS_COUNT_OF(HOURLY); i++) {
        const size_t width = model->physical[hs_signals[HOURLY[i]].owner];
        if (width > 0) {
            recording.chosen[HOURLY[i]] = true;
            whole = (year->hours.values[HOURLY[i]] = HS_NEW(&year->arena, double, rows *width)) != NULL;
        }
    }
    return whole ? hs_simulation_record(year->simulation, &recording, error) : HS_OUT_OF_MEMORY(error);
}

/* Reads the meters, and books to `month` what they have gained since they were last read. */
static hs_status close_month(hs_year *year, hs_year_month *month, hs_error *error) {
    hs_summary now;
    HS_TRY(hs_simulation_summarise(year->simulation, HS_SUMMARY_BRIEF, &now, error));
    const hs_summary *before = &year->summary;
    for (hs_end_use use = 0; use < HS_END_USES; use++) {
        month->energy_J[use] += now.energy_J[use] - before->energy_J[use];
    }
    month->length_s += now.simulated_s - before->simulated_s;
    month->it_J += now.it_energy_J - before->it_energy_J;
    month->facility_J += now.facility_energy_J - before->facility_energy_J;
    for (size_t i = 0; i < now.loop_count; i++) {
        month->water_m3 += now.loops[i].water_m3 - (before->loop_count > 0 ? before->loops[i].water_m3 : 0);
    }
    hs_summary_free(&year->summary);
    year->summary = now;
    return HS_OK;
}

/* Staging learns of the air a step late, so the air may move no further in a step than the coolant may. */
static hs_status advance_with_air(hs_year *year, hs_time from, hs_time to, hs_error *error) {
    const hs_model *model = hs_simulation_model(year->simulation);
    const hs_air before = hs_weather_at(model->site.weather, model->site.weather_start_s + hs_seconds(from));
    const hs_air after = hs_weather_at(model->site.weather, model->site.weather_start_s + hs_seconds(to));
    const double change_K =
        hs_max(fabs(after.dry_bulb_C - before.dry_bulb_C), fabs(after.wet_bulb_C - before.wet_bulb_C));
    const double wanted =
        hs_min(change_K / model->solver->tolerance_K, hs_seconds(to - from) / SHORTEST_PIECE_S);
    const hs_time pieces = (hs_time)hs_max(ceil(wanted), 1);
    for (hs_time piece = 1; piece <= pieces; piece++) {
        HS_TRY(hs_tight_moments_advance(&year->tightest, year->simulation,
                                        hs_seconds(from + (to - from) * piece / pieces), error));
    }
    return HS_OK;
}

/* A step takes the air at its middle, which is its mean only between two readings. */
static hs_status advance_by_readings(hs_year *year, hs_time until, hs_error *error) {
    const hs_simulation *simulation = year->simulation;
    const hs_site *site = &hs_simulation_model(simulation)->site;
    const hs_time start = hs_time_from(site->weather_start_s);
    const hs_time interval = hs_later(hs_time_from(site->weather->interval_s), HS_SECOND);
    for (hs_time now = hs_time_from(hs_simulation_time_s(simulation)); now < until;) {
        const hs_time next = hs_earlier(hs_next_multiple(start + now, interval) - start, until);
        HS_TRY(advance_with_air(year, now, next, error));
        now = next;
    }
    return HS_OK;
}

static hs_status simulate(hs_year *year, const hs_run_control *control, hs_error *error) {
    const hs_time duration = hs_simulation_model(year->simulation)->duration;
    int month = hs_year_date(year, 0).month;
    bool last = false;
    for (hs_time now = 0; !last;) {
        hs_report_progress(control, (double)now / (double)duration);
        now = hs_earlier(now + hs_time_from(HS_HOUR_S), duration);
        HS_TRY(advance_by_readings(year, now, error));
        const int next_month = hs_year_date(year, hs_seconds(now)).month;
        last = now == duration || hs_is_interrupted(control);
        if (next_month != month || last) {
            HS_TRY(close_month(year, &year->months[month - 1], error));
        }
        month = next_month;
    }
    return HS_OK;
}

/* Each ratio is one of summed energies. */
static void add_ratios(hs_year *year) {
    const hs_summary *summary = &year->summary;
    for (size_t i = 0; i < summary->loop_count; i++) {
        year->water_m3 += summary->loops[i].water_m3;
        year->exported_J += summary->loops[i].exported_J;
    }
    year->pue = hs_ratio(summary->facility_energy_J, summary->it_energy_J, NAN);
    year->ere = hs_ratio(summary->facility_energy_J - year->exported_J, summary->it_energy_J, NAN);
    year->itue = hs_ratio(summary->it_energy_J, summary->energy_J[HS_USE_GPUS], NAN);
    year->tue = year->itue * year->pue;
    year->wue_L_kWh = hs_ratio(1e3 * year->water_m3, summary->it_energy_J / HS_KWH_J, NAN);
    for (hs_year_month *month = year->months; month < year->months + HS_MONTHS; month++) {
        month->pue = hs_ratio(month->facility_J, month->it_J, NAN);
    }
}

/* A price that is not given leaves both sums as they are, which at first is NaN. */
static void charge(hs_year *year, hs_year_month *month, double *account, double cost) {
    double *const sums[] = {account, &month->cost, &year->cost};
    for (size_t i = 0; !isnan(cost) && i < HS_COUNT_OF(sums); i++) {
        *sums[i] = cost + (isnan(*sums[i]) ? 0 : *sums[i]);
    }
}

static void add_costs(hs_year *year, const hs_tariff_spec *tariff) {
    const hs_year_hours *hours = &year->hours;
    year->energy_cost = year->demand_cost = year->water_cost = year->cost = NAN;
    for (hs_year_month *month = year->months; month < year->months + HS_MONTHS; month++) {
        month->cost = NAN;
        charge(year, month, &year->water_cost, month->length_s > 0 ? month->water_m3 * tariff->per_m3 : NAN);
    }
    double billed_peak_W = 0;
    for (size_t row = 1; row < hours->count; row++) {
        const hs_date from = hs_year_date(year, hours->time_s[row - 1]);
        const double length_s = hours->time_s[row] - hours->time_s[row - 1];
        const double power_W = hours->values[HS_SIGNAL_facility_power][row];
        hs_year_month *month = &year->months[from.month - 1];
        charge(year, month, &year->energy_cost,
               power_W * length_s / HS_KWH_J * hs_tariff_mean_per_kWh(tariff, from, length_s));
        month->peak_demand_W = hs_max(month->peak_demand_W, power_W);
        year->peak_demand_W = hs_max(year->peak_demand_W, power_W);
        billed_peak_W = hs_max(billed_peak_W, power_W);
        if (row + 1 == hours->count || hs_year_date(year, hours->time_s[row]).month != from.month) {
            charge(year, month, &year->demand_cost, billed_peak_W / 1e3 * tariff->per_peak_kW);
            billed_peak_W = 0;
        }
    }
}

/* A short scenario is a simple model, whose PUE could be mistaken for a whole site's. */
static void note_omissions(const hs_model *model, hs_summary *summary) {
    if (summary->energy_J[HS_USE_UPS] + summary->energy_J[HS_USE_DISTRIBUTION] == 0) {
        hs_notes_add(&summary->warnings, "the PUE leaves out electrical losses; give `power.ups_efficiency` "
                                         "and `power.distribution_loss`");
    }
    for (const hs_pod_kind *pod = model->pod_kinds; pod < model->pod_kinds + model->pod_kind_count; pod++) {
        if (pod->loop == HS_NONE && !pod->to_air) {
            hs_notes_add(&summary->warnings,
                         "the PUE leaves out the plant that cools pods.%s; give it a `loop`",
                         pod->group->name);
        }
        if ((pod->air_W > 0 || pod->to_air) && pod->air_loop == HS_NONE && !model->room.simulated) {
            hs_notes_add(&summary->warnings,
                         "the PUE leaves out the cooling of the air round pods.%s; give it an `air_loop`",
                         pod->group->name);
        }
    }
}

static void qualify(hs_year *year) {
    hs_summary *summary = &year->summary;
    note_omissions(hs_simulation_model(year->simulation), summary);
    if (fabs(summary->simulated_s / HS_DAY_S - 365.5) > 1) {
        hs_notes_add(&summary->warnings, "the figures are for %s, and are not scaled to a year",
                     hs_show(HS_DURATION, summary->simulated_s, HS_UNITS_SI).text);
    }
}

void hs_year_cut_short(hs_year *year) {
    hs_summary *summary = &year->summary;
    summary->complete = false;
    if (summary->verdict == HS_VERDICT_PASS) {
        summary->verdict = HS_VERDICT_INCONCLUSIVE;
        hs_notes_free(&summary->reasons);
        hs_notes_add(&summary->reasons,
                     "The year itself broke no requirement, but the work that was to follow "
                     "it was interrupted.");
    }
}

hs_status hs_year_run(const hs_scenario *scenario, const hs_run_control *control, hs_year *year,
                      hs_error *error) {
    *year = (hs_year){0};
    HS_SCOPED_SCENARIO *adapted = NULL;
    HS_SCOPED(hs_notes_free) hs_notes warnings = {0};
    hs_tariff_spec tariff;
    HS_TRY(hs_scenario_copy(scenario, &adapted, error));
    HS_TRY(hs_year_adapt(adapted, &warnings, error));
    HS_TRY(hs_simulation_create(adapted, &year->simulation, error));
    HS_TRY(hs_tariff_find(hs_simulation_model(year->simulation), &tariff, error));
    HS_TRY(record_hours(year, error));
    HS_TRY(
        hs_tight_moments_begin(hs_simulation_model(year->simulation), &year->arena, &year->tightest, error));
    hs_simulation_heed(year->simulation, HS_INNER_CONTROL(control));
    HS_TRY(simulate(year, control, error));
    const hs_status checked = hs_year_check_swings(scenario, hs_simulation_model(year->simulation),
                                                   &year->tightest, control, &year->summary, error);
    if (hs_is_interrupted(control)) {
        hs_year_cut_short(year);
    } else {
        HS_TRY(checked);
    }
    hs_notes_add_all(&year->summary.warnings, &warnings);
    add_ratios(year);
    add_costs(year, &tariff);
    qualify(year);
    return HS_OK;
}

void hs_year_free(hs_year *year) {
    hs_summary_free(&year->summary);
    hs_simulation_free(year->simulation);
    hs_arena_free(&year->arena);
}

double hs_year_energy_per_step_J(const hs_year *year, size_t job) {
    return year->summary.jobs[job].energy_per_step_J * year->tue;
}
