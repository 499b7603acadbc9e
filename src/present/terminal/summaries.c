#include "present/terminal/summaries.h"

#include "base/numeric.h"
#include "io/json/plant.h"
#include "present/figures/cases.h"
#include "study/year/json.h"

enum { WIDEST_RUN = 100 };

void hs_print_run(const hs_terminal *terminal, const hs_run_result *run) {
    json_auto_t *json = json_copy(run->outcome.json);
    hs_json_set(json, "plant", hs_plant_json(hs_simulation_model(run->simulation)));
    hs_terminal page = *terminal;
    page.columns = hs_min_size(page.columns, WIDEST_RUN);
    hs_print_sheet(&page, hs_describe_run, run->outcome.title, json);
}

void hs_print_year(const hs_terminal *terminal, const hs_year_result *year) {
    json_auto_t *json = json_copy(year->outcome.json);
    hs_json_set(json, "starts", json_array());
    for (size_t i = 0; i < year->rides.count; i++) {
        json_auto_t *alone =
            hs_rides_json(&(hs_rides){.count = 1, .rides = &year->rides.rides[i]}, &year->year);
        (void)json_array_append(hs_fact(json, "starts"), hs_fact(alone, "worst"));
    }
    hs_print_sheet(terminal, hs_describe_year, year->outcome.title, json);
}

static hs_status list_case(void *cases, hs_case_row *row, hs_error *error) {
    json_t *json = hs_case_cells_json(row, HS_ROLE_GRID, HS_ROLE_ASKED_FOR);
    hs_json_set_count(json, "case", row->number);
    return json_array_append_new(cases, json) == 0 ? HS_OK : HS_OUT_OF_MEMORY(error);
}

hs_status hs_print_sweep(const hs_terminal *terminal, const hs_sweep_result *sweep, hs_error *error) {
    const hs_case_table *table = hs_journal_table(sweep->journal);
    json_auto_t *json = json_copy(sweep->outcome.json);
    hs_json_set(json, "labels", hs_case_labels(table));
    hs_json_set(json, "cases", json_array());
    if (hs_case_table_count(table) <= HS_MOST_CASES_IN_ORDER) {
        HS_TRY(hs_journal_visit(sweep->journal, list_case, hs_fact(json, "cases"), error));
    }
    hs_print_sheet(terminal, hs_describe_sweep, sweep->outcome.title, json);
    return HS_OK;
}

/* Through a terminal, which lets no line end in a name close the comment. */
void hs_write_calibration_comment(FILE *stream, const json_t *fit, const char *log_path) {
    const hs_terminal plain = {.stream = stream};
    hs_terminal_line(&plain, HS_NORMAL, "# Fitted to %s by `heatsoak fit`, with 95 %% intervals:", log_path);
    HS_EACH_FACT (setting, hs_fact(fit, "settings")) {
        json_auto_t *interval = hs_fitted_interval(&(hs_medium){0}, setting);
        hs_terminal_line(&plain, HS_NORMAL, "#   %s: %s", hs_fact_text(setting, "path"),
                         interval != NULL ? json_string_value(interval) : "none");
    }
    hs_terminal_break(&plain);
}
