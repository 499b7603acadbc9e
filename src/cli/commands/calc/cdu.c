#include <math.h>

#include "base/numeric.h"
#include "base/text.h"
#include "cli/commands/calc/calculator.h"
#include "io/json/json.h"
#include "study/calc/cdu_check.h"

/* Beyond this ratio to a rated flow, one rating point says little. */
static const double FARTHEST_FLOW_RATIO = 2;

static hs_status refuse_idle_options(const hs_call *call, hs_error *error) {
    static const char *const NEEDS[][2] = {
        {"--delta-t", "--load"},
        {"--duty", "--load"},
        {"--standby", "--duty"},
        {"--rated-head", "--load"},
        {"--rated-head", "--pressure-drop"},
        {"--pressure-drop", "--rated-head"},
        {"--filter-drop", "--rated-head"},
    };
    for (size_t i = 0; i < HS_COUNT_OF(NEEDS); i++) {
        if (hs_call_has(call, NEEDS[i][0]) && !hs_call_has(call, NEEDS[i][1])) {
            return HS_REFUSE(error, "%s needs %s too", NEEDS[i][0], NEEDS[i][1]);
        }
    }
    return HS_OK;
}

static hs_status read_datasheet(hs_calc *calc, hs_cdu_datasheet *unit, hs_error *error) {
    HS_TRY(hs_calc_coolant(calc, "--coolant", &unit->coolant, error));
    HS_TRY(hs_calc_coolant(calc, "--facility-coolant", &unit->facility_coolant, error));
    hs_cdu_point *rated = &unit->rated;
    hs_cdu_point *running = &unit->running;
    unit->rated_capacity_W = hs_calc_option(calc, "--rated-capacity");
    rated->approach_K = hs_calc_option(calc, "--rated-approach");
    rated->flow_m3_s = hs_calc_option(calc, "--rated-flow");
    rated->facility_flow_m3_s = hs_calc_option_or(
        calc, "--rated-facility-flow", hs_call_number(calc->call, "--facility-flow"), "as facility_flow");
    running->approach_K = hs_calc_option_or(calc, "--approach", rated->approach_K, "as rated");
    running->flow_m3_s = hs_calc_option_or(calc, "--flow", rated->flow_m3_s, "as rated");
    running->facility_flow_m3_s = hs_calc_option(calc, "--facility-flow");
    unit->facility_supply_C = hs_calc_option(calc, "--facility-supply");
    unit->film_exponent = hs_calc_option(calc, "--film-exponent");
    if (fabs(log(running->flow_m3_s / rated->flow_m3_s)) > log(FARTHEST_FLOW_RATIO) ||
        fabs(log(running->facility_flow_m3_s / rated->facility_flow_m3_s)) > log(FARTHEST_FLOW_RATIO)) {
        hs_notes_add(
            &calc->call->warnings,
            "a flow is under half or over twice its rated value, so the capacity is only a rough guide");
    }
    return HS_OK;
}

static hs_cdu_duty read_duty(hs_calc *calc) {
    hs_cdu_duty duty = {0};
    duty.load_W = hs_calc_option(calc, "--load");
    duty.delta_t_K = hs_calc_option(calc, "--delta-t");
    duty.duty_pumps = hs_calc_option(calc, "--duty");
    duty.standby_pumps = isnan(duty.duty_pumps) ? 0 : hs_calc_option(calc, "--standby");
    duty.rated_head_Pa = hs_calc_option(calc, "--rated-head");
    duty.pressure_drop_Pa = hs_calc_option(calc, "--pressure-drop");
    duty.filter_drop_Pa = isnan(duty.rated_head_Pa) ? 0 : hs_calc_option(calc, "--filter-drop");
    return duty;
}

static void write_capacity(hs_worksheet *sheet, const hs_cdu_capacity *found) {
    const hs_cdu_exchange *rated = &found->rated;
    const hs_cdu_exchange *running = &found->running;
    hs_worksheet_step(sheet, "rated_secondary", HS_CONDUCTANCE, rated->secondary_W_K,
                      "density * specific_heat * rated_flow");
    hs_worksheet_step(sheet, "rated_facility", HS_CONDUCTANCE, rated->facility_W_K,
                      "facility_density * facility_specific_heat * rated_facility_flow");
    hs_worksheet_step(sheet, "rated_conductance", HS_CONDUCTANCE, rated->conductance_W_K,
                      "rated_capacity / (rated_approach + rated_capacity / rated_secondary)");
    hs_worksheet_step(sheet, "rated_ua", HS_CONDUCTANCE, rated->ua_W_K,
                      "counterflow_ua(rated_conductance, rated_secondary, rated_facility)");
    hs_worksheet_step(sheet, "secondary", HS_CONDUCTANCE, running->secondary_W_K,
                      "density * specific_heat * flow");
    hs_worksheet_step(sheet, "facility", HS_CONDUCTANCE, running->facility_W_K,
                      "facility_density * facility_specific_heat * facility_flow");
    hs_worksheet_step(sheet, "ua", HS_CONDUCTANCE, running->ua_W_K,
                      "2 * rated_ua / ((rated_secondary / secondary)^film_exponent + (rated_facility / "
                      "facility)^film_exponent)");
    hs_worksheet_step(sheet, "conductance", HS_CONDUCTANCE, running->conductance_W_K,
                      "counterflow(ua, secondary, facility)");
    hs_worksheet_step(sheet, "capacity", HS_POWER, found->capacity_W,
                      "approach / (1 / conductance - 1 / secondary)");
}

static void write_firm_flow(hs_worksheet *sheet, const hs_cdu_duty *duty, const hs_cdu_margins *margins) {
    const bool pump_out = !isnan(duty->duty_pumps);
    if (pump_out) {
        hs_worksheet_step(sheet, "pumps_left", HS_PLAIN, margins->pumps_left, "min(duty, duty + standby - 1)")
            ->is_count = true;
    }
    const char *flow = pump_out ? "flow * pumps_left / duty" : "flow";
    if (!isnan(duty->rated_head_Pa)) {
        const char *head = "0";
        if (margins->pumps_left != 0) {
            hs_worksheet_step(sheet, "pump_flow", HS_FLOW, margins->pump_flow_m3_s,
                              pump_out ? "rated_flow * pumps_left / duty" : "rated_flow");
            head = "max(0, rated_head * (4 - (needed_flow / pump_flow)^2) / 3 - filter_drop * (needed_flow / "
                   "rated_flow)^2)";
            flow = "min(flow, sqrt(4 * rated_head / (rated_head / pump_flow^2 + 3 * filter_drop / "
                   "rated_flow^2 + 3 * pressure_drop / needed_flow^2)))";
        }
        hs_worksheet_step(sheet, "firm_head", HS_PRESSURE, margins->firm_head_Pa, head);
        hs_worksheet_step(sheet, "pressure_margin", HS_FRACTION, margins->pressure_margin,
                          "firm_head / pressure_drop - 1");
    }
    hs_worksheet_step(sheet, "firm_flow", HS_FLOW, margins->firm_flow_m3_s, flow);
}

static hs_status finish_with_margins(hs_calc *calc, const hs_cdu_duty *duty, const hs_cdu_margins *margins,
                                     hs_error *error) {
    hs_worksheet *sheet = &calc->sheet;
    hs_worksheet_step(sheet, "heat_margin", HS_FRACTION, margins->heat_margin, "1 - load / capacity");
    hs_worksheet_step(sheet, "needed_flow", HS_FLOW, margins->needed_flow_m3_s,
                      "load / (density * specific_heat * delta_t)");
    write_firm_flow(sheet, duty, margins);
    hs_worksheet_step(sheet, "flow_margin", HS_FRACTION, margins->flow_margin, "firm_flow / needed_flow - 1");

    calc->call->unmet = !margins->carries;
    calc->answer_style = margins->carries ? HS_GOOD : HS_BAD;
    calc->extra_json = json_object();
    hs_json_set_text(calc->extra_json, "verdict", margins->carries ? "pass" : "fail");

    char buffer[256];
    hs_text rest = hs_text_in(buffer, sizeof buffer);
    if (isnan(duty->rated_head_Pa)) {
        hs_json_set(calc->extra_json, "pressure_margin", json_null());
        hs_text_add(&rest, ". Pressure is not checked without --rated-head and --pressure-drop.");
    } else {
        hs_text_add(&rest, ", pressure %+.1f %% with the filter loaded.", 100 * margins->pressure_margin);
    }
    if (isnan(duty->duty_pumps)) {
        hs_text_add(&rest, " The loss of a pump is not checked without --duty.");
    }
    return hs_calc_finish(calc, error, "The unit %s %s%s. Margins: heat %+.1f %%, flow %+.1f %%%s",
                          margins->carries ? "carries" : "does not carry",
                          hs_calc_show(calc, HS_POWER, duty->load_W).text,
                          isnan(duty->duty_pumps) ? "" : " with a pump out", 100 * margins->heat_margin,
                          100 * margins->flow_margin, buffer);
}

static hs_status run(hs_call *call, hs_error *error) {
    HS_TRY(refuse_idle_options(call, error));
    hs_calc calc = {.call = call};
    hs_cdu_datasheet unit;
    HS_TRY(read_datasheet(&calc, &unit, error));
    const hs_cdu_duty duty = read_duty(&(hs_calc){.call = call}); /* not yet onto the sheet */
    hs_cdu_capacity capacity;
    hs_cdu_margins margins;
    HS_TRY(hs_cdu_check(&unit, &duty, &capacity, &margins, error));
    hs_calc_properties(&calc, "", "--coolant", &unit.coolant, &capacity.secondary);
    hs_calc_properties(&calc, "facility_", "--facility-coolant", &unit.facility_coolant, &capacity.facility);
    write_capacity(&calc.sheet, &capacity);
    if (hs_call_has(call, "--load")) {
        (void)read_duty(&calc); /* where it follows the capacity */
        return finish_with_margins(&calc, &duty, &margins, error);
    }
    return hs_calc_finish(&calc, error, "The unit moves %s at an approach of %s and %s.",
                          hs_calc_show(&calc, HS_POWER, capacity.capacity_W).text,
                          hs_calc_show(&calc, HS_DIFFERENCE, unit.running.approach_K).text,
                          hs_calc_show(&calc, HS_FLOW, unit.running.flow_m3_s).text);
}

static const hs_option *const OPTIONS[] = {
    HS_CALC_POWER("--rated-capacity", .required = true, .help = "The heat at the datasheet's point"),
    HS_CALC_DIFFERENCE("--rated-approach", .required = true,
                       .help = "The secondary supply minus the entering facility water there"),
    HS_CALC_FLOW("--rated-flow", .required = true, .help = "The secondary flow there"),
    HS_CALC_FLOW("--facility-flow", .required = true, .help = "The facility water's flow"),
    HS_CALC_FLOW("--rated-facility-flow", .help = "The datasheet's facility flow, if it differs"),
    HS_CALC_DIFFERENCE("--approach", .help = "The approach on site, if it differs"),
    HS_CALC_FLOW("--flow", .help = "The secondary flow on site, if it differs"),
    HS_CALC_COOLANT("--coolant", "pg25", "The secondary coolant"),
    HS_CALC_COOLANT("--facility-coolant", "water", "The facility's coolant"),
    HS_CALC_TEMPERATURE("--facility-supply", .fallback = "26C", .help = "The entering facility water"),
    HS_CALC_OPTION("--film-exponent", "NUMBER", HS_PLAIN, .most = 1, .fallback = "0.8",
                   .help = "Each side's heat transfer goes with its flow to this power"),
    HS_CALC_POWER("--load", .help = "Heat to liquid that the unit must carry"),
    HS_CALC_DIFFERENCE("--delta-t", .fallback = "10K",
                       .help = "The most that the coolant may rise in the racks"),
    HS_OPTION("--duty", .value = "N", .takes = HS_TAKES_COUNT, .least = 1,
              .help = "Duty pumps at the rated flow; checks the loss of one"),
    HS_OPTION("--standby", .value = "N", .takes = HS_TAKES_COUNT, .fallback = "0", .help = "Standby pumps"),
    HS_CALC_OPTION("--rated-head", "PRESSURE", HS_PRESSURE, .positive = true,
                   .help = "The external head at the rated flow, with a clean filter"),
    HS_CALC_OPTION("--pressure-drop", "PRESSURE", HS_PRESSURE, .positive = true,
                   .help = "Across the racks and pipes, at the flow that the load needs"),
    HS_CALC_OPTION("--filter-drop", "PRESSURE", HS_PRESSURE, .fallback = "50kPa",
                   .help = "What a loaded filter adds at the rated flow"),
    &hs_option_units,
    &hs_option_json,
    NULL,
};

const hs_command hs_calc_cdu = {
    .name = "cdu",
    .summary = "Find a CDU's capacity away from its rating, and whether it carries a load",
    .description = "The exit status is 1 if the unit does not carry the load.",
    .examples = HS_WORDS("calc cdu --rated-capacity 1016kW --rated-approach 4K --rated-flow 1524L/min "
                         "--facility-flow 1300L/min --load 832kW"),
    .options = OPTIONS,
    .run = run,
};
