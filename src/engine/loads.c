/* Electricity by end use, and the heat that does not depend on a loop's supply. */
#include "engine/plant/fans.h"
#include "engine/stages.h"

static const double PRIMARY_PUMP_EFFICIENCY = 0.75;
static const double SLOWEST_ROOM_FANS = 0.3;

double hs_it_power_W(const hs_engine *engine) {
    return engine->work.site->used_W[HS_USE_GPUS] + engine->work.site->used_W[HS_USE_OTHER_IT];
}

double hs_facility_power_W(const hs_engine *engine) {
    double sum_W = 0;
    for (hs_end_use use = 0; use < HS_END_USES; use++) {
        sum_W += engine->work.site->used_W[use];
    }
    return sum_W;
}

static void gather_loop(hs_engine *engine, size_t index) {
    const hs_loop *loop = &engine->model->loops[index];
    hs_loop_work *work = &engine->work.loops[index];
    double *used_W = engine->work.site->used_W;
    work->primary_W_K = 0;
    work->primary_pump_W = 0;
    for (size_t i = loop->first_chiller;
         loop->spec->pumping == HS_PRIMARY_SECONDARY && i < loop->first_chiller + loop->chiller_count; i++) {
        const double capacity_rate_W_K = engine->state.chillers[i].running *
                                         engine->model->chillers[i]->capacity_W / loop->spec->delta_t_K;
        work->primary_W_K += capacity_rate_W_K;
        work->primary_pump_W += capacity_rate_W_K / loop->coolant.heat_J_m3_K *
                                engine->model->chillers[i]->primary_head_Pa / PRIMARY_PUMP_EFFICIENCY;
    }
    const double it_W = !loop->is_plant && engine->state.site->power.live[HS_FEED_UPS]
                            ? hs_input_value(engine, loop->load)
                            : 0;
    work->fixed_heat_W =
        it_W + hs_input_value(engine, loop->other_load) + work->flow.pump_W + work->primary_pump_W;
    used_W[HS_USE_OTHER_IT] += it_W;
    used_W[HS_USE_FIXED] += hs_input_value(engine, loop->other_load);
    used_W[HS_USE_LOOP_PUMPS] += work->flow.pump_W + work->primary_pump_W;
    engine->work.site->heat_in_W += work->fixed_heat_W;
}

/* Heat in the air goes to the room if that is simulated, else to the loop named for it, else nowhere. What
   cold coolant takes from a room of fixed temperature is not the loop's to give. */
static void send_to_air(hs_engine *engine, size_t loop, double heat_W) {
    hs_site_work *site = engine->work.site;
    if (engine->model->room.simulated) {
        site->room.heat_W += heat_W;
    } else {
        *(loop != HS_NONE && heat_W > 0 ? &engine->work.loops[loop].fixed_heat_W : &site->unrouted_W) +=
            heat_W;
    }
}

static double cdu_fans_W(const hs_engine *engine, const hs_circuit *circuit) {
    double sum_W = 0;
    for (size_t i = 0; i < circuit->kind->cdu_count; i++) {
        const hs_cdu_work *cdu = &engine->work.cdus[circuit->first_cdu + i];
        sum_W += cdu->cold_W_K > 0 ? circuit->kind->cdu[i]->spec->fan_power_W * pow(cdu->mean_opening, 3) : 0;
    }
    return sum_W;
}

/* Also solves a pod that no loop cools, since its sink is known already. */
static void gather_circuit(hs_engine *engine, size_t index) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_pod_kind *pod = circuit->kind;
    const hs_circuit_work *work = &engine->work.circuits[index];
    hs_site_work *site = engine->work.site;
    double fans_W = 0;
    double air_W = work->air_W;
    if (pod->to_air) {
        air_W += hs_circuit_solve(engine, index, engine->state.site->room.air_C);
        fans_W = cdu_fans_W(engine, circuit);
    } else if (pod->loop == HS_NONE) {
        site->unrouted_W +=
            circuit->count * hs_circuit_solve(engine, index, hs_input_value(engine, pod->facility_supply));
    }
    send_to_air(engine, pod->air_loop, circuit->count * (air_W + fans_W));
    site->used_W[HS_USE_GPUS] += circuit->count * work->gpu_W;
    site->used_W[HS_USE_OTHER_IT] += circuit->count * (work->other_liquid_W + work->air_W);
    site->used_W[HS_USE_CDU_PUMPS] += circuit->count * work->flow.pump_W;
    site->used_W[HS_USE_ROOM_FANS] += circuit->count * fans_W;
    site->heat_in_W +=
        circuit->count * (work->gpu_W + work->other_liquid_W + work->air_W + work->flow.pump_W + fans_W);
}

static void gather_losses(hs_engine *engine) {
    const hs_supply *supply = &engine->model->supply;
    const hs_power *power = &engine->state.site->power;
    hs_site_work *site = engine->work.site;
    const double it_W = hs_it_power_W(engine);
    const double idle_W = power->live[HS_FEED_UPS] * supply->spec->ups_no_load_loss *
                          supply->spec->ups_capacity_W * supply->spec->ups_redundancy;
    site->used_W[HS_USE_UPS] = it_W * (1 / hs_input_value(engine, supply->ups_efficiency) - 1) + idle_W;
    site->used_W[HS_USE_DISTRIBUTION] = it_W * hs_input_value(engine, supply->distribution_loss);
    site->used_W[HS_USE_FIXED] += power->live[HS_FEED_GENERATOR] * hs_input_value(engine, supply->fixed_load);
    const double loss_W = site->used_W[HS_USE_UPS] + site->used_W[HS_USE_DISTRIBUTION];
    site->heat_in_W += loss_W;
    if (supply->loss_loop != HS_NONE) {
        engine->work.loops[supply->loss_loop].fixed_heat_W += loss_W;
    } else {
        send_to_air(engine, HS_NONE, loss_W);
    }
}

static void gather_room(hs_engine *engine) {
    const hs_room *room = &engine->model->room;
    hs_site_work *site = engine->work.site;
    const double load = hs_max(site->room.heat_W, 0) / room->load_W;
    site->room.rise_K = load * room->spec->air_rise_K;
    if (room->handlers != NULL) {
        const double running = hs_fans_running_share(engine, room->first_fan, room->handlers->count);
        const double speed = hs_clamp(hs_ratio(load, running, 1), SLOWEST_ROOM_FANS, 1);
        const double fans_W =
            running * (double)room->handlers->count * room->handlers->fan_power_W * speed * speed * speed;
        site->room.heat_W += fans_W;
        site->used_W[HS_USE_ROOM_FANS] += fans_W;
        site->heat_in_W += fans_W;
    }
}

void hs_loads_gather(hs_engine *engine) {
    const hs_model *model = engine->model;
    hs_site_work *site = engine->work.site;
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
    const hs_circuit_work *work = &engine->work.circuits[index];
    if (work->sole_job != HS_NONE) {
        engine->work.jobs[work->sole_job].power_W += circuit->count * work->gpu_W;
        return;
    }
    for (size_t b = circuit->first_batch;
         circuit->jobs != 0 && b < circuit->first_batch + circuit->batch_count; b++) {
        const hs_batch_work *batch = &engine->work.batches[b];
        if (batch->job != HS_NONE) {
            engine->work.jobs[batch->job].power_W +=
                circuit->count * model->racks[model->batches[b].rack].count * batch->power_W;
        }
    }
}

void hs_loads_meter(hs_engine *engine) {
    const hs_model *model = engine->model;
    for (size_t i = 0; i < model->loop_count; i++) {
        hs_coolers_meter(engine, i);
        engine->work.site->used_W[HS_USE_OUTDOOR_FANS] += engine->work.loops[i].fan_W;
        engine->work.site->used_W[HS_USE_CHILLERS] += engine->work.loops[i].cooling.chiller_power_W;
    }
    for (size_t j = 0; j < model->job_count; j++) {
        engine->work.jobs[j].power_W = 0;
    }
    for (size_t c = 0; c < model->circuit_count; c++) {
        meter_jobs(engine, c);
    }
}
