#include "cli/run_control.h"

#include "cli/process.h"

static void show_progress(void *progress, double share) {
    hs_progress_update(progress, share);
}

hs_run_control hs_call_run_control(const hs_call *call, const char *label, hs_progress *progress) {
    *progress = hs_progress_begin(&call->err, label);
    return (hs_run_control){hs_call_threads(call), hs_process_catch_interrupt(), NULL, show_progress,
                            progress};
}
