/* The law of a stage that takes heat from a loop without a compressor. It stores no heat and remembers
   nothing.

   The engine does the rest for every such kind. It asks no more of the stage than the set point needs. If the
   kind's settings have a `count`, it has that many units, which stop while they are tripped. If they have a
   `feed`, the units also stop without power, and take any `restart` to start again. */
#ifndef HS_EQUIPMENT_REJECTION_H
#define HS_EQUIPMENT_REJECTION_H

#include "base/notes.h"
#include "physics/fluid.h"
#include "schema/event_kind.h"
#include "schema/loop.h"
#include "schema/scenario.h"
#include "schema/spec.h"
#include "workload/weather.h"

/* What a stage is sized for. */
typedef struct {
    hs_group *group; /* its own settings */
    const hs_loop_spec *loop;
    bool on_plant;
    const hs_site_spec *site;
    bool wet_bulb_known;
    const hs_fluid *coolant;
    double flow_m3_s; /* at design */
    hs_notes *warnings;
    double capacity_rate_W_K; /* of the loop's design flow */
    double plant_rate_W_K;    /* of the loop's share of its plant's */
} hs_rejection_design;

/* What it meets in a step. */
typedef struct {
    const void *spec;   /* its settings, the live ones at their present values */
    const void *rating; /* as `rate` left it */
    double running;     /* the share of its units that run */
    double drive;       /* 1, unless its settings have a controller, which may ask for less */
    double entering_C;
    double capacity_rate_W_K; /* above zero */
    hs_air air;
    double plant_C;
    double plant_flow_share;
} hs_rejection_duty;

/* The electricity, which counts as that of outdoor fans, does not heat the water. */
typedef struct {
    double power_W;
    double water_m3_s;
    double drive; /* that would give that heat */
} hs_rejection_use;

typedef enum {
    HS_TO_DRY_AIR,
    HS_TO_WET_AIR,
    HS_TO_GROUND, /* or any other sink whose temperature is the kind's own affair */
    HS_TO_PLANT,
    HS_TO_TAKER /* counts as exported, and never cools below the set point */
} hs_sink;

typedef struct {
    hs_sink sink;
    hs_event_kind stop; /* what the timeline says of its units; needed if they have a `feed` */
    hs_event_kind start;

    /* Optional. Settles the values that were left unset, refuses impossible ones, and fills in a rating. */
    size_t rating_size;
    hs_status (*rate)(const hs_rejection_design *design, void *rating, hs_error *error);

    /* The most heat that the `running` units could take, which must be continuous in the entering water. Less
       than none is none. */
    double (*most_W)(const hs_rejection_duty *duty);

    /* Optional. What it uses to take `heat_W`, which is above zero. */
    hs_rejection_use (*use)(const hs_rejection_duty *duty, double heat_W, bool flat_out);
} hs_rejection;

#endif
