/* Parallel branches on a manifold. Flows are shares of design flow. A rack's `drive` is the flow that the
   pressure across it would give if the power law held throughout; a branch's `opening` is its flow at a drive
   of 1. */
#ifndef HS_PHYSICS_BRANCH_H
#define HS_PHYSICS_BRANCH_H

#include <stddef.h>

/* Below this flow the loss is linear, which keeps its slope finite. */
#define HS_LINEAR_BELOW 0.02

/* Pressure and viscosity are shares of their design values. */
double hs_branch_drive(double pressure, double viscosity, double exponent);

double hs_branch_flow(double opening, double drive, double exponent);

/* The loss coefficient that leaves a square-law branch `flow` at design pressure. */
double hs_branch_loss_for(double flow);

/* Turns each branch's loss coefficient (infinite if shut; the nearest branch first) into its opening, in
   place. The manifolds obey the same power law, so the openings hold at any flow. */
void hs_branch_openings(double *branches, size_t count, double manifold_loss, double exponent);

/* The coefficient of a clean branch, when they run evenly from 1 - spread to 1 + spread. */
double hs_branch_loss(size_t position, size_t count, double spread);

#endif
