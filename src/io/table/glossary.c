#include "io/table/glossary.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "base/numeric.h"
#include "io/table/heading.h"

enum {
    DRY_BULB = HS_SAYS_TEMPERATURE | HS_SAYS_OUTDOOR,
    WET_BULB = HS_SAYS_WET_BULB | HS_SAYS_OUTDOOR,
    DEW_POINT = HS_SAYS_DEW_POINT | HS_SAYS_OUTDOOR,
    HUMIDITY = HS_SAYS_HUMIDITY | HS_SAYS_OUTDOOR,
    PRESSURE = HS_SAYS_PRESSURE | HS_SAYS_OUTDOOR,
    AT_SEA_LEVEL = HS_SAYS_PRESSURE | HS_SAYS_SEA_LEVEL,
    DRAW = HS_SAYS_POWER | HS_SAYS_DRAW | HS_SAYS_GPU,
    CODED = HS_HAS_CODED_CELLS
};

// clang-format off
/* The first that fits is taken. */
static const hs_known_layout layouts[] = {
    {"nvidia-smi dmon", {"pwr"}, {{"pwr", DRAW, "W"}}, .is_dmon = true},
    {"dcgmi dmon", {"entity"}, {{"power", DRAW, "W"}}, .is_dmon = true},
    {"nvidia-smi", .marks = {"powerdraw powerdrawinstant powerdrawaverage"}},
    {"TMY3", .marks = {"etrn"}},
    {"NSRDB", {"locationid"}, .headings = {{"temperature", DRY_BULB, "C"}, {"pressure", PRESSURE, NULL}}},
    {"NOAA ISD", {"tmp", "wnd reporttype"},
     {{"tmp", DRY_BULB | CODED, "C"}, {"dew", DEW_POINT | CODED, "C"}, {"slp", AT_SEA_LEVEL | CODED, "hPa"}},
     .is_utc = true},
    {"DWD", {"messdatum"},
     {{"tttu tt10 tt ttstd", DRY_BULB, "C"}, {"rftu rf10 rfstd", HUMIDITY, "%"}, {"td td10 tdstd", DEW_POINT, "C"},
      {"p0 pp10 pstd", PRESSURE, "hPa"}, {"p", AT_SEA_LEVEL, "hPa"}, {"messdatum", HS_SAYS_TIME, NULL}},
     .is_utc = true},
    {"NASA POWER", {"t2m", "mo"}, .headings = {{"t2m", DRY_BULB, "C"}, {"t2mwet", WET_BULB, "C"}, {"ps", PRESSURE, "kPa"}}},
    {"PVGIS", {"t2m", "ws10m"}, {{"t2m", DRY_BULB, "C"}, {"sp", PRESSURE, "Pa"}}, .is_utc = true},
    {"NOAA GHCNh", {"stationlevelpressure", "temperaturequalitycode"}, {{"temperature", DRY_BULB, "C"}}, .is_utc = true},
    {"ERA5", {"t2m", "validtime d2m sp msl"}, {{"t2m", DRY_BULB, "K"}, {"sp", PRESSURE, "Pa"}}, .is_utc = true},
    {"Meteostat", {"temp", "dwpt rhum"}, {{"pres", AT_SEA_LEVEL, NULL}}, .is_utc = true},
    {.name = "CSV"},
};

/* Headings that mean the same in any layout. */
static const hs_term headings[] = {
    {"t ts", HS_SAYS_TIME, NULL}, {"relativetime", HS_SAYS_TIME, "s"},
    {"powerdrawinstant dcgmfidevpowerusageinstant powerusageinstant powinst", DRAW | HS_SAYS_INSTANT, "W"},
    {"powerdraw dcgmfidevpowerusage socketpower currentsocketgraphicspackagepower", DRAW, "W"},
    {"powerdrawaverage averagegraphicspackagepower averagesocketpower", DRAW | HS_SAYS_MEAN, "W"},
    {"pcibus pcibusid gpubusid bdf", HS_SAYS_GPU, NULL},
    {"tmpc", DRY_BULB, "C"}, {"tmpf", DRY_BULB, "F"}, {"dwpc", DEW_POINT, "C"}, {"dwpf", DEW_POINT, "F"},
};

/* Any other heading is known if it is made wholly of these words and of numbers. */
static const hs_term words[] = {
    {"time timestamp datetime elapsed epoch unix", HS_SAYS_TIME, NULL},
    {"power pwr mw", HS_SAYS_POWER, NULL},
    {"watt watts powerw", HS_SAYS_POWER, "W"}, {"kw kilowatts", HS_SAYS_POWER, "kW"},
    {"milliwatts", HS_SAYS_POWER, "mW"}, {"microwatts", HS_SAYS_POWER, "uW"},
    {"t temp tmp temperature temperatur drybulb db tdb tair", HS_SAYS_TEMPERATURE, NULL},
    {"tempc degc celsius", HS_SAYS_TEMPERATURE, "C"}, {"tempf degf fahrenheit", HS_SAYS_TEMPERATURE, "F"},
    {"wetbulb wb twb", HS_SAYS_WET_BULB, NULL},
    {"dewpoint dewpt dew tdew tdewpoint dwpt taupunkt", HS_SAYS_DEW_POINT, NULL},
    {"humidity humid hum rh rhum relh feuchte feuchtigkeit", HS_SAYS_HUMIDITY, NULL},
    {"pressure press pres", HS_SAYS_PRESSURE, NULL},
    {"mmhg", HS_SAYS_PRESSURE, "mmHg"},
    {"barometer barometric baro atmospheric luftdruck", HS_SAYS_PRESSURE, NULL},
    {"sealevel msl mslp slp reduced altimeter qnh", HS_SAYS_SEA_LEVEL, NULL},
    {"surfacepressure stationpressure stationlevelpressure stnpress stnpressure", PRESSURE, NULL},
    {"oat tamb", DRY_BULB, NULL}, {"d2m", DEW_POINT, NULL}, {"oah", HUMIDITY, NULL},
    {"oa osa outdoor outdoors outside external exterior weather aussen au\u00dfen 2m", HS_SAYS_OUTDOOR, NULL},
    {"out ext", HS_SAYS_OUTDOOR | HS_HAS_UNKNOWN_WORD, NULL}, /* or the outlet of something */
    {"indoor indoors inside interior innen room hall zone space whitespace aisle office supply return mixed exhaust "
     "discharge inlet entering leaving duct coil crac crah chw water coolant ra sa ma ea zn", HS_SAYS_INDOOR, NULL},
    {"rat sat mat", HS_SAYS_INDOOR | HS_SAYS_TEMPERATURE, NULL}, {"rah", HS_SAYS_INDOOR | HS_SAYS_HUMIDITY, NULL},
    {"util utilization utilisation clock clocks clk sclk mclk freq frequency mem memory dram cpu fan volt volts voltage "
     "amp amps energy joules step unnamed count speed flow damper valve enthalpy soil surface sky globe feels windchill "
     "heatindex absolute abs specific humidityratio mixingratio vapor vapour depression change tendency delta diff "
     "daily monthly wind direction source uncert quality lockout alarm", HS_SAYS_OTHER, NULL},
    {"limit cap capacity ratedpower tdp setpoint setpt sp threshold state status flag units management mgmt violation "
     "throttle powerfactor reactive apparent kwh wh watthour watthours va kva kvar", HS_SAYS_NO_READING, NULL},
    {"kg gm lb grains ppm ppmv", HS_HAS_COMPOUND_UNIT, NULL},
    {"percent pct", HS_HAS_PER_CENT, NULL},
    {"instant instantaneous inst", HS_SAYS_INSTANT, NULL},
    {"mean avg average median", HS_SAYS_MEAN, NULL},
    {"total tot sum all overall combined aggregate", HS_SAYS_TOTAL, NULL},
    {"min max minimum maximum peak lowest highest std stdev stddev p50 p90 p95 p99", HS_SAYS_EXTREME, NULL},
    {"gpu gpus card device entity accelerator tile gcd minor", HS_SAYS_GPU, NULL},
    {"node host server instance rack cdu pdu outlet system sys", HS_SAYS_OWNER | HS_SAYS_INDOOR, NULL},
    {"channel serial rank worker machine equipment site station", HS_SAYS_OWNER, NULL}, {"id idx index number", HS_SAYS_INDEX, NULL}, {"uuid", HS_SAYS_UUID, NULL},
    {"series metric", HS_SAYS_NAME | HS_SAYS_OWNER, NULL},
    {"name field point object tag item reference trend sensor signal parameter variable measurement counter", HS_SAYS_NAME, NULL},
    {"value values val reading", HS_SAYS_VALUE, NULL},
    {"ms millis milliseconds", 0, "ms"}, {"us micros microseconds", 0, "us"}, {"ns nanos nanoseconds", 0, "ns"},
    {"sec secs seconds", 0, "s"}, {"mins minutes", 0, "min"}, {"hrs hours", 0, "h"},
    {"air ambient ahu environment maxq hourly relative rel present current active real usage draw consumption "
     "process wall local utc gmt timestep deg degrees indegrees inhpa c f k w h s m pa hpa kpa mbar mb inhg psi", 0, NULL},
};
// clang-format on

static bool has_heading(const hs_record *records, size_t count, const char *names) {
    for (size_t row = 0; names != NULL && row < count; row++) {
        for (size_t i = 0; i < records[row].count; i++) {
            if (hs_heading_is(records[row].cells[i], names)) {
                return true;
            }
        }
    }
    return names == NULL;
}

const hs_known_layout *hs_known_layout_find(const hs_record *records, size_t count, char delimiter) {
    const hs_known_layout *layout = layouts;
    while ((layout->is_dmon && delimiter != ' ') || !has_heading(records, count, layout->marks[0]) ||
           !has_heading(records, count, layout->marks[1])) {
        layout++;
    }
    return layout;
}

/* A heading without its punctuation, and the reading in the fewest words of each length of it. */
typedef struct {
    hs_heading_key letters;
    bool word_starts[sizeof(hs_heading_key)];
    unsigned cost[sizeof(hs_heading_key)];
    hs_meaning meaning[sizeof(hs_heading_key)];
} parse;

enum { UNKNOWN_WORD_COST = 1000, SHORTEST_STEM = 5 };

/* FNV-1a. */
static uint64_t hash_more(uint64_t hash, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3U;
    }
    return hash;
}

/* `term` has no names if the letters are a number or an unknown word. */
static void offer(parse *p, size_t from, size_t to, unsigned cost, hs_term term) {
    if (p->cost[from] != UINT_MAX && p->cost[from] + cost < p->cost[to]) {
        const hs_meaning before = p->meaning[from];
        p->cost[to] = p->cost[from] + cost;
        p->meaning[to] =
            (hs_meaning){before.traits | term.traits, term.unit != NULL ? term.unit : before.unit,
                         term.names != NULL ? before.whose
                                            : hash_more(before.whose + 1, p->letters.text + from, to - from)};
    }
}

/* Offers each term that starts here. One may span words ("dew point") only if it ends with one, and a single
   letter must stand alone. Returns the traits of those that are long enough to count within an unknown word.
 */
static hs_traits offer_terms(parse *p, size_t at, size_t word_end) {
    const char *text = p->letters.text + at;
    hs_traits stems = 0;
    for (const hs_term *term = words; term < words + HS_COUNT_OF(words); term++) {
        for (const char *name = term->names; (name = strchr(name, *text)) != NULL; name++) {
            const size_t length = name == term->names || name[-1] == ' ' ? strcspn(name, " ") : 0;
            if (length > 0 && strncmp(name, text, length) == 0 &&
                (at + length <= word_end || p->word_starts[at + length]) &&
                (length > 1 || (p->word_starts[at] && at + 1 == word_end))) {
                offer(p, at, at + length, 1, *term);
                stems |= length >= SHORTEST_STEM ? term->traits : 0;
            }
        }
    }
    return stems;
}

hs_meaning hs_words_meaning(const char *text, size_t length) {
    parse p = {0};
    const size_t count = hs_heading_split(text, length, &p.letters, p.word_starts);
    for (size_t i = 1; i <= count; i++) {
        p.cost[i] = UINT_MAX;
    }
    for (size_t start = 0, end = 0; start < count; start = end) {
        for (end++; !p.word_starts[end];) {
            end++;
        }
        hs_traits stems = 0;
        for (size_t at = start; at < end; at++) {
            stems |= offer_terms(&p, at, end);
        }
        const bool number = isdigit((unsigned char)p.letters.text[start]);
        offer(&p, start, end, number ? 1 : UNKNOWN_WORD_COST,
              (hs_term){.traits = number ? HS_HAS_NUMBER : stems | HS_HAS_UNKNOWN_WORD});
    }
    return p.meaning[count];
}

/* A unit says what is measured where no word does: "Power, phase C" is no temperature. Watts also overrule a
   word, as that of "Tesla T4", unless they might be the "W" of a west wall. */
static void add_units(hs_meaning *meaning, const char *text, bool is_surely_unit) {
    hs_conversion ignored;
    if ((is_surely_unit || hs_means(*meaning, HS_SAYS_POWER, 0) || hs_means(*meaning, 0, HS_SAYS_AIR)) &&
        hs_heading_unit(text, HS_POWER, &ignored)) {
        meaning->traits = (meaning->traits | HS_SAYS_POWER) & ~(hs_traits)HS_SAYS_AIR;
    } else if (hs_means(*meaning, 0, HS_SAYS_POWER | HS_SAYS_AIR)) {
        meaning->traits |= hs_heading_unit(text, HS_TEMPERATURE, &ignored) ? HS_SAYS_TEMPERATURE : 0;
    }
    meaning->traits |= strchr(text, '%') != NULL ? HS_HAS_PER_CENT : 0;
    meaning->traits |= hs_heading_unit(text, HS_ENERGY, &ignored) ? HS_SAYS_NO_READING : 0;
}

void hs_meaning_add_unit(hs_meaning *meaning, const char *unit) {
    if (unit[0] != '\0' && unit[0] != '{') {
        meaning->traits |= HS_HAS_UNIT | (hs_words_meaning(unit, strlen(unit)).traits & HS_SAYS_HUMIDITY);
        add_units(meaning, unit, true);
    }
}

static const hs_term *find_heading(const hs_term *terms, size_t count, const char *heading) {
    for (const hs_term *term = terms; term < terms + count && term->names != NULL; term++) {
        if (hs_heading_is(heading, term->names)) {
            return term;
        }
    }
    return NULL;
}

hs_meaning hs_heading_meaning(const char *heading, const hs_known_layout *layout) {
    const hs_heading_key name = hs_heading_metric(heading);
    hs_meaning meaning = hs_words_meaning(name.text, strlen(name.text));
    const hs_term *term =
        layout != NULL ? find_heading(layout->headings, HS_COUNT_OF(layout->headings), name.text) : NULL;
    term = term != NULL ? term : find_heading(headings, HS_COUNT_OF(headings), name.text);
    if (term != NULL) { /* the "min" of "power.draw min" is no unit of time */
        meaning = (hs_meaning){term->traits | (meaning.traits & HS_SAYS_EXTREME), term->unit, 0};
    }
    const char *labels = strchr(heading, '{');
    if (labels != NULL) {
        labels += strncmp(labels, "{__name__", strlen("{__name__")) == 0 ? strcspn(labels, ",") : 0;
        meaning.whose = hash_more(0, labels, strlen(labels));
    }
    const char *bracket = strpbrk(name.text, "([");
    add_units(&meaning, name.text, bracket != NULL);
    meaning.traits |= hs_heading_has_any_unit(name.text) ? HS_HAS_UNIT : 0;
    meaning.traits |= bracket != NULL && strchr(bracket, '/') != NULL ? HS_HAS_COMPOUND_UNIT : 0;
    return meaning;
}
