/* A command line under construction. */
#ifndef HS_CLI_WORDS_H
#define HS_CLI_WORDS_H

#include "base/text.h"
#include "cli/call.h"

/* Start with `hs_words words = {.arena = arena}`. */
typedef struct {
    hs_arena *arena;
    char **items; /* ends in NULL */
    size_t count;
    size_t room;
    bool cut; /* memory ran out */
} hs_words;

HS_PRINTF(2) void hs_words_add(hs_words *words, const char *format, ...);

/* Adds those of the call's options that `names` lists, in the order typed. */
void hs_words_pass_on(hs_words *words, const hs_call *call, const char *const *names);

/* Adds a space and `word`, quoted so that a POSIX shell takes it as it is. */
void hs_text_add_shell_word(hs_text *text, const char *word);

#endif
