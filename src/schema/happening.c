#include "schema/happening.h"

#define AS_NAME(identifier, name, words) name,
#define AS_WORDS(identifier, name, words) words,

const char *hs_happening_name(hs_happening kind) {
    static const char *const names[] = {HS_HAPPENINGS(AS_NAME)};
    return names[kind];
}

const char *hs_happening_words(hs_happening kind) {
    static const char *const words[] = {HS_HAPPENINGS(AS_WORDS)};
    return words[kind];
}
