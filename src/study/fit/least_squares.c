#include "study/fit/least_squares.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <gsl/gsl_qrng.h>
#include <stdlib.h>

#include "base/numeric.h"

enum { SCANNED_PER_UNKNOWN = 8, MOST_ITERATIONS = 60, QUIET_ITERATIONS = 3 };

/* Adaptive time steps make a simulation a little rough, and GSL's own tiny difference would measure that
   roughness in place of the slope. */
static const double DIFFERENCE = 0.01;
/* As a share of one residual's variance. A gain of 1 is a move of one standard error. */
static const double NEGLIGIBLE_GAIN = 0.01;
static const double NO_MODEL_RESIDUAL = 1e30;

/* Several positions at once. */
typedef struct {
    const hs_squares *problem;
    const hs_position *positions;
    double *residuals; /* a row for each position, which starts with NaN where there is no model */
} batch;

static hs_status evaluate(const hs_squares *problem, const hs_position *position, double *residuals,
                          hs_error *error) {
    const hs_status status = problem->residuals(problem->context, position, residuals, error);
    if (status == HS_BAD_INPUT) {
        residuals[0] = NAN;
        return HS_OK;
    }
    return status;
}

static hs_status evaluate_one_of(void *context, size_t index, void *result, hs_error *error) {
    const batch *all = context;
    (void)result;
    return evaluate(all->problem, &all->positions[index], all->residuals + index * all->problem->readings,
                    error);
}

/* The caller frees `*residuals`, even after a failure. */
static hs_status evaluate_all(const hs_squares *problem, const hs_position *positions, size_t count,
                              double **residuals, hs_error *error) {
    *residuals = calloc(count * problem->readings, sizeof **residuals);
    if (*residuals == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    batch all = {problem, positions, *residuals};
    const hs_map map = {.count = count, .context = &all, .work = evaluate_one_of};
    return hs_parallel_map(&map, &problem->control, error);
}

/* Moves `position` to the best of a few that are spread over the cube, if one of those is better. */
static hs_status scan(const hs_squares *problem, hs_position *position, hs_error *error) {
    hs_position positions[1 + SCANNED_PER_UNKNOWN * HS_MOST_UNKNOWNS] = {*position};
    const size_t count = 1 + SCANNED_PER_UNKNOWN * problem->unknowns;
    gsl_qrng *sequence = gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)problem->unknowns);
    if (sequence == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 1; i < count; i++) {
        (void)gsl_qrng_get(sequence, positions[i].at);
    }
    gsl_qrng_free(sequence);

    double *residuals = NULL;
    const hs_status status = evaluate_all(problem, positions, count, &residuals, error);
    double least = INFINITY;
    for (size_t i = 0; status == HS_OK && i < count; i++) {
        gsl_vector_view row = gsl_vector_view_array(residuals + i * problem->readings, problem->readings);
        const double norm = isnan(row.vector.data[0]) ? INFINITY : gsl_blas_dnrm2(&row.vector);
        if (norm < least) {
            least = norm;
            *position = positions[i];
        }
    }
    free(residuals);
    return status;
}

/* Central differences, which become one-sided at a face of the cube and next to where there is no model. */
hs_status hs_squares_slopes(const hs_squares *problem, const hs_position *position, double *slopes,
                            hs_error *error) {
    const size_t unknowns = problem->unknowns;
    const size_t centre = 2 * unknowns;
    hs_position positions[2 * HS_MOST_UNKNOWNS + 1];
    positions[centre] = *position;
    for (size_t j = 0; j < unknowns; j++) {
        positions[2 * j] = positions[2 * j + 1] = *position;
        positions[2 * j].at[j] = hs_max(position->at[j] - DIFFERENCE, 0);
        positions[2 * j + 1].at[j] = hs_min(position->at[j] + DIFFERENCE, 1);
    }
    double *rows = NULL;
    const hs_status status = evaluate_all(problem, positions, centre + 1, &rows, error);
    for (size_t j = 0; status == HS_OK && j < unknowns; j++) {
        const size_t below = isnan(rows[2 * j * problem->readings]) ? centre : 2 * j;
        const size_t above = isnan(rows[(2 * j + 1) * problem->readings]) ? centre : 2 * j + 1;
        const double span = positions[above].at[j] - positions[below].at[j];
        for (size_t i = 0; i < problem->readings; i++) {
            slopes[i * unknowns + j] =
                hs_ratio(rows[above * problem->readings + i] - rows[below * problem->readings + i], span, 0);
        }
    }
    free(rows);
    return status;
}

/* GSL knows no bounds, so it moves angles, whose sines stay within the cube. */
typedef struct {
    const hs_squares *problem;
    double *scratch; /* room for the slopes */
    hs_status status;
    hs_error *error;
} descent;

static hs_position position_at(const gsl_vector *angles) {
    hs_position position = {0};
    for (size_t j = 0; j < angles->size; j++) {
        position.at[j] = (1 + sin(gsl_vector_get(angles, j))) / 2;
    }
    return position;
}

static int residuals_at(const gsl_vector *angles, void *context, gsl_vector *residuals) {
    descent *self = context;
    const hs_position position = position_at(angles);
    if (self->status == HS_OK) {
        self->status = evaluate(self->problem, &position, self->scratch, self->error);
    }
    for (size_t i = 0; i < residuals->size; i++) {
        gsl_vector_set(residuals, i, isnan(self->scratch[0]) ? NO_MODEL_RESIDUAL : self->scratch[i]);
    }
    return self->status == HS_OK ? GSL_SUCCESS : GSL_EBADFUNC;
}

static int slopes_at(const gsl_vector *angles, void *context, gsl_matrix *slopes) {
    descent *self = context;
    const hs_position position = position_at(angles);
    if (self->status == HS_OK) {
        self->status = hs_squares_slopes(self->problem, &position, self->scratch, self->error);
    }
    gsl_matrix_const_view found = gsl_matrix_const_view_array(self->scratch, slopes->size1, slopes->size2);
    gsl_matrix_memcpy(slopes, &found.matrix);
    for (size_t j = 0; j < angles->size; j++) {
        gsl_vector_view column = gsl_matrix_column(slopes, j);
        gsl_vector_scale(&column.vector, cos(gsl_vector_get(angles, j)) / 2);
    }
    return self->status == HS_OK ? GSL_SUCCESS : GSL_EBADFUNC;
}

static double sum_of_squares(const gsl_multifit_nlinear_workspace *work) {
    return hs_square(gsl_blas_dnrm2(gsl_multifit_nlinear_residual(work)));
}

/* GSL's own tests go by the size of the step, which on a rough model says little. */
static bool iterate(gsl_multifit_nlinear_workspace *work, size_t readings) {
    size_t quiet = 0;
    for (size_t i = 0; i < MOST_ITERATIONS && quiet < QUIET_ITERATIONS; i++) {
        const double before = sum_of_squares(work);
        const int outcome = gsl_multifit_nlinear_iterate(work);
        if (outcome != GSL_SUCCESS) {
            return outcome == GSL_ENOPROG;
        }
        const bool gained = before - sum_of_squares(work) > NEGLIGIBLE_GAIN * before / (double)readings;
        quiet = gained ? 0 : quiet + 1;
    }
    return quiet == QUIET_ITERATIONS;
}

static hs_status descend(const hs_squares *problem, hs_position *position, bool *converged, double *squares,
                         hs_error *error) {
    gsl_multifit_nlinear_parameters method = gsl_multifit_nlinear_default_parameters();
    method.scale = gsl_multifit_nlinear_scale_levenberg; /* the unknowns share one scale already */
    gsl_multifit_nlinear_workspace *work =
        gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &method, problem->readings, problem->unknowns);
    descent self = {problem, calloc(problem->readings * problem->unknowns, sizeof(double)), HS_OK, error};
    gsl_multifit_nlinear_fdf model = {
        .f = residuals_at, .df = slopes_at, .n = problem->readings, .p = problem->unknowns, .params = &self};
    /* The sine is level on a face, so a start there could never leave it. */
    double angles[HS_MOST_UNKNOWNS];
    for (size_t j = 0; j < problem->unknowns; j++) {
        angles[j] = asin(2 * hs_clamp(position->at[j], DIFFERENCE / 10, 1 - DIFFERENCE / 10) - 1);
    }
    gsl_vector_view start = gsl_vector_view_array(angles, problem->unknowns);
    if (work == NULL || self.scratch == NULL) {
        self.status = HS_OUT_OF_MEMORY(error);
    } else {
        *converged = gsl_multifit_nlinear_init(&start.vector, &model, work) == GSL_SUCCESS &&
                     iterate(work, problem->readings);
        *position = position_at(gsl_multifit_nlinear_position(work));
        *squares = sum_of_squares(work);
    }
    if (work != NULL) {
        gsl_multifit_nlinear_free(work);
    }
    free(self.scratch);
    return self.status;
}

hs_status hs_squares_descend(const hs_squares *problem, hs_position *position, bool *converged,
                             hs_error *error) {
    double squares = INFINITY;
    return descend(problem, position, converged, &squares, error);
}

hs_status hs_squares_search(const hs_squares *problem, hs_position *position, bool *converged,
                            hs_error *error) {
    hs_position other = *position;
    HS_TRY(scan(problem, &other, error));
    gsl_vector_view ours = gsl_vector_view_array(position->at, problem->unknowns);
    gsl_vector_view theirs = gsl_vector_view_array(other.at, problem->unknowns);
    const bool same_start = gsl_vector_equal(&ours.vector, &theirs.vector);
    double squares = INFINITY;
    double other_squares = INFINITY;
    bool other_converged = false;
    HS_TRY(descend(problem, position, converged, &squares, error));
    HS_TRY(same_start ? HS_OK : descend(problem, &other, &other_converged, &other_squares, error));
    if (other_squares < squares) {
        *position = other;
        *converged = other_converged;
    }
    return HS_OK;
}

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
