#include "study/calc/screening.h"

/* A bin exactly at a limit counts as free cooling, whichever scale it was converted from. */
static const double ROUNDING_K = 1e-9;

void hs_screening_add(const hs_screening *site, double dry_bulb_C, double duration_h,
                      hs_screening_hours *hours) {
    hours->all += duration_h;
    if (dry_bulb_C + site->approach_K > site->supply_C + ROUNDING_K) {
        hours->liquid_on_chillers += duration_h;
    }
    if (dry_bulb_C > site->economiser_limit_C + ROUNDING_K) {
        hours->air_on_chillers += duration_h;
    }
}

hs_screening_result hs_screening_sum(const hs_screening *site, const hs_screening_hours *hours) {
    hs_screening_result sum = {0};
    sum.electrical_loss_W = site->it_W * (1 / site->ups_efficiency - 1 + site->distribution_loss);
    const double heat_W = site->it_W + sum.electrical_loss_W;
    sum.liquid_heat_W = heat_W * site->capture;
    sum.air_heat_W = heat_W - sum.liquid_heat_W;

    sum.pump_W = site->pump_share * sum.liquid_heat_W;
    sum.fan_W = site->fan_share * heat_W;
    sum.air_handler_W = site->air_handler_share * sum.air_heat_W;
    sum.chiller_W =
        (sum.liquid_heat_W * hours->liquid_on_chillers + sum.air_heat_W * hours->air_on_chillers) /
        (hours->all * site->cop);
    sum.fixed_W = site->fixed_share * site->design_it_W;

    sum.overhead_W =
        sum.electrical_loss_W + sum.pump_W + sum.fan_W + sum.air_handler_W + sum.chiller_W + sum.fixed_W;
    sum.pue = 1 + sum.overhead_W / site->it_W;
    sum.facility_J = (site->it_W + sum.overhead_W) * hours->all * 3600;
    return sum;
}
