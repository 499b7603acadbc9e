/* The energy ledger. Heat in and out is what the equipment reports; stored heat is counted afresh from State,
   so any leak between the two shows in the residual. */
#ifndef HS_ENGINE_LEDGER_H
#define HS_ENGINE_LEDGER_H

#include "engine/engine.h"

void hs_ledger_begin(hs_engine *engine);
void hs_ledger_commit(hs_engine *engine);

/* |heat in - heat out - change in stored heat| / heat in, or a thousandth of the stored heat if that is more.
 */
double hs_ledger_residual(const hs_engine *engine);

#endif
