#include "engine/gpu_kernel.h"

/* Lane i adds to partial sum i % WIDTH, which suits any vector up to that width. */
enum { WIDTH = 8 };

typedef struct {
    double power_W[WIDTH];
    double warming_K[WIDTH];
    double peak_die_C[WIDTH];
    double end_plate_C[WIDTH];
    double change_K[WIDTH];
} partial_sums;

static inline __attribute__((always_inline)) void advance_some(const hs_kernel_lanes *lanes, size_t first,
                                                               size_t count, const hs_kernel_load *load,
                                                               partial_sums *restrict sums) {
#pragma omp simd
    for (size_t j = 0; j < count; j++) {
        const size_t i = first + j;
        const double plate_C = lanes->plate_C[i];
        const double power_W = hs_kernel_power_W(load, lanes->power_scale[i], plate_C);
        const double change_K =
            lanes->gain_K_W[i] * (power_W - lanes->conductance_W_K[i] * (plate_C - load->inlet_C));
        const double next_C = plate_C + change_K;
        lanes->next_plate_C[i] = next_C;
        sums->power_W[j] += lanes->members[i] * power_W;
        sums->warming_K[j] += lanes->members[i] * change_K;
        sums->peak_die_C[j] = hs_max(sums->peak_die_C[j], hs_max(plate_C, next_C) + load->die_K_W * power_W);
        sums->end_plate_C[j] = hs_max(sums->end_plate_C[j], next_C);
        sums->change_K[j] = hs_max(sums->change_K[j], fabs(change_K));
    }
}

static inline double total(const double x[WIDTH]) {
    return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]));
}

static inline double largest(const double x[WIDTH]) {
    return hs_max(hs_max(hs_max(x[0], x[4]), hs_max(x[2], x[6])),
                  hs_max(hs_max(x[1], x[5]), hs_max(x[3], x[7])));
}

HS_VECTORISED void hs_kernel_advance(const hs_kernel_lanes *lanes, size_t first, size_t count,
                                     const hs_kernel_load *load, hs_kernel_sums *sums) {
    /* Local copies tell the compiler that writing a plate changes none of these. */
    const hs_kernel_lanes arrays = *lanes;
    const hs_kernel_load shared = *load;
    partial_sums parts;
    for (size_t j = 0; j < WIDTH; j++) {
        parts.power_W[j] = parts.warming_K[j] = parts.change_K[j] = 0;
        parts.peak_die_C[j] = parts.end_plate_C[j] = -INFINITY;
    }
    const size_t whole = count / WIDTH * WIDTH;
    for (size_t i = first; i < first + whole; i += WIDTH) {
        advance_some(&arrays, i, WIDTH, &shared, &parts);
    }
    *sums = (hs_kernel_sums){total(parts.power_W),      total(parts.warming_K),     0,
                             largest(parts.peak_die_C), largest(parts.end_plate_C), largest(parts.change_K)};
    for (size_t i = first + whole; i < first + count; i++) {
        partial_sums one = {.peak_die_C = {sums->peak_die_C},
                            .end_plate_C = {sums->end_plate_C},
                            .change_K = {sums->change_K}};
        advance_some(&arrays, i, 1, &shared, &one);
        *sums = (hs_kernel_sums){sums->power_W + one.power_W[0],
                                 sums->plate_warming_K + one.warming_K[0],
                                 0,
                                 one.peak_die_C[0],
                                 one.end_plate_C[0],
                                 one.change_K[0]};
    }
}

void hs_kernel_advance_with_dies(const hs_kernel_lanes *lanes, size_t first, size_t count,
                                 const hs_kernel_load *load, hs_kernel_sums *sums) {
    const hs_kernel_lanes arrays = *lanes;
    const hs_kernel_load shared = *load;
    hs_kernel_sums so_far = {.peak_die_C = -INFINITY, .end_plate_C = -INFINITY};
    for (size_t i = first; i < first + count; i++) {
        const double power_W = hs_kernel_power_W(&shared, arrays.power_scale[i], arrays.die_C[i]);
        const double plate_K = arrays.plate_C[i] - shared.inlet_C;
        const double die_K = arrays.die_C[i] - shared.inlet_C;
        const double next_plate_K = hs_plate_row_at_K(&arrays.responses[i].plate, plate_K, die_K, power_W);
        const double next_die_K = hs_plate_row_at_K(&arrays.responses[i].die, plate_K, die_K, power_W);
        arrays.next_plate_C[i] = shared.inlet_C + next_plate_K;
        arrays.next_die_C[i] = shared.inlet_C + next_die_K;
        so_far.power_W += arrays.members[i] * power_W;
        so_far.plate_warming_K += arrays.members[i] * (next_plate_K - plate_K);
        so_far.die_warming_K += arrays.members[i] * (next_die_K - die_K);
        so_far.peak_die_C = hs_max(so_far.peak_die_C, shared.inlet_C + hs_max(die_K, next_die_K));
        so_far.end_plate_C = hs_max(so_far.end_plate_C, shared.inlet_C + next_plate_K);
        so_far.change_K =
            hs_max(so_far.change_K, hs_max(fabs(next_plate_K - plate_K), fabs(next_die_K - die_K)));
    }
    *sums = so_far;
}
