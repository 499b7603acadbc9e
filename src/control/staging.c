#include "control/staging.h"

#include <string.h>

#include "base/numeric.h"

/* What some chillers can do together. */
typedef struct {
    double capacity_W;
    double flow_W; /* as the demand's */
} ability;

static ability with(const hs_chiller_bank *bank, ability sum, size_t i, double sign) {
    const double most_flow = isnan(bank->specs[i]->max_flow) ? 1e6 : bank->specs[i]->max_flow;
    return (ability){sum.capacity_W + sign * bank->capacity_W[i],
                     sum.flow_W + sign * most_flow * bank->specs[i]->capacity_W};
}

static ability of_called(const hs_chiller_bank *bank) {
    ability sum = {0};
    for (size_t i = 0; i < bank->count; i++) {
        sum =
            bank->chillers[i].called && hs_chiller_is_sound(&bank->chillers[i]) ? with(bank, sum, i, 1) : sum;
    }
    return sum;
}

static bool load_is_high(const hs_chiller_bank *bank, const hs_staging_demand *demand, ability called) {
    return called.capacity_W > 0 ? demand->load_W > bank->spec->up * called.capacity_W ||
                                       demand->flow_W > (1 + 1e-6) * called.flow_W
                                 : demand->needs_first;
}

static bool is_ample(const hs_chiller_bank *bank, const hs_staging_demand *demand, ability left) {
    return demand->in_use_W < bank->spec->down * left.capacity_W &&
           demand->flow_W <= bank->spec->down / bank->spec->up * left.flow_W;
}

/* When its own timers let staging change the chiller. */
static hs_time free_at(const hs_chiller_bank *bank, size_t i) {
    const hs_chiller *chiller = &bank->chillers[i];
    if (chiller->called) {
        return chiller->running ? chiller->started_at + hs_time_from(bank->specs[i]->min_run_s) : -HS_NEVER;
    }
    return chiller->staged_off_at + hs_time_from(bank->specs[i]->min_off_s);
}

/* One that runs does not give way to a smaller one that has yet to start. */
static bool can_be_spared(const hs_chiller_bank *bank, const hs_staging_demand *demand, ability called,
                          size_t i) {
    ability left = with(bank, called, i, -1);
    if (demand->in_use_W > 0 && !is_ample(bank, demand, left)) {
        return false;
    }
    for (size_t j = 0; j < bank->count && bank->chillers[i].running; j++) {
        const hs_chiller *other = &bank->chillers[j];
        left = with(bank, left, j,
                    -(other->called && !other->running && hs_chiller_is_sound(other) &&
                      bank->specs[j]->capacity_W < bank->specs[i]->capacity_W));
    }
    return left.capacity_W > 1e-9 * called.capacity_W ? is_ample(bank, demand, left)
                                                      : demand->in_use_W <= 0 && !demand->needs_first;
}

typedef enum { TO_ADD, TO_SHED, TO_REPLACE_A_LARGER } purpose;

static bool could_replace_one(const hs_chiller_bank *bank, const hs_staging_demand *demand, ability called,
                              size_t i, hs_time now) {
    bool found = false;
    for (size_t j = 0; j < bank->count && !found; j++) {
        found = bank->specs[j]->capacity_W > bank->specs[i]->capacity_W && bank->chillers[j].running &&
                !bank->chillers[j].commanded && free_at(bank, j) <= now &&
                is_ample(bank, demand, with(bank, with(bank, called, j, -1), i, 1));
    }
    return found;
}

/* The lower the better. Add the smallest that is enough, or else the largest; shed the largest. */
static double misfit_W(const hs_chiller_bank *bank, const hs_staging_demand *demand, ability called,
                       purpose aim, size_t i) {
    const double size_W = bank->specs[i]->capacity_W;
    if (aim == TO_ADD) {
        return load_is_high(bank, demand, with(bank, called, i, 1)) ? 1e12 - size_W : size_W;
    }
    return aim == TO_SHED ? -size_W : size_W;
}

/* The one that is free soonest, then the best fit, then by rotation. `count` if there is none. */
static size_t next_in_turn(const hs_chiller_bank *bank, const hs_staging_demand *demand, ability called,
                           purpose aim, hs_time now) {
    size_t best = bank->count;
    double best_ranks[3] = {INFINITY};
    for (size_t i = 0; i < bank->count; i++) {
        const hs_chiller *chiller = &bank->chillers[i];
        if (chiller->called != (aim == TO_SHED) || !hs_chiller_is_sound(chiller) ||
            (aim == TO_SHED && (chiller->commanded || !can_be_spared(bank, demand, called, i))) ||
            (aim == TO_SHED && !chiller->running &&
             could_replace_one(bank, demand, with(bank, called, i, -1), i, now)) ||
            (aim == TO_REPLACE_A_LARGER && !could_replace_one(bank, demand, called, i, now))) {
            continue;
        }
        const double wear = (bank->spec->rotate ? floor(chiller->run_s) : 0) + 1e-3 * (double)i;
        const double ranks[] = {(double)hs_later(free_at(bank, i), now),
                                misfit_W(bank, demand, called, aim, i),
                                aim == TO_SHED ? -wear - !chiller->running * 1e12 : wear};
        const size_t deciding = ranks[0] != best_ranks[0] ? 0 : 1 + (ranks[1] == best_ranks[1]);
        if (ranks[deciding] < best_ranks[deciding]) {
            best = i;
            memcpy(best_ranks, ranks, sizeof ranks);
        }
    }
    return best;
}

hs_staging hs_staging_settle(const hs_chiller_bank *bank, const hs_staging_demand *demand) {
    for (size_t i = 0; i < bank->count; i++) {
        hs_chiller *chiller = &bank->chillers[i];
        chiller->running = chiller->commanded && hs_chiller_is_sound(chiller);
        chiller->called = chiller->called || chiller->running;
    }
    for (size_t i = 0; load_is_high(bank, demand, of_called(bank)) &&
                       (i = next_in_turn(bank, demand, of_called(bank), TO_ADD, 0)) < bank->count;) {
        bank->chillers[i].called = bank->chillers[i].running = true;
    }
    return (hs_staging){HS_NEVER, HS_NEVER, HS_NEVER, false};
}

static void call_at_once(const hs_chiller_bank *bank, bool all, hs_time now) {
    for (hs_chiller *chiller = bank->chillers; chiller < bank->chillers + bank->count; chiller++) {
        if ((all || chiller->commanded) && !chiller->called && hs_chiller_is_sound(chiller)) {
            chiller->called = true;
            chiller->called_at = now;
        }
    }
}

void hs_staging_call_all(hs_staging *staging, const hs_chiller_bank *bank, hs_time now) {
    call_at_once(bank, true, now);
    staging->recovering = true;
}

/* Runs one timer, and calls or sheds the chiller once that and its own have run out. */
static void act_in_time(hs_staging *staging, const hs_chiller_bank *bank, size_t i, hs_time *since,
                        double delay_s, hs_time now) {
    *since = hs_earlier(*since, now);
    staging->next_change = hs_later(*since + hs_time_from(delay_s), free_at(bank, i));
    if (now >= staging->next_change) {
        hs_chiller *chiller = &bank->chillers[i];
        chiller->staged_off_at = chiller->running ? now : chiller->staged_off_at;
        chiller->called = !chiller->called;
        chiller->called_at = now;
        *since = now;
        staging->next_change = now + hs_later(hs_time_from(delay_s), HS_SECOND);
    }
}

static bool any_is_starting(const hs_chiller_bank *bank) {
    bool found = false;
    for (const hs_chiller *chiller = bank->chillers; chiller < bank->chillers + bank->count; chiller++) {
        found = found || (chiller->called && !chiller->running && hs_chiller_is_sound(chiller));
    }
    return found;
}

void hs_staging_update(hs_staging *staging, const hs_chiller_bank *bank, const hs_staging_demand *demand,
                       hs_time now) {
    call_at_once(bank, false, now);
    const ability called = of_called(bank);
    const size_t lag =
        load_is_high(bank, demand, called) ? next_in_turn(bank, demand, called, TO_ADD, now) : bank->count;
    if (lag < bank->count) {
        staging->low_since = HS_NEVER;
        act_in_time(staging, bank, lag, &staging->high_since, bank->spec->up_delay_s, now);
        return;
    }
    staging->high_since = HS_NEVER;
    const bool unequal = bank->specs[0] != bank->specs[bank->count - 1];
    const bool starting = (staging->recovering || unequal) && any_is_starting(bank);
    staging->recovering = staging->recovering && starting;
    size_t change = staging->recovering ? bank->count : next_in_turn(bank, demand, called, TO_SHED, now);
    change = change == bank->count && unequal && !starting
                 ? next_in_turn(bank, demand, called, TO_REPLACE_A_LARGER, now)
                 : change;
    if (change < bank->count) {
        act_in_time(staging, bank, change, &staging->low_since, bank->spec->down_delay_s, now);
    } else {
        staging->low_since = HS_NEVER;
        staging->next_change = HS_NEVER;
    }
}
