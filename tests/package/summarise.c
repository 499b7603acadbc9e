/* Runs a scenario to its end through the C API and prints the summary. .ci/core links it to the core alone.
 */
#include <heatsoak/heatsoak.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    hs_error error = {HS_BAD_INPUT, "usage: summarise SCENARIO"};
    hs_scenario *scenario = NULL;
    hs_simulation *simulation = NULL;
    char *summary = NULL;
    bool going = count == 2 && hs_scenario_load(words[1], &scenario, &error) == HS_OK &&
                 hs_simulation_create(scenario, &simulation, &error) == HS_OK;
    while (going && !hs_simulation_is_done(simulation)) {
        going = hs_simulation_step(simulation, &error) == HS_OK;
    }
    going = going && hs_simulation_summary_json(simulation, &summary, &error) == HS_OK;
    (void)fprintf(going ? stdout : stderr, "%s\n", going ? summary : error.message);
    free(summary);
    hs_simulation_free(simulation);
    hs_scenario_free(scenario);
    return going ? 0 : 2;
}
