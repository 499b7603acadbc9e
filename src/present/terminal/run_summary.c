#include "present/terminal/run_summary.h"

#include <string.h>

#include "base/numeric.h"
#include "present/terminal/grid.h"
#include "present/terminal/record_table.h"
#include "present/terminal/timeline.h"

enum { WIDEST = 100, MOST_LISTED = 8, LONGEST_SENTENCE = 1024 };

#define SHOW(quantity, value) hs_show(HS_##quantity, value, terminal->units).text
#define COUNTED(count, noun) hs_show_count(count).text, llround(count) == 1 ? (noun) : (noun "s")

// clang-format off
#define RECORD hs_loop_summary
HS_RECORD_TABLE(loop_table, "Loops",
    HS_RECORD_COLUMN("supply peak", supply_peak_C, TEMPERATURE, VALUE),
    HS_RECORD_COLUMN("limit", limit_C, TEMPERATURE, VALUE),
    HS_RECORD_COLUMN("margin", margin_K, DIFFERENCE, MARGIN),
    HS_RECORD_COLUMN("over at", first_over_limit_s, DURATION, BREACH),
    HS_RECORD_COLUMN("over for", over_limit_s, DURATION, NONZERO),
    HS_RECORD_COLUMN("starved at", first_starved_s, DURATION, BREACH),
    HS_RECORD_COLUMN("rides through", ride_through_s, DURATION, VALUE),
    HS_RECORD_COLUMN("time to spare", margin_s, DURATION, MARGIN));
HS_RECORD_TABLE(tank_table, "Tanks",
    HS_RECORD_COLUMN("volume", tank_volume_m3, VOLUME, VALUE),
    HS_RECORD_COLUMN("lowest charge", tank_charge_min, FRACTION, VALUE),
    HS_RECORD_COLUMN("used", tank_used_m3, VOLUME, VALUE),
    HS_RECORD_COLUMN("hand formula", hand_volume_m3, VOLUME, VALUE),
    HS_RECORD_COLUMN("to bridge", hand_time_s, DURATION, VALUE),
    HS_RECORD_COLUMN("ready again at", ready_s, DURATION, VALUE));
#undef RECORD

#define RECORD hs_pod_summary
HS_RECORD_TABLE(pod_table, "Pods",
    HS_RECORD_COLUMN("supply peak", supply_peak_C, TEMPERATURE, VALUE),
    HS_RECORD_COLUMN("return peak", return_peak_C, TEMPERATURE, VALUE),
    HS_RECORD_COLUMN("hottest die", gpu_peak_C, TEMPERATURE, VALUE),
    HS_RECORD_COLUMN("lowest flow", flow_share_min, FRACTION, VALUE),
    HS_RECORD_COLUMN("dew margin", dew_point_margin_K, DIFFERENCE, MARGIN),
    HS_RECORD_COLUMN("pumps", pump_energy_J, ENERGY, VALUE),
    HS_RECORD_COLUMN("over limit at", first_over_rack_limit_s, DURATION, BREACH));
#undef RECORD
// clang-format on

static void print_sentence(const hs_terminal *terminal, hs_style style, const char *sentence) {
    hs_terminal_put(terminal, HS_NORMAL, "  ");
    hs_terminal_wrap(terminal, style, 2, sentence);
}

static void print_rest(const hs_terminal *terminal, size_t count, size_t shown) {
    if (count > shown) {
        hs_terminal_line(terminal, HS_FAINT, "  and %s more, which --json lists",
                         hs_show_count((double)(count - shown)).text);
    }
}

static void print_verdict(const hs_terminal *terminal, const hs_summary *summary) {
    static const struct {
        const char *words;
        hs_style style;
    } verdicts[] = {
        [HS_VERDICT_NONE] = {"No verdict: the scenario has no requirements under `require`", HS_STRONG},
        [HS_VERDICT_PASS] = {"PASS", HS_GOOD},
        [HS_VERDICT_FAIL] = {"FAIL", HS_BAD},
        [HS_VERDICT_INCONCLUSIVE] = {"INCONCLUSIVE", HS_CAUTION}};
    hs_terminal_line(terminal, verdicts[summary->verdict].style, "%s%s", verdicts[summary->verdict].words,
                     summary->complete ? "" : " (the run was stopped early)");
    for (size_t i = 0; i < summary->reasons.count; i++) {
        print_sentence(terminal, HS_NORMAL, summary->reasons.lines[i]);
    }
}

static void print_timeline(const hs_terminal *terminal, const hs_summary *summary) {
    const hs_timeline timeline = hs_timeline_of(summary->events, summary->event_count);
    hs_grid grid = {.align = "rll"};
    for (size_t i = 0; i < timeline.count; i++) {
        const hs_timeline_line *line = &timeline.lines[i];
        const hs_summary_event *first = line->first;
        char buffer[LONGEST_SENTENCE];
        hs_text where = hs_text_in(buffer, sizeof buffer);
        if (strstr(first->words, first->target) != first->words) {
            hs_timeline_add_targets(line, &where);
        }
        if (line->last->time_s > first->time_s) {
            hs_text_add(&where, "%s%zu times until %s", where.length > 0 ? ", " : "", line->count,
                        SHOW(DURATION, line->last->time_s));
        }
        hs_grid_cell(&grid, HS_NORMAL, "%s", SHOW(DURATION, first->time_s));
        hs_grid_cell(&grid, hs_event_is_alarm(first) ? HS_BAD : HS_NORMAL, "%s", first->words);
        hs_grid_cell(&grid, HS_FAINT, "%s", buffer);
    }
    if (timeline.count > 0) {
        hs_terminal_heading(terminal, "Timeline");
        hs_grid_flush(&grid, terminal);
        print_rest(terminal, timeline.events_left_out, 0);
    }
}

static void print_loops(const hs_terminal *terminal, const hs_summary *summary) {
    hs_record_table_print(terminal, &loop_table, summary->loops, summary->loop_count);
    if (summary->limiting_loop != NULL && summary->loop_count > 1) {
        hs_terminal_line(terminal, HS_NORMAL, "  The limiting loop is %s.", summary->limiting_loop);
    }
    hs_record_table_print(terminal, &tank_table, summary->loops, summary->loop_count);
}

static void print_room(const hs_terminal *terminal, const hs_summary *summary) {
    if (isnan(summary->room_peak_C)) {
        return;
    }
    hs_terminal_heading(terminal, "Room");
    hs_terminal_put(terminal, HS_NORMAL, "  Peak %s, rising at up to %s",
                    SHOW(TEMPERATURE, summary->room_peak_C), SHOW(WARMING_RATE, summary->room_rise_rate_K_s));
    if (!isnan(summary->room_first_over_limit_s)) {
        hs_terminal_put(terminal, HS_BAD, "; over its limit at %s",
                        SHOW(DURATION, summary->room_first_over_limit_s));
    }
    hs_terminal_line(terminal, HS_NORMAL, ".");
}

static void add_harm(const hs_terminal *terminal, hs_text *text, double gpus, const char *harm,
                     double first_s) {
    if (gpus > 0) {
        hs_text_add(text, "; %s %s, the first at %s", hs_show_count(gpus).text, harm,
                    SHOW(DURATION, first_s));
    }
}

static void print_pods(const hs_terminal *terminal, const hs_summary *summary) {
    hs_record_table_print(terminal, &pod_table, summary->pods, summary->pod_count);
    if (summary->gpus > 0) {
        char buffer[LONGEST_SENTENCE];
        hs_text text = hs_text_in(buffer, sizeof buffer);
        hs_text_add(&text, "%s %s", COUNTED(summary->gpus, "GPU"));
        add_harm(terminal, &text, summary->gpus_throttled, "throttled", summary->first_throttle_s);
        add_harm(terminal, &text, summary->gpus_shut_down, "shut down", summary->first_shutdown_s);
        if (summary->gpus_throttled < 1 && summary->gpu_margin_K > 0) {
            hs_text_add(&text, "; the closest came within %s of throttling",
                        SHOW(DIFFERENCE, summary->gpu_margin_K));
        }
        hs_text_add(&text, ".");
        print_sentence(terminal, HS_NORMAL, buffer);
    }
}

static hs_shown show_amount(double amount) {
    return amount >= 100 ? hs_show_count(amount) : hs_show(HS_PLAIN, amount, HS_UNITS_SI);
}

static void add_job_losses(const hs_job_summary *job, hs_text *text) {
    static const char *const accounts[HS_JOB_ACCOUNTS] = {[HS_LOST_SLOWDOWN] = "slowdown",
                                                          [HS_LOST_ROLLBACK] = "rollback",
                                                          [HS_LOST_RESTART] = "restart",
                                                          [HS_LOST_POLICY] = "policy"};
    const double least_hours = job->gpus * 1e-3 / 3600; /* a millisecond behind */
    if (!(job->gpu_hours_lost > least_hours)) {
        hs_text_add(text, "; nothing lost");
        return;
    }
    hs_text_add(text, "; %s GPU-hours lost", show_amount(job->gpu_hours_lost).text);
    if (job->money_lost > 0) {
        hs_text_add(text, ", worth %s", show_amount(job->money_lost).text);
    }
    const char *separator = ":";
    for (hs_job_account account = HS_USEFUL + 1; account < HS_JOB_ACCOUNTS; account++) {
        if (job->gpu_hours_lost_to[account] > least_hours) {
            hs_text_add(text, "%s %s to %s", separator, show_amount(job->gpu_hours_lost_to[account]).text,
                        accounts[account]);
            separator = ",";
        }
    }
}

static void add_job(const hs_terminal *terminal, const hs_job_summary *job, hs_text *text) {
    hs_text_add(text, "%s %s", COUNTED(job->gpus, "GPU"));
    if (isnan(job->started_s)) {
        hs_text_add(text, "; never started");
    } else if (job->steps > 0) {
        hs_text_add(text, "; %s %s of %s", COUNTED(job->steps, "step"), SHOW(ENERGY, job->energy_per_step_J));
    } else {
        hs_text_add(text, "; %s", SHOW(ENERGY, job->energy_J));
    }
    if (!isnan(job->finished_s)) {
        hs_text_add(text, "; finished at %s", SHOW(DURATION, job->finished_s));
    }
    if (job->rollbacks > 0) {
        hs_text_add(text, "; %s %s", COUNTED((double)job->rollbacks, "rollback"));
    }
    add_job_losses(job, text);
}

static void print_jobs(const hs_terminal *terminal, const hs_summary *summary) {
    if (summary->job_count == 0) {
        return;
    }
    hs_grid grid = {.align = "ll"};
    for (size_t i = 0; i < summary->job_count; i++) {
        char buffer[LONGEST_SENTENCE];
        hs_text text = hs_text_in(buffer, sizeof buffer);
        add_job(terminal, &summary->jobs[i], &text);
        HS_GRID_ROW(&grid, summary->jobs[i].name, buffer);
    }
    hs_terminal_heading(terminal, "Jobs");
    hs_grid_flush(&grid, terminal);
    if (summary->power_swing_W > 0) {
        hs_terminal_line(terminal, HS_NORMAL, "  IT power swings by %s, and by up to %s in a second.",
                         SHOW(POWER, summary->power_swing_W), SHOW(POWER, summary->power_ramp_W_s));
    }
}

static void print_throttling(const hs_terminal *terminal, const hs_summary *summary) {
    static const char *const modes[HS_GPU_MODES] = {"normal", "throttled", "slowed", "shut down"};
    if (summary->episode_count == 0) {
        return;
    }
    hs_grid grid = {.align = "rrrllrl"};
    HS_GRID_HEADINGS(&grid, "from", "for", "GPUs", "worst", "cause", "peak", "where");
    for (size_t i = 0; i < hs_min_size(summary->episode_count, MOST_LISTED); i++) {
        const hs_throttle_episode *episode = &summary->episodes[i];
        HS_GRID_ROW(&grid, SHOW(DURATION, episode->first_s), SHOW(DURATION, episode->limited_s),
                    hs_show_count(episode->gpus).text, modes[episode->worst], episode->cause,
                    SHOW(TEMPERATURE, episode->peak_C), episode->target);
    }
    hs_terminal_heading(terminal, "Throttling");
    hs_grid_flush(&grid, terminal);
    print_rest(terminal, summary->episode_count, MOST_LISTED);
}

static void add_fault(const hs_fault_reach *fault, hs_text *text) {
    hs_text_add(text, "%s %s: %s %s in %s %s exposed", fault->kind, fault->target,
                COUNTED(fault->gpus_exposed, "GPU"), COUNTED(fault->racks_exposed, "rack"));
    if (fault->racks_reached > 0) {
        hs_text_add(text, "; %s throttled and %s shut down, in %s", hs_show_count(fault->gpus_throttled).text,
                    hs_show_count(fault->gpus_shut_down).text, fault->reached);
    } else {
        hs_text_add(text, "; none held back");
    }
}

static void print_faults(const hs_terminal *terminal, const hs_summary *summary) {
    hs_grid grid = {.align = "rl"};
    size_t count = 0;
    for (size_t i = 0; i < summary->fault_count; i++) {
        const hs_fault_reach *fault = &summary->faults[i];
        if (fault->gpus_exposed > 0 && count++ < MOST_LISTED) {
            char buffer[LONGEST_SENTENCE];
            hs_text text = hs_text_in(buffer, sizeof buffer);
            add_fault(fault, &text);
            HS_GRID_ROW(&grid, SHOW(DURATION, fault->time_s), buffer);
        }
    }
    if (count > 0) {
        hs_terminal_heading(terminal, "Reach of each fault");
        hs_grid_flush(&grid, terminal);
        print_rest(terminal, count, MOST_LISTED);
    }
}

static void print_outliers(const hs_terminal *terminal, const hs_summary *summary) {
    if (summary->outlier_count == 0) {
        return;
    }
    hs_grid grid = {.align = "rrl"};
    HS_GRID_HEADINGS(&grid, "excess", "GPUs", "where");
    for (size_t i = 0; i < hs_min_size(summary->outlier_count, MOST_LISTED); i++) {
        const hs_gpu_outlier *outlier = &summary->outliers[i];
        HS_GRID_ROW(&grid, SHOW(DIFFERENCE, outlier->excess_K), hs_show_count(outlier->gpus).text,
                    outlier->target);
    }
    hs_terminal_heading(terminal, "Hotter than their rack's median, at equal power");
    hs_grid_flush(&grid, terminal);
    print_rest(terminal, summary->outlier_count, MOST_LISTED);
}

void hs_print_run_summary(const hs_terminal *terminal, const char *title, const hs_summary *summary) {
    hs_terminal page = *terminal;
    page.columns = hs_min_size(page.columns, WIDEST);
    if (title != NULL) {
        hs_terminal_wrap(&page, HS_STRONG, 0, title);
        hs_terminal_break(&page);
    }
    print_verdict(&page, summary);
    print_timeline(&page, summary);
    print_loops(&page, summary);
    print_room(&page, summary);
    print_pods(&page, summary);
    print_jobs(&page, summary);
    print_throttling(&page, summary);
    print_faults(&page, summary);
    print_outliers(&page, summary);
    hs_terminal_break(&page);
    hs_terminal_line(&page, HS_FAINT, "Simulated %s in %s %s; energy residual %.0e",
                     SHOW(DURATION, summary->simulated_s), COUNTED((double)summary->steps, "step"),
                     summary->energy_residual);
}
