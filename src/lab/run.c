#include "lab/run.h"

#include "base/numeric.h"
#include "io/json/json.h"
#include "model/places.h"
#include "study/scoped.h"

enum {
    MOST_ROWS = 600,
    MOST_VALUES = 300000,
    MOST_LAYERS = 20,
    MOST_RACKS_SHOWN = 12,
    MOST_NODES_SHOWN = 432,
    MOST_GPUS_FOR_NODES = 150000, /* the recorder reads every GPU for every row */
    FIGURES = 6
};

static const hs_signal_id SHOWN[] = {HS_SIGNAL_it_power,
                                     HS_SIGNAL_facility_power,
                                     HS_SIGNAL_dry_bulb,
                                     HS_SIGNAL_wet_bulb,
                                     HS_SIGNAL_room_temperature,
                                     HS_SIGNAL_loop_supply_temperature,
                                     HS_SIGNAL_loop_return_temperature,
                                     HS_SIGNAL_loop_flow,
                                     HS_SIGNAL_loop_heat,
                                     HS_SIGNAL_loop_free_cooling,
                                     HS_SIGNAL_loop_exported_heat,
                                     HS_SIGNAL_loop_chiller_cooling,
                                     HS_SIGNAL_loop_chillers_running,
                                     HS_SIGNAL_loop_tank_charge,
                                     HS_SIGNAL_loop_tank_flow,
                                     HS_SIGNAL_loop_tank_outlet_temperature,
                                     HS_SIGNAL_loop_tank_temperature,
                                     HS_SIGNAL_tank_charge,
                                     HS_SIGNAL_tank_flow,
                                     HS_SIGNAL_tank_top_temperature,
                                     HS_SIGNAL_tank_outlet_temperature,
                                     HS_SIGNAL_board_supply,
                                     HS_SIGNAL_board_power,
                                     HS_SIGNAL_board_ups_power,
                                     HS_SIGNAL_board_ups_charge,
                                     HS_SIGNAL_pod_supply_temperature,
                                     HS_SIGNAL_pod_return_temperature,
                                     HS_SIGNAL_pod_flow,
                                     HS_SIGNAL_pod_valve_opening,
                                     HS_SIGNAL_pod_it_power,
                                     HS_SIGNAL_pod_cdu_heat,
                                     HS_SIGNAL_pod_gpu_temperature_max};

/* A series: the worst of a signal's values over some physical equipment. */
typedef struct {
    hs_signal_id signal;
    size_t first;
    size_t count;
    json_t *values;
} channel;

typedef struct {
    const hs_model *model;
    hs_recording recording;
    json_t *times;
    json_t *signals;
    size_t channel_count;
    channel *channels;
    size_t nodes_shown;
    size_t node_class_count;
    size_t node_classes[MOST_NODES_SHOWN];
} gatherer;

static size_t layers_shown(const hs_model *model) {
    return hs_min_size(model->output->tank_layers, MOST_LAYERS);
}

static void add_channel(gatherer *self, hs_signal_id signal, size_t first, size_t count) {
    const char *name = hs_signals[signal].name;
    if (!self->recording.chosen[signal]) {
        self->recording.chosen[signal] = true;
        hs_json_set(self->signals, name, json_array());
    }
    json_t *values = json_array();
    if (json_array_append_new(json_object_get(self->signals, name), values) == 0) {
        self->channels[self->channel_count++] = (channel){signal, first, count, values};
    }
}

static void add_channels(gatherer *self, hs_signal_id signal) {
    const hs_model *model = self->model;
    const hs_owner owner = hs_signals[signal].owner;
    if (owner == HS_OF_POD) {
        for (const hs_pod_kind *pod = model->pod_kinds; pod < model->pod_kinds + model->pod_kind_count;
             pod++) {
            add_channel(self, signal, pod->first_pod, pod->spec->count);
        }
    } else if (owner == HS_OF_LAYER) {
        const size_t shown = layers_shown(model);
        for (size_t i = 0; model->physical[owner] > 0 && i < model->loop_count * shown; i++) {
            add_channel(self, signal, (2 * i + 1) * model->output->tank_layers / (2 * shown), 1);
        }
    } else {
        for (size_t i = 0; i < model->physical[owner]; i++) {
            add_channel(self, signal, i, 1);
        }
    }
}

/* Nodes that the engine solves as one share their series. */
static size_t node_series(gatherer *self, size_t node, size_t first_gpu, size_t gpus) {
    const size_t node_class = hs_place_class(self->model, HS_OF_NODE, node);
    for (size_t i = 0; i < self->node_class_count; i++) {
        if (self->node_classes[i] == node_class) {
            return i;
        }
    }
    add_channel(self, HS_SIGNAL_node_flow, node, 1);
    add_channel(self, HS_SIGNAL_gpu_temperature, first_gpu, gpus);
    add_channel(self, HS_SIGNAL_gpu_power, first_gpu, gpus);
    self->node_classes[self->node_class_count] = node_class;
    return self->node_class_count++;
}

static json_t *rack_json(gatherer *self, const hs_pod_kind *pod, const hs_rack_kind *kind, size_t rack) {
    const size_t gpus = kind->spec->gpus_per_node;
    json_t *nodes = json_array();
    for (size_t i = rack * kind->spec->nodes; i < (rack + 1) * kind->spec->nodes; i++) {
        const size_t series = node_series(self, pod->first_node + kind->first_node + i,
                                          pod->first_gpu + kind->first_gpu + i * gpus, gpus);
        (void)json_array_append_new(nodes, json_integer((json_int_t)series));
    }
    self->nodes_shown += kind->spec->nodes;
    json_t *json = json_object();
    hs_json_set_count(json, "pod", (size_t)(pod - self->model->pod_kinds));
    hs_json_set(json, "target",
                json_sprintf("%s[0].rack[%zu]", hs_group_path(pod->group).text, kind->first_rack + rack));
    hs_json_set(json, "nodes", nodes);
    return json;
}

static void add_racks(gatherer *self, const hs_pod_kind *pod, json_t *racks) {
    for (const hs_rack_kind *kind = pod->rack_kinds; kind < pod->rack_kinds + pod->rack_kind_count; kind++) {
        for (size_t i = 0;
             i < kind->spec->count && kind->gpus > 0 && kind->first_rack + i < MOST_RACKS_SHOWN &&
             self->nodes_shown + kind->spec->nodes <= MOST_NODES_SHOWN;
             i++) {
            (void)json_array_append_new(racks, rack_json(self, pod, kind, i));
        }
    }
}

static double rounded(double value) {
    const double scale = pow(10, FIGURES - ceil(log10(hs_max(fabs(value), 1e-9))));
    return scale >= 1 ? round(value * scale) / scale : round(value);
}

/* Trouble shows as less flow or less power, and as more of anything else. */
static double worst_of(const channel *one, const double *values) {
    const hs_quantity quantity = hs_signals[one->signal].quantity;
    const bool least = quantity == HS_FLOW || quantity == HS_POWER;
    double worst = values[one->first];
    for (size_t i = one->first + 1; i < one->first + one->count; i++) {
        worst = least ? fmin(worst, values[i]) : fmax(worst, values[i]);
    }
    return worst;
}

static hs_status keep_row(void *context, const hs_row *row, hs_error *error) {
    const gatherer *self = context;
    int failed = json_array_append_new(self->times, json_real(row->time_s));
    for (const channel *one = self->channels; one < self->channels + self->channel_count; one++) {
        failed |= json_array_append_new(one->values,
                                        hs_json_number(rounded(worst_of(one, row->values[one->signal]))));
    }
    return failed == 0 ? HS_OK : HS_OUT_OF_MEMORY(error);
}

/* One, two or five times a power of ten. */
static double round_interval_s(double least_s) {
    const double decade_s = pow(10, floor(log10(hs_max(least_s, 1e-3))));
    static const double multiples[] = {1, 2, 5};
    for (size_t i = 0; i < HS_COUNT_OF(multiples); i++) {
        if (multiples[i] * decade_s >= least_s) {
            return multiples[i] * decade_s;
        }
    }
    return 10 * decade_s;
}

static hs_status plan_series(gatherer *self, hs_arena *arena, json_t *json, hs_error *error) {
    const hs_model *model = self->model;
    const size_t owners = model->source_count + model->loop_count + model->tank_count + model->pod_kind_count;
    self->channels =
        HS_NEW(arena, channel, owners * (HS_COUNT_OF(SHOWN) + MOST_LAYERS) + 3 * (size_t)MOST_NODES_SHOWN);
    self->times = json_object_get(json, "time_s");
    self->signals = json_object_get(json, "signals");
    if (self->channels == NULL || json == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < HS_COUNT_OF(SHOWN); i++) {
        add_channels(self, SHOWN[i]);
    }
    for (size_t i = 0; model->physical[HS_OF_GPU] <= MOST_GPUS_FOR_NODES && i < model->pod_kind_count; i++) {
        add_racks(self, &model->pod_kinds[i], json_object_get(json, "racks"));
    }
    hs_json_set_count(json, "tank_layers", layers_shown(model));
    const double rows = hs_clamp(MOST_VALUES / (double)self->channel_count, 1, MOST_ROWS);
    self->recording.interval_s = round_interval_s(hs_seconds(model->duration) / rows);
    return HS_OK;
}

hs_status hs_lab_run(hs_simulation *simulation, double most_wall_s, const hs_run_control *control,
                     json_t **json, hs_summary *summary, hs_error *error) {
    gatherer self = {.model = hs_simulation_model(simulation),
                     .recording = {.write = keep_row, .context = &self}};
    *json = json_pack("{s[]s{}s[]}", "time_s", "signals", "racks");
    /* Margins in seconds would take further runs, beyond the limit. */
    const hs_stepping stepping = {HS_SUMMARY_PLAIN, &self.recording, .keep_partial = true,
                                  .most_wall_s = most_wall_s};
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    HS_TRY(plan_series(&self, &arena, *json, error));
    return hs_simulate(simulation, &stepping, control, summary, error);
}
