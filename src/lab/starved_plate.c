#include "lab/starved_plate.h"

#include "base/numeric.h"
#include "base/root.h"
#include "base/units.h"
#include "physics/plate.h"
#include "study/calc/heat_balance.h"

typedef struct {
    const hs_starved_answer *answer;
    double needed_W_K;
} conductance_search;

static double spare_conductance_W_K(double share, void *context) {
    const conductance_search *search = context;
    return hs_plate_conductance_W_K(search->answer->ua_W_K, share * search->answer->rated_capacity_rate_W_K) -
           search->needed_W_K;
}

double hs_starved_start_C(const hs_starved_plate *plate) {
    return plate->supply_C + plate->power_W * (plate->plate_K_W + plate->die_K_W);
}

static hs_status rate_plate(const hs_starved_plate *plate, hs_starved_answer *answer, hs_error *error) {
    hs_fluid coolant;
    HS_TRY(hs_fluid_find(plate->coolant, &coolant, error));
    const hs_heat_balance balance =
        hs_balance_heat(&coolant, (hs_heat_balance){.supply_C = plate->supply_C,
                                                    .load_W = plate->power_W,
                                                    .delta_t_K = NAN,
                                                    .flow_m3_s = plate->rated_flow_m3_s});
    answer->rated_capacity_rate_W_K = plate->power_W / balance.delta_t_K;
    if (plate->plate_K_W * answer->rated_capacity_rate_W_K <= 1) {
        return HS_REFUSE(
            error,
            "no plate reaches %s at %s, since the coolant alone warms by %s; give more flow or resistance",
            hs_show(HS_RESISTANCE, plate->plate_K_W, HS_UNITS_SI).text,
            hs_show(HS_FLOW, plate->rated_flow_m3_s, HS_UNITS_SI).text,
            hs_show(HS_RESISTANCE, 1 / answer->rated_capacity_rate_W_K, HS_UNITS_SI).text);
    }
    answer->ua_W_K = hs_plate_ua_W_K(plate->plate_K_W, answer->rated_capacity_rate_W_K);
    return HS_OK;
}

static double throttle_time_s(const hs_starved_answer *answer) {
    if (answer->conductance_W_K <= 0) {
        return answer->margin_K / answer->rate_K_s;
    }
    return answer->final_rise_K > answer->margin_K
               ? -answer->time_constant_s * log1p(-answer->margin_K / answer->final_rise_K)
               : NAN;
}

hs_status hs_starved_solve(const hs_starved_plate *plate, hs_starved_answer *answer, hs_error *error) {
    *answer = (hs_starved_answer){.start_C = hs_starved_start_C(plate)};
    answer->margin_K = plate->throttle_C - answer->start_C;
    if (answer->margin_K <= 0) {
        return HS_REFUSE(error,
                         "with all its flow the die would be at %s, so it throttles (at %s) before anything "
                         "fails; give less power or resistance, or a colder supply",
                         hs_show(HS_TEMPERATURE, answer->start_C, HS_UNITS_SI).text,
                         hs_show(HS_TEMPERATURE, plate->throttle_C, HS_UNITS_SI).text);
    }
    HS_TRY(rate_plate(plate, answer, error));

    const double plate_rise_K = plate->power_W * plate->plate_K_W;
    answer->capacity_rate_W_K = plate->flow_share * answer->rated_capacity_rate_W_K;
    answer->conductance_W_K = hs_plate_conductance_W_K(answer->ua_W_K, answer->capacity_rate_W_K);
    const double unremoved_W = hs_max(plate->power_W - answer->conductance_W_K * plate_rise_K, 0);
    answer->time_constant_s = hs_ratio(plate->heat_capacity_J_K, answer->conductance_W_K, INFINITY);
    answer->final_rise_K = hs_ratio(unremoved_W, answer->conductance_W_K, INFINITY);
    answer->rate_K_s = unremoved_W / plate->heat_capacity_J_K;
    answer->throttle_s = throttle_time_s(answer);

    conductance_search search = {answer, plate->power_W / (plate_rise_K + answer->margin_K)};
    answer->safe_share = hs_root_between(spare_conductance_W_K, &search, 0, 1, 1e-9 * search.needed_W_K);
    return HS_OK;
}

double hs_starved_die_C(const hs_starved_answer *answer, double time_s) {
    return answer->start_C + answer->rate_K_s * time_s * hs_mean_decay(time_s / answer->time_constant_s);
}
