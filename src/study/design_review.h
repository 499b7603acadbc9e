/* A design before anything goes wrong: its steady balance, its redundancy, and how well its ratings fit.
   A value that does not apply is NaN. */
#ifndef HS_STUDY_DESIGN_REVIEW_H
#define HS_STUDY_DESIGN_REVIEW_H

#include "api/simulation.h"

/* The mean of the pods of one kind, and their hottest die. */
typedef struct {
    const char *name;
    double count;
    double it_W;
    double heat_W; /* through the CDUs */
    double supply_C;
    double return_C;
    double gpu_peak_C;
    double flow_m3_s;
    double pressure_Pa;
    double pump_speed;
    double pump_W;
    double valve_opening;

    double cdus;          /* on one header */
    double standby_pumps; /* the fewest that any of them has */
    double approach_K;
    double least_approach_K; /* with the valves wide open */
    double least_approach_one_lost_K;
} hs_pod_review;

typedef struct {
    const char *name;
    bool is_plant;
    double heat_W;
    double flow_m3_s;
    double supply_C;
    double return_C;
    double free_cooling_W;
    double exported_W;
    double chiller_cooling_W;
    double chillers_running;

    const char *ashrae_class; /* NULL for a plant */
    double design_load_W;
    double pump_heat_W; /* which its chillers and coolers must carry too */
    double chillers;
    double chiller_capacity_W; /* on the design day */
    double spare_chillers; /* that may be lost, largest first, with the design load still carried; -1 if it
                              never is */
    double spare_coolers;  /* dry coolers or towers, likewise, of a loop without chillers; NaN with none */
    double duty_pumps;
    double standby_pumps;
    bool n_plus_1; /* of its plant too */

    double tank_volume_m3;
    double hand_volume_m3;
    double hand_time_s;
    double tank_froude;
} hs_loop_review;

typedef struct {
    const char *path;
    double capacity_W;
    double fitted_W; /* what the model's exchanger moves at this point */
    double misfit;
} hs_rating_review;

typedef struct {
    hs_arena arena;
    const hs_model *model;
    hs_notes faults; /* a sentence for each way in which the design is impossible */
    hs_notes doubts; /* as warnings */
    double it_W;
    double facility_W;
    size_t pod_count;
    hs_pod_review *pods;
    size_t loop_count;
    hs_loop_review *loops;
    size_t rating_count; /* only of CDUs with several points: one alone is met exactly */
    hs_rating_review *ratings;
} hs_design_review;

/* `simulation` is at time zero, and outlives the review. Free the review whatever the status. */
hs_status hs_design_review_make(const hs_simulation *simulation, hs_design_review *review, hs_error *error);
void hs_design_review_free(hs_design_review *review);

#endif
