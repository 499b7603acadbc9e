#include "io/result/run_file.h"

#include <stdlib.h>

#include "io/json/summary.h"
#include "io/json/summary_fields.h"
#include "model/cluster/labels.h"
#include "model/places.h"

static hs_storage storage_of(hs_owner owner) {
    const bool numerous = owner == HS_OF_RACK || owner == HS_OF_NODE || owner == HS_OF_GPU;
    return numerous ? HS_STORE_FLOAT : HS_STORE_DOUBLE;
}

static hs_status check_size(const hs_model *model, const hs_recording *recording, hs_error *error) {
    double row_bytes = sizeof(double);
    for (hs_signal_id id = 0; id < HS_SIGNAL_COUNT; id++) {
        const hs_owner owner = hs_signals[id].owner;
        const size_t size = storage_of(owner) == HS_STORE_FLOAT ? sizeof(float) : sizeof(double);
        row_bytes += recording->chosen[id] ? (double)(size * model->physical[owner]) : 0;
    }
    const size_t rows = hs_recording_rows(recording, model);
    if ((double)rows * row_bytes > HS_MOST_RESULT_BYTES) {
        return HS_REFUSE_AT(error, hs_group_child(model->spec->root, "output"), "interval",
                            "the result would hold %.0f GB in %zu rows, and the limit is %.0f GB; "
                            "lengthen `output.interval` or lower `output.detail`",
                            ceil((double)rows * row_bytes / 1e9), rows, HS_MOST_RESULT_BYTES / 1e9);
    }
    return HS_OK;
}

static bool is_recorded(const hs_recording *recording, hs_owner owner) {
    for (hs_signal_id id = 0; id < HS_SIGNAL_COUNT; id++) {
        if (recording->chosen[id] && hs_signals[id].owner == owner) {
            return true;
        }
    }
    return false;
}

static void add_mapped_names(hs_array_file *file, const hs_model *model, hs_owner owner) {
    static const hs_array_spec specs[HS_OWNERS] = {
        [HS_OF_POD] = {"pod_name", NULL, "The pod's CDUs in the map", HS_STORE_TEXT, {"pod"}},
        [HS_OF_RACK] = {"rack_name", NULL, "The rack's name in the map", HS_STORE_TEXT, {"rack"}},
        [HS_OF_NODE] = {"node_name", NULL, "The node's hostname", HS_STORE_TEXT, {"node"}},
        [HS_OF_GPU] = {"gpu_host", NULL, "The hostname of the GPU's node", HS_STORE_TEXT, {"gpu"}}};
    hs_array *names =
        model->names.alias_count > 0 && specs[owner].name != NULL ? hs_array_add(file, &specs[owner]) : NULL;
    for (size_t i = 0; names != NULL && i < model->physical[owner]; i++) {
        hs_text name = {0};
        hs_label_place(model, owner, i, &name);
        hs_array_append_text(names, name.data);
        free(name.data);
    }
}

void hs_run_file_add_names(hs_array_file *file, const hs_model *model, hs_owner owner,
                           const char *long_name) {
    const char *name = hs_owner_name(owner);
    if (model->physical[owner] > 0) {
        hs_array_file_add_dimension(file, name, model->physical[owner]);
        hs_array *names = hs_array_add(file, &(hs_array_spec){name, NULL, long_name, HS_STORE_TEXT, {name}});
        for (size_t i = 0; i < model->physical[owner]; i++) {
            hs_array_append_text(names, hs_place_name(model, owner, i).text);
        }
        add_mapped_names(file, model, owner);
    }
}

static void append_repeated(hs_array *array, size_t value, size_t times) {
    for (size_t i = 0; array != NULL && i < times; i++) {
        hs_array_append(array, &(double){(double)value}, 1);
    }
}

/* For racks, nodes or GPUs, the index of the pod, rack or node that holds each. */
static hs_array *add_holders(hs_array_file *file, const hs_recording *recording, hs_owner owner,
                             const char *name, const char *long_name) {
    return is_recorded(recording, owner)
               ? hs_array_add(
                     file, &(hs_array_spec){name, NULL, long_name, HS_STORE_INTEGER, {hs_owner_name(owner)}})
               : NULL;
}

static void add_hierarchy(hs_array_file *file, const hs_model *model, const hs_recording *recording) {
    static const char *const long_names[HS_OWNERS] = {
        [HS_OF_RACK] = "Rack", [HS_OF_NODE] = "Node", [HS_OF_GPU] = "GPU"};
    for (hs_owner owner = HS_OF_RACK; owner < HS_OWNERS; owner++) {
        if (is_recorded(recording, owner)) {
            hs_run_file_add_names(file, model, owner, long_names[owner]);
        }
    }
    hs_array *rack_pod = add_holders(file, recording, HS_OF_RACK, "rack_pod", "Index of the rack's pod");
    hs_array *node_rack = add_holders(file, recording, HS_OF_NODE, "node_rack", "Index of the node's rack");
    hs_array *gpu_pod = add_holders(file, recording, HS_OF_GPU, "gpu_pod", "Index of the GPU's pod");
    hs_array *gpu_rack = add_holders(file, recording, HS_OF_GPU, "gpu_rack", "Index of the GPU's rack");
    hs_array *gpu_node = add_holders(file, recording, HS_OF_GPU, "gpu_node", "Index of the GPU's node");
    size_t rack = 0;
    size_t node = 0;
    for (size_t index = 0; index < model->physical[HS_OF_POD]; index++) {
        const hs_pod_kind *pod = hs_place_kind(model, HS_OF_POD, index);
        append_repeated(rack_pod, index, pod->racks);
        append_repeated(gpu_pod, index, pod->gpus);
        for (const hs_rack_kind *kind = pod->rack_kinds; kind < pod->rack_kinds + pod->rack_kind_count;
             kind++) {
            for (size_t i = 0; i < kind->spec->count; i++) {
                append_repeated(gpu_rack, rack, kind->gpus);
                append_repeated(node_rack, rack++, kind->spec->nodes);
            }
            for (size_t i = 0; gpu_node != NULL && i < kind->spec->count * kind->spec->nodes; i++) {
                append_repeated(gpu_node, node++, kind->spec->gpus_per_node);
            }
        }
    }
}

hs_array *hs_run_file_add_signal(hs_array_file *file, const hs_signal *signal) {
    static const char *const methods[] = {
        [HS_INSTANT] = "time: point", [HS_MEAN] = "time: mean", [HS_PEAK] = "time: maximum"};
    hs_array_spec spec = {signal->name,
                          hs_quantity_unit(signal->quantity),
                          signal->description,
                          storage_of(signal->owner),
                          {"time"}};
    if (signal->owner == HS_OF_LAYER) {
        spec.dimensions[1] = hs_owner_name(HS_OF_LOOP);
        spec.dimensions[2] = hs_owner_name(HS_OF_LAYER);
    } else if (signal->owner != HS_OF_SITE) {
        spec.dimensions[1] = hs_owner_name(signal->owner);
    }
    hs_array *array = hs_array_add(file, &spec);
    hs_array_set_text(array, "cell_methods", methods[signal->reduction]);
    hs_array_set_flags(array, hs_signal_meanings((hs_signal_id)(signal - hs_signals)));
    return array;
}

static hs_status write_row(void *context, const hs_row *row, hs_error *error) {
    hs_run_file *run = context;
    hs_array_append(run->time, &row->time_s, 1);
    for (hs_signal_id id = 0; id < HS_SIGNAL_COUNT; id++) {
        hs_array_append(run->signals[id], row->values[id], 1);
    }
    run->rows++;
    return hs_array_file_status(run->file, error);
}

hs_status hs_run_file_begin(hs_run_file *run, const char *path, const hs_provenance *provenance,
                            hs_recording *recording, hs_error *error) {
    const hs_model *model = provenance->model;
    HS_TRY(check_size(model, recording, error));
    HS_TRY(hs_result_file_begin(path, "run", provenance, &run->file, error));
    hs_array_file *file = run->file;

    hs_array_file_add_dimension(file, "time", hs_recording_rows(recording, model));
    run->time =
        hs_array_add(file, &(hs_array_spec){"time", "s", "Simulation time", HS_STORE_DOUBLE, {"time"}});
    hs_run_file_add_names(file, model, HS_OF_LOOP, "Facility loop or shared plant");
    hs_run_file_add_names(file, model, HS_OF_TANK, "Tank");
    hs_run_file_add_names(file, model, HS_OF_BOARD, "Board");
    hs_run_file_add_names(file, model, HS_OF_POD, "Pod");
    hs_run_file_add_names(file, model, HS_OF_JOB, "Job");
    add_hierarchy(file, model, recording);
    if (is_recorded(recording, HS_OF_LAYER)) {
        hs_array_file_add_dimension(file, hs_owner_name(HS_OF_LAYER), model->output->tank_layers);
    }
    for (hs_signal_id id = 0; id < HS_SIGNAL_COUNT; id++) {
        static const char *const holders[HS_OWNERS] = {
            [HS_OF_RACK] = "rack_pod", [HS_OF_NODE] = "node_rack", [HS_OF_GPU] = "gpu_pod gpu_rack gpu_node"};
        run->signals[id] = recording->chosen[id] ? hs_run_file_add_signal(file, &hs_signals[id]) : NULL;
        if (holders[hs_signals[id].owner] != NULL) {
            hs_array_set_text(run->signals[id], "coordinates", holders[hs_signals[id].owner]);
        }
    }
    recording->write = write_row;
    recording->context = run;
    return hs_array_file_status(file, error);
}

static void add_events(hs_array_file *file, const hs_summary *summary) {
    static const hs_array_spec time = {"event_time", "s", "When it happened", HS_STORE_DOUBLE, {"event"}};
    static const hs_array_spec kind = {"event_kind", NULL, "Kind of event", HS_STORE_TEXT, {"event"}};
    static const hs_array_spec target = {
        "event_target", NULL, "What it happened to", HS_STORE_TEXT, {"event"}};
    static const hs_array_spec name = {
        "event_name", NULL, "The same by the names of a map", HS_STORE_TEXT, {"event"}};
    bool named = false;
    for (size_t i = 0; i < summary->event_count; i++) {
        named = named || summary->events[i].name != NULL;
    }
    hs_array_file_add_dimension(file, "event", summary->event_count);
    hs_array *times = hs_array_add(file, &time);
    hs_array *kinds = hs_array_add(file, &kind);
    hs_array *targets = hs_array_add(file, &target);
    hs_array *names = named ? hs_array_add(file, &name) : NULL;
    for (size_t i = 0; i < summary->event_count; i++) {
        hs_array_append(times, &summary->events[i].time_s, 1);
        hs_array_append_text(kinds, summary->events[i].kind);
        hs_array_append_text(targets, summary->events[i].target);
        hs_array_append_text(names, summary->events[i].name);
    }
}

/* The first field, the id, is the coordinate. */
static void add_logged_jobs(hs_array_file *file, const hs_summary *summary) {
    const hs_summary_part *part = &hs_summary_parts[HS_PART_COSTLIEST_JOBS];
    hs_array_file_add_dimension(file, "logged_job", summary->logged_job_count);
    for (const hs_summary_field *field = part->fields; field < part->fields + part->field_count; field++) {
        const bool is_text = hs_summary_field_is_text(field);
        hs_path name;
        hs_text text = hs_text_in(name.text, sizeof name.text);
        hs_text_add(&text, field == part->fields ? "logged_job" : "logged_job_%s", field->key);
        hs_array *array = hs_array_add(file, &(hs_array_spec){name.text,
                                                              field->unit,
                                                              field->description,
                                                              is_text ? HS_STORE_TEXT : HS_STORE_DOUBLE,
                                                              {"logged_job"}});
        for (const hs_job_summary *job = summary->logged_jobs;
             job < summary->logged_jobs + summary->logged_job_count; job++) {
            if (is_text) {
                hs_array_append_text(array, hs_summary_field_text(field, job));
            } else {
                hs_array_append(array, &(double){hs_summary_field_number(field, job)}, 1);
            }
        }
    }
}

hs_status hs_run_file_commit(hs_run_file *run, const hs_summary *summary, hs_error *error) {
    hs_array_file_cut_dimension(run->file, "time", run->rows);
    add_events(run->file, summary);
    if (summary->logged_job_count > 0) {
        add_logged_jobs(run->file, summary);
    }
    json_t *json = hs_summary_json(summary);
    const hs_status status = hs_result_file_commit(run->file, json, summary->complete, error);
    json_decref(json);
    *run = (hs_run_file){0};
    return status;
}

void hs_run_file_abandon(hs_run_file *run) {
    hs_array_file_abandon(run->file);
    *run = (hs_run_file){0};
}
