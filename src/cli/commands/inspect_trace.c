#include "base/numeric.h"
#include "cli/commands/inspect.h"
#include "io/json/json.h"
#include "present/terminal/grid.h"

/* Powers are those of one channel. */
typedef struct {
    double mean_W;
    double min_W;
    double max_W;
} power_summary;

static power_summary summarise(const hs_trace *trace) {
    power_summary power = {.min_W = INFINITY};
    for (size_t channel = 0; channel < trace->channel_count; channel++) {
        power.mean_W += hs_trace_mean_W(trace, channel, false, 0, hs_trace_length_s(trace));
    }
    power.mean_W /= (double)trace->channel_count;
    for (size_t reading = 0; reading < trace->reading_count; reading++) {
        for (size_t channel = 0; channel < trace->channel_count; channel++) {
            power.min_W = hs_min(power.min_W, hs_trace_reading_W(trace, reading, channel));
            power.max_W = hs_max(power.max_W, hs_trace_reading_W(trace, reading, channel));
        }
    }
    return power;
}

static double mean_interval_s(const hs_trace *trace) {
    return hs_trace_length_s(trace) / (double)trace->reading_count;
}

static json_t *to_json(const hs_trace *trace, const hs_file_facts *facts) {
    const power_summary power = summarise(trace);
    json_t *json = json_object();
    hs_json_set_text(json, "kind", "trace");
    hs_json_set_text(json, "format", facts->format);
    hs_inspect_set_roles(json, facts);
    hs_json_set_count(json, "rows", facts->rows);
    hs_json_set_count(json, "gpus", trace->channel_count);
    hs_json_set_count(json, "readings", trace->reading_count);
    hs_json_set_number(json, "interval_s", mean_interval_s(trace));
    hs_json_set_number(json, "duration_s", hs_trace_length_s(trace));
    hs_json_set_number(json, "mean_power_W", power.mean_W);
    hs_json_set_number(json, "min_power_W", power.min_W);
    hs_json_set_number(json, "max_power_W", power.max_W);
    return json;
}

static void print(const hs_terminal *out, const hs_trace *trace, const hs_file_facts *facts) {
    const power_summary power = summarise(trace);
    hs_terminal_line(out, HS_STRONG, "Power trace (%s, %zu rows)", facts->format, facts->rows);
    hs_grid grid = {.align = "ll"};
    hs_grid_cell(&grid, HS_NORMAL, "GPUs or channels");
    hs_grid_cell(&grid, HS_NORMAL, "%zu", trace->channel_count);
    hs_grid_cell(&grid, HS_NORMAL, "Duration");
    hs_grid_cell(&grid, HS_NORMAL, "%s, a reading every %s",
                 hs_show(HS_DURATION, hs_trace_length_s(trace), out->units).text,
                 hs_show(HS_DURATION, mean_interval_s(trace), out->units).text);
    hs_grid_cell(&grid, HS_NORMAL, "Power of each");
    hs_grid_cell(&grid, HS_NORMAL, "mean %s, from %s to %s", hs_show(HS_POWER, power.mean_W, out->units).text,
                 hs_show(HS_POWER, power.min_W, out->units).text,
                 hs_show(HS_POWER, power.max_W, out->units).text);
    hs_grid_flush(&grid, out);
    hs_inspect_print_roles(out, facts);
}

hs_status hs_inspect_trace(hs_call *call, const char *path, const hs_file_hints *hints, hs_error *error) {
    HS_SCOPED(hs_trace_free) hs_trace trace = {0};
    HS_SCOPED(hs_file_facts_free) hs_file_facts facts = {0};
    HS_TRY(hs_trace_survey(path, hints, &trace, &facts, &call->warnings, error));
    const bool of_nodes_or_more = (facts.traits & (HS_SAYS_INDOOR | HS_SAYS_TOTAL)) != 0 &&
                                  (facts.traits & (HS_SAYS_GPU | HS_SAYS_UUID)) == 0;
    if (!of_nodes_or_more) {
        hs_trace_check_as_gpus(&trace, path, &call->warnings);
    }
    if (call->json) {
        return hs_call_print_json(call, to_json(&trace, &facts), error);
    }
    print(&call->out, &trace, &facts);
    return HS_OK;
}
