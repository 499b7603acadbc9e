/* A program that embeds the library may have set a locale in which strtod and printf use a decimal comma. */
#ifndef HS_BASE_C_LOCALE_H
#define HS_BASE_C_LOCALE_H

#include <locale.h>

/* Puts this thread in the C locale until the enclosing block is left. */
#define HS_USE_C_LOCALE()                                                                                    \
    const locale_t hs_callers_locale __attribute__((cleanup(hs_c_locale_leave), unused)) = hs_c_locale_enter()

locale_t hs_c_locale_enter(void);
void hs_c_locale_leave(const locale_t *callers);

#endif
