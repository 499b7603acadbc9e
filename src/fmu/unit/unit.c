/* A simulation behind the functions of FMI 2.0 for co-simulation. */
#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "api/simulation.h"
#include "base/c_locale.h"
#include "base/numeric.h"
#include "fmu/ports.h"
#include "fmu/unit/fmi2.h"

typedef struct {
    hs_arena arena;
    const char *name;
    fmi2_callbacks callbacks;
    json_t *listing; /* owns the ports' text */
    hs_ports ports;
    hs_signal_id *signals; /* for each port */
    hs_drive_request *requests;
    double
        *values; /* for each port: an input as the importer gave it, or a power's mean over its latest step */
    double *integrals; /* for each port, within that step */
    hs_scenario *scenario;
    hs_simulation *simulation;
    bool stale;     /* an input has changed since the steady start was found */
    bool started;   /* initialisation is over */
    double start_s; /* the importer's time at the simulation's zero */
    hs_error error;
} instance;

/* The ports' values follow it, and then the simulation's snapshot. */
typedef struct {
    uint64_t size; /* of the whole */
    uint64_t started;
    double start_s;
} saved_state;

static fmi2_status answer(const instance *self, hs_status status) {
    if (status != HS_OK && self->callbacks.logger != NULL) {
        self->callbacks.logger(self->callbacks.environment, self->name, FMI2_ERROR, "logStatusError", "%s",
                               self->error.message);
    }
    return status == HS_OK ? FMI2_OK : FMI2_ERROR;
}

static fmi2_status refuse(instance *self, const char *reason) {
    return answer(self, HS_REFUSE(&self->error, "%s", reason));
}

/* From file:/folder or file://host/folder, with its %20 and the like. NULL when memory runs out. */
static const char *folder_of(hs_arena *arena, const char *uri) {
    const char *path = strncmp(uri, "file:", strlen("file:")) == 0 ? uri + strlen("file:") : uri;
    path += strncmp(path, "//", 2) == 0 ? 2 + strcspn(path + 2, "/") : 0;
    char *folder = HS_NEW(arena, char, strlen(path) + 1);
    for (char *out = folder; out != NULL && *path != '\0'; out++, path++) {
        *out = *path;
        if (*path == '%' && isxdigit((unsigned char)path[1]) && isxdigit((unsigned char)path[2])) {
            *out = (char)strtol((char[]){path[1], path[2], '\0'}, NULL, 16);
            path += 2;
        }
    }
    return folder;
}

static hs_status read_port(instance *self, json_t *item, size_t place) {
    hs_port *port = &self->ports.items[place];
    json_int_t index = 0;
    if (json_unpack(item, HS_FMU_PORT_FORMAT, "source", &port->source, "index", &index, "scale", &port->scale,
                    "offset", &port->offset, "start", &port->start, "may_be_unset",
                    &port->may_be_unset) != 0) {
        return HS_REFUSE(&self->error, "%s is damaged", HS_FMU_PORTS_FILE);
    }
    port->index = (size_t)index;
    return place >= self->ports.input_count && port->source[0] != '\0'
               ? hs_signal_find(port->source, &self->signals[place], &self->error)
               : HS_OK;
}

static hs_status read_ports(instance *self, const char *path, const char *guid) {
    const char *own_guid = NULL;
    json_int_t input_count = 0;
    json_t *list = NULL;
    self->listing = json_load_file(path, 0, NULL);
    if (json_unpack(self->listing, HS_FMU_PORTS_FORMAT, "guid", &own_guid, "inputs", &input_count, "ports",
                    &list) != 0 ||
        (size_t)input_count > json_array_size(list)) {
        return HS_REFUSE(&self->error, "%s is missing or damaged", path);
    }
    if (guid == NULL || strcmp(guid, own_guid) != 0) {
        return HS_REFUSE(&self->error, "the GUID is not that of this FMU, %s", own_guid);
    }
    const size_t count = json_array_size(list);
    self->ports = (hs_ports){(size_t)input_count, count, HS_NEW(&self->arena, hs_port, count)};
    self->signals = HS_NEW(&self->arena, hs_signal_id, count);
    self->requests = HS_NEW(&self->arena, hs_drive_request, count);
    self->values = HS_NEW(&self->arena, double, count);
    self->integrals = HS_NEW(&self->arena, double, count);
    if (self->ports.items == NULL || self->signals == NULL || self->requests == NULL ||
        self->values == NULL || self->integrals == NULL) {
        return HS_OUT_OF_MEMORY(&self->error);
    }
    for (size_t i = 0; i < count; i++) {
        HS_TRY(read_port(self, json_array_get(list, i), i));
    }
    return HS_OK;
}

static double command_of(const hs_port *port, double variable) {
    const double value = (variable - port->offset) / port->scale;
    return port->may_be_unset && value < 0 ? NAN : value;
}

/* Until initialisation is over, the plant is in the steady state of the inputs as they stand. */
static hs_status settle(instance *self) {
    if (!self->stale) {
        return HS_OK;
    }
    for (size_t i = 0; i < self->ports.input_count; i++) {
        const hs_port *port = &self->ports.items[i];
        self->requests[i] = (hs_drive_request){port->source, command_of(port, self->values[i])};
    }
    hs_simulation *settled = NULL;
    HS_TRY(hs_simulation_create_driven(self->scenario,
                                       &(hs_drive_requests){self->ports.input_count, self->requests},
                                       &settled, &self->error));
    hs_simulation_free(self->simulation);
    self->simulation = settled;
    self->stale = false;
    return HS_OK;
}

static hs_status reset(instance *self) {
    for (size_t i = 0; i < self->ports.input_count; i++) {
        self->values[i] = self->ports.items[i].start;
    }
    self->stale = true;
    self->started = false;
    self->start_s = 0;
    return settle(self);
}

static hs_status load(instance *self, int type, const char *guid, const char *resources) {
    if (type != FMI2_CO_SIMULATION || resources == NULL) {
        return HS_REFUSE(&self->error,
                         "this FMU is for co-simulation, and needs the location of its resources");
    }
    const char *folder = folder_of(&self->arena, resources);
    const char *ports =
        folder != NULL ? hs_arena_format(&self->arena, "%s/" HS_FMU_PORTS_FILE, folder) : NULL;
    const char *scenario =
        ports != NULL ? hs_arena_format(&self->arena, "%s/" HS_FMU_SCENARIO_FILE, folder) : NULL;
    HS_TRY(scenario != NULL ? read_ports(self, ports, guid) : HS_OUT_OF_MEMORY(&self->error));
    HS_TRY(hs_scenario_load(scenario, &self->scenario, &self->error));
    HS_TRY(hs_scenario_set_open_ended(self->scenario, &self->error));
    return reset(self);
}

const char *fmi2GetTypesPlatform(void) {
    return "default";
}

const char *fmi2GetVersion(void) {
    return "2.0";
}

void *fmi2Instantiate(const char *name, int type, const char *guid, const char *resources,
                      const fmi2_callbacks *callbacks, int visible, int logging) {
    (void)visible, (void)logging;
    HS_USE_C_LOCALE();
    instance *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    self->callbacks = callbacks != NULL ? *callbacks : (fmi2_callbacks){0};
    self->name = hs_arena_text(&self->arena, name != NULL ? name : "");
    if (self->name == NULL || answer(self, load(self, type, guid, resources)) != FMI2_OK) {
        fmi2FreeInstance(self);
        return NULL;
    }
    return self;
}

void fmi2FreeInstance(void *unit) {
    instance *self = unit;
    if (self != NULL) {
        hs_simulation_free(self->simulation);
        hs_scenario_free(self->scenario);
        json_decref(self->listing);
        hs_arena_free(&self->arena);
        free(self);
    }
}

/* Errors and warnings are always logged, and nothing else is. */
fmi2_status fmi2SetDebugLogging(void *unit, int logging, size_t count, const char *const *categories) {
    (void)unit, (void)logging, (void)count, (void)categories;
    return FMI2_OK;
}

/* The tolerance is the scenario's `solver.tolerance`. */
fmi2_status fmi2SetupExperiment(void *unit, int has_tolerance, double tolerance, double start_s, int has_stop,
                                double stop_s) {
    (void)has_tolerance, (void)tolerance, (void)has_stop, (void)stop_s;
    ((instance *)unit)->start_s = start_s;
    return FMI2_OK;
}

fmi2_status fmi2EnterInitializationMode(void *unit) {
    (void)unit;
    return FMI2_OK;
}

/* Inputs that the plant cannot carry have no steady state to start from. */
static fmi2_status warn_of_design_faults(const instance *self) {
    HS_SCOPED(hs_notes_free) hs_notes faults = {0};
    hs_simulation_design_faults(self->simulation, &faults);
    for (size_t i = 0; self->callbacks.logger != NULL && i < faults.count; i++) {
        self->callbacks.logger(self->callbacks.environment, self->name, FMI2_WARNING, "logStatusWarning",
                               "%s", faults.lines[i]);
    }
    return faults.count > 0 ? FMI2_WARNING : FMI2_OK;
}

fmi2_status fmi2ExitInitializationMode(void *unit) {
    instance *self = unit;
    self->started = true;
    return settle(self) == HS_OK ? warn_of_design_faults(self) : answer(self, self->error.status);
}

fmi2_status fmi2Terminate(void *unit) {
    (void)unit;
    return FMI2_OK;
}

fmi2_status fmi2Reset(void *unit) {
    return answer(unit, reset(unit));
}

static bool is_mean(const instance *self, size_t reference) {
    const hs_port *port = &self->ports.items[reference];
    const hs_signal *signal = &hs_signals[self->signals[reference]];
    return reference >= self->ports.input_count && port->source[0] != '\0' && signal->reduction == HS_MEAN &&
           port->index < hs_simulation_model(self->simulation)->physical[signal->owner];
}

static hs_status get(instance *self, size_t reference, double *value) {
    if (reference >= self->ports.count) {
        return HS_REFUSE(&self->error, "no variable has the value reference %zu", reference);
    }
    const hs_port *port = &self->ports.items[reference];
    if (reference < self->ports.input_count || port->source[0] == '\0') {
        *value = reference < self->ports.input_count ? self->values[reference] : port->offset;
        return HS_OK;
    }
    HS_TRY(settle(self));
    const hs_signal_id signal = self->signals[reference];
    if (port->index >= hs_simulation_model(self->simulation)->physical[hs_signals[signal].owner]) {
        return HS_REFUSE(&self->error, "the scenario has no index %zu of %s", port->index, port->source);
    }
    const bool averaged = is_mean(self, reference) && hs_simulation_time_s(self->simulation) > 0;
    *value =
        (averaged ? self->values[reference] : hs_simulation_value(self->simulation, signal, port->index)) *
            port->scale +
        port->offset;
    return HS_OK;
}

fmi2_status fmi2GetReal(void *unit, const unsigned *references, size_t count, double *values) {
    hs_status status = HS_OK;
    for (size_t i = 0; status == HS_OK && i < count; i++) {
        status = get(unit, references[i], &values[i]);
    }
    return answer(unit, status);
}

static hs_status set(instance *self, size_t reference, double value) {
    if (reference >= self->ports.input_count || !isfinite(value)) {
        return HS_REFUSE(&self->error, "value reference %zu cannot be set to %g; inputs take finite values",
                         reference, value);
    }
    const double command = command_of(&self->ports.items[reference], value);
    HS_TRY(isnan(command) ? hs_simulation_release(self->simulation, reference, &self->error)
                          : hs_simulation_set(self->simulation, reference, command, &self->error));
    self->stale = self->stale || (!self->started && value != self->values[reference]);
    self->values[reference] = value;
    return HS_OK;
}

fmi2_status fmi2SetReal(void *unit, const unsigned *references, size_t count, const double *values) {
    hs_status status = HS_OK;
    for (size_t i = 0; status == HS_OK && i < count; i++) {
        status = set(unit, references[i], values[i]);
    }
    return answer(unit, status);
}

/* Samples of a power that swings would not add up to its energy. */
static hs_status advance_with_means(instance *self, double to_s) {
    const double from_s = hs_simulation_time_s(self->simulation);
    memset(self->integrals, 0, self->ports.count * sizeof *self->integrals);
    for (bool arrived = false; !arrived;) {
        const double before_s = hs_simulation_time_s(self->simulation);
        HS_TRY(hs_simulation_step_towards(self->simulation, to_s, 1, &arrived, &self->error));
        const double now_s = hs_simulation_time_s(self->simulation);
        for (size_t i = self->ports.input_count; now_s > before_s && i < self->ports.count; i++) {
            if (is_mean(self, i)) {
                self->integrals[i] +=
                    (now_s - before_s) *
                    hs_simulation_value(self->simulation, self->signals[i], self->ports.items[i].index);
                self->values[i] = self->integrals[i] / (now_s - from_s);
            }
        }
    }
    return HS_OK;
}

static hs_status advance(instance *self, double from_s, double to_s) {
    static const double ROUNDING_S = 1e-4;
    const double now_s = hs_simulation_time_s(self->simulation);
    if (!self->started || !(fabs(from_s - now_s) <= ROUNDING_S) || !(to_s >= from_s)) {
        return HS_REFUSE(
            &self->error,
            "a step comes after initialisation, and goes forwards from where the last ended, at %g s",
            self->start_s + now_s);
    }
    HS_TRY(advance_with_means(self, to_s));
    return hs_simulation_time_s(self->simulation) < to_s - ROUNDING_S
               ? HS_FAIL(&self->error, "this scenario cannot run for longer")
               : HS_OK;
}

fmi2_status fmi2DoStep(void *unit, double now_s, double step_s, int never_back) {
    (void)never_back;
    instance *self = unit;
    return answer(self, advance(self, now_s - self->start_s, now_s - self->start_s + step_s));
}

fmi2_status fmi2GetRealStatus(void *unit, int kind, double *value) {
    const instance *self = unit;
    *value = self->start_s + hs_simulation_time_s(self->simulation);
    return kind == FMI2_LAST_SUCCESSFUL_TIME ? FMI2_OK : FMI2_DISCARD;
}

static size_t snapshot_offset(const instance *self) {
    return sizeof(saved_state) + self->ports.count * sizeof *self->values;
}

static hs_status save(instance *self, void **state) {
    void *snapshot = NULL;
    size_t size = 0;
    HS_TRY(settle(self));
    HS_TRY(hs_simulation_save(self->simulation, &snapshot, &size, &self->error));
    saved_state *saved = realloc(*state, snapshot_offset(self) + size);
    if (saved != NULL) {
        *saved = (saved_state){snapshot_offset(self) + size, self->started, self->start_s};
        memcpy(saved + 1, self->values, self->ports.count * sizeof *self->values);
        memcpy((char *)saved + snapshot_offset(self), snapshot, size);
        *state = saved;
    }
    free(snapshot);
    return saved != NULL ? HS_OK : HS_OUT_OF_MEMORY(&self->error);
}

fmi2_status fmi2GetFMUstate(void *unit, void **state) {
    return answer(unit, save(unit, state));
}

static hs_status restore(instance *self, const saved_state *saved) {
    HS_TRY(hs_simulation_restore(self->simulation, (const char *)saved + snapshot_offset(self),
                                 saved->size - snapshot_offset(self), &self->error));
    memcpy(self->values, saved + 1, self->ports.count * sizeof *self->values);
    self->started = saved->started != 0;
    self->start_s = saved->start_s;
    self->stale = false;
    return HS_OK;
}

fmi2_status fmi2SetFMUstate(void *unit, void *state) {
    return answer(unit, restore(unit, state));
}

fmi2_status fmi2FreeFMUstate(void *unit, void **state) {
    (void)unit;
    free(*state);
    *state = NULL;
    return FMI2_OK;
}

fmi2_status fmi2SerializedFMUstateSize(void *unit, void *state, size_t *size) {
    (void)unit;
    *size = ((const saved_state *)state)->size;
    return FMI2_OK;
}

fmi2_status fmi2SerializeFMUstate(void *unit, void *state, char *bytes, size_t size) {
    const saved_state *saved = state;
    if (size < saved->size) {
        return refuse(unit, "there is too little room for the state");
    }
    memcpy(bytes, saved, saved->size);
    return FMI2_OK;
}

fmi2_status fmi2DeSerializeFMUstate(void *unit, const char *bytes, size_t size, void **state) {
    instance *self = unit;
    saved_state head = {0};
    memcpy(&head, bytes, hs_min_size(size, sizeof head));
    if (head.size < snapshot_offset(self) || head.size > size) {
        return refuse(self, "this is not a state of this FMU, or it is cut short");
    }
    *state = malloc(head.size);
    if (*state == NULL) {
        return answer(self, HS_OUT_OF_MEMORY(&self->error));
    }
    memcpy(*state, bytes, head.size);
    return FMI2_OK;
}

#define DEFINE_TYPE(name)                                                                                    \
    fmi2_status name(void *unit, const unsigned *references, size_t count, const void *values) {             \
        (void)references, (void)values;                                                                      \
        return count == 0 ? FMI2_OK : refuse(unit, "all the variables of this FMU are real");                \
    }
HS_FMI2_OTHER_TYPES(DEFINE_TYPE)

#define DEFINE_STATUS(name)                                                                                  \
    fmi2_status name(void *unit, int kind, const void *value) {                                              \
        (void)unit, (void)kind, (void)value;                                                                 \
        return FMI2_DISCARD;                                                                                 \
    }
HS_FMI2_OTHER_STATUSES(DEFINE_STATUS)

fmi2_status fmi2CancelStep(void *unit) {
    return refuse(unit, "no step of this FMU is ever pending");
}

fmi2_status fmi2GetDirectionalDerivative(void *unit, const unsigned *unknowns, size_t unknown_count,
                                         const unsigned *knowns, size_t known_count, const double *seeds,
                                         const double *slopes) {
    (void)unknowns, (void)unknown_count, (void)knowns, (void)known_count, (void)seeds, (void)slopes;
    return refuse(unit, "this FMU gives no derivatives");
}

fmi2_status fmi2SetRealInputDerivatives(void *unit, const unsigned *references, size_t count,
                                        const int *orders, const double *values) {
    (void)references, (void)count, (void)orders, (void)values;
    return refuse(unit, "this FMU holds its inputs through a step");
}

fmi2_status fmi2GetRealOutputDerivatives(void *unit, const unsigned *references, size_t count,
                                         const int *orders, const double *values) {
    (void)references, (void)count, (void)orders, (void)values;
    return refuse(unit, "this FMU gives no derivatives");
}
