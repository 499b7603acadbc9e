/* The most that the program takes. present/reference_limits.c makes docs/limits.md from these. */
#ifndef HS_BASE_LIMITS_H
#define HS_BASE_LIMITS_H

/* What is simulated. */
enum {
    HS_MOST_GPUS = 4000000, /* and as many nodes */
    HS_MOST_NODES = 2000,   /* in a rack */
    HS_MOST_CDUS = 32,      /* on a header */
    HS_MOST_LOOPS = 256,    /* plants included */
    HS_MOST_CHILLERS = 200, /* on a loop */
    HS_MOST_TANKS = 200,    /* likewise */
    HS_MOST_CAPACITY_ROWS = 200,
    HS_MOST_BOARDS = 200,
    HS_MOST_TANK_CELLS = 2000,
    HS_MOST_CLOCK_ROWS = 32,
    HS_MOST_JOBS = 100000,      /* in a run, those of logs included */
    HS_MOST_CLAIMS = 100000000, /* the nodes of each of those jobs, added up */
    HS_MOST_EVENTS = 10000,
    HS_MOST_REPEATS = 1000000, /* of one event */
    HS_MOST_CONDITIONS = 8,    /* of one rule */
    HS_MOST_DAYS = 3660
};

/* A scenario's text, together with all that it includes and extends. */
enum {
    HS_MOST_SCENARIO_BYTES = 8 << 20,
    HS_MOST_SCENARIO_GROUPS = 100000,
    HS_MOST_SCENARIO_FILES = 2000,
    HS_MOST_FILE_NESTING = 10,
    HS_MOST_NESTING = 16, /* of brackets, in one file */
    HS_MOST_KEYS_IN_GROUP = 1000,
    HS_LONGEST_KEY = 60
};

/* Data files. */
enum {
    HS_MOST_LINE_BYTES = 4 << 20,
    HS_MOST_CELLS = 1 << 16, /* in a row */
    HS_MOST_WEATHER_ROWS = 5000000,
    HS_MOST_WEATHER_READINGS = 10000000, /* once gaps are filled */
    HS_MOST_BINS = 10000,
    HS_MOST_LOGGED_JOBS = 2000000, /* in the file, of which a run meets some */
    HS_MOST_COLUMN_READINGS = 200000000,
    HS_MOST_TRACE_CHANNELS = 200000,
    HS_MOST_TRACE_VALUES = 250000000,
    HS_MOST_PROMETHEUS_BYTES = 32 << 20 /* the parsed tree is ten times the size */
};

/* Studies and output. */
enum {
    HS_MOST_CASES = 10000000,
    HS_MOST_SAMPLES = 1000000,
    HS_MOST_SAMPLED_GROUPS = 1000, /* combinations of the other inputs, each with statistics of its own */
    HS_MOST_TRACED_VALUES = 1 << 24,
    HS_MOST_UNKNOWNS = 12,
    HS_MOST_OVERLAID = 7, /* as many as there are colours that can be told apart */
    HS_MOST_LOGGED = 100000,
    HS_MOST_RESULT_GB = 50 /* before compression */
};

#define HS_MOST_RESULT_BYTES (HS_MOST_RESULT_GB * 1e9)

#endif
