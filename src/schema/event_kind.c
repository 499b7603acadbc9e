#include "schema/event_kind.h"

#define AS_NAME(identifier, name, words) name,
#define AS_WORDS(identifier, name, words) words,

const char *hs_event_kind_name(hs_event_kind kind) {
    static const char *const names[] = {HS_EVENT_KINDS(AS_NAME)};
    return names[kind];
}

const char *hs_event_kind_words(hs_event_kind kind) {
    static const char *const words[] = {HS_EVENT_KINDS(AS_WORDS)};
    return words[kind];
}
