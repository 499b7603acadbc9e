#include "cli/commands/sweep_answer.h"

#include "cli/commands/report.h"
#include "present/terminal/sweep_summary.h"

hs_status hs_call_answer_sweep(hs_call *call, hs_sweep_result *result, const char *title, const char *path,
                               hs_error *error) {
    hs_notes_add_all(&call->warnings, &result->warnings);
    call->unmet = result->setbacks > 0;
    if (call->json) {
        HS_TRY(
            hs_sweep_result_stream(result, &call->warnings, hs_call_threads(call), call->out.stream, error));
    } else {
        HS_TRY(hs_print_sweep(&call->out, title, result, error));
        hs_terminal_break(&call->out);
        hs_terminal_line(&call->out, HS_FAINT, "Wrote %s", path);
    }
    return hs_call_write_report(call, path, error);
}
