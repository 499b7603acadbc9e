#include "study/sweep/tier.h"

#include <string.h>

#include "io/json/json.h"
#include "model/assumptions.h"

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

static json_t *why(const hs_case_row *row) {
    const char *reason = hs_case_row_text(row, hs_case_row_is_done(row) ? "reasons" : "reason");
    if (hs_case_row_number(row, "gpus_shut_down") > 0 && strcmp(hs_case_row_outcome(row), "fail") != 0) {
        reason = "GPUs shut down, although no requirement forbids that.";
    }
    return json_stringn(reason, strcspn(reason, "\n"));
}

/* A pass that costs GPUs does not count, whatever the requirements. */
static void weigh(evidence *self, const hs_case_row *row) {
    const double count = hs_case_row_number(row, "stands_for");
    const char *outcome = hs_case_row_outcome(row);
    const bool broken = strcmp(outcome, "fail") == 0 || hs_case_row_number(row, "gpus_shut_down") > 0 ||
                        !isnan(hs_case_row_number(row, "breach_ahead_s"));
    self->cases += count;
    if (!broken && strcmp(outcome, "pass") == 0) {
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

void hs_tier_warn(const hs_model *model, hs_notes *warnings) {
    bool loses_utility = false;
    for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
        loses_utility =
            loses_utility || (event->target.kind == HS_AT_UTILITY && event->spec->verb == HS_DO_TRIP);
    }
    if (!loses_utility) {
        hs_notes_add(warnings,
                     "the scenario never loses the utility, so no single failure tries a generator or a "
                     "UPS; a Tier review takes an outage as given");
    }
    size_t best_cases = 0;
    for (hs_setting setting = {0}; hs_assumption_next(model, HS_ASSUMPTIONS_THAT_MATTER, &setting);) {
        best_cases += isnan(hs_setting_typical(setting)) ? 0 : 1;
    }
    if (best_cases > 0) {
        hs_notes_add(
            warnings,
            "the cases are not tried again with typical values, and best-case defaults stand for %zu of the "
            "scenario's settings; `check` lists them",
            best_cases);
    }
}
