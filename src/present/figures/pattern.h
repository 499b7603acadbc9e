/* Words with figures in them, such as "loop {name} peaks at {supply_peak_C}".

     {key}       the item's value. A number is in the unit that ends its key, or else in the `unit` beside it
     {key?}      the same, but a number that is not above zero counts as no value
     {key:form}  written another way:
                   .3f  as by printf        %       69.4 %         .2f%     69.40 %
                   +    with its sign       count   14,400         #GPU     1 GPU, 2 GPUs
                   if   not at all          amount  0.25, 1,200    hours    8,760 h
                   kW   5,566 kW            energy  1,606 MWh      cooling  with tons in US units
                   code a path              date    9 Jul 14:00    exact    to within the item's `tolerance`
     a|b         the first of these that has all its values
     [a]         a clause that is left out unless it has all its values
     [, a][, b]  after a space, a list: the first comma or semicolon is dropped, and an empty list is no value

   A flag that is false and a text that is empty count as no value, and a list counts as its length. */
#ifndef HS_PRESENT_FIGURES_PATTERN_H
#define HS_PRESENT_FIGURES_PATTERN_H

#include "base/units.h"
#include "present/figures/facts.h"

typedef struct {
    hs_unit_system units;
    bool for_page;   /* which has room for more, and is typeset: "−3 °C" for "-3 C" */
    bool energy_MWh; /* the `energy` form is not in kWh. A column is compared by eye, so it keeps one unit */
} hs_medium;

/* A JSON string, or NULL if the pattern lacks a value. `item` may be NULL. */
json_t *hs_pattern_fill(const hs_medium *medium, const json_t *item, const char *pattern);

/* The first key that it names. */
hs_shown hs_pattern_key(const char *pattern);

typedef struct {
    const char *ending; /* "_kWh", or "" */
    hs_quantity quantity;
    double size; /* in SI */
} hs_key_unit;

hs_key_unit hs_unit_of_key(const json_t *item, const char *key); /* `item` may be NULL */
hs_key_unit hs_usual_key_unit(hs_quantity quantity);

/* Whether the item's margin_s, say, has no value because its margin_unlimited holds. */
bool hs_is_unlimited(const json_t *item, const char *key);

/* In SI, and without rounding noise. */
double hs_figure_number(const json_t *item, const char *key);

HS_PRINTF(1) hs_shown hs_show_format(const char *words, ...);

/* "14,400" */
hs_shown hs_show_count(double count);

/* "Jan" for 1, and "" for what is no month. */
const char *hs_month_name(double month);

#endif
