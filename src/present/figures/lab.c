/* What a run in the lab came to. */
#include <math.h>

#include "present/figures/figures.h"
#include "present/figures/frame.h"
#include "present/figures/timeline.h"

/* Timed from the fault, if that is the only thing that can have caused it. Returns whether it happened. */
static bool add_trouble(hs_sheet *sheet, const json_t *facts, json_t *item, const char *key,
                        const char *words) {
    const double fault_s =
        hs_fact(facts, "faults.1") == NULL ? hs_fact_number(facts, "faults.0.time_s") : NAN;
    const double time_s = hs_fact_number(item, key);
    hs_json_set_number(item, "at_s", time_s);
    hs_json_set_number(item, "after_s", time_s >= fault_s ? time_s - fault_s : NAN);
    return !isnan(time_s) && hs_sheet_add(sheet, 0, item, words) != NULL &&
           hs_sheet_add(sheet, 0, item, " [{after_s} after the fault|at {at_s}]. ") != NULL;
}

static void add_outcome(hs_sheet *sheet, json_t *facts) {
    const hs_outcome_look *look = hs_look_of(hs_fact_text(facts, "verdict"));
    const bool complete = hs_fact_holds(facts, "complete");
    hs_sheet_block(sheet, HS_BANNER);
    hs_sheet_row(sheet);
    json_t *answer = sheet->row;
    hs_sheet_say(
        sheet, NULL, 0, facts,
        "{complete:if}|The engine reached its time limit at {simulated_s}. Shorten the run, or start the "
        "lab with a longer --time-limit. ");
    bool troubled = add_trouble(sheet, facts, facts, "first_throttle_s", "{gpus_throttled:#GPU} throttled");
    troubled |= add_trouble(sheet, facts, facts, "first_shutdown_s", "{gpus_shut_down:#GPU} shut down");
    HS_EACH_FACT (loop, hs_fact(facts, "loops")) {
        troubled |= add_trouble(sheet, facts, loop, "first_over_limit_s", "Loop {name} passed its limit");
    }
    const bool quiet = complete && !troubled;
    const bool well = look->tone == HS_AS_GOOD || (look->tone == 0 && quiet);
    hs_sheet_add(sheet, 0, quiet && well ? facts : NULL, "The hottest die reached {gpu_peak_C}. ");
    HS_EACH_FACT (item, quiet ? hs_fact(facts, well ? "loops" : "reasons") : NULL) {
        hs_sheet_put(sheet, 0,
                     well ? hs_pattern_fill(&sheet->medium, item, "Loop {name} peaked at {supply_peak_C}. ")
                          : json_sprintf("%s ", json_string_value(item)));
    }
    HS_EACH_FACT (qualifier, look->tone == HS_AS_GOOD ? hs_fact(facts, "reasons") : NULL) {
        hs_sheet_put(sheet, 0, json_sprintf("%s ", json_string_value(qualifier)));
    }
    sheet->row = answer;
    if (!complete || look->tone != 0) {
        hs_sheet_add(sheet, complete ? look->tone : HS_AS_UNSURE, NULL, complete ? look->word : "Cut short");
    } else {
        hs_sheet_add(sheet, well ? HS_AS_GOOD : HS_AS_BAD, NULL, well ? "No trouble" : "Trouble");
    }
}

static void describe(hs_sheet *sheet, json_t *facts) {
    add_outcome(sheet, facts);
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
