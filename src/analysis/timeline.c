#include "analysis/timeline.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/numeric.h"
#include "model/cluster/labels.h"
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

/* A subject as a target, and by the names of any map. */
typedef struct {
    hs_text target;
    hs_text name;
} naming;

static void name_class(const hs_model *model, hs_owner owner, size_t index, naming *out) {
    if (owner == HS_OF_POD) {
        hs_circuit_label(model, index, &out->target);
        hs_label_unit(model, model->circuits[index].unit, &out->name);
    } else if (owner == HS_OF_RACK) {
        hs_rack_label(model, index, &out->target);
        hs_label_unit(model, model->racks[index].unit, &out->name);
    } else {
        hs_node_label(model, index, &out->target);
        hs_label_node_class(model, index, &out->name);
    }
}

static void name_gpus(const hs_model *model, size_t gpu_class, hs_breadth breadth, naming *out) {
    const size_t node = model->gpu_classes.node[gpu_class];
    const size_t rack = model->nodes[node].rack;
    if (breadth == HS_ITS_CIRCUITS) {
        name_class(model, HS_OF_POD, model->racks[rack].circuit, out);
    } else {
        name_class(model, breadth == HS_ITS_RACKS ? HS_OF_RACK : HS_OF_NODE,
                   breadth == HS_ITS_RACKS ? rack : node, out);
    }
}

static void name_rule(const hs_model *model, const hs_subject *subject, naming *out) {
    const hs_rule *rule = &model->rules[subject->index];
    hs_text_add(&out->target, "%s%s",
                rule->drive != NULL ? rule->drive->name : hs_group_path(rule->group).text,
                rule->judged_for != HS_OF_SITE ? " on " : "");
    if (rule->judged_for == HS_OF_LOOP) {
        hs_text_add(&out->target, "%s", hs_group_path(model->loops[subject->part].group).text);
    } else if (rule->judged_for != HS_OF_SITE) {
        hs_text_add(&out->name, "%s", out->target.data);
        const size_t bare = out->name.length;
        name_class(model, rule->judged_for, subject->part, out);
        out->name.length = out->name.length > bare ? out->name.length : 0;
    }
}

static void name_subject(const hs_model *model, const hs_subject *subject, naming *out) {
    if (subject->kind == HS_ABOUT_EVENT) {
        hs_text_add(&out->target, "%s", model->events[subject->index].spec->target);
        hs_label_event(model, &model->events[subject->index], &out->name);
    } else if (subject->kind == HS_ABOUT_GPUS) {
        name_gpus(model, subject->index, (hs_breadth)subject->part, out);
    } else if (subject->kind == HS_ABOUT_DRIVE) {
        hs_text_add(&out->target, "%s", model->drives[subject->index].name);
    } else if (subject->kind == HS_ABOUT_RULE) {
        name_rule(model, subject, out);
    } else if (subject->kind == HS_ABOUT_JOB) {
        const hs_job_row *row = &model->rows[subject->index];
        hs_equipment_label(model, row->design->unit, false, &out->target);
        if (row->logged != NULL) {
            hs_text_add(&out->target, "[%s]", row->logged->id);
        }
    } else {
        hs_equipment_label(model, subject->index, subject->kind == HS_ABOUT_UNIT, &out->target);
        hs_label_unit(model, subject->index, &out->name);
        hs_label_part(model->units[subject->index].kind, out->target.data, &out->name);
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
        hs_text_add(text, "%s", entry->subject.part != 0 ? ", but an input overrides that" : "");
        return;
    }
    const bool outlasted = entry->event_kind == HS_UNDONE && entry->subject.part != 0;
    hs_text_add(text, "%s",
                outlasted ? "one event ends, but another goes on" : hs_event_kind_words(entry->event_kind));
    if (entry->event_kind == HS_JOB_SPARES || entry->event_kind == HS_JOB_RESIZE) {
        hs_text_add(text, "%s%zu%s", entry->event_kind == HS_JOB_SPARES ? ": " : " to ", entry->subject.part,
                    entry->event_kind == HS_JOB_SPARES ? ""
                    : entry->subject.part == 1         ? " node"
                                                       : " nodes");
    }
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
    event.kind = hs_arena_text(&summary->arena, event.kind);
    const bool named = event.name != NULL;
    event.name = named ? hs_arena_text(&summary->arena, event.name) : NULL;
    if (event.kind == NULL || event.target == NULL || event.words == NULL || (named && event.name == NULL)) {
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
    naming names = {.target = hs_text_in(target.text, sizeof target.text)};
    hs_text words_text = hs_text_in(words.text, sizeof words.text);
    name_subject(model, &entry->subject, &names);
    word_entry(model, entry, &words_text);
    const char *kind = entry->event_kind == HS_APPLIED
                           ? hs_verb_names[model->events[entry->subject.index].spec->verb]
                           : hs_event_kind_name(entry->event_kind);
    const bool whole =
        !names.name.cut &&
        insert_event(summary,
                     (hs_summary_event){hs_seconds(entry->time), entry->event_kind, kind, target.text,
                                        words.text, names.name.length > 0 ? names.name.data : NULL});
    free(names.name.data);
    return whole;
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
