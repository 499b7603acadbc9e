/* heatsoak fmu: a scenario as a unit for other simulators. */
#include "fmu/fmu.h"

#include "cli/answer.h"
#include "cli/study_input.h"
#include "io/output_file.h"

static hs_status write_fmu(hs_call *call, hs_error *error) {
    const hs_port_choice choice = {hs_call_texts(call, "--input"), hs_call_texts(call, "--signal"),
                                   hs_call_text(call, "--map")};
    const char *path = hs_call_output_path(call, hs_call_text(call, "SCENARIO"), ".fmu");
    if (choice.inputs == NULL || choice.signals == NULL || path == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    HS_TRY(hs_output_protect(path, choice.map, error));
    HS_TRY(hs_call_load_scenario(call, error));
    HS_TRY(hs_fmu_write(call->scenario, &choice, path, &call->warnings, error));
    if (!call->json) {
        hs_terminal_line(&call->out, HS_NORMAL, "Wrote %s", path);
    }
    return hs_call_print_file_json(call, path, error);
}

const hs_command hs_command_fmu = {
    .name = "fmu",
    .summary = "Write a scenario as an FMU, for co-simulation by FMI 2.0",
    .description =
        "The FMU holds the scenario, its data files and the simulator, for this kind of machine. It is under "
        "the GNU GPL, as heatsoak is.",
    .examples =
        HS_WORDS("fmu hall.cfg --input loops.warm.supply --signal pod_gpu_temperature_max -o hall.fmu",
                 "fmu frontier.cfg --map raps.cfg"),
    .options = HS_OPTIONS(
        &hs_option_scenario,
        HS_OPTION("--input", .value = "PATH", .repeats = true,
                  .help = "A setting that may change, perhaps of some pods only; TARGET.ACTION, "
                          "TARGET.enable or TARGET.run"),
        HS_OPTION(
            "--signal", .value = "NAME[:ITEM]", .repeats = true,
            .help =
                "An output for each loop, pod or rack that has the signal, or for the one that ITEM names"),
        HS_OPTION("--map", .value = "FILE", .takes = HS_TAKES_INPUT,
                  .help = "Inputs and outputs under names and units of your own"),
        HS_OPTION_OUTPUT("FILE.fmu",
                         "The file to write; by default, named after the scenario, in the working folder"),
        &hs_option_set, &hs_option_json),
    .run = write_fmu,
};
