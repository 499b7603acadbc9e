#include "analysis/timeline.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/numeric.h"
#include "model/equipment.h"
#include "model/places.h"

hs_status hs_log_append(hs_log *log, const hs_log_entry *entries, size_t count, hs_error *error) {
    log->overflowed = log->overflowed || log->count + count > HS_MOST_LOGGED;
    if (count == 0 || log->overflowed) {
        return HS_OK;
    }
    if (log->count + count > log->capacity) {
        const size_t capacity = 2 * (log->count + count) + 64;
        hs_log_entry *larger = realloc(log->entries, capacity * sizeof *larger);
        if (larger == NULL) {
            return HS_OUT_OF_MEMORY(error);
        }
        log->entries = larger;
        log->capacity = capacity;
    }
    memcpy(log->entries + log->count, entries, count * sizeof *entries);
    log->count += count;
    return HS_OK;
}

static void name_class(const hs_model *model, size_t gpu_class, hs_breadth breadth, hs_text *text) {
    const hs_node_class *node = &model->nodes[model->gpu_classes.node[gpu_class]];
    const hs_rack_class *rack = &model->racks[node->rack];
    if (breadth == HS_ITS_CIRCUITS) {
        hs_circuit_label(model, rack->circuit, text);
        return;
    }
    hs_rack_label(model, node->rack, text);
    if (breadth == HS_ITS_NODES && rack->node_count > 1) {
        hs_index_writer writer = {.text = text};
        hs_text_add(text, ".node");
        for (size_t i = 0; i < rack->kind->spec->nodes; i++) {
            if (rack->node_of[i] == model->gpu_classes.node[gpu_class]) {
                hs_index_add(&writer, i);
            }
        }
        hs_index_finish(&writer);
    }
}

static void name_rule(const hs_model *model, const hs_subject *subject, hs_text *text) {
    const hs_rule *rule = &model->rules[subject->index];
    hs_text_add(text, "%s", rule->drive != NULL ? rule->drive->name : hs_group_path(rule->group).text);
    if (rule->judged_for == HS_OF_LOOP) {
        hs_text_add(text, " on %s", hs_group_path(model->loops[subject->part].group).text);
    } else if (rule->judged_for == HS_OF_POD) {
        hs_text_add(text, " on ");
        hs_circuit_label(model, subject->part, text);
    }
}

static void name_subject(const hs_model *model, const hs_subject *subject, hs_text *text) {
    if (subject->kind == HS_ABOUT_EVENT) {
        hs_text_add(text, "%s", model->events[subject->index].spec->target);
    } else if (subject->kind == HS_ABOUT_GPUS) {
        name_class(model, subject->index, (hs_breadth)subject->part, text);
    } else if (subject->kind == HS_ABOUT_RULE) {
        name_rule(model, subject, text);
    } else {
        hs_equipment_label(model, subject->index, subject->kind == HS_ABOUT_UNIT, text);
    }
}

static void word_event(const hs_event_spec *event, hs_text *text) {
    static const char *const done[] = {[HS_DO_TRIP] = "tripped",
                                       [HS_DO_RESTORE] = "restored",
                                       [HS_DO_SAG] = "voltage sag",
                                       [HS_DO_BLOCK] = "blocked",
                                       [HS_DO_WEAR] = "worn",
                                       [HS_DO_FOUL] = "fouled",
                                       [HS_DO_STICK] = "stuck",
                                       [HS_DO_FAIL_START] = "unable to start",
                                       [HS_DO_LEAK] = "leaking",
                                       [HS_DO_LAG] = "lagging",
                                       [HS_DO_DRIFT] = "drifting",
                                       [HS_DO_SILENCE] = "silent",
                                       [HS_DO_FAIL_TRANSFER] = "transfer switch jammed",
                                       [HS_DO_CRASH] = "made to crash",
                                       [HS_DO_CHECKPOINT] = "asked to checkpoint",
                                       [HS_DO_SET] = "set to",
                                       [HS_DO_FOLLOW] = "following"};
    const char *detail = event->verb == HS_DO_FOLLOW ? event->file : event->value;
    hs_text_add(text, "%s%s%s", done[event->verb], detail != NULL ? " " : "", detail != NULL ? detail : "");
}

static void word_entry(const hs_model *model, const hs_log_entry *entry, hs_text *text) {
    if (entry->event_kind == HS_APPLIED) {
        word_event(model->events[entry->subject.index].spec, text);
        return;
    }
    hs_text_add(text, "%s", hs_event_kind_words(entry->event_kind));
    const char *joint = ": ";
    for (unsigned i = 0; entry->event_kind == HS_POLICY_ON && hs_action_names[i] != NULL; i++) {
        if (model->rules[entry->subject.index].spec->actions & (1U << i)) {
            hs_text_add(text, "%s%s", joint, hs_action_names[i]);
            joint = ", ";
        }
    }
}

/* Entries come nearly in order, so insertion is quick, and it keeps those of one moment as they happened. */
static bool insert_event(hs_summary *summary, hs_summary_event event) {
    event.target = hs_arena_text(&summary->arena, event.target);
    event.words = hs_arena_text(&summary->arena, event.words);
    if (event.target == NULL || event.words == NULL) {
        return false;
    }
    size_t place = summary->event_count++;
    for (; place > 0 && summary->events[place - 1].time_s > event.time_s; place--) {
        summary->events[place] = summary->events[place - 1];
    }
    summary->events[place] = event;
    return true;
}

static bool insert_entry(const hs_model *model, const hs_log_entry *entry, hs_summary *summary) {
    hs_path target;
    hs_path words;
    hs_text target_text = hs_text_in(target.text, sizeof target.text);
    hs_text words_text = hs_text_in(words.text, sizeof words.text);
    name_subject(model, &entry->subject, &target_text);
    word_entry(model, entry, &words_text);
    const char *kind = entry->event_kind == HS_APPLIED
                           ? hs_verb_names[model->events[entry->subject.index].spec->verb]
                           : hs_event_kind_name(entry->event_kind);
    return insert_event(summary, (hs_summary_event){hs_seconds(entry->time), entry->event_kind, kind,
                                                    target.text, words.text});
}

hs_status hs_summarise_timeline(const hs_model *model, const hs_log *log, hs_summary *summary,
                                hs_error *error) {
    summary->events = HS_NEW(&summary->arena, hs_summary_event, log->earlier.event_count + log->count);
    bool whole = summary->events != NULL;
    for (size_t i = 0; whole && i < log->earlier.event_count; i++) {
        whole = insert_event(summary, log->earlier.events[i]);
    }
    for (size_t i = 0; whole && i < log->count; i++) {
        whole = insert_entry(model, &log->entries[i], summary);
    }
    if (log->overflowed) {
        hs_notes_add(&summary->warnings, "only the first %zu events are listed", summary->event_count);
    }
    return whole ? HS_OK : HS_OUT_OF_MEMORY(error);
}

hs_status hs_log_close(hs_log *log, const hs_model *model, hs_error *error) {
    hs_summary all = {0};
    const hs_status status = hs_summarise_timeline(model, log, &all, error);
    hs_summary_free(status == HS_OK ? &log->earlier : &all);
    if (status == HS_OK) {
        log->earlier = all;
        log->count = 0;
    }
    return status;
}

hs_status hs_log_copy(hs_log *log, const hs_log *original, hs_error *error) {
    const hs_log in_words = {.earlier = original->earlier};
    HS_TRY(hs_summarise_timeline(NULL, &in_words, &log->earlier, error));
    HS_TRY(hs_log_append(log, original->entries, original->count, error));
    log->overflowed = original->overflowed;
    return HS_OK;
}

void hs_log_free(hs_log *log) {
    free(log->entries);
    hs_summary_free(&log->earlier);
}
