/* A run and its log as bytes. */
#ifndef HS_API_SNAPSHOT_H
#define HS_API_SNAPSHOT_H

#include "analysis/run.h"
#include "analysis/timeline.h"

/* Of the program's version, every setting's value and the driven inputs. */
uint64_t hs_model_fingerprint(const hs_model *model);

hs_status hs_snapshot_write(uint64_t fingerprint, const hs_run *run, const hs_log *log, void **snapshot,
                            size_t *size, hs_error *error);

/* The log keeps the events that it had put into words at an injection. */
hs_status hs_snapshot_read(uint64_t fingerprint, const void *snapshot, size_t size, hs_run *run, hs_log *log,
                           hs_error *error);

#endif
