/* A sizing: each answer, how it differs from the hand formula, and the trials that found it. */
#include "base/numeric.h"
#include "present/figures/figures.h"
#include "present/figures/frame.h"

// clang-format off
HS_FIGURES(evidence,
    HS_FIGURE("By simulation", "{has_limit:if}{value:exact}", HS_PAGE_ONLY, "with no safety factor"),
    HS_FIGURE("By the hand formula", "{hand_value}", HS_PAGE_ONLY, "{hand_load_kW:cooling} for {hand_time_s}[, shared by {several:#tank}]"),
    HS_FIGURE("Passes at", "{passes_at:exact}{fails_at:if}", HS_MINOR,
              "Simulated for {pass.simulated_s}.[ Ready for another outage at {ready_s}.]"),
    HS_FIGURE("{failed:if}Fails at|Inconclusive at", "{fails_at:exact}", HS_MINOR | HS_TERMINAL_ONLY,
              "[{failed:if}|Simulated for {failure.simulated_s}. ][{reason}]"),
    HS_FIGURE("Worst hour", "{start:date}{fails_at:if}", HS_MINOR),
    HS_FIGURE("The scenario has", "{given_value}", .alarm = "{falls_short:if}",
              .remark = "[{falls_short:if}does not pass; ][{gap_K} from the answer|{times:.3g} times the answer]"),
    HS_FIGURE("Ready again at", "{ready_s}", HS_PAGE_ONLY, "with a tank of that size"));

HS_FIGURES(waterfall,
    HS_FIGURE("", "{step}|  {cause}", HS_LEFT),
    HS_FIGURE("", "{total:exact}|{volume_m3:+}"),
    HS_FIGURE("", "{hand_load_kW:cooling} for {hand_time_s}, over heat capacity x rise x efficiency[ x {several:#tank}]|{description}",
              HS_LEFT | HS_BLANK | HS_AS_FAINT),
    HS_FIGURE("", "{bar:if}", HS_PAGE_ONLY | HS_BAR));

HS_FIGURES(trial_table,
    HS_FIGURE("value", "{value:exact}"),
    HS_FIGURE("lasted", "{simulated_s}"),
    HS_FIGURE("verdict", "{verdict}", HS_LEFT | HS_OUTCOME),
    HS_FIGURE("why", "{reason}", HS_LEFT | HS_BLANK));

/* Each is said of every item in a part of the plant, if its requirement applies. */
static const struct {
    const char *required, *part, *words;
} LIMITS[] = {
    {"supply_limit", "loops", " The limit of loop {name} is {limit_C}."},
    {"rack_limits", "pods", "[ Pod {name} takes a supply of up to {supply_limit_C}.][ Pod {name} may return {return_limit_C}.]"},
    {"no_throttle", "pods", "{gpus?:if} Pod {name} throttles at {throttle_C}."},
    {"no_shutdown", "pods", "{gpus?:if} Pod {name} shuts down at {shutdown_C}."},
    {"room_limit", "room", " The room's limit is {limit_C}."}};
// clang-format on

#define GIVEN(key) hs_fact_number(size, key)

/* A pass and the failure beside it must not read alike, nor one be rounded across the border: hence the
   tolerance. The trials are put in order of value, and of time among equals. */
static void work_out_search(json_t *size) {
    json_t *sorted = json_array();
    hs_json_set_number(size, "tolerance", fabs(GIVEN("passes_at") - GIVEN("fails_at")) / 20);
    HS_EACH_FACT (trial, hs_fact(size, "trials")) {
        const bool passes = hs_fact_is(trial, "verdict", "pass");
        const double value = hs_fact_number(trial, "value");
        size_t place = 0;
        while (hs_fact_number(json_array_get(sorted, place), "value") <= value) {
            place++;
        }
        (void)json_array_insert(sorted, place, trial);
        hs_json_set_text(trial, "unit", hs_fact_text(size, "unit"));
        hs_json_set_number(trial, "tolerance", GIVEN("tolerance"));
        hs_json_set(value == GIVEN(passes ? "passes_at" : "fails_at") ? size : NULL,
                    passes ? "pass" : "failure", json_incref(trial));
        hs_json_set_number(size, "low", fmin(value, GIVEN("low")));
        hs_json_set_number(size, "high", fmax(value, GIVEN("high")));
    }
    hs_json_set(size, "trials", sorted);
    hs_json_set(size, "failed", json_boolean(hs_fact_is(size, "failure.verdict", "fail")));
    hs_json_set_number(size, "ready_s", round(GIVEN("ready_s")));
}

static void compare_with_scenario(json_t *size) {
    const bool smallest = hs_fact_is(size, "answer", "smallest");
    const double excess = GIVEN("given_value") - GIVEN("value");
    if (smallest || hs_fact_is(size, "answer", "largest")) {
        hs_json_set(size, "has_limit", json_true());
        hs_json_set(size, "falls_short", json_boolean(smallest ? excess < 0 : excess > 0));
        hs_json_set_number(size, "gap_K", hs_fact_is(size, "unit", "degC") ? fabs(excess) : NAN);
        hs_json_set_number(size, "times", GIVEN("given_value") / GIVEN("value"));
    }
}

/* Only a tank has a hand formula. */
static const char *words_of_answer(const json_t *size) {
    if (hs_fact_is(size, "answer", "none")) {
        return "{hand_load_kW:if}no tank is enough|no value from {low} to {high} passes";
    }
    if (hs_fact_is(size, "answer", "any")) {
        return "{hand_load_kW:if}no tank is needed|every value tried from {low} to {high} passes";
    }
    return hs_fact_is(size, "answer", "smallest") ? "at least {value:exact}[ in each of {several:#tank}]"
                                                  : "at most {value:exact}";
}

static void add_typical_answer(hs_sheet *sheet, json_t *size) {
    json_auto_t *typical = json_copy(size);
    hs_json_set_text(typical, "answer", hs_fact_text(size, "typical_answer"));
    hs_json_set_number(typical, "value", GIVEN("typical_value"));
    hs_json_set_number(typical, "tolerance", fmin(GIVEN("tolerance"), 1e-4 * fabs(GIVEN("typical_value"))));
    hs_json_set(typical, "words", hs_pattern_fill(&sheet->medium, typical, words_of_answer(typical)));
    hs_json_set_text(hs_fact_is(typical, "answer", "none") ? NULL : typical, "typical_reason", NULL);
    hs_sheet_say(
        sheet, NULL, HS_AS_STRONG, typical,
        "{answer:if}With typical values in place of all best-case defaults: {words}.[ {typical_reason}]");
}

/* The figures behind the requirements, as the scenario has them. */
static void add_limits(hs_sheet *sheet, const json_t *plant) {
    for (size_t i = 0; i < HS_COUNT_OF(LIMITS); i++) {
        json_t *part = hs_fact(plant, LIMITS[i].part);
        json_auto_t *owners = json_is_array(part) ? json_incref(part) : json_pack("[O*]", part);
        HS_EACH_FACT (owner, hs_fact_holds(hs_fact(plant, "require"), LIMITS[i].required) ? owners : NULL) {
            hs_sheet_add(sheet, HS_PAGE_ONLY | HS_AS_FAINT, owner, LIMITS[i].words);
        }
    }
}

static void add_answer(hs_sheet *sheet, json_t *facts, json_t *size) {
    const bool none = hs_fact_is(size, "answer", "none");
    const bool any = hs_fact_is(size, "answer", "any");
    const char *answer = words_of_answer(size);
    hs_json_set_number(size, "several", GIVEN("tanks") > 1 ? GIVEN("tanks") : NAN);
    const unsigned tone = none ? HS_AS_BAD : HS_AS_GOOD;
    if (sheet->medium.for_page) {
        compare_with_scenario(size);
    }
    hs_sheet_block(sheet, HS_GAP);
    hs_sheet_say(sheet, HS_SENTENCE, HS_TERMINAL_ONLY | HS_AS_STRONG, size, "{name}: ");
    hs_sheet_add(sheet, HS_TERMINAL_ONLY | tone, size, answer);
    hs_sheet_say(sheet, HS_BANNER, HS_PAGE_ONLY | (none || any ? tone : 0), size, answer);
    hs_sheet_say(sheet, NULL, HS_PAGE_ONLY, size,
                 "{has_limit:if}The {answer} `{name}` that passes.|For `{name}`.");
    hs_sheet_say(sheet, NULL, HS_PAGE_ONLY, size,
                 "[{failed:if}It fails|It is inconclusive] at {fails_at:exact}.[ {reason}]");
    add_typical_answer(sheet, size);
    hs_describe_requirements(sheet, facts);
    add_limits(sheet, hs_fact(facts, "plant"));
    if (hs_fact(facts, "sizes.1") == NULL && hs_describe_overturnings(sheet, facts, false)) {
        hs_sheet_block(sheet, HS_GAP);
    }
    hs_sheet_list(sheet, size, evidence);
}

static json_t *total(const json_t *size, const char *step, const char *key) {
    return json_pack("{ss ss sb sf sO*}", "step", step, "unit", "m3", "is_total", true, "total",
                     json_number_value(hs_fact(size, key)), "end", hs_fact(size, key));
}

/* From the hand formula to the answer: each step's bar starts where the one above it ended. */
static void add_waterfall(hs_sheet *sheet, json_t *size) {
    json_auto_t *steps = json_pack("[o]", total(size, "Hand formula", "hand_value"));
    double end_m3 = GIVEN("hand_value");
    double most_m3 = fmax(end_m3, GIVEN("value"));
    hs_json_set_number(hs_fact(steps, "0"), "hand_load_kW", GIVEN("hand_load_kW"));
    hs_json_set_number(hs_fact(steps, "0"), "several", GIVEN("several"));
    hs_json_set_number(hs_fact(steps, "0"), "hand_time_s", GIVEN("hand_time_s"));
    HS_EACH_FACT (step, hs_fact(size, "differences")) {
        const double volume_m3 = hs_fact_number(step, "volume_m3");
        hs_json_set_number(step, "start", end_m3);
        hs_json_set_number(step, "end", end_m3 += volume_m3);
        most_m3 = fmax(most_m3, end_m3);
        (void)json_array_append(steps, fabs(volume_m3) > 5e-4 * GIVEN("hand_value") ? step : NULL);
    }
    if (!hs_fact_is(size, "answer", "none")) {
        json_t *last = total(size, "Simulated", "value");
        const bool undisturbed = hs_fact(size, "differences.0") == NULL && hs_fact_is(size, "answer", "any");
        hs_json_set_number(last, "tolerance", GIVEN("tolerance"));
        hs_json_set_text(last, "description",
                         undisturbed ? "the scenario's events do not take this loop's cooling away for long"
                                     : "");
        (void)json_array_append_new(steps, last);
    }
    HS_EACH_FACT (step, steps) {
        hs_json_set_number(step, "bar_from", hs_fact_number(step, "start") / most_m3);
        hs_json_set_number(step, "bar", hs_fact_number(step, "end") / most_m3);
    }
    hs_sheet_block(sheet, HS_GAP);
    hs_sheet_table(sheet, sheet->medium.for_page ? "From the hand formula to the answer" : NULL, steps,
                   waterfall);
}

void hs_describe_size(hs_sheet *sheet, json_t *facts) {
    json_t *sizes = hs_fact(facts, "sizes");
    size_t trials = 0;
    HS_EACH_FACT (size, sizes) {
        work_out_search(size);
        trials += json_array_size(hs_fact(size, "trials"));
    }
    hs_json_set_count(facts, "trials", trials);
    hs_json_set_text(hs_fact_is(facts, "file", "") ? facts : NULL, "file", "Sizing");
    hs_describe_opening(sheet, facts, "Sizing · {trials:#trial}[ · starting at {start:date}]");
    HS_EACH_FACT (size, sizes) {
        add_answer(sheet, facts, size);
        if (!sheet->medium.for_page && !isnan(GIVEN("hand_value"))) {
            add_waterfall(sheet, size);
        }
    }
    if (json_array_size(sizes) > 1) {
        hs_sheet_say(sheet, HS_GAP, 0, facts, "{overturned_by?:if}|{overturned_together:if}");
        (void)hs_describe_overturnings(sheet, facts, false);
    }
    if (!sheet->medium.for_page) {
        return;
    }
    hs_describe_warnings(sheet, facts);
    HS_EACH_FACT (size, sizes) {
        hs_sheet_section(sheet, "Search", size, "Finding `{name}`");
        hs_json_set(json_array_size(sizes) > 1 ? sheet->block : NULL, "name",
                    json_sprintf("Search %zu", size_index + 1));
        if (!isnan(GIVEN("hand_value"))) {
            add_waterfall(sheet, size);
        }
        hs_sheet_say(sheet, HS_HEADING, 0, NULL, "The trials");
        hs_json_set_text(hs_sheet_drawing(sheet, "Trials"), "path", hs_fact_text(size, "name"));
        hs_json_set_text(hs_sheet_table(sheet, NULL, hs_fact(size, "trials"), trial_table), "folded",
                         "The list of trials");
    }
    hs_describe_ending(sheet, facts);
}
