#include "api/snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "base/random.h"

/* The engine's block, the monitor's and the log's entries follow. */
typedef struct {
    uint64_t checksum; /* of all that comes after it */
    uint64_t fingerprint;
    uint64_t log_count;
    uint64_t log_overflowed;
} header;

uint64_t hs_model_fingerprint(const hs_model *model) {
    uint64_t key = hs_key_text(0, HS_VERSION);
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
    uint64_t sum = size;
    for (size_t at = sizeof sum; at < size; at += sizeof sum) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, hs_min_size(sizeof word, size - at));
        sum = hs_key(sum, word);
    }
    return sum;
}

static size_t log_offset(const hs_run *run) {
    return sizeof(header) + run->engine.snapshot.size + run->monitor.block.size;
}

hs_status hs_snapshot_write(uint64_t fingerprint, const hs_run *run, const hs_log *log, void **snapshot,
                            size_t *size, hs_error *error) {
    *size = log_offset(run) + log->count * sizeof *log->entries;
    char *bytes = *snapshot = malloc(*size);
    if (bytes == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    const hs_block *state = &run->engine.snapshot;
    memcpy(bytes, &(header){0, fingerprint, log->count, log->overflowed}, sizeof(header));
    memcpy(bytes + sizeof(header), state->bytes, state->size);
    memcpy(bytes + sizeof(header) + state->size, run->monitor.block.bytes, run->monitor.block.size);
    if (log->count > 0) {
        memcpy(bytes + log_offset(run), log->entries, log->count * sizeof *log->entries);
    }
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
    if (head.fingerprint != fingerprint || head.log_count > HS_MOST_LOGGED ||
        size != log_offset(run) + head.log_count * sizeof *log->entries) {
        return HS_REFUSE(error,
                         "the snapshot is of another simulation; it needs the same version, scenario, inputs "
                         "and injected events");
    }
    const size_t count = (size_t)head.log_count;
    hs_log_entry *entries = malloc((count + 1) * sizeof *entries);
    if (entries == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    memcpy(entries, bytes + log_offset(run), count * sizeof *entries);
    free(log->entries);
    *log = (hs_log){entries, count, count + 1, head.log_overflowed != 0, log->earlier};
    hs_run_restore(run, bytes + sizeof head, bytes + sizeof head + run->engine.snapshot.size);
    return HS_OK;
}
