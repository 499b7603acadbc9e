#include "lab/lesson.h"

#include <string.h>

#include "base/numeric.h"
#include "io/json/summary.h"
#include "present/figures/pattern.h"
#include "study/scoped.h"
#include "study/simulate.h"

#define EACH_KNOB(knob, lesson) for (const hs_knob *(knob) = (lesson)->knobs; (knob)->key != NULL; (knob)++)

/* A step of a lesson, in the scenario that `json` describes. */
typedef struct {
    const hs_lab_scenario *scenario;
    const hs_lesson_step *step;
    const json_t *json;
} exercise;

static const hs_knob *knob_of(const exercise *self, const char *key) {
    const hs_knob *knob = self->scenario->lesson->knobs;
    while (strcmp(knob->key, key) != 0) {
        knob++;
    }
    return knob;
}

static void turn(const exercise *self, json_t *edits, hs_knob_setting setting) {
    const hs_knob *knob = setting.key != NULL ? knob_of(self, setting.key) : NULL;
    if (knob != NULL) {
        hs_json_set(hs_fact(edits, knob->path != NULL ? "settings" : "faults.0"),
                    knob->path != NULL ? knob->path : knob->key,
                    setting.word != NULL ? json_string(setting.word) : json_real(setting.number));
    }
}

static json_t *step_edits(const exercise *self, bool solved) {
    const json_t *button = hs_fact_find(hs_fact(self->json, "faults"), "label", self->step->button);
    json_t *edits = json_pack("{s{} s[{sO sO sf}]}", "settings", "faults", "do", hs_fact(button, "do"),
                              "target", hs_fact(button, "target"), "at_s", self->scenario->lesson->fault_s);
    (void)json_array_clear(!solved && self->step->begins_unbroken ? hs_fact(edits, "faults") : NULL);
    turn(self, edits, self->step->given);
    turn(self, solved ? edits : NULL, self->step->answer);
    return edits;
}

static json_t *control_of(const exercise *self, const hs_knob *knob) {
    return hs_fact_find(hs_fact(self->json, "controls"), "path", knob->path != NULL ? knob->path : "");
}

/* Each knob's value, by its key. */
static json_t *knob_values(const exercise *self, const json_t *edits) {
    json_t *values = json_object();
    EACH_KNOB(knob, self->scenario->lesson) {
        json_t *value = knob->path != NULL ? json_object_get(hs_fact(edits, "settings"), knob->path)
                                           : hs_fact(hs_fact(edits, "faults.0"), knob->key);
        value = value != NULL ? value : hs_fact(control_of(self, knob), "value");
        hs_json_set(values, knob->key,
                    json_is_string(value) ? json_incref(value) : json_real(json_number_value(value)));
    }
    return values;
}

/* `start` is NULL for the run with which the step begins. */
static json_t *facts_of(const exercise *self, const json_t *edits, const json_t *result, json_t *start) {
    json_t *facts = hs_facts_of(result);
    json_t *lowered = json_object();
    hs_json_set_number(facts, "fault_s", hs_fact_number(edits, "faults.0.at_s"));
    hs_json_set(facts, "now", knob_values(self, edits));
    hs_json_set(facts, "was", json_incref(hs_fact(start, "now")));
    hs_json_set(facts, "start", json_incref(start));
    HS_EACH_KEY (key, hs_fact(facts, "now")) {
        const double now = hs_fact_number(hs_fact(facts, "now"), key);
        hs_json_set_number(lowered, key, now < hs_fact_number(hs_fact(start, "now"), key) ? now : NAN);
    }
    hs_json_set(facts, "lowered", lowered);
    self->scenario->lesson->work_out(facts);
    return facts;
}

static hs_status try_edits(const exercise *self, json_t *edits, json_t *start, json_t **facts,
                           hs_error *error) {
    HS_SCOPED_SCENARIO *edited = NULL;
    HS_SCOPED(hs_summary_free) hs_summary summary = {0};
    HS_TRY(hs_lab_scenario_edit(self->scenario, edits, &edited, error));
    HS_TRY(hs_simulate_scenario(edited, &(hs_stepping){.depth = HS_SUMMARY_PLAIN}, &(hs_run_control){0},
                                &summary, error));
    json_auto_t *result = json_pack("{so}", "summary", hs_summary_json(&summary));
    *facts = facts_of(self, edits, result, start);
    return HS_OK;
}

static json_t *in_both_systems(json_t *facts, const char *pattern) {
    json_t *words = json_object();
    for (hs_unit_system units = HS_UNITS_SI; units <= HS_UNITS_US; units++) {
        hs_json_set(facts, "us", json_boolean(units == HS_UNITS_US));
        hs_json_set(words, units == HS_UNITS_US ? "us" : "si",
                    hs_pattern_fill(&(hs_medium){units, .for_page = true}, facts, pattern));
    }
    return words;
}

static json_t *list_of(const char *const *texts, size_t most) {
    json_t *list = json_array();
    for (size_t i = 0; i < most && texts[i] != NULL; i++) {
        (void)json_array_append_new(list, json_string(texts[i]));
    }
    return list;
}

hs_status hs_lesson_describe(const hs_lab_scenario *scenario, json_t *json, hs_error *error) {
    const hs_lesson *lesson = scenario->lesson;
    json_auto_t *described =
        json_pack("{sf ss? so so s[] s[]}", "fault_s", lesson->fault_s, "ending", lesson->ending, "buttons",
                  list_of(lesson->buttons, HS_COUNT_OF(lesson->buttons)), "charts",
                  list_of(lesson->charts, HS_COUNT_OF(lesson->charts)), "controls", "steps");
    EACH_KNOB(knob, lesson) {
        (void)json_array_append_new(hs_fact(described, "controls"),
                                    knob->hidden ? NULL : json_string(knob->path));
    }
    for (size_t i = 0; i < HS_LESSON_STEPS; i++) {
        const exercise self = {scenario, &lesson->steps[i], json};
        json_auto_t *start = step_edits(&self, false);
        json_auto_t *facts = NULL;
        HS_TRY(try_edits(&self, start, NULL, &facts, error));
        (void)json_array_append_new(hs_fact(described, "steps"),
                                    json_pack("{so sO so}", "task", in_both_systems(facts, self.step->task),
                                              "start", start, "answer", step_edits(&self, true)));
    }
    hs_json_set(json, "lesson", json_incref(described));
    return HS_OK;
}

static bool is_open(const exercise *self, const char *key) {
    bool open = false;
    for (size_t i = 0; i < HS_MOST_STEP_KNOBS && self->step->open[i] != NULL; i++) {
        open = open || strcmp(self->step->open[i], key) == 0;
    }
    return open;
}

/* Any node is as good as another. */
static const char *fault_hint(const json_t *faults, const json_t *wanted) {
    const json_t *fault = hs_fact(faults, "0");
    const bool blocks = hs_fact_is(wanted, "do", "block");
    if (fault == NULL) {
        return "Press “{button}”.";
    }
    if (json_array_size(faults) > 1 || !json_equal(hs_fact(fault, "do"), hs_fact(wanted, "do")) ||
        (blocks ? strstr(hs_fact_text(fault, "target"), ".node[") == NULL
                : !json_equal(hs_fact(fault, "target"), hs_fact(wanted, "target")))) {
        return "This step is about one fault alone: “{button}”.";
    }
    return hs_fact_number(fault, "at_s") != hs_fact_number(wanted, "at_s")
               ? "For this step, the fault happens at {wanted.at_s}."
               : NULL;
}

/* What to put back, if the edits have changed the step's premise; otherwise NULL. */
static const char *premise_hint(const exercise *self, const json_t *edits, json_t *facts) {
    json_auto_t *solved = step_edits(self, true);
    json_auto_t *values = knob_values(self, solved);
    EACH_KNOB(knob, self->scenario->lesson) {
        json_t *value = hs_fact(values, knob->key);
        const json_t *now = hs_fact(hs_fact(facts, "now"), knob->key);
        const bool same = json_is_string(value)
                              ? json_equal(value, now)
                              : fabs(json_number_value(value) - json_number_value(now)) < 1e-6;
        if (!same && !is_open(self, knob->key)) {
            json_t *wanted = json_copy(control_of(self, knob));
            hs_json_set(wanted, "value", json_incref(value));
            hs_json_set(facts, "wanted", wanted);
            return knob->path == NULL ? "For this step, leave the node no flow."
                   : hs_fact_is(wanted, "unit", "%")
                       ? "For this step, set “{wanted.label}” to {wanted.value:.0f%}."
                       : "For this step, set “{wanted.label}” to {wanted.value}.";
        }
    }
    /* An address can carry settings that the lesson has no slider for. */
    json_auto_t *others = json_copy(hs_fact(edits, "settings"));
    EACH_KNOB(knob, self->scenario->lesson) {
        (void)json_object_del(others, knob->path);
    }
    hs_json_set_text(facts, "button", self->step->button);
    hs_json_set(facts, "wanted", json_incref(hs_fact(solved, "faults.0")));
    return json_object_size(others) > 0 ? "Press “Undo all” to begin this step again."
                                        : fault_hint(hs_fact(edits, "faults"), hs_fact(solved, "faults.0"));
}

static bool is_conclusive(const json_t *facts) {
    return hs_fact_holds(facts, "complete") && !hs_fact_is(facts, "verdict", "inconclusive");
}

/* A nudge beyond the slider's end is refused, and so finds nothing better. */
static bool overshoots(const exercise *self, const json_t *edits, const json_t *facts) {
    const char *key = self->step->open[0];
    json_auto_t *nudged = json_deep_copy(edits);
    json_auto_t *outcome = NULL;
    (void)json_object_update_missing_new(nudged, json_pack("{s{}}", "settings"));
    turn(self, nudged,
         (hs_knob_setting){key, .number = hs_fact_number(hs_fact(facts, "now"), key) + self->step->nudge});
    return try_edits(self, nudged, hs_fact(facts, "start"), &outcome, &(hs_error){0}) == HS_OK &&
           is_conclusive(outcome) && self->step->goal(outcome);
}

static const char *hint_for(const exercise *self, const json_t *edits, json_t *facts) {
    const char *changed = premise_hint(self, edits, facts);
    if (changed != NULL) {
        return changed;
    }
    if (!is_conclusive(facts)) {
        return "This run is inconclusive, so it proves nothing either way.";
    }
    if (hs_fact_number(facts, "lasted_s") < 0) {
        return "It goes wrong even before the fault.";
    }
    if (!self->step->goal(facts)) {
        return self->step->missed != NULL ? self->step->missed : "";
    }
    return self->step->nudge != 0 && overshoots(self, edits, facts) ? self->step->overshot : NULL;
}

hs_status hs_lesson_judge(const hs_lab_scenario *scenario, size_t step, json_t *edits, json_t *answer,
                          hs_error *error) {
    json_auto_t *json = hs_lab_scenario_json(scenario);
    const exercise self = {scenario, &scenario->lesson->steps[step], json};
    json_auto_t *begun = step_edits(&self, false);
    json_auto_t *start = NULL;
    HS_TRY(try_edits(&self, begun, NULL, &start, error));
    json_auto_t *result = json_pack("{sO}", "summary", hs_fact(answer, "summary"));
    json_auto_t *facts = facts_of(&self, edits, result, start);
    const char *hint = hint_for(&self, edits, facts);
    hs_json_set(answer, "guide",
                json_pack("{sb so}", "met", hint == NULL, "words",
                          in_both_systems(facts, hint != NULL ? hint : self.step->learnt)));
    return HS_OK;
}
