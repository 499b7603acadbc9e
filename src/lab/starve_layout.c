/* The starved-plate lesson laid out for a terminal, and as a page to hand out. */
#include <string.h>

#include "base/numeric.h"
#include "lab/starve_lesson.h"
#include "present/page.h"
#include "present/terminal/grid.h"
#include "present/terminal/text_chart.h"

enum { READABLE_COLUMNS = 88 };

static void print_chart(const hs_terminal *terminal, const hs_starve_study *study) {
    double closed_form_C[HS_STARVE_ROWS];
    double engine_C[HS_STARVE_ROWS];
    for (size_t i = 0; i < study->row_count; i++) {
        closed_form_C[i] = hs_starved_die_C(&study->asked.answer, study->rows[i].time_s);
        engine_C[i] = study->rows[i].die_C;
    }
    const hs_text_curve curves[] = {{closed_form_C, "·", HS_NORMAL, "closed form, unprotected"},
                                    {engine_C, "●", HS_CAUTION, "the engine's die"}};
    const hs_text_level levels[] = {{study->asked.plate.throttle_C, "throttle"},
                                    {study->shutdown_C, "shutdown"}};
    const hs_text_chart chart = {.quantity = HS_TEMPERATURE,
                                 .low = study->asked.answer.start_C,
                                 .high = study->shutdown_C,
                                 .end_s = study->rows[study->row_count - 1].time_s,
                                 .point_count = study->row_count,
                                 .curve_count = HS_COUNT_OF(curves),
                                 .curves = curves,
                                 .level_count = HS_COUNT_OF(levels),
                                 .levels = levels};
    hs_text_chart_print(&chart, terminal);
}

static void print_rows(const hs_terminal *terminal, const json_t *rows, bool are_steps) {
    char align[HS_GRID_MOST_COLUMNS] = "lll";
    if (!are_steps) {
        memset(align + 1, 'r', json_array_size(json_array_get(rows, 0)) - 1);
    }
    hs_grid grid = {.align = align};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        for (size_t column = 0; column < json_array_size(row); column++) {
            const bool is_result = are_steps && column == 2;
            const hs_style usual = !are_steps && i == 0 ? HS_FAINT : HS_NORMAL;
            hs_grid_cell(&grid, is_result ? HS_STRONG : usual, "%s%s", is_result ? "= " : "",
                         json_string_value(json_array_get(row, column)));
        }
    }
    hs_grid_flush(&grid, terminal);
}

static bool is_a(const json_t *block, const char *kind) {
    return block != NULL && strcmp(json_string_value(json_object_get(block, "kind")), kind) == 0;
}

static void print_block(const hs_terminal *terminal, const hs_starve_study *study, const json_t *block) {
    const char *text = json_string_value(json_object_get(block, "text"));
    if (is_a(block, "chart")) {
        print_chart(terminal, study);
    } else if (text == NULL) {
        print_rows(terminal, json_object_get(block, "rows"), is_a(block, "steps"));
    } else if (is_a(block, "heading")) {
        hs_terminal_line(terminal, HS_STRONG, "%s", text);
    } else {
        const hs_style usual = is_a(block, "note") ? HS_FAINT : HS_NORMAL;
        hs_terminal_wrap(terminal, is_a(block, "answer") ? HS_CAUTION : usual, 0, text);
    }
}

hs_status hs_print_starve_lesson(const hs_terminal *terminal, const hs_starve_study *study, hs_error *error) {
    json_t *lesson = hs_starve_lesson(study, terminal->units);
    if (lesson == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    hs_terminal page = *terminal;
    page.columns = hs_min_size(page.columns, READABLE_COLUMNS);
    hs_terminal_line(&page, HS_STRONG, HS_STARVE_TITLE);
    for (size_t i = 0; i < json_array_size(lesson); i++) {
        if (i == 0 || !is_a(json_array_get(lesson, i - 1), "heading")) {
            hs_terminal_break(&page);
        }
        print_block(&page, study, json_array_get(lesson, i));
    }
    json_decref(lesson);
    return HS_OK;
}

static json_t *wording_json(const hs_starve_study *study, hs_unit_system units) {
    return json_pack("{soso}", "lesson", hs_starve_lesson(study, units), "exercises",
                     hs_starve_exercises(study, units));
}

hs_status hs_write_starve_handout(const hs_starve_study *study, hs_unit_system units, const char *path,
                                  hs_error *error) {
    static const char *const files[] = {"starve.css", "starve.js", NULL};
    const hs_starved_plate *plate = &study->asked.plate;
    json_t *data =
        json_pack("{sosososfsf}", "study", hs_starve_json(study), "si", wording_json(study, HS_UNITS_SI),
                  "us", wording_json(study, HS_UNITS_US), "supply_C", plate->supply_C, "plate_C",
                  plate->supply_C + plate->power_W * plate->plate_K_W);
    const hs_page page = {HS_STARVE_TITLE, files, data, units};
    const hs_status status = data != NULL ? hs_page_write(&page, path, error) : HS_OUT_OF_MEMORY(error);
    json_decref(data);
    return status;
}
