#include "present/figures/frame.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void hs_describe_opening(hs_sheet *sheet, json_t *facts, const char *subtitle) {
    hs_sheet_say(sheet, HS_TITLE, HS_AS_STRONG | HS_WRAP, facts, "{title}|{file}");
    hs_sheet_say(sheet, HS_SUBTITLE, 0, facts, subtitle);
    hs_sheet_say(sheet, HS_SENTENCE, 0, facts, "{overrides?:if}With ");
    HS_EACH_FACT (override, hs_fact(facts, "overrides")) {
        hs_sheet_put(sheet, 0, json_string(override_index > 0 ? ", " : ""));
        hs_sheet_put(sheet, HS_CODE, json_incref(override));
    }
    if (json_is_false(hs_fact(facts, "complete"))) {
        hs_sheet_say(sheet, HS_BANNER, HS_PAGE_ONLY | HS_AS_UNSURE, NULL, "Partial");
        hs_sheet_say(sheet, NULL, HS_PAGE_ONLY, NULL,
                     "The work was stopped early. This is what it had reached.");
    }
}

void hs_describe_untried(hs_sheet *sheet, json_t *facts, const char *kind, const char *how) {
    bool may_matter = hs_fact(facts, "assumptions") == NULL; /* only a result file lists them */
    HS_EACH_FACT (item, hs_fact(facts, "assumptions")) {
        may_matter = may_matter || json_is_number(hs_fact(item, "typical"));
    }
    json_auto_t *item = json_pack("{ss sb}", "how", how, "matters", may_matter);
    hs_sheet_say(
        sheet, kind, HS_AS_UNSURE | HS_WRAP, item,
        "{matters:if}No pass here was tried with typical values in place of best-case defaults; {how}.");
}

void hs_describe_verdict(hs_sheet *sheet, json_t *facts, const char *word, const char *all_is_well) {
    const hs_outcome_look *look = hs_look_of(hs_fact_text(facts, "verdict"));
    const unsigned tone = look->tone != 0 ? look->tone : HS_AS_STRONG;
    const bool passed = look->tone == HS_AS_GOOD && hs_fact(facts, "reasons.0") == NULL;
    hs_sheet_say(sheet, HS_BANNER, tone, NULL, sheet->medium.for_page ? look->sign : look->headline);
    hs_sheet_add(sheet, tone | HS_TERMINAL_ONLY, facts, "{complete:if}| (the run was stopped early)");
    hs_sheet_put(sheet, HS_PAGE_ONLY, json_sprintf(" %s", word != NULL ? word : look->word));
    hs_sheet_say(sheet, NULL, HS_PAGE_ONLY, NULL, look->tone == 0 ? look->headline : NULL);
    hs_sheet_say(sheet, NULL, HS_PAGE_ONLY, NULL, passed ? all_is_well : NULL);
    hs_sheet_rows(sheet, 0, hs_fact(facts, "reasons"));
    hs_describe_requirements(sheet, facts);
    const bool tried =
        hs_describe_overturnings(sheet, facts, true) ||
        hs_sheet_say(
            sheet, NULL, HS_AS_FAINT, facts,
            "It holds with typical values too, in place of {typical_values_tried?:#best-case default}.");
    if (!tried && look->tone == HS_AS_GOOD && sheet->medium.for_page && hs_fact(facts, "months") == NULL) {
        hs_describe_untried(sheet, facts, NULL, "a full `run` does that");
    }
}

static const char *key_of(const json_t *overturning) {
    const char *dot = strrchr(hs_fact_text(overturning, "path"), '.');
    return dot != NULL ? dot : "";
}

/* Like settings were changed in one run, so they share a row and its reason. */
static void add_overturnings(hs_sheet *sheet, json_t *list, bool with_reasons) {
    hs_text row = {0};
    HS_EACH_FACT (one, list) {
        const json_t *next = json_array_get(list, one_index + 1);
        json_auto_t *change = hs_pattern_fill(&sheet->medium, one,
                                              hs_fact_is(one, "unit", "1") ? "{path:code} = {value}|"
                                                                           : "{path:code} = {typical}|");
        hs_text_add(&row, "%s%s", row.length > 0 ? ", " : "",
                    change != NULL ? json_string_value(change) : "");
        if (next == NULL || (with_reasons && (strcmp(key_of(one), key_of(next)) != 0 ||
                                              !hs_fact_is(next, "reason", hs_fact_text(one, "reason"))))) {
            hs_sheet_row(sheet);
            hs_sheet_put(sheet, 0,
                         json_sprintf("%.*s.%s%s", (int)row.length, row.data, with_reasons ? " " : "",
                                      with_reasons ? hs_fact_text(one, "reason") : ""));
            row.length = 0;
        }
    }
    free(row.data);
}

bool hs_describe_overturnings(hs_sheet *sheet, json_t *facts, bool with_reasons) {
    if (!hs_sheet_say(sheet, HS_BANNER, HS_AS_UNSURE, facts,
                      sheet->medium.for_page
                          ? "{overturned_by?:if}! Overturned|{overturned_together:if}! Overturned"
                          : "{overturned_by?:if}OVERTURNED by typical values|"
                            "{overturned_together:if}OVERTURNED by typical values")) {
        return false;
    }
    add_overturnings(sheet, hs_fact(facts, "overturned_by"), with_reasons);
    hs_sheet_say(sheet, NULL, 0, hs_fact(facts, "overturned_by.0") == NULL ? facts : NULL,
                 "By none alone, but by all {typical_values_tried} together. {overturned_together}");
    hs_sheet_say(sheet, NULL, HS_AS_FAINT, facts,
                 "[{overturned_by?:if}These are typical values, where the scenario leaves a best "
                 "case|`heatsoak check` "
                 "lists the best cases that the scenario leaves]. State what the plant has.");
    return true;
}

json_t *hs_requirements_text(const hs_sheet *sheet, const json_t *facts) {
    return hs_pattern_fill(
        &sheet->medium, hs_fact(facts, "plant.require"),
        "Required: [; {supply_limit:if}each loop's supply stays within its limit]"
        "[; {room_limit:if}the room stays within its limit]"
        "[; {rack_limits:if}each rack's coolant stays within its limits]"
        "[; {no_throttle:if}no GPU throttles][; {no_shutdown:if}no GPU shuts down]"
        "[; no die passes {gpu_limit_C}][; no supply or room warms faster than {rise_rate_K_s}]"
        "[; each loop is ready for another loss of cooling within {ready_within_s}]"
        "[; each pod's supply stays within {pod_supply_band_K} of its set point].");
}

void hs_describe_requirements(hs_sheet *sheet, json_t *facts) {
    json_auto_t *item = json_pack("{so*}", "required", hs_requirements_text(sheet, facts));
    hs_sheet_say(sheet, NULL, HS_PAGE_ONLY | HS_AS_FAINT, item, "{required}");
}

void hs_describe_warnings(hs_sheet *sheet, json_t *facts) {
    const bool shown = hs_sheet_say(sheet, HS_BANNER, HS_PAGE_ONLY | HS_AS_UNSURE, facts,
                                    "{warnings?:if}Warnings[ in {overlaid}]");
    HS_EACH_FACT (warning, shown ? hs_fact(facts, "warnings") : NULL) {
        const char *text = json_string_length(warning) > 0 ? json_string_value(warning) : " ";
        const size_t word = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789");
        const bool starts_with_a_word = word > 0 && text[word] == ' '; /* and not with a path */
        hs_sheet_row(sheet);
        hs_sheet_put(sheet, 0,
                     starts_with_a_word ? json_sprintf("%c%s", toupper(*text), text + 1) : json_string(text));
        hs_sheet_add(sheet, 0, NULL, starts_with_a_word && text[strlen(text) - 1] != '.' ? "." : "");
    }
}

static void add_assumption(hs_sheet *sheet, json_t *item) {
    const char *path = hs_fact_text(item, "path");
    const char *dot = strrchr(path, '.');
    hs_sheet_row(sheet);
    hs_sheet_put(sheet, HS_CODE,
                 dot != NULL ? json_stringn(path, (size_t)(dot - path)) : json_string("scenario"));
    hs_sheet_put(sheet, HS_CODE, json_string(dot != NULL ? dot + 1 : path));
    hs_sheet_put(sheet, 0, hs_assumed_value(sheet, item));
    json_t *typical =
        hs_sheet_add(sheet, HS_AS_FAINT, item,
                     hs_fact_is(item, "unit", "1") ? "typically {typical:.3g}" : "typically {typical}");
    if (typical != NULL) {
        hs_json_set_text(typical, "flag", "best case: ");
        return;
    }
    json_t *basis = hs_sheet_add(sheet, HS_AS_FAINT, item,
                                 hs_fact_is(item, "source", "preset")    ? "[{basis}|set] in preset[ {from}]"
                                 : hs_fact_is(item, "source", "default") ? "{basis}|default"
                                                                         : "{from}|");
    hs_json_set_text(basis, "flag", hs_fact_is(item, "source", "auto-sized") ? "auto-sized: " : NULL);
}

json_t *hs_assumed_value(const hs_sheet *sheet, const json_t *assumption) {
    const char *text = hs_fact_text(assumption, "text");
    const size_t quoted = text[0] == '"' && text[1] != '\0';
    return isnan(hs_fact_number(assumption, "value")) || hs_fact_is(assumption, "unit", "1")
               ? json_stringn(text + quoted, strlen(text) - 2 * quoted)
               : hs_pattern_fill(&sheet->medium, assumption, "{value}");
}

void hs_describe_assumptions(hs_sheet *sheet, json_t *facts) {
    hs_sheet_section(sheet, "Assumptions", NULL, "What was assumed");
    hs_sheet_say(sheet, HS_NOTE, 0, facts,
                 "[{assumptions?:if}The scenario does not give these values. Check them against the real "
                 "equipment before relying on the result.|The scenario gives every value that matters.] "
                 "`heatsoak reference settings` explains each name.");
    hs_sheet_block(sheet, HS_GROUPS);
    HS_EACH_FACT (item, hs_fact(facts, "assumptions")) {
        const bool is_swept =
            hs_fact_find(hs_fact(facts, "inputs"), "column", hs_fact_text(item, "path")) != NULL;
        if (!is_swept && !hs_fact_holds(item, "differs")) { /* between overlaid runs */
            add_assumption(sheet, item);
        }
    }
}

static void add_origin(hs_sheet *sheet, json_t *facts) {
    HS_FIGURES(files, HS_FIGURE("input", "{input_path}", HS_LEFT | HS_CODE),
               HS_FIGURE("SHA-256", "{input_sha256}", HS_LEFT | HS_CODE));
    hs_sheet_say(sheet, HS_SENTENCE, HS_CODE, facts, "{file}|");
    hs_sheet_add(sheet, 0, facts, "[{file:if} was|This was] computed by heatsoak {version}.");
    if (hs_sheet_add(sheet, 0, facts,
                     " " HS_SOLVER_WORK
                     "| The largest energy residual is {columns.energy_residual.most:.0e}")) {
        hs_sheet_add(sheet, 0, NULL,
                     ": heat in, less heat out and the change in stored heat, as a share of heat in.");
    }
    hs_sheet_table(sheet, NULL, hs_fact(facts, "files"), files);
}

void hs_describe_sources(hs_sheet *sheet, json_t *results) {
    json_auto_t *not_modelled = json_pack(
        "[sssss]", "Boiling, freezing and two-phase cooling.", "Water hammer and the inertia of flow.",
        "Airflow within the room, and heat loss from pipes.",
        "The loss of coolant in a leak, beyond draining the reservoir.",
        "The overshoot of a controller that is given no gain, which is taken as ideal.");
    hs_sheet_section(sheet, "Limits", NULL, "What is not modelled");
    hs_sheet_block(sheet, HS_BULLETS);
    hs_sheet_rows(sheet, 0, not_modelled);
    hs_sheet_section(sheet, "Source", NULL, "Where this came from");
    HS_EACH_FACT (result, results) {
        add_origin(sheet, result);
    }
    hs_sheet_drawing(sheet, "Scenarios");
}

void hs_describe_ending(hs_sheet *sheet, json_t *facts) {
    if (sheet->medium.for_page) {
        json_auto_t *alone = json_pack("[O]", facts);
        hs_describe_assumptions(sheet, facts);
        hs_describe_sources(sheet, alone);
    }
}
