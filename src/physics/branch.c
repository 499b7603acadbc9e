#include "physics/branch.h"

#include "base/numeric.h"

static double root_of(double value, double exponent) {
    return exponent == 2 ? sqrt(value) : pow(value, 1 / exponent);
}

/* By dimensional analysis, a loss that goes with flow^n goes with viscosity^(2 - n). */
double hs_branch_drive(double pressure, double viscosity, double exponent) {
    return root_of(exponent == 2 ? pressure : pressure * pow(viscosity, exponent - 2), exponent);
}

double hs_branch_flow(double opening, double drive, double exponent) {
    const double flow = opening * drive;
    if (flow >= HS_LINEAR_BELOW || flow == 0) {
        return flow;
    }
    return exponent == 2 ? flow * flow / HS_LINEAR_BELOW
                         : HS_LINEAR_BELOW * pow(flow / HS_LINEAR_BELOW, exponent);
}

double hs_branch_loss_for(double flow) {
    return 1 / (flow * hs_max(flow, HS_LINEAR_BELOW));
}

void hs_branch_openings(double *branches, size_t count, double manifold_loss, double exponent) {
    double at_equal_flow = 0;
    for (size_t i = 1; manifold_loss > 0 && i <= count; i++) {
        at_equal_flow += pow((double)i, exponent);
    }
    const double segment = hs_ratio(manifold_loss, at_equal_flow, 0);

    /* From the far end, where the pressure is taken as 1, back to the inlet. */
    double pressure = 1;
    double carried = 0;
    for (size_t i = count; i-- > 0;) {
        branches[i] = root_of(pressure / branches[i], exponent);
        carried += branches[i];
        pressure += segment > 0 ? segment * pow(carried, exponent) : 0;
    }
    const double drive = root_of(pressure, exponent);
    for (size_t i = 0; i < count; i++) {
        branches[i] /= drive;
    }
}

double hs_branch_loss(size_t position, size_t count, double spread) {
    return count > 1 ? 1 + spread * (2 * (double)position / (double)(count - 1) - 1) : 1;
}
