/* Reading the JSON that figures are taken from. It may come from an older or a damaged result file, so
   whatever is missing, or of the wrong type, reads as no value. A path is keys or indices joined by dots. */
#ifndef HS_PRESENT_FIGURES_FACTS_H
#define HS_PRESENT_FIGURES_FACTS_H

#include <stdbool.h>

#include "base/units.h"
#include "io/json/json.h"

/* A copy of `result` with the keys of its `summary` at the top. The named parts of the summary become lists
   whose items have a `name`, plants join `loops`, and each loop and pod also has its keys from `plant`. */
json_t *hs_facts_of(const json_t *result);

/* Rewrites every reason and warning among the facts in these units. */
void hs_facts_convert_messages(json_t *facts, hs_unit_system units);

json_t *hs_fact(const json_t *item, const char *path);          /* NULL for no value */
double hs_fact_number(const json_t *item, const char *path);    /* NaN; of a list, its length */
const char *hs_fact_text(const json_t *item, const char *path); /* "" */
bool hs_fact_holds(const json_t *item, const char *path);       /* false */
bool hs_fact_is(const json_t *item, const char *path, const char *text);

/* The first item whose `path` is that text, or whose `path` is least; NULL if there is none. */
json_t *hs_fact_find(const json_t *items, const char *path, const char *text);
json_t *hs_fact_least(const json_t *items, const char *path);

/* A new list of the items whose `path` is above zero. */
json_t *hs_facts_above_zero(const json_t *items, const char *path);

/* Loops that declare their own variables. The first also declares ITEM_index. */
// clang-format off
#define HS_EACH_FACT(item, items) \
    for (json_t *item##_list = (items), *(item) = NULL; item##_list != NULL; item##_list = NULL) \
        for (size_t item##_index = 0; ((item) = json_array_get(item##_list, item##_index)) != NULL; item##_index++)
#define HS_EACH_KEY(key, object) \
    for (const char *(key) = json_object_iter_key(json_object_iter(object)); (key) != NULL; \
         (key) = json_object_iter_key(json_object_iter_next(object, json_object_key_to_iter(key))))
// clang-format on

#endif
