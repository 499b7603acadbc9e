#include "cli/commands/sweep_options.h"

#include <stdlib.h>

#include "base/numeric.h"

typedef struct {
    const char *option;
    const char *path;
    const char *value; /* NULL for what was typed */
    bool is_list;
} link;

static const link LINKS[] = {
    {"--vary", "sweep.vary", .is_list = true},
    {"--cases", .path = "sweep.cases"},
    {"--samples", .path = "sweep.samples"},
    {"--sampling", .path = "sweep.sampling"},
    {"--failures", .path = "sweep.failures"},
    {"--failures-of", "sweep.failures_of", .is_list = true},
    {"--failure-at", .path = "sweep.failure_at"},
    {"--resize", "sweep.resize", .value = "true"},
    {"--size", "sweep.study", .value = "size"},
    {"--size-setting", "sweep.study", .value = "size"},
    {"--size-setting", .path = "sweep.size_setting"},
    {"--size-between", "sweep.size_between", .is_list = true},
    {"--worst-hour", "sweep.worst_hour", .value = "true"},
    {"--year", "sweep.study", .value = "year"},
    {"--weather", .path = "site.weather"},
    {"--full", "sweep.full", .value = "true"},
    {"--record", "sweep.record", .is_list = true},
};

static hs_status apply(const hs_call *call, const link *given, hs_scenario *scenario, hs_error *error) {
    hs_text text = {0};
    if (given->is_list) {
        const hs_argument *item = NULL;
        for (size_t i = 0; (item = hs_call_value(call, given->option, i)) != NULL; i++) {
            hs_text_add(&text, "%s", i == 0 ? "(" : ", ");
            hs_text_add_quoted(&text, item->text);
        }
        hs_text_add(&text, ")");
    } else {
        hs_text_add(&text, "%s", given->value != NULL ? given->value : hs_call_text(call, given->option));
    }
    const hs_origin origin = {.source = HS_FROM_OVERRIDE, .file = given->option};
    const hs_status status = text.cut ? HS_OUT_OF_MEMORY(error)
                                      : hs_scenario_override(scenario, given->path, text.data, origin, error);
    free(text.data);
    return status;
}

hs_status hs_call_describe_sweep(hs_call *call, hs_scenario *scenario, hs_error *error) {
    if (hs_call_has(call, "--year") && (hs_call_has(call, "--size") || hs_call_has(call, "--size-setting"))) {
        return HS_REFUSE(error,
                         "each case is either sized or run for a year; give --size or --year, but not both");
    }
    for (const link *each = LINKS; each < LINKS + HS_COUNT_OF(LINKS); each++) {
        HS_TRY(hs_call_has(call, each->option) ? apply(call, each, scenario, error) : HS_OK);
    }
    return HS_OK;
}

void hs_words_add_sweep(hs_words *words, const hs_call *call) {
    const char *names[HS_COUNT_OF(LINKS) + 1] = {NULL};
    for (size_t i = 0; i < HS_COUNT_OF(LINKS); i++) {
        names[i] = LINKS[i].option;
    }
    hs_words_pass_on(words, call, names);
}
