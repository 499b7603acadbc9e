/* Heat that is sold or reused. */
#include "base/numeric.h"
#include "equipment/kinds.h"

static double most_W(const hs_rejection_duty *duty) {
    const hs_export_spec *spec = duty->spec;
    return hs_min(spec->effectiveness * duty->capacity_rate_W_K * (duty->entering_C - spec->temperature_C),
                  spec->demand_W);
}

const hs_kind_descriptor hs_export_kind = {
    .key = "export",
    .noun = "a heat export",
    .label = "Heat export",
    .within = HS_AT_LOOP,
    .role = HS_REJECTS_HEAT,
    .rejection = &(const hs_rejection){.sink = HS_TO_TAKER, .most_W = most_W},
};
