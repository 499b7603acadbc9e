#include "study/sweep/plan.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/summary.h"
#include "base/file_path.h"
#include "base/numeric.h"
#include "io/result/digest.h"
#include "study/scoped.h"
#include "study/sweep/columns.h"
#include "study/year/scenario.h"

static hs_origin origin_of(const hs_sweep_plan *plan, const char *key) {
    const hs_section *section = plan->group->section;
    return plan->group->origins[hs_section_parameter(section, key) - section->parameters];
}

/* The listed settings, then those of the axes; NULL just past the last. */
static const hs_variable *variable_at(const hs_sweep_plan *plan, size_t index) {
    if (index < plan->list.variable_count) {
        return &plan->list.variables[index];
    }
    index -= plan->list.variable_count;
    return index < plan->axis_count ? &plan->axes[index].variable : NULL;
}

/* NULL if the plan leaves the setting alone, or varies it only as `apart_from`. */
static const hs_variable *varied(const hs_sweep_plan *plan, const char *identity,
                                 const hs_variable *apart_from) {
    const hs_variable *variable = NULL;
    for (size_t i = 0; (variable = variable_at(plan, i)) != NULL; i++) {
        if (variable != apart_from && strcmp(variable->identity, identity) == 0) {
            break;
        }
    }
    return variable;
}

static hs_status check_free(const hs_sweep_plan *plan, const hs_variable *variable, hs_error *error) {
    if (strncmp(variable->identity, "sweep.", strlen("sweep.")) == 0) {
        (void)HS_REFUSE(error, "a sweep cannot vary its own settings");
    } else if (varied(plan, variable->identity, variable) != NULL) {
        (void)HS_REFUSE(error, "this setting is varied twice");
    } else {
        return HS_OK;
    }
    return hs_variable_blame(variable, error);
}

/* Each key has a use only with certain values of the others. */
static hs_status check_keys(const hs_sweep_plan *plan, hs_error *error) {
    const hs_sweep_spec *spec = plan->spec;
    const bool sizes = spec->study == HS_STUDY_SIZE;
    const bool reviews = hs_group_has(plan->group, "maintenance");
    const struct {
        const char *key;
        bool idle;
        const char *why;
    } keys[] = {
        {"failures", spec->failures > 0 && spec->study == HS_STUDY_YEAR,
         "a year is simulated without faults"},
        {"failures", spec->failures > 0 && spec->study == HS_STUDY_RISK,
         "`risk` fails the equipment itself, by its rates"},
        {"maintenance", reviews && spec->study == HS_STUDY_RISK,
         "`risk` goes by the equipment's own `maintenance`"},
        {"maintenance", reviews && spec->study == HS_STUDY_YEAR,
         "a year is simulated without faults; name a unit in `out_of_service` instead"},
        {"maintenance", reviews && spec->maintenance + spec->failures == 0,
         "0 needs `failures` to be 1 or 2"},
        {"maintenance", reviews && !hs_has_requirements(plan->model->require),
         "a Tier review needs requirements to judge by; add some, such as require = { supply_limit = true; "
         "no_throttle = true; };"},
        {"each", spec->each && !reviews, "this needs `maintenance`"},
        {"failures_of", spec->failures_of.count > 0 && spec->failures == 0 && !reviews,
         "this needs `failures` to be 1 or 2, or `maintenance`"},
        {"failure_at", !isnan(spec->failure_at_s) && spec->failures == 0,
         "this needs `failures` to be 1 or 2"},
        {"sampling", spec->sampling != HS_SAMPLE_SOBOL && spec->samples == 0, "this needs `samples`"},
        {"size_setting", spec->size_setting != NULL && !sizes, "this is for a sweep of sizings"},
        {"size_between", spec->size_between.count > 0 && (!sizes || spec->size_between.count != 2),
         "this takes two values, in a sweep of sizings"},
        {"worst_hour", spec->worst_hour && !sizes, "this is for a sweep of sizings"},
        {"full", spec->full && spec->study != HS_STUDY_RUN, "this is for a sweep of runs"},
        {"record", spec->record.count > 0 && spec->study != HS_STUDY_RUN, "this is for a sweep of runs"},
    };
    for (size_t i = 0; i < HS_COUNT_OF(keys); i++) {
        if (keys[i].idle) {
            return HS_REFUSE_AT(error, plan->group, keys[i].key, "%s", keys[i].why);
        }
    }
    return HS_OK;
}

static hs_status read_list(hs_sweep_plan *plan, hs_error *error) {
    char *path = hs_origin_locate(origin_of(plan, "cases"), plan->spec->cases);
    plan->list_path = path != NULL ? hs_arena_text(&plan->arena, path) : NULL;
    free(path);
    return plan->list_path != NULL ? hs_case_list_read(plan->list_path, plan->model->spec, &plan->arena,
                                                       &plan->list, &plan->warnings, error)
                                   : HS_OUT_OF_MEMORY(error);
}

static hs_status read_axes(hs_sweep_plan *plan, hs_error *error) {
    const hs_sweep_spec *spec = plan->spec;
    plan->axes = HS_NEW(&plan->arena, hs_axis, spec->vary.count);
    if (plan->axes == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    size_t distributions = 0;
    for (; plan->axis_count < spec->vary.count; plan->axis_count++) {
        hs_axis *axis = &plan->axes[plan->axis_count];
        HS_TRY(hs_axis_read(plan->model->spec, spec->vary.items[plan->axis_count], origin_of(plan, "vary"),
                            &plan->arena, axis, error));
        if (axis->sampled && spec->samples == 0) {
            (void)HS_REFUSE(error, "say how many samples to draw, as in --samples 1024");
            return hs_variable_blame(&axis->variable, error);
        }
        distributions += axis->sampled;
    }
    const hs_variable *variable = NULL;
    for (size_t i = 0; (variable = variable_at(plan, i)) != NULL; i++) {
        HS_TRY(check_free(plan, variable, error));
    }
    plan->draws_seeds = spec->samples > 0 && varied(plan, "seed", NULL) == NULL;
    return hs_sampler_create(spec->sampling, plan->model->scenario->seed, spec->samples, distributions,
                             &plan->arena, &plan->sampler, error);
}

static double at_least_one(size_t count) {
    return count > 0 ? (double)count : 1;
}

static hs_status count_cases(hs_sweep_plan *plan, hs_error *error) {
    const size_t samples = plan->spec->samples;
    double groups = at_least_one(plan->failures.count) * at_least_one(plan->list.count);
    for (size_t i = 0; i < plan->axis_count; i++) {
        groups *= plan->axes[i].sampled ? 1 : (double)plan->axes[i].count;
    }
    const double total = groups * at_least_one(samples);
    if (total > HS_MOST_CASES) {
        return HS_REFUSE(error,
                         "the sweep has %.15g cases, and the limit is %d; take fewer values, or samples in "
                         "place of a grid",
                         total, HS_MOST_CASES);
    }
    if (samples > 0 && groups > HS_MOST_SAMPLED_GROUPS) {
        return HS_REFUSE(
            error,
            "samples are drawn for each of %.0f combinations of the other inputs, and the limit is %d; "
            "sample some of those too",
            groups, HS_MOST_SAMPLED_GROUPS);
    }
    plan->table =
        (hs_case_table){.study = plan->spec->study, .total = (size_t)total, .samples = samples, .shards = 1};
    return HS_OK;
}

static hs_status make_base(hs_sweep_plan *plan, hs_error *error) {
    const hs_sweep_spec *spec = plan->spec;
    const hs_texts between = spec->size_between;
    plan->question = (hs_size_question){
        .path = spec->size_setting,
        .origin = origin_of(plan, "size_setting"),
        .between = {between.count > 0 ? between.items[0] : NULL, between.count > 0 ? between.items[1] : NULL},
        .resize = spec->resize,
        .worst_hour = spec->worst_hour};
    hs_group_remove(hs_group_child(plan->base->spec->root, "sweep"));
    if (spec->record.count > 0 && varied(plan, "duration", NULL) != NULL) {
        hs_notes_add(&plan->warnings, "signals are recorded only up to the scenario's own `duration`");
    }
    const bool needs_weather =
        (spec->study == HS_STUDY_YEAR || spec->worst_hour) && varied(plan, "site.weather", NULL) == NULL;
    /* The weather gives the altitude, on which sizes depend. */
    HS_TRY(needs_weather ? hs_year_ensure_weather(plan->base, &plan->warnings, error) : HS_OK);
    return spec->resize ? HS_OK : hs_scenario_keep_sizes(plan->base, error);
}

/* `*latest` saves visiting a file again for each of a run of cases. */
static hs_status visit_varied(hs_path_visitor *visit, void *context, const hs_variable *variable,
                              const char *name, const char **latest, hs_error *error) {
    if (variable->parameter->type != HS_TYPE_FILE || name == NULL || strcmp(name, *latest) == 0) {
        return HS_OK;
    }
    *latest = name;
    char *path = hs_origin_locate(variable->origin, name);
    const hs_status status = path != NULL ? visit(context, path, error) : HS_OUT_OF_MEMORY(error);
    free(path);
    return status;
}

hs_status hs_sweep_visit_files(const hs_sweep_plan *plan, hs_path_visitor *visit, void *context,
                               hs_error *error) {
    const char *latest = "";
    for (size_t i = 0; i < plan->model->file_count; i++) {
        HS_TRY(visit(context, plan->model->files[i]->path, error));
    }
    HS_TRY(plan->list_path != NULL ? visit(context, plan->list_path, error) : HS_OK);
    for (size_t i = 0; i < plan->list.variable_count; i++) {
        for (const hs_listed_case *each = plan->list.cases; each < plan->list.cases + plan->list.count;
             each++) {
            HS_TRY(
                visit_varied(visit, context, &plan->list.variables[i], each->values[i].text, &latest, error));
        }
    }
    for (const hs_axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
        for (size_t i = 0; axis->values != NULL && i < axis->count; i++) {
            HS_TRY(visit_varied(visit, context, &axis->variable, axis->values[i].text, &latest, error));
        }
    }
    return HS_OK;
}

/* Shipped weather is no file, and a case that names a missing one is refused in its turn. */
static hs_status add_file(void *text, const char *path, hs_error *error) {
    hs_digest digest = {""};
    struct stat file;
    const bool is_file = stat(path, &file) == 0 && S_ISREG(file.st_mode);
    HS_TRY(is_file ? hs_file_digest(path, &digest, error) : HS_OK);
    hs_text_add(text, "%s\n", is_file ? digest.text : path + hs_folder_length(path));
    return HS_OK;
}

/* A value that was worked out may move with a case's inputs, and one that was given may not. */
static void add_settings(hs_text *text, const hs_spec *spec) {
    for (hs_group *group = spec->root; group != NULL; group = hs_group_walk(group)) {
        hs_text_add(text, "\n%s", hs_group_path(group).text);
        for (size_t i = 0; i < group->section->parameter_count; i++) {
            const hs_setting setting = {group, &group->section->parameters[i]};
            hs_text_add(text, "%s", group->origins[i].source == HS_FROM_AUTOMATIC ? " auto " : " ");
            if (hs_setting_has_value(setting) && setting.parameter->type != HS_TYPE_FILE) {
                hs_setting_write(setting, true, HS_UNITS_SI, text);
            }
        }
    }
}

/* Tells one sweep from another, so that their results are never mixed. It covers the program's version, every
   value of the scenario and its sweep, the table's columns, and the contents of the data files. Comments,
   spelling and folders make no difference. */
static hs_status take_fingerprint(hs_sweep_plan *plan, hs_error *error) {
    hs_text text = {0};
    hs_text_add(&text, "%s\n", HS_VERSION);
    for (size_t i = 0; i < plan->table.column_count; i++) {
        hs_text_add(&text, "%s\n", plan->table.columns[i].name);
    }
    add_settings(&text, plan->model->spec);
    for (size_t i = 0; i < plan->model->file_count; i++) {
        const hs_embedded_file *supplied = plan->model->files[i]->supplied;
        hs_text_add(&text, "%s",
                    supplied != NULL ? hs_bytes_digest(supplied->text, supplied->size).text : "");
    }
    hs_status status = hs_sweep_visit_files(plan, add_file, &text, error);
    status = status == HS_OK && text.cut ? HS_OUT_OF_MEMORY(error) : status;
    if (status == HS_OK) {
        plan->table.fingerprint = hs_text_digest(text.data);
    }
    free(text.data);
    return status;
}

/* A sweep of sizings has columns for each setting that is sized, which no input may vary. */
static hs_status add_columns(hs_sweep_plan *plan, hs_error *error) {
    HS_SCOPED(hs_sizing_free) hs_sizing sizing = {0};
    HS_TRY(plan->spec->study == HS_STUDY_SIZE ? hs_sizing_pose(plan->base, &plan->question, &sizing, error)
                                              : HS_OK);
    for (size_t i = 0; i < sizing.count; i++) {
        HS_TRY(check_free(plan, &sizing.sizes[i].variable, error));
    }
    return hs_sweep_add_columns(plan, &sizing, error);
}

hs_status hs_sweep_plan_create(const hs_scenario *scenario, hs_sweep_plan *plan, hs_error *error) {
    *plan = (hs_sweep_plan){0};
    HS_TRY(hs_scenario_copy(scenario, &plan->base, error));
    HS_TRY(hs_scenario_compile(scenario, &plan->model, error));
    plan->group = hs_group_child(plan->model->spec->root, "sweep");
    const hs_sweep_spec *spec = plan->spec = plan->group != NULL ? plan->group->values : NULL;
    if (spec == NULL || (spec->vary.count == 0 && spec->cases == NULL && spec->samples == 0 &&
                         spec->failures == 0 && !hs_group_has(plan->group, "maintenance"))) {
        return HS_REFUSE(error, "there is nothing to sweep; give --vary, --cases, --samples, --failures or "
                                "--maintenance, or write a "
                                "`sweep` group in the scenario");
    }
    HS_TRY(check_keys(plan, error));
    HS_TRY(spec->failures + spec->maintenance > 0
               ? hs_failures_list(scenario, plan->model, plan->group, &plan->arena, &plan->failures, error)
               : HS_OK);
    HS_TRY(spec->cases != NULL ? read_list(plan, error) : HS_OK);
    HS_TRY(read_axes(plan, error));
    HS_TRY(count_cases(plan, error));
    HS_TRY(make_base(plan, error));
    HS_TRY(add_columns(plan, error));
    return take_fingerprint(plan, error);
}

void hs_sweep_plan_free(hs_sweep_plan *plan) {
    hs_case_table_free(&plan->table);
    hs_notes_free(&plan->warnings);
    hs_model_free(plan->model);
    hs_scenario_free(plan->base);
    hs_arena_free(&plan->arena);
}
