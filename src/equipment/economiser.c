/* A plate exchanger between a loop and its plant. */
#include "base/numeric.h"
#include "equipment/kinds.h"
#include "physics/exchanger.h"

static const double FILM_EXPONENT = 0.8;

/* Against the loop's share of the plant's flow, or an equal capacity rate if that share is too small for the
 * load. */
static hs_status rate(const hs_rejection_design *design, void *rating, hs_error *error) {
    (void)error;
    const hs_economiser_spec *spec = design->group->values;
    *(hs_exchanger *)rating =
        hs_exchanger_rate(design->loop->design_load_W, spec->approach_K, design->capacity_rate_W_K,
                          hs_max(design->plant_rate_W_K, design->capacity_rate_W_K), FILM_EXPONENT);
    return HS_OK;
}

static double most_W(const hs_rejection_duty *duty) {
    const hs_economiser_spec *spec = duty->spec;
    const hs_exchanger *exchanger = duty->rating;
    const double drive_K = duty->entering_C - duty->plant_C;
    const double opening = hs_clamp(hs_ratio(drive_K, spec->margin_K, 2) - 1, 0, 1);
    return opening * drive_K *
           hs_exchanger_conductance_W_K(exchanger, duty->capacity_rate_W_K,
                                        exchanger->rated_cold_W_K * duty->plant_flow_share, 1);
}

const hs_kind_descriptor hs_economiser_kind = {
    .key = "economiser",
    .noun = "an economiser",
    .label = "Economiser",
    .within = HS_AT_LOOP,
    .role = HS_REJECTS_HEAT,
    .rejection =
        &(const hs_rejection){
            .sink = HS_TO_PLANT, .rating_size = sizeof(hs_exchanger), .rate = rate, .most_W = most_W},
};
