/* Compiling each kind of pod's map: the counts that it gives, and then a name for each place. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/numeric.h"
#include "model/compile.h"
#include "model/rack_place.h"

static bool starts_circuit(const hs_host_map *map, const hs_mapped_host *host) {
    return host == map->hosts || strcasecmp(host->cdu, host[-1].cdu) != 0;
}

static bool starts_rack(const hs_host_map *map, const hs_mapped_host *host) {
    return starts_circuit(map, host) || strcasecmp(host->rack, host[-1].rack) != 0;
}

static size_t count_cdus(const char *list) {
    const char *comma = strchr(list, ',');
    return comma != NULL ? 1 + count_cdus(comma + 1) : 1;
}

/* The most of each that the map has within the one before. */
typedef struct {
    size_t circuits;
    size_t cdus;
    size_t racks;
    size_t nodes;
} shape;

static shape shape_of(const hs_host_map *map) {
    shape most = {0};
    size_t racks = 0;
    size_t nodes = 0;
    for (const hs_mapped_host *host = map->hosts; host < map->hosts + map->count; host++) {
        most.circuits += starts_circuit(map, host);
        racks = starts_circuit(map, host) ? 1 : racks + starts_rack(map, host);
        nodes = starts_rack(map, host) ? 1 : nodes + 1;
        most = (shape){most.circuits, hs_max_size(most.cdus, count_cdus(host->cdu)),
                       hs_max_size(most.racks, racks), hs_max_size(most.nodes, nodes)};
    }
    return most;
}

/* The pods of a kind are alike, so one with fewer CDUs would be given a spare that it does not have. */
static hs_status check_cdus_alike(const hs_compiler *compiler, const hs_group *group,
                                  const hs_data_file *file) {
    const hs_mapped_host *first = file->map.hosts;
    for (const hs_mapped_host *host = first; host < first + file->map.count; host++) {
        if (count_cdus(host->cdu) != count_cdus(first->cdu)) {
            return HS_REFUSE_AT(compiler->error, group, "file",
                                "%s:%zu: %s is on %s, but %s at line %zu is on %s. The pods of a kind have "
                                "equally many CDUs; "
                                "write a kind for each, and share the map between them with `map.hosts`",
                                file->path, host->line, host->host, host->cdu, first->host, first->line,
                                first->cdu);
        }
    }
    return HS_OK;
}

/* Unless the scenario gives the count, or has a list of such groups. */
static hs_status settle_count(const hs_compiler *compiler, hs_group *group, const char *key, size_t count) {
    const bool alone = group->name != NULL || hs_group_sibling(group) == NULL;
    return !alone || hs_group_has(group, key)
               ? HS_OK
               : hs_setting_set_number(
                     (hs_setting){group, hs_section_parameter(group->section, key)}, (double)count,
                     (hs_origin){.source = HS_FROM_AUTOMATIC, .basis = HS_NEUTRAL}, compiler->error);
}

hs_status hs_compile_map_counts(const hs_compiler *compiler, hs_pod_kind *pod) {
    hs_group *group = hs_group_child(pod->group, "map");
    if (group == NULL) {
        return HS_OK;
    }
    const hs_map_spec *spec = group->values;
    HS_TRY(hs_compile_open(compiler, group, "file",
                           (hs_file_request){.kind = HS_FILE_MAP, .hints = &spec->hints}, &pod->map));
    HS_TRY(check_cdus_alike(compiler, group, pod->map));
    const shape most = shape_of(&pod->map->map);
    hs_group *cdu = hs_group_child(pod->group, "cdu");
    hs_group *rack = hs_group_child(pod->group, "rack");
    const bool in_rack = ((const hs_cdu_spec *)cdu->values)->placement == HS_CDU_IN_RACK;
    HS_TRY(settle_count(compiler, pod->group, "count", in_rack ? 1 : most.circuits));
    const size_t pods = ((const hs_pod_spec *)pod->group->values)->count;
    HS_TRY(settle_count(compiler, cdu, "count", most.cdus));
    HS_TRY(settle_count(compiler, rack, "count", in_rack ? (most.circuits + pods - 1) / pods : most.racks));
    return settle_count(compiler, rack, "nodes", most.nodes);
}

/* The place that the latest host was given. */
typedef struct {
    const hs_compiler *compiler;
    const hs_pod_kind *pod;
    size_t rack; /* counted through the kind's pods; HS_NONE before the first */
    size_t node;
} cursor;

static hs_rack_place rack_at(const cursor *at) {
    return hs_rack_place_of(at->pod, at->rack / at->pod->racks, at->rack % at->pod->racks);
}

static hs_status add_alias(const cursor *at, const char *name, hs_kind kind, size_t unit, size_t part) {
    hs_model *model = at->compiler->model;
    hs_names *names = &model->names;
    names->aliases = hs_arena_extend(&model->arena, names->aliases, names->alias_count, sizeof(hs_alias));
    if (names->aliases == NULL || name == NULL) {
        return HS_OUT_OF_MEMORY(at->compiler->error);
    }
    names->aliases[names->alias_count++] =
        (hs_alias){name, kind, (size_t)(at->pod - model->pod_kinds), {rack_at(at).pod_index, unit, part}};
    return HS_OK;
}

static hs_status refuse_host(const cursor *at, const hs_mapped_host *host, const char *problem) {
    return HS_REFUSE_AT(
        at->compiler->error, hs_group_child(at->pod->group, "map"), "file",
        "%s:%zu: %s, in %s on %s, does not fit: %s. Change the scenario's count, or choose among "
        "the rows with `map.hosts`",
        at->pod->map->path, host->line, host->host, host->rack, host->cdu, problem);
}

/* One name stands for all the CDUs of its circuit. */
static hs_status name_cdus(const cursor *at, const hs_mapped_host *host) {
    const hs_pod_kind *pod = at->pod;
    hs_model *model = at->compiler->model;
    const size_t place = pod->circuits > 1 ? rack_at(at).index : 0;
    const size_t named = count_cdus(host->cdu);
    if (named > pod->cdu_count) {
        return refuse_host(at, host, "it has more CDUs than `cdu.count`");
    }
    const char *rest = host->cdu;
    for (size_t i = 0; i < (named > 1 ? named : pod->cdu_count); i++) {
        const char *name = hs_arena_format(&model->arena, "%.*s", (int)strcspn(rest, ","), rest);
        HS_TRY(add_alias(at, name, HS_AT_CDU, place * pod->cdu_count + i, 0));
        rest += i + 1 < named ? strcspn(rest, ",") + 1 : 0;
    }
    return HS_OK;
}

/* Racks without GPUs are passed over. */
static hs_status next_rack(cursor *at, const hs_mapped_host *host, bool in_next_circuit) {
    const hs_pod_kind *pod = at->pod;
    const size_t in_a_circuit = pod->racks / pod->circuits;
    const size_t circuit_end = at->rack == HS_NONE ? 0 : (at->rack / in_a_circuit + 1) * in_a_circuit;
    const size_t end = in_next_circuit ? pod->spec->count * pod->racks : circuit_end;
    at->rack = in_next_circuit ? circuit_end : at->rack + 1;
    while (at->rack < end && rack_at(at).kind->gpus == 0) {
        at->rack++;
    }
    if (at->rack == end) {
        return refuse_host(at, host,
                           in_next_circuit ? "the map has more CDUs than the scenario"
                                           : "its CDU has more racks than `rack.count`");
    }
    at->node = 0;
    at->compiler->model->names.of_rack[pod->first_rack + at->rack] = host->rack;
    HS_TRY(add_alias(at, host->rack, HS_AT_RACK, rack_at(at).index, 0));
    return in_next_circuit ? name_cdus(at, host) : HS_OK;
}

static hs_status name_places(const hs_compiler *compiler, const hs_pod_kind *pod) {
    const hs_host_map *map = &pod->map->map;
    cursor at = {compiler, pod, HS_NONE, 0};
    for (const hs_mapped_host *host = map->hosts; host < map->hosts + map->count; host++, at.node++) {
        HS_TRY(starts_rack(map, host) ? next_rack(&at, host, starts_circuit(map, host)) : HS_OK);
        const hs_rack_place rack = rack_at(&at);
        if (at.node == rack.kind->spec->nodes) {
            return refuse_host(&at, host, "its rack has more hosts than `rack.nodes`");
        }
        compiler->model->names.of_node[pod->first_node + hs_rack_first_node(&rack) + at.node] = host->host;
        HS_TRY(add_alias(&at, host->host, HS_AT_NODE, rack.index, at.node));
    }
    size_t nodes = 0;
    for (const hs_rack_kind *kind = pod->rack_kinds; kind < pod->rack_kinds + pod->rack_kind_count; kind++) {
        nodes += kind->gpus > 0 ? pod->spec->count * kind->spec->count * kind->spec->nodes : 0;
    }
    if (map->count < nodes) {
        hs_notes_add(
            &compiler->model->warnings,
            "%s names %zu of the %zu nodes of %s; the others are simulated too, and are in any job that is "
            "`on` their rack or pod",
            pod->map->path, map->count, nodes, hs_group_path(pod->group).text);
    }
    return HS_OK;
}

static int by_name(const void *left, const void *right) {
    const hs_alias *a = left;
    const hs_alias *b = right;
    const int order = strcasecmp(a->name, b->name);
    return order != 0 ? order
                      : 2 * ((int)a->kind - (int)b->kind) + (a->owner > b->owner) - (a->owner < b->owner);
}

static size_t circuit_of(const hs_model *model, const hs_alias *cdu) {
    const hs_pod_kind *pod = &model->pod_kinds[cdu->owner];
    return cdu->at[HS_POD_LEVEL] * pod->circuits + cdu->at[HS_UNIT_LEVEL] / pod->cdu_count;
}

static hs_status check_names_differ(const hs_compiler *compiler) {
    const hs_model *model = compiler->model;
    for (size_t i = 1; i < model->names.alias_count; i++) {
        const hs_alias *alias = &model->names.aliases[i];
        if (alias->kind == HS_AT_NODE && alias[-1].kind == HS_AT_NODE &&
            strcasecmp(alias->name, alias[-1].name) == 0) {
            return HS_REFUSE_AT(compiler->error, hs_group_child(model->pod_kinds[alias->owner].group, "map"),
                                "file", "%s is also in the map of pods.%s; give each its own `map.hosts`",
                                alias->name, model->pod_kinds[alias[-1].owner].group->name);
        }
        if (alias->kind == HS_AT_CDU && by_name(alias, alias - 1) == 0 &&
            circuit_of(model, alias) != circuit_of(model, alias - 1)) {
            return HS_REFUSE_AT(compiler->error, hs_group_child(model->pod_kinds[alias->owner].group, "map"),
                                "file",
                                "%s is in two groups of CDUs, and would be simulated twice; list all the "
                                "CDUs of a header for each of its hosts",
                                alias->name);
        }
    }
    return HS_OK;
}

hs_status hs_compile_names(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    hs_names *names = &model->names;
    for (const hs_pod_kind *pod = model->pod_kinds; pod < model->pod_kinds + model->pod_kind_count; pod++) {
        if (pod->map != NULL && names->of_node == NULL) {
            HS_ALLOCATE(compiler, names->of_node, model->physical[HS_OF_NODE]);
            HS_ALLOCATE(compiler, names->of_rack, model->physical[HS_OF_RACK]);
        }
        HS_TRY(pod->map != NULL ? name_places(compiler, pod) : HS_OK);
    }
    if (names->alias_count > 0) {
        qsort(names->aliases, names->alias_count, sizeof *names->aliases, by_name);
    }
    return check_names_differ(compiler);
}
