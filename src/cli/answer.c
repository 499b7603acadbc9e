#include "cli/answer.h"

#include "io/output_file.h"
#include "present/report/report.h"
#include "present/terminal/summaries.h"

bool hs_call_take_outcome(hs_call *call, const hs_outcome *outcome) {
    hs_progress_clear(&call->progress);
    hs_notes_add_all(&call->warnings, &outcome->warnings);
    call->unmet = outcome->unmet;
    return outcome->json != NULL;
}

void hs_call_mention_file(const hs_call *call, const char *path) {
    if (path != NULL) {
        hs_terminal_break(&call->out);
        hs_terminal_line(&call->out, HS_FAINT, "Wrote %s", path);
    }
}

hs_status hs_call_write_report(const hs_call *call, const char *const *results, const char *path,
                               hs_error *error) {
    for (const char *const *result = results; *result != NULL; result++) {
        HS_TRY(hs_output_protect(path, *result, error));
    }
    HS_TRY(hs_report_write(results, path, call->out.units, error));
    hs_terminal_line(call->json ? &call->err : &call->out, HS_FAINT, "Wrote %s", path);
    return HS_OK;
}

static hs_status write_any_report(const hs_call *call, const hs_outcome *outcome, hs_error *error) {
    return outcome->report != NULL
               ? hs_call_write_report(call, HS_WORDS(outcome->path), outcome->report, error)
               : HS_OK;
}

/* A partial answer is printed, but gets no report. */
static hs_status conclude(const hs_call *call, const hs_outcome *outcome, hs_status status, hs_error *error) {
    HS_TRY(call->json && outcome->json != NULL ? hs_call_print_json(call, json_incref(outcome->json), error)
                                               : HS_OK);
    return status == HS_OK ? write_any_report(call, outcome, error) : status;
}

hs_status hs_call_answer_run(hs_call *call, const hs_run_result *result, hs_status status, hs_error *error) {
    if (hs_call_take_outcome(call, &result->outcome) && !call->json) {
        hs_print_run(&call->out, result);
        if (result->outcome.path != NULL) {
            hs_terminal_line(&call->out, HS_FAINT, "Wrote %s", result->outcome.path);
        }
    }
    return conclude(call, &result->outcome, status, error);
}

static hs_status answer_by_sheet(hs_call *call, hs_describer *describe, const hs_outcome *outcome,
                                 hs_status status, hs_error *error) {
    if (hs_call_take_outcome(call, outcome) && !call->json) {
        hs_print_sheet(&call->out, describe, outcome->title, outcome->json);
        hs_call_mention_file(call, outcome->path);
    }
    return conclude(call, outcome, status, error);
}

hs_status hs_call_answer_size(hs_call *call, const hs_size_result *result, hs_status status,
                              hs_error *error) {
    return answer_by_sheet(call, hs_describe_size, &result->outcome, status, error);
}

hs_status hs_call_answer_year(hs_call *call, const hs_year_result *result, hs_status status,
                              hs_error *error) {
    if (hs_call_take_outcome(call, &result->outcome) && !call->json) {
        hs_print_year(&call->out, result);
        hs_call_mention_file(call, result->outcome.path);
    }
    return conclude(call, &result->outcome, status, error);
}

hs_status hs_call_answer_risk(hs_call *call, const hs_risk_result *result, hs_status status,
                              hs_error *error) {
    return answer_by_sheet(call, hs_describe_risk, &result->outcome, status, error);
}

hs_status hs_call_answer_sweep(hs_call *call, hs_sweep_result *result, hs_status status, hs_error *error) {
    if (!hs_call_take_outcome(call, &result->outcome)) {
        return status;
    }
    if (call->json) {
        HS_TRY(hs_sweep_result_stream(result, hs_call_threads(call), call->out.stream, error));
    } else {
        HS_TRY(hs_print_sweep(&call->out, result, error));
        hs_call_mention_file(call, result->outcome.path);
    }
    return write_any_report(call, &result->outcome, error);
}
