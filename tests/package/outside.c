/* A user's program, in the common part of C and C++, which .ci/package builds against an installed library
   and runs in a locale that has a decimal comma. */
#include <heatsoak/heatsoak.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char BENCH[] = "pods = { bench = { cdu = { supply = \"30.5 C\"; }; rack = { nodes = 4; };"
                            "  gpu = { power = \"1000 W\"; resistance = \"0.012 K/W\"; };"
                            "  plate = { heat_capacity = \"480 J/K\"; }; }; };";

static bool starve_a_plate(double *rise_K, char **summary, hs_error *error) {
    hs_scenario *scenario = NULL;
    hs_simulation *simulation = NULL;
    double before_C = 0;
    double after_C = 0;
    const bool done =
        hs_scenario_from_text("bench", BENCH, &scenario, error) == HS_OK &&
        hs_scenario_set(scenario, "pods.bench.plate.heat_capacity", "0.5 kJ/K", error) == HS_OK &&
        hs_simulation_create(scenario, &simulation, error) == HS_OK &&
        hs_simulation_advance_to(simulation, 7.25, error) == HS_OK &&
        hs_simulation_read(simulation, "gpu_temperature", 2, &before_C, error) == HS_OK &&
        hs_simulation_inject(simulation, "do = \"block\"; target = \"pods.bench.rack.node[2]\";", error) ==
            HS_OK &&
        hs_simulation_step(simulation, error) == HS_OK &&
        hs_simulation_advance_to(simulation, 12.25, error) == HS_OK &&
        hs_simulation_read(simulation, "gpu_temperature", 2, &after_C, error) == HS_OK &&
        hs_simulation_summary_json(simulation, summary, error) == HS_OK;
    *rise_K = after_C - before_C;
    hs_simulation_free(simulation);
    hs_scenario_free(scenario);
    return done;
}

int main(void) {
    (void)setlocale(LC_ALL, "");
    hs_error error;
    double rise_K = 0;
    char *summary = NULL;
    if (!starve_a_plate(&rise_K, &summary, &error)) {
        (void)fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    (void)printf("%.3f K; the summary %s the time\n", rise_K,
                 strstr(summary, "12.25") != NULL ? "has" : "lacks");
    free(summary);
    return EXIT_SUCCESS;
}
