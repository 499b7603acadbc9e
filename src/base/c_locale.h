/* A program that embeds the library may have set a locale in which strtod and printf use a decimal comma. */
#ifndef HS_BASE_C_LOCALE_H
#define HS_BASE_C_LOCALE_H

#include <locale.h>

typedef struct {
    locale_t plain;
    locale_t callers;
} hs_c_locale;

/* Puts this thread in the C locale until the enclosing block is left. */
#define HS_USE_C_LOCALE()                                                                                    \
    const hs_c_locale hs_locale_in_use __attribute__((cleanup(hs_c_locale_leave), unused)) =                 \
        hs_c_locale_enter()

hs_c_locale hs_c_locale_enter(void);
void hs_c_locale_leave(const hs_c_locale *locale);

#endif
