#include "study/sweep/designs.h"

#include "base/numeric.h"
#include "io/json/json.h"

typedef struct {
    size_t number;
    double spent; /* on capital and energy */
    double risk;  /* GPU-hours lost, or without GPUs the requirements broken */
    double risk_margin;
    double total;
    double total_margin;
} design;

typedef struct {
    hs_arena arena;
    size_t count;
    design *designs;
    json_t *list;
} field;

static hs_status enter(void *context, hs_case_row *row, hs_error *error) {
    static const char *const shown[] = {
        "gpu_hours_lost_per_year", "gpu_hours_lost_margin", "breaches_per_year",    "breaches_margin",
        "money_lost_per_year",     "capital_per_year",      "energy_cost_per_year", "total_cost_per_year"};
    field *all = context;
    if (!hs_case_row_is_done(row)) {
        return HS_OK;
    }
    all->designs = hs_arena_extend(&all->arena, all->designs, all->count, sizeof *all->designs);
    if (all->designs == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    const size_t risk = isnan(hs_case_row_number(row, shown[0])) ? 2 : 0;
    all->designs[all->count++] = (design){row->number,
                                          fmax(hs_case_row_number(row, "capital_per_year"), 0) +
                                              fmax(hs_case_row_number(row, "energy_cost_per_year"), 0),
                                          hs_case_row_number(row, shown[risk]),
                                          hs_case_row_number(row, shown[risk + 1]),
                                          hs_case_row_number(row, "total_cost_per_year"),
                                          fmax(hs_case_row_number(row, "money_lost_margin"), 0)};
    json_t *json = json_object();
    hs_json_set_count(json, "case", row->number);
    hs_json_set(json, "inputs", hs_case_cells_json(row, HS_ROLE_GRID, HS_ROLE_SAMPLED));
    for (size_t i = 0; i < HS_COUNT_OF(shown); i++) {
        hs_json_set_number(json, shown[i], hs_case_row_number(row, shown[i]));
    }
    hs_json_set_text(json, "worst_cause", hs_case_row_text(row, "worst_cause"));
    return json_array_append_new(all->list, json) == 0 ? HS_OK : HS_OUT_OF_MEMORY(error);
}

/* The errors are taken as independent, which overstates them, since designs meet the same draws. */
static bool beats(const design *one, const design *other) {
    const double safer = other->risk - one->risk;
    const double margin = hypot(one->risk_margin, other->risk_margin);
    return (one->spent <= other->spent && safer > margin) || (one->spent < other->spent && safer >= -margin);
}

hs_status hs_sweep_compare_designs(const hs_journal *journal, json_t *summary, hs_error *error) {
    field all = {.list = json_array()};
    const hs_status status = hs_journal_visit(journal, enter, &all, error);
    const design *cheapest = NULL;
    for (size_t i = 0; status == HS_OK && i < all.count; i++) {
        cheapest = all.designs[i].total < (cheapest != NULL ? cheapest->total : INFINITY) ? &all.designs[i]
                                                                                          : cheapest;
    }
    for (size_t i = 0; status == HS_OK && i < all.count; i++) {
        const design *one = &all.designs[i];
        bool beaten = false;
        for (size_t j = 0; j < all.count && !beaten; j++) {
            beaten = beats(&all.designs[j], one);
        }
        json_t *json = json_array_get(all.list, i);
        hs_json_set(json, "cheapest", json_boolean(one == cheapest));
        hs_json_set(
            json, "as_cheap",
            json_boolean(cheapest != NULL && one != cheapest &&
                         one->total - cheapest->total <= hypot(one->total_margin, cheapest->total_margin)));
        hs_json_set(json, "unbeaten", json_boolean(!beaten));
    }
    hs_json_set(summary, "designs", all.list);
    hs_arena_free(&all.arena);
    return status;
}
