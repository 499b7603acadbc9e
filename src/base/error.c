/* Some builds of HDF5 hand this on, and it selects a strerror_r that need not fill the buffer. */
#undef _GNU_SOURCE

#include "base/error.h"

#include <stdarg.h>
#include <string.h>

#include "base/text.h"

/* The layout and the statuses of hs_error are released, so the mark is a byte past the message's end. */
enum { OUT_OF_MEMORY_MARK = HS_MESSAGE_SIZE - 1 };

void hs_error_write(hs_error *error, hs_status status, const char *format, ...) {
    error->status = status;
    error->message[OUT_OF_MEMORY_MARK] = 0;
    hs_text message = hs_text_in(error->message, sizeof error->message);
    va_list arguments;
    va_start(arguments, format);
    hs_text_add_list(&message, format, arguments);
    va_end(arguments);
}

hs_status hs_error_prefix(hs_error *error, const char *format, ...) {
    const hs_error inner = *error;
    hs_text message = hs_text_in(error->message, sizeof error->message);
    va_list arguments;
    va_start(arguments, format);
    hs_text_add_list(&message, format, arguments);
    va_end(arguments);
    hs_text_add(&message, "%s", inner.message);
    return error->status;
}

void hs_error_write_out_of_memory(hs_error *error) {
    hs_error_write(error, HS_FAILED, "out of memory");
    error->message[OUT_OF_MEMORY_MARK] = 1;
}

bool hs_error_is_out_of_memory(const hs_error *error) {
    return error->message[OUT_OF_MEMORY_MARK] != 0;
}

hs_reason hs_errno_reason(int number) {
    hs_reason reason = {""};
    (void)strerror_r(number, reason.text, sizeof reason.text);
    return reason;
}
