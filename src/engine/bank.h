/* A bank of like units that stop and start again by themselves: fans, in the main. */
#ifndef HS_ENGINE_BANK_H
#define HS_ENGINE_BANK_H

#include "engine/engine.h"

typedef struct {
    hs_equipment_range units;
    double restart_s;

    hs_event_kind stop;
    hs_event_kind start;
} hs_bank;

/* At a step's start. Returns the time by which the step must end. */
hs_time hs_bank_control(hs_engine *engine, const hs_bank *bank);

static inline hs_time hs_bank_ready_at(const hs_unit_state *unit, double restart_s) {
    return hs_earlier(unit->able_since + hs_later(hs_time_from(restart_s) + unit->lateness, 0), HS_NEVER);
}

double hs_bank_running_share(const hs_engine *engine, hs_equipment_range units);

#endif
