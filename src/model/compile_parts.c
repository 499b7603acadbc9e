/* What several stages of compiling need. */
#include <string.h>

#include "base/numeric.h"
#include "model/compile.h"

static const double SIZED_SPEED = 0.9;
static const double RUN_OUT = 1.5;         /* assumed, of the flow at a single rated point */
static const double NOTABLE_MISFIT = 0.05; /* of a pump's pressure at no flow */

void *hs_child_values(const hs_group *parent, const char *key) {
    const hs_group *child = hs_group_child(parent, key);
    return child != NULL ? child->values : NULL;
}

hs_input hs_input_of(const hs_model *model, const double *field) {
    for (hs_input i = 0; i < model->input_count; i++) {
        if ((const char *)model->inputs[i].group->values + model->inputs[i].parameter->offset ==
            (const char *)field) {
            return i;
        }
    }
    return HS_NONE;
}

hs_status hs_compile_find_input(const hs_compiler *compiler, hs_setting setting, hs_input *input) {
    const hs_model *model = compiler->model;
    if (!setting.parameter->live) {
        return HS_REFUSE(
            compiler->error,
            "%s is fixed before the run starts; the reference marks the settings that may change",
            hs_setting_path(setting).text);
    }
    if (model->site.weather != NULL && setting.group->values == model->site.spec) {
        return HS_REFUSE(compiler->error, "the outdoor air comes from the weather file");
    }
    *input =
        hs_input_of(model, (const double *)((const char *)setting.group->values + setting.parameter->offset));
    return HS_OK;
}

hs_status hs_compile_blame(const hs_compiler *compiler, const hs_group *group, const char *key) {
    return hs_error_prefix(compiler->error, "%s: ", hs_group_where(group, key).text) == HS_FAILED
               ? HS_FAILED
               : HS_BAD_INPUT;
}

hs_status hs_compile_find_loop(const hs_compiler *compiler, const hs_group *group, const char *key,
                               const char *among, const char *name, size_t *index) {
    *index = HS_NONE;
    if (name == NULL) {
        return HS_OK;
    }
    size_t place = strcmp(among, "plants") == 0 ? hs_group_count(compiler->root, "loops") : 0;
    HS_EACH_CHILD (loop, compiler->root, among) {
        if (strcmp(loop->name, name) == 0) {
            *index = place;
            return HS_OK;
        }
        place++;
    }
    (void)hs_refuse_unknown_member(compiler->root, among, name, compiler->error);
    return hs_compile_blame(compiler, group, key);
}

static hs_status read_own_coolant(const hs_compiler *compiler, const hs_group *group, hs_fluid *fluid) {
    const hs_coolant_spec *spec = group->values;
    if (hs_fluid_tabulate(spec->table.cells, spec->table.count, fluid, compiler->error) != HS_OK) {
        return hs_compile_blame(compiler, group, "table");
    }
    fluid->freezing_C = spec->freezing_C;
    fluid->boiling_C = spec->boiling_C;
    return HS_OK;
}

hs_status hs_compile_coolant(const hs_compiler *compiler, const hs_group *group, const char *name,
                             double mean_C, hs_coolant *coolant) {
    const hs_group *own = hs_group_named(compiler->root, "coolants", name);
    if (own != NULL) {
        HS_TRY(read_own_coolant(compiler, own, &coolant->fluid));
    } else if (hs_fluid_find(name, &coolant->fluid, compiler->error) != HS_OK) {
        return hs_compile_blame(compiler, group, "coolant");
    }
    const hs_fluid_properties properties = hs_fluid_at(&coolant->fluid, mean_C);
    coolant->mean_C = mean_C;
    coolant->heat_J_m3_K = properties.density_kg_m3 * properties.specific_heat_J_kg_K;
    coolant->viscosity_Pa_s = properties.viscosity_Pa_s;
    return HS_OK;
}

static void warn_of_misfit(const hs_compiler *compiler, const hs_group *group, const hs_pump_curve *curve) {
    const hs_rows *points = &((const hs_pump_spec *)group->values)->curve;
    double worst_Pa = 0;
    double worst_m3_s = 0;
    for (const double *point = points->cells; point < points->cells + 2 * points->count; point += 2) {
        const double misfit_Pa = fabs(hs_pump_rise_Pa(curve, 1, point[0]) - point[1]);
        worst_m3_s = misfit_Pa > worst_Pa ? point[0] : worst_m3_s;
        worst_Pa = hs_max(worst_Pa, misfit_Pa);
    }
    if (worst_Pa > NOTABLE_MISFIT * curve->shut_off_Pa) {
        hs_notes_add(
            &compiler->model->warnings,
            "%s: the fitted parabola misses the point at %s by %s; give only the points near the duty",
            hs_group_where(group, "curve").text, hs_show(HS_FLOW, worst_m3_s, HS_UNITS_SI).text,
            hs_show(HS_PRESSURE, worst_Pa, HS_UNITS_SI).text);
    }
}

static double run_out_m3_s(const hs_rows *points, double rated_m3_s) {
    double most_m3_s = 0;
    for (size_t i = 0; i < points->count; i++) {
        most_m3_s = hs_max(most_m3_s, points->cells[2 * i]);
    }
    return points->count > 1 ? most_m3_s : RUN_OUT * rated_m3_s;
}

hs_status hs_compile_pumps(const hs_compiler *compiler, hs_group *group, double flow_m3_s, double rise_Pa,
                           hs_pump_set *design) {
    hs_pump_spec *spec = group->values;
    double rated_m3_s = flow_m3_s / (double)spec->duty / SIZED_SPEED;
    if (spec->curve.count == 0) {
        rated_m3_s = hs_group_settle(group, &spec->rated_flow_m3_s, rated_m3_s);
        design->curve = hs_pump_curve_through(
            rated_m3_s, hs_group_settle(group, &spec->rated_head_Pa, rise_Pa / hs_square(SIZED_SPEED)));
    } else if (hs_pump_curve_fit(spec->curve.cells, spec->curve.count, &design->curve)) {
        rated_m3_s = hs_pump_flow_m3_s(&design->curve, 1, 0.75 * design->curve.shut_off_Pa);
        warn_of_misfit(compiler, group, &design->curve);
    } else {
        return HS_REFUSE_AT(compiler->error, group, "curve",
                            "a curve takes up to 64 points, whose pressure falls as their flow grows");
    }
    design->spec = spec;
    design->count = spec->duty + spec->standby;
    design->run_out_m3_s = run_out_m3_s(&spec->curve, rated_m3_s);
    design->rated_W = rated_m3_s * hs_pump_rise_Pa(&design->curve, 1, rated_m3_s) / spec->efficiency;
    design->speed = hs_input_of(compiler->model, &spec->speed);
    design->flow_share = hs_input_of(compiler->model, &spec->flow_share);
    return HS_OK;
}

hs_pipe_design hs_pipe_design_for(const hs_coolant *coolant, double volume_m3, double mixed_share) {
    const double side_J_K = coolant->heat_J_m3_K * volume_m3 / 2;
    return (hs_pipe_design){side_J_K * mixed_share, side_J_K * (1 - mixed_share) / HS_PIPE_PARCELS};
}

hs_status hs_compile_open(const hs_compiler *compiler, hs_group *group, const char *key,
                          hs_file_request request, const hs_data_file **file) {
    hs_model *model = compiler->model;
    request.name = (hs_setting){group, hs_section_parameter(group->section, key)};
    if (compiler->files->open(compiler->files->context, &request, file, &model->warnings, compiler->error) !=
        HS_OK) {
        return hs_compile_blame(compiler, group, key);
    }
    model->files[model->file_count++] = *file;
    return HS_OK;
}

hs_status hs_compile_add_row(const hs_compiler *compiler, hs_job_design *design, const hs_job_row *row) {
    hs_model *model = compiler->model;
    if (model->row_count == HS_MOST_JOBS) {
        return HS_REFUSE_AT(
            compiler->error, design->group, NULL,
            "a run may meet up to %d jobs; shorten it, and choose a part of the log with `log_start`",
            HS_MOST_JOBS);
    }
    model->rows = hs_arena_extend(&model->arena, model->rows, model->row_count, sizeof *row);
    if (model->rows == NULL) {
        return HS_OUT_OF_MEMORY(compiler->error);
    }
    design->rows.first = design->rows.count++ == 0 ? model->row_count : design->rows.first;
    model->rows[model->row_count++] = *row;
    return HS_OK;
}
