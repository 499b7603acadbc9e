/* The beginning and the end of every kind of result file: where it came from, and its summary. */
#ifndef HS_IO_RESULT_RESULT_FILE_H
#define HS_IO_RESULT_RESULT_FILE_H

#include <jansson.h>

#include "io/result/array_file.h"
#include "io/result/format.h"
#include "io/scenario/scenario.h"
#include "model/model.h"

typedef struct {
    const hs_model *model; /* gives the title, the resolved scenario and the data files */
    const hs_sources *sources;
    const char *const *overrides;    /* "PATH=VALUE"; NULL, or a list that ends in NULL */
    const char *const *other_inputs; /* paths of further files that were read; the same */
} hs_provenance;

/* Refuses an output path that is one of the inputs. */
hs_status hs_provenance_protect(const hs_provenance *provenance, const char *path, hs_error *error);

/* For a page that is made from no result file: gives `json` its "version", "overrides", "assumptions" and
   "files", as a report reads them from one. */
hs_status hs_provenance_describe(const hs_provenance *provenance, json_t *json, hs_error *error);

/* Finds out before long work whether its result could be saved, and leaves nothing behind. */
hs_status hs_result_file_check(const char *path, const hs_provenance *provenance, hs_error *error);

/* `kind` is the command that makes it: "run". The caller adds arrays, and then commits or abandons the file.
 */
hs_status hs_result_file_begin(const char *path, const char *kind, const hs_provenance *provenance,
                               hs_array_file **file, hs_error *error);

/* Frees the file. `complete` is false for work that was stopped early. */
hs_status hs_result_file_commit(hs_array_file *file, const json_t *summary, bool complete, hs_error *error);

#endif
