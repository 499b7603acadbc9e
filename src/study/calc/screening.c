#include "study/calc/screening.h"

#include "io/data/data_files.h"

/* A bin exactly at a limit counts as free cooling, whichever scale it was converted from. */
static const double ROUNDING_K = 1e-9;

static void add_hours(const hs_screening *site, double dry_bulb_C, double duration_h,
                      hs_screening_result *sum) {
    sum->hours += duration_h;
    if (dry_bulb_C + site->approach_K > site->supply_C + ROUNDING_K) {
        sum->liquid_chiller_hours += duration_h;
    }
    if (dry_bulb_C > site->economiser_limit_C + ROUNDING_K) {
        sum->air_chiller_hours += duration_h;
    }
}

static hs_status count_hours(const hs_screening *site, const hs_screening_climate *climate,
                             hs_screening_result *sum, hs_notes *warnings, hs_error *error) {
    if (climate->bins != NULL) {
        hs_bins bins;
        HS_TRY(hs_bins_read(climate->bins, &climate->hints, &bins, warnings, error));
        for (size_t i = 0; i < bins.count; i++) {
            add_hours(site, bins.dry_bulb_C[i], bins.hours[i], sum);
        }
        hs_bins_free(&bins);
    } else if (climate->weather != NULL) {
        hs_weather weather;
        HS_TRY(hs_weather_read(climate->weather, &climate->hints, &weather, warnings, error));
        for (size_t i = 0; i < weather.count; i++) {
            add_hours(site, weather.air[i].dry_bulb_C, weather.interval_s / 3600, sum);
        }
        if (!weather.whole_year) {
            hs_notes_add(warnings, "the weather is not one whole year, so this is not an annual PUE");
        }
        hs_weather_free(&weather);
    } else {
        add_hours(site, climate->dry_bulb_C, 1, sum);
    }
    return HS_OK;
}

hs_status hs_screen_pue(const hs_screening *site, const hs_screening_climate *climate,
                        hs_screening_result *sum, hs_notes *warnings, hs_error *error) {
    *sum = (hs_screening_result){0};
    HS_TRY(count_hours(site, climate, sum, warnings, error));
    sum->electrical_loss_W = site->it_W * (1 / site->ups_efficiency - 1 + site->distribution_loss);
    const double heat_W = site->it_W + sum->electrical_loss_W;
    sum->liquid_heat_W = heat_W * site->capture;
    sum->air_heat_W = heat_W - sum->liquid_heat_W;

    sum->pump_W = site->pump_share * sum->liquid_heat_W;
    sum->fan_W = site->fan_share * heat_W;
    sum->air_handler_W = site->air_handler_share * sum->air_heat_W;
    sum->chiller_W =
        (sum->liquid_heat_W * sum->liquid_chiller_hours + sum->air_heat_W * sum->air_chiller_hours) /
        (sum->hours * site->cop);
    sum->fixed_W = site->fixed_share * site->design_it_W;

    sum->overhead_W = sum->electrical_loss_W + sum->pump_W + sum->fan_W + sum->air_handler_W +
                      sum->chiller_W + sum->fixed_W;
    sum->pue = 1 + sum->overhead_W / site->it_W;
    sum->facility_J = (site->it_W + sum->overhead_W) * sum->hours * 3600;
    return HS_OK;
}
