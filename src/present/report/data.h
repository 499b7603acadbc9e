/* The bulk of a report's data, cut down to a size that does not grow with the plant or the run. Each of the
   hs_report_add functions fills one key of `json`, which web/result.js reads. */
#ifndef HS_PRESENT_REPORT_DATA_H
#define HS_PRESENT_REPORT_DATA_H

#include "io/result/reader.h"
#include "present/report/thinning.h"

/* A span costs 21 bytes of the page. */
enum { HS_SPANS_OF_A_PAGE = 75000 };

/* Base64 of little-endian numbers, which is a third the size of their digits. NULL when memory runs out. */
json_t *hs_pack_floats(const double *values, size_t count);
json_t *hs_pack_bytes(const uint8_t *bytes, size_t size);

/* {values}, and {time} if asked for. */
json_t *hs_pack_line(const hs_thinning *thinning, bool with_times);

/* {low, step, codes}, with 16 bits for each value: low + code x step, or NaN for the last code. */
json_t *hs_pack_levels(const double *values, size_t count);

/* "series": each signal against time. The page holds `sharing` results, which share its room. */
hs_status hs_report_add_series(json_t *json, const hs_result *result, size_t sharing, hs_error *error);

/* "maps": racks and tank layers against time. */
hs_status hs_report_add_maps(json_t *json, const hs_result *result, hs_error *error);

/* An object for each place along a dimension, with a key for each of its variables. */
hs_status hs_report_add_rows(json_t *json, const char *key, const hs_result *result, const char *dimension,
                             hs_error *error);

/* "columns": the names of loops and jobs, and what runs over cases or starts, with its `least` and `most`. */
hs_status hs_report_add_columns(json_t *json, const hs_result *result, hs_error *error);

/* Of a sweep: the "labels" of its columns, its "command", the signals "recorded", the "cases" to list, and by
   number the cases that can be "opened", which are those and the ranked ones. */
hs_status hs_report_add_cases(json_t *json, const hs_result *result, hs_error *error);

/* Whether it holds numbers for each row of the result's `time`. */
bool hs_is_signal(const hs_result *result, const hs_result_variable *variable);

#endif
