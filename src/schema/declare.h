/* Shorthand for the rows of the parameter table. SPEC names the struct that the rows fill. */
#ifndef HS_SCHEMA_DECLARE_H
#define HS_SCHEMA_DECLARE_H

#include "base/limits.h"
#include "base/numeric.h"
#include "schema/section.h"

#define FIELD(name, field, kind) .key = (name), .offset = offsetof(SPEC, field), .type = (kind)
#define NUMBER(name, field, kind, low, high)                                                                 \
    FIELD(name, field, HS_TYPE_NUMBER), .quantity = (kind), .allowed = {low, high}
#define COUNT(name, field, low, high) FIELD(name, field, HS_TYPE_COUNT), .allowed = {low, high}
#define FLAG(name, field) FIELD(name, field, HS_TYPE_FLAG)
#define CHOICE(name, field, list) FIELD(name, field, HS_TYPE_CHOICE), .choices = (list)
#define TEXT(name, field) FIELD(name, field, HS_TYPE_TEXT)
#define TABLE(name, field, count, ...)                                                                       \
    FIELD(name, field, HS_TYPE_TABLE), .column_count = (count), .columns = {__VA_ARGS__}

#define SHARE(name, field) NUMBER(name, field, HS_FRACTION, 0, 1)
#define DELAY(name, field) NUMBER(name, field, HS_DURATION, 0, LONGEST_RUN_S)
#define PERIOD(name, field) NUMBER(name, field, HS_DURATION, 0.01, LONGEST_RUN_S)
#define LIQUID_TEMPERATURE(name, field) NUMBER(name, field, HS_TEMPERATURE, -30, 95)
#define AIR_TEMPERATURE(name, field) NUMBER(name, field, HS_TEMPERATURE, -70, 70)
#define POWER(name, field, low) NUMBER(name, field, HS_POWER, low, 1e11)
#define FLOW(name, field) NUMBER(name, field, HS_FLOW, 1e-7, 1e4)
#define PRESSURE(name, field, low) NUMBER(name, field, HS_PRESSURE, low, 1e7)

/* A default and what stands behind it. */
#define ASSUMED(value) .fallback = (value), .basis = HS_ASSUMED
#define PUBLISHED(value) .fallback = (value), .basis = HS_PUBLISHED
#define NEUTRAL(value) .fallback = (value), .basis = HS_NEUTRAL
#define DERIVED_AS(how) .automatic = (how), .basis = HS_DERIVED
#define ASSUMED_AS(how) .automatic = (how), .basis = HS_ASSUMED
#define SIZED_AS(how) .automatic = (how), .basis = HS_DERIVED, .size = true
/* A default that no real plant reaches. A pass is tried again with the typical value. */
#define TYPICALLY(value, basis) .typical = (value), .typical_basis = HS_##basis
#define BEST_CASE(value, typical, basis) ASSUMED(value), TYPICALLY(typical, basis)
#define OF(key) .typical_of = (key)

#define UNSET .basis = HS_NEUTRAL
#define REQUIRED .required = true, .basis = HS_NEUTRAL
#define LIVE .live = true
#define USUALLY(low, high) .plausible = {low, high}

#define PARAMETERS(rows) .size = sizeof(SPEC), .parameters = (rows), .parameter_count = HS_COUNT_OF(rows)
#define SUBSECTIONS(rows) .subsections = (rows), .subsection_count = HS_COUNT_OF(rows)

#define LONGEST_RUN_S (HS_MOST_DAYS * 86400.0)

#define FEED(field, value)                                                                                   \
    { CHOICE("feed", field, hs_feed_names), ASSUMED(value), .help = "The supply that it runs on." }

#define PRESET                                                                                               \
    { TEXT("preset", preset), UNSET, .help = "A preset that fills in whatever is not given here." }

/* The keys that say how to read any data file. */
// clang-format off
#define HINT(name, words) {TEXT(#name, hints.name), UNSET, .help = (words)}
#define FILE_HINTS(column_help) \
    HINT(column, column_help), \
    HINT(time_column, "The file's column of times."), \
    HINT(metric_column, "In a file with a row for each value, the column that says what is measured."), \
    HINT(value_column, "In such a file, the column of values."), \
    HINT(unit, "The unit of the file's values, if their heading gives none."), \
    HINT(time_unit, "The unit of the file's times, such as \"ms\", \"mm:ss\", \"hh:mm\" or \"date\" for a spreadsheet's days."), \
    {PERIOD("interval", hints.interval_s), UNSET, .help = "The time between the file's readings, if it has no times."}, \
    HINT(date_order, "\"dmy\" or \"mdy\", if the file's dates could be either."), \
    HINT(decimal, "\"point\" or \"comma\", if the file's numbers could be either.")
// clang-format on

#endif
