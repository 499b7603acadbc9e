/* How the compiler gets the data files that a scenario names, without knowing their formats. */
#ifndef HS_MODEL_FILE_SOURCE_H
#define HS_MODEL_FILE_SOURCE_H

#include "base/embedded.h"
#include "base/series.h"
#include "schema/scenario.h"
#include "schema/spec.h"
#include "workload/cluster.h"
#include "workload/trace.h"
#include "workload/weather.h"

typedef enum {
    HS_FILE_WEATHER,
    HS_FILE_TRACE,
    HS_FILE_COLUMN,
    HS_FILE_MAP,
    HS_FILE_GPU,
    HS_FILE_JOB_LOG
} hs_file_kind;

typedef struct {
    hs_file_kind kind;
    hs_setting name; /* the setting that names the file */
    const hs_file_hints *hints;
    hs_quantity quantity; /* of a column */
} hs_file_request;

typedef struct {
    const char *path;
    const hs_embedded_file *supplied; /* its bytes, if they came from memory; otherwise NULL */
    union {
        hs_weather weather;
        hs_trace trace;
        hs_series column;
        hs_host_map map;
        hs_gpu_limits gpu;
        hs_job_log log;
    };
} hs_data_file;

/* What `open` hands back must outlive the Model. */
typedef struct {
    hs_status (*open)(void *context, const hs_file_request *request, const hs_data_file **file,
                      hs_notes *warnings, hs_error *error);
    void *context;
} hs_file_source;

#endif
