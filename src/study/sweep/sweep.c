#include "study/sweep/sweep.h"

#include <string.h>

#include "base/file_path.h"
#include "io/output_file.h"
#include "study/scoped.h"
#include "study/sweep/case.h"
#include "study/sweep/idle_inputs.h"
#include "study/sweep/shards.h"

static hs_status protect_file(void *context, const char *input, hs_error *error) {
    const hs_study_output *output = context;
    HS_TRY(output->path != NULL ? hs_output_protect(output->path, input, error) : HS_OK);
    return output->report != NULL ? hs_output_protect(output->report, input, error) : HS_OK;
}

static hs_status make_plan(const hs_scenario *scenario, hs_study_output output, const char *fingerprint,
                           hs_sweep_plan *plan, hs_notes *warnings, hs_error *error) {
    HS_TRY(hs_sweep_plan_create(scenario, plan, error));
    HS_TRY(hs_sweep_visit_files(plan, protect_file, &output, error));
    hs_notes_add_all(warnings, &plan->warnings);
    if (fingerprint != NULL && strcmp(fingerprint, plan->table.fingerprint.text) != 0) {
        return HS_REFUSE(error, "--fingerprint: this is a different sweep; the scenario, a data file, an "
                                "option or the program has changed");
    }
    return HS_OK;
}

static hs_status choose_shard(const hs_sweep_options *options, hs_case_table *table, hs_error *error) {
    table->shard = options->shard;
    table->shards = options->shards > 0 ? options->shards : 1;
    if (table->shard >= table->shards) {
        return HS_REFUSE(error, "there is no shard %zu of %zu, counting from 0", table->shard, table->shards);
    }
    return table->shards <= table->total
               ? HS_OK
               : HS_REFUSE(error, "--shard: %zu cases cannot make %zu shards", table->total, table->shards);
}

static hs_status work_and_save(const hs_provenance *provenance, const char *command,
                               const hs_run_control *control, hs_sweep_result *result, hs_error *error) {
    hs_begin_phase(control,
                   (hs_phase){"Sweeping", &result->outcome.warnings, hs_journal_count(result->journal),
                              hs_case_table_count(&result->plan.table)});
    hs_array_file *file = NULL;
    HS_TRY(hs_sweep_work(&result->plan, result->journal, control, error));
    HS_TRY(hs_warn_of_idle_draws(&result->plan, result->journal, control, &result->outcome.warnings, error));
    HS_TRY(hs_result_file_begin(result->outcome.path, "sweep", provenance, &file, error));
    hs_array_file_set_text(file, "command", command);
    return hs_sweep_result_commit(result, file, error);
}

hs_status hs_study_sweep(const hs_scenario *scenario, const hs_sweep_options *options,
                         const hs_run_control *control, hs_sweep_result *result, hs_error *error) {
    *result = (hs_sweep_result){0};
    if (options->output.path == NULL) {
        return HS_REFUSE(error, "a sweep needs a result file");
    }
    hs_outcome *outcome = &result->outcome;
    hs_sweep_plan *plan = &result->plan;
    HS_TRY(hs_outcome_begin(outcome, scenario, &options->output, error));
    HS_TRY(make_plan(scenario, options->output, options->fingerprint, plan, &outcome->warnings, error));
    HS_TRY(choose_shard(options, &plan->table, error));
    hs_provenance provenance = hs_provenance_of(scenario, plan->model, &options->output);
    provenance.other_inputs = (const char *const[]){plan->list_path, NULL};
    HS_TRY(hs_outcome_check_report(outcome, &provenance, error));
    HS_TRY(hs_result_file_check(outcome->path, &provenance, error));
    if (options->plan_only) {
        return HS_OK;
    }
    HS_TRY(hs_journal_open(outcome->path, &plan->table, options->fresh, &result->journal, error));
    HS_TRY(plan->table.shards > 1 && !options->fresh ? hs_shard_take_up(outcome->path, result->journal, error)
                                                     : HS_OK);
    const hs_status status = work_and_save(&provenance, options->command, control, result, error);
    if (status == HS_OK || hs_journal_count(result->journal) == 0) {
        return status;
    }
    const hs_error cause = *error;
    return HS_FAIL(
        error, "%s; %zu of %zu cases are kept in %s" HS_JOURNAL_ENDING ", and the same command resumes",
        cause.message, hs_journal_count(result->journal), hs_case_table_count(&plan->table), outcome->path);
}

static void add_input(hs_text *text, const hs_case_row *row, size_t index, hs_unit_system units) {
    const hs_case_column *column = &row->table->columns[index];
    const double number = row->numbers[index];
    hs_text_add(text, "%s%s = ", index > 0 ? ", " : "", column->name);
    if (isnan(number)) {
        hs_text_add(text, "%s", row->texts[index][0] != '\0' ? row->texts[index] : "unset");
    } else if (column->type == HS_CELL_WHOLE) {
        hs_text_add(text, "%.0f", number);
    } else {
        hs_text_add(text, "%s", hs_show(column->quantity, number, units).text);
    }
}

/* The result holds the scenario as written, so its title has to say which case it is. */
static hs_status set_title(const hs_case_row *row, hs_unit_system units, hs_scenario *scenario,
                           hs_error *error) {
    char title[HS_MESSAGE_SIZE / 2];
    hs_text text = hs_text_in(title, sizeof title);
    hs_text_add(&text, "Case %zu: ", row->number);
    for (size_t i = 0; hs_column_is_input(&row->table->columns[i]); i++) {
        add_input(&text, row, i, units);
    }
    return hs_edit_text(scenario->spec->root, "title", title, HS_SET_BY("--case"), error);
}

hs_status hs_study_case(const hs_scenario *scenario, const hs_case_options *options,
                        const hs_run_control *control, hs_case_result *result, hs_error *error) {
    *result = (hs_case_result){0};
    if (options->output.warnings != NULL) {
        hs_notes_add_all(&result->warnings, options->output.warnings);
    }
    HS_SCOPED(hs_sweep_plan_free) hs_sweep_plan plan;
    HS_TRY(make_plan(scenario, options->output, options->fingerprint, &plan, &result->warnings, error));
    if (options->number >= plan.table.total) {
        return HS_REFUSE(error, "--case: the sweep's cases run from 0 to %zu", plan.table.total - 1);
    }
    HS_SCOPED_SCENARIO *made = NULL;
    HS_SCOPED(hs_case_row_free) hs_case_row row;
    HS_TRY(hs_case_row_create(&plan.table, options->number, &row, error));
    HS_TRY(hs_sweep_case_make(&plan, &row, &made, error));
    HS_TRY(set_title(&row, options->units, made, error));
    hs_study_output output = options->output;
    output.warnings = &result->warnings;
    if (output.path != NULL && hs_shard_is_at(output.path, NULL)) {
        output.path = hs_arena_format(&plan.arena, "%.*s.case%zu.h5", (int)hs_stem_length(output.path),
                                      output.path, options->number);
        HS_TRY(output.path != NULL ? HS_OK : HS_OUT_OF_MEMORY(error));
    }
    result->study = plan.table.study;
    if (result->study == HS_STUDY_SIZE) {
        plan.question.origin = (hs_origin){0}; /* messages are those of `size` */
        return hs_study_size(made, &(hs_size_options){plan.question, .output = output}, control,
                             &result->size, error);
    }
    if (result->study == HS_STUDY_RISK) {
        return hs_study_risk(made, &(hs_risk_options){output}, control, &result->risk, error);
    }
    return result->study == HS_STUDY_YEAR
               ? hs_study_year(made, &(hs_year_options){.output = output}, control, &result->year, error)
               : hs_study_run(made, &(hs_run_options){.output = output}, control, &result->run, error);
}

void hs_case_result_free(hs_case_result *result) {
    hs_notes_free(&result->warnings);
    hs_run_result_free(&result->run);
    hs_size_result_free(&result->size);
    hs_year_result_free(&result->year);
    hs_risk_result_free(&result->risk);
}
