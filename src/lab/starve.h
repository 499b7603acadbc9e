/* The starved plate, answered twice: in closed form, and by the engine on a rack with one blocked node. */
#ifndef HS_LAB_STARVE_H
#define HS_LAB_STARVE_H

#include <jansson.h>

#include "base/notes.h"
#include "lab/starved_plate.h"

enum { HS_STARVE_ROWS = 251, HS_STARVE_SHARES = 7, HS_STARVE_MOST_GPUS = 16 };

typedef struct {
    char gpu[32]; /* a preset's name, or empty */
    hs_starved_plate plate;
    bool workable; /* false for a GPU that this plate cannot cool at all, of which nothing more is known */
    hs_starved_answer answer;
    double engine_throttle_s; /* these two from the cut; NaN if it did not happen */
    double engine_shutdown_s;
} hs_starve_case;

/* One moment of the engine's run. The cut is at time zero. */
typedef struct {
    double time_s;
    double die_C;
    double power_W;
} hs_starve_row;

typedef struct {
    hs_starve_case asked;
    double shutdown_C;
    size_t row_count;
    hs_starve_row rows[HS_STARVE_ROWS];
    hs_starve_case by_flow[HS_STARVE_SHARES];
    size_t gpu_count;
    hs_starve_case by_gpu[HS_STARVE_MOST_GPUS]; /* each preset on the same plate, by rising power */

} hs_starve_study;

hs_status hs_starve_study_run(const hs_starved_plate *plate, hs_starve_study *study, hs_notes *warnings,
                              hs_error *error);

json_t *hs_starve_json(const hs_starve_study *study);

#endif
