/* Compiled scenarios for tests. Any trace that they name has two channels, steady at 400 W and 800 W. */
#ifndef HS_TESTS_MODELS_H
#define HS_TESTS_MODELS_H

#include "model/model.h"

/* The text, formatted as by printf, as if read from "test.cfg". Fails the test if it is refused. */
HS_PRINTF(1) hs_model *model_from_text(const char *format, ...);

/* The message with which the compiler refuses the text. Fails the test if it does not. */
HS_PRINTF(1) hs_error refusal_of_text(const char *format, ...);

#endif
