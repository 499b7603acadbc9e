#include "base/c_locale.h"

/* The C library keeps the C locale ready made, so this allocates nothing. */
locale_t hs_c_locale_enter(void) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain != (locale_t)0 ? uselocale(plain) : plain;
}

void hs_c_locale_leave(const locale_t *callers) {
    if (*callers != (locale_t)0) {
        freelocale(uselocale(*callers));
    }
}
