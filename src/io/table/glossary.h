/* What a heading means. All that the readers know of headings and layouts is in the tables of glossary.c. */
#ifndef HS_IO_TABLE_GLOSSARY_H
#define HS_IO_TABLE_GLOSSARY_H

#include <stdint.h>

#include "io/table/records.h"

typedef unsigned hs_traits;

enum {
    /* What is measured. */
    HS_SAYS_TIME = 1 << 0,
    HS_SAYS_POWER = 1 << 1,
    HS_SAYS_DRAW = 1 << 2, /* a GPU's power, under its maker's name for it */
    HS_SAYS_TEMPERATURE = 1 << 3,
    HS_SAYS_WET_BULB = 1 << 4,
    HS_SAYS_DEW_POINT = 1 << 5,
    HS_SAYS_HUMIDITY = 1 << 6,
    HS_SAYS_PRESSURE = 1 << 7,
    HS_SAYS_OTHER = 1 << 8,      /* another quantity, or a part that is not the GPU */
    HS_SAYS_NO_READING = 1 << 9, /* a limit, a flag, or a quantity that only sounds like the one wanted */
    /* Where, and over what. */
    HS_SAYS_OUTDOOR = 1 << 10,
    HS_SAYS_INDOOR = 1 << 11,
    HS_SAYS_SEA_LEVEL = 1 << 12,
    HS_SAYS_INSTANT = 1 << 13,
    HS_SAYS_MEAN = 1 << 14,
    HS_SAYS_TOTAL = 1 << 15,
    HS_SAYS_EXTREME = 1 << 16,
    /* Whose it is. */
    HS_SAYS_GPU = 1 << 17,
    HS_SAYS_OWNER = 1 << 18,
    HS_SAYS_INDEX = 1 << 19,
    HS_SAYS_UUID = 1 << 20,
    /* The columns of a long table. */
    HS_SAYS_NAME = 1 << 21,
    HS_SAYS_VALUE = 1 << 22,
    /* How it is written. */
    HS_HAS_NUMBER = 1 << 23,
    HS_HAS_UNKNOWN_WORD = 1 << 24,
    HS_HAS_UNIT = 1 << 25,
    HS_HAS_PER_CENT = 1 << 26,
    HS_HAS_COMPOUND_UNIT = 1 << 27, /* such as g/kg */
    HS_HAS_CODED_CELLS = 1 << 28,   /* tenths and a code of quality, as in "+0215,1" */

    HS_SAYS_MOISTURE = HS_SAYS_WET_BULB | HS_SAYS_DEW_POINT | HS_SAYS_HUMIDITY,
    HS_SAYS_AIR = HS_SAYS_TEMPERATURE | HS_SAYS_MOISTURE | HS_SAYS_PRESSURE,
    HS_SAYS_MEASURE = HS_SAYS_AIR | HS_SAYS_POWER | HS_SAYS_OTHER | HS_SAYS_NO_READING,
    HS_SAYS_SUMMARY = HS_SAYS_MEAN | HS_SAYS_TOTAL | HS_SAYS_EXTREME
};

typedef struct {
    hs_traits traits;
    const char *unit; /* that its words or its layout imply, or NULL */
    uint64_t whose;   /* a hash of its labels, or else of its numbers and unknown words; 0 if it has none */
} hs_meaning;

/* Whole headings, or the words of which others are made; listed as in heading.h. */
typedef struct {
    const char *names;
    hs_traits traits;
    const char *unit;
} hs_term;

/* The export of one tool, in which some headings mean what they would not elsewhere. */
typedef struct {
    const char *name;
    const char *marks[2]; /* it has one heading from each list */
    hs_term headings[6];
    bool is_dmon; /* parted by spaces, with a reading each second unless it has times */
    bool is_utc;
} hs_known_layout;

/* From the header and the titles above it. Any other table has the layout "CSV". */
const hs_known_layout *hs_known_layout_find(const hs_record *records, size_t count, char delimiter);

/* `layout` may be NULL. Of Prometheus labels in braces, only the metric's name gives traits. */
hs_meaning hs_heading_meaning(const char *heading, const hs_known_layout *layout);

/* Of the words alone, without looking for a unit. */
hs_meaning hs_words_meaning(const char *text, size_t length);

/* Adds what the unit in a cell shows. */
void hs_meaning_add_unit(hs_meaning *meaning, const char *unit);

/* Whether it has one of the traits `any`, unless that is 0, and none of `none`. */
static inline bool hs_means(hs_meaning meaning, hs_traits any, hs_traits none) {
    return (any == 0 || (meaning.traits & any) != 0) && (meaning.traits & none) == 0;
}

/* Whether it heads a column that says whose each row is. A "GPU name" is only the model. */
static inline bool hs_means_owner(hs_meaning meaning) {
    const hs_traits other = HS_SAYS_MEASURE | HS_SAYS_SUMMARY | HS_SAYS_TIME | HS_SAYS_VALUE | HS_HAS_NUMBER |
                            HS_HAS_UNKNOWN_WORD;
    return hs_means(meaning, HS_SAYS_OWNER | HS_SAYS_INDEX | HS_SAYS_UUID, other) ||
           hs_means(meaning, HS_SAYS_GPU, other | HS_SAYS_NAME);
}

#endif
