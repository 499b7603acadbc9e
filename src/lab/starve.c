#include "lab/starve.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "io/json/json.h"
#include "io/scenario/presets.h"
#include "physics/branch.h"
#include "study/edit.h"
#include "study/scoped.h"
#include "study/simulate.h"

static const double FLOW_SHARES[HS_STARVE_SHARES] = {0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5};
static const double SHUTDOWN_OVER_THROTTLE_K = 5;
static const double LONGEST_CHART_S = 1e5;

/* So many healthy nodes that the starved one moves neither the pressure nor the supply. */
enum { NODES = 1000 };

/* A trickle can put off a shutdown for minutes, so the run goes on far beyond the chart. */
enum { STEPS = 20 * (HS_STARVE_ROWS - 1) };

/* The numbers are left for fit_out to give. */
static const char RACK[] = "pods = { bench = { cdu = { dew_point_margin = \"-50 K\"; }; }; };\n"
                           "events = ({ do = \"block\"; target = \"pods.bench[0].rack[0].node[0]\"; });";
static const hs_origin IN_RACK = {.source = HS_FROM_FILE, .file = "the bench", .line = 1};

static hs_status fit_out(hs_scenario *rack, const hs_starved_plate *plate, double step_s, hs_error *error) {
    const struct {
        const char *path;
        double value;
    } values[] = {{"duration", STEPS * step_s},
                  {"solver.max_step", step_s}, /* a step for each row, so that the chart shows the peak */
                  {"pods.bench.cdu.supply", plate->supply_C},
                  {"pods.bench.rack.nodes", NODES},
                  {"pods.bench.rack.flow", NODES * plate->rated_flow_m3_s},
                  {"pods.bench.gpu.power", plate->power_W},
                  {"pods.bench.gpu.resistance", plate->die_K_W},
                  {"pods.bench.gpu.throttle", plate->throttle_C},
                  {"pods.bench.gpu.shutdown", plate->throttle_C + SHUTDOWN_OVER_THROTTLE_K},
                  {"pods.bench.plate.heat_capacity", plate->heat_capacity_J_K},
                  {"pods.bench.plate.resistance", plate->plate_K_W},
                  {"pods.bench.plate.rated_flow", plate->rated_flow_m3_s}};
    for (size_t i = 0; i < HS_COUNT_OF(values); i++) {
        HS_TRY(hs_edit_path(rack, values[i].path, values[i].value, IN_RACK, error));
    }
    HS_TRY(hs_edit_text(hs_group_child(rack->spec->root, "pods"), "coolant", plate->coolant, IN_RACK, error));
    hs_group *block = hs_group_child(rack->spec->root, "events");
    return plate->flow_share > 1e-15
               ? hs_edit_number(block, "loss_factor", hs_branch_loss_for(plate->flow_share), block->origin,
                                error)
               : HS_OK;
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

/* `charted`, if not NULL, gets the rows. */
static hs_status answer_twice(hs_starve_case *one, hs_starve_study *charted, hs_notes *warnings,
                              hs_error *error) {
    HS_TRY(hs_starved_solve(&one->plate, &one->answer, error));
    one->workable = true;
    const double step_s = charted_time_s(one) / (HS_STARVE_ROWS - 1);
    const hs_recording recording = {
        .chosen = {[HS_SIGNAL_gpu_temperature] = true, [HS_SIGNAL_gpu_power] = true},
        .interval_s = hs_seconds(hs_time_from(STEPS * step_s)) / STEPS,
        .write = keep_row,
        .context = charted};
    const hs_stepping stepping = {HS_SUMMARY_BRIEF, .recording = charted != NULL ? &recording : NULL};
    HS_SCOPED_SCENARIO *rack = NULL;
    HS_SCOPED(hs_summary_free) hs_summary summary = {0};
    HS_TRY(hs_scenario_from_source(IN_RACK.file, RACK, HS_FILES_FORBIDDEN, &rack, error));
    HS_TRY(fit_out(rack, &one->plate, step_s, error));
    HS_TRY(hs_simulate_scenario(rack, &stepping, &(hs_run_control){0}, &summary, error));
    one->engine_throttle_s = summary.first_throttle_s;
    one->engine_shutdown_s = summary.first_shutdown_s;
    hs_notes_add_all(warnings, &summary.warnings);
    return HS_OK;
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
            HS_TRY(answer_twice(&one, NULL, NULL, error));
        }
        study->by_gpu[study->gpu_count++] = one;
    }
    qsort(study->by_gpu, study->gpu_count, sizeof study->by_gpu[0], by_power);
    return HS_OK;
}

hs_status hs_starve_study_run(const hs_starved_plate *plate, hs_starve_study *study, hs_notes *warnings,
                              hs_error *error) {
    *study =
        (hs_starve_study){.asked.plate = *plate, .shutdown_C = plate->throttle_C + SHUTDOWN_OVER_THROTTLE_K};
    HS_TRY(answer_twice(&study->asked, study, warnings, error));
    for (size_t i = 0; i < HS_STARVE_SHARES; i++) {
        study->by_flow[i].plate = *plate;
        study->by_flow[i].plate.flow_share = FLOW_SHARES[i];
        HS_TRY(answer_twice(&study->by_flow[i], NULL, NULL, error));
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
