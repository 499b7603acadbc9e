/* What a run in the lab came to. */
#include <math.h>

#include "present/figures/charts.h"
#include "present/figures/figures.h"
#include "present/figures/frame.h"
#include "present/figures/timeline.h"
#include "schema/event.h"

// clang-format off
#define LOOP "[{is_plant:if}Plant|Loop] {name}"
#define WHOSE "[, {name}{several:if}]"
HS_CHARTS(charts,
    HS_CHART("Hottest die", HS_COMPARED, {HS_LINE("Die" WHOSE, pod_gpu_temperature_max)},
             .limits = {{"required", "require.gpu_limit_C"}, {"throttle", "throttle_C"}, {"shutdown", "shutdown_C"}}),
    HS_CHART("Loop supply", HS_COMPARED, {HS_LINE("Supply" WHOSE, loop_supply_temperature)}, .limits = {{"limit", "limit_C"}}),
    HS_CHART("Tank charge", HS_FROM_ZERO | HS_COMPARED, {HS_LINE("{has_tank:if}Charge" WHOSE, loop_tank_charge)}),
    HS_CHART("Heat and chillers", HS_FROM_ZERO,
             {HS_LINE("Heat in" WHOSE, loop_heat), HS_LINE("{chillers?:if}Taken by chillers" WHOSE, loop_chiller_cooling)}),
    HS_CHART("Pod flow", HS_FROM_ZERO | HS_COMPARED, {HS_LINE("Flow" WHOSE, pod_flow)}),
    HS_CHART("Loop flow", HS_FROM_ZERO, {HS_LINE("Flow" WHOSE, loop_flow)}),
    HS_CHART("Pod coolant", 0, {HS_LINE("Supply" WHOSE, pod_supply_temperature), HS_LINE("Return" WHOSE, pod_return_temperature)}),
    HS_CHART("GPU power", HS_FROM_ZERO | HS_COMPARED, {HS_LINE("Lowest GPU", gpu_power)}),
    HS_CHART("Node flow", HS_FROM_ZERO, {HS_LINE("Lowest node", node_flow)}),
    HS_CHART("Site power", HS_FROM_ZERO, {HS_LINE("IT", it_power), HS_LINE("Whole facility", facility_power)}));
// clang-format on

/* NaN unless the run has exactly one. */
static double only_fault_s(const json_t *facts) {
    size_t count = 0;
    double time_s = NAN;
    HS_EACH_FACT (event, hs_fact(facts, "events")) {
        for (const char *const *verb = hs_verb_names; *verb != NULL; verb++) {
            const bool is_scheduled = hs_fact_is(event, "kind", *verb);
            count += is_scheduled;
            time_s = is_scheduled ? hs_fact_number(event, "time_s") : time_s;
        }
    }
    return count == 1 ? time_s : NAN;
}

/* Timed from the fault, if that is the only thing that can have caused it. Returns whether it happened. */
static bool add_trouble(hs_sheet *sheet, const json_t *facts, json_t *item, const char *key,
                        const char *words) {
    const double fault_s = only_fault_s(facts);
    const double time_s = hs_fact_number(item, key);
    hs_json_set_number(item, "at_s", time_s);
    hs_json_set_number(item, "after_s", time_s >= fault_s ? time_s - fault_s : NAN);
    return !isnan(time_s) && hs_sheet_add(sheet, HS_AS_FAINT, item, words) != NULL &&
           hs_sheet_add(sheet, HS_AS_FAINT, item, " [{after_s} after the fault|at {at_s}]. ") != NULL;
}

/* The verdict's reasons, and then all that went wrong, whether or not a requirement forbids it. */
static void add_outcome(hs_sheet *sheet, json_t *facts) {
    const hs_outcome_look *look = hs_look_of(hs_fact_text(facts, "verdict"));
    const bool complete = hs_fact_holds(facts, "complete");
    hs_sheet_block(sheet, HS_BANNER);
    hs_sheet_row(sheet);
    json_t *answer = sheet->row;
    hs_sheet_row(sheet);
    hs_sheet_add(sheet, 0, facts, "{complete:if}|The engine reached its time limit. Shorten the run. ");
    HS_EACH_FACT (reason, hs_fact(facts, "reasons")) {
        hs_sheet_put(sheet, 0, json_sprintf("%s ", json_string_value(reason)));
    }
    hs_sheet_row(sheet);
    bool troubled = add_trouble(sheet, facts, facts, "first_throttle_s",
                                hs_fact_number(facts, "gpus_throttled") == 1
                                    ? "1 GPU throttled"
                                    : "{gpus_throttled:#GPU} throttled in all, the first");
    troubled |= add_trouble(sheet, facts, facts, "first_shutdown_s",
                            hs_fact_number(facts, "gpus_shut_down") == 1
                                ? "1 GPU shut down"
                                : "{gpus_shut_down:#GPU} shut down in all, the first");
    troubled |= add_trouble(sheet, facts, facts, "first_power_loss_s", "The IT load lost its power");
    troubled |= add_trouble(sheet, facts, facts, "room_first_over_limit_s", "The room passed its limit");
    HS_EACH_FACT (loop, hs_fact(facts, "loops")) {
        troubled |= add_trouble(sheet, facts, loop, "first_over_limit_s", LOOP " passed its limit");
        troubled |= add_trouble(sheet, facts, loop, "first_starved_s", LOOP " was starved of flow");
    }
    hs_sheet_add(sheet, HS_AS_FAINT, troubled ? NULL : facts, "The hottest die reached {gpu_peak_C}. ");
    HS_EACH_FACT (loop, troubled ? NULL : hs_fact(facts, "loops")) {
        hs_sheet_add(sheet, HS_AS_FAINT, loop, LOOP " peaked at {supply_peak_C}. ");
    }
    if (look->tone == HS_AS_GOOD) {
        hs_sheet_add(
            sheet, HS_AS_FAINT, NULL,
            "Whatever the scenario leaves out is at its best; `heatsoak run` also tries typical values.");
    }
    sheet->row = answer;
    if (!complete || look->tone != 0) {
        hs_sheet_add(sheet, complete ? look->tone : HS_AS_UNSURE, NULL, complete ? look->word : "Cut short");
    } else {
        hs_sheet_add(sheet, troubled ? HS_AS_BAD : HS_AS_STRONG, NULL, troubled ? "Trouble" : look->word);
    }
}

static void describe(hs_sheet *sheet, json_t *facts) {
    add_outcome(sheet, facts);
    hs_sheet_charts(sheet, hs_sheet_drawing(sheet, "Charts"), facts, charts);
    hs_describe_warnings(sheet, facts);
    (void)json_object_del(facts, "limiting_loop"); /* without margins in time, it may not be a full run's */
    hs_describe_margins(sheet, facts);
    hs_describe_timeline(sheet, facts);
}

void hs_describe_lab_run(json_t *answer) {
    json_auto_t *result =
        json_pack("{sO* sO*}", "summary", hs_fact(answer, "summary"), "plant", hs_fact(answer, "plant"));
    hs_json_set(answer, "sheets", hs_sheets_for_page(describe, result));
    (void)json_array_clear(hs_fact(answer, "summary.events"));
}
