#include "base/calendar.h"
#include "base/numeric.h"
#include "cli/commands/inspect.h"
#include "io/json/json.h"
#include "present/terminal/grid.h"

typedef struct {
    double min_C;
    double mean_C;
    double max_C;
    size_t highest; /* the reading with max_C */
} range;

typedef struct {
    range dry_bulb;
    range wet_bulb;
    double mean_pressure_Pa;
} air_summary;

static void widen(range *r, double temperature_C, size_t reading, size_t count) {
    r->min_C = reading == 0 ? temperature_C : hs_min(r->min_C, temperature_C);
    r->mean_C += temperature_C / (double)count;
    if (reading == 0 || temperature_C > r->max_C) {
        r->max_C = temperature_C;
        r->highest = reading;
    }
}

static air_summary summarise(const hs_weather *weather) {
    air_summary air = {0};
    for (size_t i = 0; i < weather->count; i++) {
        widen(&air.dry_bulb, weather->air[i].dry_bulb_C, i, weather->count);
        widen(&air.wet_bulb, weather->air[i].wet_bulb_C, i, weather->count);
        air.mean_pressure_Pa += weather->air[i].pressure_Pa / (double)weather->count;
    }
    if (!weather->has_humidity) {
        air.wet_bulb = (range){NAN, NAN, NAN, 0};
    }
    return air;
}

/* As `site.start` takes it. */
static hs_shown show_date(const hs_weather *weather, size_t reading) {
    return hs_date_show(hs_weather_date(weather, (double)reading * weather->interval_s));
}

static json_t *to_json(const hs_weather *weather, const hs_file_facts *facts) {
    const air_summary air = summarise(weather);
    json_t *json = json_object();
    hs_json_set_text(json, "kind", "weather");
    hs_json_set_text(json, "format", facts->format);
    hs_inspect_set_roles(json, facts);
    hs_json_set_count(json, "rows", facts->rows);
    hs_json_set_text(json, "place", weather->place[0] != '\0' ? weather->place : NULL);
    hs_json_set_count(json, "readings", weather->count);
    hs_json_set_number(json, "interval_s", weather->interval_s);
    hs_json_set(json, "whole_year", json_boolean(weather->whole_year));
    hs_json_set_text(json, "first", show_date(weather, 0).text);
    hs_json_set_text(json, "last", show_date(weather, weather->count - 1).text);
    hs_json_set_text(json, "hottest", show_date(weather, air.dry_bulb.highest).text);
    hs_json_set_text(json, "most_humid",
                     weather->has_humidity ? show_date(weather, air.wet_bulb.highest).text : NULL);
    hs_json_set_number(json, "dry_bulb_min_C", air.dry_bulb.min_C);
    hs_json_set_number(json, "dry_bulb_mean_C", air.dry_bulb.mean_C);
    hs_json_set_number(json, "dry_bulb_max_C", air.dry_bulb.max_C);
    hs_json_set_number(json, "wet_bulb_min_C", air.wet_bulb.min_C);
    hs_json_set_number(json, "wet_bulb_mean_C", air.wet_bulb.mean_C);
    hs_json_set_number(json, "wet_bulb_max_C", air.wet_bulb.max_C);
    hs_json_set_number(json, "pressure_mean_Pa", air.mean_pressure_Pa);
    hs_json_set_text(json, "pressure_source", facts->pressure_source);
    hs_json_set_number(json, "time_shift_s", facts->time_shift_s);
    return json;
}

static void add_range(hs_grid *grid, const char *name, const range *r, const hs_weather *weather,
                      hs_unit_system units) {
    hs_grid_cell(grid, HS_NORMAL, "%s", name);
    if (isnan(r->mean_C)) {
        hs_grid_cell(grid, HS_CAUTION, "unknown: the file has no humidity");
        return;
    }
    hs_grid_cell(grid, HS_NORMAL, "mean %s, from %s to %s on %s",
                 hs_show(HS_TEMPERATURE, r->mean_C, units).text,
                 hs_show(HS_TEMPERATURE, r->min_C, units).text, hs_show(HS_TEMPERATURE, r->max_C, units).text,
                 show_date(weather, r->highest).text);
}

static void print(const hs_terminal *out, const hs_weather *weather, const hs_file_facts *facts) {
    const air_summary air = summarise(weather);
    hs_terminal_line(out, HS_STRONG, "Weather (%s, %zu rows)", facts->format, facts->rows);
    hs_grid grid = {.align = "ll"};
    if (weather->place[0] != '\0') {
        HS_GRID_ROW(&grid, "Place", weather->place);
    }
    hs_grid_cell(&grid, HS_NORMAL, "Period");
    hs_grid_cell(&grid, HS_NORMAL, "%s%s to %s, a reading every %s",
                 weather->whole_year ? "a whole year, " : "", show_date(weather, 0).text,
                 show_date(weather, weather->count - 1).text,
                 hs_show(HS_DURATION, weather->interval_s, out->units).text);
    add_range(&grid, "Dry-bulb", &air.dry_bulb, weather, out->units);
    add_range(&grid, "Wet-bulb", &air.wet_bulb, weather, out->units);
    hs_grid_cell(&grid, HS_NORMAL, "Mean pressure");
    hs_grid_cell(&grid, HS_NORMAL, "%s, %s", hs_show(HS_PRESSURE, air.mean_pressure_Pa, out->units).text,
                 facts->pressure_source);
    if (facts->time_shift_s != 0) {
        hs_grid_cell(&grid, HS_NORMAL, "Times");
        hs_grid_cell(&grid, HS_NORMAL, "moved by %+g h, into the site's zone",
                     facts->time_shift_s / HS_HOUR_S);
    }
    hs_grid_flush(&grid, out);
    hs_inspect_print_roles(out, facts);
}

hs_status hs_inspect_weather(hs_call *call, const char *path, const hs_file_hints *hints, hs_error *error) {
    HS_SCOPED(hs_weather_free) hs_weather weather = {0};
    HS_SCOPED(hs_file_facts_free) hs_file_facts facts = {0};
    HS_TRY(hs_weather_survey(path, hints, &weather, &facts, &call->warnings, error));
    if (call->json) {
        return hs_call_print_json(call, to_json(&weather, &facts), error);
    }
    print(&call->out, &weather, &facts);
    return HS_OK;
}
