#include "fmu/choice.h"

#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "io/scenario/syntax.h"
#include "io/text_file.h"
#include "model/places.h"

enum { MOST_COPIES = 100000 };

/* A row of the map, or an option. */
typedef struct {
    const char *where; /* to start a message */
    bool is_input;
    const char *source;
    const char *name;
    const char *unit;
    double factor;
    double offset;
} wish;

typedef struct {
    hs_arena *arena;
    size_t count;
    wish *wishes;
    hs_ports *ports;
    hs_error *error;
} chooser;

/* With `index` for each {i}, and one more for each {n}. NULL for NULL, and when memory runs out. */
static const char *numbered(hs_arena *arena, const char *pattern, size_t index) {
    hs_text text = {0};
    for (const char *rest = pattern; rest != NULL && *rest != '\0';) {
        const bool from_one = strncmp(rest, "{n}", 3) == 0;
        const bool is_mark = from_one || strncmp(rest, "{i}", 3) == 0;
        const size_t length = is_mark ? 3 : 1 + strcspn(rest + 1, "{");
        if (is_mark) {
            hs_text_add(&text, "%zu", index + from_one);
        } else {
            hs_text_add(&text, "%.*s", (int)length, rest);
        }
        rest += length;
    }
    const char *made = text.data != NULL && !text.cut ? hs_arena_text(arena, text.data) : NULL;
    free(text.data);
    return made;
}

static hs_status add_wish(chooser *self, wish one) {
    self->wishes = hs_arena_extend(self->arena, self->wishes, self->count, sizeof one);
    if (self->wishes == NULL || one.where == NULL) {
        return HS_OUT_OF_MEMORY(self->error);
    }
    self->wishes[self->count++] = one;
    return HS_OK;
}

typedef enum { SOURCE, NAME, UNIT, FACTOR, OFFSET, COUNT, KEYS } key;

static hs_status read_keys(const chooser *self, const config_setting_t *row, bool is_input,
                           const char *texts[KEYS]) {
    const char *const keys[KEYS + 1] = {
        is_input ? "path" : "signal", "name", "unit", "factor", "offset", "count"};
    for (unsigned i = 0; i < (unsigned)config_setting_length(row); i++) {
        const config_setting_t *member = config_setting_get_elem(row, i);
        key found = SOURCE;
        while (found < KEYS && strcmp(keys[found], config_setting_name(member)) != 0) {
            found++;
        }
        if (found == KEYS || config_setting_type(member) != CONFIG_TYPE_STRING ||
            config_setting_get_string(member)[0] == '\0') {
            return HS_REFUSE(
                self->error,
                "cannot use `%s`; allowed, each with one value: %s, name, unit, factor, offset and count",
                config_setting_name(member), keys[SOURCE]);
        }
        texts[found] = config_setting_get_string(member);
    }
    if (texts[SOURCE] == NULL && (is_input || texts[NAME] == NULL || texts[OFFSET] == NULL)) {
        return HS_REFUSE(self->error, "this needs a `%s`%s", keys[SOURCE],
                         is_input ? "" : ", or for a constant a `name` and an `offset`");
    }
    return HS_OK;
}

static hs_status read_row(chooser *self, const config_setting_t *row, const char *where, bool is_input) {
    const char *texts[KEYS] = {0};
    double numbers[KEYS] = {[FACTOR] = 1, [COUNT] = 1};
    HS_TRY(config_setting_is_group(row) ? read_keys(self, row, is_input, texts)
                                        : HS_REFUSE(self->error, "write each variable as a group, in { }"));
    for (key each = FACTOR; each < KEYS; each++) {
        HS_TRY(texts[each] != NULL ? hs_quantity_parse(HS_PLAIN, texts[each], &numbers[each], self->error)
                                   : HS_OK);
    }
    if (numbers[FACTOR] == 0 || numbers[COUNT] != hs_clamp(round(numbers[COUNT]), 1, MOST_COPIES)) {
        return HS_REFUSE(self->error, "`factor` cannot be 0, and `count` is a whole number from 1 to %d",
                         MOST_COPIES);
    }
    for (size_t i = 0; i < (size_t)numbers[COUNT]; i++) {
        const wish one = {where,
                          is_input,
                          numbered(self->arena, texts[SOURCE], i),
                          numbered(self->arena, texts[NAME], i),
                          numbered(self->arena, texts[UNIT], i),
                          numbers[FACTOR],
                          numbers[OFFSET]};
        const bool whole =
            !one.source == !texts[SOURCE] && !one.name == !texts[NAME] && !one.unit == !texts[UNIT];
        HS_TRY(whole ? add_wish(self, one) : HS_OUT_OF_MEMORY(self->error));
    }
    return HS_OK;
}

static hs_status read_lists(chooser *self, const char *path, const config_setting_t *root) {
    for (unsigned i = 0; i < (unsigned)config_setting_length(root); i++) {
        const config_setting_t *list = config_setting_get_elem(root, i);
        const bool of_inputs = strcmp(config_setting_name(list), "inputs") == 0;
        if ((!of_inputs && strcmp(config_setting_name(list), "outputs") != 0) ||
            !config_setting_is_list(list)) {
            return HS_REFUSE(self->error,
                             "%s:%u: a name map holds two lists, `inputs` and `outputs`, each in ( )", path,
                             config_setting_source_line(list));
        }
        for (unsigned k = 0; k < (unsigned)config_setting_length(list); k++) {
            const config_setting_t *row = config_setting_get_elem(list, k);
            const char *where = hs_arena_format(self->arena, "%s:%u", path, config_setting_source_line(row));
            if (read_row(self, row, where, of_inputs) != HS_OK) {
                return hs_error_prefix(self->error, "%s:%u: ", path, config_setting_source_line(row));
            }
        }
    }
    return HS_OK;
}

static hs_status read_map(chooser *self, const char *path) {
    char *text = NULL;
    config_t tree;
    HS_TRY(hs_text_file_read(path, HS_MOST_SCENARIO_BYTES, &text, self->error));
    hs_status status = hs_syntax_parse(path, text, &tree, self->error);
    free(text);
    if (status == HS_OK) {
        status = read_lists(self, path, config_root_setting(&tree));
        config_destroy(&tree);
    }
    return status;
}

/* `port` has its source, its default name and its description. */
static hs_status add_port(chooser *self, const wish *one, hs_port port, hs_quantity quantity) {
    hs_conversion to_si = {1, 0};
    if (one->unit != NULL && one->source != NULL && !hs_unit_find(quantity, one->unit, &to_si)) {
        return HS_REFUSE(self->error, "`%s` is not a unit of %s; `heatsoak reference units` lists them",
                         one->unit, hs_quantity_name(quantity));
    }
    port.name = one->name != NULL ? one->name : port.name;
    /* The map does not say what unit a factor or an offset makes. */
    port.unit = one->unit != NULL ? one->unit : hs_quantity_unit(quantity);
    port.unit = one->source != NULL && (one->factor != 1 || one->offset != 0) ? NULL : port.unit;
    port.is_difference = quantity == HS_DIFFERENCE;
    port.scale = one->factor / to_si.scale;
    port.offset = one->offset - to_si.offset * port.scale;
    port.start = one->is_input ? port.start * port.scale + port.offset : 0;
    const double ends[] = {port.allowed.low * port.scale + port.offset,
                           port.allowed.high * port.scale + port.offset};
    port.allowed = (hs_range){hs_min(ends[0], ends[1]), hs_max(ends[0], ends[1])};
    hs_ports *ports = self->ports;
    ports->items = hs_arena_extend(self->arena, ports->items, ports->count, sizeof port);
    if (ports->items == NULL || port.name == NULL) {
        return HS_OUT_OF_MEMORY(self->error);
    }
    ports->items[ports->count++] = port;
    return HS_OK;
}

static hs_status add_input(chooser *self, const wish *one, const hs_model *model) {
    const hs_drive *drive = &model->drives[self->ports->count];
    const bool unset = isnan(drive->resting);
    const char *description =
        drive->input != HS_NONE ? model->inputs[drive->input].parameter->help : one->source;
    return add_port(self, one,
                    (hs_port){.source = one->source,
                              .start = unset ? -1 : drive->resting,
                              .may_be_unset = unset,
                              .name = one->source,
                              .description = description,
                              .allowed = {unset ? -INFINITY : drive->allowed.low, drive->allowed.high}},
                    drive->quantity);
}

static hs_status add_outputs(chooser *self, const wish *one, const hs_model *model) {
    if (one->source == NULL) {
        return add_port(self, one,
                        (hs_port){.source = "", .description = "A constant, which is not simulated"},
                        HS_PLAIN);
    }
    const char *item = strchr(one->source, ':');
    const char *name = hs_arena_format(self->arena, "%.*s", (int)strcspn(one->source, ":"), one->source);
    hs_signal_id id = 0;
    HS_TRY(name != NULL ? hs_signal_find(name, &id, self->error) : HS_OUT_OF_MEMORY(self->error));
    const hs_signal *signal = &hs_signals[id];
    const size_t before = self->ports->count;
    for (size_t i = 0; i < model->physical[signal->owner]; i++) {
        hs_path place = {""};
        hs_text text = hs_text_in(place.text, sizeof place.text);
        if (signal->owner != HS_OF_SITE) {
            hs_text_add(&text, ":%s", hs_place_name(model, signal->owner, i).text);
        }
        if (signal->owner == HS_OF_LAYER) {
            hs_text_add(&text, "[%zu]", i % (model->physical[HS_OF_LAYER] / model->loop_count));
        }
        if (item == NULL || strcmp(item, place.text) == 0) {
            const hs_port port = {.source = signal->name,
                                  .index = i,
                                  .name = hs_arena_format(self->arena, "%s%s", name, place.text),
                                  .description = signal->description};
            HS_TRY(add_port(self, one, port, signal->quantity));
        }
    }
    return self->ports->count > before ? HS_OK
                                       : HS_REFUSE(self->error, "%s: the scenario has no such %s",
                                                   one->source, hs_owner_name(signal->owner));
}

static int by_name(const void *one, const void *other) {
    return strcmp(((const hs_port *)one)->name, ((const hs_port *)other)->name);
}

static hs_status check_names(const chooser *self) {
    const size_t count = self->ports->count;
    hs_port *sorted = hs_arena_copy(self->arena, self->ports->items, count, sizeof *sorted);
    if (sorted == NULL) {
        return HS_OUT_OF_MEMORY(self->error);
    }
    qsort(sorted, count, sizeof *sorted, by_name);
    for (size_t i = 1; i < count; i++) {
        if (by_name(&sorted[i - 1], &sorted[i]) == 0) {
            return HS_REFUSE(self->error,
                             "two variables are called %s; in a map, number them with {i} or {n}, and "
                             "pick one item of a signal as SIGNAL:ITEM",
                             sorted[i].name);
        }
    }
    return HS_OK;
}

static hs_status compile(const chooser *self, const hs_scenario *scenario, hs_model **model) {
    hs_drive_request *requests = HS_NEW(self->arena, hs_drive_request, self->count);
    if (requests == NULL) {
        return HS_OUT_OF_MEMORY(self->error);
    }
    for (size_t i = 0; i < self->count; i++) {
        if (self->wishes[i].is_input) {
            requests[self->ports->input_count++] = (hs_drive_request){self->wishes[i].source, NAN};
        }
    }
    return hs_scenario_compile_driven(scenario, &(hs_drive_requests){self->ports->input_count, requests},
                                      model, self->error);
}

static hs_status grant(chooser *self, bool inputs, const hs_model *model) {
    for (size_t i = 0; i < self->count; i++) {
        const wish *one = &self->wishes[i];
        if (one->is_input == inputs && (inputs ? add_input : add_outputs)(self, one, model) != HS_OK) {
            return hs_error_prefix(self->error, "%s: ", one->where);
        }
    }
    return HS_OK;
}

hs_status hs_ports_choose(const hs_scenario *scenario, const hs_port_choice *choice, hs_arena *arena,
                          hs_ports *ports, hs_model **model, hs_error *error) {
    *ports = (hs_ports){0};
    chooser self = {.arena = arena, .ports = ports, .error = error};
    HS_TRY(choice->map != NULL ? read_map(&self, choice->map) : HS_OK);
    for (const char *const *input = choice->inputs; *input != NULL; input++) {
        HS_TRY(add_wish(&self, (wish){.where = "--input", .is_input = true, .source = *input, .factor = 1}));
    }
    for (const char *const *signal = choice->signals; *signal != NULL; signal++) {
        HS_TRY(add_wish(&self, (wish){.where = "--signal", .source = *signal, .factor = 1}));
    }
    HS_TRY(compile(&self, scenario, model));
    HS_TRY(grant(&self, true, *model));
    HS_TRY(grant(&self, false, *model));
    return ports->count > ports->input_count
               ? check_names(&self)
               : HS_REFUSE(error, "the FMU would have no output; give a --signal, or a --map with `outputs`");
}
