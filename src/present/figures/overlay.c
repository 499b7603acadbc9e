/* Several runs side by side. */
#include "present/figures/figures.h"
#include "present/figures/frame.h"
#include "present/figures/timeline.h"

/* The row with this label. One that no earlier run had goes in at `*next`, after the row before it. */
static json_t *find_row(json_t *rows, json_t *label, size_t *next) {
    HS_EACH_FACT (row, rows) {
        if (hs_fact_is(row, "0.text", hs_fact_text(label, "text"))) {
            *next = row_index + 1;
            return row;
        }
    }
    (void)json_array_insert_new(rows, *next, json_pack("[O]", label));
    return json_array_get(rows, (*next)++);
}

/* A table with a column for each run, from the list that `describe` makes of it. A value and what follows it
 * in its row become the `notes` of one cell. */
static void add_side_by_side(hs_sheet *sheet, const char *heading, json_t *runs, hs_describer *describe) {
    json_auto_t *rows = json_array();
    HS_EACH_FACT (run, runs) {
        json_auto_t *blocks = json_array();
        hs_sheet own = {sheet->medium, .blocks = blocks};
        hs_sheet_block(&own, HS_LIST);
        describe(&own, run);
        size_t next = 0;
        HS_EACH_FACT (cells, hs_fact(own.block, "rows")) {
            json_t *row = find_row(rows, hs_fact(cells, "0"), &next);
            for (size_t i = json_array_size(row); i <= json_array_size(runs); i++) {
                (void)json_array_append_new(row, json_pack("{ss sb}", "text", "-", "left", true));
            }
            (void)json_array_remove(cells, 0);
            (void)json_array_set_new(row, run_index + 1, json_pack("{sb sO}", "left", true, "notes", cells));
        }
    }
    if (json_array_size(rows) > 0) {
        hs_sheet_say(sheet, HS_HEADING, 0, NULL, heading);
        hs_sheet_say(sheet, HS_TABLE, HS_LEFT, NULL, "");
        hs_json_set_count(sheet->block, "heads", 1);
        HS_EACH_FACT (run, runs) {
            hs_json_set_count(hs_sheet_add(sheet, HS_LEFT | HS_CODE | HS_AS_STRONG, run, "{file}|"), "series",
                              run_index);
        }
    }
    (void)json_array_extend(hs_fact(sheet->block, "rows"), rows);
}

static void add_lines(hs_sheet *sheet, unsigned flags, json_t *texts) {
    HS_EACH_FACT (text, texts) {
        hs_sheet_put(sheet, flags, json_incref(text));
    }
}

/* What the run's own page says of its typical values, as further notes. */
static void add_typical_values(hs_sheet *sheet, json_t *run) {
    json_auto_t *blocks = json_array();
    hs_sheet own = {sheet->medium, .blocks = blocks};
    if (!hs_describe_overturnings(&own, run, true) && hs_fact_is(run, "verdict", "pass") &&
        !(hs_fact_number(run, "typical_values_tried") > 0)) {
        hs_describe_untried(&own, run, HS_BANNER, "a full `run` does that");
    }
    HS_EACH_FACT (row, hs_fact(own.block, "rows")) {
        (void)json_array_extend(sheet->row, row);
    }
}

static void list_outcome(hs_sheet *sheet, json_t *run) {
    hs_sheet_say(sheet, NULL, HS_LEFT, NULL, "Verdict");
    hs_sheet_add(sheet, HS_OUTCOME, run, "{verdict}|none");
    hs_sheet_add(sheet, 0, run, "{complete:if}|(partial)");
    add_lines(sheet, HS_AS_FAINT, hs_fact(run, "reasons"));
    hs_sheet_put(sheet, HS_AS_FAINT, hs_requirements_text(sheet, run));
    add_typical_values(sheet, run);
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
