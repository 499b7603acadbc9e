#include "schema/section.h"

#include <string.h>

#include "schema/scenario.h"

const char *const hs_feed_names[] = {"ups", "generator", "utility", NULL};

const hs_parameter *hs_section_parameter(const hs_section *section, const char *key) {
    for (size_t i = 0; i < section->parameter_count; i++) {
        if (strcmp(section->parameters[i].key, key) == 0) {
            return &section->parameters[i];
        }
    }
    return NULL;
}

const hs_subsection *hs_section_subsection(const hs_section *section, const char *key) {
    for (size_t i = 0; i < section->subsection_count; i++) {
        if (strcmp(section->subsections[i].key, key) == 0) {
            return &section->subsections[i];
        }
    }
    return NULL;
}
