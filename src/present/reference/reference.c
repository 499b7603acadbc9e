#include "present/reference/reference.h"

#include <string.h>

#include "base/unit_table.h"
#include "io/scenario/presets.h"

void hs_reference_begin(hs_text *page, const char *title) {
    hs_text_add(
        page,
        "<!-- Made by tools/reference from the program's tables. Edit those, not this page. -->\n\n# %s\n\n",
        title);
}

void hs_reference_add_cell(hs_text *page, const char *text) {
    bool in_code = false;
    for (; *text != '\0'; text++) {
        in_code = in_code != (*text == '`');
        const bool special = *text == '|' || (!in_code && strchr("*<", *text) != NULL);
        hs_text_add(page, "%s%c", special ? "\\" : "", *text);
    }
}

void hs_reference_presets(hs_text *page) {
    hs_reference_begin(page, "Presets");
    hs_text_add(page,
                "`preset = \"NAME\";` gives a group the values below, except those that you give yourself.\n"
                "Each is marked as published, derived or assumed. "
                "[Scenarios](../scenarios.md#presets) has the rules.\n");
    for (size_t i = 0; i < hs_preset_files.count; i++) {
        const hs_embedded_file *file = &hs_preset_files.files[i];
        const size_t kind_length = strcspn(file->name, "/");
        if (i == 0 || strncmp(file->name, hs_preset_files.files[i - 1].name, kind_length + 1) != 0) {
            hs_text_add(page, "\n## %.*s\n", (int)kind_length, file->name);
        }
        const char *name = file->name + kind_length + 1;
        hs_text_add(page, "\n### %.*s\n\n```\n%s```\n", (int)(strlen(name) - strlen(".cfg")), name,
                    file->text);
    }
}

static void add_unit_row(hs_text *page, hs_quantity kind, const hs_unit *unit) {
    hs_text_add(page, "| `%s` |", unit->spellings[0]);
    for (size_t s = 1; s < HS_MOST_SPELLINGS && unit->spellings[s] != NULL && unit->spellings[s][0] != '\0';
         s++) {
        hs_text_add(page, "%s `%s`", s > 1 ? "," : "", unit->spellings[s]);
    }
    hs_text_add(page, " | %.7g", unit->times / unit->per);
    if (kind != HS_FRACTION) {
        hs_text_add(page, " %s", hs_quantity_unit(kind));
    }
    if (unit->zero != 0) {
        hs_text_add(page, ", counted from %g", unit->zero);
    }
    hs_text_add(page, " |\n");
}

void hs_reference_units(hs_text *page) {
    hs_reference_begin(page, "Units");
    hs_text_add(
        page,
        "[Scenarios](../scenarios.md#quantities) says how a quantity is written. Gallons are US gallons, a "
        "ton is one of refrigeration,\nand a pressure in `m` or `ft` is that of a column of water at 1000 "
        "kg/m3, "
        "whatever the coolant.\n");
    for (hs_quantity kind = HS_FRACTION; kind < HS_QUANTITY_KINDS; kind++) {
        const hs_unit_table *table = hs_unit_table_of(kind);
        hs_text_add(page, "\n## A%s\n\n| Unit | Also written | Size |\n|---|---|---|\n", table->name + 1);
        for (size_t u = 0; u < table->unit_count; u++) {
            if (table->units[u].spellings[0][0] != '\0') {
                add_unit_row(page, kind, &table->units[u]);
            }
        }
    }
}
