#include "study/sweep/case.h"

#include "base/numeric.h"
#include "io/json/json.h"
#include "io/json/summary.h"
#include "study/parallel.h"
#include "study/risk/risk.h"
#include "study/scoped.h"
#include "study/simulate.h"
#include "study/size/size.h"
#include "study/sweep/tier.h"
#include "study/year/json.h"

/* A case while its inputs are being chosen. After a refusal the rest are only noted. */
typedef struct {
    hs_case_row *row;
    hs_scenario *scenario;
    size_t column;
    size_t stride; /* the cases for each value of the latest input */
    hs_status status;
    hs_error *error;
} maker;

static size_t pick(maker *self, size_t count) {
    self->stride /= count;
    return self->row->number / self->stride % count;
}

static void note(maker *self, hs_value value) {
    hs_case_row *row = self->row;
    row->numbers[self->column] = value.number;
    if (value.text != NULL && hs_column_is_text(&row->table->columns[self->column])) {
        row->texts[self->column] = value.text;
    }
    self->column++;
}

static void set(maker *self, const hs_variable *variable, hs_value value) {
    note(self, value.text != NULL || !isnan(value.number) ? value : variable->given);
    self->status =
        self->status == HS_OK ? hs_variable_set(variable, value, self->scenario, self->error) : self->status;
}

static void note_failure(maker *self, const hs_failures *failures, size_t combination, hs_onset onset) {
    char name[2 * sizeof(hs_path) + 64];
    hs_text text = hs_text_in(name, sizeof name);
    hs_failures_name(failures, combination, onset, &text);
    const char *kept = hs_arena_text(&self->row->arena, name);
    self->status = kept != NULL ? self->status : HS_OUT_OF_MEMORY(self->error);
    note(self, (hs_value){NAN, kept});
}

/* Of a column that the table may lack. */
static void note_result(hs_case_row *row, const char *name, double value) {
    const size_t column = hs_case_table_find(row->table, name);
    if (column != HS_NO_SUCH_COLUMN) {
        row->numbers[column] = value;
    }
}

static void set_listed(maker *self, const hs_case_list *list) {
    const hs_listed_case *listed = &list->cases[pick(self, list->count)];
    if (list->labelled) {
        note(self, (hs_value){NAN, listed->label});
    }
    for (size_t i = 0; i < list->variable_count; i++) {
        hs_variable variable = list->variables[i];
        variable.origin.line = listed->line;
        set(self, &variable, listed->values[i]);
    }
}

static void set_axes(maker *self, const hs_sweep_plan *plan) {
    const size_t sample = plan->table.samples > 0 ? self->row->number % plan->table.samples : 0;
    size_t dimension = 0;
    for (const hs_axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
        set(self, &axis->variable,
            axis->sampled ? hs_axis_draw(axis, hs_sampler_share(&plan->sampler, sample, dimension++))
                          : hs_axis_value(axis, pick(self, axis->count)));
    }
    if (plan->table.samples > 0) {
        note(self, (hs_value){(double)sample, NULL});
    }
    if (plan->draws_seeds) {
        const hs_variable seed = {"seed", HS_SET_BY("sweep"),
                                  .parameter = hs_section_parameter(&hs_scenario_section, "seed")};
        set(self, &seed, (hs_value){(double)hs_sampler_seed(&plan->sampler, sample), NULL});
    }
}

hs_status hs_sweep_case_make(const hs_sweep_plan *plan, hs_case_row *row, hs_scenario **scenario,
                             hs_error *error) {
    maker self = {.row = row, .stride = plan->table.total, .error = error};
    HS_TRY(hs_scenario_copy(plan->base, scenario, error));
    self.scenario = *scenario;
    const size_t combination = plan->failures.count > 0 ? pick(&self, plan->failures.count) : 0;
    if (plan->failures.is_review) {
        note_failure(&self, &plan->failures, combination, HS_BEFORE_START);
    }
    if (plan->failures.count > 0) {
        note_failure(&self, &plan->failures, combination, HS_DURING_RUN);
    }
    if (plan->list.count > 0) {
        set_listed(&self, &plan->list);
    }
    set_axes(&self, plan);
    if (plan->failures.count == 0) {
        return self.status;
    }
    /* Last, so that the failures follow a first event that has been moved, and no event's path changes. */
    const hs_contingency *chosen = &plan->failures.combinations[combination];
    note_result(row, "stands_for", chosen->stands_for);
    note_result(row, "failure_at_s",
                chosen->count[HS_DURING_RUN] > 0 ? hs_failures_time_s(&plan->failures, self.scenario) : NAN);
    return self.status == HS_OK ? hs_failures_apply(&plan->failures, chosen, self.scenario, error)
                                : self.status;
}

typedef struct {
    hs_case_row *row;
    const hs_model *model;
    size_t next; /* among the table's times */
} tracer;

/* A case whose duration or equipment differs from the base's fills as much of the table as the two share. */
static hs_status trace(void *context, const hs_row *values, hs_error *error) {
    (void)error;
    tracer *self = context;
    const hs_case_table *table = self->row->table;
    if (self->next == table->time_count ||
        fabs(values->time_s - hs_case_table_time_s(table, self->next)) > 1e-6 * (double)(self->next + 1)) {
        return HS_OK;
    }
    for (const hs_case_trace *each = table->traces; each < table->traces + table->trace_count; each++) {
        const size_t width = hs_min_size(each->width, self->model->physical[hs_signals[each->signal].owner]);
        for (size_t i = 0; i < width; i++) {
            self->row->traces[each->offset + self->next * each->width + i] =
                (float)values->values[each->signal][i];
        }
    }
    self->next++;
    return HS_OK;
}

static hs_status run_case(const hs_sweep_plan *plan, const hs_scenario *scenario,
                          const hs_run_control *control, hs_case_row *row, json_t **json, hs_error *error) {
    HS_SCOPED_SIMULATION *simulation = NULL;
    HS_TRY(hs_simulation_create(scenario, &simulation, error));
    const hs_case_table *table = row->table;
    tracer self = {.row = row, .model = hs_simulation_model(simulation)};
    hs_recording recording = {.interval_s = table->interval_s, .write = trace, .context = &self};
    for (size_t i = 0; i < table->trace_count; i++) {
        recording.chosen[table->traces[i].signal] = true;
    }
    const hs_stepping stepping = {.depth = plan->spec->full ? HS_SUMMARY_FULL : HS_SUMMARY_BRIEF,
                                  .recording = table->trace_count > 0 ? &recording : NULL};
    HS_SCOPED(hs_summary_free) hs_summary summary = {0};
    HS_TRY(hs_simulate(simulation, &stepping, control, &summary, error));
    if (plan->failures.is_review && row->number == 0) { /* so that the file and its report have them */
        hs_tier_warn(hs_simulation_engine(simulation), &summary.warnings);
    }
    *json = hs_summary_json(&summary);
    return HS_OK;
}

/* Gives the JSON that the command of the study's name would print. */
static hs_status study(const hs_sweep_plan *plan, const hs_case_change *change, const hs_run_control *control,
                       hs_case_row *row, json_t **json, hs_error *error) {
    HS_SCOPED_SCENARIO *scenario = NULL;
    HS_TRY(hs_sweep_case_make(plan, row, &scenario, error));
    HS_TRY(change != NULL ? hs_variable_set(change->variable, change->value, scenario, error) : HS_OK);
    if (plan->table.study == HS_STUDY_SIZE) {
        HS_SCOPED(hs_size_result_free) hs_size_result sized;
        HS_TRY(hs_study_size(scenario, &(hs_size_options){plan->question, .quick = true}, control, &sized,
                             error));
        *json = json_incref(sized.outcome.json);
        return HS_OK;
    }
    if (plan->table.study == HS_STUDY_RISK) {
        HS_SCOPED(hs_risk_result_free) hs_risk_result risk;
        HS_TRY(hs_study_risk(scenario, &(hs_risk_options){0}, control, &risk, error));
        *json = json_incref(risk.outcome.json);
        hs_json_set_text(*json, "verdict", hs_verdict_name(HS_VERDICT_NONE));
        hs_json_set(
            *json, "worst_cause",
            json_incref(json_object_get(json_array_get(json_object_get(*json, "causes"), 0), "cause")));
        return HS_OK;
    }
    if (plan->table.study == HS_STUDY_YEAR) {
        HS_SCOPED(hs_year_free) hs_year year;
        HS_TRY(hs_year_run(scenario, control, &year, error));
        *json = year.summary.complete ? hs_year_json(&year) : NULL;
        return year.summary.complete ? HS_OK : hs_check_interrupt(control, error);
    }
    return run_case(plan, scenario, control, row, json, error);
}

/* An interruption or a lack of memory is not the case's fault, so it is left to be tried again. */
hs_status hs_sweep_case_run(const hs_sweep_plan *plan, const hs_case_change *change,
                            const hs_run_control *control, hs_case_row *row, hs_error *error) {
    json_t *json = NULL;
    hs_error trouble = {0};
    const hs_status outcome = study(plan, change, control, row, &json, &trouble);
    if (outcome != HS_OK) {
        HS_TRY(hs_check_interrupt(control, error));
        if (hs_error_is_out_of_memory(&trouble)) {
            return HS_FAIL(error, "out of memory in case %zu; fewer threads need less", row->number);
        }
        json = json_object();
        hs_json_set_text(json, "reason", trouble.message);
    }
    const char *setback = outcome == HS_BAD_INPUT ? "invalid" : "unfinished";
    hs_json_set_text(json, "status", outcome == HS_OK ? "done" : setback);
    const hs_status status = hs_case_row_fill(row, json, error);
    hs_tier_mark(row);
    json_decref(json);
    return status;
}

typedef struct {
    const hs_sweep_plan *plan;
    hs_journal *journal;
    const hs_run_control *control;
    size_t first;
    size_t count;
} sweeper;

static hs_status work_on_case(void *context, size_t index, void *result, hs_error *error) {
    (void)result;
    const sweeper *self = context;
    if (hs_journal_has(self->journal, self->first + index)) {
        return HS_OK;
    }
    HS_SCOPED(hs_case_row_free) hs_case_row row;
    HS_TRY(hs_case_row_create(&self->plan->table, self->first + index, &row, error));
    HS_TRY(hs_sweep_case_run(self->plan, NULL, HS_INNER_CONTROL(self->control), &row, error));
    return hs_journal_put(self->journal, &row, error);
}

/* The map covers only the cases from the first that is missing, and progress is of the whole shard. */
static void report(void *context, double share) {
    const sweeper *self = context;
    const double left = (double)self->count / (double)hs_case_table_count(&self->plan->table);
    hs_report_progress(self->control, 1 - left * (1 - share));
}

hs_status hs_sweep_work(const hs_sweep_plan *plan, hs_journal *journal, const hs_run_control *control,
                        hs_error *error) {
    sweeper self = {plan, journal, control, hs_case_table_first(&plan->table),
                    hs_case_table_count(&plan->table)};
    for (; self.count > 0 && hs_journal_has(journal, self.first); self.count--) {
        self.first++;
    }
    return hs_parallel_map(&(hs_map){.count = self.count, .context = &self, .work = work_on_case},
                           &(hs_run_control){control->threads, control->interrupted, NULL, report, &self},
                           error);
}
