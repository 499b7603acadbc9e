/* The loops over GPUs that nothing holds back. They are vectorised, for the instruction set found at run
 * time. */
#ifndef HS_ENGINE_GPU_KERNEL_H
#define HS_ENGINE_GPU_KERNEL_H

#include <stddef.h>

typedef struct {
    size_t count;
    const double *members;
    const double *power_scale;
    const double *conductance_W_K;
    const double *gain_K_W;
    const double *plate_C;
    double *next_plate_C;
} hs_kernel_lanes;

typedef struct {
    double warming_K; /* summed over members */
    double peak_die_C;
    double end_plate_C; /* the hottest */
    double change_K;    /* the largest */
} hs_kernel_sums;

hs_kernel_sums hs_kernel_advance(const hs_kernel_lanes *lanes, double power_W, double die_K_W,
                                 double inlet_C);

/* Exchanges the two arrays, correcting the new temperatures for an inlet that was `inlet_error_K` warmer than
 * guessed. */
void hs_kernel_commit(size_t count, const double *conductance_W_K, const double *gain_K_W,
                      double inlet_error_K, double *plate_C, double *other_plate_C);

#endif
