#include "study/risk/strata.h"

#include <stdlib.h>
#include <string.h>

#include "base/calendar.h"
#include "base/numeric.h"
#include "study/parallel.h"
#include "study/risk/draws.h"
#include "study/scoped.h"

enum { FIRST_SAMPLES = 4, PROBED_AT_ONCE = 32, MOST_STRATA = 1000000 };

/* Pairs are tried until those that are left could not add this share of the margin asked for. */
static const double LEFT_OF_MARGIN = 0.2;

/* ---- Estimates ---- */

/* The worst probe and no harm at all count as two more deviations, so that an outcome which no sample has yet
 * met is not taken to be impossible. */
hs_estimate hs_stratum_estimate(const hs_stratum *stratum, size_t measure) {
    double weights = 0;
    double weights_squared = 0;
    double sum = 0;
    for (const hs_sample *each = stratum->samples; each < stratum->samples + stratum->count; each++) {
        weights += each->weight;
        weights_squared += hs_square(each->weight);
        sum += each->weight * each->added.of[measure];
    }
    const double mean = hs_ratio(sum, weights, 0);
    double squares = 0;
    for (const hs_sample *each = stratum->samples; each < stratum->samples + stratum->count; each++) {
        squares += hs_square(each->weight * (each->added.of[measure] - mean));
    }
    const double unseen = hs_square(stratum->at_worst.of[measure] - mean) + hs_square(mean);
    const double variance = stratum->count > 0 ? squares / hs_square(weights) +
                                                     unseen * hs_square(weights_squared / hs_square(weights))
                                               : 0;
    return (hs_estimate){stratum->rate * mean, hs_square(stratum->rate) * variance};
}

hs_estimate hs_strata_estimate(const hs_strata *strata, size_t measure) {
    hs_estimate sum = {0};
    for (size_t i = 0; i < strata->count; i++) {
        const hs_estimate part = hs_stratum_estimate(&strata->items[i], measure);
        sum = (hs_estimate){sum.mean + part.mean, sum.variance + part.variance};
    }
    return sum;
}

double hs_strata_untried_rate(const hs_strata *strata) {
    double rate = 0;
    for (size_t i = 0; i < strata->count; i++) {
        rate += strata->items[i].probed ? 0 : strata->items[i].rate;
    }
    return rate;
}

double hs_strata_triples_rate(const hs_strata *strata) {
    double rate = 0;
    for (const hs_stratum *each = strata->items; each < strata->items + strata->count; each++) {
        rate += each->probed && each->occurs ? each->rate * each->third_chance : 0;
    }
    return rate;
}

/* ---- Trials ---- */

typedef struct {
    size_t stratum;
    size_t index; /* among its probes if it has not been probed, and otherwise among its samples */
} order;

typedef struct {
    hs_strata *strata;
    const hs_run_control *control;
    hs_calendar calendar;
    size_t single_count;
    size_t order_count;
    order *orders;
} sampler;

typedef struct {
    hs_incident incident;
    hs_aftermath aftermath;
    hs_sample sample;
    size_t runs;
} trial;

static bool may_harm_alone(const sampler *self, const hs_hazard *hazard) {
    bool found = self->strata->harm_without_faults;
    for (const hs_stratum *single = self->strata->items; single < self->strata->items + self->single_count;
         single++) {
        found =
            found || (strcmp(single->first->cause, hazard->cause) == 0 && !hs_is_harmless(&single->at_worst));
    }
    return found && hazard->kind != HS_ON_DEMAND;
}

static hs_status add_part(const sampler *self, const hs_incident *part, double sign, trial *done,
                          hs_error *error) {
    hs_aftermath aftermath;
    HS_TRY(
        hs_incident_run(self->strata->base, part, done->aftermath.end_s, self->control, &aftermath, error));
    done->runs++;
    for (size_t i = 0; i < HS_MEASURES; i++) {
        done->sample.added.of[i] += sign * aftermath.harm.of[i];
    }
    return HS_OK;
}

/* By inclusion and exclusion, over the same time. A unit that is never called on does nothing alone. */
static hs_status take_away_parts(const sampler *self, trial *done, hs_error *error) {
    const hs_incident *whole = &done->incident;
    double of_nothing = -1;
    for (size_t i = 0; whole->count == 2 && i < 2; i++) {
        if (may_harm_alone(self, whole->mishaps[i].hazard)) {
            HS_TRY(add_part(self, &(hs_incident){whole->start_s, 1, {whole->mishaps[i]}}, -1, done, error));
            of_nothing++;
        }
    }
    HS_TRY(self->strata->harm_without_faults && of_nothing != 0
               ? add_part(self, &(hs_incident){.start_s = whole->start_s}, of_nothing, done, error)
               : HS_OK);
    /* Steps fall otherwise in each run. */
    for (size_t i = HS_GPU_HOURS; i <= HS_MONEY; i++) {
        done->sample.added.of[i] *= fabs(done->sample.added.of[i]) > 1e-3 * done->aftermath.harm.of[i];
    }
    return HS_OK;
}

static hs_status try_one(const sampler *self, size_t index, trial *done, hs_error *error) {
    const order *asked = &self->orders[index];
    const hs_stratum *stratum = &self->strata->items[asked->stratum];

    done->incident = stratum->probed ? hs_draw(&self->calendar, stratum, asked->index, &done->sample.weight)
                                     : hs_probe(&self->calendar, stratum, asked->index);
    done->runs = 1;
    if (hs_incident_run(self->strata->base, &done->incident, NAN, self->control, &done->aftermath, error) !=
        HS_OK) {
        return hs_is_interrupted(self->control) ? error->status
                                                : hs_error_prefix(error, "when %s: ", stratum->first->cause);
    }
    done->sample.added = done->aftermath.harm;
    return hs_is_harmless(&done->sample.added) ? HS_OK : take_away_parts(self, done, error);
}

static bool is_worse(const hs_harm *one, const hs_harm *other) {
    return one->of[HS_GPU_HOURS] != other->of[HS_GPU_HOURS] ? one->of[HS_GPU_HOURS] > other->of[HS_GPU_HOURS]
                                                            : hs_is_harmless(other);
}

static hs_status book(sampler *self, hs_stratum *stratum, const trial *done, hs_error *error) {
    hs_strata *strata = self->strata;
    strata->runs += done->runs;
    if (done->aftermath.unrecovered && strata->unrecovered++ == 0) {
        strata->unrecovered_from = (stratum->second != NULL ? stratum->second : stratum->first)->cause;
    }
    if (!hs_is_harmless(&done->sample.added) && is_worse(&done->aftermath.harm, &stratum->example_harm)) {
        stratum->example = done->incident;
        stratum->example_harm = done->aftermath.harm;
        stratum->example_end_s = done->aftermath.end_s;
    }
    if (stratum->probed) {
        stratum->samples =
            hs_arena_extend(&strata->arena, stratum->samples, stratum->count, sizeof *stratum->samples);
        if (stratum->samples == NULL) {
            return HS_OUT_OF_MEMORY(error);
        }
        stratum->samples[stratum->count++] = done->sample;
        return HS_OK;
    }
    for (size_t i = 0; i < HS_MEASURES; i++) {
        stratum->at_worst.of[i] = fabs(done->sample.added.of[i]) > fabs(stratum->at_worst.of[i])
                                      ? done->sample.added.of[i]
                                      : stratum->at_worst.of[i];
    }
    const bool waits_for_call = stratum->second != NULL && stratum->second->verb == HS_DO_FAIL_START;
    stratum->occurs = stratum->occurs ||
                      (!done->aftermath.struck_idle && (done->aftermath.start_failed || !waits_for_call));
    const hs_mishap *first = done->incident.mishaps;
    if (stratum->second == NULL && !done->aftermath.struck_idle) {
        stratum->recovery_s =
            hs_max(stratum->recovery_s, done->aftermath.end_s - first->at_s - first->length_s);
        stratum->weakest_s = first->length_s <= stratum->first->length_s * (1 + 1e-9)
                                 ? hs_max(stratum->weakest_s, done->aftermath.cooling_back_s - first->at_s)
                                 : stratum->weakest_s;
    }
    return HS_OK;
}

typedef struct {
    const sampler *self;
    trial *trials;
} batch;

static hs_status try_in_batch(void *context, size_t index, void *result, hs_error *error) {
    (void)result;
    const batch *all = context;
    return try_one(all->self, index, &all->trials[index], error);
}

/* Nothing is booked until all are done, since each trial reads the strata. */
static hs_status carry_out_orders(sampler *self, hs_error *error) {
    HS_SCOPED(hs_arena_free) hs_arena scratch = {0};
    batch all = {self, HS_NEW(&scratch, trial, self->order_count)};
    HS_TRY(all.trials != NULL
               ? hs_parallel_map(&(hs_map){.count = self->order_count, .context = &all, .work = try_in_batch},
                                 &(hs_run_control){.threads = self->control->threads,
                                                   .interrupted = self->control->interrupted},
                                 error)
               : HS_OUT_OF_MEMORY(error));
    for (size_t i = 0; i < self->order_count; i++) {
        HS_TRY(book(self, &self->strata->items[self->orders[i].stratum], &all.trials[i], error));
    }
    for (size_t i = 0; i < self->order_count; i++) {
        self->strata->items[self->orders[i].stratum].probed = true;
    }
    self->order_count = 0;
    self->orders = NULL;
    return HS_OK;
}

static hs_status ask_for(sampler *self, size_t stratum, size_t first, size_t count, hs_error *error) {
    for (size_t i = first; i < first + count; i++) {
        self->orders =
            hs_arena_extend(&self->strata->arena, self->orders, self->order_count, sizeof *self->orders);
        if (self->orders == NULL) {
            return HS_OUT_OF_MEMORY(error);
        }
        self->orders[self->order_count++] = (order){stratum, i};
    }
    return HS_OK;
}

static hs_status probe(sampler *self, size_t first, size_t count, hs_error *error) {
    const hs_stratum *items = self->strata->items;
    for (size_t i = first; i < first + count; i++) {
        HS_TRY(ask_for(self, i, 0, hs_probe_count(&self->calendar, &items[i]), error));
    }
    HS_TRY(carry_out_orders(self, error));
    for (size_t i = first; i < first + count; i++) {
        HS_TRY(ask_for(self, i, 0, hs_is_harmless(&items[i].at_worst) ? 0 : FIRST_SAMPLES, error));
    }
    return carry_out_orders(self, error);
}

/* ---- The strata ---- */

static hs_status add_stratum(hs_strata *strata, hs_stratum stratum, hs_error *error) {
    if (strata->count == MOST_STRATA) {
        return HS_REFUSE(error,
                         "the scenario has over %d pairs of units that are not alike; give rates to fewer",
                         MOST_STRATA);
    }
    strata->items = hs_arena_extend(&strata->arena, strata->items, strata->count, sizeof stratum);
    if (strata->items == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    strata->items[strata->count++] = stratum;
    return HS_OK;
}

/* The chance that a hazard meets an incident which leaves the plant exposed for this long. Maintenance is put
 * off meanwhile. */
static double chance_of_meeting(const hs_hazard *hazard, double exposed_s) {
    return hazard->kind == HS_MAINTENANCE
               ? 0
               : hazard->units * hazard->rate * (hazard->kind == HS_ON_DEMAND ? 1 : exposed_s / HS_YEAR_S);
}

/* The first event tells its unit's neighbours from the rest, so the hazards are listed again. */
static hs_status add_pairs(sampler *self, hs_stratum single, hs_error *error) {
    hs_strata *strata = self->strata;
    const hs_incident alone = hs_probe(&self->calendar, &single, 0);
    HS_SCOPED_SCENARIO *scenario = NULL;
    HS_SCOPED_MODEL *model = NULL;
    hs_hazards seconds;
    HS_TRY(hs_incident_write(strata->base, &alone, NAN, &scenario, error));
    HS_TRY(hs_scenario_compile(scenario, &model, error));
    HS_TRY(hs_hazards_list(strata->given, model, &strata->arena, &seconds, NULL, NULL, error));
    const double exposed_s = hs_hazard_mean_length_s(single.first) + single.recovery_s;
    for (const hs_hazard *second = seconds.items; second < seconds.items + seconds.count; second++) {
        const double rate = single.rate * chance_of_meeting(second, exposed_s);
        if (rate == 0 ||
            (second->kind != HS_DISTURBANCE && strcmp(second->target, single.first->target) == 0)) {
            continue;
        }
        HS_TRY(add_stratum(strata,
                           (hs_stratum){.first = single.first,
                                        .second = second,
                                        .rate = rate,
                                        .recovery_s = single.recovery_s,
                                        .weakest_s = single.weakest_s},
                           error));
        /* Two units that fail on one demand are met twice over, once in each order. */
        for (const hs_hazard *third = seconds.items; third < seconds.items + seconds.count; third++) {
            const bool demands = second->kind == HS_ON_DEMAND && third->kind == HS_ON_DEMAND;
            strata->items[strata->count - 1].third_chance +=
                chance_of_meeting(third, exposed_s + hs_hazard_mean_length_s(second)) / (1 + demands);
        }
    }
    return HS_OK;
}

static int most_frequent_first(const void *one, const void *other) {
    const hs_stratum *pair[] = {one, other};
    const int by_rate = (pair[0]->rate < pair[1]->rate) - (pair[0]->rate > pair[1]->rate);
    const int by_first =
        by_rate != 0 ? by_rate : (pair[0]->first > pair[1]->first) - (pair[0]->first < pair[1]->first);
    return by_first != 0 ? by_first
                         : (pair[0]->second > pair[1]->second) - (pair[0]->second < pair[1]->second);
}

/* Every GPU, for two of the longest repairs, a checkpoint's work, and an hour to start again. */
static double worst_gpu_hours(const sampler *self, const hs_hazards *hazards) {
    double longest_s = 0;
    for (size_t i = 0; i < hazards->count; i++) {
        longest_s = hs_max(longest_s, hs_hazard_mean_length_s(&hazards->items[i]));
    }
    return (double)self->strata->model->physical[HS_OF_GPU] *
           ((2 * longest_s + self->calendar.cycle_s) / HS_HOUR_S + 1);
}

static hs_status look_without_faults(sampler *self, hs_error *error) {
    for (size_t i = 0; i < self->calendar.trying_count; i++) {
        hs_aftermath aftermath;
        HS_TRY(hs_incident_run(self->strata->base, &(hs_incident){.start_s = self->calendar.trying_s[i]},
                               HS_HOUR_S + self->calendar.cycle_s, self->control, &aftermath, error));
        self->strata->harm_without_faults =
            self->strata->harm_without_faults || !hs_is_harmless(&aftermath.harm);
    }
    return HS_OK;
}

static hs_status list_strata(sampler *self, hs_error *error) {
    hs_strata *strata = self->strata;
    hs_hazards hazards;
    HS_TRY(hs_hazards_list(strata->given, strata->model, &strata->arena, &hazards, &strata->unrated,
                           &strata->borrowed, error));
    for (const hs_hazard *each = hazards.items; each < hazards.items + hazards.count; each++) {
        HS_TRY(each->kind != HS_ON_DEMAND
                   ? add_stratum(strata, (hs_stratum){.first = each, .rate = each->units * each->rate}, error)
                   : HS_OK);
    }
    if (strata->count == 0) {
        return HS_REFUSE(error, "nothing in the scenario can fail; give equipment a `failure_rate` and a "
                                "`repair`, give `power.outage_rate`, or set `risk.rates` to \"published\"");
    }
    self->single_count = strata->count;
    strata->worst_gpu_hours = worst_gpu_hours(self, &hazards);
    HS_TRY(look_without_faults(self, error));
    HS_TRY(probe(self, 0, self->single_count, error));
    for (size_t i = 0; i < self->single_count; i++) {
        HS_TRY(add_pairs(self, strata->items[i], error));
    }
    qsort(strata->items + self->single_count, strata->count - self->single_count, sizeof *strata->items,
          most_frequent_first);
    return HS_OK;
}

/* ---- Sampling ---- */

/* Doubles the samples of the strata in which one more takes away most variance. */
static hs_status sample_more(sampler *self, size_t measure, size_t room, hs_error *error) {
    const hs_strata *strata = self->strata;
    double best = 0;
    for (size_t i = 0; i < strata->count; i++) {
        best = hs_max(best, hs_ratio(hs_stratum_estimate(&strata->items[i], measure).variance,
                                     (double)strata->items[i].count, 0));
    }
    for (size_t i = 0; i < strata->count && self->order_count < room; i++) {
        const hs_stratum *stratum = &strata->items[i];
        if (hs_stratum_estimate(stratum, measure).variance > best / 4 * (double)stratum->count) {
            HS_TRY(ask_for(self, i, stratum->count, hs_min_size(stratum->count, room - self->order_count),
                           error));
        }
    }
    return carry_out_orders(self, error);
}

hs_status hs_strata_sample(hs_strata *strata, const hs_run_control *control, hs_error *error) {
    static const size_t aims[] = {HS_GPU_HOURS, HS_BREACHES};
    const hs_risk_spec *spec = hs_group_child(strata->model->spec->root, "risk")->values;
    sampler self = {.strata = strata, .control = control};
    HS_TRY(hs_calendar_make(strata->model, &strata->arena, &self.calendar, error));
    HS_TRY(list_strata(&self, error));
    const double at_most[] = {strata->worst_gpu_hours, hs_has_requirements(strata->model->require)};
    size_t tried = self.single_count;
    for (;;) {
        bool needs_pairs = false;
        size_t vague = HS_MEASURES;
        for (size_t i = HS_COUNT_OF(aims); i-- > 0;) {
            const hs_estimate estimate = hs_strata_estimate(strata, aims[i]);
            needs_pairs = needs_pairs || hs_strata_untried_rate(strata) * at_most[i] >
                                             LEFT_OF_MARGIN * spec->precision * estimate.mean;
            vague = hs_estimate_margin(estimate) > spec->precision * fabs(estimate.mean) ? aims[i] : vague;
        }
        needs_pairs = needs_pairs && tried < strata->count;
        strata->precise = !needs_pairs && vague == HS_MEASURES;
        if (strata->precise || strata->runs >= spec->most_runs) {
            return HS_OK;
        }
        hs_report_progress(control, (double)strata->runs / (double)spec->most_runs);
        /* Pairs get half the runs at most, while there is also sampling to do. */
        const size_t pairs = needs_pairs && (vague == HS_MEASURES || 2 * strata->runs < spec->most_runs)
                                 ? hs_min_size(PROBED_AT_ONCE, strata->count - tried)
                                 : 0;
        HS_TRY(pairs > 0 ? probe(&self, tried, pairs, error)
                         : sample_more(&self, vague, spec->most_runs - strata->runs, error));
        tried += pairs;
    }
}

void hs_strata_free(hs_strata *strata) {
    hs_notes_free(&strata->unrated);
    hs_notes_free(&strata->borrowed);
    hs_arena_free(&strata->arena);
}
