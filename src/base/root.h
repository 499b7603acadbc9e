/* Roots of rising functions. GSL's solvers allocate and cannot start from a guess, so the step uses these. */
#ifndef HS_BASE_ROOT_H
#define HS_BASE_ROOT_H

typedef double hs_function(double x, void *context);

/* Where `rising` is within `tolerance` of zero, or the nearer bound if it does not cross between them.
   The last call of `rising` is at the value returned. */
double hs_root_between(hs_function *rising, void *context, double low, double high, double tolerance);

/* The same without bounds, for a function whose slope is at most about 1. */
double hs_root_near(hs_function *rising, void *context, double guess, double tolerance);

#endif
