#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

void hs_error_write(hs_error *error, hs_status status, const char *format, ...) {
    error->status = status;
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
