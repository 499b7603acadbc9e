#include "study/year/tariff.h"

#include "base/calendar.h"
#include "base/numeric.h"

hs_status hs_tariff_find(const hs_model *model, hs_tariff_spec *tariff, hs_error *error) {
    const hs_group *group = hs_group_child(hs_group_child(model->spec->root, "year"), "tariff");
    *tariff = group != NULL ? *(const hs_tariff_spec *)group->values
                            : (hs_tariff_spec){.per_kWh = NAN, .per_peak_kW = NAN, .per_m3 = NAN};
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

double hs_tariff_mean_per_kWh(const hs_tariff_spec *tariff, hs_date from, double length_s) {
    const hs_rows *rows = &tariff->per_kWh_by_time;
    const double from_s = HS_HOUR_S * from.hour + 60.0 * from.minute;
    return rows->count > 0 ? (price_seconds(rows, from_s + length_s) - price_seconds(rows, from_s)) / length_s
                           : tariff->per_kWh;
}
