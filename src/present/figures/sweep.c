/* A sweep. What it shows depends on what was varied: a grid, failures or samples. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "present/figures/cases.h"
#include "present/figures/figures.h"
#include "present/figures/frame.h"

enum {
    MOST_RANKED = 20,
    MOST_AGAINST = 12,
    MOST_GROUPS = 40,
    FEW_GROUPS = 8,
    MOST_INFLUENCES = 3,
    FEW_CASES = 20
};

// clang-format off
#define CHANCE(label, key, when) \
    HS_FIGURE(label, "{" key ".value:.3g%}" when, HS_PAGE_ONLY, .alarm = "{" key ".count?}", .remark = \
              "{" key ".count} of {samples}; {" key ".low:.3g%} to {" key ".high:.3g%} at 95\u00a0% confidence")

HS_FIGURES(chances,
    CHANCE("Chance of failing", "fail", ""),
    CHANCE("Inconclusive", "inconclusive", "{inconclusive.count?:if}"),
    CHANCE("Chance of throttling", "throttle", ""),
    CHANCE("Chance of a shutdown", "shutdown", ""));

HS_FIGURES(percentile_table, HS_NAME_COLUMN,
    HS_FIGURE("least", "{min}"),
    HS_FIGURE("5 %", "{p5}"),
    HS_FIGURE("median", "{p50}"),
    HS_FIGURE("mean", "{mean}", HS_PAGE_ONLY),
    HS_FIGURE("95 %", "{p95}"),
    HS_FIGURE("99 %", "{p99}", HS_PAGE_ONLY),
    HS_FIGURE("most", "{max}"),
    HS_FIGURE("samples", "{count}", HS_AS_FAINT));

HS_FIGURES(influence_table,
    HS_FIGURE("", "{name}|", HS_LEFT),
    HS_FIGURE("", "{input}", HS_LEFT | HS_CODE),
    HS_FIGURE("", "{variance_share:.0f%}"),
    HS_FIGURE("", "{variance_share:if}", HS_PAGE_ONLY | HS_BAR),
    HS_FIGURE("", "{direction}", HS_LEFT | HS_BLANK | HS_AS_FAINT),
    HS_FIGURE("", "rank correlation {rank_correlation:.2f}", HS_PAGE_ONLY | HS_BLANK | HS_AS_FAINT));

HS_FIGURES(against_table,
    HS_FIGURE("case", "{case:.0f}", HS_AS_FAINT | HS_OPENS),
    HS_FIGURE("", HS_FAULTS, HS_LEFT),
    HS_FIGURE("", "+{alike?} alike", HS_LEFT | HS_BLANK | HS_AS_FAINT),
    HS_FIGURE("", "{reason}|{verdict}", HS_LEFT | HS_WRAP));

HS_FIGURES(input_table,
    HS_FIGURE("input", "{column}", HS_LEFT | HS_CODE),
    HS_FIGURE("takes", "{of_units:if}each unit in turn, or none|{distribution}|{count:#value}[, {least} to {most}]", HS_LEFT),
    HS_FIGURE("meaning", "{meaning}", HS_LEFT | HS_AS_FAINT));
// clang-format on

static const json_t *label_of(const json_t *facts, const char *name) {
    return hs_fact_find(hs_fact(facts, "labels"), "name", name);
}

static json_t *words_for(const hs_sheet *sheet, const json_t *facts, const char *name) {
    return hs_pattern_fill(&sheet->medium, label_of(facts, name),
                           sheet->medium.for_page ? "{label}|Failing" : "[{owner} ]{words}|failing");
}

static bool has_verdicts(const json_t *counts) {
    return hs_fact_number(counts, "pass") + hs_fact_number(counts, "fail") +
               hs_fact_number(counts, "inconclusive") >
           0;
}

/* That a sizing has an answer is no good news. What counts is whether the scenario has that much. */
static void add_counts(hs_sheet *sheet, json_t *facts) {
    const bool as_given = has_verdicts(hs_fact(facts, "given_counts"));
    const bool only_sized = hs_fact_is(facts, "study", "size") && !as_given;
    hs_json_set(facts, "counts", json_incref(hs_fact(facts, as_given ? "given_counts" : "counts")));
    const json_t *counts = hs_fact(facts, "counts");
    const double total = hs_fact_number(facts, "case_count");
    unsigned tone = hs_fact_number(counts, "none") == total ? 0 : HS_AS_UNSURE;
    tone = hs_fact_number(counts, "fail") > 0 ? HS_AS_BAD : tone;
    if (hs_fact_number(counts, "pass") == total) {
        tone = only_sized ? 0 : HS_AS_GOOD;
    }
    hs_json_set(facts, "judged", json_boolean(has_verdicts(counts)));
    hs_json_set(facts, "as_given", json_boolean(as_given));
    hs_json_set(facts, "only_sized", json_boolean(only_sized));
    hs_json_set(facts, "of_years", json_boolean(hs_fact_is(facts, "study", "year")));
    hs_json_set(facts, "sharded", json_boolean(hs_fact_number(facts, "shards") > 1));
    hs_sheet_say(sheet, HS_BANNER, HS_PAGE_ONLY | tone, facts,
                 "[{judged:if}{counts.pass}|{counts.none}] of {case_count}");
    hs_sheet_say(
        sheet, NULL, HS_PAGE_ONLY, facts,
        "{only_sized:if}cases have some value that meets every requirement.|"
        "{judged:if}cases meet every requirement[{as_given:if} with the value that the scenario has].|"
        "cases ran, with no requirement to pass or fail.");
    hs_sheet_say(sheet, sheet->medium.for_page ? NULL : HS_SENTENCE, 0, facts,
                 "[Shard {shard:.0f}/{shards:.0f}, {sharded:if}]{case_count:#case}[{as_given:if}, as given]"
                 "[: [, {counts.pass?} pass][, {counts.fail?} fail][, {counts.inconclusive?} inconclusive]"
                 "[, {counts.none?} without requirements][, {counts.invalid?} invalid]"
                 "[, {counts.unfinished?} unfinished]]");
    hs_sheet_say(
        sheet, sheet->medium.for_page ? NULL : HS_SENTENCE, HS_AS_UNSURE | HS_WRAP, facts,
        "{of_years:if}These years leave out every fault, so they say nothing of riding through one.");
    hs_json_set(facts, "reviewed", json_boolean(json_is_object(hs_fact(facts, "tier"))));
    hs_sheet_say(sheet, sheet->medium.for_page ? NULL : HS_SENTENCE, 0, facts,
                 "The failures come at {failure_at_s}, on top of the scenario's events."
                 "[ Each also comes alone, without them.{reviewed:if}]");
    if (hs_fact_number(counts, "pass") > 0) {
        hs_describe_untried(sheet, facts, sheet->medium.for_page ? NULL : HS_SENTENCE,
                            hs_fact_holds(facts, "of_years") ? "`run` does that" : "`--case N` does that");
    }
    hs_describe_requirements(sheet, facts);
}

static void add_cautions(hs_sheet *sheet, json_t *facts) {
    bool overdrawn = false;
    HS_EACH_FACT (label, hs_fact(facts, "labels")) {
        const json_t *column = json_object_get(hs_fact(facts, "columns"), hs_fact_text(label, "name"));
        overdrawn = overdrawn ||
                    (hs_fact_is(label, "words", "tank charge min") && hs_fact_number(column, "least") < 0);
    }
    hs_sheet_note(sheet,
                  overdrawn ? "A tank's charge is below zero once its water is warmer than the design return."
                            : NULL);
    hs_sheet_say(
        sheet, HS_NOTE, 0, facts,
        "The charts and maps draw {columns.case.drawn} of the cases, spread evenly through the sweep. The "
        "counts above, and any probabilities, percentiles and ranks, are of them all.");
    hs_describe_warnings(sheet, facts);
}

typedef struct {
    const char *key;
    const char *holds;
    const char *fails;
    const char *open;
    const char *cases;
} tier_claim;

static const tier_claim TIER_CLAIMS[] = {
    {"concurrently_maintainable", "Concurrently maintainable", "Not concurrently maintainable",
     "Not shown to be concurrently maintainable", "with at most one unit out of service"},
    {"fault_tolerant", "Fault tolerant", "Not fault tolerant", "Not shown to be fault tolerant",
     "with at most one failure"},
    {"combinations", "Survives every combination", "Does not survive every combination",
     "Not shown to survive every combination", "with two or more units out or failed"}};

static void add_cases_against(hs_sheet *sheet, json_t *finding) {
    json_t *against = hs_fact(finding, "against");
    if (hs_fact_number(against, "0.case") == 0) { /* the rest would only repeat it */
        hs_sheet_say(sheet, NULL, 0, finding, "Among them is the scenario as it is.[ {against.0.reason}]");
        return;
    }
    json_auto_t *rows = json_array();
    HS_EACH_FACT (item, against) {
        hs_name_faults(item);
        hs_json_set_number(item, "alike", hs_fact_number(item, "stands_for") - 1);
        (void)json_array_append(sheet->medium.for_page || item_index < MOST_AGAINST ? rows : NULL, item);
    }
    json_t *table = hs_sheet_table(sheet, NULL, rows, against_table);
    hs_json_set_text(table, "folded", json_array_size(rows) > FEW_CASES ? "The cases against it" : NULL);
    hs_json_set_number(finding, "more",
                       hs_fact_number(finding, "unlisted") +
                           (double)(json_array_size(against) - json_array_size(rows)));
    hs_sheet_say(sheet, HS_SENTENCE, HS_AS_FAINT, finding,
                 "  and {more?} more, which `heatsoak export` lists");
}

/* Where one unit alone is too much, its combinations say nothing new. */
static void add_tier(hs_sheet *sheet, json_t *tier) {
    bool all_hold = true;
    if (sheet->medium.for_page) {
        hs_sheet_section(sheet, "Tier", NULL, "Maintenance and failures");
    }
    for (const tier_claim *claim = TIER_CLAIMS; claim < TIER_CLAIMS + HS_COUNT_OF(TIER_CLAIMS); claim++) {
        json_t *finding = hs_fact(tier, claim->key);
        if (!json_is_object(finding)) {
            continue;
        }
        const bool holds = hs_fact_holds(finding, "holds");
        const bool open = json_is_null(hs_fact(finding, "holds"));
        const unsigned otherwise = open ? HS_AS_UNSURE : HS_AS_BAD;
        hs_json_set_text(finding, "words", holds ? claim->holds : (open ? claim->open : claim->fails));
        hs_json_set_text(finding, "which", claim->cases);
        hs_json_set_text(finding, "within", hs_fact_text(tier, "within"));
        hs_sheet_block(sheet, HS_GAP);
        hs_sheet_say(sheet, HS_BANNER, holds ? HS_AS_GOOD : otherwise, finding, "{words}[ within {within}]");
        hs_sheet_say(
            sheet, NULL, 0, finding,
            "{cases_against?} of {cases:#case} {which} did not pass.|All {cases:#case} {which} passed.");
        if (all_hold || strcmp(claim->key, "combinations") != 0) {
            add_cases_against(sheet, finding);
        }
        all_hold = all_hold && holds;
    }
    hs_sheet_block(sheet, HS_GAP);
    hs_sheet_say(sheet, HS_SENTENCE, HS_AS_FAINT | HS_WRAP, NULL,
                 "These counts include the cases that are like one that was run.  Pipework, plate exchangers "
                 "and the wiring below a board are not judged.");
}

static void add_ranking(hs_sheet *sheet, json_t *facts, json_t *ranking) {
    const size_t most = sheet->medium.for_page ? SIZE_MAX : MOST_RANKED;
    HS_EACH_FACT (item, ranking) {
        (void)json_object_update_missing(item, hs_fact(item, "inputs"));
        (void)json_object_update_missing(item, hs_fact(item, "results"));
    }
    hs_sheet_section(sheet, "Failures", NULL,
                     json_array_size(ranking) > most ? "The worst, by harm" : "By harm");
    hs_sheet_note(sheet,
                  "Harm to the IT load ranks first, whatever the verdict. Cases of equal harm share a row. "
                  "Press a case's number to open it.");
    hs_describe_cases(sheet, hs_fact(facts, "labels"), ranking, most);
    hs_sheet_say(sheet, HS_NOTE, 0, facts,
                 "The list stops here, before {ranks_unlisted?:#further row} of less harm. `heatsoak export` "
                 "gives every case its rank.");
}

static json_t *input_of(const hs_sheet *sheet, const json_t *facts, const json_t *group, const char *name) {
    return hs_case_text(sheet, label_of(facts, name), json_object_get(hs_fact(group, "inputs"), name));
}

static void add_probabilities(hs_sheet *sheet, const json_t *facts, json_t *groups) {
    json_t *inputs = hs_fact(groups, "0.inputs");
    json_t *outcomes = hs_fact(groups, "0.probability");
    hs_sheet_say(sheet, HS_HEADING, 0, NULL, "Probability, with its 95 % confidence interval");
    hs_json_set_count(hs_sheet_block(sheet, HS_TABLE), "heads", 1);
    hs_sheet_row(sheet);
    HS_EACH_KEY (name, inputs) {
        hs_sheet_put(sheet, HS_AS_FAINT | HS_CODE, json_string(name));
    }
    HS_EACH_KEY (name, outcomes) {
        hs_sheet_put(sheet, HS_AS_FAINT, json_string(name));
    }
    hs_sheet_add(sheet, HS_PAGE_ONLY, NULL, "samples");
    for (size_t i = 0; i < json_array_size(groups) && (sheet->medium.for_page || i < MOST_GROUPS); i++) {
        const json_t *group = json_array_get(groups, i);
        hs_sheet_row(sheet);
        HS_EACH_KEY (name, inputs) {
            hs_sheet_put(sheet, 0, input_of(sheet, facts, group, name));
        }
        HS_EACH_KEY (name, outcomes) {
            json_t *chance = hs_fact(hs_fact(group, "probability"), name);
            hs_json_set_number(chance, "from", 100 * hs_fact_number(chance, "low"));
            hs_json_set_number(chance, "to", 100 * hs_fact_number(chance, "high"));
            hs_sheet_add(sheet, 0, chance, "{value:.3g%} ({from:.3g} to {to:.3g})|-");
        }
        hs_sheet_add(sheet, HS_PAGE_ONLY, group, "{samples}");
    }
}

static void add_percentiles(hs_sheet *sheet, const json_t *facts, json_t *percentiles, const char *heading) {
    json_auto_t *rows = json_array();
    HS_EACH_KEY (name, percentiles) {
        json_t *row = json_object_get(percentiles, name);
        HS_EACH_KEY (level, row) {
            if (strcmp(level, "count") != 0) {
                hs_json_set(row, level, hs_case_text(sheet, label_of(facts, name), hs_fact(row, level)));
            }
        }
        hs_json_set(row, "name", words_for(sheet, facts, name));
        (void)json_array_append(rows, row);
    }
    hs_sheet_table(sheet, heading, rows, percentile_table);
}

static void add_influences(hs_sheet *sheet, const json_t *facts, json_t *sensitivity) {
    json_auto_t *rows = json_array();
    HS_EACH_KEY (name, sensitivity) {
        HS_EACH_FACT (row, json_object_get(sensitivity, name)) {
            const double correlation = hs_fact_number(row, "rank_correlation");
            if (fabs(correlation) >= 0.1 && hs_fact_number(row, "variance_share") >= 0.005) {
                hs_json_set_text(row, "direction", correlation > 0 ? "raises it" : "lowers it");
            }
            hs_json_set(row, "name", row_index == 0 ? words_for(sheet, facts, name) : json_null());
            (void)json_array_append(sheet->medium.for_page || row_index < MOST_INFLUENCES ? rows : NULL, row);
        }
    }
    hs_sheet_table(sheet, "What matters most, as the share of the variance that each explains alone", rows,
                   influence_table);
}

/* Of the samples of one combination of the other inputs. */
static void add_group(hs_sheet *sheet, const json_t *facts, json_t *group, size_t index) {
    (void)json_object_update(group, hs_fact(group, "probability"));
    hs_sheet_list(sheet, group, chances);
    add_percentiles(sheet, facts, hs_fact(group, "percentiles"), "Percentiles");
    hs_json_set_count(hs_sheet_drawing(sheet, "Distribution"), "group", index);
    add_influences(sheet, facts, hs_fact(group, "sensitivity"));
}

/* The opening, and then "path = value" for each of its inputs. The caller frees it. */
static char *name_group(const hs_sheet *sheet, const json_t *facts, const json_t *group,
                        const char *opening) {
    hs_text text = {0};
    HS_EACH_KEY (name, hs_fact(group, "inputs")) {
        json_auto_t *value = input_of(sheet, facts, group, name);
        hs_text_add(&text, "%s%s = %s", text.length > 0 ? ", " : opening, name,
                    value != NULL ? json_string_value(value) : "-");
    }
    return text.data;
}

static void add_choice_of_groups(hs_sheet *sheet, const json_t *facts, json_t *groups) {
    hs_json_set(hs_sheet_block(sheet, HS_PICKER), "choices", json_array());
    HS_EACH_FACT (group, groups) {
        hs_sheet own = {sheet->medium, .blocks = json_array()};
        hs_sheet_say(&own, HS_HEADING, 0, NULL, "");
        char *name = name_group(sheet, facts, group, "");
        hs_sheet_put(&own, 0, hs_json_text(name));
        free(name);
        add_group(&own, facts, group, group_index);
        (void)json_array_append_new(hs_fact(sheet->block, "choices"), own.blocks);
    }
}

static void add_samples(hs_sheet *sheet, json_t *facts, json_t *groups) {
    const bool for_page = sheet->medium.for_page;
    const bool several = json_array_size(groups) > 1;
    if (for_page) {
        hs_sheet_section(sheet, "Samples", NULL, "Over the samples");
    }
    if (json_object_size(hs_fact(groups, "0.probability")) > 0) {
        add_probabilities(sheet, facts, groups);
    }
    if (!several) {
        add_group(sheet, facts, json_array_get(groups, 0), 0);
    } else if (for_page) {
        add_choice_of_groups(sheet, facts, groups);
    } else {
        HS_EACH_FACT (group, json_array_size(groups) <= FEW_GROUPS ? groups : NULL) {
            char *name = name_group(sheet, facts, group, "Percentiles with ");
            hs_sheet_block(sheet, HS_HEADING);
            hs_sheet_row(sheet);
            hs_sheet_put(sheet, 0, hs_json_text(name));
            free(name);
            add_percentiles(sheet, facts, hs_fact(group, "percentiles"), NULL);
        }
        hs_sheet_say(sheet, HS_SENTENCE, HS_AS_FAINT, facts,
                     "  --json has all {statistics:.0f} combinations, each with its percentiles and what "
                     "matters most.");
    }
}

/* The map marks each case as the tables do. Its block has a row for each outcome, worst first. */
static void add_map(hs_sheet *sheet) {
    json_auto_t *names =
        json_pack("[ssssss]", "fail", "inconclusive", "invalid", "unfinished", "pass", "none");
    hs_json_set(hs_sheet_drawn_section(sheet, "Map", "Where it passes"), "outcomes", json_incref(names));
    hs_sheet_rows(sheet, HS_OUTCOME, names);
}

static void add_listing(hs_sheet *sheet, json_t *facts, json_t *cases) {
    HS_EACH_FACT (input, hs_fact(facts, "inputs")) {
        const json_t *label = label_of(facts, hs_fact_text(input, "column"));
        const json_t *column = json_object_get(hs_fact(facts, "columns"), hs_fact_text(input, "column"));
        hs_json_set(input, "of_units", json_boolean(hs_fact_is(input, "kind", "failure")));
        hs_json_set_text(input, "meaning", hs_fact_text(column, "meaning"));
        if (hs_fact_number(column, "least") < hs_fact_number(column, "most")) {
            hs_json_set(input, "least", hs_case_text(sheet, label, hs_fact(column, "least")));
            hs_json_set(input, "most", hs_case_text(sheet, label, hs_fact(column, "most")));
        }
    }
    hs_sheet_section(sheet, "Cases", NULL, "The cases");
    hs_sheet_table(sheet, NULL, hs_fact(facts, "inputs"), input_table);
    hs_describe_cases(sheet, hs_fact(facts, "labels"), cases, SIZE_MAX);
    hs_json_set_text(sheet->block, "folded",
                     json_array_size(cases) > HS_MOST_CASES_IN_ORDER ? "The list of cases, worst first"
                                                                     : NULL);
    hs_sheet_say(sheet, HS_NOTE, 0,
                 hs_fact_number(facts, "case_count") > hs_fact_number(facts, "cases") ? facts : NULL,
                 "The list has the {cases} worst. `heatsoak export` writes them all, with every result.");
}

void hs_describe_sweep(hs_sheet *sheet, json_t *facts) {
    json_t *ranking = hs_fact(facts, "ranking");
    json_t *groups = hs_fact(facts, "statistics");
    const bool of_risks = hs_fact(facts, "designs.0") != NULL;
    const bool plain = json_array_size(ranking) + json_array_size(groups) == 0 && !of_risks;
    const char *of_years = hs_fact_is(facts, "study", "year") ? "Sweep of years" : "Sweep";
    hs_describe_opening(sheet, facts, hs_fact_is(facts, "study", "size") ? "Sweep of sizings" : of_years);
    (of_risks ? hs_describe_designs : add_counts)(sheet, facts);
    add_cautions(sheet, facts);
    if (json_is_object(hs_fact(facts, "tier"))) {
        add_tier(sheet, hs_fact(facts, "tier"));
    }
    if (json_array_size(ranking) > 0 && (sheet->medium.for_page || !json_is_object(hs_fact(facts, "tier")))) {
        add_ranking(sheet, facts, ranking);
    }
    if (json_array_size(groups) > 0) {
        add_samples(sheet, facts, groups);
    }
    if (sheet->medium.for_page) {
        add_map(sheet);
        hs_sheet_drawn_section(sheet, "Trends", "How the results move");
        add_listing(sheet, facts, hs_fact(facts, "cases"));
    } else if (plain && hs_fact(facts, "cases.0") != NULL) {
        hs_sheet_block(sheet, HS_GAP);
        hs_describe_cases(sheet, hs_fact(facts, "labels"), hs_fact(facts, "cases"), SIZE_MAX);
    } else if (plain) {
        hs_sheet_say(sheet, HS_SENTENCE, HS_AS_FAINT, NULL,
                     "Too many to list; `heatsoak export` and `heatsoak report` show them.");
    }
    hs_describe_ending(sheet, facts);
}
