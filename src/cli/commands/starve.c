/* heatsoak starve: how fast does a starved cold plate overheat? */
#include "cli/answer.h"
#include "lab/starve_lesson.h"

static hs_status read_plate(const hs_call *call, hs_starved_plate *plate, hs_error *error) {
    if (hs_call_has(call, "--margin") && hs_call_has(call, "--throttle")) {
        return HS_REFUSE(error, "give --margin or --throttle, but not both; each follows from the other");
    }
    *plate = (hs_starved_plate){.power_W = hs_call_number(call, "--power"),
                                .heat_capacity_J_K = hs_call_number(call, "--heat-capacity"),
                                .plate_K_W = hs_call_number(call, "--resistance"),
                                .die_K_W = hs_call_number(call, "--die-resistance"),
                                .rated_flow_m3_s = hs_call_number(call, "--rated-flow"),
                                .coolant = hs_call_text(call, "--coolant"),
                                .supply_C = hs_call_number(call, "--supply"),
                                .throttle_C = hs_call_number(call, "--throttle"),
                                .flow_share = hs_call_number(call, "--flow-share")};
    if (hs_call_has(call, "--margin")) {
        plate->throttle_C = hs_starved_start_C(plate) + hs_call_number(call, "--margin");
    }
    return HS_OK;
}

static hs_status run(hs_call *call, hs_error *error) {
    hs_starved_plate plate;
    hs_starve_study study;
    HS_TRY(read_plate(call, &plate, error));
    HS_TRY(hs_starve_study_run(&plate, &study, &call->warnings, error));
    const char *handout = hs_call_text(call, "--output");
    HS_TRY(handout != NULL ? hs_write_starve_handout(&study, call->out.units, handout, error) : HS_OK);
    if (call->json) {
        return hs_call_print_json(call, hs_starve_json(&study), error);
    }
    HS_TRY(hs_print_starve_lesson(&call->out, &study, error));
    hs_call_mention_file(call, handout);
    return HS_OK;
}

#define QUANTITY(name, value_name, kind, lowest, highest, ...)                                               \
    HS_OPTION(name, .value = (value_name), .takes = HS_TAKES_QUANTITY, .quantity = (kind),                   \
              .least = (lowest), .most = (highest), __VA_ARGS__)

const hs_command hs_command_starve = {
    .name = "starve",
    .summary = "Learn how fast a starved cold plate overheats",
    .description =
        "Works the answer out by hand, sets the engine's beside it, and compares shares of flow and "
        "generations of GPU. The defaults are assumed figures for a 1 kW GPU.",
    .examples = HS_WORDS("starve", "starve --flow-share 10%", "starve --power 1400W -o handout.html"),
    .options = HS_OPTIONS(
        QUANTITY("--flow-share", "SHARE", HS_FRACTION, 0, 1, .fallback = "0",
                 .help = "The share of the rated flow that is left"),
        QUANTITY("--power", "POWER", HS_POWER, 50, 5000, .fallback = "1000W", .help = "The GPU's power"),
        QUANTITY("--heat-capacity", "CAPACITY", HS_HEAT_CAPACITY, 10, 2e4, .fallback = "480J/K",
                 .help = "Of the plate and the coolant in it"),
        QUANTITY("--resistance", "RESISTANCE", HS_RESISTANCE, 1e-5, 10, .fallback = "0.02K/W",
                 .help = "From the plate to the coolant's inlet, at the rated flow"),
        QUANTITY("--die-resistance", "RESISTANCE", HS_RESISTANCE, 0, 10, .fallback = "0.012K/W",
                 .help = "From the die to the plate"),
        QUANTITY("--rated-flow", "FLOW", HS_FLOW, 1e-7, 1e-2, .fallback = "1.5L/min",
                 .help = "The plate's flow before the fault"),
        HS_OPTION("--coolant", .value = "NAME", .fallback = "water",
                  .help = "water, pg25, eg30-mass and so on"),
        QUANTITY("--supply", "TEMPERATURE", HS_TEMPERATURE, 7, 80, .fallback = "30C",
                 .help = "The coolant as it enters"),
        QUANTITY("--throttle", "TEMPERATURE", HS_TEMPERATURE, 30, 150, .fallback = "87C",
                 .help = "Where the GPU throttles; it shuts down 5 K higher"),
        QUANTITY("--margin", "DIFFERENCE", HS_DIFFERENCE, 0.1, 80,
                 .help = "How far the die starts below throttling, in place of --throttle"),
        HS_OPTION_OUTPUT("FILE.html", "Also write the lesson, with exercises, as a page to hand out"),
        &hs_option_json, &hs_option_units),
    .run = run,
};
