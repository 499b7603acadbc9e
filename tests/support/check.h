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

/* With cmocka's own, a skip has no reason and its program passes. With these, a program that skips a test and
   fails none exits with SKIPPED_STATUS, which ctest shows as skipped. */
#undef skip
#define skip(reason) check_skip(reason, __FILE__, __LINE__)
#undef cmocka_run_group_tests
#define cmocka_run_group_tests(tests, setup, teardown)                                                       \
    check_exit_status(cmocka_run_group_tests_name(#tests, tests, setup, teardown))

void check_skip(const char *reason, const char *file, int line);
int check_exit_status(int failures);
void check_near(const char *what, double got, double want, double within, const char *file, int line);
void check_between(const char *what, double got, double low, double high, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_ok(hs_status status, const hs_error *error, const char *file, int line);

#endif
