/* Telling one sweep from another, so that their results are never mixed. */
#ifndef HS_STUDY_SWEEP_FINGERPRINT_H
#define HS_STUDY_SWEEP_FINGERPRINT_H

#include "study/sweep/plan.h"

/* Covers the program's version, every value of the scenario and its sweep, the table's columns, and the
   contents of the data files. Comments, spelling and folders make no difference. */
hs_status hs_sweep_fingerprint(const hs_sweep_plan *plan, hs_digest *fingerprint, hs_error *error);

#endif
