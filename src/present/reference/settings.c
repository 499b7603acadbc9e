#include <math.h>
#include <string.h>

#include "present/reference/reference.h"
#include "schema/spec.h"

enum { MOST_PLACES = 256 };

/* Every place where a section can stand, parents first. Some, like a pump, stand in several. */
typedef struct {
    struct {
        const hs_section *section;
        hs_shape shape;
        char path[96];
    } items[MOST_PLACES];
    size_t count;
} places;

static void collect_below(places *all, size_t parent) {
    const hs_section *section = all->items[parent].section;
    for (size_t i = 0; i < section->subsection_count && all->count < MOST_PLACES; i++) {
        const hs_subsection *slot = &section->subsections[i];
        const size_t added = all->count++;
        all->items[added].section = slot->section;
        all->items[added].shape = slot->shape;
        hs_text path = hs_text_in(all->items[added].path, sizeof all->items[added].path);
        hs_text_add(&path, "%s%s%s%s", all->items[parent].path, parent > 0 ? "." : "", slot->key,
                    slot->shape == HS_NAMED ? ".NAME" : "");
        collect_below(all, added);
    }
}

static void add_range(hs_text *page, hs_quantity kind, hs_range range) {
    const hs_shown low = hs_show(kind, range.low, HS_UNITS_SI);
    if (isfinite(range.high)) {
        hs_text_add(page, "%s to %s", low.text, hs_show(kind, range.high, HS_UNITS_SI).text);
    } else {
        hs_text_add(page, "from %s", low.text);
    }
}

static void add_choices(hs_text *page, const char *const *choices) {
    for (size_t i = 0; choices[i] != NULL; i++) {
        hs_text_add(page, "%s`%s`", i > 0 ? ", " : "", choices[i]);
    }
}

static void add_number(hs_text *page, const hs_parameter *parameter) {
    const bool counts = parameter->type == HS_TYPE_COUNT;
    const hs_quantity kind = counts ? HS_PLAIN : parameter->quantity;
    hs_text_add(page, "%s", counts ? "a whole number" : hs_quantity_name(kind));
    if (isfinite(parameter->allowed.low)) {
        hs_text_add(page, ", ");
        add_range(page, kind, parameter->allowed);
    }
    if (parameter->plausible.high > parameter->plausible.low) {
        hs_text_add(page, " (usually ");
        add_range(page, kind, parameter->plausible);
        hs_text_add(page, ")");
    }
}

static void add_takes(hs_text *page, const hs_parameter *parameter) {
    switch (parameter->type) {
    case HS_TYPE_NUMBER:
    case HS_TYPE_COUNT:
        add_number(page, parameter);
        break;
    case HS_TYPE_FLAG:
        hs_text_add(page, "`true`, `false`");
        break;
    case HS_TYPE_CHOICE:
    case HS_TYPE_CHOICES:
        hs_text_add(page, "%s", parameter->type == HS_TYPE_CHOICES ? "one or a list of " : "");
        add_choices(page, parameter->choices);
        break;
    case HS_TYPE_TEXT:
    case HS_TYPE_TEXTS:
        hs_text_add(page, "text%s", parameter->type == HS_TYPE_TEXTS ? ", or a list of texts" : "");
        break;
    case HS_TYPE_FILE:
        hs_text_add(page, "a file");
        break;
    case HS_TYPE_TABLE:
        hs_text_add(page, "a list of (");
        for (size_t i = 0; i < parameter->column_count; i++) {
            hs_text_add(page, "%s%s", i > 0 ? ", " : "", hs_quantity_name(parameter->columns[i]));
        }
        hs_text_add(page, ")");
        break;
    }
}

static void add_default(hs_text *page, const hs_parameter *parameter) {
    if (parameter->required) {
        hs_text_add(page, "required");
        return;
    }
    if (parameter->fallback != NULL) {
        hs_text_add(page, "`%s`", parameter->fallback);
    } else if (parameter->automatic != NULL) {
        hs_reference_add_cell(page, parameter->automatic);
    } else {
        hs_text_add(page, "none");
        return;
    }
    if (parameter->basis != HS_NEUTRAL) {
        hs_text_add(page, " (%s)", hs_basis_name(parameter->basis));
    }
}

static void add_typical(hs_text *page, const hs_parameter *parameter) {
    if (parameter->typical_of != NULL) {
        hs_text_add(page, "%s × `%s`", parameter->typical, parameter->typical_of);
    } else {
        hs_text_add(page, "`%s`", parameter->typical);
    }
    hs_text_add(page, " (%s)", hs_basis_name(parameter->typical_basis));
}

static bool has_best_case(const hs_section *section) {
    bool found = false;
    for (size_t i = 0; i < section->parameter_count; i++) {
        found = found || section->parameters[i].typical != NULL;
    }
    return found;
}

static void add_parameter(hs_text *page, const hs_parameter *parameter, bool typical_column) {
    hs_text_add(page, "| `%s` | ", parameter->key);
    hs_reference_add_cell(page, parameter->help);
    hs_text_add(page, "%s | ", parameter->live ? " *Live.*" : "");
    add_default(page, parameter);
    hs_text_add(page, " | ");
    if (parameter->typical != NULL) {
        add_typical(page, parameter);
        hs_text_add(page, " ");
    }
    hs_text_add(page, "%s", typical_column ? "| " : "");
    add_takes(page, parameter);
    hs_text_add(page, " |\n");
}

static void add_section(hs_text *page, const places *all, size_t first) {
    static const char *const shapes[] = {
        [HS_ALWAYS] = "a group, there even if not written",
        [HS_OPTIONAL] = "a group, there only if written",
        [HS_SOME] = "a group or a list of groups; one is there even if not written",
        [HS_ANY] = "a group or a list of groups, there only if written",
        [HS_NAMED] = "any number of groups, each under a name of your own",
    };
    const hs_section *section = all->items[first].section;
    hs_text_add(page, "\n## %s\n\n%s\n\n", first > 0 ? all->items[first].path : "Top level", section->help);
    for (size_t i = first; first > 0 && i < all->count; i++) {
        if (all->items[i].section == section) {
            hs_text_add(page, "- `%s`: %s\n", all->items[i].path, shapes[all->items[i].shape]);
        }
    }
    const bool typical_column = has_best_case(section);
    if (section->parameter_count > 0) {
        hs_text_add(page, "%s| Key | Meaning | Default |%s Takes |\n|---|---|---|---|%s\n",
                    first > 0 ? "\n" : "", typical_column ? " Typical |" : "", typical_column ? "---|" : "");
    }
    for (size_t i = 0; i < section->parameter_count; i++) {
        add_parameter(page, &section->parameters[i], typical_column);
    }
}

static bool stands_earlier(const places *all, size_t place) {
    for (size_t i = 0; i < place; i++) {
        if (all->items[i].section == all->items[place].section) {
            return true;
        }
    }
    return false;
}

void hs_reference_settings(hs_text *page) {
    hs_reference_begin(page, "Settings");
    hs_text_add(
        page,
        "Everything that a [scenario](../scenarios.md) may say. A setting's path is its heading, then "
        "its key.\n"
        "A default is marked as published, derived or assumed, unless it is a mere choice or leaves an "
        "effect off.\n"
        "One with a *typical* value beside it is a best case, and a pass is "
        "[tried again](../verdict.md#best-case-defaults) with that. A multiple of another setting is in SI.\n"
        "A value outside its usual range gets a warning. A *live* setting may change during a run.\n");
    places all = {.items = {{.section = &hs_scenario_section}}, .count = 1};
    collect_below(&all, 0);
    for (size_t i = 0; i < all.count; i++) {
        if (!stands_earlier(&all, i)) {
            add_section(page, &all, i);
        }
    }
}
