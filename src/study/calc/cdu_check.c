#include "study/calc/cdu_check.h"

#include "base/numeric.h"
#include "physics/exchanger.h"
#include "physics/pump.h"

/* A unit loaded exactly to its rating carries the load. */
static const double ROUNDING = 1e-9;

static hs_heat_balance rated_balance(const hs_fluid *coolant, double load_W, double supply_C,
                                     double flow_m3_s) {
    return hs_balance_heat(
        coolant,
        (hs_heat_balance){.supply_C = supply_C, .load_W = load_W, .delta_t_K = NAN, .flow_m3_s = flow_m3_s});
}

static double heat_J_m3_K(const hs_heat_balance *balance) {
    return balance->properties.density_kg_m3 * balance->properties.specific_heat_J_kg_K;
}

static hs_cdu_exchange capacity_rates_at(const hs_cdu_capacity *capacity, const hs_cdu_point *point) {
    return (hs_cdu_exchange){.secondary_W_K = heat_J_m3_K(&capacity->secondary) * point->flow_m3_s,
                             .facility_W_K = heat_J_m3_K(&capacity->facility) * point->facility_flow_m3_s};
}

static void add_transfer(const hs_exchanger *exchanger, hs_cdu_exchange *at) {
    at->ua_W_K = hs_exchanger_ua_W_K(exchanger, at->secondary_W_K, at->facility_W_K);
    at->conductance_W_K = hs_counterflow_conductance_W_K(at->ua_W_K, at->secondary_W_K, at->facility_W_K);
}

/* The pumps left act as one, and every loss goes with the square of the flow. A datasheet gives only the head
   outside the unit, so its inner losses count as the pumps' own, which errs on the safe side with a pump out.
 */
static void add_pressure(const hs_cdu_datasheet *unit, const hs_cdu_duty *duty, hs_cdu_margins *margins) {
    margins->firm_head_Pa = 0;
    margins->firm_flow_m3_s = 0;
    if (margins->pump_flow_m3_s > 0) {
        hs_pump_curve curve = hs_pump_curve_through(margins->pump_flow_m3_s, duty->rated_head_Pa);
        curve.curvature_Pa_s2_m6 += duty->filter_drop_Pa / hs_square(unit->rated.flow_m3_s);
        margins->firm_head_Pa = hs_max(hs_pump_rise_Pa(&curve, 1, margins->needed_flow_m3_s), 0);
        curve.curvature_Pa_s2_m6 += duty->pressure_drop_Pa / hs_square(margins->needed_flow_m3_s);
        margins->firm_flow_m3_s = hs_min(hs_pump_flow_m3_s(&curve, 1, 0), unit->running.flow_m3_s);
    }
    margins->pressure_margin = margins->firm_head_Pa / duty->pressure_drop_Pa - 1;
}

static hs_cdu_margins find_margins(const hs_cdu_datasheet *unit, const hs_cdu_capacity *capacity,
                                   const hs_cdu_duty *duty) {
    hs_cdu_margins margins = {
        .needed_flow_m3_s = duty->load_W / (heat_J_m3_K(&capacity->secondary) * duty->delta_t_K),
        .pumps_left = duty->standby_pumps > 0 ? duty->duty_pumps : duty->duty_pumps - 1,
        .firm_head_Pa = NAN,
        .heat_margin = 1 - duty->load_W / capacity->capacity_W,
        .pressure_margin = NAN,
    };
    const double share_left = hs_ratio(margins.pumps_left, duty->duty_pumps, 1);
    margins.pump_flow_m3_s = unit->rated.flow_m3_s * share_left;
    margins.firm_flow_m3_s = unit->running.flow_m3_s * share_left;
    if (!isnan(duty->rated_head_Pa)) {
        add_pressure(unit, duty, &margins);
    }
    margins.flow_margin = margins.firm_flow_m3_s / margins.needed_flow_m3_s - 1;
    margins.carries =
        fmin(fmin(margins.heat_margin, margins.flow_margin), margins.pressure_margin) > -ROUNDING;
    return margins;
}

hs_status hs_cdu_check(const hs_cdu_datasheet *unit, const hs_cdu_duty *duty, hs_cdu_capacity *capacity,
                       hs_cdu_margins *margins, hs_error *error) {
    capacity->secondary =
        rated_balance(&unit->coolant, unit->rated_capacity_W,
                      unit->facility_supply_C + unit->rated.approach_K, unit->rated.flow_m3_s);
    capacity->facility = rated_balance(&unit->facility_coolant, unit->rated_capacity_W,
                                       unit->facility_supply_C, unit->rated.facility_flow_m3_s);
    capacity->rated = capacity_rates_at(capacity, &unit->rated);
    capacity->running = capacity_rates_at(capacity, &unit->running);
    const hs_exchanger exchanger =
        hs_exchanger_rate(unit->rated_capacity_W, unit->rated.approach_K, capacity->rated.secondary_W_K,
                          capacity->rated.facility_W_K, unit->film_exponent);
    if (isnan(exchanger.ua_W_K)) {
        return HS_REFUSE(error,
                         "no exchanger can meet this rating: the facility water would leave hotter than the "
                         "coolant comes in; check the rated capacity and both flows");
    }
    add_transfer(&exchanger, &capacity->rated);
    add_transfer(&exchanger, &capacity->running);
    capacity->capacity_W =
        hs_exchanger_capacity_W(&exchanger, unit->running.approach_K, capacity->running.secondary_W_K,
                                capacity->running.facility_W_K);
    *margins = find_margins(unit, capacity, duty);
    return HS_OK;
}
