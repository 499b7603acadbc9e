/* A command declares its options in a table. Parsing, checking and help all read that table.
   To add one, define an hs_command in a file of commands/ and list it in commands.c. */
#ifndef HS_CLI_COMMAND_H
#define HS_CLI_COMMAND_H

#include <stdbool.h>

#include "base/error.h"
#include "base/units.h"

typedef enum {
    HS_TAKES_TEXT,
    HS_TAKES_NOTHING,
    HS_TAKES_CHOICE,
    HS_TAKES_COUNT,
    HS_TAKES_QUANTITY,
    HS_TAKES_INPUT, /* a file to read */
    HS_TAKES_OUTPUT /* a file to write; refused if it is one of the inputs */
} hs_option_kind;

typedef struct {
    const char *name;  /* "--load", or "SCENARIO" for an operand */
    const char *alias; /* "-o" */
    const char *value; /* in the help, one word for each value taken: "FILE", "A B" */
    hs_option_kind takes;
    hs_quantity quantity;
    const char *const *choices; /* ends in NULL */
    double least;               /* in SI; 0 unless set */
    double most;                /* in SI; 0 for no limit */
    bool positive;
    bool required;
    bool repeats;
    bool value_optional;  /* without one, its text is empty */
    const char *fallback; /* the default, as it would be typed */
    const char *help;
} hs_option;

typedef struct hs_call hs_call;
typedef struct hs_command hs_command;

struct hs_command {
    const char *name;
    const char *summary;             /* one line */
    const char *description;         /* a paragraph; optional */
    const char *const *examples;     /* what follows "heatsoak "; ends in NULL; optional */
    const hs_option *const *options; /* see HS_OPTIONS */
    hs_status (*run)(hs_call *call, hs_error *error);
    const hs_command *const *members; /* subcommands, in place of `options` and `run`; ends in NULL */
};

/* .options = HS_OPTIONS(HS_OPTION("--load", ...), &hs_option_json) */
#define HS_OPTIONS(...) ((const hs_option *const[]){__VA_ARGS__, NULL})
#define HS_OPTION(...) (&(const hs_option){.name = __VA_ARGS__})
#define HS_FLAG(flag, help_text) HS_OPTION(flag, .takes = HS_TAKES_NOTHING, .help = (help_text))
#define HS_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Options that mean the same wherever they are offered. Every command also answers --help and --version. */
extern const hs_option hs_option_scenario; /* SCENARIO */
extern const hs_option hs_option_set;      /* --set PATH=VALUE, repeated */
extern const hs_option hs_option_json;     /* --json */
extern const hs_option hs_option_quick;    /* --quick */
extern const hs_option hs_option_units;    /* --units si|us */
extern const hs_option hs_option_weather;  /* --weather FILE */
extern const hs_option hs_option_threads;  /* -j, --threads N */

extern const hs_option hs_option_result;    /* -o, --output FILE.h5 */
extern const hs_option hs_option_no_result; /* --no-output */
extern const hs_option hs_option_report;    /* --report [FILE.html] */
#define HS_OPTION_OUTPUT(value_name, help_text)                                                              \
    HS_OPTION("--output", .alias = "-o", .value = (value_name), .takes = HS_TAKES_OUTPUT, .help = (help_text))

/* Those that say how to read a data file, and rows of them for a command's table. */
extern const hs_option hs_option_column, hs_option_unit;
extern const hs_option hs_option_time_column, hs_option_time_unit, hs_option_interval, hs_option_date_order,
    hs_option_metric_column, hs_option_value_column, hs_option_decimal;
extern const hs_option hs_option_wet_bulb_column, hs_option_dew_point_column, hs_option_humidity_column,
    hs_option_pressure_column, hs_option_altitude, hs_option_time_zone, hs_option_longest_gap;
extern const hs_option hs_option_channel_column, hs_option_channels;
#define HS_TABLE_HINT_OPTIONS                                                                                \
    &hs_option_time_column, &hs_option_time_unit, &hs_option_interval, &hs_option_date_order,                \
        &hs_option_metric_column, &hs_option_value_column, &hs_option_decimal
#define HS_WEATHER_HINT_OPTIONS                                                                              \
    &hs_option_column, &hs_option_unit, HS_TABLE_HINT_OPTIONS, &hs_option_wet_bulb_column,                   \
        &hs_option_dew_point_column, &hs_option_humidity_column, &hs_option_pressure_column,                 \
        &hs_option_altitude, &hs_option_time_zone, &hs_option_longest_gap

/* The program itself, whose members are the commands. */
extern const hs_command hs_program;

static inline bool hs_option_is_operand(const hs_option *option) {
    return option->name[0] != '-';
}

/* NULL for an operand or a flag. */
static inline const char *hs_option_value(const hs_option *option) {
    if (hs_option_is_operand(option) || option->takes == HS_TAKES_NOTHING) {
        return NULL;
    }
    return option->value != NULL ? option->value : "VALUE";
}

#endif
