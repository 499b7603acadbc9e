#include "present/figures/facts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *hs_fact(const json_t *item, const char *path) {
    const size_t length = strcspn(path, ".");
    json_t *found = json_is_array(item) ? json_array_get(item, strtoul(path, NULL, 10))
                                        : json_object_getn(item, path, length);
    return path[length] == '.' ? hs_fact(found, path + length + 1) : found;
}

double hs_fact_number(const json_t *item, const char *path) {
    const json_t *found = hs_fact(item, path);
    const double length = json_is_array(found) ? (double)json_array_size(found) : NAN;
    return json_is_number(found) ? json_number_value(found) : length;
}

const char *hs_fact_text(const json_t *item, const char *path) {
    const char *text = json_string_value(hs_fact(item, path));
    return text != NULL ? text : "";
}

bool hs_fact_holds(const json_t *item, const char *path) {
    return json_is_true(hs_fact(item, path));
}

bool hs_fact_is(const json_t *item, const char *path, const char *text) {
    return strcmp(hs_fact_text(item, path), text) == 0;
}

json_t *hs_fact_find(const json_t *items, const char *path, const char *text) {
    size_t i = 0;
    while (i < json_array_size(items) && !hs_fact_is(json_array_get(items, i), path, text)) {
        i++;
    }
    return json_array_get(items, i);
}

json_t *hs_fact_least(const json_t *items, const char *path) {
    json_t *least = NULL;
    for (size_t i = 0; i < json_array_size(items); i++) {
        const double value = hs_fact_number(json_array_get(items, i), path);
        least = isnan(value) || value >= hs_fact_number(least, path) ? least : json_array_get(items, i);
    }
    return least;
}

json_t *hs_facts_above_zero(const json_t *items, const char *path) {
    json_t *chosen = json_array();
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *item = json_array_get(items, i);
        (void)json_array_append(chosen, hs_fact_number(item, path) > 0 ? item : NULL);
    }
    return chosen;
}

static void list_by_name(json_t *facts, const char *part) {
    json_t *list = json_array();
    HS_EACH_KEY (name, hs_fact(facts, part)) {
        json_t *item = json_object_get(hs_fact(facts, part), name);
        hs_json_set_text(item, "name", name);
        (void)json_object_update_missing(item,
                                         hs_fact_find(hs_fact(hs_fact(facts, "plant"), part), "name", name));
        (void)json_array_append(list, item);
    }
    hs_json_set(facts, part, list);
}

json_t *hs_facts_of(const json_t *result) {
    json_t *facts = json_deep_copy(result);
    (void)json_object_update_missing(facts, hs_fact(facts, "summary"));
    (void)json_object_update(hs_fact(facts, "loops"), hs_fact(facts, "plants"));
    for (const char *const *part = (const char *const[]){"loops", "pods", "jobs", "sizes", NULL};
         *part != NULL; part++) {
        list_by_name(facts, *part);
    }
    return facts;
}

static void convert(json_t *item, bool is_message, hs_unit_system units) {
    if (is_message && json_is_string(item)) {
        hs_text text = {0};
        hs_text_add_in_units(&text, json_string_value(item), units);
        (void)json_string_set(item, text.cut ? NULL : text.data);
        free(text.data);
    }
    HS_EACH_FACT (member, item) {
        convert(member, is_message, units);
    }
    HS_EACH_KEY (key, item) {
        convert(json_object_get(item, key),
                strstr(key, "reason") != NULL || strcmp(key, "warnings") == 0 ||
                    strcmp(key, "overturned_together") == 0 || strcmp(key, "change") == 0,
                units);
    }
}

void hs_facts_convert_messages(json_t *facts, hs_unit_system units) {
    convert(units != HS_UNITS_SI ? facts : NULL, false, units);
}
