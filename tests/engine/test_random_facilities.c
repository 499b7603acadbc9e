/* What must hold of any facility under any faults. HEATSOAK_FACILITIES says how many are tried, and
   HEATSOAK_FIRST_SEED from which seed. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numeric.h"
#include "support/check.h"
#include "support/random_facility.h"
#include "support/simulations.h"

enum { USUAL_COUNT = 60, PATIENCE_S = 120 };

/* The shortest step is 1/64 s, unless something is due sooner. */
static const double MOST_STEPS_PER_S = 100;
static const double LEDGER_CLOSES_TO = 1e-9;
static const double ROUNDING_K = 1e-6;
static const double AGREEMENT = 1e-6;

/* The lowest that a live setting is at any time. */
static double lowest(const hs_model *model, hs_input input) {
    double value = hs_setting_number(model->inputs[input]);
    for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
        if (event->spec->verb == HS_DO_SET && event->target.owner == input) {
            value = fmin(value, event->value);
        }
    }
    return value;
}

static hs_air coldest_air(const hs_model *model) {
    const hs_site *site = &model->site;
    hs_air coldest = {lowest(model, site->dry_bulb), lowest(model, site->wet_bulb), NAN};
    for (int second = 0; site->weather != NULL && second <= model->scenario->duration_s; second++) {
        const hs_air air = hs_weather_at(site->weather, site->weather_start_s + second);
        coldest.dry_bulb_C = second > 0 ? fmin(coldest.dry_bulb_C, air.dry_bulb_C) : air.dry_bulb_C;
        coldest.wet_bulb_C = second > 0 ? fmin(coldest.wet_bulb_C, air.wet_bulb_C) : air.wet_bulb_C;
    }
    coldest.wet_bulb_C = fmin(coldest.wet_bulb_C, coldest.dry_bulb_C);
    return coldest;
}

static double coldest_of_tank_C(const hs_tank_spec *tank, const hs_air *air) {
    double coldest_C = fmin(tank->charge_C, tank->wall_loss_W_K > 0 ? air->dry_bulb_C : INFINITY);
    for (size_t i = 0; i < tank->profile.count; i++) {
        coldest_C = fmin(coldest_C, tank->profile.cells[i]);
    }
    return coldest_C;
}

static double coldest_of_stage_C(const hs_model *model, const hs_stage *stage, const hs_air *air) {
    const hs_equipment *unit = &model->units[stage->units.first];
    switch (stage->kind) {
    case HS_AT_CHILLER:
        return stage->rejection != NULL ? air->dry_bulb_C : lowest(model, model->loops[stage->loop].supply);
    case HS_AT_export:
        return lowest(model, stage->first_input + 1); /* after its demand */
    case HS_AT_dry_cooler:
        return hs_group_number(unit->group, "adiabatic", 0) > 0 ? air->wet_bulb_C : air->dry_bulb_C;
    case HS_AT_tower:
        return air->wet_bulb_C;
    default:
        return INFINITY;
    }
}

/* Set points are no sources, but what has no steady state starts from them. */
static double coldest_set_point_C(const hs_model *model) {
    double coldest_C = model->room.spec->temperature_C;
    for (size_t i = 0; i < model->loop_count; i++) {
        coldest_C = fmin(coldest_C, model->loops[i].spec->supply_C);
    }
    for (size_t i = 0; i < model->pod_kind_count; i++) {
        coldest_C = fmin(coldest_C, model->pod_kinds[i].cdu[0]->spec->supply_C);
    }
    return coldest_C;
}

static bool starts_from_a_set_point(const hs_simulation *simulation) {
    hs_notes faults = {0};
    hs_simulation_design_faults(simulation, &faults);
    bool found = false;
    for (size_t i = 0; i < faults.count; i++) {
        found = found || strstr(faults.lines[i], "no steady state") != NULL;
    }
    hs_notes_free(&faults);
    return found;
}

static double coldest_source_C(const hs_simulation *simulation) {
    const hs_model *model = hs_simulation_model(simulation);
    const hs_air air = coldest_air(model);
    double coldest_C = fmin(model->solver->initial_C,
                            starts_from_a_set_point(simulation) ? coldest_set_point_C(model) : INFINITY);
    for (const hs_stage *stage = model->stages; stage < model->stages + model->stage_count; stage++) {
        coldest_C = fmin(coldest_C, coldest_of_stage_C(model, stage, &air));
    }
    for (const hs_tank *tank = model->tanks; tank < model->tanks + model->tank_count; tank++) {
        coldest_C = fmin(coldest_C, coldest_of_tank_C(tank->spec, &air));
    }
    for (const hs_pod_kind *pod = model->pod_kinds; pod < model->pod_kinds + model->pod_kind_count; pod++) {
        if (pod->to_air && !model->room.simulated) {
            coldest_C = fmin(coldest_C, lowest(model, model->room.temperature));
        } else if (!pod->to_air && pod->loop == HS_NONE) {
            coldest_C = fmin(coldest_C, lowest(model, pod->facility_supply));
        }
    }
    return coldest_C;
}

static bool is_simulated_temperature(const hs_model *model, hs_signal_id id) {
    return hs_signals[id].quantity == HS_TEMPERATURE && id != HS_SIGNAL_dry_bulb &&
           id != HS_SIGNAL_wet_bulb && id != HS_SIGNAL_loop_set_point && id != HS_SIGNAL_pod_set_point &&
           (id != HS_SIGNAL_room_temperature || model->room.simulated);
}

/* NaN is how a signal says that it does not apply. */
static bool may_not_apply(const hs_model *model, hs_signal_id id, size_t index) {
    switch (id) {
    case HS_SIGNAL_loop_margin:
        return isnan(model->loops[index].spec->limit_C);
    case HS_SIGNAL_loop_tank_temperature:
        return model->loops[index / model->output->tank_layers].tank_count == 0;
    case HS_SIGNAL_loop_tank_charge:
    case HS_SIGNAL_loop_tank_usable:
        return model->loops[index].cold_volume_m3 == 0;
    case HS_SIGNAL_loop_tank_flow:
    case HS_SIGNAL_loop_tank_outlet_temperature:
        return model->loops[index].tank_count == 0;
    case HS_SIGNAL_loop_spare_capacity:
    case HS_SIGNAL_pod_capture:
    case HS_SIGNAL_pod_supply_excess:
    case HS_SIGNAL_pod_flow_share:
    case HS_SIGNAL_pod_flow_delivered:
    case HS_SIGNAL_job_step_time:
    case HS_SIGNAL_rack_gpu_temperature_max:
    case HS_SIGNAL_rack_gpu_state:
    case HS_SIGNAL_rack_held_back:
    case HS_SIGNAL_pod_held_back:
    case HS_SIGNAL_gpu_excess:
        return true;
    default:
        return false;
    }
}

static hs_status check_signal(const hs_simulation *simulation, hs_signal_id id, double coldest_C,
                              hs_error *error) {
    const hs_model *model = hs_simulation_model(simulation);
    for (size_t i = 0; i < model->physical[hs_signals[id].owner]; i++) {
        const double value = hs_simulation_value(simulation, id, i);
        if (isinf(value) || (isnan(value) && !may_not_apply(model, id, i))) {
            return HS_FAIL(error, "not finite: %s[%zu] at %g s", hs_signals[id].name, i,
                           hs_simulation_time_s(simulation));
        }
        if (is_simulated_temperature(model, id) && value < coldest_C - ROUNDING_K) {
            return HS_FAIL(error, "too cold: %s[%zu] is %.9g C at %g s, and the coldest source %.9g C",
                           hs_signals[id].name, i, value, hs_simulation_time_s(simulation), coldest_C);
        }
    }
    return HS_OK;
}

/* A GPU's excess takes a median over its rack, which is too slow for every step. */
static hs_status check_signals(const hs_simulation *simulation, double coldest_C, hs_error *error) {
    for (hs_signal_id id = 0; id < HS_SIGNAL_COUNT; id++) {
        HS_TRY(id != HS_SIGNAL_gpu_excess ? check_signal(simulation, id, coldest_C, error) : HS_OK);
    }
    return HS_OK;
}

/* `small` is a size of its kind below which a difference is no longer taken relative to the value. */
static bool agree(double with, double without, double small) {
    return with == without || (isnan(with) && isnan(without)) ||
           fabs(with - without) <= AGREEMENT * (small + fabs(with));
}

static hs_status compare_signals(const hs_simulation *folded, const hs_simulation *unfolded,
                                 hs_error *error) {
    for (hs_signal_id id = 0; id < HS_SIGNAL_COUNT; id++) {
        const hs_signal *signal = &hs_signals[id];
        const double small =
            (signal->quantity == HS_FLOW ? 1e-3 : 1) * (signal->quantity == HS_POWER ? 1e3 : 1);
        for (size_t i = 0; i < hs_simulation_model(folded)->physical[signal->owner]; i++) {
            const double with = hs_simulation_value(folded, id, i);
            const double without = hs_simulation_value(unfolded, id, i);
            if (!agree(with, without, small)) {
                return HS_FAIL(error, "symmetry: %s[%zu] is %.12g with it and %.12g without at %g s",
                               signal->name, i, with, without, hs_simulation_time_s(folded));
            }
        }
    }
    return HS_OK;
}

#define FIGURE(name)                                                                                         \
    { #name, with->name, without->name }

static hs_status check_summaries(const hs_summary *with, const hs_summary *without, hs_error *error) {
    if (!isfinite(with->facility_energy_J + with->facility_peak_W)) {
        return HS_FAIL(error, "not finite: the facility's energy");
    }
    if (!(with->energy_residual <= LEDGER_CLOSES_TO && without->energy_residual <= LEDGER_CLOSES_TO)) {
        return HS_FAIL(error, "ledger: the residual is %g with symmetry and %g without",
                       with->energy_residual, without->energy_residual);
    }
    const struct {
        const char *name;
        double with;
        double without;
    } figures[] = {FIGURE(verdict),          FIGURE(gpu_peak_C),     FIGURE(first_throttle_s),
                   FIGURE(first_shutdown_s), FIGURE(gpus_throttled), FIGURE(gpus_shut_down),
                   FIGURE(room_peak_C),      FIGURE(it_energy_J),    FIGURE(facility_energy_J)};
    for (size_t i = 0; i < HS_COUNT_OF(figures); i++) {
        if (!agree(figures[i].with, figures[i].without, 1)) {
            return HS_FAIL(error, "symmetry: %s is %.12g with it and %.12g without", figures[i].name,
                           figures[i].with, figures[i].without);
        }
    }
    return HS_OK;
}

/* The full summary runs the facility again for its margins, and those runs must end too. */
static hs_status summarise(const hs_simulation *folded, const hs_simulation *unfolded, hs_error *error) {
    hs_summary with;
    hs_summary without;
    HS_TRY(hs_simulation_summarise(folded, HS_SUMMARY_FULL, &with, error));
    hs_status status = hs_simulation_summarise(unfolded, HS_SUMMARY_PLAIN, &without, error);
    if (status == HS_OK) {
        status = check_summaries(&with, &without, error);
        hs_summary_free(&without);
    }
    hs_summary_free(&with);
    return status;
}

static hs_status check_runs(hs_simulation *folded, hs_simulation *unfolded, hs_error *error) {
    const double duration_s = hs_simulation_model(folded)->scenario->duration_s;
    const double coldest_C = coldest_source_C(folded);
    HS_TRY(check_signals(folded, coldest_C, error));
    HS_TRY(compare_signals(folded, unfolded, error));
    for (size_t steps = 1; !hs_simulation_is_done(folded); steps++) {
        if ((double)steps > MOST_STEPS_PER_S * duration_s) {
            return HS_FAIL(error, "no end: %zu steps reach only %g s", steps, hs_simulation_time_s(folded));
        }
        HS_TRY(hs_simulation_step(folded, error));
        HS_TRY(check_signals(folded, coldest_C, error));
    }
    HS_TRY(hs_simulation_advance_to(unfolded, duration_s, error));
    HS_TRY(compare_signals(folded, unfolded, error));
    return summarise(folded, unfolded, error);
}

static hs_status check_facility(const char *text, hs_error *error) {
    hs_scenario *scenario = NULL;
    hs_simulation *folded = NULL;
    hs_simulation *unfolded = NULL;
    hs_status status = hs_scenario_from_text("random.cfg", text, &scenario, error);
    status = status == HS_OK ? hs_simulation_create(scenario, &folded, error) : status;
    status = status == HS_OK ? hs_scenario_set(scenario, "solver.symmetry", "false", error) : status;
    status = status == HS_OK ? hs_simulation_create(scenario, &unfolded, error) : status;
    status = status == HS_OK ? check_runs(folded, unfolded, error) : status;
    hs_simulation_free(unfolded);
    hs_simulation_free(folded);
    hs_scenario_free(scenario);
    return status;
}

/* The facility in hand, so that even a crash or a hang names it. */
typedef struct {
    unsigned long seed;
    char *text;
} attempt;

/* cmocka's own printing would cut a long scenario short. */
static void print_attempt(const attempt *current, const char *finding) {
    (void)fprintf(stderr, "seed %lu: %s\n%s\n", current->seed, finding, current->text);
}

static int name_unfinished(void **fixture) {
    const attempt *current = *fixture;
    if (current->text != NULL) {
        print_attempt(current, "it crashed or hung");
    }
    free(current->text);
    return 0;
}

static void random_facilities_are_sound(void **fixture) {
    attempt *current = *fixture;
    const seed_range seeds = random_seeds(USUAL_COUNT);
    unsigned long failures = 0;
    for (current->seed = seeds.first; current->seed < seeds.end; current->seed++) {
        current->text = random_facility(current->seed);
        hs_error error;
        alarm(PATIENCE_S);
        if (check_facility(current->text, &error) != HS_OK) {
            print_attempt(current, error.message);
            failures++;
        }
        alarm(0);
        free(current->text);
        current->text = NULL;
    }
    assert_int_equal(failures, 0);
}

/* cmocka catches this signal, and goes on to the teardown. */
static void give_up(int number __attribute__((unused))) {
    (void)raise(SIGILL);
}

int main(void) {
    attempt current = {0};
    (void)signal(SIGALRM, give_up);
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate_setup_teardown(
        random_facilities_are_sound, NULL, name_unfinished, &current)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
