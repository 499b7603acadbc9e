/* What the sheets of every kind of result have in common. */
#ifndef HS_PRESENT_FIGURES_FRAME_H
#define HS_PRESENT_FIGURES_FRAME_H

#include "present/figures/sheet.h"

/* The title; and on a page `subtitle`, the overrides, and whether the work was stopped early. */
void hs_describe_opening(hs_sheet *sheet, json_t *facts, const char *subtitle);

/* A banner with the reasons. A page says `word`, unless it is NULL, in place of the verdict's own, and
   `all_is_well` of a pass that has no reasons. */
void hs_describe_verdict(hs_sheet *sheet, json_t *facts, const char *word, const char *all_is_well);

/* Of passes that rest on best-case defaults and were not retried; `how` says what would retry one. `kind` is
 * as for hs_sheet_say. */
void hs_describe_untried(hs_sheet *sheet, json_t *facts, const char *kind, const char *how);

/* NULL if there are none. */
json_t *hs_requirements_text(const hs_sheet *sheet, const json_t *facts);

/* A banner of the typical values that turn a pass into a failure. Returns whether there are any. */
bool hs_describe_overturnings(hs_sheet *sheet, json_t *facts, bool with_reasons);

/* Only a page shows the rest. This one is a further row of a banner, which says what a pass means. */
hs_describer hs_describe_requirements;
hs_describer hs_describe_warnings;

/* The ending is what was assumed, and then the sources: what is not modelled, and where each result came
 * from. */
hs_describer hs_describe_ending;
hs_describer hs_describe_assumptions;
void hs_describe_sources(hs_sheet *sheet, json_t *results);
json_t *hs_assumed_value(const hs_sheet *sheet, const json_t *assumption);

#define HS_AND_MORE "  and {unlisted?} more, which --json lists"
#define HS_SOLVER_WORK                                                                                       \
    "Simulated {simulated_s} in {solver_steps:#step}; energy residual {energy_residual:.0e}"

#endif
