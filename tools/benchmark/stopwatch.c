/* Times the engine without any output, and the bare loop that bounds it. Prints one JSON object.

   heatsoak_stopwatch bare LANES STEPS
   heatsoak_stopwatch run SCENARIO REPEATS THREADS [PATH=VALUE...] */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "api/simulation.h"
#include "base/numeric.h"

static double now_s(void) {
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* A plate under a power that follows its clock, and a clock that follows the plate. */
HS_VECTORISED static void bare_step(size_t count, const double *conductance_W_K, const double *gain_K_W,
                                    double power_W, double *plate_C, double *clock) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        plate_C[i] += gain_K_W[i] * (power_W * clock[i] - conductance_W_K[i] * (plate_C[i] - 34));
        clock[i] = hs_clamp(clock[i] + 0.01 * (75 - plate_C[i]), 0.3, 1);
    }
}

static int time_bare_loop(size_t classes, size_t steps) {
    double *arrays = classes > 0 ? calloc(4 * classes, sizeof *arrays) : NULL;
    if (arrays == NULL) {
        return HS_FAILED;
    }
    for (size_t i = 0; i < classes; i++) {
        arrays[i] = 45 + (double)(i % 11);
        arrays[classes + i] = 0.002;
        arrays[2 * classes + i] = 50;
        arrays[3 * classes + i] = 1;
    }
    const double start_s = now_s();
    for (size_t step = 0; step < steps; step++) {
        bare_step(classes, arrays, arrays + classes, step % 3 == 0 ? 840 : 1200, arrays + 2 * classes,
                  arrays + 3 * classes);
    }
    (void)printf("{\"step_s\": %g, \"last_plate_C\": %g}\n", (now_s() - start_s) / (double)steps,
                 arrays[3 * classes - 1]);
    free(arrays);
    return HS_OK;
}

typedef struct {
    double start_s; /* compiling and the steady start */
    double stepping_s;
    double judging_s; /* summing up, nearly all of which is looking past the end */
    size_t steps;
    size_t gpu_classes;
    double gpu_peak_C;
} timing;

static hs_status time_one_run(const hs_scenario *scenario, size_t threads, timing *taken, hs_error *error) {
    hs_simulation *simulation = NULL;
    hs_summary summary;
    const double start_s = now_s();
    HS_TRY(hs_simulation_create(scenario, &simulation, error));
    hs_simulation_use_threads(simulation, threads);
    const double ready_s = now_s();
    hs_status status = hs_simulation_advance_to(simulation, INFINITY, error);
    const double done_s = now_s();
    status =
        status == HS_OK ? hs_simulation_summarise(simulation, HS_SUMMARY_BRIEF, &summary, error) : status;
    if (status == HS_OK) {
        *taken = (timing){
            hs_min(taken->start_s, ready_s - start_s),          hs_min(taken->stepping_s, done_s - ready_s),
            hs_min(taken->judging_s, now_s() - done_s),         summary.steps,
            hs_simulation_model(simulation)->gpu_classes.count, summary.gpu_peak_C};
        hs_summary_free(&summary);
    }
    hs_simulation_free(simulation);
    return status;
}

static hs_status time_runs(hs_scenario *scenario, char *const *words, hs_error *error) {
    for (char *const *setting = words + 2; *setting != NULL; setting++) {
        char *value = strchr(*setting, '=');
        if (value == NULL) {
            return HS_REFUSE(error, "%s is not PATH=VALUE", *setting);
        }
        *value = '\0';
        HS_TRY(hs_scenario_set(scenario, *setting, value + 1, error));
    }
    timing best = {.start_s = INFINITY, .stepping_s = INFINITY, .judging_s = INFINITY};
    for (size_t left = strtoul(words[0], NULL, 10); left > 0; left--) {
        HS_TRY(time_one_run(scenario, strtoul(words[1], NULL, 10), &best, error));
    }
    (void)printf(
        "{\"start_s\": %g, \"stepping_s\": %g, \"judging_s\": %g, \"steps\": %zu, \"gpu_classes\": %zu, "
        "\"gpu_peak_C\": %.17g}\n",
        best.start_s, best.stepping_s, best.judging_s, best.steps, best.gpu_classes,
        isnan(best.gpu_peak_C) ? 0 : best.gpu_peak_C);
    return HS_OK;
}

int main(int count, char **words) {
    if (count == 4 && strcmp(words[1], "bare") == 0) {
        return time_bare_loop(strtoul(words[2], NULL, 10), strtoul(words[3], NULL, 10));
    }
    hs_error error = {
        HS_BAD_INPUT,
        "usage: heatsoak_stopwatch bare LANES STEPS | run SCENARIO REPEATS THREADS [PATH=VALUE...]"};
    hs_scenario *scenario = NULL;
    hs_status status = count >= 5 && strcmp(words[1], "run") == 0
                           ? hs_scenario_load(words[2], &scenario, &error)
                           : HS_BAD_INPUT;
    status = status == HS_OK ? time_runs(scenario, words + 3, &error) : status;
    if (status != HS_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    hs_scenario_free(scenario);
    return (int)status;
}
