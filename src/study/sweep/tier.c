#include "study/sweep/tier.h"

#include <string.h>

#include "engine/power/power.h"
#include "io/json/json.h"
#include "study/sweep/failures.h"

enum { MOST_LISTED = 100 };

typedef enum { MAINTAINABLE, TOLERANT, COMBINED, CLAIMS } claim;

static const char *const CLAIM_KEYS[CLAIMS] = {"concurrently_maintainable", "fault_tolerant", "combinations"};

typedef struct {
    bool tried; /* with more than the scenario as it is */
    double cases;
    double broken;
    double open; /* inconclusive, unfinished, invalid or without requirements */
    size_t unlisted;
    json_t *against;
} evidence;

typedef struct {
    evidence claims[CLAIMS];
    double first_s;
    double last_s;
} review;

static size_t units_in(const char *names) {
    return strcmp(names, "none") == 0 ? 0 : 1 + (strstr(names, " + ") != NULL);
}

/* What counts against a case whatever the requirements; NULL if nothing does. */
static const char *objection(const hs_case_row *row) {
    if (hs_case_row_number(row, "gpus_shut_down") > 0) {
        return "GPUs shut down, although no requirement forbids that.";
    }
    if (hs_case_row_number(row, "gpus_throttled") > 0) {
        return "GPUs throttled, although no requirement forbids that.";
    }
    if (hs_case_row_number(row, "load_shed") > 0) {
        return "Load was shed, or would be past the end, although no requirement forbids that.";
    }
    return hs_case_row_number(row, "ups_load_peak") > 1
               ? "A UPS carried more than its rating, or would past the end."
               : NULL;
}

static bool is_broken(const hs_case_row *row) {
    return strcmp(hs_case_row_outcome(row), "fail") == 0 || objection(row) != NULL ||
           !isnan(hs_case_row_number(row, "breach_ahead_s"));
}

static json_t *why(const hs_case_row *row) {
    const char *reason = hs_case_row_text(row, hs_case_row_is_done(row) ? "reasons" : "reason");
    if (objection(row) != NULL && strcmp(hs_case_row_outcome(row), "fail") != 0) {
        reason = objection(row);
    }
    return json_stringn(reason, strcspn(reason, "\n"));
}

static void weigh(evidence *self, const hs_case_row *row) {
    const double count = hs_case_row_number(row, "stands_for");
    const char *outcome = hs_case_row_outcome(row);
    const bool broken = is_broken(row);
    self->cases += count;
    if (!(hs_case_row_number(row, "against_claim") > 0)) {
        return;
    }
    *(broken ? &self->broken : &self->open) += count;
    if (json_array_size(self->against) == MOST_LISTED) {
        self->unlisted++;
        return;
    }
    json_t *json = json_object();
    hs_json_set_count(json, "case", row->number);
    hs_json_set_text(json, "maintenance", hs_case_row_text(row, "maintenance"));
    hs_json_set_text(json, "failure", hs_case_row_text(row, "failure"));
    hs_json_set_count(json, "stands_for", (size_t)count);
    hs_json_set_text(json, "verdict", outcome);
    hs_json_set(json, "reason", why(row));
    (void)json_array_append_new(self->against, json);
}

/* The scenario as it is bears on both claims. */
static hs_status hear(void *context, hs_case_row *row, hs_error *error) {
    (void)error;
    review *self = context;
    self->first_s = fmin(self->first_s, hs_case_row_number(row, "failure_at_s"));
    self->last_s = fmax(self->last_s, hs_case_row_number(row, "failure_at_s"));
    if (!(hs_case_row_number(row, "stands_for") >= 1)) {
        return HS_OK;
    }
    const size_t out = units_in(hs_case_row_text(row, "maintenance"));
    const size_t failed = units_in(hs_case_row_text(row, "failure"));
    const bool bears[CLAIMS] = {out <= 1 && failed == 0, out == 0 && failed <= 1, out + failed > 1};
    for (claim i = 0; i < CLAIMS; i++) {
        if (bears[i]) {
            self->claims[i].tried = self->claims[i].tried || out + failed > 0;
            weigh(&self->claims[i], row);
        }
    }
    return HS_OK;
}

static json_t *finding_json(const evidence *found) {
    if (!found->tried) {
        return json_null();
    }
    json_t *json = json_object();
    hs_json_set(json, "holds",
                found->broken == 0 && found->open > 0 ? json_null() : json_boolean(found->broken == 0));
    hs_json_set_count(json, "cases", (size_t)found->cases);
    hs_json_set_count(json, "cases_against", (size_t)(found->broken + found->open));
    hs_json_set(json, "against", json_incref(found->against));
    hs_json_set_count(json, "unlisted", found->unlisted);
    return json;
}

hs_status hs_sweep_judge_tier(const hs_journal *journal, json_t *summary, hs_error *error) {
    const hs_case_table *table = hs_journal_table(journal);
    const size_t maintenance = hs_case_table_find(table, "maintenance");
    review self = {.first_s = NAN, .last_s = NAN};
    for (claim i = 0; i < CLAIMS; i++) {
        self.claims[i].against = json_array();
    }
    const hs_status status = hs_case_table_find(table, "failure") != HS_NO_SUCH_COLUMN
                                 ? hs_journal_visit(journal, hear, &self, error)
                                 : HS_OK;
    json_t *tier = NULL;
    if (maintenance != HS_NO_SUCH_COLUMN && table->shards == 1 && table->study == HS_STUDY_RUN) {
        tier = json_object();
        hs_json_set_text(tier, "within", table->columns[maintenance].distribution);
    }
    for (claim i = 0; i < CLAIMS; i++) {
        hs_json_set(tier, CLAIM_KEYS[i], finding_json(&self.claims[i]));
        json_decref(self.claims[i].against);
    }
    hs_json_set_number(summary, "failure_at_s", self.first_s == self.last_s ? self.first_s : NAN);
    hs_json_set(summary, "tier", tier != NULL ? tier : json_null());
    return status;
}

static bool acts_on_utility(const hs_event *event, hs_verb verb, size_t source) {
    return event->spec->verb == verb && event->target.kind == HS_AT_UTILITY &&
           hs_target_is_of(&event->target, source);
}

/* How much of the run a source is without its utility for, by one event; 0 if that is no such loss. */
static double loss_s(const hs_model *model, const hs_event *loss, size_t source, double for_s) {
    const double from_s = loss->spec->at_s;
    double until_s = fmin(model->scenario->duration_s, from_s + for_s);
    for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
        if (acts_on_utility(event, HS_DO_RESTORE, source)) {
            until_s = fmin(until_s, hs_event_due_s(event->spec, from_s));
        }
    }
    return acts_on_utility(loss, HS_DO_TRIP, source) ? fmax(until_s - from_s, 0) : 0;
}

static double longest_loss_s(const hs_model *model, size_t source) {
    double longest_s = 0;
    for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
        longest_s = fmax(longest_s, loss_s(model, event, source, event->spec->for_s));
    }
    for (const hs_event *event = model->outages; event < model->outages + model->outage_count; event++) {
        longest_s = fmax(longest_s, loss_s(model, event, source, NAN));
    }
    return longest_s;
}

/* At its present load; 0 without any. */
static double battery_s(const hs_engine *engine, size_t source) {
    const hs_power_spec *spec = engine->model->sources[source].spec;
    const double load_W = hs_power_load_W(engine, source, true);
    return load_W > 0 ? spec->ups_runtime_s * (isnan(spec->ups_rating_W) ? 1 : spec->ups_rating_W / load_W)
                      : 0;
}

static bool outlasts_every_loss(const hs_engine *engine, size_t source) {
    const hs_model *model = engine->model;
    return model->sources[source].used &&
           longest_loss_s(model, model->sources[source].root) <= battery_s(engine, source);
}

void hs_tier_warn(const hs_engine *engine, hs_notes *warnings) {
    const hs_model *model = engine->model;
    for (size_t i = 0; i < model->source_count; i++) {
        const hs_power_source *source = &model->sources[i];
        if (outlasts_every_loss(engine, i)) {
            hs_notes_add(
                warnings,
                "%s never loses the utility, within the run, for longer than its UPS lasts (%s), so only the "
                "cases without a generator meet a long outage; a Tier review takes one as given",
                i > 0 ? hs_group_path(source->group).text : "the site",
                hs_show(HS_DURATION, battery_s(engine, i), HS_UNITS_SI).text);
            return;
        }
    }
}

void hs_tier_mark(hs_case_row *row) {
    const size_t column = hs_case_table_find(row->table, "against_claim");
    if (column != HS_NO_SUCH_COLUMN) {
        row->numbers[column] = is_broken(row) || strcmp(hs_case_row_outcome(row), "pass") != 0;
    }
}
