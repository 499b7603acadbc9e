/* Suggested gains. */
#include <math.h>

#include "present/figures/figures.h"
#include "study/edit.h"

// clang-format off
HS_FIGURES(tuning_table,
    HS_FIGURE("", "{path}", HS_LEFT | HS_CODE),
    HS_FIGURE("gain", "{gain_text}|idle"),
    HS_FIGURE("integral_time", "{integral_time_s}"),
    HS_FIGURE("feed_forward", "{feed_forward:amount}"),
    HS_FIGURE("may hunt above", "{ultimate_gain_text}"),
    HS_FIGURE("lag", "{lag_s}"),
    HS_FIGURE("delay", "{delay_s}"));
// clang-format on

static void write_gain(const hs_sheet *sheet, json_t *controller, const char *key, const char *text_key) {
    const double gain = hs_fact_number(controller, key);
    const hs_quantity quantity = hs_fact_is(controller, "gain_unit", "1") ? HS_PLAIN : HS_PER_KELVIN;
    hs_json_set_text(controller, text_key,
                     isnan(gain) ? NULL
                                 : hs_show(quantity, hs_round_figures(gain, 2), sheet->medium.units).text);
}

void hs_describe_tuning(hs_sheet *sheet, json_t *facts) {
    HS_EACH_FACT (controller, hs_fact(facts, "controllers")) {
        write_gain(sheet, controller, "gain", "gain_text");
        write_gain(sheet, controller, "ultimate_gain", "ultimate_gain_text");
    }
    hs_sheet_say(sheet, HS_TITLE, 0, facts, "{title}");
    const bool any =
        hs_sheet_table(sheet, "Suggested settings", hs_fact(facts, "controllers"), tuning_table) != NULL;
    hs_sheet_block(sheet, HS_GAP);
    hs_sheet_say(sheet, HS_SENTENCE, HS_WRAP, NULL,
                 any ? "They are for the steepest part of each travel, at full load. Each controller is "
                       "taken alone, so try them together in a run."
                     : "Nothing in the scenario holds a set point.");
}
