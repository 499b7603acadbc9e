#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "io/data/trace_channels.h"
#include "io/table/heading.h"
#include "io/text_file.h"

hs_status hs_channels_extend(hs_channels *channels, size_t count, hs_error *error) {
    if (count > HS_MOST_TRACE_CHANNELS) {
        return HS_REFUSE(error, "%s: there are over %d channels", channels->origin.path,
                         HS_MOST_TRACE_CHANNELS);
    }
    if (count > channels->capacity) {
        hs_channel *larger = realloc(channels->channels, 2 * count * sizeof *larger);
        if (larger == NULL) {
            return HS_OUT_OF_MEMORY(error);
        }
        channels->channels = larger;
        channels->capacity = 2 * count;
    }
    while (channels->count < count) {
        channels->channels[channels->count++] = (hs_channel){0};
    }
    return HS_OK;
}

static void free_channels(hs_channels *channels) {
    for (size_t i = 0; i < channels->count; i++) {
        hs_samples_free(&channels->channels[i].samples);
    }
    free(channels->channels);
    *channels = (hs_channels){0};
}

bool hs_metric_is_in_watts(const char *name) {
    return hs_heading_has(name, "dcgmfidevpowerusage powerdraw") || hs_heading_has_word(name, "watts");
}

void hs_warn_watts_assumed(const hs_origin *origin) {
    hs_notes_add(origin->warnings,
                 "%s: the power has no unit and is taken to be in W; set `unit` to confirm or change that",
                 origin->path);
}

hs_status hs_trace_survey(const char *path, const hs_file_hints *hints, hs_trace *trace, hs_file_facts *facts,
                          hs_notes *warnings, hs_error *error) {
    static const hs_file_hints no_hints = {0};
    *trace = (hs_trace){0};
    hs_channels channels = {.origin = {path, "line", warnings}};
    hs_status status = hs_text_file_starts_with(path, '{')
                           ? hs_trace_read_prometheus(&channels, hints != NULL ? hints : &no_hints, error)
                           : hs_trace_read_table(&channels, hints, error);
    if (status == HS_OK) {
        status = hs_trace_from_channels(&channels, trace, error);
    }
    if (status != HS_OK) {
        hs_trace_free(trace);
    }
    *facts = channels.facts;
    free_channels(&channels);
    return status;
}

hs_status hs_trace_read(const char *path, const hs_file_hints *hints, hs_trace *trace, hs_notes *warnings,
                        hs_error *error) {
    hs_file_facts ignored;
    return hs_trace_survey(path, hints, trace, &ignored, warnings, error);
}
