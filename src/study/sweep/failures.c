#include "study/sweep/failures.h"

#include <string.h>

#include "model/cluster/names.h"
#include "study/edit.h"
#include "study/scoped.h"

typedef struct {
    const hs_scenario *scenario;
    const hs_model *model;
    const hs_sweep_spec *spec;
    bool counts_alike;
    bool *wanted; /* for each mode */
    hs_arena *arena;
    hs_failures *failures;
    hs_error *error;
} lister;

/* The modes that could be added to a combination, in classes that are alike. */
typedef struct {
    size_t *first; /* of each mode's class; HS_NONE if it cannot be added */
    double *size;  /* of the class that a mode is the first of, or else 0 */
} choices;

/* Of a target that names one unit. Where there is only one to name, it has no span. */
static size_t only_index(const hs_target *target, size_t level) {
    return target->level[level].count > 0 ? target->level[level].spans[0].first : 0;
}

/* `whole` is the start of a target, or else the names of a map. */
static bool lies_within(const hs_model *model, const char *target, const char *whole) {
    if (hs_names_are_used_by(model, whole)) {
        HS_SCOPED(hs_arena_free) hs_arena scratch = {0};
        hs_target inner;
        hs_target outer;
        hs_error ignored;
        return hs_target_parse(model, &scratch, target, &inner, &ignored) == HS_OK &&
               hs_target_parse(model, &scratch, whole, &outer, &ignored) == HS_OK &&
               hs_kind_is_within(inner.kind, outer.kind) && inner.owner == outer.owner &&
               hs_target_takes(&outer, only_index(&inner, HS_POD_LEVEL), only_index(&inner, HS_UNIT_LEVEL),
                               only_index(&inner, HS_PART_LEVEL));
    }
    const size_t length = strlen(whole);
    return strncmp(target, whole, length) == 0 && strchr(".[", target[length]) != NULL; /* or ends there */
}

static hs_status choose_modes(const lister *self, const hs_group *sweep) {
    const hs_failure_modes modes = self->failures->modes;
    const hs_texts within = self->spec->failures_of;
    for (size_t k = 0; k < (within.count > 0 ? within.count : 1); k++) {
        bool matched = within.count == 0;
        for (size_t i = 0; i < modes.count; i++) {
            const bool is_pipework = hs_describe(self->model->units[modes.items[i].unit].kind)->is_pipework;
            if ((within.count == 0 || lies_within(self->model, modes.items[i].target, within.items[k])) &&
                !(is_pipework && self->failures->is_review)) {
                self->wanted[i] = matched = true;
            }
        }
        if (!matched) {
            return HS_REFUSE_AT(
                self->error, sweep, "failures_of",
                "the scenario has no equipment to trip in %s; write the start of a target, such as "
                "loops.NAME, loops.NAME.chiller or pods.NAME[0]",
                within.items[k]);
        }
    }
    return HS_OK;
}

/* Another input could tell like units apart, and so could an index or a name in `failures_of`. */
static bool may_count_alike(const hs_model *model, const hs_sweep_spec *spec) {
    bool indexed = false;
    for (size_t i = 0; i < spec->failures_of.count; i++) {
        indexed = indexed || strchr(spec->failures_of.items[i], '[') != NULL ||
                  hs_names_are_used_by(model, spec->failures_of.items[i]);
    }
    return !spec->each && !indexed && spec->vary.count == 0 && spec->cases == NULL && spec->samples == 0 &&
           spec->size_setting == NULL;
}

static hs_status list_again(const lister *self, const hs_contingency *so_far, hs_onset onset,
                            hs_arena *scratch, hs_failure_modes *modes) {
    HS_SCOPED_SCENARIO *changed = NULL;
    HS_SCOPED_MODEL *model = NULL;
    HS_TRY(hs_scenario_copy(self->scenario, &changed, self->error));
    HS_TRY(hs_failures_apply(self->failures, so_far, changed, self->error));
    HS_TRY(hs_scenario_compile(changed, &model, self->error));
    return hs_failure_modes_list(model, onset, scratch, modes, self->error);
}

/* A target that the scenario as written lacks is taken to reach it. */
static bool reaches(const hs_model *model, const char *restored, const char *failed) {
    HS_SCOPED(hs_arena_free) hs_arena scratch = {0};
    hs_target outer;
    hs_target inner;
    hs_error unknown = {0};
    return hs_target_parse(model, &scratch, restored, &outer, &unknown) != HS_OK ||
           hs_target_parse(model, &scratch, failed, &inner, &unknown) != HS_OK ||
           hs_target_within(&inner, &outer) ||
           (inner.kind == HS_AT_UTILITY && hs_target_within(&outer, &inner));
}

/* A unit that the scenario has out of service, and then restores, can fail like any other. */
static bool comes_back(const hs_model *model, const hs_failure_mode *as_written) {
    bool restored = false;
    for (const hs_event *event = model->events;
         as_written->is_out && event < model->events + model->event_count; event++) {
        restored = restored || (event->spec->verb == HS_DO_RESTORE &&
                                reaches(model, event->spec->target, as_written->target));
    }
    return restored;
}

static hs_status find_choices(const lister *self, const hs_contingency *so_far, hs_onset onset,
                              hs_arena *scratch, choices *found) {
    hs_failure_modes modes = self->failures->modes;
    HS_TRY(self->failures->is_review ? list_again(self, so_far, onset, scratch, &modes) : HS_OK);
    *found = (choices){HS_NEW(scratch, size_t, modes.count), HS_NEW(scratch, double, modes.count)};
    if (found->first == NULL || found->size == NULL) {
        return HS_OUT_OF_MEMORY(self->error);
    }
    for (size_t i = 0; i < modes.count; i++) {
        const hs_failure_mode *mode = &modes.items[i];
        const bool taken = so_far->count[onset] > 0 && so_far->modes[onset][0] == i;
        found->first[i] = HS_NONE;
        const bool is_out = mode->is_out && !comes_back(self->model, &self->failures->modes.items[i]);
        if (self->wanted[i] && !is_out && !taken && (onset == HS_DURING_RUN || mode->verb == HS_DO_TRIP)) {
            found->first[i] = self->counts_alike ? mode->first_alike : i;
            found->size[found->first[i]]++;
        }
    }
    return HS_OK;
}

static hs_contingency with(hs_contingency so_far, hs_onset onset, size_t mode, double alike) {
    so_far.modes[onset][so_far.count[onset]++] = (uint32_t)mode;
    so_far.stands_for *= alike;
    return so_far;
}

static hs_status add(const lister *self, hs_contingency combination) {
    hs_failures *failures = self->failures;
    if (failures->count == HS_MOST_CASES) {
        return HS_REFUSE(self->error,
                         "the sweep has too many cases, and the limit is %d; narrow it with --failures-of",
                         HS_MOST_CASES);
    }
    failures->combinations =
        hs_arena_extend(self->arena, failures->combinations, failures->count, sizeof combination);
    if (failures->combinations == NULL) {
        return HS_OUT_OF_MEMORY(self->error);
    }
    failures->combinations[failures->count++] = combination;
    return HS_OK;
}

/* A pair from two classes is found from the earlier one. A pair within one class is found from both its ends.
 */
static hs_status add_pairs(const lister *self, hs_contingency one, hs_onset onset, const choices *before) {
    HS_SCOPED(hs_arena_free) hs_arena scratch = {0};
    const size_t first = one.modes[onset][0];
    choices after;
    HS_TRY(find_choices(self, &one, onset, &scratch, &after));
    for (size_t i = first; i < self->failures->modes.count; i++) {
        if (after.size[i] > 0 && before->first[i] >= first) {
            HS_TRY(add(self, with(one, onset, i, after.size[i] / (before->first[i] == first ? 2 : 1))));
        }
    }
    return HS_OK;
}

static hs_status extend(const lister *self, hs_contingency base, hs_onset onset, size_t most) {
    HS_SCOPED(hs_arena_free) hs_arena scratch = {0};
    choices found;
    HS_TRY(find_choices(self, &base, onset, &scratch, &found));
    for (size_t at_once = 1; at_once <= most; at_once++) {
        for (size_t i = 0; i < self->failures->modes.count; i++) {
            if (found.size[i] > 0) {
                const hs_contingency one = with(base, onset, i, found.size[i]);
                HS_TRY(at_once == 1 ? add(self, one) : add_pairs(self, one, onset, &found));
            }
        }
    }
    return HS_OK;
}

static hs_status add_each_alone(const lister *self) {
    for (size_t i = 0, count = self->failures->count; i < count; i++) {
        hs_contingency one = self->failures->combinations[i];
        one.alone = one.count[HS_BEFORE_START] == 0 && one.count[HS_DURING_RUN] == 1;
        HS_TRY(one.alone ? add(self, one) : HS_OK);
    }
    return HS_OK;
}

/* A battery or a tank can hide the want of a generator through any outage that ends. */
static hs_status add_unending_outages(const lister *self) {
    for (size_t i = 0, count = self->failures->count; i < count; i++) {
        hs_contingency one = self->failures->combinations[i];
        const hs_onset onset = one.count[HS_BEFORE_START] > 0 ? HS_BEFORE_START : HS_DURING_RUN;
        one.unending =
            !one.alone && one.count[HS_BEFORE_START] + one.count[HS_DURING_RUN] == 1 &&
            self->model->units[self->failures->modes.items[one.modes[onset][0]].unit].kind == HS_AT_GENERATOR;
        HS_TRY(one.unending ? add(self, one) : HS_OK);
    }
    return HS_OK;
}

static bool has_unending_outage(const hs_model *model) {
    bool lost = false;
    bool restored = false;
    for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
        const bool of_utility = event->target.kind == HS_AT_UTILITY;
        lost = lost ||
               (of_utility && event->target.owner == HS_EVERY_SOURCE && event->spec->verb == HS_DO_TRIP &&
                isnan(event->spec->for_s) && event->spec->at_s < model->scenario->duration_s);
        restored = restored || (of_utility && event->spec->verb == HS_DO_RESTORE);
    }
    return lost && !restored;
}

hs_status hs_failures_list(const hs_scenario *scenario, const hs_model *model, const hs_group *sweep,
                           hs_arena *arena, hs_failures *failures, hs_error *error) {
    const hs_sweep_spec *spec = sweep->values;
    *failures = (hs_failures){
        .is_review = hs_group_has(sweep, "maintenance"), .model = model, .at_s = spec->failure_at_s};
    if (spec->failure_at_s >= model->scenario->duration_s) {
        return HS_REFUSE_AT(error, sweep, "failure_at", "the run ends before this");
    }
    HS_TRY(hs_failure_modes_list(model, HS_DURING_RUN, arena, &failures->modes, error));
    const lister self = {.scenario = scenario,
                         .model = model,
                         .spec = spec,
                         .counts_alike = failures->is_review && may_count_alike(model, spec),
                         .wanted = HS_NEW(arena, bool, failures->modes.count),
                         .arena = arena,
                         .failures = failures,
                         .error = error};
    HS_TRY(self.wanted != NULL ? choose_modes(&self, sweep) : HS_OUT_OF_MEMORY(error));
    HS_TRY(add(&self, (hs_contingency){.stands_for = 1}));
    HS_TRY(extend(&self, failures->combinations[0], HS_BEFORE_START, spec->maintenance));
    for (size_t i = 0, maintained = failures->count; i < maintained; i++) {
        HS_TRY(extend(&self, failures->combinations[i], HS_DURING_RUN, spec->failures));
    }
    HS_TRY(failures->is_review && model->event_count > 0 ? add_each_alone(&self) : HS_OK);
    const bool may_vary_events = spec->vary.count > 0 || spec->cases != NULL;
    return failures->is_review && (may_vary_events || !has_unending_outage(model))
               ? add_unending_outages(&self)
               : HS_OK;
}

void hs_failures_name(const hs_failures *failures, size_t combination, hs_onset onset, hs_text *text) {
    const hs_contingency *named = &failures->combinations[combination];
    hs_text_add(text, "%s", named->count[onset] == 0 ? "none" : "");
    for (size_t i = 0; i < named->count[onset]; i++) {
        hs_text_add(text, "%s", i > 0 ? " + " : "");
        hs_failure_mode_name(failures->model, &failures->modes.items[named->modes[onset][i]], text);
    }
    hs_text_add(text, "%s", named->alone && onset == HS_DURING_RUN ? " alone" : "");
    hs_text_add(text, "%s", named->unending && named->count[onset] > 0 ? " in an endless outage" : "");
}

double hs_failures_time_s(const hs_failures *failures, const hs_scenario *scenario) {
    const hs_group *root = scenario->spec->root;
    double first_s = NAN;
    HS_EACH_CHILD (event, root, "events") {
        first_s = fmin(first_s, ((const hs_event_spec *)event->values)->at_s);
    }
    const double duration_s = ((const hs_scenario_spec *)root->values)->duration_s;
    const double otherwise_s = first_s < duration_s ? first_s : duration_s / 10;
    return isnan(failures->at_s) ? otherwise_s : failures->at_s;
}

double hs_event_due_s(const hs_event_spec *event, double from_s) {
    const hs_time late = hs_time_from(from_s) - hs_time_from(event->at_s);
    if (late <= 0 || isnan(event->every_s)) {
        return late <= 0 ? event->at_s : INFINITY;
    }
    const hs_time every = hs_time_from(event->every_s);
    return hs_seconds(hs_time_from(event->at_s) + (late + every - 1) / every * every);
}

/* Follows each `restore` that would end the failure with the failure again. Events of one moment act in the
   order written, and as one. */
static hs_status outlast_restores(const hs_model *model, const hs_failure_mode *mode, double from_s,
                                  hs_scenario *scenario, hs_error *error) {
    const hs_origin origin = HS_SET_BY("failure");
    HS_EACH_CHILD (group, scenario->spec->root, "events") {
        const hs_event_spec *event = group->values;
        const double due_s = hs_event_due_s(event, from_s);
        if (event->verb != HS_DO_RESTORE || event->target == NULL || isinf(due_s) ||
            !reaches(model, event->target, mode->target)) {
            continue;
        }
        hs_group *again = NULL;
        HS_TRY(hs_edit_add_event(scenario, mode->verb, mode->target, origin, &again, error));
        HS_TRY(hs_edit_number(again, "at", due_s, origin, error));
        HS_TRY(isnan(event->every_s) ? HS_OK : hs_edit_number(again, "every", event->every_s, origin, error));
    }
    return HS_OK;
}

static hs_status call_on_generators(const hs_failures *failures, double at_s, hs_scenario *scenario,
                                    hs_error *error) {
    static const hs_failure_mode outage = {.target = "utility", .verb = HS_DO_TRIP};
    HS_TRY(hs_failure_mode_schedule(&outage, at_s, scenario, error));
    return outlast_restores(failures->model, &outage, at_s, scenario, error);
}

hs_status hs_failures_apply(const hs_failures *failures, const hs_contingency *combination,
                            hs_scenario *scenario, hs_error *error) {
    const double at_s = hs_failures_time_s(failures, scenario);
    if (combination->alone) {
        hs_edit_remove_all(scenario, "events");
    }

    for (hs_onset onset = HS_BEFORE_START; onset <= HS_DURING_RUN; onset++) {
        for (size_t i = 0; i < combination->count[onset]; i++) {
            const hs_failure_mode *mode = &failures->modes.items[combination->modes[onset][i]];

            HS_TRY(onset == HS_BEFORE_START ? hs_failure_mode_take_out(mode, scenario, error)
                                            : hs_failure_mode_schedule(mode, at_s, scenario, error));
            HS_TRY(outlast_restores(failures->model, mode, onset == HS_BEFORE_START ? 0 : at_s, scenario,
                                    error));
        }
    }
    return combination->unending ? call_on_generators(failures, at_s, scenario, error) : HS_OK;
}
