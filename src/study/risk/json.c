#include "study/risk/json.h"

#include "base/numeric.h"
#include "io/json/json.h"
#include "io/json/summary.h"
#include "study/risk/exceedance.h"
#include "study/year/hours.h"

// clang-format off
#define FIELD(key, member, type, words) {key, offsetof(hs_risk_figures, member), HS_FIELD_##type, HS_PLAIN, "1", 1, words}
#define MEASURE(stem, measure, words) \
    FIELD(stem "_per_year", of[measure], REAL, words), \
    FIELD(stem "_margin", margin[measure], REAL, "Half the width of its 95 % interval")
static const hs_summary_field fields[] = {
    MEASURE("gpu_hours_lost", HS_GPU_HOURS, "GPU-hours lost in a year, on average"),
    MEASURE("money_lost", HS_MONEY, "Those at the jobs' prices"),
    MEASURE("throttlings", HS_THROTTLINGS, "Incidents in a year in which GPUs throttle"),
    MEASURE("shutdowns", HS_SHUTDOWNS, "Incidents in a year in which GPUs shut down"),
    MEASURE("breaches", HS_BREACHES, "Incidents in a year that break a requirement"),
    FIELD("left_out_per_year", left_out_rate, REAL, "A bound on the incidents in a year that were left out: untried pairs, three events at once, and the very longest outages"),
    FIELD("left_out_gpu_hours", left_out_gpu_hours, REAL, "What those would lose in a year if each stopped every GPU for two of the longest repairs"),
    FIELD("left_out_money", left_out_money, REAL, "That at the highest of the jobs' prices"),
    FIELD("capital", capital, REAL, "The price of the equipment that has one"),
    FIELD("capital_per_year", capital_per_year, REAL, "That, paid off over `risk.life`"),
    FIELD("energy_cost_per_year", energy_per_year, REAL, "A year's energy and water at `year.tariff`"),
    FIELD("total_cost_per_year", total_per_year, REAL, "Capital, energy and money lost"),
    FIELD("runs", runs, COUNT, "Simulations made"),
    FIELD("precise", precise, FLAG, "Whether `risk.precision` was reached"),
};
const hs_summary_part hs_risk_part = {NULL, false, "The risk of a year", fields, HS_COUNT_OF(fields)};
// clang-format on

static void set_estimate(json_t *json, const char *key, const char *margin_key, hs_estimate estimate) {
    hs_json_set_number(json, key, estimate.mean);
    hs_json_set_number(json, margin_key, hs_estimate_margin(estimate));
}

static json_t *example_json(const hs_strata *strata, const hs_stratum *stratum) {
    const hs_incident *incident = &stratum->example;
    json_t *events = json_array();
    for (const hs_mishap *each = incident->mishaps; each < incident->mishaps + incident->count; each++) {
        json_t *event = json_object();
        hs_json_set_text(event, "kind", hs_verb_names[each->hazard->verb]);
        hs_json_set_text(event, "target", each->hazard->target);
        hs_json_set_number(event, "time_s", each->at_s);
        hs_json_set_number(event, "for_s", each->length_s);
        (void)json_array_append_new(events, event);
    }
    json_t *json = json_object();
    hs_json_set_text(
        json, "start",
        isnan(incident->start_s) ? NULL : hs_start_text(strata->model->site.weather, incident->start_s).text);
    hs_json_set_text(
        json, "date",
        isnan(incident->start_s)
            ? NULL
            : hs_date_show(hs_weather_date(strata->model->site.weather, incident->start_s)).text);
    hs_json_set(json, "events", events);
    hs_json_set_number(json, "gpu_hours_lost", stratum->example_harm.of[HS_GPU_HOURS]);
    return json;
}

static json_t *causes_json(const hs_risk_figures *figures, const hs_strata *strata,
                           const hs_risk_causes *causes) {
    json_t *list = json_array();
    for (size_t i = 0; i < causes->count; i++) {
        const hs_risk_cause *cause = &causes->items[i];
        json_t *json = json_object();
        hs_json_set_count(json, "rank", i + 1);
        hs_json_set_text(json, "cause", cause->words);
        for (size_t measure = 0; measure < HS_FIRST_REQUIREMENT; measure++) {
            set_estimate(json, fields[2 * measure].key, fields[2 * measure + 1].key,
                         isnan(figures->of[measure]) ? (hs_estimate){NAN, NAN} : cause->of[measure]);
        }
        hs_json_set(json, "example", example_json(strata, cause->example));
        (void)json_array_append_new(list, json);
    }
    return list;
}

static json_t *requirements_json(const hs_strata *strata) {
    json_t *json = json_object();
    for (hs_requirement i = 0; i < HS_REQUIREMENT_COUNT; i++) {
        if (hs_is_required(strata->model->require, i)) {
            json_t *one = json_object();
            set_estimate(one, "breaches_per_year", "breaches_margin",
                         hs_strata_estimate(strata, HS_FIRST_REQUIREMENT + i));
            hs_json_set(json, hs_requirement_key(i), one);
        }
    }
    return json;
}

/* At 1, 3, 10, 30 and so on, from the last that any loss passes until the chance is slight. */
static json_t *exceedance_json(const hs_strata *strata) {
    enum { LOWEST = -2, HIGHEST = 24 };
    static const double SLIGHT = 1e-6;
    json_t *list = json_array();
    double first = NAN;
    for (int step = LOWEST; step <= HIGHEST; step++) {
        const double gpu_hours = pow(10, floor(step / 2.0)) * (step % 2 != 0 ? 3 : 1);
        const double chance = hs_exceedance_chance(strata, gpu_hours);
        first = isnan(first) ? chance : first;
        if (!(chance > SLIGHT * first)) {
            break;
        }
        if (chance > 0.99 * first) {
            (void)json_array_clear(list);
        }
        (void)json_array_append_new(list, json_pack("{sfsf}", "gpu_hours", gpu_hours, "chance", chance));
    }
    return list;
}

json_t *hs_risk_json(const hs_risk_figures *figures, const hs_strata *strata, const hs_risk_causes *causes) {
    json_t *json = hs_summary_part_json(&hs_risk_part, figures);
    hs_json_set(json, "requirements", requirements_json(strata));
    hs_json_set(json, "causes", causes_json(figures, strata, causes));
    hs_json_set(json, "exceedance", exceedance_json(strata));
    hs_json_set(json, "never_fails", hs_json_notes(&strata->unrated));
    hs_json_set(json, "published", hs_json_notes(&strata->borrowed));
    return json;
}
