/* Picks the reader for a weather file. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file_path.h"
#include "io/data/shipped_weather.h"
#include "io/data/weather_rows.h"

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

static hs_status read_weather(hs_weather_rows *rows, const hs_file_hints *hints, hs_weather *weather,
                              hs_error *error) {
    HS_TRY(refuse_unknown_place(rows->path, error));
    HS_TRY(hs_weather_read_positional(rows, error));
    if (rows->facts.format == NULL) {
        HS_TRY(hs_weather_read_table(rows, hints, error));
    }
    return hs_weather_from_rows(rows, weather, error);
}

hs_status hs_weather_survey(const char *path, const hs_file_hints *hints, hs_weather *weather,
                            hs_file_facts *facts, hs_notes *warnings, hs_error *error) {
    *weather = (hs_weather){0};
    const char *shipped = hs_shipped_weather_path(path);
    hs_weather_rows rows = {
        .path = shipped != NULL ? shipped : path, .warnings = warnings, .altitude_m = NAN};
    const hs_status status = read_weather(&rows, hints, weather, error);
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
    return hs_weather_survey(path, hints, weather, &ignored, warnings, error);
}

bool hs_file_is_weather(const char *path, const hs_file_hints *hints) {
    if (hs_shipped_weather_path(path) != NULL || hs_weather_is_positional(path)) {
        return true;
    }
    hs_table table;
    hs_error ignored;
    if (hs_table_open(&table, path, hints, NULL, &ignored) != HS_OK) {
        return false;
    }
    const bool is_weather = hs_table_has_weather(&table);
    hs_table_close(&table);
    return is_weather;
}
