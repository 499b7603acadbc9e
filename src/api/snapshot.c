#include "api/snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "base/random.h"

/* The engine's block, the monitor's, the log's entries and its earlier events follow. */
typedef struct {
    uint64_t checksum; /* of all that comes after it */
    uint64_t fingerprint;
    uint64_t log_count;
    uint64_t log_overflowed;
    uint64_t earlier_count;
} header;

/* Its texts follow, each with its NUL. A name that is empty is none. */
typedef struct {
    double time_s;
    uint64_t event_kind;
} earlier_event;

enum { EVENT_TEXTS = 4 };

static uint64_t key_bytes(uint64_t key, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof key) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, hs_min_size(sizeof word, size - at));
        key = hs_key(key, word);
    }
    return key;
}

static uint64_t key_numbers(uint64_t key, const double *numbers, size_t count) {
    return key_bytes(key, numbers, count * sizeof *numbers);
}

static uint64_t key_nodes(uint64_t key, hs_nodes nodes) {
    return key_bytes(hs_key(key, nodes.count), nodes.spans, nodes.count * sizeof *nodes.spans);
}

/* Of what data files have given the model, beyond its settings. */
static uint64_t key_data(uint64_t key, const hs_model *model) {
    const hs_weather *weather = model->site.weather;
    if (weather != NULL) {
        key = key_bytes(key_numbers(key, &weather->interval_s, 1), weather->air,
                        weather->count * sizeof *weather->air);
    }
    for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
        if (event->column != NULL) {
            key = key_numbers(key, event->column->time_s, event->column->count);
            key = key_numbers(key, event->column->value, event->column->count);
        }
    }
    for (const hs_job_design *job = model->jobs; job < model->jobs + model->job_count; job++) {
        if (job->trace != NULL) {
            const size_t edges = job->trace->reading_count + 1;
            key = key_numbers(key, job->trace->time_s, edges);
            key = key_numbers(key, job->trace->energy_J, edges * job->trace->channel_count);
        }
    }
    for (const hs_job_row *row = model->rows; row < model->rows + model->row_count; row++) {
        key = key_nodes(key, row->nodes);
        if (row->logged != NULL) {
            key = key_numbers(key, (const double[]){row->plan.start_s, row->plan.logged_s, row->gpus}, 3);
        }
    }
    return key;
}

uint64_t hs_model_fingerprint(const hs_model *model) {
    uint64_t key = key_data(hs_key_text(0, HS_VERSION), model);
    for (hs_group *group = model->spec->root; group != NULL; group = hs_group_walk(group)) {
        key = hs_key_text(key, hs_group_path(group).text);
        for (size_t i = 0; i < group->section->parameter_count; i++) {
            const hs_setting setting = {group, &group->section->parameters[i]};
            hs_text value = {0};
            if (hs_setting_has_value(setting)) {
                hs_setting_write(setting, true, HS_UNITS_SI, &value);
            }
            key = hs_key_text(hs_key(key, i), value.data != NULL ? value.data : "");
            free(value.data);
        }
    }
    for (size_t i = 0; i < model->drive_count; i++) {
        key = hs_key_text(key, model->drives[i].name);
    }
    return key;
}

static uint64_t checksum(const char *bytes, size_t size) {
    return key_bytes(size, bytes + sizeof(uint64_t), size - sizeof(uint64_t));
}

static size_t log_offset(const hs_run *run) {
    return sizeof(header) + run->engine.snapshot.size + run->monitor.block.size;
}

/* Returns the size that they take. With NULL it only measures. */
static size_t write_earlier(const hs_summary *earlier, char *bytes) {
    size_t size = 0;
    for (size_t i = 0; i < earlier->event_count; i++) {
        const hs_summary_event *event = &earlier->events[i];
        const char *texts[EVENT_TEXTS] = {event->kind, event->target, event->words,
                                          event->name != NULL ? event->name : ""};
        if (bytes != NULL) {
            memcpy(bytes + size, &(earlier_event){event->time_s, event->event_kind}, sizeof(earlier_event));
        }
        size += sizeof(earlier_event);
        for (size_t k = 0; k < EVENT_TEXTS; k++) {
            if (bytes != NULL) {
                memcpy(bytes + size, texts[k], strlen(texts[k]) + 1);
            }
            size += strlen(texts[k]) + 1;
        }
    }
    return size;
}

/* The events' texts stay in `bytes`. Returns whether those hold just so many events. */
static bool read_earlier(const char *bytes, const char *end, hs_summary_event *events, size_t count) {
    for (size_t i = 0; i < count; i++) {
        earlier_event head;
        const char *texts[EVENT_TEXTS];
        if ((size_t)(end - bytes) < sizeof head) {
            return false;
        }
        memcpy(&head, bytes, sizeof head);
        bytes += sizeof head;
        for (size_t k = 0; k < EVENT_TEXTS; k++) {
            texts[k] = bytes;
            if (memchr(bytes, '\0', (size_t)(end - bytes)) == NULL) {
                return false;
            }
            bytes += strlen(bytes) + 1;
        }
        events[i] = (hs_summary_event){head.time_s, (hs_event_kind)head.event_kind,       texts[0], texts[1],
                                       texts[2],    texts[3][0] != '\0' ? texts[3] : NULL};
    }
    return bytes == end;
}

hs_status hs_snapshot_write(uint64_t fingerprint, const hs_run *run, const hs_log *log, void **snapshot,
                            size_t *size, hs_error *error) {
    const size_t log_end = log_offset(run) + log->count * sizeof *log->entries;
    *size = log_end + write_earlier(&log->earlier, NULL);
    char *bytes = *snapshot = malloc(*size);
    if (bytes == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    const hs_block *state = &run->engine.snapshot;
    memcpy(bytes, &(header){0, fingerprint, log->count, log->overflowed, log->earlier.event_count},
           sizeof(header));
    memcpy(bytes + sizeof(header), state->bytes, state->size);
    memcpy(bytes + sizeof(header) + state->size, run->monitor.block.bytes, run->monitor.block.size);
    if (log->count > 0) {
        memcpy(bytes + log_offset(run), log->entries, log->count * sizeof *log->entries);
    }
    (void)write_earlier(&log->earlier, bytes + log_end);
    memcpy(bytes, &(uint64_t){checksum(bytes, *size)}, sizeof(uint64_t));
    return HS_OK;
}

hs_status hs_snapshot_read(uint64_t fingerprint, const void *snapshot, size_t size, hs_run *run, hs_log *log,
                           hs_error *error) {
    const char *bytes = snapshot;
    header head = {0};
    if (size >= sizeof head) {
        memcpy(&head, bytes, sizeof head);
    }
    if (size < sizeof head || head.checksum != checksum(bytes, size)) {
        return HS_REFUSE(error, "this is not a snapshot, or it is damaged");
    }
    if (head.fingerprint != fingerprint || head.log_count > HS_MOST_LOGGED || head.earlier_count > size ||
        size < log_offset(run) + head.log_count * sizeof *log->entries) {
        return HS_REFUSE(error, "the snapshot is of another simulation; it needs the same version, scenario, "
                                "data files, inputs and injected events");
    }
    HS_SCOPED(hs_arena_free) hs_arena scratch = {0};
    const size_t count = (size_t)head.log_count;
    const hs_log saved = {
        .entries = HS_NEW(&scratch, hs_log_entry, count),
        .count = count,
        .overflowed = head.log_overflowed != 0,
        .earlier = {.event_count = (size_t)head.earlier_count,
                    .events = HS_NEW(&scratch, hs_summary_event, (size_t)head.earlier_count)}};
    if (saved.entries == NULL || saved.earlier.events == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    memcpy(saved.entries, bytes + log_offset(run), count * sizeof *saved.entries);
    if (!read_earlier(bytes + log_offset(run) + count * sizeof *saved.entries, bytes + size,
                      saved.earlier.events, saved.earlier.event_count)) {
        return HS_REFUSE(error, "this snapshot is damaged");
    }
    hs_log copy = {0};
    const hs_status status = hs_log_copy(&copy, &saved, error);
    hs_log_free(status == HS_OK ? log : &copy);
    HS_TRY(status);
    *log = copy;
    hs_run_restore(run, bytes + sizeof head, bytes + sizeof head + run->engine.snapshot.size);
    return HS_OK;
}
