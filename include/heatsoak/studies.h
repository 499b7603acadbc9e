/* heatsoak's studies and result files. They need HDF5 and threads, so a library that is built with
   HEATSOAK_CORE_ONLY lacks them. The rules of heatsoak.h hold here too. */
#ifndef HEATSOAK_STUDIES_H
#define HEATSOAK_STUDIES_H

#include "heatsoak/heatsoak.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct hs_task hs_task;
typedef struct hs_result_writer hs_result_writer;

/* ---- Studies ---- */

/* A task lets other threads follow and stop one study at a time. */
hs_status hs_task_create(hs_task **task, hs_error *error);
void hs_task_free(hs_task *task);

/* From any thread or signal handler, before or during the study, which stops as it does on Ctrl-C. The task
   stays cancelled. */
void hs_task_cancel(hs_task *task);

/* From any thread: the share that is done of the study's present phase, whose name is cut to `size` bytes. */
double hs_task_progress(hs_task *task, char *phase, size_t size);

/* Does what `heatsoak COMMAND SCENARIO OPTIONS... --json` does, for any command that takes a scenario and has
   --json, and gives the text that it would print. The files are written too, unless the options say
   otherwise. A verdict of fail is an answer like any other. The caller passes `*json` to free().

     hs_study(scenario, "size", (const char *[]){"--loop", "cold", "--no-output"}, 3, task, &json, &error) */
hs_status hs_study(const hs_scenario *scenario, const char *command, const char *const *options, size_t count,
                   hs_task *task, char **json, hs_error *error);

/* ---- Recording ---- */

/* Before the simulation's first step, starts the file that `heatsoak run` would write. Until the writer is
   freed, the simulation must not be, and it takes no injected event and no snapshot back. */
hs_status hs_result_writer_begin(hs_simulation *simulation, const char *path, hs_result_writer **writer,
                                 hs_error *error);

/* Ends the recording, adds the summary and gives the file its name. Before the scenario's end it is marked as
   partial. */
hs_status hs_result_writer_commit(hs_result_writer *writer, hs_error *error);

/* A writer that was not committed leaves no file. */
void hs_result_writer_free(hs_result_writer *writer);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
