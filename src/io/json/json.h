/* JSON through Jansson, with values that always convert and numbers that are short. */
#ifndef HS_IO_JSON_JSON_H
#define HS_IO_JSON_JSON_H

#include <jansson.h>

#include "base/notes.h"

/* Null for NaN and infinity. */
json_t *hs_json_number(double value);

/* Null for NULL. A byte that is not UTF-8 becomes U+FFFD. */
json_t *hs_json_text(const char *text);

json_t *hs_json_notes(const hs_notes *notes);

/* These do nothing to a NULL object, so a document can be built first and checked once. */
void hs_json_set(json_t *object, const char *key, json_t *taken);
void hs_json_set_number(json_t *object, const char *key, double value);
void hs_json_set_count(json_t *object, const char *key, size_t count);
void hs_json_set_text(json_t *object, const char *key, const char *text);

/* Like json_dumps, but a number has only the digits it needs to read back to the same bits. The caller frees
   the text, which is NULL when memory runs out. */
char *hs_json_write(const json_t *value, size_t jansson_flags);

#endif
