/* Numbers as cells hold them: "1 234,5 kW", "-3.5", "(3.5)". */
#ifndef HS_IO_TABLE_NUMBER_H
#define HS_IO_TABLE_NUMBER_H

#include <stdbool.h>

typedef enum { HS_DECIMAL_UNKNOWN, HS_DECIMAL_POINT, HS_DECIMAL_COMMA } hs_decimal_mark;

typedef enum {
    HS_NOT_A_NUMBER,
    HS_A_NUMBER,
    HS_AMBIGUOUS_NUMBER /* "1,234", when the decimal mark is unknown */
} hs_number_outcome;

typedef struct {
    double value;
    const char *unit;      /* whatever follows, within the cell */
    hs_decimal_mark proof; /* the mark that this cell alone shows to be in use */
} hs_number;

/* `decimal` only settles a cell that could be read both ways. */
hs_number_outcome hs_number_parse(const char *cell, hs_decimal_mark decimal, hs_number *number);

/* A cell that is nothing but a number, or NaN. */
double hs_number_or_nan(const char *cell, hs_decimal_mark decimal);

#endif
