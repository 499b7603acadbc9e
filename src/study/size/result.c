#include "study/size/result.h"

#include "io/json/json.h"
#include "io/json/summary.h"

static json_t *trials_json(const hs_size *size) {
    json_t *trials = json_array();
    for (const hs_size_trial *trial = size->trials; trial < size->trials + size->trial_count; trial++) {
        json_t *json = json_object();
        hs_json_set_number(json, "value", trial->value);
        hs_json_set_text(json, "verdict", hs_verdict_name(trial->verdict));
        hs_json_set_number(json, "simulated_s", trial->simulated_s);
        hs_json_set_text(json, "reason", trial->reason[0] != '\0' ? trial->reason : NULL);
        (void)json_array_append_new(trials, json);
    }
    return trials;
}

static json_t *differences_json(const hs_size *size) {
    json_t *differences = json_array();
    for (size_t i = 0; i < size->difference_count; i++) {
        json_t *json = json_object();
        hs_json_set_text(json, "cause", size->differences[i].cause);
        hs_json_set_number(json, "volume_m3", size->differences[i].volume_m3);
        hs_json_set_text(json, "description", size->differences[i].words);
        (void)json_array_append_new(differences, json);
    }
    return differences;
}

static const char *const ANSWERS[] = {"none", "any", "smallest", "largest"};

/* `typical` is NULL if it was not sought. */
static void add_answer(json_t *json, const hs_size *size, const hs_size *typical) {
    hs_json_set_text(json, "path", size->variable.path);
    hs_json_set_number(json, "value", size->value);
    hs_json_set_text(json, "unit", hs_quantity_unit(size->variable.parameter->quantity));
    hs_json_set_text(json, "answer", ANSWERS[size->answer]);
    hs_json_set_text(json, "start", hs_size_start(size));
    hs_json_set_number(json, "typical_value", typical != NULL ? typical->value : NAN);
    hs_json_set_text(json, "typical_answer", typical != NULL ? ANSWERS[typical->answer] : NULL);
    hs_json_set_text(json, "typical_reason",
                     typical != NULL && typical->failure != NULL ? typical->failure->reason : NULL);
}

/* Of the scenario's own value, by the side of the answer that it is on. Where every value tried passes, one
   beyond them all is not vouched for. */
static hs_verdict judge_given(const hs_size *size) {
    const double given = size->variable.given.number;
    if (isnan(given)) {
        return HS_VERDICT_NONE;
    }
    if (size->answer == HS_ANSWER_ANY) {
        return size->loop != HS_NONE || (given >= size->low && given <= size->high) ? HS_VERDICT_PASS
                                                                                    : HS_VERDICT_INCONCLUSIVE;
    }
    return (size->answer == HS_ANSWER_SMALLEST && given >= size->value) ||
                   (size->answer == HS_ANSWER_LARGEST && given <= size->value)
               ? HS_VERDICT_PASS
               : HS_VERDICT_FAIL;
}

static hs_verdict judge_all_given(const hs_sizing *sizing) {
    hs_verdict worst = HS_VERDICT_PASS;
    for (size_t i = 0; i < sizing->count && worst != HS_VERDICT_FAIL; i++) {
        const hs_verdict own = judge_given(&sizing->sizes[i]);
        worst = own != HS_VERDICT_PASS ? own : worst;
    }
    return worst;
}

static json_t *size_json(const hs_size *size, const hs_size *typical) {
    json_t *json = json_object();
    add_answer(json, size, typical);
    hs_json_set_number(json, "given_value", size->variable.given.number);
    hs_json_set_number(json, "passes_at", size->pass != NULL ? size->pass->value : NAN);
    hs_json_set_number(json, "fails_at", size->failure != NULL ? size->failure->value : NAN);
    hs_json_set_text(json, "reason", size->failure != NULL ? size->failure->reason : NULL);
    hs_json_set(json, "tanks", isnan(size->tanks) ? json_null() : json_integer(llround(size->tanks)));
    hs_json_set_number(json, "hand_value", size->hand_volume_m3);
    hs_json_set_number(json, "hand_time_s", size->hand_time_s);
    hs_json_set_number(json, "hand_load_kW", size->hand_load_W / 1e3);
    hs_json_set(json, "differences", differences_json(size));
    hs_json_set_number(json, "ready_s", size->ready_s);
    hs_json_set(json, "trials", trials_json(size));
    return json;
}

json_t *hs_sizing_json(const hs_sizing *sizing, const hs_typical_sizing *typical) {
    const hs_size *again = typical->sizing.sizes;
    json_t *json = json_object();
    json_t *sizes = json_object();
    hs_json_set_text(json, "verdict",
                     hs_verdict_name(hs_sizing_passes(sizing) ? HS_VERDICT_PASS : HS_VERDICT_FAIL));
    hs_json_set_text(json, "given_verdict", hs_verdict_name(judge_all_given(sizing)));
    add_answer(json, sizing->sizes, again);
    for (size_t i = 0; i < sizing->count; i++) {
        hs_json_set(sizes, sizing->sizes[i].variable.path,
                    size_json(&sizing->sizes[i], again != NULL ? &again[i] : NULL));
    }
    hs_summary_json_add_overturnings(json, &typical->retried);
    hs_json_set(json, "sizes", sizes);
    hs_json_set(json, "warnings", hs_json_notes(&sizing->warnings));
    return json;
}

static hs_array *add_column(hs_array_file *file, const char *name, const char *units, const char *long_name,
                            hs_storage storage) {
    return hs_array_add(file, &(hs_array_spec){name, units, long_name, storage, {"trial"}});
}

void hs_sizing_fill_file(hs_array_file *file, const hs_sizing *sizing) {
    const hs_size *end = sizing->sizes + sizing->count;
    size_t count = 0;
    for (const hs_size *size = sizing->sizes; size < end; size++) {
        count += size->trial_count;
    }
    hs_array_file_add_dimension(file, "trial", count);
    const char *unit = hs_quantity_unit(sizing->sizes->variable.parameter->quantity);
    hs_array *paths = add_column(file, "trial_path", NULL, "The setting that was tried", HS_STORE_TEXT);
    hs_array *values = add_column(file, "trial_value", unit, "Its value", HS_STORE_DOUBLE);
    hs_array *verdicts = add_column(file, "trial_verdict", NULL, "Verdict", HS_STORE_TEXT);
    hs_array *times = add_column(file, "trial_simulated", "s", "Time simulated", HS_STORE_DOUBLE);
    hs_array *reasons = add_column(file, "trial_reason", NULL, "Why it did not pass", HS_STORE_TEXT);
    for (const hs_size *size = sizing->sizes; size < end; size++) {
        for (const hs_size_trial *trial = size->trials; trial < size->trials + size->trial_count; trial++) {
            hs_array_append_text(paths, size->variable.path);
            hs_array_append(values, &trial->value, 1);
            hs_array_append_text(verdicts, hs_verdict_name(trial->verdict));
            hs_array_append(times, &trial->simulated_s, 1);
            hs_array_append_text(reasons, trial->reason);
        }
    }
}
