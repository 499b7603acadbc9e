/* Compiling scheduled events. */
#include <string.h>

#include "base/limits.h"
#include "base/numeric.h"
#include "model/compile.h"

static const struct {

    const char *needs;
    const char *takes; /* the other keys that mean something to it, each between spaces */
} verbs[] = {
    [HS_DO_TRIP] = {NULL, " for "},
    [HS_DO_RESTORE] = {NULL, ""},
    [HS_DO_SAG] = {"for", " for "},
    [HS_DO_BLOCK] = {NULL, " for loss_factor "},
    [HS_DO_WEAR] = {"factor", " for factor "},
    [HS_DO_FOUL] = {"factor", " for factor "},
    [HS_DO_STICK] = {NULL, " for opening "},
    [HS_DO_FAIL_START] = {NULL, " for "},
    [HS_DO_LEAK] = {"rate", " for rate "},
    [HS_DO_LAG] = {"lag", " for lag "},
    [HS_DO_DRIFT] = {"offset", " for offset over "},
    [HS_DO_SILENCE] = {NULL, " for "},
    [HS_DO_FAIL_TRANSFER] = {NULL, " for "},
    [HS_DO_CRASH] = {NULL, ""},
    [HS_DO_CHECKPOINT] = {NULL, ""},
    [HS_DO_SET] = {"value", " for value over "},
    [HS_DO_FOLLOW] = {"file", " for file column time_column metric_column value_column unit time_unit "
                              "interval date_order decimal "},
};

static hs_status check_keys(const hs_compiler *compiler, const hs_event *event) {
    const hs_group *group = event->group;
    const hs_verb verb = event->spec->verb;
    if (verbs[verb].needs != NULL && !hs_group_has(group, verbs[verb].needs)) {
        return HS_REFUSE_AT(compiler->error, group, "do", "\"%s\" needs `%s`", hs_verb_names[verb],
                            verbs[verb].needs);
    }
    for (size_t i = 0; i < group->section->parameter_count; i++) {
        const char *key = group->section->parameters[i].key;
        /* A resolved scenario spells out `over = "0 s"` for every event. */
        if (group->origins[i].source == HS_FROM_DEFAULT ||
            (strcmp(key, "over") == 0 && event->spec->over_s <= 0)) {
            continue;
        }
        char spaced[64];
        hs_text text = hs_text_in(spaced, sizeof spaced);
        hs_text_add(&text, " %s ", key);
        if (strstr(" name at do target every ", spaced) == NULL &&
            strstr(verbs[verb].takes, spaced) == NULL) {
            return HS_REFUSE_AT(compiler->error, group, key, "\"%s\" has no use for this",
                                hs_verb_names[verb]);
        }
    }
    return HS_OK;
}

static hs_status check_times(const hs_compiler *compiler, const hs_event *event) {
    const hs_event_spec *spec = event->spec;
    const double duration_s = compiler->model->scenario->duration_s;
    if (spec->for_s > spec->every_s || duration_s / spec->every_s > HS_MOST_REPEATS) {
        return HS_REFUSE_AT(compiler->error, event->group, "every",
                            "this must be at least `for`, and allow no more than %d repeats",
                            HS_MOST_REPEATS);
    }
    if (spec->name != NULL && hs_group_named(compiler->root, "events", spec->name) != event->group) {
        return HS_REFUSE_AT(compiler->error, event->group, "name", "an earlier event has this name");
    }
    if (spec->at_s >= duration_s) {
        hs_notes_add(&compiler->model->warnings, "%s: the run ends before this event",
                     hs_group_where(event->group, "at").text);
    }
    return HS_OK;
}

static hs_status aim_at_equipment(const hs_compiler *compiler, hs_event *event, const char *key) {
    const hs_verb verb = event->spec->verb;
    if (hs_target_parse(compiler->model, &compiler->model->arena, event->spec->target, &event->target,
                        compiler->error) != HS_OK) {
        (void)hs_error_prefix(compiler->error, "%s: ", event->spec->target);
        return hs_compile_blame(compiler, event->group, key);
    }
    if (hs_kind_takes(event->target.kind, verb)) {
        return HS_OK;
    }
    const char *allowed[HS_KINDS + 1] = {0};
    size_t count = 0;
    for (hs_kind kind = 0; kind < HS_KINDS; kind++) {
        if (hs_kind_takes(kind, verb)) {
            allowed[count++] = hs_describe(kind)->noun;
        }
    }
    char list[HS_MESSAGE_SIZE / 2];
    hs_text text = hs_text_in(list, sizeof list);
    hs_text_add_choices(&text, allowed);
    return HS_REFUSE_AT(compiler->error, event->group, key, "%s is %s, but \"%s\" is done to %s",
                        event->spec->target, hs_describe(event->target.kind)->noun, hs_verb_names[verb],
                        list);
}

/* The verdict takes the last value that the run meets to hold for good. */
static void warn_of_rows_unmet(hs_model *model, const hs_event *event) {
    const hs_series *column = event->column;
    const double followed_s = model->scenario->duration_s - event->spec->at_s;
    const double last = hs_series_at(column, followed_s);
    bool moves_on = false;
    for (size_t i = hs_series_find(column, followed_s) + 1; i < column->count; i++) {
        moves_on = moves_on || column->value[i] != last;
    }
    if (moves_on && followed_s > 0 && !(event->spec->for_s <= followed_s)) {
        hs_notes_add(&model->warnings,
                     "%s: the run ends before this file does, and its later rows take no part",
                     hs_group_where(event->group, "file").text);
    }
}

static hs_status read_column(const hs_compiler *compiler, hs_event *event, const hs_parameter *parameter) {
    const hs_data_file *file = NULL;
    const hs_file_request request = {
        .kind = HS_FILE_COLUMN, .hints = &event->spec->hints, .quantity = parameter->quantity};
    HS_TRY(hs_compile_open(compiler, event->group, "file", request, &file));
    event->column = &file->column;
    warn_of_rows_unmet(compiler->model, event);
    for (size_t i = 0; i < event->column->count; i++) {
        const double value = event->column->value[i];
        if (value < parameter->allowed.low || value > parameter->allowed.high) {
            return HS_REFUSE_AT(compiler->error, event->group, "file",
                                "%s: the value at %g s, %s, is out of range for %s; allowed: %s to %s",
                                file->path, event->column->time_s[i],
                                hs_show(parameter->quantity, value, HS_UNITS_SI).text, event->spec->target,
                                hs_show(parameter->quantity, parameter->allowed.low, HS_UNITS_SI).text,
                                hs_show(parameter->quantity, parameter->allowed.high, HS_UNITS_SI).text);
        }
    }
    return HS_OK;
}

static hs_status aim_at_setting(const hs_compiler *compiler, hs_event *event) {
    const hs_model *model = compiler->model;
    hs_setting setting;
    event->target = (hs_target){.kind = HS_AT_SETTING};
    if (hs_spec_find(model->spec, event->spec->target, false, (hs_origin){0}, &setting, compiler->error) !=
            HS_OK ||
        hs_compile_find_input(compiler, setting, &event->target.owner) != HS_OK) {
        return hs_compile_blame(compiler, event->group, "target");
    }
    if (event->spec->verb == HS_DO_FOLLOW) {
        return read_column(compiler, event, setting.parameter);
    }
    return hs_parameter_parse(setting.parameter, event->spec->value, &event->value, compiler->error) == HS_OK
               ? HS_OK
               : hs_compile_blame(compiler, event->group, "value");
}

static hs_status compile_outages(const hs_compiler *compiler) {
    hs_model *model = compiler->model;
    const hs_texts targets = model->scenario->out_of_service;
    hs_event_spec *specs = NULL;
    HS_ALLOCATE(compiler, specs, targets.count);
    HS_ALLOCATE(compiler, model->outages, targets.count);
    for (size_t i = 0; i < targets.count; i++) {
        specs[i] = (hs_event_spec){.verb = HS_DO_TRIP, .target = targets.items[i]};
        model->outages[model->outage_count++] = (hs_event){.group = compiler->root, .spec = &specs[i]};
        HS_TRY(aim_at_equipment(compiler, &model->outages[i], "out_of_service"));
    }
    return HS_OK;
}

hs_status hs_compile_events(hs_compiler *compiler) {
    HS_TRY(compile_outages(compiler));
    HS_ALLOCATE(compiler, compiler->model->events, compiler->model->event_count);
    hs_event *event = compiler->model->events;
    HS_EACH_CHILD (group, compiler->root, "events") {
        *event = (hs_event){.group = group, .spec = group->values};
        HS_TRY(check_keys(compiler, event));
        HS_TRY(check_times(compiler, event));
        HS_TRY(hs_kind_takes(HS_AT_SETTING, event->spec->verb) ? aim_at_setting(compiler, event)
                                                               : aim_at_equipment(compiler, event, "target"));
        event++;
    }
    return HS_OK;
}

/* A logged plant was not at its design point when the log began, but at the log's first row. */
double hs_input_starting_value(const hs_model *model, hs_input input) {
    double value = hs_setting_number(model->inputs[input]);
    for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
        if (event->column != NULL && event->target.owner == input && event->spec->at_s == 0) {
            value = event->column->value[0];
        }
    }
    return value;
}
