#include "engine/power/loads.h"

#include "base/numeric.h"
#include "engine/bank.h"
#include "engine/gpu/queue.h"
#include "engine/plant/rejection.h"
#include "engine/pod/circuit.h"

static const double SLOWEST_ROOM_FANS = 0.3;

double hs_it_power_W(const hs_engine *engine) {
    return engine->step.site->used_W[HS_USE_GPUS] + engine->step.site->used_W[HS_USE_OTHER_IT];
}

double hs_facility_power_W(const hs_engine *engine) {
    double sum_W = 0;
    for (hs_end_use use = 0; use < HS_END_USES; use++) {
        sum_W += engine->step.site->used_W[use];
    }
    return sum_W;
}

/* Of what the running pumps of a circuit or loop draw between them. */
static double pump_share(const hs_engine *engine, size_t first, size_t count, size_t own) {
    double running = 0;
    for (size_t i = first; i < first + count; i++) {
        running += engine->state.pumps[i].running;
    }
    return engine->state.pumps[own].running ? 1 / running : 0;
}

/* Likewise, of a bank's fans. */
static double bank_share(const hs_engine *engine, hs_equipment_range units, size_t own) {
    return own - units.first < units.count && engine->state.units[own].running
               ? 1 / (hs_bank_running_share(engine, units) * (double)units.count)
               : 0;
}

static double cdu_fans_W(const hs_engine *engine, const hs_circuit *circuit) {
    double sum_W = 0;
    for (size_t i = 0; i < circuit->kind->cdu_count; i++) {
        const hs_cdu_step *cdu = &engine->step.cdus[circuit->first_cdu + i];
        sum_W += cdu->cold_W_K > 0 ? circuit->kind->cdu[i]->spec->fan_power_W * pow(cdu->mean_opening, 3) : 0;
    }
    return sum_W;
}

/* The fans of a liquid-to-air CDU are wired with its pumps. */
static double cdu_pump_power_W(const hs_engine *engine, size_t unit) {
    const hs_cdu *cdu = &engine->model->cdus[engine->model->units[unit].index];
    const hs_circuit *circuit = &engine->model->circuits[cdu->circuit];
    const double all_W = engine->step.circuits[cdu->circuit].flow.pump_W +
                         (circuit->kind->to_air ? cdu_fans_W(engine, circuit) : 0);
    return circuit->count * all_W *
           pump_share(engine, circuit->first_pump, circuit->kind->pump_count,
                      cdu->pumps.first + unit - cdu->pumps.first_unit);
}

static double rack_power_W(const hs_engine *engine, size_t index) {
    const hs_rack_class *rack = &engine->model->racks[index];
    double power_W = engine->step.racks[index].other_liquid_W + engine->step.racks[index].air_W;
    for (size_t b = rack->first_batch; b < rack->first_batch + rack->batch_count; b++) {
        power_W += engine->step.batches[b].power_W;
    }
    return engine->model->circuits[rack->circuit].count * rack->count * power_W;
}

/* Running chillers share the load, and so about the power, by their capacity. */
static double compressor_power_W(const hs_engine *engine, const hs_equipment *row) {
    const hs_loop *loop = &engine->model->loops[row->owner];
    const hs_loop_step *step = &engine->step.loops[row->owner];
    double running_W = 0;
    for (size_t i = loop->first_chiller; i < loop->first_chiller + loop->chiller_count; i++) {
        running_W += engine->state.chillers[i].running ? engine->model->chillers[i]->capacity_W : 0;
    }
    return engine->state.chillers[row->index].running
               ? (step->cooling.chiller_power_W + step->primary_pump_W) *
                     engine->model->chillers[row->index]->capacity_W / running_W
               : 0;
}

/* A packaged chiller is a unit of two stages: its coil's and its own. */
static double stage_unit_power_W(const hs_engine *engine, size_t unit) {
    const hs_equipment *row = &engine->model->units[unit];
    const hs_loop *loop = &engine->model->loops[row->owner];
    double power_W = row->kind == HS_AT_CHILLER ? compressor_power_W(engine, row) : 0;
    for (size_t i = loop->first_stage; i < loop->first_stage + loop->stage_count; i++) {
        power_W += engine->step.stages[i].power_W * bank_share(engine, engine->model->stages[i].units, unit);
    }
    return power_W;
}

double hs_unit_power_W(const hs_engine *engine, size_t unit) {
    const hs_model *model = engine->model;
    const hs_equipment *row = &model->units[unit];
    switch (row->kind) {
    case HS_AT_CDU_PUMP:
        return cdu_pump_power_W(engine, unit);
    case HS_AT_RACK:
        return rack_power_W(engine, row->index);
    case HS_AT_AIR_HANDLER:
        return engine->step.site->room.fans_W * bank_share(engine, model->room.handler_units, unit);
    case HS_AT_LOOP:
        return model->loops[row->owner].is_plant ? 0 : hs_input_value(engine, model->loops[row->owner].load);
    case HS_AT_LOOP_PUMP: {
        const hs_pump_set *pumps = &model->loops[row->owner].pumps;
        return engine->step.loops[row->owner].flow.pump_W *
               pump_share(engine, pumps->first, pumps->count, pumps->first + unit - pumps->first_unit);
    }
    default:
        return hs_describe(row->kind)->role != HS_NO_STAGE ? stage_unit_power_W(engine, unit) : 0;
    }
}

static void gather_loop(hs_engine *engine, size_t index) {
    const hs_loop *loop = &engine->model->loops[index];
    hs_loop_step *step = &engine->step.loops[index];
    double *used_W = engine->step.site->used_W;
    step->primary_W_K = 0;
    step->primary_pump_W = 0;
    for (size_t i = loop->first_chiller;
         loop->spec->pumping == HS_PRIMARY_SECONDARY && i < loop->first_chiller + loop->chiller_count; i++) {
        const double capacity_rate_W_K = engine->state.chillers[i].running *
                                         engine->model->chillers[i]->capacity_W / loop->spec->delta_t_K;
        step->primary_W_K += capacity_rate_W_K;
        step->primary_pump_W += capacity_rate_W_K / loop->coolant.heat_J_m3_K *
                                engine->model->chillers[i]->primary_head_Pa / HS_PRIMARY_PUMP_EFFICIENCY;
    }
    const double it_W =
        !loop->is_plant && engine->state.powered[loop->unit] ? hs_input_value(engine, loop->load) : 0;
    step->fixed_heat_W =
        it_W + hs_input_value(engine, loop->other_load) + step->flow.pump_W + step->primary_pump_W;
    used_W[HS_USE_OTHER_IT] += it_W;
    used_W[HS_USE_FIXED] += hs_input_value(engine, loop->other_load);
    used_W[HS_USE_LOOP_PUMPS] += step->flow.pump_W + step->primary_pump_W;
    engine->step.site->heat_in_W += step->fixed_heat_W;
}

/* Heat in the air goes to the room if that is simulated, else to the loop named for it, else nowhere. What
   cold coolant takes from a room of fixed temperature is not the loop's to give. */
static void send_to_air(hs_engine *engine, size_t loop, double heat_W) {
    hs_site_step *site = engine->step.site;
    if (engine->model->room.simulated) {
        site->room.heat_W += heat_W;
    } else {
        *(loop != HS_NONE && heat_W > 0 ? &engine->step.loops[loop].fixed_heat_W : &site->unrouted_W) +=
            heat_W;
    }
}

/* Also solves a pod that no loop cools, since its sink is known already. */
static void gather_circuit(hs_engine *engine, size_t index) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_pod_kind *pod = circuit->kind;
    const hs_circuit_step *step = &engine->step.circuits[index];
    hs_site_step *site = engine->step.site;
    double fans_W = 0;
    double air_W = step->air_W;
    if (pod->to_air) {
        air_W += hs_circuit_solve(engine, index, engine->state.site->room.air_C);
        fans_W = cdu_fans_W(engine, circuit);
    } else if (pod->loop == HS_NONE) {
        site->unrouted_W +=
            circuit->count *
            hs_circuit_solve(engine, index, hs_pod_input_value(engine, circuit, pod->facility_supply));
    }
    send_to_air(engine, pod->air_loop, circuit->count * (air_W + fans_W));
    site->used_W[HS_USE_GPUS] += circuit->count * step->gpu_W;
    site->used_W[HS_USE_OTHER_IT] += circuit->count * (step->other_liquid_W + step->air_W);
    site->used_W[HS_USE_CDU_PUMPS] += circuit->count * step->flow.pump_W;
    site->used_W[HS_USE_ROOM_FANS] += circuit->count * fans_W;
    site->heat_in_W +=
        circuit->count * (step->gpu_W + step->other_liquid_W + step->air_W + step->flow.pump_W + fans_W);
}

static void gather_losses(hs_engine *engine) {
    const hs_electrical *electrical = &engine->model->electrical;

    hs_site_step *site = engine->step.site;
    const double it_W = hs_it_power_W(engine);
    double ups_on = 0;
    double ups_count = 0;
    for (size_t i = 0; i < engine->model->source_count; i++) {
        ups_on += engine->model->sources[i].used && engine->state.sources[i].live[HS_FEED_UPS];
        ups_count += engine->model->sources[i].used;
    }
    const double idle_W = hs_ratio(ups_on, ups_count, 1) * electrical->spec->ups_no_load_loss *
                          electrical->spec->ups_capacity_W * electrical->spec->ups_redundancy;
    site->used_W[HS_USE_UPS] = it_W * (1 / hs_input_value(engine, electrical->ups_efficiency) - 1) + idle_W;
    site->used_W[HS_USE_DISTRIBUTION] = it_W * hs_input_value(engine, electrical->distribution_loss);
    site->used_W[HS_USE_FIXED] +=
        engine->state.powered[engine->model->room.unit] * hs_input_value(engine, electrical->fixed_load);
    const double loss_W = site->used_W[HS_USE_UPS] + site->used_W[HS_USE_DISTRIBUTION];
    site->heat_in_W += loss_W;
    if (electrical->loss_loop != HS_NONE) {
        engine->step.loops[electrical->loss_loop].fixed_heat_W += loss_W;
    } else {
        send_to_air(engine, HS_NONE, loss_W);
    }
}

static void gather_room(hs_engine *engine) {
    const hs_room *room = &engine->model->room;
    hs_site_step *site = engine->step.site;
    const double load = hs_max(site->room.heat_W, 0) / room->load_W;
    site->room.rise_K = load * room->spec->air_rise_K;
    if (room->handlers != NULL) {
        const double running = hs_bank_running_share(engine, room->handler_units);
        const double speed = hs_clamp(hs_ratio(load, running, 1), SLOWEST_ROOM_FANS, 1);
        const double fans_W =
            running * (double)room->handlers->count * room->handlers->fan_power_W * speed * speed * speed;
        site->room.fans_W = fans_W;
        site->room.heat_W += fans_W;
        site->used_W[HS_USE_ROOM_FANS] += fans_W;
        site->heat_in_W += fans_W;
    }
}

void hs_loads_gather(hs_engine *engine) {
    const hs_model *model = engine->model;
    hs_site_step *site = engine->step.site;
    for (hs_end_use use = 0; use < HS_END_USES; use++) {
        site->used_W[use] = 0;
    }
    site->heat_in_W = 0;
    site->unrouted_W = 0;
    site->room.heat_W = 0;
    for (size_t i = 0; i < model->loop_count; i++) {
        gather_loop(engine, i);
    }
    for (size_t i = 0; i < model->circuit_count; i++) {
        gather_circuit(engine, i);
    }
    gather_losses(engine);
    if (model->room.simulated) {
        gather_room(engine);
    }
}

static void meter_jobs(hs_engine *engine, size_t index) {
    const hs_model *model = engine->model;
    const hs_circuit *circuit = &model->circuits[index];
    const hs_circuit_step *step = &engine->step.circuits[index];
    if (step->sole_job != HS_NONE) {
        engine->step.jobs[step->sole_job].power_W += circuit->count * step->gpu_W;
        return;
    }
    for (const hs_rack_class *rack = model->racks + circuit->first_rack;
         circuit->has_jobs && rack < model->racks + circuit->first_rack + circuit->rack_count; rack++) {
        const hs_batch_step *batches = engine->step.batches + rack->first_batch;
        for (size_t b = 0; b < rack->batch_count; b++) {
            if (batches[b].job != HS_NONE) {
                engine->step.jobs[batches[b].job].power_W +=
                    circuit->count * rack->count * batches[b].power_W;
            }
        }
    }
}

void hs_loads_meter(hs_engine *engine) {
    const hs_model *model = engine->model;
    for (size_t i = 0; i < model->loop_count; i++) {
        hs_rejection_meter(engine, i);
        engine->step.site->used_W[HS_USE_OUTDOOR_FANS] += engine->step.loops[i].fan_W;
        engine->step.site->used_W[HS_USE_CHILLERS] += engine->step.loops[i].cooling.chiller_power_W;
    }
    HS_EACH_ACTIVE (job, engine) {
        engine->step.jobs[*job].power_W = 0;
    }
    for (size_t c = 0; c < model->circuit_count; c++) {
        meter_jobs(engine, c);
    }
}
