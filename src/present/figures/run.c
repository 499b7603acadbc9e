/* What a run came to. */
#include <string.h>

#include "base/numeric.h"
#include "present/figures/figures.h"
#include "present/figures/frame.h"
#include "present/figures/timeline.h"

enum { MOST_IN_TERMINAL = 8 };
static const double LEAST_SHOWN_K = 0.05;

// clang-format off
HS_FIGURES(loop_table, HS_NAME_COLUMN,
    HS_FIGURE("supply peak", "{supply_peak_C}"),
    HS_FIGURE("limit", "{limit_C}"),
    HS_FIGURE("margin", "{margin_K}", HS_MARGIN),
    HS_FIGURE("over at", "{first_over_limit_s}", HS_AS_BAD),
    HS_FIGURE("over for", "{over_limit_s}", HS_NONZERO),
    HS_FIGURE("cooling lost at", "{cooling_lost_s}", HS_PAGE_ONLY),
    HS_FIGURE("back at", "{cooling_back_s}", HS_PAGE_ONLY),
    HS_FIGURE("rides through", "{ride_through_s}"),
    HS_FIGURE("time to spare", "{margin_s}", HS_MARGIN));

HS_FIGURES(flow_table, HS_NAME_COLUMN,
    HS_FIGURE("lowest flow", "{flow_share_min:%}"),
    HS_FIGURE("return peak", "{return_peak_C}"),
    HS_FIGURE("starved at", "{first_starved_s}", HS_AS_BAD),
    HS_FIGURE("ready again at", "{ready_s}{tank_volume_m3:if}"));

HS_FIGURES(tank_table, HS_NAME_COLUMN,
    HS_FIGURE("volume", "{tank_volume_m3}"),
    HS_FIGURE("lowest charge", "{tank_charge_min:%}"),
    HS_FIGURE("least usable", "{tank_usable_min:%}"),
    HS_FIGURE("used", "{tank_used_m3}"),
    HS_FIGURE("hand formula", "{hand_volume_m3}"),
    HS_FIGURE("to bridge", "{hand_time_s}"));

HS_FIGURES(pod_table, HS_NAME_COLUMN,
    HS_FIGURE("supply peak", "{supply_peak_C}"),
    HS_FIGURE("return peak", "{return_peak_C}"),
    HS_FIGURE("rack outlet", "{rack_outlet_peak_C}"),
    HS_FIGURE("hottest die", "{gpu_peak_C}"),
    HS_FIGURE("lowest flow", "{flow_share_min:%}"),
    HS_FIGURE("dew margin", "{dew_point_margin_K}", HS_MARGIN),
    HS_FIGURE("pumps", "{pump_energy_kWh}", HS_PAGE_ONLY),
    HS_FIGURE("fastest rise", "{rise_rate_K_s}"),
    HS_FIGURE("over limit at", "{first_over_rack_limit_s}", HS_AS_BAD));

HS_FIGURES(regulation_table, HS_NAME_COLUMN,
    HS_FIGURE("lowest supply", "{supply_min_C}"),
    HS_FIGURE("overshoot", "{overshoot_K}"),
    HS_FIGURE("undershoot", "{undershoot_K}"),
    HS_FIGURE("settles in", "{settling_s}|not yet"),
    HS_FIGURE("valve travel", "{valve_travel:%}"),
    HS_FIGURE("out of band at", "{first_out_of_band_s}", HS_AS_BAD));

HS_FIGURES(hunting_table,
    HS_FIGURE("from", "{first_s}"),
    HS_FIGURE("to", "{last_s}"),
    HS_FIGURE("period", "{period_s}"),
    HS_FIGURE("either way", "{amplitude_K}|{amplitude_share:%}"),
    HS_FIGURE("what", "{target}", HS_LEFT | HS_CODE));

HS_FIGURES(job_table, HS_NAME_COLUMN,
    HS_FIGURE("", "[{of_log:if}{jobs:#job} on ]{gpus:#GPU}"
                  "[{started_s:if}[{of_log:if}; {energy_kWh}|; {steps?:#step} of {energy_per_step_kWh}|; {energy_kWh}]|; never started]"
                  "[; goodput {goodput:%}][; finished at {finished_s}][; {rollbacks?:#rollback}][; {spares_taken?:#spare} taken]"
                  "[{shrunk:if}; ended on {final_gpus:#GPU}]"
                  "[; {gpu_hours_lost?:amount} GPU-hours lost[{of_log:if} by {jobs_harmed:#job}][, worth {money_lost?:amount}]"
                  "[: [, {gpu_hours_lost_to_slowdown?:amount} to slowdown][, {gpu_hours_lost_to_rollback?:amount} to rollback]"
                  "[, {gpu_hours_lost_to_restart?:amount} to restart][, {gpu_hours_lost_to_policy?:amount} to policy]"
                  "[, {gpu_hours_lost_to_shrinking?:amount} to shrinking]]"
                  "|; nothing lost][; {gpu_hours_stranded?:amount} GPU-hours idle in the queue]",
              HS_LEFT));

HS_FIGURES(costliest_table,
    HS_FIGURE("job", "{id}", HS_LEFT | HS_CODE),
    HS_FIGURE("GPUs", "{gpus}"),
    HS_FIGURE("GPU-hours lost", "{gpu_hours_lost:amount}"),
    HS_FIGURE("worth", "{money_lost:amount}"),
    HS_FIGURE("goodput", "{goodput:%}"),
    HS_FIGURE("rollbacks", "{rollbacks}", HS_NONZERO),
    HS_FIGURE("started late by", "{queued_s}", HS_NONZERO),
    HS_FIGURE("hosts", "{hosts}", HS_LEFT | HS_CODE));

HS_FIGURES(throttling_table,
    HS_FIGURE("from", "{first_s}"),
    HS_FIGURE("for", "{limited_s}"),
    HS_FIGURE("GPUs", "{gpus}"),
    HS_FIGURE("worst", "{state}", HS_LEFT),
    HS_FIGURE("cause", "{cause}", HS_LEFT),
    HS_FIGURE("peak", "{peak_C}"),
    HS_FIGURE("where", "{hosts}|{target}", HS_LEFT | HS_CODE));

HS_FIGURES(fault_table,
    HS_FIGURE("", "{time_s}"),
    HS_FIGURE("", "{kind} [{name:code}|{target:code}]: {gpus_exposed:#GPU} in {racks_exposed:#rack} exposed; "
                  "[{gpus_throttled} throttled and {gpus_shut_down} shut down, in {reached:code}|none held back]", HS_LEFT),
    HS_FIGURE("", "{racks_reached?:#rack} reached", HS_PAGE_ONLY | HS_BLANK));

HS_FIGURES(outlier_table,
    HS_FIGURE("excess", "{excess_K}"),
    HS_FIGURE("GPUs", "{gpus}"),
    HS_FIGURE("where", "{hosts}|{target}", HS_LEFT | HS_CODE));

/* The few figures that decide the verdict, which head a page. */
HS_FIGURES(worst_news,
    HS_FIGURE("GPUs shut down", "{gpus_shut_down?}", HS_AS_BAD, "of {gpus}[; the first at {first_shutdown_s}]"),
    HS_FIGURE("IT power lost at", "{first_power_loss_s}", HS_AS_BAD));
HS_FIGURES(starved_loop,
    HS_FIGURE("Starved of flow at", "{first_starved_s}", HS_AS_BAD, "loop {name}"));
HS_FIGURES(out_of_band,
    HS_FIGURE("Out of its band at", "{first_out_of_band_s}", HS_AS_BAD, "pod {name}[: {overshoot_K?} over][, {undershoot_K?} under]"));
HS_FIGURES(over_rack_limit,
    HS_FIGURE("Over a rack's limit at", "{first_over_rack_limit_s}", HS_AS_BAD, "pod {name}"));
HS_FIGURES(time_to_spare,
    HS_FIGURE("Time to spare", "{margin_s}", HS_MARGIN, "{ride_through_unlimited:if}loop {name} never reaches its limit|loop {name} lasts {ride_through_s}|loop {name}"));
HS_FIGURES(no_time_to_spare,
    HS_FIGURE("Time to spare", "{first_over_limit_s:if}None", HS_AS_BAD, "loop {name} passes its limit at {first_over_limit_s}"));
HS_FIGURES(loop_headlines,
    HS_FIGURE("Supply margin", "{margin_K}", HS_MARGIN, "loop {name} peaks at {supply_peak_C}"),
    HS_FIGURE("Lowest charge", "{tank_charge_min:%}", .remark = "[{tank_usable_min:%} usable; ]tank of loop {name}"));
HS_FIGURES(pod_headlines,
    HS_FIGURE("Lowest flow", "{flow_share_min:%}", .remark = "of design, in pod {name}"));
HS_FIGURES(run_headlines,
    HS_FIGURE("Warmest room air", "{room_peak_C}", .alarm = "{room_excess_K?}",
              .remark = "{room_excess_K?} over its limit|{room_margin_K} below its limit"),
    HS_FIGURE("Hottest die", "{gpu_peak_C}", .alarm = "{gpus_throttled?}",
              .remark = "throttles at {first_throttle_s}|{gpu_margin_K} below throttling"),
    HS_FIGURE("GPUs throttled", "{gpus_throttled}{throttling_matters:if}", .alarm = "{gpus_throttled?}",
              .remark = "of {gpus}[{gpus_shut_down?:if}|; none shut down]"),
    HS_FIGURE("Goodput", "{goodput:%}", .remark = "of the work with no cap, pause or fault"),
    HS_FIGURE("GPU-hours lost", "{gpu_hours_lost:amount}{jobs?:if}",
              .remark = "{jobs.1.name:if}in {jobs} jobs|job {jobs.0.name}"));
// clang-format on

/* Returns the GPU-hours that the jobs lost. To be under a millisecond behind is to lose none. */
static double sum_losses(json_t *jobs) {
    double sum = 0;
    HS_EACH_FACT (job, jobs) {
        const double least = hs_fact_number(job, "gpus") * 1e-3 / 3600;
        HS_EACH_KEY (key, job) {
            if (strstr(key, "gpu_hours_lost") == key && !(hs_fact_number(job, key) > least)) {
                hs_json_set_number(job, key, 0);
            }
        }
        sum += hs_fact_number(job, "gpu_hours_lost");
    }
    return sum;
}

/* One loop's time in hand is no headline for a run that has failed in another way. */
static void add_time_to_spare(hs_sheet *sheet, const json_t *facts, json_t *loops) {
    json_t *least = hs_fact_least(loops, "margin_s");
    HS_EACH_FACT (loop, least == NULL ? loops : NULL) {
        least = hs_is_unlimited(loop, "margin_s") ? loop : least;
    }
    const bool short_of_time = hs_fact_number(least, "margin_s") < 0;
    if (!short_of_time && hs_fact_least(loops, "first_over_limit_s") != NULL) {
        hs_sheet_list(sheet, loops, no_time_to_spare);
    } else if (short_of_time || !hs_fact_is(facts, "verdict", "fail")) {
        hs_sheet_list(sheet, least, time_to_spare);
    }
}

void hs_describe_headlines(hs_sheet *sheet, json_t *facts) {
    json_t *loops = hs_fact(facts, "loops");
    const double room_margin_K =
        hs_fact_number(facts, "plant.room.limit_C") - hs_fact_number(facts, "room_peak_C");
    hs_json_set_number(facts, "gpu_hours_lost", sum_losses(hs_fact(facts, "jobs")));
    hs_json_set_number(facts, "room_margin_K", room_margin_K);
    hs_json_set_number(facts, "room_excess_K", -room_margin_K);
    hs_json_set(
        facts, "throttling_matters",
        json_boolean(hs_fact_number(facts, "gpus_throttled") > 0 ||
                     (hs_fact_number(facts, "gpus") > 0 && hs_fact_number(facts, "gpus_shut_down") == 0)));
    hs_sheet_list(sheet, facts, worst_news);
    hs_sheet_list(sheet, loops, starved_loop);
    hs_sheet_list(sheet, hs_fact(facts, "pods"), out_of_band);
    hs_sheet_list(sheet, hs_fact(facts, "pods"), over_rack_limit);
    add_time_to_spare(sheet, facts, loops);
    hs_sheet_list(sheet, loops, loop_headlines);
    hs_sheet_list(sheet, json_array_size(loops) == 0 ? hs_fact(facts, "pods") : NULL, pod_headlines);
    hs_sheet_list(sheet, facts, run_headlines);
}

void hs_describe_margins(hs_sheet *sheet, json_t *facts) {
    hs_sheet_table(sheet, "Loops", hs_fact(facts, "loops"), loop_table);
    hs_sheet_say(sheet, HS_SENTENCE, 0, facts, "  The limiting loop is {limiting_loop}.{loops.1.name:if}");
    hs_sheet_table(sheet, "Flow and recovery", hs_fact(facts, "loops"), flow_table);
    json_auto_t *with_tanks = hs_facts_above_zero(hs_fact(facts, "loops"), "tank_volume_m3");
    hs_sheet_table(sheet, "Tanks", with_tanks, tank_table);
    if (hs_sheet_say(sheet, HS_HEADING, 0, facts, "{room_peak_C:if}Room")) {
        hs_sheet_say(
            sheet, HS_SENTENCE, 0, facts,
            "  Peak {room_peak_C}[, rising at up to {room_rise_rate_K_s}][{room_first_over_limit_s:if}; ]");
        hs_sheet_add(sheet, HS_AS_BAD, facts, "over its limit at {room_first_over_limit_s}");
        hs_sheet_add(sheet, 0, NULL, ".");
    }
    hs_sheet_table(sheet, "Pods", hs_fact(facts, "pods"), pod_table);
    hs_sheet_say(sheet, HS_SENTENCE, HS_WRAP, facts,
                 "  {gpus?:#GPU}[; {gpus_throttled?} throttled[, the first at {first_throttle_s}]]"
                 "[; {gpus_shut_down?} shut down[, the first at {first_shutdown_s}]]"
                 "[{gpus_throttled?:if}|; the closest came within {gpu_margin_K?} of throttling].");
    json_auto_t *regulated = json_array();
    HS_EACH_FACT (pod, hs_fact(facts, "pods")) {
        if (hs_max(hs_fact_number(pod, "overshoot_K"), hs_fact_number(pod, "undershoot_K")) >=
            LEAST_SHOWN_K) {
            (void)json_array_append(regulated, pod);
        }
    }
    hs_sheet_table(sheet, "Supply against its set point", regulated, regulation_table);
    hs_sheet_table(sheet, "Hunting", hs_fact(facts, "hunting"), hunting_table);
    (void)sum_losses(hs_fact(facts, "jobs"));
    HS_EACH_FACT (job, hs_fact(facts, "jobs")) {
        hs_json_set(job, "of_log", json_boolean(hs_fact_number(job, "jobs") > 1));
        hs_json_set(job, "shrunk",
                    json_boolean(hs_fact_number(job, "final_gpus") < hs_fact_number(job, "gpus")));
    }
    hs_sheet_table(sheet, "Jobs", hs_fact(facts, "jobs"), job_table);
    hs_json_set_number(facts, "swing_in_a_second_kW", hs_fact_number(facts, "power_ramp_kW_s"));
    hs_sheet_say(sheet, HS_SENTENCE, hs_fact(facts, "jobs.0") == NULL ? HS_PAGE_ONLY : 0, facts,
                 "  IT power swings by {power_swing_kW?}, and by up to {swing_in_a_second_kW} in a second.");
}

/* A page has room for every row. */
static void add_first_rows(hs_sheet *sheet, const char *heading, json_t *items, const hs_figure *columns) {
    json_int_t unlisted = 0;
    while (!sheet->medium.for_page && json_array_remove(items, MOST_IN_TERMINAL) == 0) {
        unlisted++;
    }
    hs_sheet_table(sheet, heading, items, columns);
    json_auto_t *rest = json_pack("{sI}", "unlisted", unlisted);
    hs_sheet_say(sheet, HS_SENTENCE, HS_AS_FAINT, rest, HS_AND_MORE);
}

static void add_harm(hs_sheet *sheet, json_t *facts) {
    HS_EACH_FACT (episode, hs_fact(facts, "throttling")) {
        const char *lesser = hs_fact_is(episode, "worst", "slowdown") ? "slowed" : "throttled";
        hs_json_set_text(episode, "state", hs_fact_is(episode, "worst", "shutdown") ? "shut down" : lesser);
    }
    json_auto_t *faults = json_array();
    HS_EACH_FACT (fault, hs_fact_number(facts, "gpus") > 0 ? hs_fact(facts, "faults") : NULL) {
        if (hs_fact(fault, "hosts_reached") != NULL) {
            hs_json_set(fault, "reached", json_incref(hs_fact(fault, "hosts_reached")));
        }
        if (sheet->medium.for_page || hs_fact_number(fault, "gpus_exposed") > 0) {
            (void)json_array_append(faults, fault);
        }
    }
    add_first_rows(sheet, "The jobs that lost most", hs_fact(facts, "costliest_jobs"), costliest_table);
    add_first_rows(sheet, "Throttling", hs_fact(facts, "throttling"), throttling_table);
    add_first_rows(sheet, "Reach of each fault", faults, fault_table);
    add_first_rows(sheet, "Hotter than their rack's median, at equal power", hs_fact(facts, "outliers"),
                   outlier_table);
}

/* On a page the timeline comes after the figures, where it is the key to the charts. */
void hs_describe_run(hs_sheet *sheet, json_t *facts) {
    hs_json_set_number(facts, "first_it_W", hs_fact_number(facts, "series.it_power.lines.0.first"));
    hs_describe_opening(sheet, facts,
                        "{simulated_s} simulated[ · {gpus?:#GPU}][ · {first_it_W} of IT load at the start]");
    hs_sheet_say(sheet, HS_GAP, 0, facts, "{title:if}");
    hs_describe_verdict(sheet, facts, NULL, "Every requirement is met.");
    (sheet->medium.for_page ? hs_describe_headlines : hs_describe_timeline)(sheet, facts);
    hs_describe_warnings(sheet, facts);
    hs_describe_margins(sheet, facts);
    if (sheet->medium.for_page) {
        hs_sheet_drawn_section(sheet, "Plant", "The plant");
        hs_describe_timeline(sheet, facts);
        hs_sheet_drawn_section(sheet, "Charts", "Through the run");
        hs_sheet_drawn_section(sheet, "Tanks", "Inside the tanks");
        hs_sheet_drawn_section(sheet, "Racks", "Across the racks");
    }
    add_harm(sheet, facts);
    if (sheet->medium.for_page) {
        hs_describe_hand_check(sheet, facts);
    }
    hs_describe_ending(sheet, facts);
    hs_sheet_block(sheet, HS_GAP);
    hs_sheet_say(sheet, HS_SENTENCE, HS_TERMINAL_ONLY | HS_AS_FAINT, facts, HS_SOLVER_WORK);
}
