#include "present/figures/charts.h"

#include "base/numeric.h"

/* The items that a signal has a line for. */
static json_t *owners_of(const json_t *facts, hs_signal_id signal) {
    static const char *const parts[HS_OWNERS] = {[HS_OF_LOOP] = "plant.loops", [HS_OF_POD] = "plant.pods"};
    const char *part = parts[hs_signals[signal].owner];
    json_t *owners = part != NULL ? json_deep_copy(hs_fact(facts, part)) : json_pack("[{}]");
    HS_EACH_FACT (owner, owners) {
        hs_json_set(owner, "require", json_incref(hs_fact(facts, "plant.require")));
        hs_json_set(owner, "several", json_boolean(json_array_size(owners) > 1));
        hs_json_set(owner, "has_tank", json_boolean(json_is_object(hs_fact(owner, "tank"))));
    }
    return owners;
}

/* A line keeps its colour whatever others are left out. */
static void add_lines(const hs_sheet *sheet, json_t *lines, const hs_chart *chart, const json_t *owner,
                      size_t place) {
    const size_t count = chart->lines[1].label != NULL ? 2 : 1;
    for (size_t i = 0; i < count; i++) {
        (void)json_array_append_new(
            lines,
            json_pack("{so ss ss si}", "label", hs_pattern_fill(&sheet->medium, owner, chart->lines[i].label),
                      "signal", hs_signals[chart->lines[i].signal].name, "owner", hs_fact_text(owner, "name"),
                      "colour", (int)(place * count + i)));
    }
}

/* Limits of one value are drawn once. */
static void add_limits(const hs_sheet *sheet, json_t *limits, const hs_chart *chart, const json_t *owner) {
    for (size_t i = 0; i < HS_COUNT_OF(chart->limits) && chart->limits[i].label != NULL; i++) {
        const double value = hs_fact_number(owner, chart->limits[i].key);
        bool wanted = !isnan(value);
        HS_EACH_FACT (limit, limits) {
            wanted = wanted && hs_fact_number(limit, "value") != value;
        }
        if (wanted) {
            (void)json_array_append_new(
                limits,
                json_pack("{so sf}", "label", hs_pattern_fill(&sheet->medium, owner, chart->limits[i].label),
                          "value", value));
        }
    }
}

void hs_sheet_charts(const hs_sheet *sheet, json_t *drawing, const json_t *facts, const hs_chart *charts) {
    json_t *list = json_array();
    for (const hs_chart *chart = charts; chart->title != NULL; chart++) {
        const hs_quantity quantity = hs_signals[chart->lines[0].signal].quantity;
        json_t *json = json_pack("{ss ss sb sb s[] s[]}", "title", chart->title, "unit",
                                 quantity == HS_FRACTION ? "%" : hs_quantity_unit(quantity), "from_zero",
                                 (chart->flags & HS_FROM_ZERO) != 0, "compared",
                                 (chart->flags & HS_COMPARED) != 0, "lines", "limits");
        json_auto_t *owners = owners_of(facts, chart->lines[0].signal);
        HS_EACH_FACT (owner, owners) {
            add_lines(sheet, hs_fact(json, "lines"), chart, owner, owner_index);
            add_limits(sheet, hs_fact(json, "limits"), chart, owner);
        }
        (void)json_array_append_new(list, json);
    }
    hs_json_set(drawing, "charts", list);
}
