#include "base/c_locale.h"

/* The C library keeps the C locale ready made, so this allocates nothing. */
hs_c_locale hs_c_locale_enter(void) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return (hs_c_locale){.plain = plain, .callers = uselocale(plain)};
}

void hs_c_locale_leave(const hs_c_locale *locale) {
    (void)uselocale(locale->callers);
    if (locale->plain != (locale_t)0) {
        freelocale(locale->plain);
    }
}
