/* What the harnesses share. Each fuzz_NAME.c gives one input to one reader, and aborts if a promise is
 * broken. */
#ifndef HS_TESTS_FUZZ_HARNESS_H
#define HS_TESTS_FUZZ_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "api/scenario.h"
#include "schema/file_hints.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); /* NOLINT(readability-identifier-naming) */

#define REQUIRE(condition) require(condition, #condition)
void require(bool holds, const char *promise);

/* Whether a call succeeded. Its only other right outcome is a refusal with a message. */
bool accepted(hs_status status, const hs_error *error);

/* The input as a string of valid UTF-8, for the caller to free. */
char *input_text(const uint8_t *data, size_t size);

/* Saves the input under the same name every time, and returns the path. */
const char *input_file(const uint8_t *data, size_t size);

/* The options for a table, which the input's length picks so that any data file serves as a seed. */
hs_file_hints input_hints(size_t size, const char *unit);

/* A small hall with a pod, a loop, a job and an event, which lasts as long as the program. */
const hs_scenario *small_hall(void);
const hs_model *small_hall_model(void);

/* Gives a file to one form of `inspect`, `export` or `report`. One `choice` picks both that and the kind of
 * sample_result. */
void read_result(const char *path, size_t choice);

/* The bytes of a result of small_hall without its seal, for the caller to free. `kind` counts through run,
 * year, size and sweep. */
uint8_t *sample_result(size_t kind, size_t *length);

#endif
