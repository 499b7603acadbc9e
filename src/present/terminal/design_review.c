#include "present/terminal/design_review.h"

#include "present/terminal/grid.h"
#include "present/terminal/record_table.h"

enum { WIDEST = 100, LONGEST_CELL = 1024, MARGINS = 4 };

#define SHOW(quantity, value) hs_show(HS_##quantity, value, terminal->units).text

// clang-format off
#define RECORD hs_pod_review
HS_RECORD_TABLE(pod_heat_table, "Heat of each pod",
    HS_RECORD_COLUMN("pods", count, PLAIN, COUNT),
    HS_RECORD_COLUMN("IT power", it_W, POWER, VALUE),
    HS_RECORD_COLUMN("through CDUs", heat_W, POWER, VALUE),
    HS_RECORD_COLUMN("supply", supply_C, TEMPERATURE, VALUE),
    HS_RECORD_COLUMN("return", return_C, TEMPERATURE, VALUE),
    HS_RECORD_COLUMN("hottest die", gpu_peak_C, TEMPERATURE, VALUE));
HS_RECORD_TABLE(pod_flow_table, "Flow of each pod",
    HS_RECORD_COLUMN("flow", flow_m3_s, FLOW, VALUE),
    HS_RECORD_COLUMN("across racks", pressure_Pa, PRESSURE, VALUE),
    HS_RECORD_COLUMN("pump speed", pump_speed, FRACTION, VALUE),
    HS_RECORD_COLUMN("pump power", pump_W, POWER, VALUE),
    HS_RECORD_COLUMN("valve", valve_opening, FRACTION, VALUE));
HS_RECORD_TABLE(cdu_table, "CDUs of each pod",
    HS_RECORD_COLUMN("on a header", cdus, PLAIN, COUNT),
    HS_RECORD_COLUMN("standby pumps", standby_pumps, PLAIN, COUNT),
    HS_RECORD_COLUMN("approach", approach_K, DIFFERENCE, VALUE),
    HS_RECORD_COLUMN("least possible", least_approach_K, DIFFERENCE, VALUE),
    HS_RECORD_COLUMN("with a CDU lost", least_approach_one_lost_K, DIFFERENCE, VALUE));
#undef RECORD

#define RECORD hs_rating_review
HS_RECORD_TABLE(rating_table, "CDU rating points",
    HS_RECORD_COLUMN("rated", capacity_W, POWER, VALUE),
    HS_RECORD_COLUMN("fitted", fitted_W, POWER, VALUE),
    HS_RECORD_COLUMN("misfit", misfit, FRACTION, VALUE));
#undef RECORD

#define RECORD hs_loop_review
HS_RECORD_TABLE(loop_table, "Heat and flow of each loop",
    HS_RECORD_COLUMN("heat", heat_W, POWER, VALUE),
    HS_RECORD_COLUMN("flow", flow_m3_s, FLOW, VALUE),
    HS_RECORD_COLUMN("supply", supply_C, TEMPERATURE, VALUE),
    HS_RECORD_COLUMN("return", return_C, TEMPERATURE, VALUE),
    HS_RECORD_COLUMN("exported", exported_W, POWER, NONZERO),
    HS_RECORD_COLUMN("free cooling", free_cooling_W, POWER, NONZERO),
    HS_RECORD_COLUMN("chillers", chiller_cooling_W, POWER, NONZERO),
    HS_RECORD_COLUMN("running", chillers_running, PLAIN, COUNT));
HS_RECORD_TABLE(tank_table, "Tanks",
    HS_RECORD_COLUMN("volume", tank_volume_m3, VOLUME, VALUE),
    HS_RECORD_COLUMN("hand formula", hand_volume_m3, VOLUME, VALUE),
    HS_RECORD_COLUMN("to bridge", hand_time_s, DURATION, VALUE),
    HS_RECORD_COLUMN("inlet Froude number", tank_froude, PLAIN, VALUE));
#undef RECORD
// clang-format on

static void print_finding(const hs_terminal *terminal, const hs_design_review *review) {
    if (review->faults.count == 0) {
        hs_terminal_line(terminal, HS_GOOD, "VALID");
    } else {
        hs_terminal_line(terminal, HS_BAD, "IMPOSSIBLE DESIGN");
    }
    for (size_t i = 0; i < review->faults.count; i++) {
        hs_terminal_put(terminal, HS_NORMAL, "  ");
        hs_terminal_wrap(terminal, HS_NORMAL, 2, review->faults.lines[i]);
    }
    const size_t gpus = review->model->physical[HS_OF_GPU];
    hs_terminal_put(terminal, HS_NORMAL, "  At the steady start: ");
    if (gpus > 0) {
        hs_terminal_put(terminal, HS_NORMAL, "%s GPU%s, ", hs_show_count((double)gpus).text,
                        gpus > 1 ? "s" : "");
    }
    hs_terminal_line(terminal, HS_NORMAL, "%s of IT power, %s in all.", SHOW(POWER, review->it_W),
                     SHOW(POWER, review->facility_W));
}

static void add_redundancy(hs_grid *grid, double count, double spare) {
    if (spare >= 1) {
        hs_grid_cell(grid, HS_NORMAL, "%.0f, N+%.0f", count, spare);
    } else {
        hs_grid_cell(grid, HS_CAUTION, "%.0f, not N+1", count);
    }
}

static void print_redundancy(const hs_terminal *terminal, const hs_design_review *review) {
    if (review->loop_count == 0) {
        return;
    }
    hs_grid grid = {.align = "llrlll"};
    HS_GRID_HEADINGS(&grid, "", "ASHRAE class", "design load", "pumps", "chillers", "their capacity");
    for (size_t i = 0; i < review->loop_count; i++) {
        const hs_loop_review *loop = &review->loops[i];
        hs_grid_cell(&grid, HS_NORMAL, "%s", loop->name);
        hs_grid_cell(&grid, HS_NORMAL, "%s", loop->ashrae_class != NULL ? loop->ashrae_class : "-");
        hs_grid_cell(&grid, HS_NORMAL, "%s", hs_show_cooling(loop->design_load_W, terminal->units).text);
        add_redundancy(&grid, loop->duty_pumps + loop->standby_pumps, loop->standby_pumps);
        if (loop->chillers < 1) {
            HS_GRID_ROW(&grid, "none");
            continue;
        }
        add_redundancy(&grid, loop->chillers, loop->spare_chillers);
        hs_grid_cell(&grid, HS_NORMAL, "%s%s",
                     hs_show_cooling(loop->chiller_capacity_W, terminal->units).text,
                     loop->spare_chillers < 0 ? ", under the design load" : "");
    }
    hs_terminal_heading(terminal, "Class and redundancy");
    hs_grid_flush(&grid, terminal);
}

static void add_value(const hs_terminal *terminal, hs_setting setting, hs_text *text) {
    char buffer[LONGEST_CELL];
    hs_text quoted = hs_text_in(buffer, sizeof buffer);
    hs_setting_write(setting, false, terminal->units, &quoted);
    for (const char *at = buffer; *at != '\0'; at++) {
        hs_text_add(text, "%.*s", *at != '"', at);
    }
}

static const char *const headings[] = {"Auto-sized", "Assumed", "Derived", "From published figures",
                                       "Neutral defaults"};

static size_t heading_of(hs_setting setting) {
    static const size_t by_basis[] = {
        [HS_ASSUMED] = 1, [HS_DERIVED] = 2, [HS_PUBLISHED] = 3, [HS_NEUTRAL] = 4};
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

void hs_print_design_review(const hs_terminal *terminal, const hs_design_review *review,
                            hs_assumption_scope scope) {
    hs_terminal page = *terminal;
    page.columns = hs_min_size(page.columns, WIDEST);
    if (review->model->scenario->title != NULL) {
        hs_terminal_wrap(&page, HS_STRONG, 0, review->model->scenario->title);
        hs_terminal_break(&page);
    }
    print_finding(&page, review);
    hs_record_table_print(&page, &pod_heat_table, review->pods, review->pod_count);
    hs_record_table_print(&page, &pod_flow_table, review->pods, review->pod_count);
    hs_record_table_print(&page, &cdu_table, review->pods, review->pod_count);
    hs_record_table_print(&page, &rating_table, review->ratings, review->rating_count);
    hs_record_table_print(&page, &loop_table, review->loops, review->loop_count);
    print_redundancy(&page, review);
    hs_record_table_print(&page, &tank_table, review->loops, review->loop_count);
    print_assumptions(&page, review->model, scope);
}
