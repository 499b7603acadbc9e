#include "study/size/hours.h"

#include <string.h>

#include "study/parallel.h"

static void search_next(hs_size_hours *hours, size_t index) {
    const char *start = hours->starts[index];
    hours->starts[index] = hours->starts[hours->searched];
    hours->starts[hours->searched++] = start;
}

static bool is_listed(const hs_size_hours *hours, const char *start) {
    bool listed = false;
    for (size_t i = 0; i < hours->count && !listed; i++) {
        listed = strcmp(hours->starts[i], start) == 0;
    }
    return listed;
}

static hs_status list(const hs_weather *weather, hs_arena *arena, hs_size_hours *hours, hs_error *error) {
    double times_s[HS_MOST_TELLING_HOURS];
    const size_t count = hs_telling_hours(weather, times_s);
    size_t hottest = 0;
    double hottest_C = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        const char *start = hs_arena_text(arena, hs_start_text(weather, times_s[i]).text);
        if (start == NULL) {
            return HS_OUT_OF_MEMORY(error);
        }
        const double air_C = hs_weather_at(weather, times_s[i]).dry_bulb_C;
        if (!is_listed(hours, start)) {
            hottest = air_C > hottest_C ? hours->count : hottest;
            hottest_C = fmax(hottest_C, air_C);
            hours->starts[hours->count++] = start;
        }
    }
    search_next(hours, hottest);
    return HS_OK;
}

hs_status hs_size_hours_list(const hs_scenario *scenario, hs_arena *arena, hs_size_hours *hours,
                             hs_error *error) {
    hs_model *model = NULL;
    HS_TRY(hs_scenario_compile(scenario, &model, error));
    const hs_status status = list(model->site.weather, arena, hours, error);
    hs_model_free(model);
    return status;
}

typedef struct {
    const hs_size_hours *hours;
    const hs_scenario *scenario;
    const hs_run_control *control;
    size_t worst;
    double failed_s; /* infinite while every hour has passed */
} screening;

static hs_status try_hour(void *context, size_t index, void *failed_s, hs_error *error) {
    const screening *self = context;
    hs_arena arena = {0};
    hs_size_trial trial = {.start = self->hours->starts[self->hours->searched + index]};
    const hs_status status = hs_size_trial_run(self->scenario, self->control, &arena, &trial, error);
    hs_arena_free(&arena);
    *(double *)failed_s = hs_size_trial_passes(&trial) ? INFINITY : trial.simulated_s;
    return status == HS_OK ? HS_OK : hs_error_prefix(error, "starting at %s: ", trial.start);
}

static hs_status note_hour(void *context, size_t index, void *failed_s, hs_error *error) {
    (void)error;
    screening *self = context;
    if (*(const double *)failed_s < self->failed_s) {
        self->failed_s = *(const double *)failed_s;
        self->worst = self->hours->searched + index;
    }
    return HS_OK;
}

hs_status hs_size_hours_screen(hs_size_hours *hours, const hs_scenario *scenario,
                               const hs_run_control *control, hs_error *error) {
    screening self = {hours, scenario, control, .failed_s = INFINITY};
    const hs_map map = {hours->count - hours->searched, sizeof(double), &self, try_hour, .gather = note_hour};
    HS_TRY(hs_parallel_map(&map, control, error));
    if (isfinite(self.failed_s)) {
        search_next(hours, self.worst);
    }
    return HS_OK;
}
