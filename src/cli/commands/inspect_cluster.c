/* A platform team's own files: a map of hosts, a GPU's limits and a job log. */
#include <stdlib.h>
#include <strings.h>

#include "base/hostlist.h"
#include "base/numeric.h"
#include "cli/commands/inspect.h"
#include "io/cluster/cluster_files.h"
#include "io/json/json.h"
#include "present/figures/pattern.h"
#include "present/terminal/grid.h"

enum { MOST_CDUS_PRINTED = 20 };

typedef struct {
    const char *label;
    const char *pattern;
} row;

static json_t *begin(const char *kind, const hs_file_facts *facts) {
    json_t *json = json_object();
    hs_json_set_text(json, "kind", kind);
    hs_json_set_text(json, "format", facts->format);
    hs_inspect_set_roles(json, facts);
    hs_json_set_count(json, "rows", facts->rows);
    return json;
}

/* The first row is a title. Those that lack their values are left out. */
static void print_rows(const hs_terminal *out, const json_t *json, const row *rows, size_t count) {
    hs_grid grid = {.align = "ll"};
    for (size_t i = 0; i < count; i++) {
        json_auto_t *text = hs_pattern_fill(&(hs_medium){.units = out->units}, json, rows[i].pattern);
        if (text != NULL && i == 0) {
            hs_terminal_line(out, HS_STRONG, "%s%s", rows[i].label, json_string_value(text));
        } else if (text != NULL) {
            hs_grid_cell(&grid, HS_NORMAL, "%s", rows[i].label);
            hs_grid_cell(&grid, HS_NORMAL, "%s", json_string_value(text));
        }
    }
    hs_grid_flush(&grid, out);
}

static json_t *hostlist_json(const char **names, size_t count) {
    hs_text text = {0};
    hs_hostlist_write(names, count, &text);
    json_t *json = hs_json_text(text.data);
    free(text.data);
    return json;
}

/* `names` has room for every host. */
static void set_cdus(json_t *json, const hs_host_map *map, const char **names) {
    json_t *cdus = json_array();
    size_t all_racks = 0;
    for (size_t first = 0, end = 0; first < map->count; first = end) {
        size_t racks = 0;
        for (; end < map->count && strcasecmp(map->hosts[end].cdu, map->hosts[first].cdu) == 0; end++) {
            if (racks == 0 || strcasecmp(map->hosts[end].rack, names[racks - 1]) != 0) {
                names[racks++] = map->hosts[end].rack;
            }
        }
        all_racks += racks;
        json_t *cdu = json_object();
        hs_json_set_text(cdu, "name", map->hosts[first].cdu);
        hs_json_set(cdu, "racks", hostlist_json(names, racks));
        for (size_t i = first; i < end; i++) {
            names[i - first] = map->hosts[i].host;
        }
        hs_json_set(cdu, "hosts", hostlist_json(names, end - first));
        (void)json_array_append_new(cdus, cdu);
    }
    hs_json_set_count(json, "hosts", map->count);
    hs_json_set_count(json, "racks", all_racks);
    hs_json_set(json, "cdus", cdus);
}

static void print_cdus(const hs_terminal *out, json_t *cdus) {
    hs_grid grid = {.align = "lll"};
    for (size_t i = 0; i < hs_min_size(json_array_size(cdus), MOST_CDUS_PRINTED); i++) {
        hs_grid_cell(&grid, HS_NORMAL, "%s", hs_fact_text(json_array_get(cdus, i), "name"));
        hs_grid_cell(&grid, HS_NORMAL, "%s", hs_fact_text(json_array_get(cdus, i), "racks"));
        hs_grid_cell(&grid, HS_NORMAL, "%s", hs_fact_text(json_array_get(cdus, i), "hosts"));
    }
    hs_grid_flush(&grid, out);
    if (json_array_size(cdus) > MOST_CDUS_PRINTED) {
        hs_terminal_line(out, HS_FAINT, "  and %zu more, which --json lists",
                         json_array_size(cdus) - MOST_CDUS_PRINTED);
    }
}

hs_status hs_inspect_map(hs_call *call, const char *path, const hs_file_hints *hints, hs_error *error) {
    static const row title = {"Map of hosts",
                              " ({format}, {rows:#row}): {hosts:#host} in {racks:#rack} on {cdus:#circuit}"};
    hs_host_map map;
    HS_SCOPED(hs_file_facts_free) hs_file_facts facts = {0};
    HS_TRY(hs_host_map_read(path, hints, &map, &facts, &call->warnings, error));
    HS_SCOPED(hs_arena_free) hs_arena arena = map.arena;
    const char **names = HS_NEW(&arena, const char *, map.count);
    HS_TRY(names != NULL ? HS_OK : HS_OUT_OF_MEMORY(error));
    json_auto_t *json = begin("map", &facts);
    set_cdus(json, &map, names);
    if (call->json) {
        return hs_call_print_json(call, json_incref(json), error);
    }
    print_rows(&call->out, json, &title, 1);
    print_cdus(&call->out, hs_fact(json, "cdus"));
    hs_inspect_print_roles(&call->out, &facts);
    return HS_OK;
}

hs_status hs_inspect_gpu(hs_call *call, const char *path, const hs_file_hints *hints __attribute__((unused)),
                         hs_error *error) {
    static const row rows[] = {
        {"GPU limits", " ({format}, {gpus:#GPU})[: {product}]"},
        {"Power limit",
         "{power_limit_W}[, by default {default_power_limit_W}][, at least {min_power_limit_W}]"},
        {"Throttles at", "{throttle_C}[{relative:if}, by its T.Limit values]"},
        {"Slows down at", "{slowdown_C}"},
        {"Shuts down at", "{shutdown_C}"}};
    hs_gpu_limits limits;
    HS_TRY(hs_gpu_limits_read(path, &limits, &call->warnings, error));
    json_auto_t *json = json_object();
    hs_json_set_text(json, "kind", "gpu");
    hs_json_set_text(json, "format", "nvidia-smi -q");
    hs_json_set_text(json, "product", limits.product);
    hs_json_set_count(json, "gpus", limits.gpus);
    hs_json_set_number(json, "power_limit_W", limits.power_limit_W);
    hs_json_set_number(json, "default_power_limit_W", limits.default_power_limit_W);
    hs_json_set_number(json, "min_power_limit_W", limits.min_power_limit_W);
    hs_json_set_number(json, "throttle_C", limits.throttle_C);
    hs_json_set_number(json, "slowdown_C", limits.slowdown_C);
    hs_json_set_number(json, "shutdown_C", limits.shutdown_C);
    hs_json_set(json, "relative", json_boolean(limits.relative));
    if (call->json) {
        return hs_call_print_json(call, json_incref(json), error);
    }
    print_rows(&call->out, json, rows, HS_COUNT_OF(rows));
    return HS_OK;
}

static void set_jobs(json_t *json, const hs_job_log *log) {
    double end_s = 0;
    double longest_s = 0;
    double most_nodes = 0;
    double node_s = 0;
    for (const hs_logged_job *job = log->jobs; job < log->jobs + log->count; job++) {
        const double nodes = job->nodes / log->processors_per_node;
        end_s = hs_max(end_s, job->start_s + job->elapsed_s);
        longest_s = hs_max(longest_s, job->elapsed_s);
        most_nodes = hs_max(most_nodes, ceil(nodes));
        node_s += nodes * job->elapsed_s;
    }
    hs_json_set_count(json, "jobs", log->count);
    hs_json_set_number(json, "duration_s", end_s);
    hs_json_set_number(json, "longest_job_s", longest_s);
    hs_json_set_number(json, "largest_job_nodes", most_nodes);
    hs_json_set_number(json, "mean_nodes", node_s / end_s);
    hs_json_set(json, "lists_hosts", json_boolean(log->jobs[0].hosts != NULL));
}

hs_status hs_inspect_job_log(hs_call *call, const char *path,
                             const hs_file_hints *hints __attribute__((unused)), hs_error *error) {
    static const row rows[] = {
        {"Job log", " ({format}, {rows:#row})"},
        {"Jobs", "{jobs:count} in {duration_s}; the longest runs for {longest_job_s}"},
        {"Nodes", "{mean_nodes:.1f} in use on average; the largest job has {largest_job_nodes:count}"},
        {"Placed", "{lists_hosts:if}on the hosts that it lists, given a map|first-fit"}};
    hs_job_log log;
    HS_SCOPED(hs_file_facts_free) hs_file_facts facts = {0};
    HS_TRY(hs_job_log_read(path, &log, &facts, &call->warnings, error));
    json_auto_t *json = begin("jobs", &facts);
    set_jobs(json, &log);
    hs_arena_free(&log.arena);
    if (call->json) {
        return hs_call_print_json(call, json_incref(json), error);
    }
    print_rows(&call->out, json, rows, HS_COUNT_OF(rows));
    hs_inspect_print_roles(&call->out, &facts);
    return HS_OK;
}
