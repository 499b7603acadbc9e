/* Building strings, and guessing what a misspelt word was meant to be. */
#ifndef HS_BASE_TEXT_H
#define HS_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"
#include "base/error.h"

/* A string under construction. `hs_text text = {0}` grows on the heap, and its `data` is the caller's to
 * free. */
typedef struct {
    char *data;
    size_t length;
    size_t capacity;
    bool fixed;
    bool cut; /* something did not fit, or memory ran out */
} hs_text;

/* Text in the caller's buffer. What does not fit is cut off between characters. */
hs_text hs_text_in(char *buffer, size_t size);

HS_PRINTF(2) void hs_text_add(hs_text *text, const char *format, ...);
void hs_text_add_list(hs_text *text, const char *format, va_list arguments);

/* The formatted text as a string of the arena. NULL when memory runs out. */
HS_PRINTF(2) char *hs_arena_format(hs_arena *arena, const char *format, ...);

/* Adds `string` in double quotes, with a backslash before each quote and backslash in it. */
void hs_text_add_quoted(hs_text *text, const char *string);

/* Adds `string` with U+FFFD in place of each byte that is not UTF-8. */
void hs_text_add_mended(hs_text *text, const char *string);

/* The same as a string of the arena, which is empty for NULL. NULL when memory runs out. */
char *hs_arena_mended(hs_arena *arena, const char *string);

/* Adds "a, b or c" from a list that ends in NULL. */
void hs_text_add_choices(hs_text *text, const char *const *choices);

/* Start with `hs_guess guess = {.word = typed}` and offer each known word. `best` stays NULL if none is
 * close. */
typedef struct {
    const char *word;
    const char *best;
    size_t distance;
} hs_guess;

void hs_guess_offer(hs_guess *guess, const char *candidate);

#endif
