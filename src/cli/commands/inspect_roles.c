/* The role that each column of a data file was given. */
#include <stdlib.h>

#include "cli/commands/inspect.h"
#include "io/json/json.h"
#include "present/terminal/grid.h"

enum { HEADINGS_SUMMED_UP = 4, MOST_PRINTED = 40 };

static const char *const BASES[] = {
    [HS_ROLE_KNOWN] = "known", [HS_ROLE_GIVEN] = "given", [HS_ROLE_GUESSED] = "guessed"};

/* The headings that values are read from, in one line. */
static void set_summary(json_t *json, const hs_file_facts *facts) {
    hs_text text = {0};
    size_t count = 0;
    for (hs_role role = HS_ROLE_POWER; role <= HS_ROLE_PRESSURE; role++) {
        for (const hs_point_facts *point = facts->points; point < facts->points + facts->point_count;
             point++) {
            if (point->role == role && (count++ < HEADINGS_SUMMED_UP || role != HS_ROLE_POWER)) {
                hs_text_add(&text, "%s%s", count > 1 ? ", " : "", point->heading);
            }
        }
        if (role == HS_ROLE_POWER && count > HEADINGS_SUMMED_UP) {
            hs_text_add(&text, " and %zu more", count - HEADINGS_SUMMED_UP);
        }
    }
    hs_json_set_text(json, "columns", text.data);
    free(text.data);
}

void hs_inspect_set_roles(json_t *json, const hs_file_facts *facts) {
    set_summary(json, facts);
    json_t *roles = json_array();
    for (size_t i = 0; i < facts->point_count; i++) {
        const hs_point_facts *point = &facts->points[i];
        json_t *row = json_object();
        hs_json_set(row, "position",
                    point->position > 0 ? json_integer((json_int_t)point->position) : json_null());
        hs_json_set_text(row, "heading", point->heading);
        hs_json_set_text(row, "role", hs_role_name(point->role));
        hs_json_set_text(row, "basis", point->role != HS_ROLE_NONE ? BASES[point->basis] : NULL);
        (void)json_array_append_new(roles, row);
    }
    hs_json_set(json, "roles", roles);
}

/* Of a wide file, as many of each sort as fit on a screen. */
void hs_inspect_print_roles(const hs_terminal *out, const hs_file_facts *facts) {
    if (facts->point_count == 0) {
        return;
    }
    hs_terminal_heading(out, "Columns");
    hs_grid grid = {.align = "rll"};
    size_t counts[HS_ROLE_COUNT] = {0};
    size_t hidden = 0;
    for (const hs_point_facts *point = facts->points; point < facts->points + facts->point_count; point++) {
        if (counts[point->role]++ >= MOST_PRINTED / 2 && facts->point_count > MOST_PRINTED) {
            hidden++;
            continue;
        }
        const bool guessed = point->role != HS_ROLE_NONE && point->basis == HS_ROLE_GUESSED;
        const hs_style style = point->role == HS_ROLE_NONE ? HS_FAINT : HS_NORMAL;
        hs_grid_cell(&grid, HS_FAINT, "%.0zu", point->position);
        if (point->role == HS_ROLE_NONE || point->basis == HS_ROLE_KNOWN) {
            hs_grid_cell(&grid, style, "%s",
                         point->role == HS_ROLE_NONE ? "left out" : hs_role_name(point->role));
        } else {
            hs_grid_cell(&grid, guessed ? HS_CAUTION : style, "%s (%s)", hs_role_name(point->role),
                         BASES[point->basis]);
        }
        hs_grid_cell(&grid, style, "%s", point->heading);
    }
    hs_grid_flush(&grid, out);
    if (hidden > 0) {
        hs_terminal_line(out, HS_FAINT, "  and %zu more, which --json lists", hidden);
    }
}
