/* Several runs side by side. */
#include "present/figures/figures.h"
#include "present/figures/frame.h"
#include "present/figures/timeline.h"

/* A table with a column for each run, from the list that `describe` makes of it. A value and what follows it
 * in its row become the `notes` of one cell. */
static void add_side_by_side(hs_sheet *sheet, const char *heading, json_t *runs, hs_describer *describe) {
    json_auto_t *rows = json_object();
    HS_EACH_FACT (run, runs) {
        json_auto_t *blocks = json_array();
        hs_sheet own = {sheet->medium, .blocks = blocks};
        hs_sheet_block(&own, HS_LIST);
        describe(&own, run);
        HS_EACH_FACT (cells, hs_fact(own.block, "rows")) {
            const char *label = hs_fact_text(cells, "0.text");
            (void)json_object_update_missing_new(rows, json_pack("{s[O]}", label, hs_fact(cells, "0")));
            json_t *row = json_object_get(rows, label);
            for (size_t i = json_array_size(row); i <= json_array_size(runs); i++) {
                (void)json_array_append_new(row, json_pack("{ss sb}", "text", "-", "left", true));
            }
            (void)json_array_remove(cells, 0);
            (void)json_array_set_new(row, run_index + 1, json_pack("{sb sO}", "left", true, "notes", cells));
        }
    }
    if (json_object_size(rows) > 0) {
        hs_sheet_say(sheet, HS_HEADING, 0, NULL, heading);
        hs_sheet_say(sheet, HS_TABLE, HS_LEFT, NULL, "");
        hs_json_set_count(sheet->block, "heads", 1);
        HS_EACH_FACT (run, runs) {
            hs_json_set_count(hs_sheet_add(sheet, HS_LEFT | HS_CODE | HS_AS_STRONG, run, "{file}|"), "series",
                              run_index);
        }
    }
    HS_EACH_KEY (label, rows) {
        (void)json_array_append(hs_fact(sheet->block, "rows"), json_object_get(rows, label));
    }
}

static void add_lines(hs_sheet *sheet, unsigned flags, json_t *texts) {
    HS_EACH_FACT (text, texts) {
        hs_sheet_put(sheet, flags, json_incref(text));
    }
}

static void list_outcome(hs_sheet *sheet, json_t *run) {
    hs_sheet_say(sheet, NULL, HS_LEFT, NULL, "Verdict");
    hs_sheet_add(sheet, HS_OUTCOME, run, "{verdict}|none");
    hs_sheet_add(sheet, 0, run, "{complete:if}|(partial)");
    add_lines(sheet, HS_AS_FAINT, hs_fact(run, "reasons"));
    if (hs_sheet_say(sheet, NULL, HS_LEFT, run, "{own_title:if}Title")) {
        hs_sheet_add(sheet, 0, run, "{title}");
    }
    hs_sheet_say(sheet, NULL, HS_LEFT, run, "{overrides?:if}With");
    add_lines(sheet, HS_CODE, hs_fact(run, "overrides"));
    hs_describe_headlines(sheet, run);
}

static void list_own_assumptions(hs_sheet *sheet, json_t *run) {
    HS_EACH_FACT (item, hs_fact(run, "assumptions")) {
        if (hs_sheet_say(sheet, NULL, HS_LEFT | HS_CODE, item, "{differs:if}{path}")) {
            hs_sheet_put(sheet, 0, hs_assumed_value(sheet, item));
        }
    }
}

/* Marks the assumptions that another run lacks or has otherwise, and a title that is not the first run's. */
static void mark_differences(json_t *run, json_t *runs) {
    HS_EACH_FACT (other, runs) {
        if (!hs_fact_is(other, "title", hs_fact_text(run, "title"))) {
            hs_json_set(run, "own_title", json_true());
        }
        HS_EACH_FACT (item, hs_fact(run, "assumptions")) {
            const json_t *same =
                hs_fact_find(hs_fact(other, "assumptions"), "path", hs_fact_text(item, "path"));
            if (!hs_fact_is(same, "text", hs_fact_text(item, "text"))) {
                hs_json_set(item, "differs", json_true());
            }
        }
    }
}

void hs_describe_overlay(hs_sheet *sheet, json_t *facts) {
    json_t *runs = hs_fact(facts, "runs");
    HS_EACH_FACT (run, runs) {
        hs_json_set(run, "overlaid", json_incref(hs_fact(run, "file")));
        (void)json_array_set_new(runs, run_index, hs_facts_of(run));
    }
    HS_EACH_FACT (run, runs) {
        mark_differences(run, runs);
    }
    hs_sheet_say(sheet, HS_TITLE, 0, runs, "{0.own_title:if}Runs compared|{0.title}|Runs compared");
    hs_sheet_say(sheet, HS_SUBTITLE, 0, facts, "{runs} runs overlaid");
    add_side_by_side(sheet, NULL, runs, list_outcome);
    HS_EACH_FACT (run, runs) {
        hs_describe_warnings(sheet, run);
    }
    hs_sheet_drawn_section(sheet, "Charts", "Through the runs");
    HS_EACH_FACT (run, runs) {
        hs_describe_timeline(sheet, run);
    }
    hs_describe_assumptions(sheet, hs_fact(runs, "0"));
    add_side_by_side(sheet, "Assumed differently", runs, list_own_assumptions);
    hs_describe_sources(sheet, runs);
}
