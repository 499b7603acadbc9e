/* A cold plate: one lump that loses G x (plate - inlet) to the coolant, under a die that may be a second
 * lump. */
#ifndef HS_PHYSICS_PLATE_H
#define HS_PHYSICS_PLATE_H

/* From (plate - inlet) / heat at a rated stream. Infinite for a fully mixed volume, and NaN for a resistance
   under 1 / stream, which no plate can reach. */
double hs_plate_ua_W_K(double resistance_K_W, double stream_W_K);

/* G, which falls to zero with the flow. */
double hs_plate_conductance_W_K(double ua_W_K, double stream_W_K);

typedef struct {
    double plate_J_K;
    double die_J_K; /* 0 if the die follows its power at once */
    double die_K_W; /* between die and plate */
} hs_plate_stack;

/* A temperature at the end of a step, from the plate's and the die's at its start and from a constant power.
   Temperatures are measured from the coolant inlet. */
typedef struct {
    double from_plate;
    double from_die;
    double from_power_K_W;
} hs_plate_row;

typedef struct {
    hs_plate_row plate;
    hs_plate_row die;
} hs_plate_response;

/* Exact for any step and any conductance, zero included. */
hs_plate_response hs_plate_respond(const hs_plate_stack *stack, double conductance_W_K, double step_s);

static inline double hs_plate_row_at_K(const hs_plate_row *row, double plate_K, double die_K,
                                       double power_W) {
    return row->from_plate * plate_K + row->from_die * die_K + row->from_power_K_W * power_W;
}

/* How far it moves for each kelvin of the inlet. */
static inline double hs_plate_row_from_inlet(const hs_plate_row *row) {
    return 1 - row->from_plate - row->from_die;
}

#endif
