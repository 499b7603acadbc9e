#include "present/figures/charts.h"

#include "base/numeric.h"

/* The items that a signal has a line for. */
static json_t *owners_of(const json_t *facts, hs_signal_id signal) {
    static const char *const parts[HS_OWNERS] = {
        [HS_OF_LOOP] = "plant.loops", [HS_OF_POD] = "plant.pods", [HS_OF_JOB] = "jobs"};
    const char *part = parts[hs_signals[signal].owner];
    json_t *owners = part != NULL ? json_deep_copy(hs_fact(facts, part)) : json_pack("[{}]");
    HS_EACH_FACT (owner, owners) {
        (void)json_object_update_missing(owner, hs_fact(facts, "plant"));
        hs_json_set(owner, "several", json_boolean(json_array_size(owners) > 1));
        hs_json_set(owner, "many", json_boolean(hs_fact_number(owner, "count") > 1));
        hs_json_set(owner, "has_tank", json_boolean(json_is_object(hs_fact(owner, "tank"))));
    }
    return owners;
}

static json_t *chart_json(const hs_sheet *sheet, const hs_chart *chart, const json_t *owner) {
    static const char *const names[] = {NULL,       "from_zero", "stepped", "if_active",
                                        "if_drawn", "spread",    "compared"};
    const hs_quantity quantity = hs_signals[chart->lines[0].signal].quantity;
    json_t *json =
        json_pack("{so ss s[] s[]}", "title", hs_pattern_fill(&sheet->medium, owner, chart->title), "unit",
                  quantity == HS_FRACTION ? "%" : hs_quantity_unit(quantity), "lines", "limits");
    for (size_t bit = 1; bit < HS_COUNT_OF(names); bit++) {
        hs_json_set((chart->flags & 1U << bit) != 0 ? json : NULL, names[bit], json_true());
    }
    return json;
}

/* A line keeps its colour whatever others are left out. Limits of one value are drawn once. */
static void add_owner(const hs_sheet *sheet, json_t *json, const hs_chart *chart, const json_t *owner,
                      size_t place) {
    size_t count = 0;
    while (count < HS_COUNT_OF(chart->lines) && chart->lines[count].label != NULL) {
        count++;
    }
    for (size_t i = 0; i < count; i++) {
        (void)json_array_append_new(hs_fact(json, "lines"),
                                    json_pack("{so ss ss sb si}", "label",
                                              hs_pattern_fill(&sheet->medium, owner, chart->lines[i].label),
                                              "signal", hs_signals[chart->lines[i].signal].name, "owner",
                                              hs_fact_text(owner, "name"), "lowest", chart->lines[i].lowest,
                                              "colour", (int)(place * count + i)));
    }
    for (size_t i = 0; i < HS_COUNT_OF(chart->limits) && chart->limits[i].label != NULL; i++) {
        const double value = hs_fact_number(owner, chart->limits[i].key);
        bool wanted = !isnan(value);
        HS_EACH_FACT (limit, hs_fact(json, "limits")) {
            wanted = wanted && hs_fact_number(limit, "value") != value;
        }
        if (wanted) {
            (void)json_array_append_new(
                hs_fact(json, "limits"),
                json_pack("{so sf}", "label", hs_pattern_fill(&sheet->medium, owner, chart->limits[i].label),
                          "value", value));
        }
    }
}

void hs_sheet_charts(hs_sheet *sheet, json_t *drawing, const json_t *facts, const hs_chart *charts) {
    json_t *list = json_array();
    const hs_chart *chart = charts;
    while (chart->title != NULL) {
        /* Neighbours that are drawn for each of the same owners take turns, so that an owner's lie together.
         */
        const hs_owner kind = hs_signals[chart->lines[0].signal].owner;
        const bool apart = (chart->flags & HS_FOR_EACH) != 0;
        const hs_chart *end = chart + 1;
        while (apart && (end->flags & HS_FOR_EACH) != 0 && hs_signals[end->lines[0].signal].owner == kind) {
            end++;
        }
        json_auto_t *owners = owners_of(facts, chart->lines[0].signal);
        json_t *json = NULL;
        HS_EACH_FACT (owner, owners) {
            for (const hs_chart *each = chart; each < end; each++) {
                if (apart || owner_index == 0) {
                    json = chart_json(sheet, each, owner);
                    (void)json_array_append_new(list, json);
                }
                add_owner(sheet, json, each, owner, apart ? 0 : owner_index);
            }
        }
        chart = end;
    }
    hs_json_set(drawing, "charts", list);
}
