/* The limit of a setting, or of each loop's tank, at which a scenario still passes. */
#ifndef HS_STUDY_SIZE_SIZING_H
#define HS_STUDY_SIZE_SIZING_H

#include "study/size/trial.h"
#include "study/variable.h"

typedef struct {
    const char *path; /* NULL sizes tanks */
    hs_origin origin; /* of the path; by default, --vary */
    const char *between[2];
    const char *const *loops; /* whose tanks are sized; NULL or empty for all; ends in NULL */
    bool resize;              /* let unsized equipment follow the setting */
    bool worst_hour;
} hs_size_question;

typedef enum {
    HS_ANSWER_NONE, /* no value passes */
    HS_ANSWER_ANY,  /* every value does; for a tank, so does having none */
    HS_ANSWER_SMALLEST,
    HS_ANSWER_LARGEST
} hs_size_answer;

/* One reason why the tank that passes is not the hand formula's. */
typedef struct {
    const char *cause;
    double volume_m3;
    char words[200];
} hs_size_difference;

enum { HS_MOST_TRIALS = 160, HS_SIZE_CAUSES = 4 };

typedef struct {
    hs_variable variable;
    size_t loop; /* whose tank it is, or HS_NONE */
    double low;  /* the ends of the search */
    double high;

    hs_size_answer answer;
    double value;
    const hs_size_trial *pass; /* the nearest on either side; NULL if there is none */
    const hs_size_trial *failure;
    size_t trial_count;
    hs_size_trial trials[HS_MOST_TRIALS];

    double flow_m3_s; /* from here on, NaN or empty unless it is a tank */
    double tanks;     /* in the group; `value` and the hand formula's volume are of each */
    double hand_volume_m3;
    double hand_time_s;
    double hand_load_W;
    double ready_s;
    size_t difference_count;
    hs_size_difference differences[HS_SIZE_CAUSES];

    hs_notes warnings;
    hs_arena arena;
} hs_size;

typedef struct {
    size_t count;
    hs_size *sizes;
    hs_scenario *scenario; /* as the trials had it, with any tanks at the volumes found */
    hs_arena arena;        /* outlasts each search */
    hs_notes warnings;
} hs_sizing;

/* Checks the question and names the settings, without a run. `sizing` is zeroed, or holds an earlier search,
   whose answers and trials are forgotten. It is to be freed either way. */
hs_status hs_sizing_pose(const hs_scenario *scenario, const hs_size_question *question, hs_sizing *sizing,
                         hs_error *error);
/* Raises a tank's `high` to a volume that cannot be used up in this time. */
void hs_size_outlast(hs_size *size, double time_s);

void hs_sizing_free(hs_sizing *sizing);

/* The hour of the weather that decided it, if the worst was asked for; otherwise NULL. */
static inline const char *hs_size_start(const hs_size *size) {
    const hs_size_trial *deciding = size->failure != NULL ? size->failure : size->pass;
    return deciding != NULL ? deciding->start : NULL;
}

/* Whether every setting has a value that passes. */
bool hs_sizing_passes(const hs_sizing *sizing);

#endif
