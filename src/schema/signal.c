#include "schema/signal.h"

#include <string.h>

#include "base/text.h"

#define AS_ROW(name, owner, quantity, reduction, combination, description)                                   \
    {#name, HS_OF_##owner, HS_##quantity, HS_##reduction, HS_##combination, description},

const hs_signal hs_signals[HS_SIGNAL_COUNT] = {HS_SIGNALS(AS_ROW)};

const char *const *hs_signal_meanings(hs_signal_id signal) {
    static const char *const states[] = {"normal", "throttled", "slowed", "off", NULL};
    static const char *const causes[HS_CAUSES + 1] = {"none",         "high power", "low flow", "warm supply",
                                                      "fouled plate", "power lost", "power cut"};
    static const char *const supplies[] = {"utility", "generator", "battery", "dead", NULL};
    if (signal == HS_SIGNAL_board_supply) {
        return supplies;
    }
    if (signal == HS_SIGNAL_gpu_state || signal == HS_SIGNAL_rack_gpu_state) {
        return states;
    }
    return signal == HS_SIGNAL_gpu_cause ? causes : NULL;
}

const char *hs_owner_name(hs_owner owner) {
    static const char *const names[HS_OWNERS] = {"site", "loop", "layer", "tank", "board",
                                                 "pod",  "job",  "rack",  "node", "gpu"};
    return names[owner];
}

hs_status hs_signal_find(const char *name, hs_signal_id *id, hs_error *error) {
    hs_guess guess = {.word = name};
    for (*id = 0; *id < HS_SIGNAL_COUNT; ++*id) {
        if (strcmp(hs_signals[*id].name, name) == 0) {
            return HS_OK;
        }
        hs_guess_offer(&guess, hs_signals[*id].name);
    }
    if (guess.best != NULL) {
        return HS_REFUSE(error, "there is no signal `%s`; did you mean `%s`?", name, guess.best);
    }
    return HS_REFUSE(error, "there is no signal `%s`; `heatsoak reference signals` lists them", name);
}
