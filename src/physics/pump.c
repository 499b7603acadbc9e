#include "physics/pump.h"

#include <gsl/gsl_fit.h>
#include <gsl/gsl_multifit.h>

#include "base/numeric.h"

enum { MOST_POINTS = 64, TERMS = 3 };

hs_pump_curve hs_pump_curve_through(double flow_m3_s, double rise_Pa) {
    return (hs_pump_curve){.shut_off_Pa = rise_Pa * 4 / 3,
                           .curvature_Pa_s2_m6 = rise_Pa / 3 / hs_square(flow_m3_s)};
}

static bool fit_all_terms(const double *points, size_t count, hs_pump_curve *curve) {
    double terms[MOST_POINTS * TERMS];
    for (size_t i = 0; i < count; i++) {
        terms[i * TERMS] = 1;
        terms[i * TERMS + 1] = -points[2 * i];
        terms[i * TERMS + 2] = -hs_square(points[2 * i]);
    }
    double fitted[TERMS];
    double covariance[TERMS * TERMS];
    double misfit = 0;
    gsl_matrix_view terms_view = gsl_matrix_view_array(terms, count, TERMS);
    gsl_vector_const_view rises = gsl_vector_const_view_array_with_stride(points + 1, 2, count);
    gsl_vector_view fitted_view = gsl_vector_view_array(fitted, TERMS);
    gsl_matrix_view covariance_view = gsl_matrix_view_array(covariance, TERMS, TERMS);
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(count, TERMS);
    const bool solved =
        work != NULL && gsl_multifit_linear(&terms_view.matrix, &rises.vector, &fitted_view.vector,
                                            &covariance_view.matrix, &misfit, work) == GSL_SUCCESS;
    gsl_multifit_linear_free(work);
    if (solved) {
        *curve = (hs_pump_curve){fitted[0], fitted[1], fitted[2]};
    }
    return solved && curve->droop_Pa_s_m3 >= 0 && curve->curvature_Pa_s2_m6 > 0;
}

/* For two points, and for a curve with a hump, on which parallel pumps would have no single answer. */
static bool fit_without_droop(const double *points, size_t count, hs_pump_curve *curve) {
    double squares[MOST_POINTS];
    for (size_t i = 0; i < count; i++) {
        squares[i] = -hs_square(points[2 * i]);
    }
    double unused[4];
    *curve = (hs_pump_curve){0};
    gsl_fit_linear(squares, 1, points + 1, 2, count, &curve->shut_off_Pa, &curve->curvature_Pa_s2_m6,
                   &unused[0], &unused[1], &unused[2], &unused[3]);
    return curve->curvature_Pa_s2_m6 > 0;
}

bool hs_pump_curve_fit(const double *points, size_t count, hs_pump_curve *curve) {
    if (count == 0 || count > MOST_POINTS) {
        return false;
    }
    for (size_t i = 0; i < 2 * count; i++) {
        if (points[i] < 0) {
            return false;
        }
    }
    if (count == 1) {
        *curve = hs_pump_curve_through(points[0], points[1]);
        return points[0] > 0 && points[1] > 0;
    }
    return (count >= TERMS && fit_all_terms(points, count, curve)) || fit_without_droop(points, count, curve);
}

double hs_pump_rise_Pa(const hs_pump_curve *curve, double speed, double flow_m3_s) {
    return curve->shut_off_Pa * speed * speed -
           (curve->droop_Pa_s_m3 * speed + curve->curvature_Pa_s2_m6 * fabs(flow_m3_s)) * flow_m3_s;
}

double hs_pump_flow_m3_s(const hs_pump_curve *curve, double speed, double rise_Pa) {
    const double spare_Pa = curve->shut_off_Pa * speed * speed - rise_Pa;
    const double half_droop = curve->droop_Pa_s_m3 * speed / 2;
    return hs_ratio(spare_Pa,
                    half_droop + sqrt(hs_square(half_droop) + curve->curvature_Pa_s2_m6 * fabs(spare_Pa)), 0);
}
