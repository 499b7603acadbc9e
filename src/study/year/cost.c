#include "study/year/cost.h"

#include "base/calendar.h"
#include "base/numeric.h"
#include "schema/year.h"

static const hs_group *tariff_group(const hs_model *model) {
    return hs_group_child(hs_group_child(model->spec->root, "year"), "tariff");
}

hs_status hs_tariff_check(const hs_model *model, hs_error *error) {
    const hs_group *group = tariff_group(model);
    if (group == NULL) {
        return HS_OK;
    }
    const hs_tariff_spec *tariff = group->values;
    const hs_rows *rows = &tariff->per_kWh_by_time;
    if (rows->count > 0 && !isnan(tariff->per_kWh)) {
        return HS_REFUSE_AT(error, group, "per_kwh", "give this or `per_kwh_by_time`, but not both");
    }
    for (size_t i = 0; i < rows->count; i++) {
        const double time_s = rows->cells[2 * i];
        if (time_s < 0 || time_s >= HS_DAY_S || (i > 0 && time_s <= rows->cells[2 * i - 2])) {
            return HS_REFUSE_AT(error, group, "per_kwh_by_time",
                                "row %zu: the times must rise, from 0 h to under 24 h", i + 1);
        }
    }
    return HS_OK;
}

/* The price summed over time, from a midnight to `time_s` later. The last row's holds through midnight. */
static double price_seconds(const hs_rows *rows, double time_s) {
    double sum = rows->cells[2 * rows->count - 1] * time_s;
    for (size_t i = 0; i + 1 < rows->count; i++) {
        const double from_s = rows->cells[2 * i];
        const double length_s = rows->cells[2 * i + 2] - from_s;
        const double spent_s =
            floor(time_s / HS_DAY_S) * length_s + hs_clamp(fmod(time_s, HS_DAY_S) - from_s, 0, length_s);
        sum += (rows->cells[2 * i + 1] - rows->cells[2 * rows->count - 1]) * spent_s;
    }
    return sum;
}

static double mean_price(const hs_tariff_spec *tariff, hs_date from, double length_s) {
    const hs_rows *rows = &tariff->per_kWh_by_time;
    const double from_s = HS_HOUR_S * from.hour + 60.0 * from.minute;
    return rows->count > 0 ? (price_seconds(rows, from_s + length_s) - price_seconds(rows, from_s)) / length_s
                           : tariff->per_kWh;
}

/* A price that is not given leaves both sums as they are, which at first is NaN. */
static void charge(hs_year *year, hs_year_month *month, double *account, double cost) {
    double *const sums[] = {account, &month->cost, &year->cost};
    for (size_t i = 0; !isnan(cost) && i < HS_COUNT_OF(sums); i++) {
        *sums[i] = cost + (isnan(*sums[i]) ? 0 : *sums[i]);
    }
}

void hs_year_add_costs(hs_year *year) {
    static const hs_tariff_spec no_tariff = {.per_kWh = NAN, .per_peak_kW = NAN, .per_m3 = NAN};
    const hs_group *group = tariff_group(hs_simulation_model(year->simulation));
    const hs_tariff_spec *tariff = group != NULL ? group->values : &no_tariff;
    const hs_year_hours *hours = &year->hours;
    year->energy_cost = year->demand_cost = year->water_cost = year->cost = NAN;
    for (hs_year_month *month = year->months; month < year->months + HS_MONTHS; month++) {
        month->cost = NAN;
        charge(year, month, &year->water_cost, month->length_s > 0 ? month->water_m3 * tariff->per_m3 : NAN);
    }
    double billed_peak_W = 0;
    for (size_t row = 1; row < hours->count; row++) {
        const hs_date from = hs_year_date(year, hours->time_s[row - 1]);
        const double length_s = hours->time_s[row] - hours->time_s[row - 1];
        const double power_W = hours->values[HS_SIGNAL_facility_power][row];
        hs_year_month *month = &year->months[from.month - 1];
        charge(year, month, &year->energy_cost,
               power_W * length_s / HS_KWH_J * mean_price(tariff, from, length_s));
        month->peak_demand_W = hs_max(month->peak_demand_W, power_W);
        year->peak_demand_W = hs_max(year->peak_demand_W, power_W);
        billed_peak_W = hs_max(billed_peak_W, power_W);
        if (row + 1 == hours->count || hs_year_date(year, hours->time_s[row]).month != from.month) {
            charge(year, month, &year->demand_cost, billed_peak_W / 1e3 * tariff->per_peak_kW);
            billed_peak_W = 0;
        }
    }
}
