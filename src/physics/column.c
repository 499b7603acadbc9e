#include "physics/column.h"

#include <string.h>

/* The column as the flow meets it: `inlet[0]` is the parcel being filled, and `inlet[stride]` the next. */
typedef struct {
    double *inlet;
    ptrdiff_t stride;
    ptrdiff_t last;
    double filled;
} flow_view;

static flow_view view_for(hs_column column, double amount) {
    const double filled = column.cells[column.count + 1];
    const ptrdiff_t last = (ptrdiff_t)column.count;
    return amount < 0 ? (flow_view){column.cells + last, -1, last, 1 - filled}
                      : (flow_view){column.cells, 1, last, filled};
}

void hs_column_fill(hs_column column, double temperature_C) {
    for (size_t i = 0; i <= column.count; i++) {
        column.cells[i] = temperature_C;
    }
    column.cells[column.count + 1] = 0;
}

hs_affine hs_column_outflow(hs_column column, double amount) {
    const flow_view view = view_for(column, amount);
    const double whole = fabs(amount);
    const double first = 1 - view.filled;
    if (whole <= first) {
        return (hs_affine){0, view.inlet[(first > 0 ? view.last : view.last - 1) * view.stride]};
    }
    double sum = first * view.inlet[view.last * view.stride];
    double left = whole - first;
    for (ptrdiff_t i = view.last - 1; i > 0 && left > 0; i--) {
        const double taken = hs_min(left, 1);
        sum += taken * view.inlet[i * view.stride];
        left -= taken;
    }
    /* Parcel 0 is topped up with inflow before it leaves. */
    const double own = hs_min(left, 1) * view.filled;
    return (hs_affine){(left - own) / whole, (sum + own * view.inlet[0]) / whole};
}

void hs_column_push(hs_column column, double amount, double inlet_C) {
    const flow_view view = view_for(column, amount);
    const double reach = view.filled + fabs(amount);
    const double moves = floor(reach);
    if (moves == 0) {
        view.inlet[0] = hs_between(view.inlet[0], inlet_C, hs_ratio(fabs(amount), reach, 0));
    } else {
        view.inlet[0] = hs_between(inlet_C, view.inlet[0], view.filled);
        const ptrdiff_t shift = (ptrdiff_t)hs_min(moves, (double)view.last + 1);
        const ptrdiff_t upwards = amount < 0 ? shift : 0;
        memmove(column.cells + shift - upwards, column.cells + upwards,
                (size_t)(view.last + 1 - shift) * sizeof(double));
        for (ptrdiff_t i = 0; i < shift; i++) {
            view.inlet[i * view.stride] = inlet_C;
        }
    }
    column.cells[column.count + 1] = amount < 0 ? 1 - (reach - moves) : reach - moves;
}

double hs_column_mean_C(hs_column column) {
    /* Four sums, so that an addition need not wait for the one before. */
    double sums[4] = {hs_between(column.cells[column.count], column.cells[0], hs_column_share(column, 0))};
    size_t i = 1;
    for (; i + 4 <= column.count; i += 4) {
        for (size_t j = 0; j < 4; j++) {
            sums[j] += column.cells[i + j];
        }
    }
    for (; i < column.count; i++) {
        sums[0] += column.cells[i];
    }
    return ((sums[0] + sums[1]) + (sums[2] + sums[3])) / (double)column.count;
}

double hs_column_share_under(hs_column column, double limit_C) {
    double whole = 0; /* a count, so that the order of the sum changes no bit */
#pragma omp simd reduction(+ : whole)
    for (size_t i = 1; i < column.count; i++) {
        whole += column.cells[i] <= limit_C ? 1 : 0;
    }
    return (whole + hs_between(column.cells[column.count] <= limit_C, column.cells[0] <= limit_C,
                               hs_column_share(column, 0))) /
           (double)column.count;
}

double hs_column_at_C(hs_column column, double position) {
    const double parcels = position * (double)column.count + 0.5 - hs_column_share(column, 0);
    const double index = hs_clamp(parcels, 0, (double)column.count);
    const size_t before = hs_min_size((size_t)index, column.count - 1);
    return hs_between(column.cells[before], column.cells[before + 1], index - (double)before);
}

double hs_column_warmest_C(hs_column column) {
    double found_C = column.cells[0];
    for (size_t i = 1; i <= column.count; i++) {
        found_C = hs_max(found_C, column.cells[i]);
    }
    return found_C;
}
