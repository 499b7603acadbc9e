/* How every heatsoak function reports trouble. The library never prints or exits. */
#ifndef HEATSOAK_ERROR_H
#define HEATSOAK_ERROR_H

/* The values are the program's exit statuses. Later versions may add more: all but HS_OK are failures. */
typedef enum {
    HS_OK = 0,
    HS_BAD_INPUT = 2, /* the user can mend it: a scenario, a data file or an argument */
    HS_FAILED = 3     /* could not finish or could not write */
} hs_status;

enum { HS_MESSAGE_SIZE = 1024 };

/* Filled in by a function that fails. The caller provides it, so its layout never changes. */
typedef struct {
    hs_status status;
    char message[HS_MESSAGE_SIZE]; /* UTF-8, as "file:line: what is wrong; what is allowed" */
} hs_error;

#endif
