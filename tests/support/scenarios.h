/* Scenarios for tests. Each of these fails the test if it cannot do what is asked. */
#ifndef HS_TESTS_SCENARIOS_H
#define HS_TESTS_SCENARIOS_H

#include "schema/spec.h"

/* The text as if read from "test.cfg", or the file. Presets are applied; the Spec is not completed. */
hs_spec *spec_from_text(const char *text);
hs_spec *spec_from_file(const char *path);

hs_setting setting_at(hs_spec *spec, const char *path);
double number_at(hs_spec *spec, const char *path);

/* Like --set PATH=VALUE. */
void override_at(hs_spec *spec, const char *path, const char *value);

/* The same groups in the same order, holding the same values to the last bit, whatever their origins. */
void assert_same_values(const hs_spec *got, const hs_spec *want);

#endif
