#include "present/terminal/year_summary.h"

#include "base/calendar.h"
#include "present/terminal/grid.h"
#include "present/terminal/record_table.h"

enum { MOST_RIDES_LISTED = 12 };

#define SHOW(quantity, value) hs_show(HS_##quantity, value, terminal->units).text

static hs_shown show_money(double amount) {
    hs_shown shown;
    hs_text text = hs_text_in(shown.text, sizeof shown.text);
    hs_text_add(&text, "%s%s", amount <= -0.5 ? "-" : "",
                isnan(amount) ? "" : hs_show_count(fabs(amount)).text);
    return shown;
}

static hs_shown show_hours(double time_s) {
    hs_shown shown;
    hs_text text = hs_text_in(shown.text, sizeof shown.text);
    if (time_s > 0 && time_s < 10 * HS_HOUR_S) {
        hs_text_add(&text, "%.2g h", time_s / HS_HOUR_S);
    } else {
        hs_text_add(&text, "%s h", hs_show_count(time_s / HS_HOUR_S).text);
    }
    return shown;
}

/* The figures of a column are compared by eye, so they share one unit. */
static hs_shown show_in(double number, const char *unit) {
    hs_shown shown;
    hs_text text = hs_text_in(shown.text, sizeof shown.text);
    if (fabs(number) < 99.95) {
        hs_text_add(&text, "%.*f %s", fabs(number) < 1 && number != 0 ? 2 : 1, number, unit);
    } else {
        hs_text_add(&text, "%s%s %s", number < 0 ? "-" : "", hs_show_count(fabs(number)).text, unit);
    }
    return shown;
}

static hs_shown show_energy(double energy_J, double facility_J) {
    const double kWh = energy_J / HS_KWH_J;
    return facility_J < 1e6 * HS_KWH_J ? show_in(kWh, "kWh") : show_in(kWh / 1e3, "MWh");
}

static hs_shown show_power(double power_W) {
    return show_in(power_W / 1e3, "kW");
}

static void add_value(hs_grid *grid, const hs_terminal *terminal, hs_quantity quantity, double value) {
    hs_grid_cell(grid, HS_NORMAL, "%s", isnan(value) ? "-" : hs_show(quantity, value, terminal->units).text);
}

static void add_verdict(hs_grid *grid, hs_verdict verdict) {
    hs_grid_cell(grid, verdict == HS_VERDICT_PASS ? HS_GOOD : HS_BAD, "%s",
                 verdict == HS_VERDICT_NONE ? "" : hs_verdict_name(verdict));
}

static void print_opening(const hs_terminal *terminal, const hs_year *year) {
    const hs_model *model = hs_simulation_model(year->simulation);
    const char *place = model->site.weather->place;
    if (model->scenario->title != NULL) {
        hs_terminal_line(terminal, HS_STRONG, "%s", model->scenario->title);
    }
    hs_terminal_line(terminal, HS_FAINT, "%s without faults, in the weather of %s",
                     show_hours(year->summary.simulated_s).text,
                     place[0] != '\0' ? place : model->site.spec->weather);
    if (year->summary.verdict != HS_VERDICT_NONE) {
        const bool failed = year->summary.verdict == HS_VERDICT_FAIL;
        hs_terminal_break(terminal);
        hs_terminal_line(terminal, failed ? HS_BAD : HS_GOOD, "%s", failed ? "FAIL" : "PASS");
    }
    for (size_t i = 0; i < year->summary.reasons.count; i++) {
        hs_terminal_put(terminal, HS_NORMAL, "  ");
        hs_terminal_wrap(terminal, HS_NORMAL, 2, year->summary.reasons.lines[i]);
    }
}

static void add_ratio(hs_grid *grid, const char *name, double value, const char *meaning) {
    if (!isnan(value)) {
        hs_grid_cell(grid, HS_NORMAL, "%s", name);
        hs_grid_cell(grid, HS_STRONG, "%.3f", value);
        hs_grid_cell(grid, HS_FAINT, "%s", meaning);
    }
}

static void add_figure(hs_grid *grid, bool applies, const char *name, const char *value,
                       const char *meaning) {
    if (applies) {
        hs_grid_cell(grid, HS_NORMAL, "%s", name);
        hs_grid_cell(grid, HS_NORMAL, "%s", value);
        hs_grid_cell(grid, HS_FAINT, "%s", meaning);
    }
}

static void print_figures(const hs_terminal *terminal, const hs_year *year) {
    const hs_summary *summary = &year->summary;
    hs_grid grid = {.align = "lrl"};
    add_ratio(&grid, "PUE", year->pue, "facility energy over IT energy");
    add_ratio(&grid, "ERE", year->exported_J > 0 ? year->ere : NAN, "the same, less exported heat");
    add_ratio(&grid, "ITUE", year->itue, "IT energy over the GPUs' energy");
    add_ratio(&grid, "TUE", year->tue, "facility energy over the GPUs' energy");
    add_ratio(&grid, "WUE", year->wue_L_kWh, "litres for each kWh of IT energy");
    add_figure(&grid, year->water_m3 > 0, "Water", SHOW(VOLUME, year->water_m3), "evaporation and blowdown");
    add_figure(&grid, year->exported_J > 0, "Exported heat", SHOW(ENERGY, year->exported_J), "");
    add_figure(&grid, true, "Peak demand", SHOW(POWER, year->peak_demand_W), "in the highest hour");
    add_figure(&grid, !isnan(summary->gpu_peak_C), "Hottest die", SHOW(TEMPERATURE, summary->gpu_peak_C),
               "at any time");
    add_figure(&grid, summary->gpu_margin_K > 0, "GPU margin", SHOW(DIFFERENCE, summary->gpu_margin_K),
               "the closest that one came to throttling");
    add_figure(&grid, summary->gpus_throttled > 0, "GPUs throttled",
               hs_show_count(summary->gpus_throttled).text, "at some time");
    for (size_t i = 0; i < summary->job_count; i++) {
        const double per_step_J = hs_year_energy_per_step_J(year, i);
        add_figure(&grid, !isnan(per_step_J), summary->jobs[i].name, SHOW(ENERGY, per_step_J),
                   "of facility energy for each step");
    }
    add_figure(&grid, !isnan(year->cost), "Cost", show_money(year->cost).text, "in the tariff's currency");
    add_figure(&grid, year->energy_cost < year->cost, "  of energy", show_money(year->energy_cost).text, "");
    add_figure(&grid, year->demand_cost > 0, "  of demand", show_money(year->demand_cost).text, "");
    add_figure(&grid, year->water_cost > 0, "  of water", show_money(year->water_cost).text, "");
    hs_terminal_break(terminal);
    hs_grid_flush(&grid, terminal);
}

static void add_use(hs_grid *grid, const hs_summary *summary, hs_style style, const char *name,
                    double energy_J) {
    hs_grid_cell(grid, style, "%s", name);
    hs_grid_cell(grid, style, "%s", show_energy(energy_J, summary->facility_energy_J).text);
    hs_grid_cell(grid, style, "%s", show_power(energy_J / summary->simulated_s).text);
    hs_grid_cell(grid, style, summary->it_energy_J > 0 ? "%.4f" : "-", energy_J / summary->it_energy_J);
}

static void print_end_uses(const hs_terminal *terminal, const hs_summary *summary) {
    static const char *const names[HS_END_USES] = {
        "GPUs",     "Other IT",  "CDU pumps",  "Loop pumps",          "Outdoor fans",
        "Chillers", "Room fans", "UPS losses", "Distribution losses", "Fixed and other loads"};
    hs_grid grid = {.align = "lrrr"};
    HS_GRID_HEADINGS(&grid, "", "energy", "mean", "part of PUE");
    for (hs_end_use use = 0; use < HS_END_USES; use++) {
        if (summary->energy_J[use] > 0) {
            add_use(&grid, summary, HS_NORMAL, names[use], summary->energy_J[use]);
        }
    }
    add_use(&grid, summary, HS_STRONG, "Facility", summary->facility_energy_J);
    hs_terminal_heading(terminal, "End uses");
    hs_grid_flush(&grid, terminal);
}

static void print_months(const hs_terminal *terminal, const hs_year *year) {
    static const char *const names[HS_MONTHS] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                                 "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    const bool wet = year->water_m3 > 0;
    const bool chilled = year->summary.energy_J[HS_USE_CHILLERS] > 0;
    const bool fanned = year->summary.energy_J[HS_USE_OUTDOOR_FANS] > 0;
    const double whole_J = year->summary.facility_energy_J;
    hs_grid grid = {.align = "lrrrrrrr"};
    HS_GRID_HEADINGS(&grid, "", "PUE", "facility", chilled ? "chillers" : "", fanned ? "outdoor fans" : "",
                     "peak", wet ? "water" : "", isnan(year->cost) ? "" : "cost");
    for (size_t i = 0; i < HS_MONTHS; i++) {
        const hs_year_month *month = &year->months[i];
        if (month->length_s > 0) {
            hs_grid_cell(&grid, HS_NORMAL, "%s", names[i]);
            hs_grid_cell(&grid, HS_NORMAL, isnan(month->pue) ? "-" : "%.3f", month->pue);
            HS_GRID_ROW(&grid, show_energy(month->facility_J, whole_J).text,
                        chilled ? show_energy(month->energy_J[HS_USE_CHILLERS], whole_J).text : "",
                        fanned ? show_energy(month->energy_J[HS_USE_OUTDOOR_FANS], whole_J).text : "",
                        show_power(month->peak_demand_W).text, wet ? SHOW(VOLUME, month->water_m3) : "",
                        show_money(month->cost).text);
        }
    }
    hs_terminal_heading(terminal, "Months");
    hs_grid_flush(&grid, terminal);
}

static void print_loops(const hs_terminal *terminal, const hs_summary *summary) {
    hs_grid grid = {.align = "lrrrrr"};
    HS_GRID_HEADINGS(&grid, "", "free cooling", "chillers", "starts", "supply peak", "over limit");
    for (size_t i = 0; i < summary->loop_count; i++) {
        const hs_loop_summary *loop = &summary->loops[i];
        HS_GRID_ROW(&grid, loop->name, show_hours(loop->free_cooling_s).text,
                    show_hours(loop->chiller_s).text, hs_show_count((double)loop->chiller_starts).text,
                    SHOW(TEMPERATURE, loop->supply_peak_C),
                    isnan(loop->limit_C) ? "-" : show_hours(loop->over_limit_s).text);
    }
    hs_terminal_heading(terminal, "Loops");
    hs_grid_flush(&grid, terminal);
}

void hs_print_year(const hs_terminal *terminal, const hs_year *year) {
    print_opening(terminal, year);
    print_figures(terminal, year);
    print_end_uses(terminal, &year->summary);
    print_months(terminal, year);
    if (year->summary.loop_count > 0) {
        print_loops(terminal, &year->summary);
    }
}

void hs_print_levers(const hs_terminal *terminal, const hs_levers *levers, const hs_year *year) {
    hs_terminal_heading(terminal, "Levers, by the energy that they save for the same work");
    if (levers->count == 0) {
        hs_terminal_line(terminal, HS_NORMAL, "  None applies to this scenario.");
        return;
    }
    hs_grid grid = {.align = "lrrrrrrl"};
    HS_GRID_HEADINGS(&grid, "", "saves", "share", "PUE", "work", "hottest die",
                     isnan(levers->levers[0].saved_cost) ? "" : "cost saved");
    for (const hs_lever *lever = levers->levers; lever < levers->levers + levers->count; lever++) {
        hs_grid_cell(&grid, HS_NORMAL, "%s", lever->change);
        hs_grid_cell(&grid, HS_NORMAL, "%s",
                     show_energy(lever->saved_J, year->summary.facility_energy_J).text);
        hs_grid_cell(&grid, HS_NORMAL, "%.2f %%", 100 * lever->saved_share);
        hs_grid_cell(&grid, HS_NORMAL, "%.3f", lever->pue);
        hs_grid_cell(&grid, HS_NORMAL, "%.1f %%", 100 * lever->work_share);
        add_value(&grid, terminal, HS_TEMPERATURE, lever->gpu_peak_C);
        hs_grid_cell(&grid, HS_NORMAL, "%s", show_money(lever->saved_cost).text);
        add_verdict(&grid, lever->verdict);
    }
    hs_grid_flush(&grid, terminal);
}

static void add_ride(hs_grid *grid, const hs_terminal *terminal, const hs_ride *ride, const hs_year *year) {
    hs_grid_cell(grid, HS_NORMAL, "%s", ride->start.text);
    add_value(grid, terminal, HS_TEMPERATURE, ride->air.dry_bulb_C);
    add_value(grid, terminal, HS_TEMPERATURE, ride->air.wet_bulb_C);
    hs_grid_cell(grid, HS_NORMAL, "%s", ride->loop != HS_NONE ? year->summary.loops[ride->loop].name : "-");
    add_value(grid, terminal, HS_DURATION, ride->margin_s);
    add_value(grid, terminal, HS_DIFFERENCE, ride->margin_K);
    hs_grid_cell(grid, HS_NORMAL, isnan(ride->tank_charge_min) ? "-" : "%.1f %%",
                 100 * ride->tank_charge_min);
    add_verdict(grid, ride->verdict);
}

void hs_print_rides(const hs_terminal *terminal, const hs_rides *rides, const hs_year *year) {
    const hs_ride *worst = &rides->rides[rides->worst];
    hs_terminal_heading(terminal, "Ride-through");
    hs_terminal_put(terminal, HS_NORMAL, "  The worst of %s starts is %s.",
                    hs_show_count((double)rides->count).text, worst->start.text);
    if (worst->verdict != HS_VERDICT_NONE) {
        hs_terminal_put(terminal, rides->failed > 0 ? HS_BAD : HS_GOOD, " %s failed.",
                        rides->failed > 0 ? hs_show_count((double)rides->failed).text : "None");
    }
    if (rides->inconclusive > 0) {
        hs_terminal_put(terminal, HS_CAUTION, " %s had not settled by the end.",
                        hs_show_count((double)rides->inconclusive).text);
    }
    hs_terminal_break(terminal);
    hs_grid grid = {.align = "lrrlrrrl"};
    HS_GRID_HEADINGS(&grid, "", "dry-bulb", "wet-bulb", "limited by", "time to spare", "margin",
                     "lowest charge");
    for (const hs_ride *ride = rides->rides; ride < rides->rides + rides->count; ride++) {
        if (ride == worst || rides->count <= MOST_RIDES_LISTED) {
            add_ride(&grid, terminal, ride, year);
        }
    }
    hs_grid_flush(&grid, terminal);
}
