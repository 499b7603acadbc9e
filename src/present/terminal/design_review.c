#include "present/terminal/design_review.h"

#include "base/numeric.h"
#include "present/terminal/grid.h"
#include "present/terminal/layout.h"

enum { WIDEST = 100, LONGEST_CELL = 1024, MARGINS = 4 };

// clang-format off
HS_FIGURES(pod_heat_table, HS_NAME_COLUMN,
    HS_FIGURE("pods", "{count}"),
    HS_FIGURE("IT power", "{it_power_kW}"),
    HS_FIGURE("through CDUs", "{heat_kW}"),
    HS_FIGURE("supply", "{supply_C}"),
    HS_FIGURE("return", "{return_C}"),
    HS_FIGURE("hottest die", "{gpu_peak_C}"));
HS_FIGURES(pod_flow_table, HS_NAME_COLUMN,
    HS_FIGURE("flow", "{flow_L_min}"),
    HS_FIGURE("across racks", "{pressure_kPa}"),
    HS_FIGURE("pump speed", "{pump_speed:%}"),
    HS_FIGURE("pump power", "{pump_power_kW}"),
    HS_FIGURE("valve", "{valve_opening:%}"));
HS_FIGURES(cdu_table, HS_NAME_COLUMN,
    HS_FIGURE("on a header", "{cdus}"),
    HS_FIGURE("standby pumps", "{standby_pumps}"),
    HS_FIGURE("approach", "{approach_K}"),
    HS_FIGURE("least possible", "{least_approach_K}"),
    HS_FIGURE("with a CDU lost", "{least_approach_one_lost_K}"));
HS_FIGURES(rating_table,
    HS_FIGURE("", "{path}", HS_LEFT),
    HS_FIGURE("rated", "{capacity_kW}"),
    HS_FIGURE("fitted", "{fitted_capacity_kW}"),
    HS_FIGURE("misfit", "{misfit:%}"));
HS_FIGURES(loop_table, HS_NAME_COLUMN,
    HS_FIGURE("heat", "{heat_kW}"),
    HS_FIGURE("flow", "{flow_L_min}"),
    HS_FIGURE("supply", "{supply_C}"),
    HS_FIGURE("return", "{return_C}"),
    HS_FIGURE("exported", "{exported_heat_kW}", HS_NONZERO),
    HS_FIGURE("free cooling", "{free_cooling_kW}", HS_NONZERO),
    HS_FIGURE("chillers", "{chiller_cooling_kW}", HS_NONZERO),
    HS_FIGURE("running", "{chillers_running}"));
HS_FIGURES(redundancy_table, HS_NAME_COLUMN,
    HS_FIGURE("pumps", "{pumps:.0f}, [N+{standby_pumps?:.0f}|not N+1]", HS_LEFT, .caution = "{no_spare_pump:if}"),
    HS_FIGURE("chillers", "{chillers?:.0f}, [N+{spare_chillers?:.0f}|not N+1]|none", HS_LEFT,
              .caution = "{no_spare_chiller:if}"),
    HS_FIGURE("coolers", "{spare_coolers?:if}N+{spare_coolers:.0f}|{no_spare_cooler:if}not N+1", HS_LEFT,
              .caution = "{no_spare_cooler:if}"),
    HS_FIGURE("in all", "{n_plus_1:if}N+1|not N+1", HS_LEFT, .caution = "{not_n_plus_1:if}"));
HS_FIGURES(duty_table, HS_NAME_COLUMN,
    HS_FIGURE("ASHRAE class", "{ashrae_class}|-", HS_LEFT),
    HS_FIGURE("design load", "{design_load_kW:cooling}"),
    HS_FIGURE("pump heat", "{pump_heat_kW}"),
    HS_FIGURE("chillers' capacity",
              "{chillers?:if}{chiller_capacity_kW:cooling}[{spare_chillers:if}|, under the load]", HS_LEFT));
HS_FIGURES(tank_table, HS_NAME_COLUMN,
    HS_FIGURE("volume", "{tank_volume_m3}"),
    HS_FIGURE("hand formula", "{hand_volume_m3}"),
    HS_FIGURE("to bridge", "{hand_time_s}"),
    HS_FIGURE("inlet Froude number", "{tank_froude}"));
// clang-format on

static void describe(hs_sheet *sheet, json_t *facts) {
    hs_sheet_say(sheet, HS_TITLE, HS_AS_STRONG | HS_WRAP, facts, "{title}");
    hs_sheet_say(sheet, HS_GAP, 0, facts, "{title:if}");
    hs_sheet_say(sheet, HS_BANNER, hs_fact_holds(facts, "possible") ? HS_AS_GOOD : HS_AS_BAD, facts,
                 "{possible:if}VALID|IMPOSSIBLE DESIGN");
    hs_sheet_rows(sheet, 0, hs_fact(facts, "design_faults"));
    hs_sheet_say(
        sheet, HS_SENTENCE, 0, facts,
        "  At the steady start: [{gpus?:#GPU}, ]{it_power_kW} of IT power, {facility_power_kW} in all.");
    hs_sheet_table(sheet, "Heat of each pod", hs_fact(facts, "pods"), pod_heat_table);
    hs_sheet_table(sheet, "Flow of each pod", hs_fact(facts, "pods"), pod_flow_table);
    hs_sheet_table(sheet, "CDUs of each pod", hs_fact(facts, "pods"), cdu_table);
    hs_sheet_table(sheet, "Rating points", hs_fact(facts, "ratings"), rating_table);
    hs_sheet_table(sheet, "Heat and flow of each loop", hs_fact(facts, "loops"), loop_table);
    hs_sheet_table(sheet, "Class and duty", hs_fact(facts, "loops"), duty_table);
    hs_sheet_table(sheet, "Redundancy, with the pumps' heat", hs_fact(facts, "loops"), redundancy_table);
    json_auto_t *with_tanks = hs_facts_above_zero(hs_fact(facts, "loops"), "tank_volume_m3");
    hs_sheet_table(sheet, "Tanks", with_tanks, tank_table);
}

static void add_value(const hs_terminal *terminal, hs_setting setting, hs_text *text) {
    char buffer[LONGEST_CELL];
    hs_text quoted = hs_text_in(buffer, sizeof buffer);
    hs_setting_write(setting, false, terminal->units, &quoted);
    for (const char *at = buffer; *at != '\0'; at++) {
        hs_text_add(text, "%.*s", *at != '"', at);
    }
    if (!isnan(hs_setting_typical(setting))) {
        hs_text_add(text, " (%s)",
                    hs_show(setting.parameter->quantity, hs_setting_typical(setting), terminal->units).text);
    }
}

static const char *const headings[] = {
    "Auto-sized",       "Assumed",
    "Derived",          "From published figures",
    "Neutral defaults", "Best case, where real plant typically has what is in brackets"};

static size_t heading_of(hs_setting setting) {
    static const size_t by_basis[] = {
        [HS_ASSUMED] = 1, [HS_DERIVED] = 2, [HS_PUBLISHED] = 3, [HS_NEUTRAL] = 4};
    if (!isnan(hs_setting_typical(setting))) {
        return HS_COUNT_OF(headings) - 1;
    }
    return hs_setting_is_auto_sized(setting) ? 0 : by_basis[hs_setting_origin(setting)->basis];
}

static bool next_under(const hs_model *model, hs_assumption_scope scope, size_t heading,
                       hs_setting *setting) {
    while (hs_assumption_next(model, scope, setting)) {
        if (heading_of(*setting) == heading) {
            return true;
        }
    }
    return false;
}

/* A line for each setting, with where its value came from. */
static void list_in_full(const hs_terminal *terminal, const hs_model *model, size_t heading, hs_grid *grid) {
    for (hs_setting setting = {0}; next_under(model, HS_ALL_ASSUMPTIONS, heading, &setting);) {
        const hs_origin *origin = hs_setting_origin(setting);
        char buffer[LONGEST_CELL];
        hs_text text = hs_text_in(buffer, sizeof buffer);
        add_value(terminal, setting, &text);
        if (origin->source == HS_FROM_PRESET) {
            hs_text_add(&text, "  (preset %s)", origin->file);
        } else if (setting.parameter->automatic != NULL) {
            hs_text_add(&text, "  (%s)", setting.parameter->automatic);
        }
        HS_GRID_ROW(grid, hs_setting_path(setting).text, buffer);
    }
}

/* A group's settings run on after its path, and a line never breaks inside one of them. */
static void list_briefly(const hs_terminal *terminal, const hs_model *model, size_t heading, hs_grid *grid) {
    size_t path_width = 0;
    for (hs_setting setting = {0}; hs_assumption_next(model, HS_ASSUMPTIONS_THAT_MATTER, &setting);) {
        const size_t width = hs_terminal_width(hs_group_path(setting.group).text);
        path_width = width > path_width ? width : path_width;
    }
    char line_buffer[LONGEST_CELL];
    hs_text line = hs_text_in(line_buffer, sizeof line_buffer);
    const hs_group *group = NULL;
    for (hs_setting setting = {0}; next_under(model, HS_ASSUMPTIONS_THAT_MATTER, heading, &setting);) {
        char buffer[LONGEST_CELL];
        hs_text item = hs_text_in(buffer, sizeof buffer);
        hs_text_add(&item, "%s ", setting.parameter->key);
        add_value(terminal, setting, &item);
        const bool same_group = setting.group == group;
        if (same_group && MARGINS + path_width + line.length + item.length + 3 <= terminal->columns) {
            hs_text_add(&line, "; %s", buffer);
            continue;
        }
        if (group != NULL) {
            hs_grid_cell(grid, HS_NORMAL, "%s%s", line_buffer, same_group ? ";" : "");
        }
        group = setting.group;
        hs_grid_cell(grid, HS_NORMAL, "%-*s", (int)path_width, same_group ? "" : hs_group_path(group).text);
        line = hs_text_in(line_buffer, sizeof line_buffer);
        hs_text_add(&line, "%s", buffer);
    }
    if (group != NULL) {
        hs_grid_cell(grid, HS_NORMAL, "%s", line_buffer);
    }
}

static void print_assumptions(const hs_terminal *terminal, const hs_model *model, hs_assumption_scope scope) {
    for (size_t i = 0; i < HS_COUNT_OF(headings); i++) {
        hs_grid grid = {.align = "ll"};
        (scope == HS_ALL_ASSUMPTIONS ? list_in_full : list_briefly)(terminal, model, i, &grid);
        if (grid.cell_count > 0) {
            hs_terminal_heading(terminal, headings[i]);
        }
        hs_grid_flush(&grid, terminal);
    }
    if (scope != HS_ALL_ASSUMPTIONS) {
        hs_terminal_break(terminal);
        hs_terminal_line(terminal, HS_FAINT,
                         "--all lists every value that you did not give, and how it was found.");
    }
}

void hs_print_design_review(const hs_terminal *terminal, const hs_check_result *check,
                            hs_assumption_scope scope) {
    const hs_design_review *review = &check->review;
    hs_terminal page = *terminal;
    page.columns = hs_min_size(page.columns, WIDEST);
    json_auto_t *json = json_deep_copy(check->outcome.json);
    for (const hs_loop_review *loop = review->loops; loop < review->loops + review->loop_count; loop++) {
        json_t *item = json_object_get(hs_fact(json, loop->is_plant ? "plants" : "loops"), loop->name);
        hs_json_set_number(item, "pumps", loop->duty_pumps + loop->standby_pumps);
        hs_json_set(item, "no_spare_pump", json_boolean(loop->standby_pumps < 1));
        hs_json_set(item, "no_spare_chiller", json_boolean(loop->chillers >= 1 && loop->spare_chillers < 1));
        hs_json_set(item, "no_spare_cooler", json_boolean(loop->spare_coolers < 1));
        hs_json_set(item, "not_n_plus_1", json_boolean(!loop->n_plus_1));
    }
    hs_print_sheet(&page, describe, review->model->scenario->title, json);
    print_assumptions(&page, review->model, scope);
}
