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
#define MONEY(name, field) NUMBER(name, field, HS_PLAIN, 0, 1e13)
#define YEARLY(name, field) NUMBER(name, field, HS_FREQUENCY, 0, 1000)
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
#define NO_LIMIT(typical, its_basis) .basis = HS_ASSUMED, TYPICALLY(typical, its_basis)
#define OF(key) .typical_of = (key)

#define UNSET .basis = HS_NEUTRAL
#define REQUIRED .required = true, .basis = HS_NEUTRAL
#define LIVE .live = true
#define USUALLY(low, high) .plausible = {low, high}

#define PARAMETERS(rows) .size = sizeof(SPEC), .parameters = (rows), .parameter_count = HS_COUNT_OF(rows)
#define SUBSECTIONS(rows) .subsections = (rows), .subsection_count = HS_COUNT_OF(rows)

#define LONGEST_RUN_S (HS_MOST_DAYS * 86400.0)

// clang-format off
#define BOARDS \
    {FIELD("board", wiring.board, HS_TYPE_TEXTS), UNSET, .help = "The board that it is on, or several that its units take in turn. Without one it is on the site's own source."}, \
    {FIELD("backup", wiring.backup, HS_TYPE_TEXTS), UNSET, .help = "Likewise, a board that it goes over to when its own is dead."}
#define FEED(value) {CHOICE("feed", wiring.feed, hs_feed_names), ASSUMED(value), .help = "The supply that it runs on."}
#define TRANSFER(...) {DELAY("transfer", wiring.transfer_s), __VA_ARGS__, .help = "The break in going over to `backup`; none with dual cords."}
#define LOAD_STEP(...) {COUNT("load_step", wiring.load_step, 1, 100), __VA_ARGS__, .help = "With which of its loads the generator takes it on; see `power.load_step_time`."}
#define TRANSFER_FAILURE {SHARE("transfer_failure", wiring.transfer_failure), UNSET, .help = "For `risk`: the chance that its switch does not go over to `backup`. Dual cords, with no `transfer` time, have none."}
#define WIRING(feed) FEED(feed), BOARDS, TRANSFER_FAILURE, TRANSFER(BEST_CASE("0 s", "4 s", ASSUMED)), LOAD_STEP(BEST_CASE("1", "2", ASSUMED))
#define IT_WIRING BOARDS, TRANSFER_FAILURE, TRANSFER(NEUTRAL("0 s"))

#define UPKEEP_OF(prefix, upkeep, unit) \
    {YEARLY(prefix "failure_rate", upkeep.failure_rate), UNSET, .help = "For `risk`: how often " unit " fails."}, \
    {NUMBER(prefix "repair", upkeep.repair_s, HS_DURATION, 1, 90 * 86400), UNSET, .help = "For `risk`: how long " unit " is then out."}, \
    {NUMBER(prefix "maintenance", upkeep.maintenance_s, HS_DURATION, 0, 90 * 86400), UNSET, .help = "For `risk`: how long " unit " is taken out of service, once a year."}, \
    {MONEY(prefix "cost", upkeep.cost), UNSET, .help = "For `risk`: the price of " unit "."}
#define UPKEEP UPKEEP_OF("", upkeep, "one unit")
#define COST_PER(unit) {MONEY("cost_per_" unit, upkeep.cost_per_size), UNSET, .help = "For `risk`: what its size adds to that."}

#define CONTROLLER(per_error, error, no_error, most_gain, output) \
    {NUMBER("gain", controller.gain, per_error, 0, 1000), UNSET, USUALLY(0, most_gain), .help = "Gives it a real controller, in place of an ideal one: the change of " output "."}, \
    {PERIOD("integral_time", controller.integral_s), UNSET, .help = "In this time a steady error adds as much again. Without it the controller is proportional, and droops."}, \
    {NUMBER("scan", controller.scan_s, HS_DURATION, 0.01, 3600), ASSUMED("1 s"), .help = "The time between the controller's decisions."}, \
    {NUMBER("dead_band", controller.dead_band, error, 0, 20), NEUTRAL(no_error), .help = "The error, either way, that the controller ignores."}
#define TEMPERATURE_CONTROLLER(output) CONTROLLER(HS_PER_KELVIN, HS_DIFFERENCE, "0 K", 0.99, output " for each degree too warm")
#define FEED_FORWARD \
    {NUMBER("feed_forward", controller.feed_forward, HS_FRACTION, 0, 10), NEUTRAL("0"), .help = "What the controller adds to its output when IT power rises by its whole design value."}, \
    {DELAY("feed_forward_delay", controller.feed_forward_delay_s), DERIVED_AS("the time that heat takes through the pipes"), .help = "How long it waits to do so."}, \
    {DELAY("feed_forward_lag", controller.feed_forward_lag_s), DERIVED_AS("that of the plates and stirred volumes on the way"), .help = "The time constant with which it then does so."}
#define FLOW_LAG {DELAY("flow_lag", flow_lag_s), ASSUMED("1 s"), .help = "The time constant of the flow or pressure that a pump's controller reads."}
#define DEAD_TIME {DELAY("dead_time", dead_time_s), BEST_CASE("0 s", "2 s", ASSUMED), .help = "The delay before a change of temperature reaches the sensor, and its reading the controller."}
// clang-format on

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
    HINT(date_order, "\"dmy\", \"mdy\" or \"ymd\", if the file's dates do not show it."), \
    HINT(decimal, "\"point\" or \"comma\", if the file's numbers could be either.")
// clang-format on

#endif
