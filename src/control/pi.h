/* A digital PI controller with feed-forward. Its output runs from 0 to 1, and rises with the error. */
#ifndef HS_CONTROL_PI_H
#define HS_CONTROL_PI_H

#include "schema/controller.h"

typedef struct {
    double integral; /* the output with no error, at the first load. Only integral action moves it */
    double first_load;
    double output;
} hs_pi;

typedef struct {
    double error;
    double load;  /* as a share of design */
    double least; /* the outputs between which the equipment answers at present */
    double most;
} hs_pi_senses;

/* The output for an error and a load, with the integral as it is. */
double hs_pi_output(const hs_pi *pi, const hs_controller_spec *spec, double error, double load);

void hs_pi_scan(hs_pi *pi, const hs_controller_spec *spec, const hs_pi_senses *senses);

#endif
