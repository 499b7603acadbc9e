/* The result file of one run, written as the rows arrive. */
#ifndef HS_IO_RESULT_RUN_FILE_H
#define HS_IO_RESULT_RUN_FILE_H

#include "analysis/recorder.h"
#include "analysis/summary.h"
#include "io/result/result_file.h"

/* Start with it zeroed, and keep it where it is until it is committed or abandoned. */
typedef struct {
    hs_array_file *file;
    hs_array *time;
    hs_array *signals[HS_SIGNAL_COUNT];
    size_t rows;
} hs_run_file;

/* Points `recording` at the file. Refuses one that would pass HS_MOST_RESULT_BYTES. */
hs_status hs_run_file_begin(hs_run_file *run, const char *path, const hs_provenance *provenance,
                            hs_recording *recording, hs_error *error);

/* The file of a run that is not complete is marked as partial, and holds the rows that were reached. */
hs_status hs_run_file_commit(hs_run_file *run, const hs_summary *summary, hs_error *error);

/* Harmless on a file that is zeroed or committed. */
void hs_run_file_abandon(hs_run_file *run);

/* For other files that hold signals: the dimension of loops, pods or jobs with their names, and a signal's
   array along `time`. */
void hs_run_file_add_names(hs_array_file *file, const hs_model *model, hs_owner owner, const char *long_name);
hs_array *hs_run_file_add_signal(hs_array_file *file, const hs_signal *signal);

#endif
