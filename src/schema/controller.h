/* The values of a real controller, which any equipment that holds a set point may have. */
#ifndef HS_SCHEMA_CONTROLLER_H
#define HS_SCHEMA_CONTROLLER_H

#include <math.h>

#include "schema/risk.h"
#include "schema/spec.h"

typedef struct {
    double gain; /* NaN for an ideal controller */
    double integral_s;
    double scan_s;
    double dead_band;
    double feed_forward;
    double feed_forward_delay_s;
    double feed_forward_lag_s;
} hs_controller_spec;

/* What a pod's or a loop's controllers go by. */
typedef struct {
    double lag_s;
    double dead_time_s;
    double flow_lag_s;
    double noise_K; /* these three are a pod's */
    double flow_noise;
    hs_upkeep_spec upkeep;
} hs_sensor_spec;

/* NULL if the group's equipment takes no controller. */
static inline hs_controller_spec *hs_controller_spec_of(const hs_group *group) {
    const hs_parameter *gain = hs_section_parameter(group->section, "gain");
    return gain != NULL ? (void *)((char *)group->values + gain->offset) : NULL;
}

static inline bool hs_has_controller(const hs_group *group) {
    return !isnan(hs_group_number(group, "gain", NAN));
}

#endif
