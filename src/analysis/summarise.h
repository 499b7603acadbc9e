/* Making a summary from an engine's State. Each part adds to what those before it have filled in. */
#ifndef HS_ANALYSIS_SUMMARISE_H
#define HS_ANALYSIS_SUMMARISE_H

#include "engine/engine.h"

/* The reports of all steps so far. `hs_log log = {0}` is an empty one. */
typedef struct {
    hs_log_entry *entries;
    size_t count;
    size_t capacity;
    bool overflowed;
    hs_summary earlier; /* only its events: those from before the Model last changed */
} hs_log;

hs_status hs_log_append(hs_log *log, const hs_log_entry *entries, size_t count, hs_error *error);
hs_status hs_log_copy(hs_log *log, const hs_log *original, hs_error *error);

/* Puts the reports into words, before the classes that they name are replaced. */
hs_status hs_log_close(hs_log *log, const hs_model *model, hs_error *error);
void hs_log_free(hs_log *log);

hs_status hs_summarise_figures(const hs_engine *engine, hs_summary *summary, hs_error *error);
hs_status hs_summarise_timeline(const hs_model *model, const hs_log *log, hs_summary *summary,
                                hs_error *error);
hs_status hs_summarise_gpus(const hs_engine *engine, hs_summary *summary, hs_error *error);
/* Reruns `model`, which is the engine's own or one that puts the same load on the same loops. */
hs_status hs_summarise_margins(const hs_engine *engine, const hs_model *model, hs_summary *summary,
                               hs_error *error);
void hs_summarise_verdict(const hs_engine *engine, hs_summary *summary);

/* Adds a sentence to `reasons`, which may be NULL, for each requirement that has been broken. */
bool hs_requirements_broken(const hs_engine *engine, hs_notes *reasons);

/* How many physical GPUs a GPU class stands for. */
double hs_gpu_class_gpus(const hs_model *model, size_t gpu_class);

#endif
