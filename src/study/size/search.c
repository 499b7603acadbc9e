#include "study/size/search.h"

#include "base/numeric.h"
#include "study/scoped.h"

/* The pass and the failure that make an answer lie within this share of each other. */
static const double CLOSENESS = 0.002;

/* A further pass and failure are sought this many times as far out, since chiller staging and the phase of a
   job can make a value fail although a worse one passes. */
static const double CONFIRM_AT = 10;

enum { MOST_CONFIRMATIONS = 4, INNER_PROBES = 7 };

/* The trial is that of the first hour that does not pass, or else of the first hour. */
static hs_status run_at_each_hour(const hs_search *search, hs_size_trial *trial, hs_error *error) {
    hs_size *size = search->size;
    HS_SCOPED_SCENARIO *scenario = NULL;
    HS_TRY(hs_scenario_copy(search->scenario, &scenario, error));
    HS_TRY(hs_variable_set(&size->variable, (hs_value){trial->value, NULL}, scenario, error));
    trial->start = search->hours->starts[0];
    HS_TRY(hs_size_trial_run(scenario, search->control, &size->arena, trial, error));
    for (size_t i = 1; i < search->hours->searched && hs_size_trial_passes(trial); i++) {
        hs_size_trial other = {.value = trial->value, .start = search->hours->starts[i]};
        HS_TRY(hs_size_trial_run(scenario, search->control, &size->arena, &other, error));
        trial->simulated_s = hs_max(trial->simulated_s, other.simulated_s);
        *trial = hs_size_trial_passes(&other) ? *trial : other;
    }
    return HS_OK;
}

static hs_shown show(const hs_size *size, double value) {
    return hs_show(size->variable.parameter->quantity, value, HS_UNITS_SI);
}

hs_status hs_search_try(const hs_search *search, double value, const hs_size_trial **trial, hs_error *error) {
    hs_size *size = search->size;
    if (size->trial_count == HS_MOST_TRIALS) {
        return HS_FAIL(error, "%s has no clear limit after %d runs; sweep it instead", size->variable.path,
                       HS_MOST_TRIALS);
    }
    hs_size_trial *next = &size->trials[size->trial_count];
    *next = (hs_size_trial){.value = value};
    const hs_status status = run_at_each_hour(search, next, error);
    size->trial_count += status == HS_OK;
    *trial = next;
    return status == HS_OK || hs_is_interrupted(search->control)
               ? status
               : hs_error_prefix(error, "with %s at %s: ", size->variable.path, show(size, value).text);
}

/* A value near `wanted` that reads well, unless that would carry it out of the interval from `a` to `b`. */
static double tidy(const hs_size *size, double wanted, double a, double b) {
    if (hs_variable_is_count(&size->variable)) {
        return round(wanted);
    }
    const double rounded = hs_search_round(wanted);
    return fabs(rounded - wanted) < fabs(b - a) / 4 ? rounded : wanted;
}

static double tolerance(const hs_size *size, double value) {
    const double range = size->high - size->low;
    return hs_variable_is_count(&size->variable) ? 1 : CLOSENESS * hs_clamp(fabs(value), 1e-4 * range, range);
}

static hs_status try_and_note(const hs_search *search, double value, const hs_size_trial **trial,
                              hs_error *error) {
    HS_TRY(hs_search_try(search, value, trial, error));
    *(hs_size_trial_passes(*trial) ? &search->size->pass : &search->size->failure) = *trial;
    return HS_OK;
}

static hs_status bisect(const hs_search *search, hs_error *error) {
    const hs_size *size = search->size;
    while (fabs(size->pass->value - size->failure->value) > tolerance(size, size->pass->value)) {
        const double a = size->pass->value;
        const double b = size->failure->value;
        const hs_size_trial *trial = NULL;
        HS_TRY(try_and_note(search, tidy(size, (a + b) / 2, a, b), &trial, error));
    }
    /* Or else the answer could ask for more than the scenario has, although the scenario passes. */
    const double given = size->variable.given.number;
    const hs_size_trial *own = NULL;
    return (given - size->pass->value) * (given - size->failure->value) < 0
               ? try_and_note(search, given, &own, error)
               : HS_OK;
}

/* Tries a value further from the border than `near` is, if there is one. */
static hs_status probe_beyond(const hs_search *search, const hs_size_trial *near, const hs_size_trial *across,
                              const hs_size_trial **probe, hs_error *error) {
    const hs_size *size = search->size;
    const double reach =
        hs_variable_is_count(&size->variable) ? 1 : CONFIRM_AT * tolerance(size, near->value);
    const double wanted = near->value + copysign(reach, near->value - across->value);
    const double value = hs_clamp(tidy(size, wanted, near->value, wanted), size->low, size->high);
    *probe = near;
    return value != near->value ? hs_search_try(search, value, probe, error) : HS_OK;
}

/* A failure on the passing side moves the border out past it, towards `safe`. */
static hs_status narrow_and_confirm(const hs_search *search, const hs_size_trial *safe, hs_error *error) {
    hs_size *size = search->size;
    const hs_size_trial *probe = NULL;
    HS_TRY(bisect(search, error));
    for (int i = 0; i < MOST_CONFIRMATIONS; i++) {
        HS_TRY(probe_beyond(search, size->pass, size->failure, &probe, error));
        const bool short_of_safe = (safe->value - probe->value) * (safe->value - size->failure->value) > 0;
        if (hs_size_trial_passes(probe)) {
            break;
        }
        hs_notes_add(
            &size->warnings,
            "%s passes at %s but not at %s, so its limit is not sharp; sweep it to see the whole picture",
            size->variable.path, show(size, size->pass->value).text, show(size, probe->value).text);
        if (!short_of_safe) {
            break;
        }
        size->failure = probe;
        size->pass = safe;
        HS_TRY(bisect(search, error));
    }
    HS_TRY(probe_beyond(search, size->failure, size->pass, &probe, error));
    if (hs_size_trial_passes(probe)) {
        hs_notes_add(
            &size->warnings, "%s also passes at %s, beyond the failure at %s; the answer is on the safe side",
            size->variable.path, show(size, probe->value).text, show(size, size->failure->value).text);
    }
    return HS_OK;
}

/* When both ends agree, a stretch between them may still differ. The search then runs up to its first edge.
 */
static hs_status look_between(const hs_search *search, hs_error *error) {
    hs_size *size = search->size;
    const hs_size_trial *trial = &size->trials[size->trial_count - 2];
    for (int i = 1; i <= INNER_PROBES && (size->pass == NULL || size->failure == NULL); i++) {
        *(hs_size_trial_passes(trial) ? &size->pass : &size->failure) = trial;
        const double wanted = hs_between(size->low, size->high, i / (INNER_PROBES + 1.0));
        HS_TRY(try_and_note(search, tidy(size, wanted, trial->value, wanted), &trial, error));
    }
    if (size->pass != NULL && size->failure != NULL) {
        hs_notes_add(&size->warnings,
                     "%s %s at both ends but not at %s; this is the lower of its limits, so search above "
                     "that for another",
                     size->variable.path, hs_size_trial_passes(trial) ? "fails" : "passes",
                     show(size, trial->value).text);
    }
    return HS_OK;
}

void hs_search_settle(hs_size *size, hs_size_answer answer, const hs_size_trial *pass) {
    size->answer = answer;
    size->pass = pass;
    size->value = pass->value;
}

hs_status hs_search_run(const hs_search *search, hs_error *error) {
    hs_size *size = search->size;
    const hs_size_trial *lowest = NULL;
    const hs_size_trial *highest = size->pass; /* a tank comes with an ample volume that has passed */
    HS_TRY(try_and_note(search, size->low, &lowest, error));
    if (highest == NULL) {
        HS_TRY(try_and_note(search, size->high, &highest, error));
        HS_TRY(hs_size_trial_passes(lowest) == hs_size_trial_passes(highest) ? look_between(search, error)
                                                                             : HS_OK);
    }
    if (size->pass == NULL) {
        size->failure = highest;
    } else if (size->failure == NULL) {
        hs_search_settle(size, HS_ANSWER_ANY, lowest);
        size->value = size->loop != HS_NONE ? 0 : NAN;
    } else {
        HS_TRY(narrow_and_confirm(search, size->pass, error));
        hs_search_settle(size,
                         size->pass->value > size->failure->value ? HS_ANSWER_SMALLEST : HS_ANSWER_LARGEST,
                         size->pass);
    }
    return HS_OK;
}
