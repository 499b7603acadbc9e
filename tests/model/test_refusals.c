#include "base/numeric.h"
#include "support/check.h"
#include "support/models.h"

typedef struct {
    const char *settings;
    const char *message;
} mistake;

/* Each message names the file and holds the expected words. */
static void assert_refused(const char *before, const mistake *mistakes, size_t count, const char *after) {
    for (size_t i = 0; i < count; i++) {
        const hs_error error = refusal_of_text("%s %s %s", before, mistakes[i].settings, after);
        assert_contains(error.message, mistakes[i].message);
        assert_contains(error.message, "test.cfg");
    }
}

TEST(mistakes_in_a_pod_are_named) {
    static const mistake mistakes[] = {
        {"gpu = { throttle = \"90 C\"; slowdown = \"80 C\"; };", "must rise in that order"},
        {"loop = \"warm\";", "warm"},
        {"facility = { }; cdu = { rejects_to = \"air\"; };", "exactly one of"},
        {"coolant = \"milk\";", "milk"},
        {"rack = { gpus_per_node = 0; };", "needs its `power`"},
        {"rack = { gpus_per_node = 0; power = \"0 W\"; };", "none of its racks"},
        {"rack = { power = \"500 W\"; };", "GPUs alone"},
        {"rack = { gpus_per_node = 4; plates_in_series = 3; };", "3 does not divide"},
        {"rack = { flow_table = ((\"30 C\", \"2 L/min\"), (\"25 C\", \"3 L/min\")); };", "row 2"},
        {"count = 1000; rack = { count = 100; nodes = 100; };", "up to 4000000"},
        {"plate = { resistance = \"0.001 K/W\"; };", "hotter than the plate"},
        {"cdu = { rating = { facility_flow = \"0.1 L/min\"; }; };", "would warm by"},
        {"cdu = { redundant = 1; };", "not redundant"},
        {"cdu = ({ supply = \"30 C\"; }, { supply = \"32 C\"; });", "share the first"},
        {"cdu = { pump = { curve = ((\"0 L/min\", \"1 bar\"), (\"9 L/min\", \"2 bar\")); }; };",
         "pressure falls"},
        {"cdu = { pump = { control = \"workload\"; workload = { hot_temperature = \"20 C\"; }; }; };",
         "above `idle_temperature`"},
    };
    assert_refused("pods = { main = {", mistakes, HS_COUNT_OF(mistakes), "}; };");
}

TEST(mistakes_in_a_loop_are_named) {
    static const mistake mistakes[] = {
        {"tower = { approach = \"-1 K\"; };", "when the wet-bulb is"},
        {"dry_cooler = { leaving = \"30 C\"; };", "when the dry-bulb is 35 C"},
        {"dry_cooler = { leaving = \"40 C\"; approach = \"5 K\"; };", "not both"},
        {"dry_cooler = { air_rise = \"20 K\"; };", "air would leave warmer"},
        {"economiser = { };", "needs a plant"},
        {"reset = { highest = \"10 C\"; };", "under the loop's `supply`"},
        {"chiller = { capacity_curve = (1.0, 0.0); };", "needs 6 values and has 2"},
        {"chiller = { curve_supply_range = (\"9 C\", \"4 C\"); };", "lower temperature first"},
        {"chiller = ({ count = 200; }, { count = 1; });", "up to 200 chillers"},
        {"chiller = { }; staging = { down = 0.95; };", "under `up`"},
        {"tank = { charge_temperature = \"20 C\"; };", "charged at or under"},
        {"tank = { profile = (\"20 C\", \"120 C\"); };", "layer 2"},
    };
    assert_refused("loops = { cold = { supply = \"18 C\"; load = \"1 MW\";", mistakes, HS_COUNT_OF(mistakes),
                   "}; };");
}

TEST(mistakes_in_an_event_are_named) {
    static const mistake mistakes[] = {
        {"do = \"sag\"; target = \"utility\";", "needs `for`"},
        {"do = \"trip\"; target = \"utility\"; factor = 2;", "no use for this"},
        {"do = \"trip\"; target = \"ups\"; for = \"9 s\"; every = \"5 s\";", "at least `for`"},
        {"do = \"wear\"; target = \"utility\"; factor = 0.5;", "is done to a CDU's pump"},
        {"do = \"trip\"; target = \"pods.main[1]\";", "allowed: 0 to 0"},
        {"do = \"set\"; target = \"pods.main.count\"; value = \"2\";", "fixed before the run"},
        {"do = \"set\"; target = \"site.dry_bulb\"; value = \"900 C\";", "allowed"},
        {"do = \"follow\"; target = \"site.dry_bulb\"; file = \"a.csv\";", "no such file"},
    };
    assert_refused("pods = { main = { }; }; events = ({", mistakes, HS_COUNT_OF(mistakes), "});");
}

TEST(mistakes_in_a_job_are_named) {
    static const mistake mistakes[] = {
        {"on = \"pods.main.cdu\";", "allowed: pods, racks or nodes"},
        {"on = \"pods.main\";", "not `powered`"},
        {"on = \"pods.main.rack[2]\";", "no GPUs there"},
        {"on = \"pods.main.rack[0]\"; restart_ramp = \"1 h\";", "cannot be longer"},
        {"on = \"pods.main.rack[0]\"; trace = \"t.csv\"; trace_full_power = \"100 W\";", "channels average"},
    };
    assert_refused("pods = { main = { rack = ({ }, { powered = false; }, { gpus_per_node = 0; power = \"1 "
                   "kW\"; }); }; }; jobs = { a = {",
                   mistakes, HS_COUNT_OF(mistakes), "}; };");
}

TEST(mistakes_in_a_rule_are_named) {
    static const mistake mistakes[] = {
        {"signal = \"pod_lake\"; above = \"0\";", "pod_leak"},
        {"signal = \"job_power\"; above = \"1 W\";", "a node or a GPU, not of a job"},
        {"signal = \"it_power\";", "`above` or `below`"},
        {"signal = \"it_power\"; above = \"1 C\";", "above"},
        {"signal = \"dry_bulb\"; above = \"30 C\"; hysteresis = \"-1 K\";", "cannot be negative"},
    };
    assert_refused("pods = { main = { }; }; policies = { a = { rule = { action = \"alarm\";", mistakes,
                   HS_COUNT_OF(mistakes), "}; }; };");
}

TEST(mistakes_in_a_site_are_named) {
    static const mistake mistakes[] = {
        {"title = \"Empty\";", "nothing to simulate"},
        {"loops = { a = { supply = \"18 C\"; }; };", "nothing loads this loop"},
        {"pods = { a = { }; }; plants = { a = { supply = \"18 C\"; }; };", "exactly one of"},
        {"loops = { a = { supply = \"9 C\"; }; }; plants = { a = { supply = \"9 C\"; }; };",
         "has this name too"},
        {"pods = { a = { }; }; site = { start = \"hottest\"; };", "add `weather`"},
        {"pods = { a = { }; }; room = { air_handler = { }; };", "need a `loop`"},
        {"loops = { a = { supply = \"9 C\"; }; }; room = { loop = \"a\"; rear_door = { }; };",
         "no heat reaches the air"},
        {"pods = { a = { }; }; require = { room_limit = true; };", "needs a `limit`"},
        {"pods = { a = { }; }; require = { rack_limits = true; };", "no rack has"},
        {"loops = { a = { supply = \"9 C\"; load = \"1 MW\"; }; }; require = { supply_limit = true; };",
         "no loop has a `limit`"},
    };
    assert_refused("", mistakes, HS_COUNT_OF(mistakes), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_in_a_pod_are_named),    cmocka_unit_test(mistakes_in_a_loop_are_named),
        cmocka_unit_test(mistakes_in_an_event_are_named), cmocka_unit_test(mistakes_in_a_job_are_named),
        cmocka_unit_test(mistakes_in_a_rule_are_named),   cmocka_unit_test(mistakes_in_a_site_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
