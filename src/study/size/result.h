/* A sizing as JSON, and as a result file. */
#ifndef HS_STUDY_SIZE_RESULT_H
#define HS_STUDY_SIZE_RESULT_H

#include "io/result/result_file.h"
#include "study/size/size.h"

/* The caller passes it to json_decref. NULL when memory runs out. */
json_t *hs_sizing_json(const hs_sizing *sizing);

hs_status hs_sizing_write(const hs_sizing *sizing, const char *path, const hs_provenance *provenance,
                          hs_error *error);

#endif
