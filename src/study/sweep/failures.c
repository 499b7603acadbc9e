#include "study/sweep/failures.h"

#include <stdlib.h>
#include <string.h>

#include "model/equipment.h"
#include "study/edit.h"

typedef struct {
    hs_texts within;
    bool *matched; /* for each of those */
    hs_text names; /* each ends in a line feed */
    size_t count;
} census;

static bool lies_within(const char *target, const char *whole) {
    const size_t length = strlen(whole);
    return strncmp(target, whole, length) == 0 && strchr(".[", target[length]) != NULL; /* or ends there */
}

static void add(void *context, const char *target) {
    census *self = context;
    bool wanted = self->within.count == 0;
    for (size_t i = 0; i < self->within.count; i++) {
        if (lies_within(target, self->within.items[i])) {
            wanted = self->matched[i] = true;
        }
    }
    if (wanted) {
        hs_text_add(&self->names, "%s\n", target);
        self->count++;
    }
}

static hs_status keep_names(const census *self, hs_arena *arena, hs_failures *failures, hs_error *error) {
    char *name = self->names.cut ? NULL : hs_arena_text(arena, self->count > 0 ? self->names.data : "");
    failures->targets = HS_NEW(arena, const char *, self->count);
    if (name == NULL || failures->targets == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    while (failures->target_count < self->count) {
        failures->targets[failures->target_count++] = name;
        name += strcspn(name, "\n");
        *name++ = '\0';
    }
    return HS_OK;
}

hs_status hs_failures_list(const hs_model *model, const hs_group *sweep, hs_arena *arena,
                           hs_failures *failures, hs_error *error) {
    const hs_sweep_spec *spec = sweep->values;
    census self = {.within = spec->failures_of, .matched = HS_NEW(arena, bool, spec->failures_of.count)};
    if (self.matched == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    hs_each_fallible(model, add, &self);
    *failures =
        (hs_failures){.count = 1 + self.count + (spec->failures == 2 ? self.count * (self.count - 1) / 2 : 0),
                      .at_s = spec->failure_at_s};
    const hs_status status = keep_names(&self, arena, failures, error);
    free(self.names.data);
    HS_TRY(status);
    for (size_t i = 0; i < self.within.count; i++) {
        if (!self.matched[i]) {
            return HS_REFUSE_AT(
                error, sweep, "failures_of",
                "the scenario has no equipment to trip in %s; write the start of a target, such as "
                "loops.NAME, loops.NAME.chiller or pods.NAME[0]",
                self.within.items[i]);
        }
    }
    return spec->failure_at_s >= model->scenario->duration_s
               ? HS_REFUSE_AT(error, sweep, "failure_at", "the run ends before this")
               : HS_OK;
}

/* Returns how many fail. */
static size_t targets_of(const hs_failures *failures, size_t combination, const char *targets[2]) {
    if (combination == 0) {
        return 0;
    }
    if (combination <= failures->target_count) {
        targets[0] = failures->targets[combination - 1];
        return 1;
    }
    size_t first = 0;
    size_t pair = combination - 1 - failures->target_count;
    while (pair >= failures->target_count - 1 - first) {
        pair -= failures->target_count - 1 - first++;
    }
    targets[0] = failures->targets[first];
    targets[1] = failures->targets[first + 1 + pair];
    return 2;
}

void hs_failures_name(const hs_failures *failures, size_t combination, hs_text *text) {
    const char *targets[2] = {"none", ""};
    const size_t count = targets_of(failures, combination, targets);
    hs_text_add(text, "%s%s%s", targets[0], count == 2 ? " + " : "", targets[1]);
}

static double time_of_failure_s(const hs_failures *failures, const hs_group *root) {
    double first_s = NAN;
    HS_EACH_CHILD (event, root, "events") {
        first_s = fmin(first_s, ((const hs_event_spec *)event->values)->at_s);
    }
    const double duration_s = ((const hs_scenario_spec *)root->values)->duration_s;
    const double otherwise_s = first_s < duration_s ? first_s : duration_s / 10;
    return isnan(failures->at_s) ? otherwise_s : failures->at_s;
}

hs_status hs_failures_apply(const hs_failures *failures, size_t combination, hs_scenario *scenario,
                            hs_error *error) {
    const char *targets[2];
    const size_t count = targets_of(failures, combination, targets);
    const hs_origin origin = {.source = HS_FROM_OVERRIDE, .file = "failure", .line = 1};
    const double at_s = time_of_failure_s(failures, scenario->spec->root);
    for (size_t i = 0; i < count; i++) {
        hs_group *event = NULL;
        HS_TRY(hs_edit_add_event(scenario, HS_DO_TRIP, targets[i], origin, &event, error));
        HS_TRY(hs_edit_number(event, "at", at_s, origin, error));
    }
    return HS_OK;
}
