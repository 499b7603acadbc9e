/* Liquid that moves as a plug, in parcels of equal mass that travel with it, so that transport smears
   nothing. Parcel 0 is the part-filled one at the front (a pipe's inlet, a tank's top) and parcel `count` the
   part-drained one at the back. Amounts are in parcels; a negative amount flows from back to front. */
#ifndef HS_PHYSICS_COLUMN_H
#define HS_PHYSICS_COLUMN_H

#include <stddef.h>

#include "physics/lump.h"

/* `cells` holds count + 1 temperatures, then the share of parcel 0 that is filled. */
typedef struct {
    double *cells;
    size_t count;
} hs_column;

#define HS_COLUMN_CELLS(count) ((count) + 2)

static inline double hs_column_share(hs_column column, size_t parcel) {
    const double filled = column.cells[column.count + 1];
    if (parcel == 0) {
        return filled;
    }
    return parcel == column.count ? 1 - filled : 1;
}

void hs_column_fill(hs_column column, double temperature_C);

/* The mean temperature of what `amount` pushes out, against its own. For no amount, the parcel at the back.
 */
hs_affine hs_column_outflow(hs_column column, double amount);
void hs_column_push(hs_column column, double amount, double inlet_C);

double hs_column_mean_C(hs_column column);
double hs_column_warmest_C(hs_column column);

/* The share of it that is no warmer than `limit_C`. */
double hs_column_share_under(hs_column column, double limit_C);

/* At a share of the way from front to back, between the parcels' centres. */
double hs_column_at_C(hs_column column, double position);

#endif
