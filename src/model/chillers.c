/* Compiling a loop's chillers. */
#include "base/numeric.h"
#include "base/random.h"
#include "model/compile.h"
#include "model/wiring.h"
#include "physics/chiller.h"

static hs_status check_curves(const hs_compiler *compiler, const hs_group *group) {
    const hs_chiller_spec *spec = group->values;
    const struct {
        const char *key;
        const hs_rows *rows;
        size_t count;
    } parts[] = {{"capacity_curve", &spec->capacity_curve, 6},
                 {"power_curve", &spec->power_curve, 6},
                 {"part_load_curve", &spec->part_load_curve, 3},
                 {"curve_supply_range", &spec->curve_supply_range, 2},
                 {"curve_condenser_range", &spec->curve_condenser_range, 2}};
    const bool by_curves = spec->capacity_curve.count + spec->power_curve.count > 0;
    for (size_t i = 0; i < HS_COUNT_OF(parts); i++) {
        const hs_rows *rows = parts[i].rows;
        if ((by_curves || rows->count > 0) && rows->count != parts[i].count) {
            return HS_REFUSE_AT(compiler->error, group, parts[i].key, "this needs %zu values and has %zu",
                                parts[i].count, rows->count);
        }
        if (rows->count == 2 && rows->cells[0] > rows->cells[1]) {
            return HS_REFUSE_AT(compiler->error, group, parts[i].key, "give the lower temperature first");
        }
    }
    return HS_OK;
}

static size_t rows_at(const hs_rows *table, double leaving_C, double condenser_C) {
    size_t count = 0;
    for (const double *row = table->cells; row < table->cells + 3 * table->count; row += 3) {
        count += row[0] == leaving_C && row[1] == condenser_C;
    }
    return count;
}

static hs_status check_table(const hs_compiler *compiler, const hs_group *group) {
    const hs_chiller_spec *spec = group->values;
    const hs_rows *table = &spec->capacity_table;
    if (table->count > HS_MOST_CAPACITY_ROWS || (table->count > 0 && spec->capacity_curve.count > 0)) {
        return HS_REFUSE_AT(compiler->error, group, "capacity_table",
                            "give up to %d rows here, or else a `capacity_curve`", HS_MOST_CAPACITY_ROWS);
    }
    for (size_t i = 0; i < table->count * table->count; i++) {
        const double *row = table->cells + 3 * (i / table->count);
        const double condenser_C = table->cells[3 * (i % table->count) + 1];
        const size_t count = rows_at(table, row[0], condenser_C);
        if (count != 1 || row[2] <= 0) {
            return HS_REFUSE_AT(compiler->error, group, "capacity_table",
                                "each pairing of its temperatures needs one capacity above zero, and water "
                                "at %g C with a condenser at %g C has %zu",
                                row[0], count != 1 ? condenser_C : row[1], count != 1 ? count : 0);
        }
    }
    return HS_OK;
}

static hs_status check_condenser(const hs_compiler *compiler, const hs_loop *loop, const hs_group *group) {
    const bool by_water = ((const hs_chiller_spec *)group->values)->condenser == HS_WATER_COOLED;
    return by_water && (loop->is_plant || hs_group_child(group, "free_cooling") != NULL)
               ? HS_REFUSE_AT(compiler->error, group, "condenser", "a chiller %s is air-cooled",
                              loop->is_plant ? "in a shared plant" : "with `free_cooling` coils")
               : HS_OK;
}

/* The defaults are the Carrier 30XA400 and the Trane CVHF of the EnergyPlus data sets. */
static void settle_rating(hs_group *group, double capacity_W) {
    hs_chiller_spec *spec = group->values;
    const bool air = spec->condenser == HS_AIR_COOLED;
    hs_group_settle(group, &spec->cop, air ? 3.0 : 6.33);
    hs_group_settle(group, &spec->rated_supply_C, air ? 6.67 : 5.56);
    hs_group_settle(group, &spec->rated_condenser_C, air ? 35 : 29.44);
    hs_group_settle(group, &spec->capacity_W,
                    spec->capacity_table.count > 0
                        ? hs_max(hs_chiller_table_W(&spec->capacity_table, spec->rated_supply_C,
                                                    spec->rated_condenser_C, &(bool){0}),
                                 1)
                        : capacity_W);
    hs_group_settle(group, &spec->condenser_limit_C, hs_max(air ? 52 : 45, spec->rated_condenser_C + 5));
}

/* Until enough chillers for the design load have restarted, one after another, and ramped up. */
static double restart_s(const hs_model *model, const hs_loop *loop) {
    double slowest_s = NAN;
    double capacity_W = 0;
    double queue_s = 0;
    HS_EACH_CHILD (group, loop->group, "chiller") {
        const hs_chiller_spec *spec = group->values;
        for (size_t i = 0; i < spec->count && capacity_W < loop->spec->design_load_W; i++) {
            const hs_wiring wiring = hs_wiring_of(model, group, i);
            const hs_power_spec *generator = model->sources[model->sources[wiring.source].root].spec;
            const double outage_s =
                model->electrical.generator_start_s + (double)wiring.later_steps * generator->load_step_s;
            const bool rapid = !isnan(spec->rapid_restart_s) && outage_s <= spec->rapid_within_s;
            queue_s += capacity_W > 0 ? spec->stagger_s : 0;
            slowest_s = fmax(slowest_s, outage_s + (rapid ? spec->rapid_restart_s : spec->restart_s) +
                                            queue_s + spec->ramp_s);
            capacity_W += spec->capacity_W;
        }
    }
    return slowest_s;
}

hs_status hs_compile_chillers(hs_compiler *compiler, hs_loop *loop) {
    hs_model *model = compiler->model;
    loop->first_chiller = model->chiller_count;
    loop->chiller_key = hs_key_text(hs_key(model->scenario->seed, 'h'), loop->group->name);
    HS_EACH_CHILD (group, loop->group, "chiller") {
        loop->chiller_count += ((const hs_chiller_spec *)group->values)->count;
    }
    if (loop->chiller_count > HS_MOST_CHILLERS) {
        return HS_REFUSE_AT(compiler->error, loop->group, NULL, "a loop may have up to %d chillers",
                            HS_MOST_CHILLERS);
    }
    HS_EACH_CHILD (group, loop->group, "chiller") {
        const hs_chiller_spec *spec = group->values;
        HS_TRY(check_curves(compiler, group));
        HS_TRY(check_table(compiler, group));
        HS_TRY(check_condenser(compiler, loop, group));
        settle_rating(group, 1.1 * loop->spec->design_load_W / (double)loop->chiller_count);
        for (size_t i = 0; i < spec->count; i++) {
            model->chiller_recirculation[model->chiller_count] = hs_input_of(model, &spec->recirculation_K);
            model->chillers[model->chiller_count++] = spec;
        }
    }
    loop->restart_s = restart_s(model, loop);
    if (loop->chiller_count > 0) {
        hs_group *group = hs_group_child(loop->group, "staging");
        hs_staging_spec *staging = group->values;
        loop->staging = staging;
        if (hs_group_settle(group, &staging->down, hs_max(staging->up - 0.1, 0.05)) >= staging->up) {
            return HS_REFUSE_AT(compiler->error, group, "down",
                                "this must be under `up`, or a chiller would be shed as soon as it is added");
        }
    }
    return HS_OK;
}
