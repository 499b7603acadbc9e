/* heatsoak year: energy, water and free cooling over a year, its levers, and ride-through by hour. */
#include "cli/answer.h"
#include "cli/study_input.h"

static hs_status run_year(hs_call *call, hs_error *error) {
    hs_year_options options = {.levers = hs_call_has(call, "--levers"),
                               .units = call->out.units,
                               .worst_hour = hs_call_has(call, "--worst-hour"),
                               .rides = {hs_call_has(call, "--every") ? hs_call_number(call, "--every") : 0,
                                         hs_call_texts(call, "--at")}};
    HS_TRY(options.rides.starts != NULL ? hs_call_prepare_study(call, ".year.h5", &options.output, error)
                                        : HS_OUT_OF_MEMORY(error));
    if (hs_call_has(call, "--weather")) {
        HS_TRY(hs_scenario_override(call->scenario, "site.weather", hs_call_text(call, "--weather"),
                                    HS_SET_BY("--weather"), error));
    }
    const hs_run_control control = hs_call_run_control(call);
    HS_SCOPED(hs_year_result_free) hs_year_result result;
    const hs_status status = hs_study_year(call->scenario, &options, &control, &result, error);
    return hs_call_answer_year(call, &result, status, error);
}

const hs_command hs_command_year = {
    .name = "year",
    .summary = "Energy, water and free cooling over a year of weather",
    .description =
        "Runs the scenario without its faults through a weather file, for PUE, water, chiller hours and "
        "cost. It can also rank what would save energy, and start the scenario's events at any hours of "
        "the year to find the worst. To compare years across a setting, use `heatsoak sweep --year`.",
    .examples = HS_WORDS("year hall.cfg --weather miami", "year hall.cfg --weather site.epw --levers",
                         "year hall.cfg --worst-hour", "year hall.cfg --every 1h"),
    .options = HS_OPTIONS(
        &hs_option_scenario, &hs_option_weather,
        HS_FLAG("--levers", "Rank the changes that would save energy"),
        HS_FLAG("--worst-hour",
                "Search for the hour at which the scenario's events are hardest to ride through"),
        HS_OPTION("--every", .value = "TIME", .takes = HS_TAKES_QUANTITY, .quantity = HS_DURATION,
                  .least = HS_CLOSEST_STARTS_S,
                  .help = "Start the events at hours this far apart, all through the weather"),
        HS_OPTION("--at", .value = "START", .repeats = true,
                  .help = "Start the events at \"07-21 15:00\", hottest, most-humid or coldest"),
        HS_OPTION_OUTPUT("FILE.h5", "The result file; by default SCENARIO.year.h5, in the working folder"),
        &hs_option_no_result, &hs_option_report, &hs_option_set, &hs_option_threads, &hs_option_json,
        &hs_option_units),
    .run = run_year,
};
