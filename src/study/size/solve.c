/* The verdict belongs to the whole scenario, so each tank is sized while the others are ample, and the sizes
   found are then tried together. */
#include "study/size/solve.h"

#include "base/numeric.h"
#include "study/parallel.h"
#include "study/scoped.h"
#include "study/size/search.h"
#include "study/year/scenario.h"

/* Tanks that pass alone but not together grow by this share, and then by twice as much, until they do. */
static const double FIRST_GROWTH = 0.005;

typedef struct {
    hs_scenario *scenario;
    hs_size_hours hours;
    const hs_run_control *control;
    hs_sizing *sizing;
} sizer;

static hs_status set_volume(const sizer *self, const hs_size *size, double volume_m3, hs_error *error) {
    return hs_variable_set(&size->variable, (hs_value){volume_m3, NULL}, self->scenario, error);
}

static hs_status apply_hand_formula(const sizer *self, hs_error *error) {
    hs_sizing *sizing = self->sizing;
    for (const hs_size *size = sizing->sizes; size < sizing->sizes + sizing->count; size++) {
        HS_TRY(set_volume(self, size, 0, error)); /* a loop without a tank gains its group */
    }
    HS_SCOPED_MODEL *model = NULL;
    HS_TRY(hs_scenario_compile(self->scenario, &model, error));
    for (hs_size *size = sizing->sizes; size < sizing->sizes + sizing->count; size++) {
        const hs_loop *loop = &model->loops[size->loop];
        size->hand_volume_m3 = loop->hand_volume_m3 / size->tanks;
        size->hand_time_s = loop->hand_time_s;
        size->hand_load_W = loop->spec->design_load_W;
    }
    return HS_OK;
}

/* Tries every tank at its `value`. The one run is entered as a trial of each. */
static hs_status try_together(const sizer *self, bool *passes, hs_error *error) {
    hs_size *first = self->sizing->sizes;
    hs_size *end = first + self->sizing->count;
    for (const hs_size *size = first; size < end; size++) {
        HS_TRY(size->trial_count < HS_MOST_TRIALS
                   ? set_volume(self, size, size->value, error)
                   : HS_FAIL(error, "the tanks have no clear limit; sweep them instead"));
    }
    const hs_size_trial *trial = NULL;
    HS_TRY(hs_search_try(&(hs_search){self->scenario, &self->hours, self->control, first}, first->value,
                         &trial, error));
    for (hs_size *size = first + 1; size < end; size++) {
        size->trials[size->trial_count] = *trial;
        size->trials[size->trial_count++].value = size->value;
    }
    *passes = hs_size_trial_passes(trial);
    return HS_OK;
}

static const hs_size_trial *latest(const hs_size *size) {
    return &size->trials[size->trial_count - 1];
}

/* From twice the hand formula up to each size's `high`, which then becomes the volume that passed. */
static hs_status find_ample(const sizer *self, bool *found, hs_error *error) {
    hs_size *first = self->sizing->sizes;
    hs_size *end = first + self->sizing->count;
    *found = false;
    for (bool can_grow = true; can_grow && !*found;) {
        for (hs_size *size = first; size < end; size++) {
            const double wanted_m3 =
                size->trial_count == 0 ? fmax(2 * size->hand_volume_m3, size->high / 512) : 4 * size->value;
            size->value = hs_search_round(hs_min(wanted_m3, size->high));
        }
        HS_TRY(try_together(self, found, error));
        can_grow = false;
        for (hs_size *size = first; size < end; size++) {
            /* A trial may fail after the end only because the outage outlasted the tank. */
            if (latest(size)->verdict == HS_VERDICT_FAIL) {
                hs_size_outlast(size, latest(size)->lasts_s);
            }
            can_grow = can_grow || hs_search_round(size->high) > size->value;
        }
    }
    for (hs_size *size = first; size < end; size++) {
        size->high = size->value;
        size->value = NAN;
        *(*found ? &size->pass : &size->failure) = latest(size);
    }
    return HS_OK;
}

static hs_status search_one(void *context, size_t index, void *result, hs_error *error) {
    (void)result;
    const sizer *self = context;
    return hs_search_run(
        &(hs_search){self->scenario, &self->hours, self->control, &self->sizing->sizes[index]}, error);
}

static void grow(hs_size *size, double share) {
    const double alone_m3 = size->pass->value;
    size->value =
        share < 1 ? hs_search_round(hs_min(alone_m3 + share * hs_max(alone_m3, size->high / 4), size->high))
                  : size->high;
}

/* Ends at the latest with the ample volumes, which have passed. */
static hs_status confirm_together(const sizer *self, hs_error *error) {
    hs_size *first = self->sizing->sizes;
    hs_size *end = first + self->sizing->count;
    bool passes = false;
    HS_TRY(try_together(self, &passes, error));
    for (int round = 0; !passes; round++) {
        hs_notes_add(&first->warnings, "the smallest tanks pass one at a time but not together, so all were "
                                       "enlarged until they did; other shares between them may pass too");
        for (hs_size *size = first; size < end; size++) {
            size->failure = latest(size);
            grow(size, ldexp(FIRST_GROWTH, round));
        }
        HS_TRY(try_together(self, &passes, error));
    }
    for (hs_size *size = first; size < end; size++) {
        hs_search_settle(size, size->value > 0 ? HS_ANSWER_SMALLEST : HS_ANSWER_ANY, latest(size));
    }
    return HS_OK;
}

static hs_status size_tanks(sizer *self, hs_error *error) {
    hs_sizing *sizing = self->sizing;
    bool found = false;
    HS_TRY(apply_hand_formula(self, error));
    HS_TRY(find_ample(self, &found, error));
    if (!found) {
        return HS_OK;
    }
    HS_TRY(hs_parallel_map(&(hs_map){.count = sizing->count, .context = self, .work = search_one},
                           self->control, error));
    return sizing->count > 1 ? confirm_together(self, error)
                             : set_volume(self, sizing->sizes, sizing->sizes->value, error);
}

static hs_status screen_value(sizer *self, double value, hs_error *error) {
    HS_TRY(hs_variable_set(&self->sizing->sizes->variable, (hs_value){value, NULL}, self->scenario, error));
    return hs_size_hours_screen(&self->hours, self->scenario, self->control, error);
}

/* Any tanks after the first have their volumes already. */
static hs_status screen_answer(sizer *self, hs_error *error) {
    const hs_size *size = self->sizing->sizes;
    if (self->hours.count == 0 || !hs_sizing_passes(self->sizing)) {
        return HS_OK;
    }
    if (!isnan(size->value)) {
        return screen_value(self, size->value, error);
    }
    HS_TRY(screen_value(self, size->low, error));
    return screen_value(self, size->high, error);
}

static hs_status search_all_hours(sizer *self, const hs_scenario *scenario, const hs_size_question *question,
                                  hs_error *error) {
    for (;;) {
        const size_t searched = self->hours.searched;
        HS_TRY(question->path != NULL ? search_one(self, 0, NULL, error) : size_tanks(self, error));
        HS_TRY(screen_answer(self, error));
        if (self->hours.searched == searched) {
            return HS_OK;
        }
        HS_TRY(hs_sizing_pose(scenario, question, self->sizing, error));
    }
}

hs_status hs_sizing_solve(const hs_scenario *scenario, const hs_size_question *question,
                          const hs_run_control *control, hs_sizing *sizing, hs_error *error) {
    HS_TRY(hs_sizing_pose(scenario, question, sizing, error));
    hs_scenario_free(sizing->scenario);
    HS_TRY(hs_scenario_copy(scenario, &sizing->scenario, error));
    sizer self = {sizing->scenario, .control = control, .sizing = sizing};
    HS_TRY(question->resize ? HS_OK : hs_scenario_keep_sizes(self.scenario, error));
    if (question->worst_hour) {
        HS_TRY(hs_year_ensure_weather(self.scenario, &sizing->warnings, error));
        HS_TRY(hs_size_hours_list(self.scenario, &sizing->arena, &self.hours, error));
    }
    return search_all_hours(&self, scenario, question, error);
}
