/* A cold plate: one lump that loses G x (plate - inlet) to the coolant, under a die that may be a second
 * lump. */
#ifndef HS_PHYSICS_PLATE_H
#define HS_PHYSICS_PLATE_H

#include <stddef.h>

/* From (plate - inlet) / heat at a rated stream. Infinite for a fully mixed volume, and NaN for a resistance
   under 1 / stream, which no plate can reach. */
double hs_plate_ua_W_K(double resistance_K_W, double capacity_rate_W_K);

/* G, which falls to zero with the flow. */
double hs_plate_conductance_W_K(double ua_W_K, double capacity_rate_W_K);

/* The same for many plates, whose streams are replaced by their conductances. */
void hs_plates_conductance_W_K(size_t count, const double *ua_W_K, double *streams_W_K);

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
hs_plate_response hs_plate_respond(const hs_plate_stack *stack, double loss_W_K, double step_s);

/* The responses of many plates, as arrays. A single lump needs only plate.from_power_K_W, and has no others.
 */
typedef struct {
    struct {
        double *from_plate;
        double *from_die;
        double *from_power_K_W;
    } plate, die;
} hs_plate_responses;

void hs_plates_respond(const hs_plate_stack *stack, const double *conductances_W_K, size_t first,
                       size_t count, double step_s, const hs_plate_responses *responses);

static inline hs_plate_response
hs_plate_response_of(const hs_plate_stack *stack, const hs_plate_responses *all, double loss_W_K, size_t i) {
    const double gain_K_W = all->plate.from_power_K_W[i];
    if (stack->die_J_K > 0) {
        return (hs_plate_response){
            {all->plate.from_plate[i], all->plate.from_die[i], gain_K_W},
            {all->die.from_plate[i], all->die.from_die[i], all->die.from_power_K_W[i]}};
    }
    const double kept = 1 - loss_W_K * gain_K_W;
    return (hs_plate_response){{kept, 0, gain_K_W}, {kept, 0, gain_K_W + stack->die_K_W}};
}

static inline double hs_plate_row_at_K(const hs_plate_row *row, double plate_K, double die_K,
                                       double power_W) {
    return row->from_plate * plate_K + row->from_die * die_K + row->from_power_K_W * power_W;
}

/* How far it moves for each kelvin of the inlet. */
static inline double hs_plate_row_from_inlet(const hs_plate_row *row) {
    return 1 - row->from_plate - row->from_die;
}

#endif
