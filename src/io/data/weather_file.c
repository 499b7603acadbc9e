/* Picks the reader for a weather file. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file_path.h"
#include "io/data/shipped_weather.h"
#include "io/data/weather_rows.h"
#include "io/table/points.h"

/* A name without an ending, which is no file, was most likely meant as a place. */
static hs_status refuse_unknown_place(const char *path, hs_error *error) {
    if (strchr(path + hs_folder_length(path), '.') != NULL || access(path, F_OK) == 0) {
        return HS_OK;
    }
    char names[HS_MESSAGE_SIZE / 4];
    hs_text text = hs_text_in(names, sizeof names);
    hs_shipped_weather_add_names(&text);
    return HS_REFUSE(error, "%s: there is no such file, and the weather that is built in is: %s", path,
                     names);
}

static hs_status read_weather(hs_weather_rows *rows, hs_weather *weather, hs_error *error) {
    const hs_file_hints *hints = rows->hints;
    HS_TRY(refuse_unknown_place(rows->path, error));
    HS_TRY(hs_weather_read_positional(rows, error));
    if (rows->facts.format == NULL) {
        HS_TRY(hs_weather_read_table(rows, error));
    } else if (hints->column != NULL || hints->time_column != NULL || hints->wet_bulb_column != NULL ||
               hints->dew_point_column != NULL || hints->humidity_column != NULL ||
               (hints->pressure_column != NULL && !hs_hint_is_none(hints->pressure_column))) {
        hs_notes_add(rows->warnings, "%s: the fields of %s are fixed, so naming columns has no effect",
                     rows->path, rows->facts.format);
    }
    return hs_weather_from_rows(rows, weather, error);
}

hs_status hs_weather_survey(const char *path, const hs_file_hints *hints, hs_weather *weather,
                            hs_file_facts *facts, hs_notes *warnings, hs_error *error) {
    static const hs_file_hints no_hints = {0};
    *weather = (hs_weather){0};
    const char *shipped = hs_shipped_weather_path(path);
    hs_weather_rows rows = {shipped != NULL ? shipped : path,
                            hints != NULL ? hints : &no_hints,
                            warnings,
                            .altitude_m = NAN,
                            .zone_s = NAN,
                            .site_zone_s = NAN,
                            .pressure_traits = HS_SAYS_OUTDOOR};
    const hs_status status = read_weather(&rows, weather, error);
    if (status != HS_OK) {
        hs_weather_free(weather);
    }
    *facts = rows.facts;
    facts->rows = rows.count;
    free(rows.rows);
    return status;
}

hs_status hs_weather_read(const char *path, const hs_file_hints *hints, hs_weather *weather,
                          hs_notes *warnings, hs_error *error) {
    hs_file_facts ignored;
    const hs_status status = hs_weather_survey(path, hints, weather, &ignored, warnings, error);
    hs_file_facts_free(&ignored);
    return status;
}

bool hs_file_is_weather(const char *path, const hs_file_hints *hints) {
    const bool hinted =
        hints->wet_bulb_column != NULL || hints->dew_point_column != NULL || hints->humidity_column != NULL ||
        hints->pressure_column != NULL || hints->time_zone != NULL || hints->longest_gap_s > 0 ||
        hints->has_altitude ||
        (hints->unit != NULL && hs_unit_find(HS_TEMPERATURE, hints->unit, &(hs_conversion){0}));
    if (hinted || hs_shipped_weather_path(path) != NULL || hs_weather_is_positional(path)) {
        return true;
    }
    hs_table table;
    hs_error ignored;
    if (hints->channel_column != NULL || hints->channels > 0 ||
        (hints->unit != NULL && hs_unit_find(HS_POWER, hints->unit, &(hs_conversion){0})) ||
        hs_table_open(&table, path, hints, NULL, &ignored) != HS_OK) {
        return false;
    }
    hs_points *points = &table.columns;
    const bool is_weather = hs_points_are_weather(points, hints->column) ||
                            (hs_table_points(&table, &points, &ignored) == HS_OK &&
                             points != &table.columns && hs_points_are_weather(points, hints->column));
    hs_table_close(&table);
    return is_weather;
}
