/* Banks of fan units: dry coolers, towers and air handlers. */
#ifndef HS_ENGINE_PLANT_FANS_H
#define HS_ENGINE_PLANT_FANS_H

#include "engine/engine.h"

typedef struct {
    size_t first;
    size_t count;
    hs_feed feed;
    double restart_s;
    hs_time lateness; /* as a chiller's */
    hs_subject subject;
} hs_fan_bank;

hs_time hs_fans_control(hs_engine *engine, const hs_fan_bank *bank);
double hs_fans_running_share(const hs_engine *engine, size_t first, size_t count);

#endif
