#include "control/staging.h"

static double called_W(const hs_chiller_bank *bank) {
    double sum_W = 0;
    for (size_t i = 0; i < bank->count; i++) {
        sum_W +=
            bank->chillers[i].called && hs_chiller_is_sound(&bank->chillers[i]) ? bank->capacity_W[i] : 0;
    }
    return sum_W;
}

static bool load_is_high(const hs_chiller_bank *bank, const hs_staging_demand *demand, double capacity_W) {
    return capacity_W > 0 ? demand->load_W > bank->spec->up * capacity_W : demand->needs_first;
}

/* When its own timers let staging change the chiller. */
static hs_time free_at(const hs_chiller_bank *bank, size_t i) {
    const hs_chiller *chiller = &bank->chillers[i];
    if (chiller->called) {
        return chiller->running ? chiller->started_at + hs_time_from(bank->specs[i]->min_run_s) : -HS_NEVER;
    }
    return chiller->staged_off_at + hs_time_from(bank->specs[i]->min_off_s);
}

static bool can_be_spared(const hs_chiller_bank *bank, const hs_staging_demand *demand, double capacity_W,
                          size_t i) {
    const double remaining_W = capacity_W - bank->capacity_W[i];
    return remaining_W > 1e-9 * capacity_W ? demand->in_use_W < bank->spec->down * remaining_W
                                           : demand->in_use_W <= 0 && !demand->needs_first;
}

/* The next to call, or to shed: the one that is free soonest, then by rotation. `count` if there is none. */
static size_t next_in_turn(const hs_chiller_bank *bank, const hs_staging_demand *demand, bool to_shed,
                           hs_time now) {
    const double capacity_W = called_W(bank);
    size_t best = bank->count;
    hs_time best_at = HS_NEVER;
    double best_rank = 0;
    for (size_t i = 0; i < bank->count; i++) {
        const hs_chiller *chiller = &bank->chillers[i];
        if (chiller->called != to_shed || !hs_chiller_is_sound(chiller) ||
            (to_shed && !can_be_spared(bank, demand, capacity_W, i))) {
            continue;
        }
        const hs_time at = hs_later(free_at(bank, i), now);
        const double wear = (bank->spec->rotate ? floor(chiller->run_s) : 0) + 1e-3 * (double)i;
        const double rank = to_shed ? -wear - !chiller->running * 1e12 : wear;
        if (at < best_at || (at == best_at && rank < best_rank)) {
            best = i;
            best_at = at;
            best_rank = rank;
        }
    }
    return best;
}

hs_staging hs_staging_settle(const hs_chiller_bank *bank, const hs_staging_demand *demand) {
    for (size_t i = 0; i < bank->count; i++) {
        bank->chillers[i] = hs_chiller_idle();
    }
    for (size_t i = 0; i < bank->count && load_is_high(bank, demand, called_W(bank)); i++) {
        bank->chillers[i].called = true;
        bank->chillers[i].running = true;
    }
    return (hs_staging){HS_NEVER, HS_NEVER, HS_NEVER};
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

void hs_staging_update(hs_staging *staging, const hs_chiller_bank *bank, const hs_staging_demand *demand,
                       hs_time now) {
    const size_t lag =
        load_is_high(bank, demand, called_W(bank)) ? next_in_turn(bank, demand, false, now) : bank->count;
    if (lag < bank->count) {
        staging->low_since = HS_NEVER;
        act_in_time(staging, bank, lag, &staging->high_since, bank->spec->up_delay_s, now);
        return;
    }
    staging->high_since = HS_NEVER;
    const size_t lead = next_in_turn(bank, demand, true, now);
    if (lead < bank->count) {
        act_in_time(staging, bank, lead, &staging->low_since, bank->spec->down_delay_s, now);
    } else {
        staging->low_since = HS_NEVER;
        staging->next_change = HS_NEVER;
    }
}
