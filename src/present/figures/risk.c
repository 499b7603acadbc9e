/* What a design loses in a year. */
#include <stdlib.h>

#include "base/numeric.h"
#include "present/figures/figures.h"
#include "present/figures/frame.h"
#include "study/edit.h"

enum { MOST_IN_TERMINAL = 10 };
static const double LEAST_SHARE = 5e-4;

// clang-format off
HS_FIGURES(headlines,
    HS_FIGURE("GPU-hours lost a year", "{gpu_hours_lost_per_year:amount}", .remark = "± {gpu_hours_lost_margin:amount}"),
    HS_FIGURE("Money lost a year", "{money_lost_per_year:amount}", .remark = "± {money_lost_margin:amount}"),
    HS_FIGURE("GPUs throttle", "{throttlings_words}", .remark = "{throttlings_per_year?:.3g} ± {throttlings_margin:.2g} a year"),
    HS_FIGURE("GPUs shut down", "{shutdowns_words}", .remark = "{shutdowns_per_year?:.3g} ± {shutdowns_margin:.2g} a year"),
    HS_FIGURE("A requirement is broken", "{breaches_words}", .remark = "{breaches_per_year?:.3g} ± {breaches_margin:.2g} a year"));

HS_FIGURES(costs,
    HS_FIGURE("Capital a year", "{capital_per_year:count}", .remark = "of {capital:count}"),
    HS_FIGURE("Energy a year", "{energy_cost_per_year:count}"),
    HS_FIGURE("Total a year", "{total_cost_per_year:count}", .remark = "with the money lost"));

HS_FIGURES(cause_table,
    HS_FIGURE("", "{rank}"),
    HS_FIGURE("GPU-hours", "{gpu_hours_lost_per_year:amount}"),
    HS_FIGURE("±", "{gpu_hours_lost_margin:amount}"),
    HS_FIGURE("share", "{share:%}", HS_BAR),
    HS_FIGURE("shutdowns", "{shutdowns_per_year:.2g}"),
    HS_FIGURE("breaches", "{breaches_per_year:.2g}"),
    HS_FIGURE("when", "{cause}", HS_LEFT),
    HS_FIGURE("worst met", "{example.gpu_hours_lost?:amount} GPU-hours[, from {example.date:date}]", HS_PAGE_ONLY | HS_LEFT));

HS_FIGURES(requirement_table, HS_NAME_COLUMN,
    HS_FIGURE("broken", "{breaches_words}", HS_LEFT),
    HS_FIGURE("a year", "{breaches_per_year:.3g}"),
    HS_FIGURE("±", "{breaches_margin:.2g}"));

HS_FIGURES(exceedance_table,
    HS_FIGURE("over", "{gpu_hours:amount} GPU-hours"),
    HS_FIGURE("chance", "{percent:.2g} %"),
    HS_FIGURE("one year in", "{years:count}"));
// clang-format on

static void put_in_words(json_t *item, const char *stem) {
    const double rate = hs_fact_number(item, hs_show_format("%s_per_year", stem).text);
    hs_shown words = hs_show_format("in no case tried");
    if (rate > 0) {
        words = rate >= 0.5
                    ? hs_show_format("%.2g times a year", rate)
                    : hs_show_format("once in %s years", hs_show_count(hs_round_figures(1 / rate, 2)).text);
    }
    hs_json_set_text(item, hs_show_format("%s_words", stem).text, isnan(rate) ? NULL : words.text);
}

static void add_causes(hs_sheet *sheet, json_t *facts) {
    json_t *causes = hs_fact(facts, "causes");
    HS_EACH_FACT (cause, causes) {
        hs_json_set_number(cause, "share",
                           hs_ratio(hs_fact_number(cause, "gpu_hours_lost_per_year"),
                                    hs_fact_number(facts, "gpu_hours_lost_per_year"), NAN));
    }
    size_t unlisted = 0;
    for (size_t i = json_array_size(causes); i-- > 0;) {
        const json_t *cause = json_array_get(causes, i);
        unlisted += fabs(hs_fact_number(cause, "share")) < LEAST_SHARE &&
                    !(hs_fact_number(cause, "breaches_per_year") > 0) && json_array_remove(causes, i) == 0;
    }
    while (!sheet->medium.for_page && json_array_remove(causes, MOST_IN_TERMINAL) == 0) {
        unlisted++;
    }
    hs_json_set_count(facts, "unlisted", unlisted);
    hs_sheet_section(sheet, "Causes", NULL, "Causes, in a year");
    hs_sheet_table(sheet, NULL, causes, cause_table);
    hs_sheet_say(sheet, HS_SENTENCE, HS_AS_FAINT, facts, HS_AND_MORE);
    hs_sheet_say(sheet, HS_SENTENCE, HS_AS_FAINT | HS_WRAP, facts,
                 "  {causes?:if}A pair counts for what it adds to its two events alone. Add `--cause 1 "
                 "--report` to the command, to run the worst case of the first.|  None did harm.");
}

static void add_names(hs_sheet *sheet, const char *heading, json_t *names) {
    hs_text text = {0};
    HS_EACH_FACT (name, names) {
        hs_text_add(&text, "%s%s", name_index > 0 ? ", " : "", json_string_value(name));
    }
    json_auto_t *item = json_pack("{ssss?}", "heading", heading, "names", text.data);
    hs_sheet_say(sheet, HS_SENTENCE, HS_WRAP, item, "  {heading}: {names}.");
    free(text.data);
}

void hs_describe_risk(hs_sheet *sheet, json_t *facts) {
    put_in_words(facts, "throttlings");
    put_in_words(facts, "shutdowns");
    put_in_words(facts, "breaches");
    hs_describe_opening(sheet, facts, "A year's risk, from {runs:#run}, with 95 % intervals");
    hs_sheet_say(sheet, HS_SENTENCE, HS_TERMINAL_ONLY | HS_AS_FAINT, facts,
                 "A year's risk, from {runs:#run}, with 95 % intervals");
    hs_sheet_block(sheet, HS_GAP);
    hs_sheet_list(sheet, facts, headlines);
    hs_sheet_list(sheet,
                  isnan(hs_fact_number(facts, "capital")) &&
                          isnan(hs_fact_number(facts, "energy_cost_per_year"))
                      ? NULL
                      : facts,
                  costs);
    hs_describe_warnings(sheet, facts);
    add_causes(sheet, facts);
    json_auto_t *requirements = json_array();
    HS_EACH_KEY (key, hs_fact(facts, "requirements")) {
        json_t *one = json_object_get(hs_fact(facts, "requirements"), key);
        hs_json_set_text(one, "name", key);
        put_in_words(one, "breaches");
        (void)json_array_append(requirements, one);
    }
    hs_sheet_table(sheet, "Requirements", requirements, requirement_table);
    HS_EACH_FACT (row, hs_fact(facts, "exceedance")) {
        hs_json_set_number(row, "percent", 100 * hs_fact_number(row, "chance"));
        hs_json_set_number(row, "years", hs_round_figures(1 / hs_fact_number(row, "chance"), 2));
    }
    hs_sheet_table(sheet, "A bad year", hs_fact(facts, "exceedance"), exceedance_table);
    hs_sheet_section(sheet, "Left out", NULL, "Left out");
    hs_sheet_say(sheet, HS_SENTENCE, HS_WRAP, facts,
                 "  Three events at once, and pairs too rare to try, come at most {left_out_per_year:.2g} "
                 "times a year."
                 "[ If each stopped every GPU, they would add {left_out_gpu_hours:amount} GPU-hours.]");
    add_names(sheet, "Assumed never to fail, as are racks, nodes and pipework",
              hs_fact(facts, "never_fails"));
    add_names(sheet, "With published figures", hs_fact(facts, "published"));
    hs_describe_ending(sheet, facts);
}
