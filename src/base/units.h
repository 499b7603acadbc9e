/* Quantities as people write them. Inside the library everything is SI, with temperatures in degrees Celsius.
 */
#ifndef HS_BASE_UNITS_H
#define HS_BASE_UNITS_H

#include <stdbool.h>

#include "base/error.h"
#include "base/text.h"

typedef enum {
    HS_PLAIN,         /* a bare number */
    HS_FRACTION,      /* a bare number or a percentage */
    HS_DURATION,      /* s; a bare number is seconds */
    HS_TEMPERATURE,   /* degC */
    HS_DIFFERENCE,    /* K */
    HS_WARMING_RATE,  /* K/s */
    HS_PER_KELVIN,    /* 1/K */
    HS_PER_SECOND,    /* 1/s */
    HS_POWER,         /* W */
    HS_POWER_RATE,    /* W/s */
    HS_ENERGY,        /* J */
    HS_FLOW,          /* m3/s */
    HS_VOLUME,        /* m3 */
    HS_LENGTH,        /* m */
    HS_PRESSURE,      /* Pa */
    HS_HEAT_CAPACITY, /* J/K */
    HS_RESISTANCE,    /* K/W */
    HS_CONDUCTANCE,   /* W/K */
    HS_DENSITY,       /* kg/m3 */
    HS_SPECIFIC_HEAT, /* J/(kg K) */
    HS_VISCOSITY,     /* Pa s */
    HS_COP,           /* cooling over electric power */
    HS_FREQUENCY,     /* 1/yr */
    HS_QUANTITY_KINDS
} hs_quantity;

typedef enum { HS_UNITS_SI, HS_UNITS_US } hs_unit_system;

/* A short string returned by value, so that it can be used inside a call: hs_show(...).text. */
typedef struct {
    char text[48];
} hs_shown;

/* Reads "155 L/min". The message of a refusal says what is wrong and lists the units allowed, but not where.
 */
hs_status hs_quantity_parse(hs_quantity kind, const char *text, double *value, hs_error *error);

/* value in SI = number x scale + offset. */
typedef struct {
    double scale;
    double offset;
} hs_conversion;

/* Looks up a unit alone, such as "kW" from a column heading. */
bool hs_unit_find(hs_quantity kind, const char *unit, hs_conversion *conversion);

/* Zero for what is left when sums that should cancel do not quite, such as 2e-9 W. */
double hs_without_noise(hs_quantity kind, double value);

/* For people: three or four figures in a unit that suits the size, such as "4.2 MW" or "9 min 30 s".
   hs_quantity_parse reads it back. */
hs_shown hs_show(hs_quantity kind, double value, hs_unit_system system);

/* A chiller's duty, which US practice gives in tons: "5.275 MW (1500 RT)". In SI it is a plain power. */
hs_shown hs_show_cooling(double power_W, hs_unit_system system);

/* The same, with as many more figures as it takes to read back within `tolerance`. */
hs_shown hs_show_within(hs_quantity kind, double value, double tolerance, hs_unit_system system);

/* Adds a message of the library's, which gives its quantities in SI, with them in `system`. Whatever stands
   in quotes is the user's own, and stays. */
void hs_text_add_in_units(hs_text *text, const char *message, hs_unit_system system);

/* For files: text that hs_quantity_parse reads back to the same bits. */
hs_shown hs_show_exactly(hs_quantity kind, double value);

/* The unit used inside, as result files spell it: "degC", "m3/s", "1". */
const char *hs_quantity_unit(hs_quantity kind);

/* "a temperature difference", for messages and the reference. */
const char *hs_quantity_name(hs_quantity kind);

#endif
