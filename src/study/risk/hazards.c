#include "study/risk/hazards.h"

#include <gsl/gsl_cdf.h>

#include "base/calendar.h"
#include "base/numeric.h"
#include "model/equipment.h"
#include "study/edit.h"
#include "study/failure_modes.h"

static const double LONGEST_OUTAGE_S = 14 * HS_DAY_S;

/* Rates and repairs are US Army TM 5-698-5's, and chances on demand INL/EXT-21-65055's, both as others quote
 * them. */
typedef struct {
    double rate;
    double repair_h;
    double chance;
} figures;
static const figures PUBLISHED[HS_KINDS] = {[HS_AT_CHILLER] = {0.118, 12.6, 0.0051},
                                            [HS_AT_GENERATOR] = {0.124, 18.3, 0.0022},
                                            [HS_AT_UPS] = {0.0094, 2, 0},
                                            [HS_AT_AIR_HANDLER] = {0.011, 2.4, 0},
                                            [HS_AT_CDU_PUMP] = {0.0063, 7, 0.00059},
                                            [HS_AT_LOOP_PUMP] = {0.0063, 7, 0.00059}};
static const figures PUBLISHED_SWITCH = {0, 4.1, 0.0013};

static hs_path key_of(const hs_equipment *row, const char *key) {
    hs_path whole;
    hs_text text = hs_text_in(whole.text, sizeof whole.text);
    const bool of_board = row->kind == HS_AT_GENERATOR || row->kind == HS_AT_UPS;
    hs_text_add(&text, "%s%s%s", of_board ? hs_describe(row->kind)->key : "", of_board ? "_" : "", key);
    return whole;
}

static bool has_upkeep(const hs_model *model, const hs_equipment *row) {
    const bool borrows_group = row->parent != HS_NONE && row->group == model->units[row->parent].group &&
                               row->kind != HS_AT_GENERATOR && row->kind != HS_AT_UPS;
    return !borrows_group && hs_section_parameter(row->group->section, key_of(row, "repair").text) != NULL;
}

double hs_upkeep_number(const hs_model *model, const hs_equipment *row, const char *key) {
    return has_upkeep(model, row) ? hs_group_number(row->group, key_of(row, key).text, NAN) : NAN;
}

typedef struct {
    const hs_model *given;
    const hs_model *model;
    bool published;
    hs_arena *arena;
    hs_hazards *hazards;
    hs_notes *unrated;
    hs_notes *borrowed;
    hs_error *error;
} lister;

static hs_status add(const lister *self, hs_hazard hazard, const char *name, const char *words) {
    hs_hazards *hazards = self->hazards;
    if (!(hazard.rate > 0 && hazard.length_s > 0)) {
        return HS_OK;
    }
    hazard.cause = hs_arena_format(self->arena, "%s %s", name, words);
    hazards->items = hs_arena_extend(self->arena, hazards->items, hazards->count, sizeof hazard);
    if (hazard.cause == NULL || hazards->items == NULL) {
        return HS_OUT_OF_MEMORY(self->error);
    }
    hazards->items[hazards->count++] = hazard;
    return HS_OK;
}

static hs_path name_of(const hs_failure_mode *mode, const hs_equipment *row) {
    hs_path name = hs_group_path(row->group);
    if (hs_kind_is_within(row->kind, HS_AT_BOARD)) {
        hs_text text = hs_text_in(name.text, sizeof name.text);
        hs_text_add(&text, "%s", mode->target);
    }
    return name;
}

static double or_published(const lister *self, const char *name, double given, double published) {
    if (!isnan(given) || !self->published || published == 0) {
        return given;
    }
    hs_notes_add(self->borrowed, "%s", name);
    return published;
}

/* As the scenario had it, before the study put it to zero; NaN if it was not given. */
static double given_chance(const lister *self, const hs_equipment *row, const char *key) {
    const hs_parameter *parameter = hs_section_parameter(row->group->section, key);
    hs_setting setting;
    hs_error ignored;
    if (parameter == NULL ||
        hs_spec_find(self->given->spec, hs_setting_path((hs_setting){row->group, parameter}).text, false,
                     (hs_origin){0}, &setting, &ignored) != HS_OK) {
        return NAN;
    }
    return hs_group_has(setting.group, key) || hs_setting_number(setting) > 0 ? hs_setting_number(setting)
                                                                              : NAN;
}

/* NULL for a unit that is never called on to start. */
static const char *key_of_chance(const hs_equipment *row) {
    switch (row->kind) {
    case HS_AT_CDU_PUMP:
    case HS_AT_LOOP_PUMP:
        return (double)row->at[hs_kind_level(row->kind)] >= hs_group_number(row->group, "duty", 1)
                   ? "start_failure"
                   : NULL;
    case HS_AT_CHILLER:
        return "restart_failure";
    default:
        return row->kind == HS_AT_GENERATOR ? "generator_failure" : NULL;
    }
}

static hs_status add_switch(const lister *self, const hs_failure_mode *mode, double units) {
    const hs_equipment *row = &self->model->units[mode->unit];
    const hs_path name = name_of(mode, row);
    const double chance =
        or_published(self, name.text, given_chance(self, row, "transfer_failure"), PUBLISHED_SWITCH.chance);
    return add(self,
               (hs_hazard){HS_ON_DEMAND, NULL, mode->target, mode->verb, units, chance,
                           PUBLISHED_SWITCH.repair_h * HS_HOUR_S, 1, false},
               name.text, "fails to transfer");
}

static hs_status add_unit(const lister *self, const hs_failure_mode *mode, double units) {
    const hs_model *model = self->model;
    const hs_equipment *row = &model->units[mode->unit];
    const figures *usual = &PUBLISHED[row->kind];
    const hs_path name = name_of(mode, row);
    const char *chance_key = key_of_chance(row);
    const double rate =
        or_published(self, name.text, hs_upkeep_number(model, row, "failure_rate"), usual->rate);
    const double chance =
        chance_key != NULL ? or_published(self, name.text, given_chance(self, row, chance_key), usual->chance)
                           : NAN;
    double repair_s = hs_upkeep_number(model, row, "repair");
    if (isnan(repair_s) && (rate > 0 || chance > 0)) {
        if (usual->repair_h == 0 || (rate > 0 && !self->published)) {
            return HS_REFUSE_AT(self->error, row->group, key_of(row, "failure_rate").text,
                                "a rate needs a `%s` time beside it", key_of(row, "repair").text);
        }
        hs_notes_add(self->borrowed, "%s", name.text);
        repair_s = usual->repair_h * HS_HOUR_S;
    }
    if (rate * repair_s > HS_YEAR_S / 4) {
        return HS_REFUSE_AT(self->error, row->group, key_of(row, "failure_rate").text,
                            "at this rate the unit is under repair for over a quarter of the time, and its "
                            "failures are not rare events");
    }
    hs_notes_add(isnan(rate) ? self->unrated : NULL, "%s", name.text);
    /* It cannot fail while it is under repair. */
    const hs_hazard unit = {HS_BREAKDOWN, NULL,  mode->target,
                            mode->verb,   units, rate / (1 + rate * repair_s / HS_YEAR_S),
                            repair_s,     1,     hs_describe(row->kind)->called_in_order};
    HS_TRY(add(self, unit, name.text, mode->verb == HS_DO_STICK ? "sticks" : "fails"));
    HS_TRY(add(
        self,
        (hs_hazard){HS_ON_DEMAND, NULL, mode->target, HS_DO_FAIL_START, units, chance, repair_s, 1, false},
        name.text, "fails to start"));
    return add(self,
               (hs_hazard){HS_MAINTENANCE, NULL, mode->target, mode->verb, units, 1,
                           hs_upkeep_number(model, row, "maintenance"), 1, false},
               name.text, "is maintained");
}

static hs_status add_utility(const lister *self) {
    const hs_power_spec *power = self->model->sources[0].spec;
    hs_notes_add(isnan(power->outage_rate) ? self->unrated : NULL, "utility");
    HS_TRY(add(self,
               (hs_hazard){HS_DISTURBANCE, NULL, "utility", HS_DO_TRIP, 1, power->outage_rate,
                           power->outage_length_s, power->outage_spread, false},
               "utility", "is lost"));
    return add(self,
               (hs_hazard){HS_DISTURBANCE, NULL, "utility", HS_DO_SAG, 1, power->sag_rate,
                           power->sag_length_s, 1, false},
               "utility", "sags");
}

hs_status hs_hazards_list(const hs_model *given, const hs_model *model, hs_arena *arena, hs_hazards *hazards,
                          hs_notes *unrated, hs_notes *borrowed, hs_error *error) {
    const hs_risk_spec *spec = hs_group_child(model->spec->root, "risk")->values;
    const lister self = {given,    model, spec->rates == HS_RATES_PUBLISHED, arena, hazards, unrated,
                         borrowed, error};
    hs_failure_modes modes;
    *hazards = (hs_hazards){0};
    HS_TRY(add_utility(&self));
    HS_TRY(hs_failure_modes_list(model, HS_DURING_RUN, arena, &modes, error));
    double *alike = HS_NEW(arena, double, modes.count);
    for (size_t i = 0; alike != NULL && i < modes.count; i++) {
        alike[modes.items[i].first_alike]++;
    }
    for (size_t i = 0; alike != NULL && i < modes.count; i++) {
        const hs_failure_mode *mode = &modes.items[i];
        const hs_equipment *row = &model->units[mode->unit];
        /* A tank fails by being lost, though its valve could stick too. */
        const bool is_usual_way = mode->verb == HS_DO_TRIP || !hs_kind_takes(row->kind, HS_DO_TRIP);
        if (alike[i] > 0 && !mode->is_out && mode->verb == HS_DO_FAIL_TRANSFER) {
            HS_TRY(add_switch(&self, mode, alike[i]));
        } else if (alike[i] > 0 && !mode->is_out && is_usual_way && has_upkeep(model, row)) {
            HS_TRY(add_unit(&self, mode, alike[i]));
        }
    }
    return alike != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}

double hs_hazard_length_s(const hs_hazard *hazard, double share) {
    return hazard->spread > 1
               ? hs_clamp(hazard->length_s * pow(hazard->spread, gsl_cdf_ugaussian_Pinv(share)), 0.01,
                          LONGEST_OUTAGE_S)
               : hazard->length_s;
}

double hs_hazard_mean_length_s(const hs_hazard *hazard) {
    return hs_min(hazard->length_s * exp(hs_square(log(hazard->spread)) / 2),
                  hs_max(LONGEST_OUTAGE_S, hazard->length_s));
}
