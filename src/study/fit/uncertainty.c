#include "study/fit/uncertainty.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>

#include "base/numeric.h"

/* Keeps the matrix invertible when two unknowns have exactly the same effect. */
static const double RIDGE = 1e-10;

hs_uncertainty hs_uncertainty_of(const double *slopes, size_t readings, size_t unknowns) {
    hs_uncertainty found = {0};
    gsl_matrix_const_view jacobian = gsl_matrix_const_view_array(slopes, readings, unknowns);
    double cells[HS_MOST_UNKNOWNS][HS_MOST_UNKNOWNS] = {0};
    gsl_matrix_view matrix = gsl_matrix_view_array_with_tda(cells[0], unknowns, unknowns, HS_MOST_UNKNOWNS);
    gsl_blas_dgemm(CblasTrans, CblasNoTrans, 1, &jacobian.matrix, &jacobian.matrix, 0, &matrix.matrix);

    /* With ones on the diagonal, the inverse's diagonal is how much the others inflate each variance. */
    double effect[HS_MOST_UNKNOWNS];
    for (size_t j = 0; j < unknowns; j++) {
        effect[j] = sqrt(cells[j][j]);
    }
    for (size_t j = 0; j < unknowns; j++) {
        for (size_t k = 0; k < unknowns; k++) {
            cells[j][k] = j == k ? 1 + RIDGE : hs_ratio(cells[j][k], effect[j] * effect[k], 0);
        }
    }
    gsl_linalg_cholesky_decomp1(&matrix.matrix);
    gsl_linalg_cholesky_invert(&matrix.matrix);

    for (size_t j = 0; j < unknowns; j++) {
        found.deviation_alone[j] = hs_ratio(1, effect[j], INFINITY);
        found.deviation[j] = found.deviation_alone[j] * sqrt(cells[j][j]);
        for (size_t k = 0; k < unknowns; k++) {
            found.correlation[j][k] = cells[j][k] / sqrt(cells[j][j] * cells[k][k]);
        }
    }
    return found;
}

/* The mean is not taken out, so that a steady offset counts as one long streak. */
double hs_independent_share(const double *residuals, size_t count) {
    double squares = 0;
    double products = 0;
    for (size_t i = 0; i < count; i++) {
        squares += hs_square(residuals[i]);
        products += i > 0 ? residuals[i] * residuals[i - 1] : 0;
    }
    const double kept = hs_max(hs_ratio(products, squares, 0), 0);
    return hs_max((1 - kept) / (1 + kept), 1 / (double)count);
}
