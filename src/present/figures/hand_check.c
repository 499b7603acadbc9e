/* The hand check: the arithmetic that a reviewer would do, with every factor, beside what the run gave. */
#include "base/numeric.h"
#include "present/figures/figures.h"

// clang-format off
#define HEAT_CAPACITY HS_FIGURE("heat capacity", "{heat_capacity}\u00a0kJ/({volume_unit}\u00a0{degree})")

HS_FIGURES(tank_volume, HS_NAME_COLUMN,
    HS_FIGURE("design load", "{design_load_W}"),
    HS_FIGURE("time", "{hand_time_s}"),
    HEAT_CAPACITY,
    HS_FIGURE("rise", "{tank_rise_K}"),
    HS_FIGURE("efficiency", "{tank.efficiency:%}"),
    HS_FIGURE("by hand", "{hand_volume_m3}", HS_AS_STRONG),
    HS_FIGURE("used in this run", "{tank_used_m3}"),
    HS_FIGURE("installed", "{tank_volume_m3}"));

HS_FIGURES(time_to_limit, HS_NAME_COLUMN,
    HS_FIGURE("volume", "{volume_m3}"),
    HEAT_CAPACITY,
    HS_FIGURE("limit − set point", "{allowed_rise_K}"),
    HS_FIGURE("design load", "{design_load_W}"),
    HS_FIGURE("by hand", "{time_to_limit_s}", HS_AS_STRONG),
    HS_FIGURE("rides through in this run", "{ride_through_s}"));

HS_FIGURES(rack_rise, HS_NAME_COLUMN,
    HS_FIGURE("heat to the liquid", "{liquid_W}"),
    HS_FIGURE("flow", "{flow_m3_s}"),
    HEAT_CAPACITY,
    HS_FIGURE("by hand", "{rise_K}", HS_AS_STRONG),
    HS_FIGURE("at the run's start", "{first_rise_K}"));

HS_FIGURES(time_to_throttle, HS_NAME_COLUMN,
    HS_FIGURE("supply", "{supply_C}"),
    HS_FIGURE("power", "{gpu_W}"),
    HS_FIGURE("resistance", "{gpu_resistance_K_W}"),
    HS_FIGURE("die by hand", "{die_C}", HS_AS_STRONG),
    HS_FIGURE("at the run's start", "{first_die_C}"),
    HS_FIGURE("heat capacity", "{gpu_heat_capacity_J_K}"),
    HS_FIGURE("throttle", "{throttle_C}"),
    HS_FIGURE("time to throttle", "{time_to_throttle_s}", HS_AS_STRONG));

/* Each applies to the items that have its `key`. */
static const struct {
    const char *part, *key;
    const hs_figure *factors;
    const char *heading, *formula;
} SUMS[] = {
    {"loops", "tank_rise_K", tank_volume, "The volume of a tank",
     "Volume = load × time ÷ (heat capacity × rise × efficiency), with no cooling at all until the plant is back at "
     "full capacity. The run also counts the real load, the water in the pipes, free cooling and the chillers' "
     "ramp. “Used” is the volume that the cooling drawn from the tank stands for."},
    {"loops", "allowed_rise_K", time_to_limit, "A loop without a tank",
     "Time to the limit = volume × heat capacity × (limit − set point) ÷ load, with no cooling and the water well "
     "mixed. The run follows the warm water along the pipes."},
    {"pods", "liquid_W", rack_rise, "The rise across a pod's racks",
     "Rise = heat to the liquid ÷ (flow × heat capacity), at design. The run starts at the mean load."},
    {"pods", "die_C", time_to_throttle, "A cold plate with no flow",
     "Die = supply + power × resistance, at full power and the plate's rated flow. If the flow stops, time to "
     "throttle = heat capacity × (throttle − die) ÷ power."}};
// clang-format on

#define GIVEN(key) hs_fact_number(item, key)

/* For each unit of volume. */
static void add_heat_capacity(json_t *item, hs_unit_system units) {
    const bool us = units == HS_UNITS_US;
    hs_conversion volume = {1, 0};
    hs_conversion degree = {1, 0};
    (void)hs_unit_find(HS_VOLUME, us ? "gal" : "m3", &volume);
    (void)hs_unit_find(HS_DIFFERENCE, us ? "F" : "K", &degree);
    hs_json_set_text(item, "volume_unit", us ? "gal" : "m³");
    hs_json_set_text(item, "degree", us ? "°F" : "K");
    hs_json_set_number(item, "heat_capacity",
                       GIVEN("heat_capacity_J_m3_K") / 1e3 * volume.scale * degree.scale);
}

static void work_out_loop(json_t *item) {
    const double allowed_rise_K =
        json_is_object(hs_fact(item, "tank")) ? NAN : GIVEN("limit_C") - GIVEN("supply_C");
    const double rise_K = GIVEN("supply_C") + GIVEN("delta_t_K") - GIVEN("tank.charge_C");
    hs_json_set_number(item, "tank_rise_K", isnan(GIVEN("hand_volume_m3")) ? NAN : rise_K);
    hs_json_set_number(item, "allowed_rise_K", allowed_rise_K);
    hs_json_set_number(item, "time_to_limit_s",
                       GIVEN("volume_m3") * GIVEN("heat_capacity_J_m3_K") * allowed_rise_K /
                           GIVEN("design_load_W"));
}

static double at_start(const json_t *facts, const char *signal, size_t pod) {
    return hs_fact_number(json_array_get(hs_fact(hs_fact(hs_fact(facts, "series"), signal), "lines"), pod),
                          "first");
}

static void work_out_pod(json_t *item, const json_t *facts, size_t pod) {
    const double die_C =
        GIVEN("gpus") > 0 ? GIVEN("supply_C") + GIVEN("gpu_W") * GIVEN("gpu_resistance_K_W") : NAN;
    hs_json_set_number(item, "rise_K",
                       GIVEN("liquid_W") / (GIVEN("flow_m3_s") * GIVEN("heat_capacity_J_m3_K")));
    hs_json_set_number(item, "first_rise_K",
                       at_start(facts, "pod_return_temperature", pod) -
                           at_start(facts, "pod_supply_temperature", pod));
    hs_json_set_number(item, "die_C", die_C);
    hs_json_set_number(item, "first_die_C", at_start(facts, "pod_gpu_temperature_max", pod));
    hs_json_set_number(item, "time_to_throttle_s",
                       GIVEN("gpu_heat_capacity_J_K") * hs_max(0, GIVEN("throttle_C") - die_C) /
                           GIVEN("gpu_W"));
}

void hs_describe_hand_check(hs_sheet *sheet, json_t *facts) {
    HS_EACH_FACT (loop, hs_fact(facts, "loops")) {
        work_out_loop(loop);
    }
    HS_EACH_FACT (pod, hs_fact(facts, "pods")) {
        work_out_pod(pod, facts, pod_index);
    }
    hs_sheet_section(sheet, "Hand check", NULL, "The hand check");
    for (size_t i = 0; i < HS_COUNT_OF(SUMS); i++) {
        json_auto_t *items = json_array();
        HS_EACH_FACT (item, hs_fact(facts, SUMS[i].part)) {
            add_heat_capacity(item, sheet->medium.units);
            (void)json_array_append(items, isnan(GIVEN(SUMS[i].key)) ? NULL : item);
        }
        if (json_array_size(items) > 0) {
            hs_sheet_say(sheet, HS_HEADING, 0, NULL, SUMS[i].heading);
            hs_sheet_note(sheet, SUMS[i].formula);
            hs_sheet_table(sheet, NULL, items, SUMS[i].factors);
        }
    }
}
