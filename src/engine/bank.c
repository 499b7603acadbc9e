#include "engine/bank.h"

#include "base/numeric.h"

hs_time hs_bank_control(hs_engine *engine, const hs_bank *bank) {
    const hs_time now = hs_now(engine);
    hs_time next = HS_NEVER;
    hs_event_kinds happened = 0;
    for (size_t i = bank->units.first; i < bank->units.first + bank->units.count; i++) {
        hs_unit_state *unit = &engine->state.units[i];
        const bool was_running = unit->running;
        const bool able = engine->state.available[i];
        if (able && was_running) {
            continue;
        }
        unit->able_since = able ? hs_earlier(unit->able_since, now) : HS_NEVER;
        const hs_time ready_at = hs_bank_ready_at(unit, bank->restart_s);
        unit->running = now >= ready_at;
        happened |= unit->running != was_running ? HS_EVENT_BIT(was_running ? bank->stop : bank->start) : 0;
        next = unit->running ? next : hs_sooner_after(now, next, ready_at);
    }
    hs_step_log_add(&engine->work.log, now, happened, (hs_subject){HS_ABOUT_BANK, bank->units.first, 0});
    return next;
}

double hs_bank_running_share(const hs_engine *engine, hs_equipment_range units) {
    size_t running = 0;
    for (size_t i = units.first; i < units.first + units.count; i++) {
        running += engine->state.units[i].running;
    }
    return hs_ratio((double)running, (double)units.count, 0);
}
