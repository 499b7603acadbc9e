#include "study/risk/cost.h"

#include "model/equipment.h"
#include "study/risk/hazards.h"

static double capacity_kW(const hs_equipment *row) {
    const hs_group *group = row->kind == HS_AT_CDU ? hs_group_child(row->group, "rating") : row->group;
    return hs_group_number(group, "capacity",
                           hs_group_number(group, "design_load", NAN) / hs_group_number(group, "count", 1)) /
           1e3;
}

typedef struct {
    const hs_model *model;
    double sum;
} bill;

static void add(bill *total, double price) {
    total->sum = isnan(price) ? total->sum : fmax(total->sum, 0) + price;
}

static void add_unit(void *context, size_t unit, const size_t at[HS_LEVELS]) {
    (void)at;
    bill *total = context;
    const hs_model *model = total->model;
    const hs_equipment *row = &model->units[unit];
    if (row->absent) {
        return;
    }
    add(total, hs_upkeep_number(model, row, "cost"));
    add(total, hs_upkeep_number(model, row, "cost_per_kw") * capacity_kW(row));
    add(total, hs_upkeep_number(model, row, "cost_per_m3") * hs_group_number(row->group, "volume", NAN));
    add(total, isnan(hs_group_number(row->group, "rapid_restart", NAN))
                   ? NAN
                   : hs_upkeep_number(model, row, "rapid_restart_cost"));
}

double hs_capital(const hs_model *model) {
    bill total = {model, ((const hs_risk_spec *)hs_group_child(model->spec->root, "risk")->values)->capital};
    hs_each_physical_unit(model, add_unit, &total);
    return total.sum;
}

double hs_annuity(const hs_risk_spec *spec) {
    return spec->discount_rate > 0
               ? spec->discount_rate / (1 - pow(1 + spec->discount_rate, -spec->life_years))
               : 1 / spec->life_years;
}
