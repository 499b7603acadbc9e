#include "cli/study_input.h"

#include "cli/process.h"

static hs_status protect_files(const hs_call *call, hs_error *error) {
    for (size_t i = 0; i < call->argument_count; i++) {
        if (call->arguments[i].option->takes == HS_TAKES_OUTPUT) {
            HS_TRY(hs_scenario_protect(call->scenario, call->arguments[i].text, error));
        }
    }
    return HS_OK;
}

hs_status hs_call_load_scenario(hs_call *call, hs_error *error) {
    HS_TRY(call->given_scenario != NULL
               ? hs_scenario_copy(call->given_scenario, &call->scenario, error)
               : hs_scenario_load(hs_call_text(call, "SCENARIO"), &call->scenario, error));
    HS_TRY(protect_files(call, error)); /* a file that --set replaces is still the user's data */
    const hs_argument *override = NULL;
    for (size_t i = 0; (override = hs_call_value(call, "--set", i)) != NULL; i++) {
        hs_pairing set;
        HS_TRY(hs_pairing_read(override->text, &call->arena, &set, error));
        if (set.name == NULL) {
            return HS_REFUSE(
                error, "--set takes PATH=VALUE, such as --set \"duration=10 min\", but was given \"%s\"",
                override->text);
        }
        HS_TRY(hs_scenario_override(call->scenario, set.name, set.value, HS_SET_BY("--set"), error));
    }
    return protect_files(call, error);
}

hs_status hs_call_prepare_study(hs_call *call, const char *ending, hs_study_output *output, hs_error *error) {
    const bool keep = !hs_call_has_if_declared(call, "--no-output");
    *output =
        (hs_study_output){keep ? hs_call_output_path(call, hs_call_text(call, "SCENARIO"), ending) : NULL,
                          hs_call_text(call, "--report"), hs_call_texts(call, "--set"), &call->warnings};
    return (keep && output->path == NULL) || output->overrides == NULL ? HS_OUT_OF_MEMORY(error)
                                                                       : hs_call_load_scenario(call, error);
}

static void show_phase(void *context, const hs_phase *phase) {
    hs_call *call = context;
    hs_progress_clear(&call->progress);
    if (phase->warnings != NULL) {
        hs_notes_add_all(&call->warnings, phase->warnings);
        hs_call_print_warnings(call);
    }
    if (phase->resumed > 0) {
        hs_terminal_line(&call->err, HS_FAINT, "Resuming: %zu of %zu cases are done", phase->resumed,
                         phase->cases);
    }
    call->progress = hs_progress_begin(&call->err, phase->name);
}

static void show_progress(void *call, double share) {
    hs_progress_update(&((hs_call *)call)->progress, share);
}

hs_run_control hs_call_run_control(hs_call *call) {
    if (call->given_control != NULL) {
        hs_run_control control = *call->given_control;
        control.threads = hs_call_threads(call);
        return control;
    }
    return (hs_run_control){hs_call_threads(call), hs_process_catch_interrupt(), show_phase, show_progress,
                            call};
}
