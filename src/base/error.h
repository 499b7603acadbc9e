/* Building and passing on errors. */
#ifndef HS_BASE_ERROR_H
#define HS_BASE_ERROR_H

#include <stdbool.h>

#include "heatsoak/error.h"

#define HS_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Returns from the calling function if `call` fails. */
#define HS_TRY(call)                                                                                         \
    do {                                                                                                     \
        const hs_status hs_tried = (call);                                                                   \
        if (hs_tried != HS_OK) {                                                                             \
            return hs_tried;                                                                                 \
        }                                                                                                    \
    } while (0)

/* A variable that is freed when its block is left, so that HS_TRY may leave it anywhere:
   HS_SCOPED(hs_notes_free) hs_notes notes = {0}; */
#define HS_SCOPED(free_function) __attribute__((cleanup(free_function)))

HS_PRINTF(3) void hs_error_write(hs_error *error, hs_status status, const char *format, ...);

/* Puts context, such as "site.epw:12: ", in front of the message. Returns the error's status. */
HS_PRINTF(2) hs_status hs_error_prefix(hs_error *error, const char *format, ...);

/* Running out of memory is a failure that less work at once may not meet. The mark survives a prefix. */
void hs_error_write_out_of_memory(hs_error *error);
bool hs_error_is_out_of_memory(const hs_error *error);

/* What a value of errno means. Unlike strerror, this is safe on any thread. */
typedef struct {
    char text[128];
} hs_reason;

hs_reason hs_errno_reason(int number);

/* Macros, so that static analysis sees which status comes back. */
#define HS_REFUSE(error, ...) (hs_error_write(error, HS_BAD_INPUT, __VA_ARGS__), (hs_status)HS_BAD_INPUT)
#define HS_FAIL(error, ...) (hs_error_write(error, HS_FAILED, __VA_ARGS__), (hs_status)HS_FAILED)
#define HS_OUT_OF_MEMORY(error) (hs_error_write_out_of_memory(error), (hs_status)HS_FAILED)

#endif
