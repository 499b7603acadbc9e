#include "study/size/hours.h"

#include "study/parallel.h"
#include "study/scoped.h"

static void search_next(hs_size_hours *hours, size_t index) {
    const char *start = hours->starts[index];
    hours->starts[index] = hours->starts[hours->searched];
    hours->starts[hours->searched++] = start;
}

hs_status hs_size_hours_list(const hs_scenario *scenario, hs_arena *arena, hs_size_hours *hours,
                             hs_error *error) {
    HS_SCOPED_MODEL *model = NULL;
    HS_TRY(hs_scenario_compile(scenario, &model, error));
    const hs_weather *weather = model->site.weather;
    double times_s[HS_MOST_TELLING_HOURS];
    const size_t count = hs_telling_hours(weather, times_s);
    size_t hottest = 0;
    for (size_t i = 0; i < count; i++) {
        hours->starts[hours->count++] = hs_arena_text(arena, hs_start_text(weather, times_s[i]).text);
        HS_TRY(hours->starts[i] != NULL ? HS_OK : HS_OUT_OF_MEMORY(error));
        const double air_C = hs_weather_at(weather, times_s[i]).dry_bulb_C;
        hottest = air_C > hs_weather_at(weather, times_s[hottest]).dry_bulb_C ? i : hottest;
    }
    search_next(hours, hottest);
    return HS_OK;
}

typedef struct {
    const hs_size_hours *hours;
    const hs_scenario *scenario;
    const hs_run_control *control;
    double failed_s[HS_MOST_TELLING_HOURS]; /* infinite for an hour that passes */
} screening;

static hs_status try_hour(void *context, size_t index, void *unused, hs_error *error) {
    (void)unused;
    screening *self = context;
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    hs_size_trial trial = {.start = self->hours->starts[self->hours->searched + index]};
    const hs_status status = hs_size_trial_run(self->scenario, self->control, &arena, &trial, error);
    self->failed_s[index] = hs_size_trial_passes(&trial) ? INFINITY : trial.lasts_s;
    return status == HS_OK ? HS_OK : hs_error_prefix(error, "starting at %s: ", trial.start);
}

hs_status hs_size_hours_screen(hs_size_hours *hours, const hs_scenario *scenario,
                               const hs_run_control *control, hs_error *error) {
    screening self = {hours, scenario, .control = control};
    const hs_map map = {.count = hours->count - hours->searched, .context = &self, .work = try_hour};
    HS_TRY(hs_parallel_map(&map, control, error));
    size_t worst = 0;
    for (size_t i = 1; i < map.count; i++) {
        worst = self.failed_s[i] < self.failed_s[worst] ? i : worst;
    }
    if (map.count > 0 && isfinite(self.failed_s[worst])) {
        search_next(hours, hours->searched + worst);
    }
    return HS_OK;
}
