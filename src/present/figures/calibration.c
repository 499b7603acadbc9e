/* A comparison with measurements, or a fit to them. */
#include <stdlib.h>

#include "present/figures/figures.h"
#include "present/figures/frame.h"

// clang-format off
HS_FIGURES(setting_table,
    HS_FIGURE("setting", "{path}", HS_LEFT | HS_CODE),
    HS_FIGURE("was", "{given_value}|none"),
    HS_FIGURE("fitted", "{value}"),
    HS_FIGURE("95 % interval", "{interval}", HS_LEFT));

HS_FIGURES(error_table,
    HS_FIGURE("signal", "{signal}", HS_LEFT | HS_CODE),
    HS_FIGURE("readings", "{readings}"),
    HS_FIGURE("RMSE before", "{rmse_before}"),
    HS_FIGURE("RMSE", "{rmse}"),
    HS_FIGURE("bias", "{bias:+}"),
    HS_FIGURE("peak error", "{peak_error:+}"),
    HS_FIGURE("at", "{peak_time_s}"),
    HS_FIGURE("CV(RMSE)", "{cv_rmse:.2f%}|none"));
// clang-format on

json_t *hs_fitted_interval(const hs_medium *medium, const json_t *setting) {
    const char *finding = hs_fact_is(setting, "finding", "at_bound") ? "at a bound" : "not determined";
    return hs_pattern_fill(medium, setting,
                           hs_fact_is(setting, "finding", "determined")
                               ? "{confidence_interval.0} to {confidence_interval.1}"
                           : hs_fact_is(setting, "finding", "confounded") ? "confounded"
                                                                          : finding);
}

/* Why a setting is not determined, and what to do about it, unless an earlier setting's advice covers it. */
static json_t *advice_on(const hs_sheet *sheet, json_t *settings, json_t *setting) {
    if (hs_fact_is(setting, "finding", "confounded") && !hs_fact_holds(setting, "covered")) {
        hs_text partners = {0};
        HS_EACH_FACT (partner, hs_fact(setting, "confounded_with")) {
            hs_text_add(&partners, "%s%s", partner_index > 0 ? " and " : "", json_string_value(partner));
            hs_json_set(hs_fact_find(settings, "path", json_string_value(partner)), "covered", json_true());
        }
        hs_json_set_text(setting, "partners", partners.data);
        free(partners.data);
        return hs_pattern_fill(
            &sheet->medium, setting,
            "The log cannot tell {path}[ from {partners}]: other combinations of their values fit it "
            "as well. Fix one of them, or measure something that only one of them changes.");
    }
    if (hs_fact_is(setting, "finding", "at_bound")) {
        return hs_pattern_fill(
            &sheet->medium, setting,
            "{path} ended at one of its bounds. Widen them, or look for something else that the "
            "scenario has wrong.");
    }
    return hs_pattern_fill(
        &sheet->medium, hs_fact_is(setting, "finding", "undetermined") ? setting : NULL,
        "Within its bounds, {path} changes what was measured by less than the errors do. Leave it "
        "out, or use a test in which it matters.");
}

static void add_fit(hs_sheet *sheet, json_t *facts, json_t *settings) {
    const bool for_page = sheet->medium.for_page;
    const unsigned tone = hs_fact_holds(facts, "conclusive") ? HS_AS_GOOD : HS_AS_UNSURE;
    json_auto_t *advice = json_array();
    hs_sheet_say(sheet, HS_BANNER, tone, facts, "{conclusive:if}Calibrated|Inconclusive");
    hs_sheet_add(sheet, HS_TERMINAL_ONLY | tone, NULL, ". ");
    hs_sheet_say(sheet, NULL, HS_PAGE_ONLY, NULL, "");
    hs_sheet_add(
        sheet, for_page ? 0 : tone, facts,
        "{conclusive:if}The log determines every setting.|{converged:if}The log does not determine every "
        "setting.|The search had not come to rest.");
    HS_EACH_FACT (setting, settings) {
        hs_json_set(setting, "interval", hs_fitted_interval(&sheet->medium, setting));
        (void)json_array_append_new(advice, advice_on(sheet, settings, setting));
    }
    if (for_page) {
        hs_sheet_rows(sheet, 0, advice);
        hs_sheet_section(sheet, "Settings", NULL, "Fitted settings");
    }
    hs_sheet_block(sheet, HS_GAP);
    hs_sheet_table(sheet, NULL, settings, setting_table);
    HS_EACH_FACT (words, for_page ? NULL : advice) {
        hs_sheet_block(sheet, HS_GAP);
        hs_sheet_block(sheet, HS_SENTENCE);
        hs_sheet_row(sheet);
        hs_sheet_put(sheet, HS_AS_UNSURE | HS_WRAP, json_incref(words));
    }
}

void hs_describe_calibration(hs_sheet *sheet, json_t *facts) {
    json_t *settings = hs_fact(facts, "settings");
    hs_describe_opening(sheet, facts, "[{settings:if}Fitted to|Compared with] {log} · heatsoak " HS_VERSION);
    if (settings != NULL) {
        add_fit(sheet, facts, settings);
    }
    HS_EACH_FACT (signal, hs_fact(facts, "signals")) {
        hs_json_set_number(
            signal, "rmse_before",
            hs_fact_number(json_array_get(hs_fact(facts, "signals_before"), signal_index), "rmse"));
    }
    hs_sheet_section(sheet, "Errors", NULL, "Model less measurement");
    hs_sheet_table(sheet, NULL, hs_fact(facts, "signals"), error_table);
    hs_sheet_drawn_section(sheet, "Overlay", "Model and measurement");
    hs_describe_warnings(sheet, facts);
    hs_describe_ending(sheet, facts);
}
