#include "base/numeric.h"
#include "model/places.h"
#include "support/check.h"
#include "support/models.h"

#define RACKS "rack = { count = 3; nodes = 5; gpus_per_node = 4; };"
#define IN_RACK RACKS "cdu = { placement = \"in-rack\"; };"
#define EVENT(verb, target) "events = ({ do = \"" verb "\"; target = \"pods.main" target "\"; });"
#define TRACE(level) "jobs = { a = { on = \"pods.main\"; trace = \"t.csv\"; trace_per = \"" level "\"; }; };"

static hs_model *four_pods(const char *pod, const char *rest) {
    return model_from_text("pods = { main = { count = 4; %s }; }; %s", pod, rest);
}

/* How many physical items a class of racks, nodes or GPUs says that it stands for. */
static double members_of(const hs_model *model, hs_owner owner, size_t index) {
    if (owner == HS_OF_GPU) {
        return model->gpu_classes.members[index] *
               members_of(model, HS_OF_RACK, model->batches[model->gpu_classes.batch[index]].rack);
    }
    if (owner == HS_OF_RACK) {
        return model->racks[index].count * model->circuits[model->racks[index].circuit].count;
    }
    size_t rack = 0;
    while (index >= model->racks[rack].first_node + model->racks[rack].node_count) {
        rack++;
    }
    return model->nodes[index].count * members_of(model, HS_OF_RACK, rack);
}

static void assert_maps_agree_with_counts(const hs_model *model) {
    for (hs_owner owner = HS_OF_RACK; owner <= HS_OF_GPU; owner++) {
        for (size_t index = 0; index < hs_place_class_count(model, owner); index++) {
            size_t members = 0;
            for (size_t i = 0; i < model->physical[owner]; i++) {
                members += hs_place_class(model, owner, i) == index;
            }
            assert_near(members_of(model, owner, index), (double)members, 0);
        }
    }
}

TEST(only_what_can_differ_is_split) {
    static const struct {
        const char *pod;
        const char *rest;
        size_t circuits, racks, nodes, classes;
    } cases[] = {
        {RACKS, "", 1, 1, 1, 1},
        {RACKS, EVENT("trip", "[*].cdu[0].pump[0]"), 1, 1, 1, 1},
        {RACKS, EVENT("trip", "[1-2].cdu[0].pump[0]"), 2, 2, 2, 2},
        {RACKS, EVENT("silence", "[3].sensor"), 2, 2, 2, 2},
        {RACKS, EVENT("block", "[0].rack[2]"), 2, 3, 3, 3},
        {RACKS, EVENT("block", "[0].rack[2].node[1,3]"), 2, 3, 4, 4},
        {RACKS, EVENT("trip", "[0].rack[2].node[1].gpu[3]"), 2, 3, 4, 16},
        {RACKS, "jobs = { a = { on = \"pods.main[*].rack[0]\"; }; };", 1, 2, 2, 2},
        {RACKS, "policies = { a = { on = \"pods.main[1]\"; preset = \"cdu-watcher\"; }; };", 2, 2, 2, 2},
        {RACKS, "solver = { symmetry = false; };", 4, 12, 60, 240},
        {RACKS "plate = { scatter = 0.05; };", "", 4, 12, 60, 240},
        {RACKS "sensor = { noise = \"0.1 K\"; };", "", 4, 4, 4, 4},
        {RACKS, TRACE("gpu"), 1, 1, 1, 4},
        {RACKS, TRACE("node"), 2, 4, 8, 8},
        {RACKS, TRACE("rack"), 2, 4, 4, 4},
        {RACKS, TRACE("pod"), 2, 2, 2, 2},
        {RACKS, TRACE("mean"), 1, 1, 1, 1},
        {IN_RACK, "", 1, 1, 1, 1},
        {IN_RACK, EVENT("trip", "[1].cdu[2]"), 2, 2, 2, 2},
        {IN_RACK, "solver = { symmetry = false; };", 12, 12, 60, 240},
        {"rack = { nodes = 5; manifold_loss = 0.1; };", "", 1, 1, 5, 5},
        {"rack = { nodes = 5; gpus_per_node = 4; plates_in_series = 2; };", "", 1, 1, 1, 2},
        {"rack = ({ count = 2; nodes = 3; }, { gpus_per_node = 0; power = \"20 kW\"; }, { gpus_per_node = 8; "
         "});",
         "", 1, 3, 3, 2},
    };
    for (size_t i = 0; i < HS_COUNT_OF(cases); i++) {
        hs_model *model = four_pods(cases[i].pod, cases[i].rest);
        if (model->circuit_count != cases[i].circuits || model->rack_count != cases[i].racks ||
            model->node_count != cases[i].nodes || model->gpu_classes.count != cases[i].classes) {
            fail_msg("%s %s gave %zu, %zu, %zu and %zu classes", cases[i].pod, cases[i].rest,
                     model->circuit_count, model->rack_count, model->node_count, model->gpu_classes.count);
        }
        assert_maps_agree_with_counts(model);
        hs_model_free(model);
    }
}

TEST(a_target_is_alone_in_its_class_and_keeps_its_name) {
    hs_model *model = four_pods(RACKS, EVENT("trip", "[1].rack[2].node[3].gpu[1]"));
    const size_t gpu = 60 + 2 * 20 + 3 * 4 + 1;
    assert_string_equal(hs_place_name(model, HS_OF_GPU, gpu).text, "main[1].rack[2].node[3].gpu[1]");
    assert_near(members_of(model, HS_OF_GPU, hs_place_class(model, HS_OF_GPU, gpu)), 1, 0);
    char label[64];
    hs_text text = hs_text_in(label, sizeof label);
    hs_rack_label(model, hs_place_class(model, HS_OF_RACK, 0), &text);
    assert_string_equal(label, "pods.main[0,2-3].rack[0-2]");
    hs_model_free(model);
}

TEST(a_label_names_in_rack_cdus_that_stand_at_different_places) {
    hs_model *model = four_pods(IN_RACK, EVENT("trip", "[0].cdu[1]"));
    char label[96];
    hs_text text = hs_text_in(label, sizeof label);
    hs_cdu_label(model, model->circuits[model->circuit_of[0]].first_cdu, &text);
    assert_string_equal(label, "pods.main[0].cdu[0,2], pods.main[1-3].cdu[0-2]");
    hs_model_free(model);
}

TEST(a_plate_in_series_follows_the_one_before_it) {
    hs_model *model = four_pods(
        "rack = { nodes = 2; gpus_per_node = 6; plates_in_series = 3; }; gpu = { scatter = 0.02; };", "");
    for (size_t gpu = 0; gpu < model->physical[HS_OF_GPU]; gpu++) {
        const size_t gpu_class = hs_place_class(model, HS_OF_GPU, gpu);
        assert_int_equal(model->batches[model->gpu_classes.batch[gpu_class]].follows, gpu % 3 > 0);
        assert_int_equal(model->gpu_classes.upstream[gpu_class],
                         hs_place_class(model, HS_OF_GPU, gpu - (gpu % 3 > 0)));
    }
    hs_model_free(model);
}

TEST(each_gpu_reads_its_own_channel_of_a_trace) {
    hs_model *model = four_pods("rack = { count = 3; nodes = 5; gpus_per_node = 3; };", TRACE("gpu"));
    for (size_t gpu = 0; gpu < model->physical[HS_OF_GPU]; gpu++) {
        const hs_batch *batch =
            &model->batches[model->gpu_classes.batch[hs_place_class(model, HS_OF_GPU, gpu)]];
        assert_int_equal(batch->place[HS_TRACE_PER_GPU] % 2, gpu % 2);
    }
    hs_model_free(model);
}

TEST(jobs_count_their_gpus_and_know_their_rivals) {
    hs_model *model = four_pods(
        RACKS, "jobs = { a = { on = (\"pods.main[0-1]\", \"pods.main[1-2].rack[0]\"); };"
               "b = { on = \"pods.main[2].rack[0-1].node[4]\"; }; c = { on = \"pods.main[3]\"; }; };");
    assert_near(model->jobs[0].gpus, 140, 0);
    assert_near(model->jobs[1].gpus, 8, 0);
    double contested_gpus[3] = {0};
    for (size_t job = 0; job < 3; job++) {
        HS_EACH_SET (set, model, model->rows[job].sets) {
            contested_gpus[job] += model->sets[*set].claims.count > 1 ? model->sets[*set].gpus : 0;
        }
    }
    assert_near(contested_gpus[0], 4, 0);
    assert_near(contested_gpus[1], 4, 0);
    assert_near(contested_gpus[2], 0, 0);
    hs_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_can_differ_is_split),
        cmocka_unit_test(a_target_is_alone_in_its_class_and_keeps_its_name),
        cmocka_unit_test(a_label_names_in_rack_cdus_that_stand_at_different_places),
        cmocka_unit_test(a_plate_in_series_follows_the_one_before_it),
        cmocka_unit_test(each_gpu_reads_its_own_channel_of_a_trace),
        cmocka_unit_test(jobs_count_their_gpus_and_know_their_rivals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
