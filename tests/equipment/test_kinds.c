/* What the engine expects of every rejection stage, so that a new kind that lacks it fails here. */
#include "analysis/run.h"
#include "base/numeric.h"
#include "engine/bank.h"
#include "engine/plant/rejection.h"
#include "support/check.h"
#include "support/models.h"

#define AS_ROW(key) {#key, &hs_##key##_section, &hs_##key##_kind},

TEST(every_rejection_stage_is_described_in_full) {
    static const struct {
        const char *key;
        const hs_section *section;
        const hs_kind_descriptor *kind;
    } rows[] = {HS_REJECTION_KINDS(AS_ROW, AS_ROW)};
    for (size_t i = 0; i < HS_COUNT_OF(rows); i++) {
        const hs_kind_descriptor *kind = rows[i].kind;
        assert_string_equal(kind->key, rows[i].key);
        assert_true(kind->noun != NULL && kind->label != NULL);
        assert_true(kind->within == HS_AT_LOOP && kind->role == HS_REJECTS_HEAT);
        assert_true(kind->rejection != NULL && kind->rejection->most_W != NULL);
        assert_true(rows[i].section->size <= HS_MOST_STAGE_SPEC_BYTES);
        const bool wired = hs_section_parameter(rows[i].section, "feed") != NULL;
        assert_int_equal(kind->verbs & ~HS_VERB(TRIP), wired ? HS_VERB(FAIL_TRANSFER) : 0);
        assert_true(!kind->fails || (kind->verbs & HS_VERB(TRIP)) != 0);
        if (wired) {
            assert_non_null(hs_section_parameter(rows[i].section, "board"));
            assert_true(kind->rejection->stop != HS_APPLIED && kind->rejection->start != HS_APPLIED);
        }
    }
}

/* No kind without a `feed` takes a trip yet, so the fault is written into State. */
TEST(a_stage_without_a_feed_stops_only_while_it_is_tripped) {
    hs_model *model = model_from_text(
        "loops = { l = { supply = \"30 C\"; load = \"100 kW\"; export = { demand = \"200 kW\"; }; }; };");
    hs_error error;
    hs_run run;
    assert_ok(hs_run_create(model, &run, &error), &error);
    hs_run_start(&run, NULL);
    hs_engine *engine = &run.engine;
    const hs_stage *stage = &model->stages[0];
    const size_t logged = engine->work.log.count;
    engine->state.powered[stage->units.first] = false;
    engine->state.available[stage->units.first] = false;
    for (int turn = 0; turn < 3; turn++) {
        engine->state.units[stage->units.first].faults.count[HS_DO_TRIP] = turn == 1;
        assert_int_equal(hs_rejection_control(engine, stage), HS_NEVER);
        assert_near(hs_bank_running_share(engine, stage->units), turn != 1, 0);
        assert_int_equal(engine->work.log.count, logged);
    }
    hs_run_free(&run);
    hs_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rejection_stage_is_described_in_full),
        cmocka_unit_test(a_stage_without_a_feed_stops_only_while_it_is_tripped)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
