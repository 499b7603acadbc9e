#include "present/figures/sheet.h"

#include <assert.h>
#include <string.h>

#include "base/numeric.h"

enum { MOST_COLUMNS = 31 };

json_t *hs_sheet_make(hs_describer *describe, const json_t *result, hs_medium medium) {
    hs_sheet sheet = {.medium = medium, .blocks = json_array()};
    json_auto_t *facts = hs_facts_of(result);
    hs_facts_convert_messages(facts, medium.units);
    describe(&sheet, facts);
    return sheet.blocks;
}

json_t *hs_sheets_for_page(hs_describer *describe, const json_t *result) {
    return json_pack("{so so}", "si",
                     hs_sheet_make(describe, result, (hs_medium){HS_UNITS_SI, .for_page = true}), "us",
                     hs_sheet_make(describe, result, (hs_medium){HS_UNITS_US, .for_page = true}));
}

/* Returns what it took, or NULL when memory has run out. */
static json_t *append(json_t *list, json_t *taken) {
    return json_array_append_new(list, taken) == 0 ? taken : NULL;
}

json_t *hs_sheet_block(hs_sheet *sheet, const char *kind) {
    sheet->row = NULL;
    sheet->block = append(sheet->blocks, json_pack("{ss s[]}", "kind", kind, "rows"));
    return sheet->block;
}

void hs_sheet_row(hs_sheet *sheet) {
    sheet->row = append(hs_fact(sheet->block, "rows"), json_array());
}

const hs_outcome_look *hs_look_of(const char *name) {
    static const hs_outcome_look outcomes[] = {
        {"pass", HS_AS_GOOD, "✓", "Pass", "PASS"},
        {"fail", HS_AS_BAD, "✕", "Fail", "FAIL"},
        {"inconclusive", HS_AS_UNSURE, "?", "Inconclusive", "INCONCLUSIVE"},
        {"invalid", HS_AS_UNSURE, "!", "Invalid", "INVALID"},
        {"unfinished", HS_AS_UNSURE, "…", "Unfinished", "UNFINISHED"},
        {"none", 0, "·", "No verdict", "No verdict: the scenario has no requirements under `require`"}};
    const hs_outcome_look *found = outcomes;
    while (found + 1 < outcomes + HS_COUNT_OF(outcomes) && strcmp(found->name, name) != 0) {
        found++;
    }
    return found;
}

static bool is_for(const hs_sheet *sheet, unsigned flags) {
    return (flags & (sheet->medium.for_page ? HS_TERMINAL_ONLY : HS_PAGE_ONLY)) == 0;
}

json_t *hs_sheet_put(hs_sheet *sheet, unsigned flags, json_t *text) {
    static const char *const names[] = {"strong", "faint", "good", "unsure", "bad",
                                        "left",   "code",  "wrap", "minor",  "lead"};
    if (!is_for(sheet, flags)) {
        json_decref(text);
        return NULL;
    }
    if ((flags & HS_OUTCOME) != 0 && json_string_length(text) > 0) {
        const hs_outcome_look *look = hs_look_of(json_string_value(text));
        flags |= look->tone;
        if (sheet->medium.for_page) {
            json_decref(text);
            text = json_sprintf("%s\u00a0%s", look->sign, look->word);
        }
    }
    json_t *cell = append(sheet->row, json_pack("{so}", "text", text));
    hs_json_set((flags & HS_OPENS) != 0 ? cell : NULL, "opens", json_true());
    for (size_t bit = 0; bit < HS_COUNT_OF(names); bit++) {
        if ((flags & 1U << bit) != 0) {
            const bool is_tone = 1U << bit <= HS_AS_BAD;
            hs_json_set(cell, is_tone ? "tone" : names[bit], is_tone ? json_string(names[bit]) : json_true());
        }
    }
    return cell;
}

json_t *hs_sheet_add(hs_sheet *sheet, unsigned flags, const json_t *item, const char *pattern) {
    return hs_sheet_put(sheet, flags, hs_pattern_fill(&sheet->medium, item, pattern));
}

static bool has_values(const hs_sheet *sheet, const json_t *item, const char *pattern) {
    json_auto_t *text = pattern != NULL ? hs_pattern_fill(&sheet->medium, item, pattern) : NULL;
    return text != NULL;
}

bool hs_sheet_say(hs_sheet *sheet, const char *kind, unsigned flags, const json_t *item,
                  const char *pattern) {
    if (!is_for(sheet, flags) || !has_values(sheet, item, pattern)) {
        return false;
    }
    if (kind != NULL) {
        hs_sheet_block(sheet, kind);
    }
    hs_sheet_row(sheet);
    return hs_sheet_add(sheet, flags, item, pattern) != NULL;
}

void hs_sheet_rows(hs_sheet *sheet, unsigned flags, json_t *texts) {
    HS_EACH_FACT (text, texts) {
        hs_sheet_row(sheet);
        hs_sheet_put(sheet, flags, json_incref(text));
    }
}

void hs_sheet_section(hs_sheet *sheet, const char *name, const json_t *item, const char *heading) {
    hs_sheet_say(sheet, HS_SECTION, 0, item, heading);
    hs_json_set_text(sheet->block, "name", name);
}

void hs_sheet_note(hs_sheet *sheet, const char *words) {
    hs_sheet_say(sheet, HS_NOTE, 0, NULL, words);
}

json_t *hs_sheet_drawing(hs_sheet *sheet, const char *name) {
    hs_json_set_text(hs_sheet_block(sheet, HS_DRAWING), "name", name);
    return sheet->block;
}

json_t *hs_sheet_drawn_section(hs_sheet *sheet, const char *name, const char *heading) {
    if (sheet->medium.for_page) {
        hs_sheet_section(sheet, name, NULL, heading);
    }
    return hs_sheet_drawing(sheet, name);
}

static double number_of(const hs_figure *figure, const json_t *item) {
    return hs_figure_number(item, hs_pattern_key(figure->value).text);
}

static bool applies(const hs_sheet *sheet, const hs_figure *figure, const json_t *item) {
    return is_for(sheet, figure->flags) && has_values(sheet, item, figure->value) &&
           !((figure->flags & HS_NONZERO) != 0 && fabs(number_of(figure, item)) < 1e-6);
}

static void add_value(hs_sheet *sheet, const hs_figure *figure, const json_t *item) {
    const bool bad = has_values(sheet, item, figure->alarm) ||
                     ((figure->flags & HS_MARGIN) != 0 && number_of(figure, item) < 0);
    const unsigned flags = figure->flags | (bad ? HS_AS_BAD : 0) |
                           (has_values(sheet, item, figure->caution) ? HS_AS_UNSURE : 0) |
                           (hs_fact_holds(item, "is_total") ? HS_AS_STRONG : 0);
    json_t *cell = hs_sheet_add(sheet, flags, item, figure->value);
    if ((flags & HS_BAR) != 0) {
        hs_json_set(cell, "bar",
                    json_pack("[ff]", json_number_value(hs_fact(item, "bar_from")), number_of(figure, item)));
    }
}

static bool is_filled(const hs_sheet *sheet, const hs_figure *column, json_t *items) {
    bool filled = false;
    HS_EACH_FACT (item, items) {
        filled = filled || (applies(sheet, column, item) &&
                            !((column->flags & HS_BLANK) != 0 && number_of(column, item) == 0));
    }
    return filled;
}

/* The headings if there is no item. */
static void add_row(hs_sheet *sheet, const hs_figure *columns, const bool *filled, const json_t *item) {
    hs_sheet_row(sheet);
    for (size_t i = 0; columns[i].label != NULL; i++) {
        const unsigned flags = columns[i].flags;
        const bool blank = (flags & (HS_BLANK | HS_BAR)) != 0;
        if (!filled[i] &&
            (sheet->medium.for_page || (flags & HS_PAGE_ONLY) != 0 || (flags & (HS_KEPT | HS_BLANK)) == 0)) {
            continue;
        }
        if (item == NULL) {
            hs_sheet_add(sheet, HS_AS_FAINT | (flags & HS_LEFT), NULL,
                         filled[i] || !blank ? columns[i].label : "");
        } else if (filled[i] && applies(sheet, &columns[i], item)) {
            add_value(sheet, &columns[i], item);
        } else {
            hs_sheet_add(sheet, HS_AS_FAINT | (flags & HS_LEFT), NULL, blank ? "" : "-");
        }
    }
}

json_t *hs_sheet_table(hs_sheet *sheet, const char *heading, json_t *items, const hs_figure *columns) {
    bool filled[MOST_COLUMNS] = {false};
    bool labelled = false;
    for (size_t i = 0; columns[i].label != NULL; i++) {
        assert(i < MOST_COLUMNS);
        filled[i] = is_filled(sheet, &columns[i], items);
        labelled = labelled || (filled[i] && columns[i].label[0] != '\0');
    }
    json_t *table = NULL;
    HS_EACH_FACT (item, items) {
        const hs_figure *first = columns + 1;
        while (first->label != NULL && !applies(sheet, first, item)) {
            first++;
        }
        if (first->label != NULL && table == NULL) {
            hs_sheet_say(sheet, HS_HEADING, 0, NULL, heading);
            table = hs_sheet_block(sheet, HS_TABLE);
            hs_json_set_count(table, "heads", labelled);
            if (labelled) {
                add_row(sheet, columns, filled, NULL);
            }
        }
        if (first->label != NULL) {
            add_row(sheet, columns, filled, item);
        }
    }
    return table;
}

void hs_sheet_list(hs_sheet *sheet, const json_t *item, const hs_figure *figures) {
    for (const hs_figure *figure = figures; figure->label != NULL; figure++) {
        const json_t *one =
            json_is_array(item) ? hs_fact_least(item, hs_pattern_key(figure->value).text) : item;
        if (applies(sheet, figure, one) &&
            hs_sheet_say(sheet, hs_fact_is(sheet->block, "kind", HS_LIST) ? NULL : HS_LIST, HS_LEFT, one,
                         figure->label)) {
            add_value(sheet, figure, one);
            /* A remark that is a whole sentence is not played down. */
            json_t *remark =
                hs_pattern_fill(&sheet->medium, one, figure->remark != NULL ? figure->remark : "");
            const size_t length = json_string_length(remark);
            const bool is_sentence = length > 0 && json_string_value(remark)[length - 1] == '.';
            hs_sheet_put(sheet, HS_LEFT | (is_sentence ? 0 : HS_AS_FAINT),
                         remark != NULL ? remark : json_string(""));
        }
    }
}
