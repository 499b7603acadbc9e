/* Heat exchangers that store nothing. A capacity rate is mass flow times specific heat, in W/K.
   A conductance is heat over the difference between the two inlets, and is zero when either stream stops. */
#ifndef HS_PHYSICS_EXCHANGER_H
#define HS_PHYSICS_EXCHANGER_H

double hs_counterflow_conductance_W_K(double ua_W_K, double hot_W_K, double cold_W_K);

/* Both streams unmixed. */
double hs_crossflow_conductance_W_K(double ua_W_K, double hot_W_K, double cold_W_K);

/* The inverses. NaN if no exchanger could reach the conductance. */
double hs_counterflow_ua_W_K(double conductance_W_K, double hot_W_K, double cold_W_K);
double hs_crossflow_ua_W_K(double conductance_W_K, double hot_W_K, double cold_W_K);

/* A counterflow plate exchanger whose two films have equal resistance at the rated streams. */
typedef struct {
    double ua_W_K;
    double rated_hot_W_K;
    double rated_cold_W_K;
    double film_exponent;
} hs_exchanger;

/* From a datasheet point, where the approach is the hot outlet less the cold inlet. `ua_W_K` is NaN if the
   cold stream is too small to carry the heat. */
hs_exchanger hs_exchanger_rate(double heat_W, double approach_K, double hot_W_K, double cold_W_K,
                               double film_exponent);

/* The UA at other streams. */
double hs_exchanger_ua_W_K(const hs_exchanger *exchanger, double hot_W_K, double cold_W_K);

/* `fouling` multiplies the thermal resistance; 1 is clean. */
double hs_exchanger_conductance_W_K(const hs_exchanger *exchanger, double hot_W_K, double cold_W_K,
                                    double fouling);

/* The heat moved at a given approach. */
double hs_exchanger_capacity_W(const hs_exchanger *exchanger, double approach_K, double hot_W_K,
                               double cold_W_K);

#endif
