/* The log of a whole run, and its translation into events that name physical equipment. */
#ifndef HS_ANALYSIS_TIMELINE_H
#define HS_ANALYSIS_TIMELINE_H

#include "analysis/summary.h"
#include "engine/engine.h"

/* `hs_log log = {0}` is an empty one. */
typedef struct {
    hs_log_entry *entries;
    size_t count;
    size_t capacity;
    bool overflowed;
    hs_summary earlier; /* only its events: those from before the Model last changed */
} hs_log;

hs_status hs_log_append(hs_log *log, const hs_log_entry *entries, size_t count, hs_error *error);
hs_status hs_log_copy(hs_log *log, const hs_log *original, hs_error *error);

/* Puts the entries into words, before the classes that they name are replaced. */
hs_status hs_log_close(hs_log *log, const hs_model *model, hs_error *error);
void hs_log_free(hs_log *log);

hs_status hs_summarise_timeline(const hs_model *model, const hs_log *log, hs_summary *summary,
                                hs_error *error);

#endif
