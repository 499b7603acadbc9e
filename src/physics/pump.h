/* A centrifugal pump under the affinity laws: rise = shut_off x speed^2 - droop x speed x flow - curvature x
   flow^2. Speed is a share of full speed. */
#ifndef HS_PHYSICS_PUMP_H
#define HS_PHYSICS_PUMP_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double shut_off_Pa;
    double droop_Pa_s_m3;
    double curvature_Pa_s2_m6;
} hs_pump_curve;

/* Through one point, with a shut-off a third higher: EPANET's convention. */
hs_pump_curve hs_pump_curve_through(double flow_m3_s, double rise_Pa);

/* By least squares through pairs of flow and rise. False unless the rise falls as the flow grows. */
bool hs_pump_curve_fit(const double *points, size_t count, hs_pump_curve *curve);

double hs_pump_rise_Pa(const hs_pump_curve *curve, double speed, double flow_m3_s);

/* The inverse. Negative when `rise_Pa` is more than the pump can hold. */
double hs_pump_flow_m3_s(const hs_pump_curve *curve, double speed, double rise_Pa);

#endif
