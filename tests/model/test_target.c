#include "base/numeric.h"
#include "support/check.h"
#include "support/models.h"

static hs_model *small_hall(void) {
    return model_from_text("pods = { main = { count = 6; loop = \"warm\"; cdu = { pump = { standby = 1; }; };"
                           "rack = ({ count = 2; nodes = 4; }, { nodes = 9; gpus_per_node = 2; }); }; };"
                           "loops = { warm = { supply = \"30 C\"; plant = \"towers\"; chiller = { count = 3; "
                           "condenser = \"water\"; }; }; };"
                           "plants = { towers = { supply = \"29 C\"; tower = { count = 2; }; }; };");
}

TEST(targets_name_kinds_owners_and_indices) {
    hs_model *model = small_hall();
    hs_target target;
    hs_error error;
    assert_ok(hs_target_parse(model, &model->arena, "pods.main[0, 2-4].rack[2].node[8]", &target, &error),
              &error);
    assert_int_equal(target.kind, HS_AT_NODE);
    for (size_t pod = 0; pod < 6; pod++) {
        assert_int_equal(hs_target_has(&target, HS_POD_LEVEL, pod), pod != 1 && pod != 5);
    }
    assert_ok(hs_target_parse(model, &model->arena, "plants.towers.tower[*]", &target, &error), &error);
    assert_int_equal(target.kind, HS_AT_tower);
    assert_int_equal(target.owner, 1);
    assert_true(hs_target_has(&target, HS_UNIT_LEVEL, 1));
    hs_model_free(model);
}

TEST(a_bad_target_is_told_what_is_allowed) {
    static const char *const cases[][2] = {
        {"", "allowed: power, utility"},
        {"pods.mian", "main"},
        {"pods.main[6]", "no main[6]; allowed: 0 to 5"},
        {"pods.main[99999999999999999999999]", "allowed: 0 to 5"},
        {"pods.main[", "write the index"},
        {"pods.main[3-1]", "write the index"},
        {"pods.main[-1]", "write the index"},
        {"pods.main.rack[0].node[4]", "allowed: 0 to 3"},
        {"pods.main.cdu.pump[2]", "allowed: 0 to 1"},
        {"pods.main.pump", "no equipment called `pump`"},
        {"loops.warm.tank", "has no `tank`"},
        {"loops.warm.chiller[3]", "allowed: 0 to 2"},
        {"utility[0]", "takes no index"},
        {"utility.feed", "nothing further"},
    };
    hs_model *model = small_hall();
    for (size_t i = 0; i < HS_COUNT_OF(cases); i++) {
        hs_target target;
        hs_error error;
        assert_int_equal(hs_target_parse(model, &model->arena, cases[i][0], &target, &error), HS_BAD_INPUT);
        assert_contains(error.message, cases[i][1]);
    }
    hs_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(targets_name_kinds_owners_and_indices),
        cmocka_unit_test(a_bad_target_is_told_what_is_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
