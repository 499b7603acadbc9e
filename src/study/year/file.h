/* A year's result file. */
#ifndef HS_STUDY_YEAR_FILE_H
#define HS_STUDY_YEAR_FILE_H

#include "io/result/array_file.h"
#include "study/year/energy.h"
#include "study/year/ride.h"

/* Adds the arrays to a file that hs_result_file_begin made. `rides` may be empty. */
void hs_year_file_fill(hs_array_file *file, const hs_year *year, const hs_rides *rides);

#endif
