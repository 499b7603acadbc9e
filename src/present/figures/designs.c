/* The designs of a sweep of risks, by cost against risk. */
#include <stdlib.h>

#include "present/figures/cases.h"
#include "present/figures/figures.h"

// clang-format off
HS_FIGURES(design_table,
    HS_FIGURE("case", "{case}"),
    HS_FIGURE("design", "{words}", HS_LEFT),
    HS_FIGURE("GPU-hours", "{gpu_hours_lost_per_year:amount}"),
    HS_FIGURE("±", "{gpu_hours_lost_margin:amount}"),
    HS_FIGURE("left out", "{left_out_gpu_hours:amount}"),
    HS_FIGURE("breaches", "{breaches_per_year:.2g}"),
    HS_FIGURE("lost", "{money_lost_per_year:count}"),
    HS_FIGURE("capital", "{capital_per_year:count}"),
    HS_FIGURE("energy", "{energy_cost_per_year:count}"),
    HS_FIGURE("total", "{total_cost_per_year:count}"),
    HS_FIGURE("", "{cheapest:if}cheapest|{as_cheap:if}as cheap", HS_LEFT | HS_AS_GOOD | HS_BLANK),
    HS_FIGURE("", "{unbeaten:if}unbeaten", HS_LEFT | HS_AS_FAINT | HS_BLANK),
    HS_FIGURE("worst cause", "{worst_cause}", HS_LEFT | HS_PAGE_ONLY));
// clang-format on

static void name_design(const hs_sheet *sheet, json_t *labels, json_t *design) {
    hs_text words = {0};
    HS_EACH_FACT (label, labels) {
        json_t *value = json_object_get(hs_fact(design, "inputs"), hs_fact_text(label, "name"));
        json_auto_t *text = value != NULL ? hs_case_text(sheet, label, value) : NULL;
        if (text != NULL) {
            const bool is_name = hs_fact_is(label, "name", "label");
            hs_text_add(&words, "%s%s%s%s", words.length > 0 ? ", " : "",
                        is_name ? "" : hs_fact_text(label, "words"), is_name ? "" : " ",
                        json_string_value(text));
        }
        if (text != NULL && hs_fact_is(label, "name", "label")) {
            break;
        }
    }
    hs_json_set_text(design, "words", words.data);
    free(words.data);
}

void hs_describe_designs(hs_sheet *sheet, json_t *facts) {
    json_auto_t *shown = json_array();
    const bool many = json_array_size(hs_fact(facts, "designs")) > HS_MOST_CASES_IN_ORDER;
    HS_EACH_FACT (design, hs_fact(facts, "designs")) {
        if (!many || json_is_true(hs_fact(design, "unbeaten")) || json_is_true(hs_fact(design, "cheapest"))) {
            name_design(sheet, hs_fact(facts, "labels"), design);
            (void)json_array_append(shown, design);
        }
    }
    hs_sheet_section(sheet, "Designs", NULL,
                     many ? "Cost against risk in a year, of the unbeaten designs"
                          : "Cost against risk, in a year");
    hs_sheet_table(sheet, NULL, shown, design_table);
    hs_sheet_say(sheet, HS_SENTENCE, HS_AS_FAINT | HS_WRAP, NULL,
                 "  The cheapest has the least total, and one that is as cheap cannot be told from it, by "
                 "their intervals and the bound on what was left out. "
                 "Unbeaten means only that no other is as safe for less capital and energy, or safer for the "
                 "same. `--case N` gives a design's causes, and what is assumed never to fail.");
}
