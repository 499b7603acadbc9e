/* The program's commands as a function of the library. */
#include "heatsoak/studies.h"

#include <stdlib.h>
#include <string.h>

#include "api/scenario.h"
#include "base/c_locale.h"
#include "base/threads.h"
#include "cli/arguments.h"

struct hs_task {
    atomic_bool cancelled;
    _Atomic double share;
    hs_lock lock; /* of the phase */
    char phase[128];
};

hs_status hs_task_create(hs_task **task, hs_error *error) {
    *task = calloc(1, sizeof **task);
    if (*task == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    (*task)->lock = (hs_lock)HS_LOCK_INITIALISER;
    return HS_OK;
}

void hs_task_free(hs_task *task) {
    free(task);
}

void hs_task_cancel(hs_task *task) {
    atomic_store(&task->cancelled, true);
}

double hs_task_progress(hs_task *task, char *phase, size_t size) {
    HS_LOCK(&task->lock);
    (void)snprintf(phase, size, "%s", task->phase);
    const double share = atomic_load(&task->share);
    HS_UNLOCK(&task->lock);
    return share;
}

static void note_progress(void *task, double share) {
    atomic_store_explicit(&((hs_task *)task)->share, share, memory_order_relaxed);
}

static void note_phase(void *context, const hs_phase *phase) {
    hs_task *task = context;
    HS_LOCK(&task->lock);
    (void)snprintf(task->phase, sizeof task->phase, "%s", phase->name);
    note_progress(task, 0);
    HS_UNLOCK(&task->lock);
}

static bool is_study(const hs_command *command) {
    return command->options != NULL && command->options[0] == &hs_option_scenario &&
           hs_command_option(command, "--json") != NULL;
}

static hs_status find_command(hs_call *call, const char *name, hs_error *error) {
    char known[256];
    hs_text list = hs_text_in(known, sizeof known);
    for (const hs_command *const *member = hs_program.members; *member != NULL; member++) {
        if (is_study(*member) && strcmp((*member)->name, name) == 0) {
            call->command = *member;
            (void)snprintf(call->name, sizeof call->name, "heatsoak %s", name);
            return HS_OK;
        }
        if (is_study(*member)) {
            hs_text_add(&list, "%s%s", list.length > 0 ? ", " : "", (*member)->name);
        }
    }
    return HS_REFUSE(error, "there is no study `%s`; allowed: %s", name, known);
}

/* The scenario's name comes first, in a form that cannot pass for an option. */
static hs_status read_options(hs_call *call, const char *const *options, size_t count, hs_error *error) {
    const char *name = hs_scenario_sources(call->given_scenario)->files[0].path;
    char **words = HS_NEW(&call->arena, char *, count + 3);
    bool whole = words != NULL;
    for (size_t i = 0; whole && i < count + 2; i++) {
        words[i] = i == 0 ? hs_arena_format(&call->arena, "%s%s", name[0] == '-' ? "./" : "", name)
                          : hs_arena_text(&call->arena, i == 1 ? "--json" : options[i - 2]);
        whole = words[i] != NULL;
    }
    HS_TRY(whole ? hs_arguments_read(call, words, error) : HS_OUT_OF_MEMORY(error));
    return hs_call_has_if_declared(call, "--slurm")
               ? HS_REFUSE(error,
                           "--slurm submits the program and a scenario's file; call `heatsoak` for that")
               : HS_OK;
}

static hs_status run_command(hs_call *call, const char *command, const char *const *options, size_t count,
                             hs_error *error) {
    HS_TRY(find_command(call, command, error));
    HS_TRY(read_options(call, options, count, error));
    return call->command->run(call, error);
}

/* What a command says to people on the side is dropped: its warnings are in the JSON too. */
hs_status hs_study(const hs_scenario *scenario, const char *command, const char *const *options, size_t count,
                   hs_task *task, char **json, hs_error *error) {
    HS_USE_C_LOCALE();
    char *aside = NULL;
    size_t sizes[2] = {0};
    *json = NULL;
    FILE *out = open_memstream(json, &sizes[0]);
    FILE *err = open_memstream(&aside, &sizes[1]);
    const hs_run_control control = {
        .interrupted = &task->cancelled, .phase = note_phase, .progress = note_progress, .context = task};
    hs_status status = HS_OK;
    if (out != NULL && err != NULL) {
        hs_call call = {.given_scenario = scenario,
                        .given_control = &control,
                        .out = hs_terminal_on(out),
                        .err = hs_terminal_on(err)};
        status = run_command(&call, command, options, count, error);
        hs_call_free(&call);
    }
    const bool lost = out == NULL || ferror(out) != 0;
    const bool closed = out != NULL && fclose(out) == 0;
    if (err != NULL) {
        (void)fclose(err);
    }
    status = status == HS_OK && (lost || !closed || err == NULL) ? HS_OUT_OF_MEMORY(error) : status;
    free(aside);
    if (status != HS_OK) {
        free(*json);
        *json = NULL;
    }
    return status;
}
