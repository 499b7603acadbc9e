#include "cli/commands/sweep_rerun.h"

#include <stdlib.h>
#include <string.h>

#include "base/file_path.h"
#include "cli/arguments.h"
#include "cli/load_scenario.h"
#include "cli/words.h"
#include "study/sweep/case.h"
#include "study/sweep/merge.h"

static void add_input(hs_text *text, const hs_case_row *row, size_t index, hs_unit_system units) {
    const hs_case_column *column = &row->table->columns[index];
    const double number = row->numbers[index];
    hs_text_add(text, "%s%s = ", index > 0 ? ", " : "", column->name);
    if (isnan(number)) {
        hs_text_add(text, "%s", row->texts[index][0] != '\0' ? row->texts[index] : "unset");
    } else if (column->type == HS_CELL_WHOLE) {
        hs_text_add(text, "%.0f", number);
    } else {
        hs_text_add(text, "%s", hs_show(column->quantity, number, units).text);
    }
}

/* The result holds the scenario as written, so its title has to say which case it is. */
static hs_status set_title(const hs_call *call, const hs_case_row *row, hs_scenario *scenario,
                           hs_error *error) {
    char plain[HS_MESSAGE_SIZE / 2];
    hs_text text = hs_text_in(plain, sizeof plain);
    hs_text_add(&text, "Case %zu: ", row->number);
    for (size_t i = 0; hs_column_is_input(&row->table->columns[i]); i++) {
        add_input(&text, row, i, call->out.units);
    }
    char quoted[HS_MESSAGE_SIZE + 2];
    text = hs_text_in(quoted, sizeof quoted);
    hs_text_add_quoted(&text, plain);
    return hs_scenario_override(scenario, "title", quoted,
                                (hs_origin){.source = HS_FROM_OVERRIDE, .file = "--case"}, error);
}

/* The sweep's own command with --case added must not replace the sweep's result. */
static const char *output_of(hs_call *call, size_t number) {
    char ending[64];
    (void)snprintf(ending, sizeof ending, ".case%zu.h5", number);
    const char *path = hs_call_output_path(call, ending);
    if (path == NULL || !hs_file_is_sweep(path)) {
        return path;
    }
    return hs_arena_format(&call->arena, "%.*s%s", (int)hs_stem_length(path), path, ending);
}

static void add_question(hs_words *words, const hs_size_question *question) {
    if (question->path != NULL) {
        hs_words_add(words, "--vary=%s", question->path);
        hs_words_add(words, "--between=%s", question->between[0]);
        hs_words_add(words, "%s", question->between[1]);
    }
    if (question->resize) {
        hs_words_add(words, "--resize");
    }
    if (question->worst_hour) {
        hs_words_add(words, "--worst-hour");
    }
}

static const hs_command *command_named(const char *name) {
    const hs_command *const *member = hs_program.members;
    while (strcmp((*member)->name, name) != 0) {
        member++;
    }
    return *member;
}

static hs_status hand_over(hs_call *call, const hs_sweep_plan *plan, const char *output, hs_error *error) {
    hs_words words = {.arena = &call->arena};
    hs_words_add(&words, "--output=%s", output);
    if (plan->table.study == HS_STUDY_SIZE) {
        add_question(&words, &plan->question);
    }
    hs_words_pass_on(&words, call, HS_WORDS("--report", "--set", "--threads", "--json", "--units"));
    hs_words_add(&words, "--");
    hs_words_add(&words, "%s", hs_call_text(call, hs_option_scenario.name));
    if (output == NULL || words.cut) {
        return HS_OUT_OF_MEMORY(error);
    }
    call->command = command_named(hs_study_names[plan->table.study]);
    call->argument_count = 0;
    HS_TRY(hs_arguments_read(call, words.items, error));
    return call->command->run(call, error);
}

hs_status hs_call_rerun_case(hs_call *call, const hs_sweep_plan *plan, hs_error *error) {
    const size_t number = (size_t)hs_call_number(call, "--case");
    if (number >= plan->table.total) {
        return HS_REFUSE(error, "--case: the sweep's cases run from 0 to %zu", plan->table.total - 1);
    }
    hs_case_row row;
    hs_scenario *scenario = NULL;
    hs_status status = hs_case_row_create(&plan->table, number, &row, error);
    status = status == HS_OK ? hs_sweep_case_make(plan, &row, &scenario, error) : status;
    status = status == HS_OK ? set_title(call, &row, scenario, error) : status;
    call->stand_in = scenario;
    status = status == HS_OK ? hand_over(call, plan, output_of(call, number), error) : status;
    call->stand_in = NULL;
    hs_scenario_free(scenario);
    hs_case_row_free(&row);
    return status;
}
