#include "study/risk/causes.h"

#include <stdlib.h>
#include <string.h>

static int worst_first(const void *one, const void *other) {
    static const size_t measures[] = {HS_GPU_HOURS, HS_BREACHES, HS_SHUTDOWNS, HS_THROTTLINGS};
    const hs_risk_cause *pair[] = {one, other};
    for (size_t i = 0; i < sizeof measures / sizeof *measures; i++) {
        const double more = pair[1]->of[measures[i]].mean - pair[0]->of[measures[i]].mean;
        if (more != 0) {
            return more > 0 ? 1 : -1;
        }
    }
    return strcmp(pair[0]->words, pair[1]->words);
}

static const char *words_for(hs_arena *arena, const hs_stratum *stratum) {
    if (stratum->second == NULL) {
        return stratum->first->cause;
    }
    const bool again = strcmp(stratum->first->cause, stratum->second->cause) == 0;
    return hs_arena_format(arena, again ? "%s twice" : "%s, and %s", stratum->first->cause,
                           stratum->second->cause);
}

hs_status hs_causes_rank(hs_strata *strata, hs_risk_causes *causes, hs_error *error) {
    *causes = (hs_risk_causes){0};
    for (const hs_stratum *stratum = strata->items; stratum < strata->items + strata->count; stratum++) {
        if (stratum->count == 0) {
            continue;
        }
        const char *words = words_for(&strata->arena, stratum);
        causes->items = hs_arena_extend(&strata->arena, causes->items, causes->count, sizeof *causes->items);
        if (words == NULL || causes->items == NULL) {
            return HS_OUT_OF_MEMORY(error);
        }
        hs_risk_cause *cause = causes->items;
        while (cause < causes->items + causes->count && strcmp(cause->words, words) != 0) {
            cause++;
        }
        if (cause == causes->items + causes->count) {
            causes->items[causes->count++] = (hs_risk_cause){.words = words, .example = stratum};
        }
        cause->rate += stratum->rate;
        cause->example =
            stratum->example_harm.of[HS_GPU_HOURS] > cause->example->example_harm.of[HS_GPU_HOURS]
                ? stratum
                : cause->example;
        for (size_t i = 0; i < HS_MEASURES; i++) {
            const hs_estimate part = hs_stratum_estimate(stratum, i);
            cause->of[i] =
                (hs_estimate){cause->of[i].mean + part.mean, cause->of[i].variance + part.variance};
        }
    }
    if (causes->count > 0) {
        qsort(causes->items, causes->count, sizeof *causes->items, worst_first);
    }
    return HS_OK;
}
