/* The stages of compiling, in the order they run. */
#ifndef HS_MODEL_COMPILE_H
#define HS_MODEL_COMPILE_H

#include "model/model.h"

typedef struct {
    hs_model *model;
    hs_group *root;
    const hs_file_source *files;
    hs_error *error;
    const hs_drive_requests *drives;
} hs_compiler;

hs_status hs_compile_site(hs_compiler *compiler);
hs_status hs_compile_sources(hs_compiler *compiler);
hs_status hs_compile_racks(hs_compiler *compiler);
hs_status hs_compile_names(hs_compiler *compiler);
hs_status hs_compile_loads(hs_compiler *compiler);
hs_status hs_compile_loops(hs_compiler *compiler);
hs_status hs_compile_plant_units(hs_compiler *compiler);
hs_status hs_compile_cdus(hs_compiler *compiler);
hs_status hs_compile_jobs(hs_compiler *compiler);
hs_status hs_compile_events(hs_compiler *compiler);
hs_status hs_compile_rules(hs_compiler *compiler);
hs_status hs_compile_caps(hs_compiler *compiler);
hs_status hs_compile_drives(hs_compiler *compiler);
hs_status hs_compile_classes(hs_compiler *compiler);
hs_status hs_compile_claims(hs_compiler *compiler);
hs_status hs_compile_own_inputs(hs_compiler *compiler);
hs_status hs_compile_pod_units(hs_compiler *compiler);
hs_status hs_compile_controllers(hs_compiler *compiler);
hs_status hs_compile_doubts(hs_compiler *compiler);

/* Parts of those stages. */
hs_status hs_compile_map_counts(const hs_compiler *compiler, hs_pod_kind *pod);
hs_status hs_compile_job_log(const hs_compiler *compiler, hs_job_design *design);
hs_status hs_compile_gpu(const hs_compiler *compiler, hs_pod_kind *pod);
hs_status hs_compile_chillers(hs_compiler *compiler, hs_loop *loop);
hs_status hs_compile_stages(const hs_compiler *compiler, size_t loop);
hs_status hs_compile_tanks(hs_compiler *compiler, hs_loop *loop);

/* Sets `pointer` to zeroed room in the Model, or returns from the calling stage. */
#define HS_ALLOCATE(compiler, pointer, count)                                                                \
    do {                                                                                                     \
        (pointer) = hs_arena_take(&(compiler)->model->arena, count, sizeof(__typeof__(*(pointer))));         \
        if ((pointer) == NULL) {                                                                             \
            return HS_OUT_OF_MEMORY((compiler)->error);                                                      \
        }                                                                                                    \
    } while (0)

/* The values of the first group under `key`; NULL if there is none. */
void *hs_child_values(const hs_group *parent, const char *key);

hs_input hs_input_of(const hs_model *model, const double *field);

/* The same for a setting that a user has named. A refusal does not say where. */
hs_status hs_compile_find_input(const hs_compiler *compiler, hs_setting setting, hs_input *input);

/* Puts the place of the group's `key` in front of the compiler's error. */
hs_status hs_compile_blame(const hs_compiler *compiler, const hs_group *group, const char *key);

/* The index of the loop or plant that the group's `key` names; HS_NONE if `name` is NULL. */
hs_status hs_compile_find_loop(const hs_compiler *compiler, const hs_group *group, const char *key,
                               const char *among, const char *name, size_t *index);

hs_status hs_compile_coolant(const hs_compiler *compiler, const hs_group *group, const char *name,
                             double mean_C, hs_coolant *coolant);

/* Sizes the pumps, where they have no curve, for a flow from the whole set against a pressure. */
hs_status hs_compile_pumps(const hs_compiler *compiler, hs_group *group, double flow_m3_s, double rise_Pa,
                           hs_pump_set *design);

hs_pipe_design hs_pipe_design_for(const hs_coolant *coolant, double volume_m3, double mixed_share);

hs_status hs_compile_open(const hs_compiler *compiler, hs_group *group, const char *key,
                          hs_file_request request, const hs_data_file **file);

hs_status hs_compile_add_row(const hs_compiler *compiler, hs_job_design *design, const hs_job_row *row);

#endif
