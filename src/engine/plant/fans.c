#include "engine/plant/fans.h"

hs_time hs_fans_control(hs_engine *engine, const hs_fan_bank *bank) {
    const hs_time now = hs_now(engine);
    hs_time next = HS_NEVER;
    hs_event_kinds happened = 0;
    for (hs_fan *fan = engine->state.fans + bank->first; fan < engine->state.fans + bank->first + bank->count;
         fan++) {
        const bool was_running = fan->running;
        const bool able = fan->trips == 0 && engine->state.site->power.live[bank->feed];
        fan->ready_at = able ? hs_earlier(fan->ready_at, now + hs_time_from(bank->restart_s)) : HS_NEVER;
        fan->running = able && (was_running || now >= fan->ready_at + bank->lateness);
        happened |= fan->running != was_running ? HS_EVENT_BIT(was_running ? HS_FAN_STOP : HS_FAN_START) : 0;
        next = fan->running ? next : hs_sooner_after(now, next, fan->ready_at + bank->lateness);
    }
    hs_engine_log(engine, now, happened, bank->subject);
    return next;
}

double hs_fans_running_share(const hs_engine *engine, size_t first, size_t count) {
    size_t running = 0;
    for (size_t i = first; i < first + count; i++) {
        running += engine->state.fans[i].running;
    }
    return (double)running / (double)count;
}
