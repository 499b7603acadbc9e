#include "engine/gpu_kernel.h"

#include "base/numeric.h"

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

VECTORISED hs_kernel_sums hs_kernel_advance(const hs_kernel_lanes *lanes, double power_W, double die_K_W,
                                            double inlet_C) {
    const double *restrict members = lanes->members;
    const double *restrict power_scale = lanes->power_scale;
    const double *restrict conductance_W_K = lanes->conductance_W_K;
    const double *restrict gain_K_W = lanes->gain_K_W;
    const double *restrict plate_C = lanes->plate_C;
    double *restrict next_plate_C = lanes->next_plate_C;
    const size_t count = lanes->count;
    double warming_K = 0;
    double peak_die_C = -INFINITY;
    double end_plate_C = -INFINITY;
    double largest_K = 0;
#pragma omp simd reduction(+ : warming_K) reduction(max : peak_die_C, end_plate_C, largest_K)
    for (size_t i = 0; i < count; i++) {
        const double own_W = power_W * power_scale[i];
        const double change_K = gain_K_W[i] * (own_W - conductance_W_K[i] * (plate_C[i] - inlet_C));
        const double next_C = plate_C[i] + change_K;
        next_plate_C[i] = next_C;
        warming_K += members[i] * change_K;
        peak_die_C = hs_max(peak_die_C, hs_max(plate_C[i], next_C) + die_K_W * own_W);
        end_plate_C = hs_max(end_plate_C, next_C);
        largest_K = hs_max(largest_K, fabs(change_K));
    }
    return (hs_kernel_sums){warming_K, peak_die_C, end_plate_C, largest_K};
}

VECTORISED void hs_kernel_commit(size_t count, const double *conductance_W_K, const double *gain_K_W,
                                 double inlet_error_K, double *plate_C, double *other_plate_C) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const double before_C = plate_C[i];
        plate_C[i] = other_plate_C[i] + conductance_W_K[i] * gain_K_W[i] * inlet_error_K;
        other_plate_C[i] = before_C;
    }
}
