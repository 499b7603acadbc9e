/* How far a plant is, at one moment, from each limit that it is judged by. */
#ifndef HS_ANALYSIS_HEADROOM_H
#define HS_ANALYSIS_HEADROOM_H

#include "analysis/records.h"

typedef enum {
    HS_OF_PLANT_WATER,
    HS_OF_ROOM_AIR,
    HS_OF_DIES,
    HS_OF_POD_COOLANT,
    HS_OF_RULES,
    HS_READING_KINDS
} hs_reading_kind;

/* One reading for each thing that could creep towards harm. */
typedef struct {
    double value_K;    /* higher is worse */
    double headroom_K; /* infinite if no requirement judges it directly */
    hs_reading_kind kind;
} hs_reading;

/* The most that the jobs' swings could add to a rack's outlet or, with a trace, to a die, over what their
 * mean power makes of it. */
double hs_swing_K(const hs_monitor *monitor);

size_t hs_reading_count(const hs_model *model);
void hs_readings_take(const hs_monitor *monitor, hs_reading *readings);

#endif
