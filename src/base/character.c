#include "base/character.h"

#include <wchar.h>

hs_character hs_character_at(const char *text) {
    static const uint32_t LOWEST_CODE[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *byte = (const unsigned char *)text;
    const hs_character stray = {.code = 0xFFFD, .bytes = 1};
    if (byte[0] < 0x80) {
        return (hs_character){.code = byte[0], .bytes = 1, .valid = true};
    }
    if (byte[0] < 0xC0 || byte[0] >= 0xF8) {
        return stray;
    }
    const size_t bytes = 2U + (byte[0] >= 0xE0) + (byte[0] >= 0xF0);
    uint32_t code = byte[0] & (0x7FU >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        if ((byte[i] & 0xC0U) != 0x80U) {
            return stray;
        }
        code = code << 6U | (byte[i] & 0x3FU);
    }
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < LOWEST_CODE[bytes] || code > 0x10FFFF || surrogate) {
        return stray;
    }
    return (hs_character){.code = code, .bytes = bytes, .valid = true};
}

size_t hs_character_among(const char *text, const wchar_t *characters) {
    const hs_character first = hs_character_at(text);
    return *text != '\0' && wcschr(characters, (wchar_t)first.code) != NULL ? first.bytes : 0;
}

bool hs_character_is_space(uint32_t code) {
    return code == ' ' || code == '\t' || code == 0xA0 || (code >= 0x2000 && code <= 0x200A) ||
           code == 0x202F || code == 0x205F || code == 0x3000;
}

bool hs_character_is_invisible(uint32_t code) {
    return code == 0xAD || (code >= 0x200B && code <= 0x200F) || (code >= 0x202A && code <= 0x202E) ||
           (code >= 0x2060 && code <= 0x2069) || code == 0xFEFF;
}
