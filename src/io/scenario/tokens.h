/* Splits scenario text into tokens, and says what is wrong with text that is none. */
#ifndef HS_IO_SCENARIO_TOKENS_H
#define HS_IO_SCENARIO_TOKENS_H

#include <stddef.h>

#include "base/error.h"

typedef enum {
    HS_TOKEN_END,
    HS_TOKEN_WORD,
    HS_TOKEN_NUMBER,
    HS_TOKEN_STRING, /* with its quotes */
    HS_TOKEN_INCLUDE,
    HS_TOKEN_MARK /* one of = : ; , { } ( ) [ ] */
} hs_token_kind;

typedef struct {
    hs_token_kind kind;
    const char *start;
    int length;
    int line;
} hs_token;

/* Start with `{.cursor = text, .line = 1}`. */
typedef struct {
    const char *cursor;
    int line;
} hs_scanner;

/* After a refusal, `token->line` is the line to blame; the message does not say where. */
hs_status hs_scanner_next(hs_scanner *scanner, hs_token *token, hs_error *error);

#endif
