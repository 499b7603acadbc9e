#include "support/check.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool skipped;

void check_skip(const char *reason, const char *file, int line) {
    print_message("SKIPPED %s\n", reason);
    skipped = true;
    _skip(file, line);
}

int check_exit_status(int failures) {
    if (failures != 0) {
        return EXIT_FAILURE;
    }
    return skipped ? SKIPPED_STATUS : EXIT_SUCCESS;
}

void check_near(const char *what, double got, double want, double within, const char *file, int line) {
    if (!(fabs(got - want) <= within)) {
        print_error("%s is %.12g, expected %.12g +/- %.3g\n", what, got, want, within);
        _fail(file, line);
    }
}

void check_between(const char *what, double got, double low, double high, const char *file, int line) {
    if (!(got >= low && got <= high)) {
        print_error("%s is %.12g, expected %.12g to %.12g\n", what, got, low, high);
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text == NULL || strstr(text, part) == NULL) {
        print_error("expected \"%s\" in: %s\n", part, text != NULL ? text : "(null)");
        _fail(file, line);
    }
}

void check_ok(hs_status status, const hs_error *error, const char *file, int line) {
    if (status != HS_OK) {
        print_error("unexpected error: %s\n", error->message);
        _fail(file, line);
    }
}
