/* The effectiveness-NTU relations, as in Incropera and DeWitt, Fundamentals of Heat and Mass Transfer. */
#include "physics/exchanger.h"

#include "base/numeric.h"
#include "base/root.h"

double hs_counterflow_conductance_W_K(double ua_W_K, double hot_W_K, double cold_W_K) {
    const double least = hs_min(hot_W_K, cold_W_K);
    if (least <= 0 || ua_W_K <= 0) {
        return 0;
    }
    /* Written with the mean decay, the formula needs no special case for equal streams. */
    const double ratio = least / hs_max(hot_W_K, cold_W_K);
    const double units = ua_W_K / least;
    const double reach = units * hs_mean_decay(units * (1 - ratio));
    return least * reach / (1 + ratio * reach);
}

double hs_crossflow_conductance_W_K(double ua_W_K, double hot_W_K, double cold_W_K) {
    const double least = hs_min(hot_W_K, cold_W_K);
    if (least <= 0 || ua_W_K <= 0) {
        return 0;
    }
    const double ratio = least / hs_max(hot_W_K, cold_W_K);
    const double units = ua_W_K / least;
    return -least * expm1(-units * hs_mean_decay(ratio * pow(units, 0.78)));
}

double hs_counterflow_ua_W_K(double conductance_W_K, double hot_W_K, double cold_W_K) {
    const double least = hs_min(hot_W_K, cold_W_K);
    if (!(conductance_W_K > 0 && conductance_W_K < least)) {
        return NAN;
    }
    const double odds = conductance_W_K / (least - conductance_W_K);
    const double imbalance = odds * (1 - least / hs_max(hot_W_K, cold_W_K));
    return least * odds * (imbalance > 0 ? log1p(imbalance) / imbalance : 1);
}

typedef struct {
    double conductance_W_K;
    double hot_W_K;
    double cold_W_K;
} crossflow_rating;

static double crossflow_surplus(double log_ua, void *context) {
    const crossflow_rating *rating = context;
    return hs_crossflow_conductance_W_K(exp(log_ua), rating->hot_W_K, rating->cold_W_K) /
               rating->conductance_W_K -
           1;
}

double hs_crossflow_ua_W_K(double conductance_W_K, double hot_W_K, double cold_W_K) {
    if (!(conductance_W_K > 0 && conductance_W_K < hs_min(hot_W_K, cold_W_K))) {
        return NAN;
    }
    crossflow_rating rating = {conductance_W_K, hot_W_K, cold_W_K};
    const double least = log(conductance_W_K);
    const double log_ua = hs_root_between(crossflow_surplus, &rating, least, least + 20, 1e-13);
    return fabs(crossflow_surplus(log_ua, &rating)) < 1e-9 ? exp(log_ua) : NAN;
}

hs_exchanger hs_exchanger_rate(double heat_W, double approach_K, double hot_W_K, double cold_W_K,
                               double film_exponent) {
    const double conductance_W_K = heat_W / (approach_K + heat_W / hot_W_K);
    return (hs_exchanger){hs_counterflow_ua_W_K(conductance_W_K, hot_W_K, cold_W_K), hot_W_K, cold_W_K,
                          film_exponent};
}

double hs_exchanger_ua_W_K(const hs_exchanger *exchanger, double hot_W_K, double cold_W_K) {
    if (hot_W_K <= 0 || cold_W_K <= 0) {
        return 0;
    }
    return 2 * exchanger->ua_W_K /
           (pow(hot_W_K / exchanger->rated_hot_W_K, -exchanger->film_exponent) +
            pow(cold_W_K / exchanger->rated_cold_W_K, -exchanger->film_exponent));
}

double hs_exchanger_conductance_W_K(const hs_exchanger *exchanger, double hot_W_K, double cold_W_K,
                                    double fouling) {
    return hs_counterflow_conductance_W_K(hs_exchanger_ua_W_K(exchanger, hot_W_K, cold_W_K) / fouling,
                                          hot_W_K, cold_W_K);
}

double hs_exchanger_capacity_W(const hs_exchanger *exchanger, double approach_K, double hot_W_K,
                               double cold_W_K) {
    const double conductance_W_K = hs_exchanger_conductance_W_K(exchanger, hot_W_K, cold_W_K, 1);
    return conductance_W_K > 0 ? approach_K / (1 / conductance_W_K - 1 / hot_W_K) : 0;
}
