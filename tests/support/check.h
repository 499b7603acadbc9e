/* cmocka, plus the assertions that it lacks. */
#ifndef HS_TESTS_CHECK_H
#define HS_TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "heatsoak/error.h"

/* Unlike cmocka's float assertion, these work in double precision and fail on NaN. */
#define assert_near(got, want, within) check_near(#got, got, want, within, __FILE__, __LINE__)
#define assert_between(got, low, high) check_between(#got, got, low, high, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_ok(status, error) check_ok(status, error, __FILE__, __LINE__)

/* Declares a cmocka test that needs no fixture. */
#define TEST(name) static void name(void **fixture __attribute__((unused)))

void check_near(const char *what, double got, double want, double within, const char *file, int line);
void check_between(const char *what, double got, double low, double high, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_ok(hs_status status, const hs_error *error, const char *file, int line);

#endif
