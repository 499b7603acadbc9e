#include "present/figures/cases.h"

#include <ctype.h>
#include <string.h>

#include "base/numeric.h"

enum { MOST_SHOWN = 29 };

static bool cut_ending(char *text, const char *ending) {
    const size_t length = strlen(text) - hs_min_size(strlen(ending), strlen(text));
    const bool ends = length > 0 && strcmp(text + length, ending) == 0;
    text[ends ? length : strlen(text)] = '\0';
    return ends;
}

static hs_shown words_of(const hs_case_column *column) {
    hs_shown words = hs_show_format("%s", column->key);
    (void)cut_ending(words.text, hs_unit_of_key(NULL, column->key).ending);
    for (char *mark = words.text; !hs_column_is_input(column) && (mark = strchr(mark, '_')) != NULL;) {
        *mark = ' ';
    }
    return words;
}

/* "Lowest tank charge" for "tank charge min", and "GPU peak" for "gpu peak". */
static hs_shown spelt_out(hs_shown words) {
    static const char *const acronyms[] = {" gpu",  " it ",  " pue ", " wue ", " ere ",
                                           " ups ", " cdu ", " tue ", " itue "};
    const bool lowest = cut_ending(words.text, " min");
    words = hs_show_format(" %s%s ", lowest ? "lowest " : "", words.text);
    for (size_t i = 0; i < HS_COUNT_OF(acronyms); i++) {
        char *found = strstr(words.text, acronyms[i]);
        for (size_t k = 0; found != NULL && k < strlen(acronyms[i]); k++) {
            found[k] = (char)toupper(acronyms[i][k]);
        }
    }
    (void)cut_ending(words.text, " ");
    return hs_show_format("%c%s", toupper((unsigned char)words.text[1]), words.text + 2);
}

static json_t *result_label(const hs_case_column *column, const char *owner) {
    const hs_shown words = spelt_out(words_of(column));
    if (column->member == NULL) {
        return json_string(words.text);
    }
    if (strcmp(column->part, "sizes") != 0) { /* "loops" gives "loop" */
        return json_sprintf("%s, %.*s %s", words.text, (int)strlen(column->part) - 1, column->part, owner);
    }
    hs_shown loop = hs_show_format("%s", owner);
    const bool of_tank = cut_ending(loop.text, ".tank.volume");
    const char *name = strcmp(column->key, "hand_value") == 0 ? "By the hand formula" : words.text;
    name = strcmp(column->key, "given_value") == 0 ? "The scenario has" : name;
    name = strcmp(column->key, "value") == 0 ? "Limit" : name;
    return of_tank ? json_sprintf("%s, loop %s", strcmp(name, "Limit") == 0 ? "Tank needed" : name, loop.text)
                   : json_sprintf("%s, %s", name, column->member);
}

static const char *pattern_of(const hs_case_column *column) {
    if (column->type == HS_CELL_WHOLE) {
        return "{value:count}";
    }
    if (column->quantity == HS_DURATION && column->unit_size > 1) {
        return "{value:count} {unit}";
    }
    if (column->quantity == HS_FRACTION && !hs_column_is_input(column)) {
        return "{value:%}";
    }
    return column->quantity == HS_PLAIN ? "[{large:if}{value:count}|{value}][ {named_unit}]" : "{value}";
}

static json_t *label_of(const hs_case_column *column) {
    const bool input = hs_column_is_input(column);
    const bool as_stored = column->quantity == HS_PLAIN || column->quantity == HS_DURATION;
    const char *unit = as_stored ? column->unit : hs_quantity_unit(column->quantity);
    const char *owner = column->member != NULL ? column->member : column->part;
    if (column->member != NULL && strncmp(column->name, "sizes.loops.", strlen("sizes.loops.")) == 0) {
        owner = column->member + hs_min_size(strlen("loops."), strlen(column->member));
    }
    json_t *label = json_pack("{ss ss* ss so ss sf ss}", "name", column->name, "owner", owner, "words",
                              words_of(column).text, "label",
                              input ? json_string(column->name) : result_label(column, owner), "unit",
                              column->quantity == HS_FRACTION && !input ? "%" : unit, "size",
                              as_stored ? 1 : column->unit_size, "pattern", pattern_of(column));
    (void)json_object_update_new(
        label, json_pack("{sb sb sb sb sb}", "input", input, "asked_for", column->role == HS_ROLE_ASKED_FOR,
                         "varied", column->role < HS_ROLE_DRAW, "headline", column->role >= HS_ROLE_HEADLINE,
                         "text", hs_column_is_text(column)));
    return label;
}

json_t *hs_case_labels(const hs_case_table *table) {
    json_t *labels = json_array();
    for (size_t i = 0; i < table->column_count; i++) {
        (void)json_array_append_new(labels, label_of(&table->columns[i]));
    }
    return labels;
}

json_t *hs_case_text(const hs_sheet *sheet, const json_t *label, json_t *value) {
    if (!json_is_number(value)) {
        return json_string_length(value) > 0 ? json_incref(value) : json_string("-");
    }
    const double number = json_number_value(value) * hs_fact_number(label, "size");
    const bool is_noise = !hs_fact_holds(label, "input") && fabs(number) < 1e-6;
    const char *unit = hs_fact_text(label, "unit");
    json_auto_t *item =
        json_pack("{sf ss ss sb}", "value", is_noise ? 0 : number, "unit", unit, "named_unit",
                  sheet->medium.for_page && strcmp(unit, "1") != 0 ? unit : "", "large", number >= 1000);
    return hs_pattern_fill(&sheet->medium, item, hs_fact_text(label, "pattern"));
}

static bool is_shown(const json_t *label, json_t *cases) {
    bool has_a_value = hs_fact_is(label, "words", "value") || hs_fact_holds(label, "asked_for");
    HS_EACH_FACT (item, cases) {
        has_a_value = has_a_value || hs_is_unlimited(item, hs_fact_text(label, "name")) ||
                      json_number_value(json_object_get(item, hs_fact_text(label, "name"))) != 0;
    }
    return hs_fact_holds(label, "varied") || (hs_fact_holds(label, "headline") && has_a_value);
}

/* `verdict` is empty for a row of owners. */
static void add_headings(hs_sheet *sheet, json_t *columns, const char *verdict, const char *pattern) {
    hs_sheet_say(sheet, NULL, HS_AS_FAINT, NULL, *verdict != '\0' ? "case" : "");
    hs_sheet_add(sheet, HS_AS_FAINT | HS_LEFT, NULL, verdict);
    HS_EACH_FACT (label, columns) {
        const bool is_path = sheet->medium.for_page && strchr(hs_fact_text(label, "label"), '.') != NULL &&
                             hs_fact_holds(label, "input");
        hs_sheet_add(sheet,
                     HS_AS_FAINT | (hs_fact_holds(label, "text") ? HS_LEFT : 0) | (is_path ? HS_CODE : 0),
                     label, pattern);
    }
    hs_sheet_add(sheet, HS_AS_FAINT, NULL, "");
    hs_json_set_count(sheet->block, "heads", json_array_size(hs_fact(sheet->block, "rows")));
}

void hs_name_faults(json_t *item) {
    hs_json_set(item, "out",
                json_incref(hs_fact_is(item, "maintenance", "none") ? NULL : hs_fact(item, "maintenance")));
    const bool only_out = hs_fact_is(item, "failure", "none") && hs_fact_text(item, "out")[0] != '\0';
    hs_json_set(item, "failed", json_incref(only_out ? NULL : hs_fact(item, "failure")));
}

void hs_describe_cases(hs_sheet *sheet, json_t *labels, json_t *cases, size_t most) {
    const bool for_page = sheet->medium.for_page;
    const bool led = for_page && hs_fact(cases, "0.alike") != NULL;
    json_auto_t *columns = json_array();
    bool has_owners = false;
    bool as_given = false;
    HS_EACH_FACT (item, cases) {
        as_given = as_given || hs_look_of(hs_fact_text(item, "given_verdict"))->tone != 0;
    }
    HS_EACH_FACT (label, labels) {
        if (json_array_size(columns) < MOST_SHOWN && is_shown(label, cases) &&
            !(led && (hs_fact_is(label, "name", "failure") || hs_fact_is(label, "name", "maintenance")))) {
            (void)json_array_append(columns, label);
            has_owners = has_owners || hs_fact(label, "owner") != NULL;
        }
    }
    hs_sheet_block(sheet, HS_TABLE);
    if (has_owners && !for_page) {
        add_headings(sheet, columns, "", "{owner}|");
    }
    add_headings(sheet, columns, as_given ? "as given" : "verdict", for_page ? "{label}|" : "{words}|");
    for (size_t i = 0; i < hs_min_size(json_array_size(cases), most); i++) {
        json_t *item = json_array_get(cases, i);
        if (led) { /* the words get a row of their own, since the figures can fill a page's width */
            hs_json_set_count(item, "place", i + 1);
            hs_name_faults(item);
            hs_sheet_say(sheet, NULL, HS_LEAD, item, "{place}. " HS_FAULTS "[ and {alike?} alike]");
            hs_sheet_add(sheet, HS_AS_FAINT, item,
                         "The IT load lost its power at {first_power_loss_s}.|{reasons.0}");
        }
        hs_sheet_say(sheet, NULL, HS_AS_FAINT | HS_OPENS, item, "{case:.0f}|");
        hs_sheet_add(sheet, HS_LEFT | HS_OUTCOME, item,
                     as_given ? "{given_verdict}|{status}|none" : "{verdict}|{status}|none");
        HS_EACH_FACT (label, columns) {
            const char *name = hs_fact_text(label, "name");
            hs_sheet_put(sheet, hs_fact_holds(label, "text") ? HS_LEFT | HS_CODE : 0,
                         hs_is_unlimited(item, name)
                             ? json_string("unlimited")
                             : hs_case_text(sheet, label, json_object_get(item, name)));
        }
        hs_sheet_add(sheet, HS_AS_FAINT | (for_page ? HS_LEFT : 0), item,
                     for_page ? "{reason}|" : "+{alike?} alike|");
    }
}
