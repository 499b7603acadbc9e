/* A sizing as JSON, and as a result file. */
#ifndef HS_STUDY_SIZE_RESULT_H
#define HS_STUDY_SIZE_RESULT_H

#include "io/result/result_file.h"
#include "study/size/typical.h"

/* The caller passes it to json_decref. NULL when memory runs out. */
json_t *hs_sizing_json(const hs_sizing *sizing, const hs_typical_sizing *typical);

/* Adds the trials to a file that hs_result_file_begin made. */
void hs_sizing_fill_file(hs_array_file *file, const hs_sizing *sizing);

#endif
