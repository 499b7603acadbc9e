#include "lab/starve.h"

#include <stdlib.h>
#include <string.h>

#include "api/simulation.h"
#include "base/numeric.h"
#include "io/json/json.h"
#include "io/scenario/presets.h"
#include "physics/branch.h"

static const double FLOW_SHARES[HS_STARVE_SHARES] = {0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5};
static const double SHUTDOWN_OVER_THROTTLE_K = 5;
static const double LONGEST_CHART_S = 1e5;

/* So many healthy nodes that the starved one moves neither the pressure nor the supply. */
enum { BENCH_NODES = 1000, LONGEST_BENCH = 2048 };

/* A trickle can put off a shutdown for minutes, so the run goes on far beyond the chart. */
enum { BENCH_STEPS = 20 * (HS_STARVE_ROWS - 1) };

static void add_quantity(hs_text *text, const char *key, hs_quantity kind, double value) {
    hs_text_add(text, " %s = \"%s\";", key, hs_show_exactly(kind, value).text);
}

static void write_bench(hs_text *text, const hs_starved_plate *plate, double step_s) {
    add_quantity(text, "duration", HS_DURATION, BENCH_STEPS * step_s);
    hs_text_add(text, " solver = {"); /* a step for each row, so that the chart shows the peak */
    add_quantity(text, "max_step", HS_DURATION, step_s);
    hs_text_add(text, " }; pods = { bench = { coolant = ");
    hs_text_add_quoted(text, plate->coolant);
    hs_text_add(text, "; cdu = { dew_point_margin = \"-50 K\";");
    add_quantity(text, "supply", HS_TEMPERATURE, plate->supply_C);
    hs_text_add(text, " }; rack = { nodes = %d;", BENCH_NODES);
    add_quantity(text, "flow", HS_FLOW, BENCH_NODES * plate->rated_flow_m3_s);
    hs_text_add(text, " }; gpu = {");
    add_quantity(text, "power", HS_POWER, plate->power_W);
    add_quantity(text, "resistance", HS_RESISTANCE, plate->die_K_W);
    add_quantity(text, "throttle", HS_TEMPERATURE, plate->throttle_C);
    add_quantity(text, "shutdown", HS_TEMPERATURE, plate->throttle_C + SHUTDOWN_OVER_THROTTLE_K);
    hs_text_add(text, " }; plate = {");
    add_quantity(text, "heat_capacity", HS_HEAT_CAPACITY, plate->heat_capacity_J_K);
    add_quantity(text, "resistance", HS_RESISTANCE, plate->plate_K_W);
    add_quantity(text, "rated_flow", HS_FLOW, plate->rated_flow_m3_s);
    hs_text_add(text, " }; }; };\nevents = ({ do = \"block\"; target = \"pods.bench[0].rack[0].node[0]\";");
    if (plate->flow_share > 1e-15) {
        add_quantity(text, "loss_factor", HS_PLAIN, hs_branch_loss_for(plate->flow_share));
    }
    hs_text_add(text, " });\n");
}

static hs_status create_bench(const hs_starved_plate *plate, double step_s, hs_simulation **simulation,
                              hs_error *error) {
    char buffer[LONGEST_BENCH];
    hs_text text = hs_text_in(buffer, sizeof buffer);
    write_bench(&text, plate, step_s);
    hs_scenario *scenario = NULL;
    HS_TRY(hs_scenario_from_source("the bench", text.data, HS_FILES_FORBIDDEN, &scenario, error));
    const hs_status status = hs_simulation_create(scenario, simulation, error);
    hs_scenario_free(scenario);
    return status;
}

/* Long enough for the throttle and a prompt shutdown after it, or else for the die to settle. */
static double charted_time_s(const hs_starve_case *one) {
    const hs_starved_plate *plate = &one->plate;
    const double soak_s = plate->heat_capacity_J_K / plate->power_W *
                          (plate->power_W * plate->die_K_W + SHUTDOWN_OVER_THROTTLE_K);
    const double wanted_s = isnan(one->answer.throttle_s) ? 6 * one->answer.time_constant_s
                                                          : 1.5 * one->answer.throttle_s + 3.5 * soak_s;
    const double digit_s = pow(10, floor(log10(wanted_s)));
    return hs_clamp(ceil(wanted_s / digit_s) * digit_s, 1, LONGEST_CHART_S);
}

static hs_status keep_row(void *context, const hs_row *row, hs_error *error) {
    (void)error;
    hs_starve_study *study = context;
    if (study->row_count < HS_STARVE_ROWS) {
        study->rows[study->row_count++] = (hs_starve_row){
            row->time_s, row->values[HS_SIGNAL_gpu_temperature][0], row->values[HS_SIGNAL_gpu_power][0]};
    }
    return HS_OK;
}

/* `watcher`, if not NULL, gets the rows and the warnings. */
static hs_status run_bench(hs_simulation *simulation, hs_starve_case *one, hs_starve_study *watcher,
                           hs_error *error) {
    const double duration_s = hs_seconds(hs_simulation_model(simulation)->duration);
    const hs_recording recording = {
        .chosen = {[HS_SIGNAL_gpu_temperature] = true, [HS_SIGNAL_gpu_power] = true},
        .interval_s = duration_s / BENCH_STEPS,
        .write = keep_row,
        .context = watcher};
    HS_TRY(watcher != NULL ? hs_simulation_record(simulation, &recording, error) : HS_OK);
    HS_TRY(hs_simulation_advance_to(simulation, duration_s, error));
    hs_summary summary;
    HS_TRY(hs_simulation_summarise(simulation, HS_SUMMARY_BRIEF, &summary, error));
    one->engine_throttle_s = summary.first_throttle_s;
    one->engine_shutdown_s = summary.first_shutdown_s;
    hs_notes_add_all(watcher != NULL ? &watcher->warnings : NULL, &summary.warnings);
    hs_summary_free(&summary);
    return HS_OK;
}

static hs_status answer_twice(hs_starve_case *one, hs_starve_study *watcher, hs_error *error) {
    HS_TRY(hs_starved_solve(&one->plate, &one->answer, error));
    one->workable = true;
    hs_simulation *simulation = NULL;
    HS_TRY(create_bench(&one->plate, charted_time_s(one) / (HS_STARVE_ROWS - 1), &simulation, error));
    const hs_status status = run_bench(simulation, one, watcher, error);
    hs_simulation_free(simulation);
    return status;
}

static hs_status mount_preset(hs_starve_case *one, hs_error *error) {
    char text[128];
    (void)snprintf(text, sizeof text, "pods = { bench = { gpu = { preset = \"%s\"; }; }; };", one->gpu);
    hs_spec *spec = NULL;
    HS_TRY(hs_scenario_parse("the bench", text, HS_FILES_FORBIDDEN, &spec, NULL, error));
    const hs_gpu_spec *gpu = hs_group_child(hs_group_child(spec->root, "pods"), "gpu")->values;
    one->plate.power_W = gpu->power_W;
    one->plate.die_K_W = gpu->resistance_K_W;
    one->plate.throttle_C = gpu->throttle_C;
    hs_spec_free(spec);
    return HS_OK;
}

static int by_power(const void *first, const void *second) {
    const double a_W = ((const hs_starve_case *)first)->plate.power_W;
    const double b_W = ((const hs_starve_case *)second)->plate.power_W;
    return (a_W > b_W) - (a_W < b_W);
}

static hs_status compare_gpus(hs_starve_study *study, hs_error *error) {
    for (size_t i = 0; i < hs_preset_files.count && study->gpu_count < HS_STARVE_MOST_GPUS; i++) {
        hs_starve_case one = {
            .plate = study->asked.plate, .engine_throttle_s = NAN, .engine_shutdown_s = NAN};
        if (sscanf(hs_preset_files.files[i].name, "gpu/%31[^.]", one.gpu) != 1) {
            continue;
        }
        HS_TRY(mount_preset(&one, error));
        hs_error unworkable;
        if (hs_starved_solve(&one.plate, &one.answer, &unworkable) == HS_OK) {
            HS_TRY(answer_twice(&one, NULL, error));
        }
        study->by_gpu[study->gpu_count++] = one;
    }
    qsort(study->by_gpu, study->gpu_count, sizeof study->by_gpu[0], by_power);
    return HS_OK;
}

hs_status hs_starve_study_run(const hs_starved_plate *plate, hs_starve_study *study, hs_error *error) {
    *study =
        (hs_starve_study){.asked.plate = *plate, .shutdown_C = plate->throttle_C + SHUTDOWN_OVER_THROTTLE_K};
    HS_TRY(answer_twice(&study->asked, study, error));
    for (size_t i = 0; i < HS_STARVE_SHARES; i++) {
        study->by_flow[i].plate = *plate;
        study->by_flow[i].plate.flow_share = FLOW_SHARES[i];
        HS_TRY(answer_twice(&study->by_flow[i], NULL, error));
    }
    return compare_gpus(study, error);
}

static json_t *case_json(const hs_starve_case *one) {
    const hs_starved_answer *answer = &one->answer;
    const double known = one->workable ? 1 : NAN;
    json_t *json = json_object();
    if (one->gpu[0] != '\0') {
        hs_json_set_text(json, "gpu", one->gpu);
    }
    hs_json_set_number(json, "power_W", one->plate.power_W);
    hs_json_set_number(json, "flow_share", one->plate.flow_share);
    hs_json_set_number(json, "start_C", answer->start_C);
    hs_json_set_number(json, "throttle_C", one->plate.throttle_C);
    hs_json_set_number(json, "margin_K", answer->margin_K);
    hs_json_set_number(json, "heating_rate_K_s", known * answer->rate_K_s);
    hs_json_set_number(json, "conductance_W_K", known * answer->conductance_W_K);
    hs_json_set_number(json, "time_constant_s", known * answer->time_constant_s);
    hs_json_set_number(json, "unthrottled_final_C", known * (answer->start_C + answer->final_rise_K));
    hs_json_set_number(json, "safe_flow_share", known * answer->safe_share);
    hs_json_set_number(json, "time_to_throttle_s", known * answer->throttle_s);
    hs_json_set_number(json, "engine_time_to_throttle_s", one->engine_throttle_s);
    hs_json_set_number(json, "engine_time_to_shutdown_s", one->engine_shutdown_s);
    return json;
}

static json_t *cases_json(const hs_starve_case *cases, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        (void)json_array_append_new(list, case_json(&cases[i]));
    }
    return list;
}

static json_t *history_json(const hs_starve_study *study) {
    static const char *const keys[] = {"time_s", "closed_form_C", "engine_C", "engine_power_W"};
    json_t *history = json_object();
    for (size_t column = 0; column < HS_COUNT_OF(keys); column++) {
        json_t *values = json_array();
        for (const hs_starve_row *row = study->rows; row < study->rows + study->row_count; row++) {
            const double cells[] = {row->time_s, hs_starved_die_C(&study->asked.answer, row->time_s),
                                    row->die_C, row->power_W};
            (void)json_array_append_new(values, hs_json_number(cells[column]));
        }
        hs_json_set(history, keys[column], values);
    }
    return history;
}

json_t *hs_starve_json(const hs_starve_study *study) {
    json_t *json = case_json(&study->asked);
    hs_json_set_number(json, "shutdown_C", study->shutdown_C);
    hs_json_set(json, "by_flow_share", cases_json(study->by_flow, HS_STARVE_SHARES));
    hs_json_set(json, "by_gpu", cases_json(study->by_gpu, study->gpu_count));
    hs_json_set(json, "history", history_json(study));
    return json;
}
