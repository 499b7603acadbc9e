#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/character.h"
#include "base/numeric.h"

hs_text hs_text_in(char *buffer, size_t size) {
    buffer[0] = '\0';
    return (hs_text){.data = buffer, .capacity = size, .fixed = true};
}

static bool make_room(hs_text *text, size_t needed) {
    if (needed <= text->capacity) {
        return true;
    }
    char *larger = text->fixed ? NULL : realloc(text->data, 2 * needed);
    if (larger == NULL) {
        return false;
    }
    text->data = larger;
    text->capacity = 2 * needed;
    return true;
}

static void drop_split_character(hs_text *text) {
    while (text->length > 0 && ((unsigned char)text->data[text->length - 1] & 0xC0U) == 0x80U) {
        text->length--;
    }
    if (text->length > 0 && (unsigned char)text->data[text->length - 1] >= 0xC0U) {
        text->length--;
    }
    text->data[text->length] = '\0';
}

void hs_text_add_list(hs_text *text, const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    const int added = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    if (added < 0 || text->cut) {
        text->cut = true;
        return;
    }
    text->cut = !make_room(text, text->length + (size_t)added + 1);
    if (text->data == NULL) {
        return;
    }
    (void)vsnprintf(text->data + text->length, text->capacity - text->length, format, arguments);
    text->length = hs_min_size(text->length + (size_t)added, text->capacity - 1);
    if (text->cut) {
        drop_split_character(text);
    }
}

void hs_text_add(hs_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    hs_text_add_list(text, format, arguments);
    va_end(arguments);
}

static char *move_to(hs_arena *arena, const hs_text *text) {
    char *kept = text->cut ? NULL : hs_arena_text(arena, text->data);
    free(text->data);
    return kept;
}

char *hs_arena_format(hs_arena *arena, const char *format, ...) {
    hs_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    hs_text_add_list(&text, format, arguments);
    va_end(arguments);
    return move_to(arena, &text);
}

void hs_text_add_quoted(hs_text *text, const char *string) {
    hs_text_add(text, "\"");
    while (*string != '\0') {
        const size_t plain = strcspn(string, "\"\\");
        hs_text_add(text, "%.*s", (int)plain, string);
        string += plain;
        if (*string != '\0') {
            hs_text_add(text, "\\%c", *string++);
        }
    }
    hs_text_add(text, "\"");
}

void hs_text_add_mended(hs_text *text, const char *string) {
    const char *valid_from = string;
    while (*string != '\0') {
        const hs_character character = hs_character_at(string);
        if (!character.valid) {
            hs_text_add(text, "%.*s" HS_REPLACEMENT_CHARACTER, (int)(string - valid_from), valid_from);
            valid_from = string + character.bytes;
        }
        string += character.bytes;
    }
    hs_text_add(text, "%s", valid_from);
}

char *hs_arena_mended(hs_arena *arena, const char *string) {
    hs_text valid = {0};
    hs_text_add_mended(&valid, string != NULL ? string : "");
    return move_to(arena, &valid);
}

void hs_text_add_choices(hs_text *text, const char *const *choices) {
    for (size_t i = 0; choices[i] != NULL; i++) {
        const char *joint = choices[i + 1] == NULL ? " or " : ", ";
        hs_text_add(text, "%s%s", i == 0 ? "" : joint, choices[i]);
    }
}

enum { LONGEST_WORD = 63 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Slips of the hand from `a` to `b`: a letter added, dropped, changed, or swapped with its neighbour. */
static size_t edit_distance(const char *a, const char *b) {
    const size_t a_length = strlen(a);
    const size_t b_length = strnlen(b, LONGEST_WORD);
    size_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++) {
        rows[0][j] = j;
    }
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            row[j] = hs_min_size(above[j - 1] + !same_letter(a[i - 1], b[j - 1]),
                                 1 + hs_min_size(row[j - 1], above[j]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
                row[j] = hs_min_size(row[j], 1 + rows[(i - 2) % 3][j - 2]);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void hs_guess_offer(hs_guess *guess, const char *candidate) {
    const size_t distance = edit_distance(guess->word, candidate);
    const size_t tolerated = (strlen(candidate) - strspn(candidate, "-") + 3) / 4;
    if (distance <= tolerated && (guess->best == NULL || distance < guess->distance)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}
