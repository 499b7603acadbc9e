/* Which points of a table hold the outdoor air. */
#include "base/numeric.h"
#include "io/data/weather_rows.h"

enum {
    NOT_OUTDOOR_AIR = HS_SAYS_POWER | HS_SAYS_OTHER | HS_SAYS_NO_READING | HS_SAYS_INDOOR | HS_SAYS_GPU |
                      HS_SAYS_TOTAL | HS_SAYS_EXTREME | HS_HAS_COMPOUND_UNIT
};

static const struct {
    const char *hint;
    hs_role role;
    hs_traits says;
    hs_traits others;
} fields[HS_AIR_FIELDS] = {
    {"column", HS_ROLE_DRY_BULB, HS_SAYS_TEMPERATURE, HS_SAYS_MOISTURE | HS_SAYS_PRESSURE | HS_HAS_PER_CENT},
    {"wet_bulb_column", HS_ROLE_WET_BULB, HS_SAYS_WET_BULB, HS_HAS_PER_CENT},
    {"dew_point_column", HS_ROLE_DEW_POINT, HS_SAYS_DEW_POINT, HS_HAS_PER_CENT},
    {"humidity_column", HS_ROLE_HUMIDITY, HS_SAYS_HUMIDITY, HS_SAYS_WET_BULB | HS_SAYS_DEW_POINT},
    {"pressure_column", HS_ROLE_PRESSURE, HS_SAYS_PRESSURE, HS_SAYS_TEMPERATURE | HS_HAS_PER_CENT},
};

double hs_pressure_by_size_Pa(double reading) {
    static const double units_Pa[] = {1, 100, 1000, 3386.39 /* inHg */, 6894.76 /* psi */, 1e5};
    for (size_t i = 0; i < HS_COUNT_OF(units_Pa); i++) {
        if (hs_is_outdoor_pressure(reading * units_Pa[i])) {
            return reading * units_Pa[i];
        }
    }
    return NAN;
}

static hs_logged_point *find_best(const hs_points *points, hs_air_field field, hs_preference *met) {
    const hs_traits says = fields[field].says;
    const hs_traits none = NOT_OUTDOOR_AIR | fields[field].others | HS_SAYS_SEA_LEVEL;
    /* Most pressures in a building are not the barometer's, so no stranger is taken for it. */
    const hs_traits strange = field == HS_AIR_PRESSURE ? HS_HAS_UNKNOWN_WORD : 0;
    const hs_preference preferences[] = {
        {says | HS_SAYS_OUTDOOR, none | HS_HAS_UNKNOWN_WORD},
        {says | HS_SAYS_OUTDOOR, none},
        {says, none | HS_HAS_UNKNOWN_WORD | HS_HAS_NUMBER},
        {says, none | strange},
        {field == HS_AIR_PRESSURE ? HS_SAYS_SEA_LEVEL : says, none ^ HS_SAYS_SEA_LEVEL}};
    return hs_points_best(points, preferences, HS_COUNT_OF(preferences), met);
}

static bool has_any(const hs_points *points, hs_traits all, hs_traits any, hs_traits none) {
    for (const hs_logged_point *point = points->at; point < points->at + points->count; point++) {
        if ((point->meaning.traits & all) == all && hs_means(point->meaning, any, none)) {
            return true;
        }
    }
    return false;
}

/* Gives the role to the best point and to any that are as good, and returns how many that is. A heading that
   does not say "outdoors" is a guess in a file that has readings from indoors. */
static size_t choose(hs_points *points, hs_air_field field, hs_logged_point **best) {
    hs_preference met;
    *best = find_best(points, field, &met);
    size_t count = 0;
    for (hs_logged_point *point = points->at; *best != NULL && point < points->at + points->count; point++) {
        if (hs_point_fits(point, met) && 2 * point->readings >= (*best)->readings) {
            point->role = fields[field].role;
            count++;
        }
    }
    if (*best != NULL) {
        const hs_meaning meaning = (*best)->meaning;
        const bool placed =
            hs_means(meaning, HS_SAYS_OUTDOOR | HS_SAYS_SEA_LEVEL, 0) ||
            (hs_means(meaning, 0, HS_HAS_NUMBER) && !has_any(points, HS_SAYS_INDOOR, HS_SAYS_AIR, 0));
        const bool known = count == 1 && placed && hs_means(meaning, 0, HS_HAS_UNKNOWN_WORD);
        (*best)->basis = known ? HS_ROLE_KNOWN : HS_ROLE_GUESSED;
    }
    return count;
}

hs_status hs_weather_choose_dry_bulb(hs_points *points, const char *hint, hs_logged_point **point,
                                     hs_error *error) {
    if (hint != NULL) {
        return hs_points_give(points, hint, HS_ROLE_DRY_BULB, point, error);
    }
    const size_t count = choose(points, HS_AIR_DRY_BULB, point);
    if (count != 1) {
        (void)hs_points_refuse(points, count > 1 ? HS_ROLE_DRY_BULB : HS_ROLE_NONE,
                               count > 1
                                   ? "several could be the outdoor dry-bulb temperature; set `column` to one"
                                   : "set `column` to the one with the dry-bulb temperature",
                               error);
        return HS_BAD_INPUT;
    }
    if ((*point)->basis == HS_ROLE_GUESSED) {
        hs_points_warn_of_guess(points, *point, "column");
    }
    return HS_OK;
}

enum { GUESSED = 1, KNOWN = 3, GIVEN = 5 };

/* Within each basis, one that says it is outdoors is the surer. */
static int sureness(const hs_logged_point *point) {
    if (point == NULL || point->basis == HS_ROLE_GIVEN) {
        return point == NULL ? 0 : GIVEN;
    }
    const int basis = point->basis == HS_ROLE_KNOWN ? KNOWN : GUESSED;
    return point->readings > 0 ? basis + hs_means(point->meaning, HS_SAYS_OUTDOOR, 0) : 0;
}

/* Any one of the three gives the wet-bulb, so only the surest are kept. A known one may yet fill a gap, if it
   is empty so far or is read after them. */
static void keep_surest_moisture(hs_logged_point **chosen) {
    int surest = 0;
    for (hs_air_field field = HS_AIR_WET_BULB; field <= HS_AIR_HUMIDITY; field++) {
        surest = sureness(chosen[field]) > surest ? sureness(chosen[field]) : surest;
    }
    bool follows = false;
    for (hs_air_field field = HS_AIR_WET_BULB; field <= HS_AIR_HUMIDITY; field++) {
        const hs_logged_point *point = chosen[field];
        follows |= sureness(point) == surest || surest <= KNOWN;
        const bool stands_by = point != NULL && point->basis == HS_ROLE_KNOWN && surest < GIVEN &&
                               (follows || hs_means(point->meaning, HS_SAYS_OUTDOOR, 0));
        chosen[field] = sureness(point) == surest || stands_by ? chosen[field] : NULL;
    }
}

/* A per cent of who knows what, or a pressure of a size that the barometer's could be. */
static void warn_of_unused(const hs_points *points, hs_air_field field) {
    const bool of_pressure = field == HS_AIR_PRESSURE;
    const hs_preference maybe = {of_pressure ? HS_SAYS_PRESSURE : HS_HAS_PER_CENT,
                                 NOT_OUTDOOR_AIR | (HS_SAYS_AIR & ~(of_pressure ? HS_SAYS_PRESSURE : 0))};
    for (const hs_logged_point *point = points->at; point < points->at + points->count; point++) {
        if (point->readings > 0 && hs_point_fits(point, maybe) &&
            (!of_pressure || !isnan(hs_pressure_by_size_Pa(point->mean)))) {
            hs_notes_add(
                points->warnings,
                "%s: no heading says outdoor %s, so none is read; set `%s` to \"%s\" if that is it, or "
                "else to \"none\"",
                points->path, hs_role_name(fields[field].role), fields[field].hint, point->heading);
            return;
        }
    }
}

hs_status hs_weather_choose_points(hs_points *points, const hs_file_hints *hints, hs_logged_point **chosen,
                                   hs_error *error) {
    const char *const given[HS_AIR_FIELDS] = {hints->column, hints->wet_bulb_column, hints->dew_point_column,
                                              hints->humidity_column, hints->pressure_column};
    for (hs_air_field field = HS_AIR_WET_BULB; field < HS_AIR_FIELDS; field++) {
        chosen[field] = NULL;
        HS_TRY(given[field] != NULL && !hs_hint_is_none(given[field])
                   ? hs_points_give(points, given[field], fields[field].role, &chosen[field], error)
                   : HS_OK);
    }
    HS_TRY(hs_weather_choose_dry_bulb(points, hints->column, &chosen[HS_AIR_DRY_BULB], error));
    for (hs_air_field field = HS_AIR_WET_BULB; field < HS_AIR_FIELDS; field++) {
        if (given[field] == NULL) {
            (void)choose(points, field, &chosen[field]);
        }
    }
    keep_surest_moisture(chosen);
    for (hs_air_field field = HS_AIR_WET_BULB; field < HS_AIR_FIELDS; field++) {
        for (hs_logged_point *point = points->at; point < points->at + points->count; point++) {
            point->role =
                point->role == fields[field].role && point != chosen[field] ? HS_ROLE_NONE : point->role;
        }
        if (chosen[field] != NULL && chosen[field]->basis == HS_ROLE_GUESSED) {
            hs_points_warn_of_guess(points, chosen[field], fields[field].hint);
        }
    }
    if (chosen[HS_AIR_WET_BULB] == NULL && chosen[HS_AIR_DEW_POINT] == NULL &&
        chosen[HS_AIR_HUMIDITY] == NULL && hints->humidity_column == NULL) {
        warn_of_unused(points, HS_AIR_HUMIDITY);
    }
    if (chosen[HS_AIR_PRESSURE] == NULL && hints->pressure_column == NULL) {
        warn_of_unused(points, HS_AIR_PRESSURE);
    }
    return HS_OK;
}

bool hs_points_are_weather(const hs_points *points, const char *hint) {
    hs_logged_point *named = NULL;
    if (hint != NULL && hs_points_match(points, hint, &named) == 1 &&
        hs_means(named->meaning, HS_SAYS_TEMPERATURE, HS_SAYS_GPU)) {
        return true;
    }
    return !has_any(points, 0, HS_SAYS_POWER | HS_SAYS_GPU, HS_HAS_COMPOUND_UNIT) &&
           has_any(points, 0, HS_SAYS_TEMPERATURE | HS_SAYS_MOISTURE, HS_SAYS_INDOOR | HS_SAYS_OTHER);
}
