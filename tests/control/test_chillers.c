#include "control/staging.h"
#include "support/check.h"

enum { CHILLERS = 3 };

/* Chillers that are looked at once a second. */
typedef struct {
    hs_chiller_spec spec;
    hs_staging_spec staging_spec;
    double capacity_W[CHILLERS];
    hs_chiller chillers[CHILLERS];
    hs_staging staging;
    hs_chiller_senses senses;
    hs_time now;
    int count[HS_EVENT_KIND_COUNT];
    double latest_s[HS_EVENT_KIND_COUNT];
} plant;

static void look(plant *site, const hs_chiller_bank *bank, const hs_staging_demand *demand) {
    hs_staging_update(&site->staging, bank, demand, site->now);
    for (hs_chiller *chiller = site->chillers; chiller < site->chillers + CHILLERS; chiller++) {
        const hs_event_kinds happened = hs_chiller_sequence(chiller, &site->spec, &site->senses, site->now);
        for (int kind = 0; kind < HS_EVENT_KIND_COUNT; kind++) {
            if (happened & HS_EVENT_BIT(kind)) {
                site->count[kind]++;
                site->latest_s[kind] = hs_seconds(site->now);
            }
        }
        site->senses.latest_start = hs_later(site->senses.latest_start, chiller->started_at);
        chiller->run_s += chiller->running;
    }
}

/* A run until 0 s settles the plant at the load. */
static void run_until(plant *site, double end_s, double load_W) {
    const hs_chiller_spec *const specs[CHILLERS] = {&site->spec, &site->spec, &site->spec};
    const hs_chiller_bank bank = {&site->staging_spec, CHILLERS, site->chillers, specs, site->capacity_W};
    const hs_staging_demand demand = {.load_W = load_W, .in_use_W = load_W, .needs_first = load_W > 0};
    if (end_s == 0) {
        site->staging = hs_staging_settle(&bank, &demand);
    }
    for (; site->now < hs_time_from(end_s); site->now += HS_SECOND) {
        look(site, &bank, &demand);
    }
}

static plant steady_at(double load_W) {
    plant site = {
        .spec = {.max_flow = NAN,
                 .restart_limit_C = NAN,
                 .restart_s = 240,
                 .rapid_restart_s = NAN,
                 .rapid_within_s = 120,
                 .ramp_s = 100,
                 .stagger_s = 10,
                 .restart_attempts = 3,
                 .min_run_s = 900,
                 .min_off_s = 300,
                 .min_flow = 0.3,
                 .low_flow_delay_s = 10,
                 .condenser_limit_C = 50},
        .staging_spec = {.up = 0.9, .down = 0.8, .up_delay_s = 60, .down_delay_s = 600, .rotate = true},
        .capacity_W = {1e6, 1e6, 1e6},
        .senses = {.powered = true, .flow_share = 1, .condenser_C = 35, .latest_start = -HS_NEVER}};
    for (size_t i = 0; i < CHILLERS; i++) {
        site.chillers[i] = hs_chiller_idle();
    }
    run_until(&site, 0, load_W);
    return site;
}

static void lose_power(plant *site, double from_s, double until_s, double load_W) {
    run_until(site, from_s, load_W);
    site->senses.powered = false;
    run_until(site, until_s, load_W);
    site->senses.powered = true;
}

TEST(chillers_restart_one_after_another_and_ramp) {
    plant site = steady_at(1.5e6);
    lose_power(&site, 60, 90, 1.5e6);
    run_until(&site, 100, 1.5e6);
    assert_int_equal(hs_chiller_next_change(&site.chillers[0], &site.spec, &site.senses, site.now),
                     330 * HS_SECOND);
    run_until(&site, 380, 1.5e6);
    assert_int_equal(site.count[HS_CHILLER_TRIP], 2);
    assert_int_equal(site.count[HS_CHILLER_START], 2);
    assert_near(site.latest_s[HS_CHILLER_START], 90 + 240 + 10, 0);
    assert_near(hs_chiller_ramp(&site.chillers[0], &site.spec, site.now, 10), 0.6, 1e-12);
}

static double restarted_s(double outage_s, bool second_dip) {
    plant site = steady_at(5e5);
    site.spec.rapid_restart_s = 45;
    lose_power(&site, 60, 60 + outage_s, 5e5);
    if (second_dip) {
        lose_power(&site, 70 + outage_s, 71 + outage_s, 5e5);
    }
    run_until(&site, 1000, 5e5);
    return site.latest_s[HS_CHILLER_START];
}

TEST(only_a_short_outage_earns_a_rapid_restart) {
    assert_near(restarted_s(30, false), 90 + 45, 0);
    assert_near(restarted_s(30, true), 101 + 45, 0);
    assert_near(restarted_s(200, false), 260 + 240, 0);
    assert_near(restarted_s(200, true), 271 + 240, 0);
}

TEST(a_chiller_that_cannot_restart_locks_out_and_is_replaced) {
    plant site = steady_at(5e5);
    site.chillers[0].jammed = true;
    lose_power(&site, 60, 90, 5e5);
    run_until(&site, 3000, 5e5);
    assert_int_equal(site.count[HS_CHILLER_START_FAILED], 3);
    assert_near(site.latest_s[HS_CHILLER_LOCKOUT], 90 + 3 * 240, 0);
    assert_int_equal(site.count[HS_CHILLER_START], 1);
    assert_near(site.latest_s[HS_CHILLER_START], 330 + 60, 1);
}

TEST(low_flow_trips_after_its_delay_and_a_hot_condenser_at_once) {
    plant site = steady_at(5e5);
    site.senses.flow_share = 0.2;
    run_until(&site, 1000, 5e5);
    assert_near(site.latest_s[HS_CHILLER_LOW_FLOW], 10, 0);
    assert_int_equal(site.count[HS_CHILLER_START], 0);
    site = steady_at(5e5);
    site.senses.condenser_C = 51;
    run_until(&site, 1, 5e5);
    assert_int_equal(site.count[HS_CHILLER_HOT_CONDENSER], 1);
}

TEST(staging_keeps_its_delays_and_minimum_times) {
    plant site = steady_at(5e5);
    site.staging_spec.rotate = false;
    site.spec.min_run_s = 1000;
    run_until(&site, 100, 1e6);
    assert_near(site.latest_s[HS_CHILLER_START], 60, 0);
    run_until(&site, 2000, 0);
    assert_int_equal(site.count[HS_CHILLER_STOP], 2);
    assert_near(site.latest_s[HS_CHILLER_STOP], 100 + 2 * 600, 0);

    site = steady_at(2e6);
    run_until(&site, 601, 1e6);
    run_until(&site, 1000, 2e6);
    assert_near(site.latest_s[HS_CHILLER_START], 600 + 300, 0);
}

TEST(a_new_chiller_is_not_shed_before_its_minimum_run) {
    plant site = steady_at(0);
    run_until(&site, 61, 5e5);
    run_until(&site, 2000, 0);
    assert_near(site.latest_s[HS_CHILLER_STOP], 60 + 900, 0);
}

TEST(a_load_that_swings_about_a_threshold_stages_once) {
    plant site = steady_at(5e5);
    for (int i = 1; i <= 20; i++) {
        run_until(&site, 1000 * i, i % 2 ? 0.95e6 : 0.85e6);
    }
    assert_int_equal(site.count[HS_CHILLER_START], 1);
    assert_int_equal(site.count[HS_CHILLER_STOP], 0);
}

TEST(a_small_chiller_is_shed_when_the_large_one_in_turn_is_needed) {
    plant site = steady_at(1e6);
    site.capacity_W[0] = 3e6;
    site.chillers[0].run_s = 1e6;
    run_until(&site, 2000, 2e6);
    assert_true(site.chillers[0].running && !site.chillers[1].running);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chillers_restart_one_after_another_and_ramp),
        cmocka_unit_test(only_a_short_outage_earns_a_rapid_restart),
        cmocka_unit_test(a_chiller_that_cannot_restart_locks_out_and_is_replaced),
        cmocka_unit_test(low_flow_trips_after_its_delay_and_a_hot_condenser_at_once),
        cmocka_unit_test(staging_keeps_its_delays_and_minimum_times),
        cmocka_unit_test(a_new_chiller_is_not_shed_before_its_minimum_run),
        cmocka_unit_test(a_load_that_swings_about_a_threshold_stages_once),
        cmocka_unit_test(a_small_chiller_is_shed_when_the_large_one_in_turn_is_needed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
