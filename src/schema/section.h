/* The parameter table: what a scenario may say. Reading, overrides, sweeps, `set` events, `check` and the
   reference page all work from it. */
#ifndef HS_SCHEMA_SECTION_H
#define HS_SCHEMA_SECTION_H

#include <stdbool.h>
#include <stddef.h>

#include "base/units.h"

/* How a value is written, and the C type of its field. */
typedef enum {
    HS_TYPE_NUMBER,  /* double; NaN while unset */
    HS_TYPE_COUNT,   /* size_t */
    HS_TYPE_FLAG,    /* bool */
    HS_TYPE_CHOICE,  /* an enum, in the order of `choices` */
    HS_TYPE_CHOICES, /* unsigned, a bit for each of `choices`; written as one word or a list */
    HS_TYPE_TEXT,    /* const char *; NULL while unset */
    HS_TYPE_TEXTS,   /* hs_texts; written as one string or a list */
    HS_TYPE_FILE,    /* const char *, as written; relative to the file that its origin names */
    HS_TYPE_TABLE    /* hs_rows; written as a list of rows, or of values if there is one column */
} hs_type;

typedef struct {
    size_t count;
    const char *const *items;
} hs_texts;

typedef struct {
    size_t count;
    const double *cells; /* row after row */
} hs_rows;

/* What stands behind a default or a preset's value. */
typedef enum {
    HS_ASSUMED,
    HS_PUBLISHED,
    HS_DERIVED,
    HS_NEUTRAL /* no claim: a choice, or an effect left off */
} hs_basis;

typedef struct {
    double low;
    double high;
} hs_range;

enum { HS_MOST_COLUMNS = 4 };

typedef struct {
    const char *key;
    size_t offset; /* of the field in the section's struct */
    hs_type type;
    hs_quantity quantity;
    const char *fallback;  /* the default as a user would write it; NULL leaves the value unset */
    const char *automatic; /* how a value left unset is worked out, in words */
    hs_basis basis;        /* of `fallback` or `automatic` */
    const char *typical;   /* what real plant has, where the default is the best case */
    const char
        *typical_of; /* if not NULL, `typical` is a multiple of this setting of the same group, in SI */
    hs_basis typical_basis;
    hs_range allowed;   /* for numbers and counts, inclusive */
    hs_range plausible; /* a warning is given outside it; {0, 0} for none */
    bool required;
    bool live;                  /* may change during a run */
    bool size;                  /* worked out from the design load, and kept when a study varies that load */
    const char *const *choices; /* ends in NULL */
    size_t column_count;
    hs_quantity columns[HS_MOST_COLUMNS];
    const char *help;
} hs_parameter;

typedef struct hs_section hs_section;

typedef enum {
    HS_ALWAYS,   /* one group, there even if not written */
    HS_OPTIONAL, /* one group or none */
    HS_SOME,     /* a group or a list of groups; one is there even if not written */
    HS_ANY,      /* a group, a list of groups, or none */
    HS_NAMED     /* a group of groups, each under the user's name for it */
} hs_shape;

typedef struct {
    const char *key;
    hs_shape shape;
    const hs_section *section;
} hs_subsection;

struct hs_section {
    const char *name; /* "tank" */
    const char *help;
    size_t size; /* of its struct */
    const hs_parameter *parameters;
    size_t parameter_count;
    const hs_subsection *subsections;
    size_t subsection_count;
};

extern const hs_section hs_scenario_section;

/* NULL if the section has no such key. */
const hs_parameter *hs_section_parameter(const hs_section *section, const char *key);
const hs_subsection *hs_section_subsection(const hs_section *section, const char *key);

#endif
