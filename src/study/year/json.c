#include "study/year/json.h"

#include "base/calendar.h"
#include "base/numeric.h"
#include "io/json/json.h"
#include "io/json/summary.h"

// clang-format off
#define FIELD(key, member, quantity, unit, size, words) \
    {key, offsetof(ITEM, member), HS_FIELD_REAL, HS_##quantity, unit, size, words}
#define PLAIN(member, words) FIELD(#member, member, PLAIN, "1", 1, words)
#define KWH(key, member, words) FIELD(key, member, ENERGY, "kWh", HS_KWH_J, words)
#define SHARED_FIELDS \
    PLAIN(pue, "Facility energy over IT energy"), \
    FIELD("peak_demand_kW", peak_demand_W, POWER, "kW", 1e3, "Mean facility power in its highest hour"), \
    FIELD("water_m3", water_m3, VOLUME, "m3", 1, "Water used by evaporation and blowdown"), \
    PLAIN(cost, "Cost of energy, demand and water")

#define ITEM hs_year
static const hs_summary_field year_fields[] = {
    SHARED_FIELDS,
    PLAIN(ere, "Facility energy less exported heat, over IT energy"),
    PLAIN(itue, "IT energy over the GPUs' energy"),
    PLAIN(tue, "Facility energy over the GPUs' energy"),
    FIELD("wue_L_kWh", wue_L_kWh, PLAIN, "L/kWh", 1, "Water over IT energy"),
    KWH("exported_heat_kWh", exported_J, "Heat exported"),
    PLAIN(energy_cost, "Cost of energy"),
    PLAIN(demand_cost, "Cost of each month's peak demand"),
    PLAIN(water_cost, "Cost of water"),
};
#undef ITEM

#define ITEM hs_year_month
static const hs_summary_field month_fields[] = {
    FIELD("hours", length_s, DURATION, "h", HS_HOUR_S, "Time simulated in the month"),
    KWH("it_energy_kWh", it_J, "IT energy"),
    KWH("facility_energy_kWh", facility_J, "Energy of the whole facility, IT included"),
    SHARED_FIELDS,
};
#undef ITEM
// clang-format on

const hs_summary_part hs_year_part = {NULL, false, "The year as a whole", year_fields,
                                      HS_COUNT_OF(year_fields)};
static const hs_summary_part month_part = {"months", false, "Each month that was simulated", month_fields,
                                           HS_COUNT_OF(month_fields)};

static void add_fields(json_t *object, const hs_summary_part *part, const void *item) {
    for (const hs_summary_field *field = part->fields; field < part->fields + part->field_count; field++) {
        hs_json_set_number(object, field->key, hs_summary_field_number(field, item));
    }
}

/* Under the keys that the summary gives them. */
static void add_end_uses(json_t *object, const double energy_J[HS_END_USES]) {
    const hs_summary_part *run = &hs_summary_parts[HS_PART_RUN];
    for (const hs_summary_field *field = run->fields; field < run->fields + run->field_count; field++) {
        for (hs_end_use use = 0; use < HS_END_USES; use++) {
            if (field->offset == offsetof(hs_summary, energy_J) + use * sizeof(double)) {
                hs_json_set_number(object, field->key, energy_J[use] / field->unit_size);
            }
        }
    }
}

static json_t *months_json(const hs_year *year) {
    json_t *months = json_array();
    for (size_t i = 0; i < HS_MONTHS; i++) {
        if (year->months[i].length_s > 0) {
            json_t *month = json_object();
            hs_json_set_count(month, "month", i + 1);
            add_fields(month, &month_part, &year->months[i]);
            add_end_uses(month, year->months[i].energy_J);
            (void)json_array_append_new(months, month);
        }
    }
    return months;
}

static json_t *weather_json(const hs_year *year) {
    const hs_site *site = &hs_simulation_model(year->simulation)->site;
    json_t *weather = json_object();
    hs_json_set_text(weather, "file", site->spec->weather);
    hs_json_set_text(weather, "place", site->weather->place[0] != '\0' ? site->weather->place : NULL);
    hs_json_set_text(weather, "start", hs_date_show(hs_year_date(year, 0)).text);
    return weather;
}

json_t *hs_year_json(const hs_year *year) {
    const hs_summary *summary = &year->summary;
    json_t *json = json_object();
    add_fields(json, &hs_year_part, year);
    hs_json_set(json, "weather", weather_json(year));
    if (json_object_update_new(json, hs_summary_json(summary)) != 0) {
        json_decref(json);
        return NULL;
    }
    for (size_t i = 0; i < summary->loop_count; i++) {
        const hs_loop_summary *loop = &summary->loops[i];
        json_t *part = json_object_get(json, loop->is_plant ? "plants" : "loops");
        hs_json_set_number(json_object_get(part, loop->name), "over_limit_hours",
                           loop->over_limit_s / HS_HOUR_S);
    }
    for (size_t i = 0; i < summary->job_count; i++) {
        hs_json_set_number(json_object_get(json_object_get(json, "jobs"), summary->jobs[i].name),
                           "facility_energy_per_step_kWh", hs_year_energy_per_step_J(year, i) / HS_KWH_J);
    }
    hs_json_set(json, month_part.key, months_json(year));
    return json;
}

json_t *hs_levers_json(const hs_levers *levers) {
    json_t *list = json_array();
    for (size_t i = 0; i < levers->count; i++) {
        const hs_lever *lever = &levers->levers[i];
        json_t *item = json_object();
        hs_json_set_text(item, "name", lever->name);
        hs_json_set_text(item, "loop", lever->loop);
        hs_json_set_text(item, "change", lever->change);
        hs_json_set_text(item, "verdict", hs_verdict_name(lever->verdict));
        hs_json_set_number(item, "pue", lever->pue);
        hs_json_set_number(item, "work_share", lever->work_share);
        hs_json_set_number(item, "energy_saved_kWh", lever->saved_J / HS_KWH_J);
        hs_json_set_number(item, "energy_saved_share", lever->saved_share);
        hs_json_set_number(item, "water_saved_m3", lever->saved_m3);
        hs_json_set_number(item, "cost_saved", lever->saved_cost);
        hs_json_set_number(item, "gpu_peak_C", lever->gpu_peak_C);
        (void)json_array_append_new(list, item);
    }
    return list;
}

json_t *hs_rides_json(const hs_rides *rides, const hs_year *year) {
    const hs_ride *ride = &rides->rides[rides->worst];
    json_t *worst = json_object();
    hs_json_set_text(worst, "start", ride->start.text);
    hs_json_set_number(worst, "dry_bulb_C", ride->air.dry_bulb_C);
    hs_json_set_number(worst, "wet_bulb_C", ride->air.wet_bulb_C);
    hs_json_set_text(worst, "verdict", hs_verdict_name(ride->verdict));
    hs_json_set_text(worst, "limiting_loop",
                     ride->loop != HS_NONE ? year->summary.loops[ride->loop].name : NULL);
    hs_json_set_number(worst, "margin_s", ride->margin_s);
    hs_json_set(worst, "margin_unlimited", json_boolean(ride->margin_unlimited > 0));
    hs_json_set_number(worst, "margin_K", ride->margin_K);
    hs_json_set_number(worst, "tank_charge_min", ride->tank_charge_min);
    hs_json_set_number(worst, "gpu_margin_K", ride->gpu_margin_K);
    json_t *json = json_object();
    hs_json_set_count(json, "starts", rides->count);
    hs_json_set_count(json, "failed", rides->failed);
    hs_json_set_count(json, "inconclusive", rides->inconclusive);
    hs_json_set(json, "worst", worst);
    return json;
}
