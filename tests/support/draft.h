/* Random text from patterns. Within a pattern, which may nest them:

       <a|b|c>    one of these
       <?text>    the text, or nothing
       <2..5>     a whole number
       <0.5~20>   a number; evenly spread in its logarithm if both ends are positive

   A single quote stands for a double one. */
#ifndef HS_TESTS_DRAFT_H
#define HS_TESTS_DRAFT_H

#include <stdint.h>

#include "base/text.h"

typedef struct {
    uint64_t key;
    double richness; /* the chance of each <?text> */
    hs_text text;
} draft;

/* Adds a pattern, once it has been formatted as by printf. */
HS_PRINTF(2) void draft_add(draft *to, const char *format, ...);

bool draft_chance(draft *from, double chance);
int draft_whole(draft *from, int low, int high);

#endif
