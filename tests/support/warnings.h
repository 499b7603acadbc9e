/* Assertions about the warnings that a reader gave. */
#ifndef HS_TESTS_WARNINGS_H
#define HS_TESTS_WARNINGS_H

#include "base/notes.h"

/* Fails unless some warning contains `part`. */
#define assert_warned(notes, part) check_warned(notes, part, __FILE__, __LINE__)

void check_warned(const hs_notes *notes, const char *part, const char *file, int line);

#endif
