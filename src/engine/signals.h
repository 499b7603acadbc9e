/* A reader for each row of the signal table. */
#ifndef HS_ENGINE_SIGNALS_H
#define HS_ENGINE_SIGNALS_H

#include "engine/engine.h"

/* A signal of one class, a share of the way through the latest step. */
double hs_engine_read(const hs_engine *engine, hs_signal_id signal, size_t class_index, double share);

/* The same for every class in turn. */
void hs_engine_read_all(const hs_engine *engine, hs_signal_id signal, double share, double *values);

#endif
