/* Compiling the outdoor air. */
#include <string.h>

#include "base/root.h"
#include "model/compile.h"
#include "physics/moist_air.h"

static const double DESIGN_HUMIDITY = 0.4;

static double pressure_surplus_Pa(double altitude_m, void *pressure_Pa) {
    return *(const double *)pressure_Pa - hs_air_pressure_at_Pa(altitude_m);
}

static double altitude_of_m(const hs_weather *weather) {
    double mean_Pa = 0;
    for (size_t i = 0; i < weather->count; i++) {
        mean_Pa += weather->air[i].pressure_Pa / (double)weather->count;
    }
    return round(hs_root_between(pressure_surplus_Pa, &mean_Pa, -500, 6000, 0.1));
}

hs_status hs_compile_site(hs_compiler *compiler) {
    hs_site *site = &compiler->model->site;
    hs_group *group = hs_group_child(compiler->root, "site");
    hs_site_spec *spec = group->values;
    site->spec = spec;
    if (spec->weather != NULL) {
        const hs_data_file *file = NULL;
        hs_file_hints hints = spec->hints;
        hints.has_altitude = !isnan(spec->altitude_m);
        /* To 10 m, or 0.1 % of the pressure, so that a sweep does not keep the file once for each case. */
        hints.altitude_m = hints.has_altitude ? 10 * round(spec->altitude_m / 10) : 0;
        HS_TRY(hs_compile_open(compiler, group, "weather",
                               (hs_file_request){.kind = HS_FILE_WEATHER, .hints = &hints}, &file));
        site->weather = &file->weather;
        if (hs_weather_find(site->weather, spec->start, &site->weather_start_s, compiler->error) != HS_OK) {
            return hs_compile_blame(compiler, group, "start");
        }
        const double covered_s =
            (double)site->weather->count * site->weather->interval_s - site->weather_start_s;
        if (!site->weather->whole_year && covered_s < compiler->model->scenario->duration_s) {
            hs_notes_add(&compiler->model->warnings,
                         "%s: the weather ends before the run does, and its last reading holds",
                         hs_group_where(group, "weather").text);
        }
    } else if (strcmp(spec->start, "first") != 0) {
        return HS_REFUSE_AT(compiler->error, group, "start",
                            "this picks a time in a weather file; add `weather`");
    }
    if (isnan(spec->altitude_m)) {
        hs_group_settle(group, &spec->altitude_m, site->weather != NULL ? altitude_of_m(site->weather) : 0);
    }
    site->pressure_Pa = hs_air_pressure_at_Pa(spec->altitude_m);
    if (isnan(spec->wet_bulb_C)) {
        hs_group_settle(
            group, &spec->wet_bulb_C,
            hs_air_wet_bulb_from_humidity_C(spec->dry_bulb_C, DESIGN_HUMIDITY, site->pressure_Pa));
    }
    if (spec->wet_bulb_C > spec->dry_bulb_C) {
        hs_notes_add(&compiler->model->warnings,
                     "%s: a wet-bulb cannot be above the dry-bulb, which is used in its place",
                     hs_group_where(group, "wet_bulb").text);
    }
    site->dry_bulb = hs_input_of(compiler->model, &spec->dry_bulb_C);
    site->wet_bulb = hs_input_of(compiler->model, &spec->wet_bulb_C);
    return HS_OK;
}
