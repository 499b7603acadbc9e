#include "engine/gpu/kernel.h"

/* Class i adds to partial sum i % WIDTH, which suits any vector up to that width. */
enum { WIDTH = 8 };
enum { CLASSES_AHEAD = 72 };

typedef struct {
    double power_W[WIDTH];
    double plate_warming_K[WIDTH];
    double die_warming_K[WIDTH];
    double peak_die_C[WIDTH];
    double end_plate_C[WIDTH];
    double change_K[WIDTH];
} partial_sums;

/* Copies on the stack, which tell the compiler that writing a temperature changes none of them. */
typedef struct {
    hs_kernel_classes classes;
    hs_plate_responses responses;
    hs_kernel_load load;
} inputs;

HS_INLINED void advance_plate(const inputs *in, size_t i, double members, partial_sums *sums, size_t j) {
    const double plate_C = in->classes.plate_C[i];
    const double power_W = hs_kernel_power_W(&in->load, in->classes.power_scale[i], plate_C);
    const double change_K = in->responses.plate.from_power_K_W[i] *
                            (power_W - in->classes.conductance_W_K[i] * (plate_C - in->load.inlet_C));
    const double next_C = plate_C + change_K;
    in->classes.next_plate_C[i] = next_C;
    sums->power_W[j] += members * power_W;
    sums->plate_warming_K[j] += members * change_K;
    sums->peak_die_C[j] = hs_max(sums->peak_die_C[j], hs_max(plate_C, next_C) + in->load.die_K_W * power_W);
    sums->end_plate_C[j] = hs_max(sums->end_plate_C[j], next_C);
    sums->change_K[j] = hs_max(sums->change_K[j], fabs(change_K));
}

HS_INLINED void advance_plate_and_die(const inputs *in, size_t i, double members, partial_sums *sums,
                                      size_t j) {
    const hs_plate_responses *to = &in->responses;
    const double inlet_C = in->load.inlet_C;
    const double power_W = hs_kernel_power_W(&in->load, in->classes.power_scale[i], in->classes.die_C[i]);
    const double plate_K = in->classes.plate_C[i] - inlet_C;
    const double die_K = in->classes.die_C[i] - inlet_C;
    const double next_plate_K = to->plate.from_plate[i] * plate_K + to->plate.from_die[i] * die_K +
                                to->plate.from_power_K_W[i] * power_W;
    const double next_die_K =
        to->die.from_plate[i] * plate_K + to->die.from_die[i] * die_K + to->die.from_power_K_W[i] * power_W;
    in->classes.next_plate_C[i] = inlet_C + next_plate_K;
    in->classes.next_die_C[i] = inlet_C + next_die_K;
    sums->power_W[j] += members * power_W;
    sums->plate_warming_K[j] += members * (next_plate_K - plate_K);
    sums->die_warming_K[j] += members * (next_die_K - die_K);
    sums->peak_die_C[j] = hs_max(sums->peak_die_C[j], inlet_C + hs_max(die_K, next_die_K));
    sums->end_plate_C[j] = hs_max(sums->end_plate_C[j], inlet_C + next_plate_K);
    sums->change_K[j] =
        hs_max(sums->change_K[j], hs_max(fabs(next_plate_K - plate_K), fabs(next_die_K - die_K)));
}

HS_INLINED double total(const double x[WIDTH]) {
    return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]));
}

HS_INLINED double largest(const double x[WIDTH]) {
    return hs_max(hs_max(hs_max(x[0], x[4]), hs_max(x[2], x[6])),
                  hs_max(hs_max(x[1], x[5]), hs_max(x[3], x[7])));
}

/* GPU classes of one GPU each need not have their numbers read. */
typedef enum { WITH_DIES, PLATES, SINGLE_PLATES } variant;

HS_INLINED void advance_class(const inputs *in, variant kind, size_t i, partial_sums *sums, size_t j) {
    const double members = kind == SINGLE_PLATES ? 1 : in->classes.members[i];
    if (kind == WITH_DIES) {
        advance_plate_and_die(in, i, members, sums, j);
    } else {
        advance_plate(in, i, members, sums, j);
    }
}

/* A large hall is bound by memory, and the processor's own prefetching stops between batches. */
HS_INLINED void fetch_ahead(const inputs *in, size_t gpu_class) {
    const size_t i = hs_min_size(gpu_class + CLASSES_AHEAD, in->classes.count);
    __builtin_prefetch(in->classes.power_scale + i);
    __builtin_prefetch(in->classes.conductance_W_K + i);
    __builtin_prefetch(in->responses.plate.from_power_K_W + i);
    __builtin_prefetch(in->classes.plate_C + i);
    __builtin_prefetch(in->classes.next_plate_C + i, 1);
}

/* `kind` is a constant wherever this is inlined. */
HS_INLINED hs_kernel_sums advance(const inputs *in, variant kind, size_t first, size_t count) {
    partial_sums parts;
    for (size_t j = 0; j < WIDTH; j++) {
        parts.power_W[j] = parts.plate_warming_K[j] = parts.die_warming_K[j] = parts.change_K[j] = 0;
        parts.peak_die_C[j] = parts.end_plate_C[j] = -INFINITY;
    }
    const size_t whole = count / WIDTH * WIDTH;
    for (size_t i = first; i < first + whole; i += WIDTH) {
        fetch_ahead(in, i);
#pragma omp simd
        for (size_t j = 0; j < WIDTH; j++) {
            advance_class(in, kind, i + j, &parts, j);
        }
    }
    partial_sums all = {{total(parts.power_W)},
                        {total(parts.plate_warming_K)},
                        {kind == WITH_DIES ? total(parts.die_warming_K) : 0},
                        {largest(parts.peak_die_C)},
                        {largest(parts.end_plate_C)},
                        {largest(parts.change_K)}};
    for (size_t i = first + whole; i < first + count; i++) {
        advance_class(in, kind, i, &all, 0);
    }
    return (hs_kernel_sums){all.power_W[0],    all.plate_warming_K[0], all.die_warming_K[0],
                            all.peak_die_C[0], all.end_plate_C[0],     all.change_K[0]};
}

HS_VECTORISED void hs_kernel_advance(const hs_kernel_classes *classes, size_t first, size_t count,
                                     bool single, const hs_kernel_load *load, hs_kernel_sums *sums) {
    const inputs in = {*classes, *classes->responses, *load};
    if (load->dies_lag) {
        *sums = advance(&in, WITH_DIES, first, count);
    } else if (single) {
        *sums = advance(&in, SINGLE_PLATES, first, count);
    } else {
        *sums = advance(&in, PLATES, first, count);
    }
}

HS_VECTORISED void hs_kernel_correct(const hs_kernel_classes *classes, size_t first, size_t count,
                                     bool dies_lag, double inlet_error_K) {
    const hs_kernel_classes arrays = *classes;
    const hs_plate_responses to = *classes->responses;
    if (dies_lag) {
#pragma omp simd
        for (size_t i = first; i < first + count; i++) {
            arrays.next_plate_C[i] += (1 - to.plate.from_plate[i] - to.plate.from_die[i]) * inlet_error_K;
            arrays.next_die_C[i] += (1 - to.die.from_plate[i] - to.die.from_die[i]) * inlet_error_K;
        }
        return;
    }
#pragma omp simd
    for (size_t i = first; i < first + count; i++) {
        arrays.next_plate_C[i] += arrays.conductance_W_K[i] * to.plate.from_power_K_W[i] * inlet_error_K;
    }
}
