#include "study/sweep/columns.h"

#include <string.h>

#include "analysis/recorder.h"
#include "base/numeric.h"
#include "io/json/json.h"
#include "io/result/format.h"
#include "model/places.h"
#include "study/risk/json.h"
#include "study/year/json.h"

static const char *const RUN_HEADLINES =
    " gpu_peak_C first_throttle_s gpus_throttled gpus_shut_down first_power_loss_s loops.supply_peak_C "
    "loops.over_limit_s loops.tank_charge_min loops.margin_s goodput jobs.gpu_hours_lost jobs.money_lost ";
static const char *const YEAR_HEADLINES =
    " pue wue_L_kWh facility_energy_kWh cost gpu_margin_K loops.chiller_hours ";

static const char *const RISK_HEADLINES = " gpu_hours_lost_per_year breaches_per_year total_cost_per_year ";

static hs_status add_simple(hs_case_table *table, const char *name, hs_case_role role, hs_cell_type type,
                            const char *description, hs_error *error) {
    return hs_case_table_add(
        table, (hs_case_column){.name = name, .description = description, .role = role, .type = type}, error);
}

static hs_status add_variable(hs_case_table *table, const hs_variable *variable, hs_case_column column,
                              hs_error *error) {
    column.name = variable->path;
    column.description = variable->parameter->help;
    column.type = HS_CELL_TEXT;
    if (hs_variable_is_numeric(variable)) {
        column.type = hs_variable_is_count(variable) ? HS_CELL_WHOLE : HS_CELL_REAL;
        column.quantity = variable->parameter->quantity;
    }
    return hs_case_table_add(table, column, error);
}

/* It carries what the review is narrowed to, which a merge has to know too. */
static hs_status add_maintenance(hs_sweep_plan *plan, hs_error *error) {
    char within[HS_MESSAGE_SIZE] = "";
    hs_text text = hs_text_in(within, sizeof within);
    for (size_t i = 0; i < plan->spec->failures_of.count; i++) {
        hs_text_add(&text, "%s%s", i > 0 ? ", " : "", plan->spec->failures_of.items[i]);
    }
    return hs_case_table_add(&plan->table,
                             (hs_case_column){"maintenance", "What was out of service", HS_ROLE_FAILURE,
                                              HS_CELL_TEXT, .count = plan->failures.count,
                                              .distribution = within},
                             error);
}

static hs_status add_inputs(hs_sweep_plan *plan, hs_error *error) {
    hs_case_table *table = &plan->table;
    const hs_case_column failure = {"failure", "What failed", HS_ROLE_FAILURE, HS_CELL_TEXT,
                                    .count = plan->failures.count};
    const hs_case_column listed = {"label", "The case's name in the list", HS_ROLE_LIST, HS_CELL_TEXT,
                                   .count = plan->list.count};
    HS_TRY(plan->failures.is_review ? add_maintenance(plan, error) : HS_OK);
    HS_TRY(plan->failures.count > 0 ? hs_case_table_add(table, failure, error) : HS_OK);
    HS_TRY(plan->list.labelled ? hs_case_table_add(table, listed, error) : HS_OK);
    for (size_t i = 0; i < plan->list.variable_count; i++) {
        HS_TRY(add_variable(table, &plan->list.variables[i], listed, error));
    }
    for (const hs_axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
        const hs_case_column grid = {.role = HS_ROLE_GRID, .count = axis->count};
        const hs_case_column sampled = {.role = HS_ROLE_SAMPLED, .distribution = axis->typed};
        HS_TRY(add_variable(table, &axis->variable, axis->sampled ? sampled : grid, error));
    }
    HS_TRY(table->samples > 0
               ? add_simple(table, "sample", HS_ROLE_DRAW, HS_CELL_WHOLE, "Number of the sample", error)
               : HS_OK);
    return plan->draws_seeds
               ? add_simple(table, "seed", HS_ROLE_DRAW, HS_CELL_WHOLE, "The sample's seed", error)
               : HS_OK;
}

static bool is_headline(const hs_sweep_plan *plan, const hs_summary_part *part, const char *key) {
    char spaced[128];
    hs_text text = hs_text_in(spaced, sizeof spaced);
    hs_text_add(&text, " %s%s%s ", part->key != NULL ? part->key : "", part->key != NULL ? "." : "", key);
    const bool of_gpus = strstr(key, "gpu") != NULL || strstr(key, "throttle") != NULL;
    const char *const headlines[] = {
        [HS_STUDY_RUN] = RUN_HEADLINES, [HS_STUDY_YEAR] = YEAR_HEADLINES, [HS_STUDY_RISK] = RISK_HEADLINES};
    return (plan->model->pod_kind_count > 0 || !of_gpus) &&
           (plan->model->job_count > 0 || strcmp(key, "goodput") != 0) &&
           strstr(headlines[plan->table.study], spaced) != NULL;
}

/* A margin that was not sought has no column, where an empty cell would read as an unlimited one. */
static bool is_found(const hs_sweep_plan *plan, const char *key) {
    return plan->spec->full || (strcmp(key, "margin_s") != 0 && strcmp(key, "ride_through_s") != 0 &&
                                strstr(key, "_unlimited") == NULL);
}

static hs_cell_type cell_type(const hs_summary_field *field) {
    if (hs_summary_field_is_text(field)) {
        return HS_CELL_TEXT;
    }
    const hs_cell_type number = field->type == HS_FIELD_REAL ? HS_CELL_REAL : HS_CELL_WHOLE;
    return hs_summary_field_is_flag(field) ? HS_CELL_FLAG : number;
}

/* `member` is NULL for the summary's top level. */
static hs_status add_fields(hs_sweep_plan *plan, const hs_summary_part *part, const char *member,
                            hs_error *error) {
    for (const hs_summary_field *field = part->fields; field < part->fields + part->field_count; field++) {
        hs_path name;
        hs_text text = hs_text_in(name.text, sizeof name.text);
        if (member != NULL) {
            hs_text_add(&text, "%s.%s.", part->key, member);
        }
        hs_text_add(&text, "%s", field->key);
        const hs_case_column column = {name.text,
                                       field->description,
                                       is_headline(plan, part, field->key) ? HS_ROLE_HEADLINE
                                                                           : HS_ROLE_RESULT,
                                       cell_type(field),
                                       field->quantity,
                                       field->unit,
                                       .unit_size = field->unit_size};
        HS_TRY(is_found(plan, field->key) ? hs_case_table_add(&plan->table, column, error) : HS_OK);
    }
    return HS_OK;
}

static hs_status add_summary(hs_sweep_plan *plan, hs_error *error) {
    if (plan->table.study == HS_STUDY_RISK) {
        HS_TRY(add_simple(&plan->table, "verdict", HS_ROLE_RESULT, HS_CELL_TEXT,
                          "none, since a risk is not judged", error));
        HS_TRY(add_simple(&plan->table, "worst_cause", HS_ROLE_RESULT, HS_CELL_TEXT,
                          "The first of the causes", error));
        return add_fields(plan, &hs_risk_part, NULL, error);
    }
    HS_TRY(plan->table.study == HS_STUDY_YEAR ? add_fields(plan, &hs_year_part, NULL, error) : HS_OK);
    HS_TRY(add_fields(plan, &hs_summary_parts[HS_PART_RUN], NULL, error));
    for (const hs_summary_part *part = hs_summary_parts; part < hs_summary_parts + HS_SUMMARY_PARTS; part++) {
        for (const hs_group *member = part->named ? hs_group_child(plan->model->spec->root, part->key) : NULL;
             member != NULL; member = hs_group_sibling(member)) {
            HS_TRY(add_fields(plan, part, member->name, error));
        }
    }
    HS_TRY(
        add_simple(&plan->table, "reasons", HS_ROLE_RESULT, HS_CELL_LINES, "Reasons for the verdict", error));
    return plan->spec->full ? add_simple(&plan->table, "details", HS_ROLE_RESULT, HS_CELL_DETAILS,
                                         "The summary's lists, as JSON", error)
                            : HS_OK;
}

static hs_status add_size(hs_case_table *table, const hs_size *size, hs_error *error) {
    const hs_quantity quantity = size->variable.parameter->quantity;
    const hs_case_column columns[] = {
        {"value", "The limit at which the scenario still passes", HS_ROLE_HEADLINE, HS_CELL_REAL,
         .quantity = quantity},
        {"given_value", "The value that the case has", HS_ROLE_HEADLINE, HS_CELL_REAL, .quantity = quantity},
        {"answer", "smallest, largest, any or none", HS_ROLE_RESULT, .type = HS_CELL_TEXT},
        {"fails_at", "The nearest value that did not pass", HS_ROLE_RESULT, HS_CELL_REAL,
         .quantity = quantity},
        {"start", "The worst hour of the weather, if asked for", HS_ROLE_RESULT, .type = HS_CELL_TEXT},
        {"reason", "Why it did not", HS_ROLE_RESULT, .type = HS_CELL_TEXT},
        {"hand_value", "Volume by the hand formula",
         size->loop != HS_NONE ? HS_ROLE_HEADLINE : HS_ROLE_RESULT, HS_CELL_REAL, .quantity = quantity},
        {"ready_s", "When the loop was ready for another outage", HS_ROLE_RESULT, HS_CELL_REAL,
         .quantity = HS_DURATION}};
    for (size_t i = 0; i < HS_COUNT_OF(columns); i++) {
        char name[HS_MESSAGE_SIZE];
        hs_text text = hs_text_in(name, sizeof name);
        hs_text_add(&text, "sizes.%s.%s", size->variable.path, columns[i].name);
        hs_case_column column = columns[i];
        column.name = name;
        HS_TRY(hs_case_table_add(table, column, error));
    }
    return HS_OK;
}

static hs_status add_sizes(hs_case_table *table, const hs_sizing *sizing, hs_error *error) {
    const hs_case_column value = {"value", "The limit of that setting", HS_ROLE_RESULT, HS_CELL_REAL,
                                  .quantity = sizing->sizes->variable.parameter->quantity};
    HS_TRY(add_simple(table, "verdict", HS_ROLE_RESULT, HS_CELL_TEXT,
                      "pass if every setting has a value that passes", error));
    HS_TRY(add_simple(table, "given_verdict", HS_ROLE_RESULT, HS_CELL_TEXT,
                      "pass if the values that the case has are within those limits", error));
    HS_TRY(
        add_simple(table, "path", HS_ROLE_RESULT, HS_CELL_TEXT, "The first setting that was sized", error));
    HS_TRY(hs_case_table_add(table, value, error));
    HS_TRY(add_simple(table, "unit", HS_ROLE_RESULT, HS_CELL_TEXT, "Its unit", error));
    for (size_t i = 0; i < sizing->count; i++) {
        HS_TRY(add_size(table, &sizing->sizes[i], error));
    }
    return HS_OK;
}

/* By its whole name, or by the key that ends it. */
static hs_status show_result(hs_case_table *table, const char *name, hs_error *error) {
    const bool is_whole = hs_case_table_find(table, name) != HS_NO_SUCH_COLUMN;
    hs_guess guess = {.word = name};
    bool found = false;
    for (hs_case_column *column = table->columns; column < table->columns + table->column_count; column++) {
        if (hs_column_is_input(column) || column->type > HS_CELL_TEXT) {
            continue;
        }
        if (strcmp(is_whole ? column->name : column->key, name) == 0) {
            column->role = HS_ROLE_ASKED_FOR;
            found = true;
        }
        hs_guess_offer(&guess, strchr(name, '.') != NULL ? column->name : column->key);
    }
    if (found) {
        return HS_OK;
    }
    if (strstr(name, "margin_s") != NULL || strstr(name, "ride_through_s") != NULL) {
        return HS_REFUSE(error, "`%s` is found only for a loop, and with `full`", name);
    }
    return guess.best != NULL
               ? HS_REFUSE(error, "the cases have no result `%s`; did you mean `%s`?", name, guess.best)
               : HS_REFUSE(error, "the cases have no result `%s`; name it as in a run's --json", name);
}

static hs_status add_trace(hs_sweep_plan *plan, const char *name, hs_error *error) {
    hs_case_table *table = &plan->table;
    hs_signal_id id = 0;
    HS_TRY(hs_signal_find(name, &id, error));
    const hs_owner owner = hs_signals[id].owner;
    if (owner == HS_OF_LAYER || owner > HS_OF_RACK) {
        return HS_REFUSE(error, "%s is too fine for a sweep; run a case alone to see it", name);
    }
    if (plan->model->physical[owner] == 0) {
        return HS_REFUSE(error, "the scenario has no %s for %s", hs_owner_name(owner), name);
    }
    for (size_t i = 0; i < table->trace_count; i++) {
        if (table->traces[i].signal == id) {
            return HS_OK;
        }
    }
    hs_case_table_add_trace(table, id, plan->model->physical[owner]);
    if (table->names[owner] == NULL && owner != HS_OF_SITE && owner != HS_OF_RACK) {
        table->names[owner] = json_array();
        for (size_t i = 0; i < plan->model->physical[owner]; i++) {
            (void)json_array_append_new(table->names[owner],
                                        hs_json_text(hs_place_name(plan->model, owner, i).text));
        }
    }
    return HS_OK;
}

static hs_status add_traces(hs_sweep_plan *plan, hs_error *error) {
    hs_case_table *table = &plan->table;
    const hs_recording recording = hs_recording_of(plan->model);
    table->interval_s = recording.interval_s;
    table->duration_s = hs_seconds(plan->model->duration);
    table->time_count = hs_recording_rows(&recording, plan->model);
    for (size_t i = 0; i < plan->spec->record.count; i++) {
        if (add_trace(plan, plan->spec->record.items[i], error) != HS_OK) {
            return hs_error_prefix(error, "%s: ", hs_group_where(plan->group, "record").text);
        }
    }
    const double bytes = (double)table->trace_length * sizeof(float) * (double)table->total;
    if (table->trace_length > HS_MOST_TRACED_VALUES || bytes > HS_MOST_RESULT_BYTES) {
        return HS_REFUSE_AT(
            error, plan->group, "record",
            "this is %zu values for each case and %.0f GB in all, and the limits are %d and %.0f GB; "
            "lengthen `output.interval` or record less",
            table->trace_length, ceil(bytes / 1e9), HS_MOST_TRACED_VALUES, HS_MOST_RESULT_BYTES / 1e9);
    }
    return HS_OK;
}

hs_status hs_sweep_add_columns(hs_sweep_plan *plan, const hs_sizing *sizing, hs_error *error) {
    hs_case_table *table = &plan->table;
    HS_TRY(add_inputs(plan, error));
    HS_TRY(add_simple(table, "status", HS_ROLE_RESULT, HS_CELL_TEXT, "done, invalid or unfinished", error));
    HS_TRY(add_simple(table, "reason", HS_ROLE_RESULT, HS_CELL_TEXT, "Why the case is invalid or unfinished",
                      error));
    const hs_case_column time = {"failure_at_s", "When the equipment failed", HS_ROLE_RESULT, HS_CELL_REAL,
                                 .quantity = HS_DURATION};
    HS_TRY(plan->spec->failures > 0 ? hs_case_table_add(table, time, error) : HS_OK);
    if (plan->failures.is_review) {
        HS_TRY(add_simple(table, "stands_for", HS_ROLE_RESULT, HS_CELL_WHOLE,
                          "This case and those alike, which were not run", error));
        HS_TRY(add_simple(table, "against_claim", HS_ROLE_RESULT, HS_CELL_WHOLE,
                          "1 if it keeps a claim of the review from holding, as a pass that sheds load does",
                          error));
    }
    if (plan->failures.count > 0 && table->study != HS_STUDY_SIZE) {
        HS_TRY(add_simple(table, "harm_rank", HS_ROLE_RESULT, HS_CELL_WHOLE,
                          "Place by harm, from 1 for the worst", error));
    }
    HS_TRY(table->study == HS_STUDY_SIZE ? add_sizes(table, sizing, error) : add_summary(plan, error));
    HS_TRY(add_simple(table, "warnings", HS_ROLE_RESULT, HS_CELL_LINES, "Warnings", error));
    for (size_t i = 0; i < plan->spec->show.count; i++) {
        if (show_result(table, plan->spec->show.items[i], error) != HS_OK) {
            return hs_error_prefix(error, "%s: ", hs_group_where(plan->group, "show").text);
        }
    }
    return plan->spec->record.count > 0 ? add_traces(plan, error) : HS_OK;
}
