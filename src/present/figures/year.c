/* A year: its energy by use and by month, what would save energy, and its ride-through. */
#include "base/numeric.h"
#include "present/figures/figures.h"
#include "present/figures/frame.h"

enum { MOST_STARTS_LISTED = 12, HARDEST_STARTS = 5 };

// clang-format off
HS_FIGURES(headlines,
    HS_FIGURE("PUE", "{pue:.3f}", HS_AS_STRONG, "facility energy over IT energy"),
    HS_FIGURE("Energy", "{facility_energy_kWh}", HS_PAGE_ONLY, "{it_energy_kWh} of it for IT"),
    HS_FIGURE("ERE", "{ere:.3f}{exported_heat_kWh?:if}", HS_AS_STRONG | HS_MINOR, "the same, less exported heat"),
    HS_FIGURE("ITUE", "{itue:.3f}", HS_AS_STRONG | HS_MINOR, "IT energy over the GPUs' energy"),
    HS_FIGURE("TUE", "{tue:.3f}", HS_AS_STRONG | HS_MINOR, "facility energy over the GPUs' energy"),
    HS_FIGURE("WUE", "{wue_L_kWh:.3f}", HS_AS_STRONG, "litres for each kWh of IT energy"),
    HS_FIGURE("Water", "{water_m3?}", .remark = "evaporation and blowdown"),
    HS_FIGURE("Exported heat", "{exported_heat_kWh?}"),
    HS_FIGURE("Peak demand", "{peak_demand_kW}", .remark = "in the highest hour"),
    HS_FIGURE("Hottest die", "{gpu_peak_C}", HS_MINOR, "at any time"),
    HS_FIGURE("GPU margin", "{gpu_margin_K?}", HS_MINOR, "the closest that one came to throttling"),
    HS_FIGURE("GPUs throttled", "{gpus_throttled?}", .remark = "at some time"));
HS_FIGURES(job_figures,
    HS_FIGURE("{name}", "{facility_energy_per_step_kWh}", HS_MINOR, "of facility energy for each step"));
HS_FIGURES(costs,
    HS_FIGURE("Cost", "{cost:count}", .remark = "in the tariff's currency"),
    HS_FIGURE("Cost", "{cost:count}{other_cost?:if}", HS_PAGE_ONLY | HS_MINOR, "in all"),
    HS_FIGURE("  of energy", "{energy_cost:count}{other_cost?:if}", HS_MINOR),
    HS_FIGURE("  of demand", "{demand_cost?:count}", HS_MINOR),
    HS_FIGURE("  of water", "{water_cost?:count}", HS_MINOR));

static const struct {
    const char *name, *key;
} END_USES[] = {
    {"GPUs", "gpu_energy_kWh"}, {"Other IT", "other_it_energy_kWh"}, /* the IT load */
    {"CDU pumps", "cdu_pump_energy_kWh"}, {"Loop pumps", "loop_pump_energy_kWh"},
    {"Outdoor fans", "outdoor_fan_energy_kWh"}, {"Chillers", "chiller_energy_kWh"},
    {"Room fans", "room_fan_energy_kWh"}, {"UPS losses", "ups_loss_kWh"},
    {"Distribution losses", "distribution_loss_kWh"}, {"Fixed and other loads", "fixed_energy_kWh"},
    {"Facility", "facility_energy_kWh"}};

HS_FIGURES(end_use_table, HS_NAME_COLUMN,
    HS_FIGURE("energy", "{energy_kWh:energy}"),
    HS_FIGURE("mean", "{mean_kW:kW}"),
    HS_FIGURE("part of PUE", "{part_of_pue:.4f}", HS_KEPT),
    HS_FIGURE("beyond the IT load", "{bar:if}", HS_PAGE_ONLY | HS_BAR | HS_LEFT));

HS_FIGURES(month_table,
    HS_FIGURE("", "{name}|In all", HS_LEFT),
    HS_FIGURE("PUE", "{pue:.3f}", HS_KEPT),
    HS_FIGURE("IT", "{it_energy_kWh:energy}", HS_PAGE_ONLY),
    HS_FIGURE("facility", "{facility_energy_kWh:energy}"),
    HS_FIGURE("chillers", "{chiller_energy_kWh:energy}", HS_BLANK),
    HS_FIGURE("outdoor fans", "{outdoor_fan_energy_kWh:energy}", HS_BLANK),
    HS_FIGURE("peak", "{peak_demand_kW:kW}"),
    HS_FIGURE("water", "{water_m3}", HS_BLANK),
    HS_FIGURE("cost", "{cost:count}", HS_BLANK));

HS_FIGURES(loop_table, HS_NAME_COLUMN,
    HS_FIGURE("free cooling", "{free_cooling_hours:hours}"),
    HS_FIGURE("chillers", "{chiller_hours:hours}"),
    HS_FIGURE("starts", "{chiller_starts}"),
    HS_FIGURE("supply peak", "{supply_peak_C}"),
    HS_FIGURE("over limit", "{over_limit_hours:hours}{limit_C:if}", HS_KEPT),
    HS_FIGURE("below freezing", "{below_freezing_hours?:hours}", HS_AS_BAD),
    HS_FIGURE("chiller energy", "{chiller_energy_kWh?:energy}", HS_PAGE_ONLY),
    HS_FIGURE("fan energy", "{fan_energy_kWh?:energy}", HS_PAGE_ONLY),
    HS_FIGURE("pump energy", "{pump_energy_kWh?:energy}", HS_PAGE_ONLY));

#define VERDICT_COLUMN(label) HS_FIGURE(label, "{verdict}{judged:if}", HS_LEFT | HS_OUTCOME | HS_BLANK)

HS_FIGURES(lever_table,
    HS_FIGURE("", "{change}", HS_LEFT),
    HS_FIGURE("saves", "{energy_saved_kWh:energy}"),
    HS_FIGURE("share", "{energy_saved_share:.2f%}"),
    HS_FIGURE("PUE", "{pue:.3f}"),
    HS_FIGURE("work", "{work_share:.1f%}"),
    HS_FIGURE("hottest die", "{gpu_peak_C}", HS_KEPT),
    HS_FIGURE("water saved", "{water_saved_m3}", HS_PAGE_ONLY | HS_NONZERO),
    HS_FIGURE("cost saved", "{cost_saved:count}", HS_BLANK),
    VERDICT_COLUMN("without faults"));

HS_FIGURES(start_table,
    HS_FIGURE("", "{start:date}", HS_LEFT),
    HS_FIGURE("dry-bulb", "{dry_bulb_C}"),
    HS_FIGURE("wet-bulb", "{wet_bulb_C}"),
    HS_FIGURE("limited by", "{limiting_loop}", HS_LEFT),
    HS_FIGURE("time to spare", "{margin_s}", HS_MARGIN),
    HS_FIGURE("margin", "{margin_K}", HS_MARGIN),
    HS_FIGURE("lowest charge", "{tank_charge_min:%}"),
    HS_FIGURE("margin to throttling", "{gpu_margin_K}", HS_MARGIN),
    VERDICT_COLUMN(""));
// clang-format on

/* Returns the overheads, each with its `name` and its energy by month, for a chart. */
static json_t *add_end_uses(hs_sheet *sheet, json_t *facts) {
    json_auto_t *uses = json_array();
    json_t *overheads = json_array();
    double largest_kWh = 0;
    for (size_t i = 0; i < HS_COUNT_OF(END_USES); i++) {
        const double kWh = hs_fact_number(facts, END_USES[i].key);
        const bool is_total = i + 1 == HS_COUNT_OF(END_USES);
        const bool is_overhead = i >= 2 && !is_total && kWh > 0;
        json_t *use = json_pack("{ss s[] sb}", "name", END_USES[i].name, "months_J", "is_total", is_total);
        HS_EACH_FACT (month, hs_fact(facts, "months")) {
            (void)json_array_append_new(hs_fact(use, "months_J"),
                                        hs_json_number(3.6e6 * hs_fact_number(month, END_USES[i].key)));
        }
        hs_json_set_number(use, "energy_kWh", kWh);
        hs_json_set_number(use, "mean_kW", kWh * 3600 / hs_fact_number(facts, "simulated_s"));
        hs_json_set_number(use, "part_of_pue", kWh / hs_fact_number(facts, "it_energy_kWh"));
        largest_kWh = fmax(largest_kWh, is_overhead ? kWh : 0);
        (void)json_array_append(overheads, is_overhead ? use : NULL);
        (void)json_array_append_new(kWh > 0 || is_total ? uses : NULL, use);
    }
    HS_EACH_FACT (use, overheads) {
        hs_json_set_number(use, "bar", hs_fact_number(use, "energy_kWh") / largest_kWh);
    }
    hs_sheet_section(sheet, "Energy", NULL, "End uses");
    hs_sheet_table(sheet, NULL, uses, end_use_table);
    return overheads;
}

static void add_months(hs_sheet *sheet, json_t *facts, json_t *overheads) {
    json_auto_t *months = json_copy(hs_fact(facts, "months"));
    HS_EACH_FACT (month, months) {
        hs_json_set_text(month, "name", hs_month_name(hs_fact_number(month, "month")));
    }
    hs_sheet_section(sheet, "Months", NULL, "Months");
    hs_json_set(hs_sheet_drawing(sheet, "Months"), "overheads", overheads);
    json_t *whole = json_copy(facts);
    hs_json_set(whole, "is_total", json_true());
    (void)json_array_append_new(sheet->medium.for_page && json_array_size(months) > 1 ? months : NULL, whole);
    hs_sheet_table(sheet, NULL, months, month_table);
}

static json_t *mark_judged(json_t *items) {
    HS_EACH_FACT (item, items) {
        hs_json_set(item, "judged", json_boolean(!hs_fact_is(item, "verdict", "none")));
    }
    return items;
}

static void add_levers(hs_sheet *sheet, json_t *levers) {
    hs_sheet_section(sheet, "Levers", NULL, "Levers, by the energy that they save for the same work");

    if (hs_sheet_table(sheet, NULL, mark_judged(levers), lever_table) == NULL) {
        hs_sheet_say(sheet, HS_SENTENCE, 0, NULL, "  None applies to this scenario.");
        return;
    }
    hs_sheet_say(sheet, HS_SENTENCE, HS_AS_UNSURE | HS_WRAP, NULL,
                 "  Each is the same year with one change and no faults, so a lever that passes may still "
                 "lose a ride-through; "
                 "make the change, and `run` it. A warmer supply takes its loop's limit up with it.");
}

static void say_worst_start(hs_sheet *sheet, const json_t *rides) {
    hs_sheet_say(sheet, HS_SENTENCE, 0, rides, "  The worst of {starts} starts is {worst.start:date}.");
    if (!hs_fact_is(rides, "worst.verdict", "none")) {
        const unsigned tone = hs_look_of(hs_fact_text(rides, "worst.verdict"))->tone;
        hs_sheet_add(sheet, tone, rides, " [{failed?}|None] failed.");
    }
    hs_sheet_add(sheet, HS_AS_UNSURE, rides, " {inconclusive?} had not settled by the end.");
}

static void add_ride_banner(hs_sheet *sheet, json_t *rides) {
    const hs_outcome_look *look = hs_look_of(hs_fact_text(rides, "worst.verdict"));
    hs_sheet_block(sheet, HS_GAP);
    hs_sheet_say(sheet, HS_BANNER, look->tone, NULL,
                 sheet->medium.for_page ? look->sign
                 : look->tone != 0      ? look->headline
                                        : "No verdict");
    hs_sheet_add(sheet, 0, NULL, sheet->medium.for_page ? " Ride-through" : " on ride-through");
    json_auto_t *item = json_copy(rides);
    hs_json_set(item, "judged", json_boolean(look->tone != 0));
    hs_sheet_say(
        sheet, NULL, 0, item,
        "The worst of {starts} starts is {worst.start:date}. "
        "[{judged:if}[{failed?}|None] failed.|The scenario's events have no requirement to meet.]"
        "[ {inconclusive?} had not settled by the end.][ The worst has {worst.margin_s?} to spare.]");
}

/* Of many starts, the worst; and on a page the next few by the first margin that any of them has. */
static void add_starts(hs_sheet *sheet, json_t *starts, const json_t *rides) {
    static const struct {
        const char *key, *column, *unit, *title;
    } measures[] = {{"margin_s", "start_margin_time", "s", "Time to spare"},
                    {"margin_K", "start_margin_temperature", "K", "Supply margin"},
                    {"gpu_margin_K", "start_gpu_margin", "K", "Margin to throttling"}};
    size_t by = 0;
    while (by + 1 < HS_COUNT_OF(measures) && hs_fact_least(starts, measures[by].key) == NULL) {
        by++;
    }
    HS_EACH_FACT (start, starts) { /* among equals, the hottest is hardest */
        const double margin = hs_fact_number(start, measures[by].key);
        hs_json_set_number(start, "ease", margin - 1e-9 * hs_fact_number(start, "dry_bulb_C"));
    }
    json_auto_t *hardest = json_array();
    json_t *next = hs_fact_find(starts, "start", hs_fact_text(rides, "worst.start"));
    while (next != NULL && json_array_size(hardest) < (sheet->medium.for_page ? HARDEST_STARTS : 1) &&
           json_array_size(starts) > MOST_STARTS_LISTED &&
           json_array_append_new(hardest, json_copy(next)) == 0) {
        (void)json_object_clear(next);
        next = hs_fact_least(starts, "ease");
    }
    const bool some = json_array_size(hardest) > 0;
    hs_sheet_section(sheet, "Ride-through", NULL, "Ride-through");
    say_worst_start(sheet, rides);
    (void)json_object_update_new(hs_sheet_drawing(sheet, "Starts"),
                                 json_pack("{ss ss ss}", "key", measures[by].column, "unit",
                                           measures[by].unit, "title", measures[by].title));
    hs_sheet_table(sheet, some && sheet->medium.for_page ? "The hardest starts" : NULL,
                   mark_judged(some ? hardest : starts), start_table);
}

/* A ride-through that fails comes before the year's own verdict. */
static void add_verdicts(hs_sheet *sheet, json_t *facts, json_t *rides) {
    const bool failed = hs_fact_number(rides, "failed") > 0;
    if (failed) {
        add_ride_banner(sheet, rides);
    }
    if (!hs_fact_is(facts, "verdict", "none")) {
        hs_sheet_block(sheet, HS_GAP);
        hs_describe_verdict(sheet, facts, rides != NULL ? "Normal running" : NULL,
                            "Without faults, every requirement is met throughout.");
        hs_sheet_say(sheet, NULL, HS_TERMINAL_ONLY | HS_AS_FAINT, NULL,
                     rides != NULL ? "That is of normal running, without faults." : NULL);
    }
    if (rides != NULL && !failed) {
        add_ride_banner(sheet, rides);
    }
    if (hs_fact_is(rides != NULL ? hs_fact(rides, "worst") : facts, "verdict", "pass")) {
        hs_describe_untried(sheet, facts, NULL, "`run` does that, from any `site.start`");
    }
}

void hs_describe_year(hs_sheet *sheet, json_t *facts) {
    json_t *rides = json_is_object(hs_fact(facts, "ride_through")) ? hs_fact(facts, "ride_through") : NULL;
    hs_json_set_number(facts, "hours", hs_fact_number(facts, "simulated_s") / 3600);
    const char *weather = "{hours:hours} without faults, in the weather of [{weather.place}|{weather.file}]";
    sheet->medium.energy_MWh = hs_fact_number(facts, "facility_energy_kWh") >= 1e6;
    hs_json_set_number(facts, "other_cost",
                       hs_fact_number(facts, "cost") - hs_fact_number(facts, "energy_cost"));
    hs_describe_opening(sheet, facts, weather);
    hs_sheet_say(sheet, HS_SENTENCE, HS_TERMINAL_ONLY | HS_AS_FAINT, facts, weather);
    add_verdicts(sheet, facts, rides);
    hs_sheet_block(sheet, HS_GAP);
    hs_sheet_list(sheet, facts, headlines);
    HS_EACH_FACT (job, hs_fact(facts, "jobs")) {
        hs_sheet_list(sheet, job, job_figures);
    }
    hs_sheet_list(sheet, facts, costs);
    hs_describe_warnings(sheet, facts);
    add_months(sheet, facts, add_end_uses(sheet, facts));
    hs_sheet_table(sheet, "Loops", hs_fact(facts, "loops"), loop_table);
    hs_sheet_drawn_section(sheet, "Hours", "Hour by hour");
    if (json_is_array(hs_fact(facts, "levers"))) {
        add_levers(sheet, hs_fact(facts, "levers"));
    }
    if (rides != NULL) {
        add_starts(sheet, hs_fact(facts, "starts"), rides);
    }
    hs_describe_ending(sheet, facts);
}
