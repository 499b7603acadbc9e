/* Reading text that ought to be UTF-8, one character at a time. */
#ifndef HS_BASE_CHARACTER_H
#define HS_BASE_CHARACTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HS_REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

typedef struct {
    uint32_t code;
    size_t bytes;
    bool valid; /* otherwise this is one stray byte */
} hs_character;

hs_character hs_character_at(const char *text);

#endif
