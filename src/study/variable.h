/* A setting that a study varies. */
#ifndef HS_STUDY_VARIABLE_H
#define HS_STUDY_VARIABLE_H

#include "study/edit.h"

/* A number in SI, or else text as typed. With neither, the scenario's own value stands. */
typedef struct {
    double number;
    const char *text;
} hs_value;

typedef struct {
    const char *path;
    hs_origin origin;              /* of the request to vary it */
    const hs_parameter *parameter; /* for an event's `value`, that of its target */
    const char *identity;          /* the same for every spelling of the path */
    hs_value given;                /* what the scenario has */
} hs_variable;

/* `spec` is a compiled one, so that automatic values are known. All text is copied to the arena. */
hs_status hs_variable_find(const hs_spec *spec, const char *path, hs_origin origin, hs_arena *arena,
                           hs_variable *variable, hs_error *error);

static inline bool hs_variable_is_count(const hs_variable *variable) {
    return variable->parameter->type == HS_TYPE_COUNT;
}

static inline bool hs_variable_is_numeric(const hs_variable *variable) {
    return variable->parameter->type == HS_TYPE_NUMBER || hs_variable_is_count(variable);
}

/* Puts "file:line: path: " before the message. */
hs_status hs_variable_blame(const hs_variable *variable, hs_error *error);

hs_status hs_variable_set(const hs_variable *variable, hs_value value, hs_scenario *scenario,
                          hs_error *error);

#endif
