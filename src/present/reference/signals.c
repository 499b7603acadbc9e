/* The page of everything that a run reports: signals, kinds of event and the summary's keys. */
#include <stdio.h>
#include <string.h>

#include "io/json/summary_fields.h"
#include "present/reference/reference.h"

static void add_row(hs_text *page, const char *name, const char *middle, const char *meaning) {
    hs_text_add(page, "| `%s` | %s%s", name, middle != NULL ? middle : "", middle != NULL ? " | " : "");
    hs_reference_add_cell(page, meaning);
    hs_text_add(page, " |\n");
}

static void add_signals(hs_text *page) {
    static const char *const dimensions[HS_OWNERS] = {
        [HS_OF_SITE] = "time",       [HS_OF_LOOP] = "time, loop",   [HS_OF_LAYER] = "time, loop, layer",
        [HS_OF_TANK] = "time, tank", [HS_OF_BOARD] = "time, board", [HS_OF_POD] = "time, pod",
        [HS_OF_JOB] = "time, job",   [HS_OF_RACK] = "time, rack",   [HS_OF_NODE] = "time, node",
        [HS_OF_GPU] = "time, gpu"};
    static const char *const reductions[] = {
        [HS_INSTANT] = "instant", [HS_MEAN] = "mean", [HS_PEAK] = "peak"};
    hs_text_add(page, "\n## Signals\n\nA row holds the value at its instant, or the mean or the peak over "
                      "the interval that ends there.\n");
    for (hs_signal_id id = 0; id < HS_SIGNAL_COUNT; id++) {
        const hs_signal *signal = &hs_signals[id];
        if (id == 0 || signal->owner != hs_signals[id - 1].owner) {
            hs_text_add(page, "\n### By %s\n\n| Signal | Unit | Row | Meaning |\n|---|---|---|---|\n",
                        dimensions[signal->owner]);
        }
        char middle[64];
        (void)snprintf(middle, sizeof middle, "%s | %s", hs_quantity_unit(signal->quantity),
                       reductions[signal->reduction]);
        char buffer[512];
        hs_text meaning = hs_text_in(buffer, sizeof buffer);
        hs_text_add(&meaning, "%s", signal->description);
        const char *const *flags = hs_signal_meanings(id);
        for (size_t i = 0; flags != NULL && flags[i] != NULL; i++) {
            hs_text_add(&meaning, "%s %zu %s", i == 0 ? ":" : ",", i, flags[i]);
        }
        add_row(page, signal->name, middle, buffer);
    }
}

static void add_event_kinds(hs_text *page) {
    hs_text_add(page, "\n## Kinds of event\n\nAn event that the scenario schedules has its verb as its kind, "
                      "such as `trip`, "
                      "`block` or `set`. The others follow from the run.\n\n| Kind | Meaning |\n|---|---|\n");
    for (hs_event_kind kind = HS_APPLIED + 1; kind < HS_EVENT_KIND_COUNT; kind++) {
        add_row(page, hs_event_kind_name(kind), NULL, hs_event_kind_words(kind));
    }
}

static void add_part(hs_text *page, const hs_summary_part *part) {
    if (part->key != NULL) {
        hs_text_add(page, "\n### `%s%s`\n\n%s.\n", part->key, part->named ? ".NAME" : "[]",
                    part->description);
    }
    if (part > hs_summary_parts && part->fields == part[-1].fields) {
        hs_text_add(page, "Its keys are those of `%s`.\n", part[-1].key);
        return;
    }
    hs_text_add(page, "\n| Key | Unit | Meaning |\n|---|---|---|\n");
    for (size_t i = 0; i < part->field_count; i++) {
        const hs_summary_field *field = &part->fields[i];
        add_row(page, field->key, strcmp(field->unit, "1") == 0 ? "" : field->unit, field->description);
    }
}

void hs_reference_signals(hs_text *page) {
    hs_reference_begin(page, "Signals, events and summary keys");
    hs_text_add(page, "[Results](../results.md) describes the file that holds these.\n");
    add_signals(page);
    add_event_kinds(page);
    hs_text_add(page, "\n## Summary\n\n`run --json` prints this object, and the result file holds it. A "
                      "thing that never happened, or "
                      "does not apply, is `null`.\nTimes are simulation times. `reasons` (for the verdict) "
                      "and `warnings` are lists of sentences.\n");
    for (hs_summary_part_id id = 0; id < HS_SUMMARY_PARTS; id++) {
        add_part(page, &hs_summary_parts[id]);
    }
}
