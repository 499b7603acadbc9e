/* Picks the reader for a power trace. */
#include "io/data/trace_channels.h"
#include "io/text_file.h"

hs_status hs_trace_survey(const char *path, const hs_file_hints *hints, hs_trace *trace, hs_file_facts *facts,
                          hs_notes *warnings, hs_error *error) {
    static const hs_file_hints no_hints = {0};
    *trace = (hs_trace){0};
    hs_channels channels = {.origin = {path, "line", warnings}};
    hs_status status = hs_text_file_is_json(path)
                           ? hs_trace_read_prometheus(&channels, hints != NULL ? hints : &no_hints, error)
                           : hs_trace_read_table(&channels, hints, error);
    if (status == HS_OK) {
        status = hs_trace_from_channels(&channels, trace, error);
    }
    if (status != HS_OK) {
        hs_trace_free(trace);
    }
    *facts = channels.facts;
    hs_channels_free(&channels);
    return status;
}

hs_status hs_trace_read(const char *path, const hs_file_hints *hints, hs_trace *trace, hs_notes *warnings,
                        hs_error *error) {
    hs_file_facts ignored;
    const hs_status status = hs_trace_survey(path, hints, trace, &ignored, warnings, error);
    hs_file_facts_free(&ignored);
    return status;
}
