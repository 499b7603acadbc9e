/* The values of a protective policy. */
#ifndef HS_SCHEMA_POLICY_H
#define HS_SCHEMA_POLICY_H

#include "schema/section.h"

/* Bits of `actions`. */
typedef enum {
    HS_ALARM = 1,
    HS_CAP_POWER = 2,
    HS_CHECKPOINT = 4,
    HS_DRAIN = 8,
    HS_PAUSE_ADMISSION = 16,
    HS_HOLD_NEW_JOBS = 32,
    HS_CUT_POWER = 64,
    HS_SWAP = 128
} hs_action;

#define HS_LOWEST_POWER_CAP 0.05

enum { HS_SHEDS_LOAD = HS_CAP_POWER | HS_DRAIN | HS_CUT_POWER };

/* The thresholds stay text until the signal, and so their unit, is known. */
typedef struct {
    const char *signal;
    const char *above;
    const char *below;
    const char *hysteresis;
} hs_condition_spec;

typedef struct {
    const char *name;
    hs_condition_spec condition;
    unsigned actions;
    double power_cap;
    double for_s;
    double poll_s;
    double latency_s;
    double hold_s;
} hs_rule_spec;

typedef struct {
    const char *preset;
    hs_texts on;
    double poll_s;
    double latency_s;
} hs_policy_spec;

extern const char *const hs_action_names[];
extern const hs_section hs_policy_section;

#endif
