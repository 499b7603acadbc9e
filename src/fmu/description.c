#include "fmu/description.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* XML cannot hold a control character, even as a reference. */
static void add_attribute(hs_text *xml, const char *key, const char *value) {
    if (value == NULL) {
        return;
    }
    hs_text mended = {0};
    hs_text_add_mended(&mended, value);
    xml->cut = xml->cut || mended.cut;
    hs_text_add(xml, " %s=\"", key);
    for (const char *at = mended.data; at != NULL && *at != '\0'; at++) {
        if (strchr("<>&\"", *at) != NULL) {
            hs_text_add(xml, "&#%d;", *at);
        } else {
            hs_text_add(xml, "%c", (unsigned char)*at < ' ' ? ' ' : *at);
        }
    }
    hs_text_add(xml, "\"");
    free(mended.data);
}

static void add_number(hs_text *xml, const char *key, double value) {
    if (isfinite(value)) {
        hs_text_add(xml, " %s=\"%.17g\"", key, value);
    }
}

/* To an importer, C is the coulomb and F the farad. */
static const char *unit_of(const hs_port *port) {
    if (port->unit != NULL && strcmp(port->unit, "C") == 0) {
        return "degC";
    }
    return port->unit != NULL && strcmp(port->unit, "F") == 0 ? "degF" : port->unit;
}

static void add_units(hs_text *xml, const hs_ports *ports) {
    size_t count = 0;
    for (size_t i = 0; i < ports->count; i++) {
        const char *unit = unit_of(&ports->items[i]);
        bool known = unit == NULL;
        for (size_t k = i; !known && k-- > 0;) {
            known = unit_of(&ports->items[k]) != NULL && strcmp(unit, unit_of(&ports->items[k])) == 0;
        }
        if (!known) {
            hs_text_add(xml, "%s    <Unit", count++ == 0 ? "  <UnitDefinitions>\n" : "");
            add_attribute(xml, "name", unit);
            hs_text_add(xml, "/>\n");
        }
    }
    hs_text_add(xml, "%s", count > 0 ? "  </UnitDefinitions>\n" : "");
}

static void add_variables(hs_text *xml, const hs_ports *ports) {
    hs_text_add(xml, "  <ModelVariables>\n");
    for (size_t i = 0; i < ports->count; i++) {
        const hs_port *port = &ports->items[i];
        hs_text_add(xml, "    <ScalarVariable");
        add_attribute(xml, "name", port->name);
        add_attribute(xml, "description", port->description);
        hs_text_add(xml, " valueReference=\"%zu\" causality=\"%s\" variability=\"continuous\"><Real", i,
                    i < ports->input_count ? "input" : "output");
        add_attribute(xml, "unit", unit_of(port));
        add_attribute(xml, "relativeQuantity", port->is_difference ? "true" : NULL);
        if (i < ports->input_count) {
            add_number(xml, "start", port->start);
            add_number(xml, "min", port->allowed.low);
            add_number(xml, "max", port->allowed.high);
        }
        hs_text_add(xml, "/></ScalarVariable>\n");
    }
    hs_text_add(xml, "  </ModelVariables>\n");
}

/* An input shows in the outputs only after a step, but the steady start depends on them all. */
static void add_structure(hs_text *xml, const hs_ports *ports) {
    static const char *const lists[][2] = {{"Outputs", " dependencies=\"\""}, {"InitialUnknowns", ""}};
    hs_text_add(xml, "  <ModelStructure>\n");
    for (size_t list = 0; list < 2; list++) {
        hs_text_add(xml, "    <%s>\n", lists[list][0]);
        for (size_t i = ports->input_count; i < ports->count; i++) {
            hs_text_add(xml, "      <Unknown index=\"%zu\"%s/>\n", i + 1, lists[list][1]);
        }
        hs_text_add(xml, "    </%s>\n", lists[list][0]);
    }
    hs_text_add(xml, "  </ModelStructure>\n");
}

void hs_fmu_describe(const hs_model *model, const hs_ports *ports, const char *guid, hs_text *xml) {
    hs_text_add(xml,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                "<fmiModelDescription fmiVersion=\"2.0\" modelName=\"" HS_FMU_IDENTIFIER "\" guid=\"%s\"",
                guid);
    add_attribute(xml, "description", model->scenario->title);
    hs_text_add(xml, " generationTool=\"heatsoak " HS_VERSION "\" license=\"GPL-3.0-or-later\""
                     " variableNamingConvention=\"flat\">\n"
                     "  <CoSimulation modelIdentifier=\"" HS_FMU_IDENTIFIER
                     "\" canHandleVariableCommunicationStepSize=\"true\""
                     " canNotUseMemoryManagementFunctions=\"true\" canGetAndSetFMUstate=\"true\""
                     " canSerializeFMUstate=\"true\"/>\n");
    add_units(xml, ports);
    hs_text_add(xml, "  <DefaultExperiment startTime=\"0\" stopTime=\"%.17g\" stepSize=\"%.17g\"/>\n",
                model->scenario->duration_s, model->output->interval_s);
    add_variables(xml, ports);
    add_structure(xml, ports);
    hs_text_add(xml, "</fmiModelDescription>\n");
}
