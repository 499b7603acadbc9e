/* A Spec as one file of scenario text, which reads back to the same values. */
#ifndef HS_IO_SCENARIO_WRITER_H
#define HS_IO_SCENARIO_WRITER_H

#include "schema/spec.h"

typedef enum {
    HS_WRITE_GIVEN,   /* what the user gave, in files and overrides */
    HS_WRITE_RESOLVED /* every value, each with its origin in a comment */
} hs_write_mode;

/* `destination` is the path that the text will have, so that the files it names are still found; NULL stands
   for the scenario's own. The caller frees `*text`. */
hs_status hs_spec_write(const hs_spec *spec, hs_write_mode mode, const char *destination, char **text,
                        hs_error *error);

#endif
