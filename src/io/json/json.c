#include "io/json/json.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

json_t *hs_json_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *hs_json_text(const char *text) {
    json_t *string = text == NULL ? json_null() : json_string(text);
    if (text == NULL || string != NULL) {
        return string;
    }
    hs_text mended = {0};
    hs_text_add_mended(&mended, text);
    string = json_string(mended.data);
    free(mended.data);
    return string;
}

json_t *hs_json_notes(const hs_notes *notes) {
    json_t *array = json_array();
    for (size_t i = 0; i < notes->count; i++) {
        (void)json_array_append_new(array, hs_json_text(notes->lines[i]));
    }
    return array;
}

void hs_json_set(json_t *object, const char *key, json_t *taken) {
    (void)json_object_set_new(object, key, taken);
}

void hs_json_set_number(json_t *object, const char *key, double value) {
    hs_json_set(object, key, hs_json_number(value));
}

void hs_json_set_count(json_t *object, const char *key, size_t count) {
    hs_json_set(object, key, json_integer((json_int_t)count));
}

void hs_json_set_text(json_t *object, const char *key, const char *text) {
    hs_json_set(object, key, hs_json_text(text));
}

/* A real keeps a point or an exponent, so that readers never take it for a count. */
static void add_real(hs_text *text, double value) {
    char digits[32];
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        (void)snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value) {
            break;
        }
    }
    hs_text_add(text, "%s%s", digits, strpbrk(digits, ".e") == NULL ? ".0" : "");
}

static const char *after_string(const char *quote) {
    const char *at = quote + 1;
    while (*at != '"') {
        at += *at == '\\' ? 2 : 1;
    }
    return at + 1;
}

char *hs_json_write(const json_t *value, size_t jansson_flags) {
    /* Jansson prints every real with 17 digits, so that 0.1 comes out as 0.10000000000000001. */
    char *lengthy = json_dumps(value, jansson_flags | JSON_ENCODE_ANY);
    if (lengthy == NULL) {
        return NULL;
    }
    hs_text text = {0};
    const char *copied = lengthy;
    for (const char *at = lengthy; (at = strpbrk(at, "\"0123456789")) != NULL;) {
        const char *after_digits = at + strspn(at, "0123456789");
        if (*at == '"') {
            at = after_string(at);
        } else if (*after_digits == '.' || *after_digits == 'e') {
            hs_text_add(&text, "%.*s", (int)(at - copied), copied);
            char *end = NULL;
            add_real(&text, strtod(at, &end));
            at = copied = end;
        } else {
            at = after_digits;
        }
    }
    hs_text_add(&text, "%s", copied);
    free(lengthy);
    if (text.cut) {
        free(text.data);
        return NULL;
    }
    return text.data;
}
