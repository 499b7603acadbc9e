/* The values of a scheduled event. */
#ifndef HS_SCHEMA_EVENT_H
#define HS_SCHEMA_EVENT_H

#include "schema/file_hints.h"
#include "schema/scenario.h"

typedef enum {
    HS_DO_TRIP,
    HS_DO_RESTORE,
    HS_DO_SAG,
    HS_DO_BLOCK,
    HS_DO_WEAR,
    HS_DO_FOUL,
    HS_DO_STICK,
    HS_DO_FAIL_START,
    HS_DO_LEAK,
    HS_DO_LAG,
    HS_DO_DRIFT,
    HS_DO_SILENCE,
    HS_DO_FAIL_TRANSFER,
    HS_DO_CRASH,
    HS_DO_CHECKPOINT,
    HS_DO_SET,
    HS_DO_FOLLOW
} hs_verb;

/* The verbs before this one leave a fault that lasts until it is undone. */
enum { HS_FAULT_VERBS = HS_DO_CRASH };

typedef struct {
    const char *name;
    double at_s;
    hs_verb verb;
    const char *target;
    double for_s;
    double every_s;
    double over_s;
    const char *value;
    double loss_factor;
    double factor;
    double opening;
    double rate_m3_s;
    double lag_s;
    double offset_K;
    const char *file;
    hs_file_hints hints;
} hs_event_spec;

extern const char *const hs_verb_names[];
extern const hs_section hs_event_section;

#endif
