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

/* The bytes of the character at `text` if it is one of `characters`, and otherwise 0. */
size_t hs_character_among(const char *text, const wchar_t *characters);

/* A space or tab of any width, as text that is pasted from a page has. */
bool hs_character_is_space(uint32_t code);

/* One that takes no room: a soft hyphen, a mark of direction, a byte-order mark. */
bool hs_character_is_invisible(uint32_t code);

#endif
