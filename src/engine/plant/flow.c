/* A loop's pumps at the start of a step, and its flow through the step. */
#include "base/numeric.h"
#include "engine/plant/loop.h"
#include "engine/pumps.h"

/* The flow that all loads would take with their valves open. */
static double full_m3_s(const hs_engine *engine, const hs_loop *loop) {
    return loop->is_plant
               ? loop->flow_m3_s
               : loop->flow_m3_s * loop->spec->delta_t_K / hs_input_value(engine, loop->achieved_delta_t);
}

/* How far the valves, taken together, are open. */
static double valve_share(const hs_engine *engine, size_t index) {
    const hs_pump_spec *pumps = engine->model->loops[index].pumps.spec;
    return pumps->control == HS_HOLD_PRESSURE
               ? hs_clamp(engine->state.loops[index].draw, pumps->min_flow_share, 1)
               : 1;
}

static double in_proportion(double head, void *flow_m3_s) {
    return head * *(const double *)flow_m3_s;
}

static void describe(hs_engine *engine, size_t index, double *flow_m3_s, hs_network *network) {
    const hs_loop *loop = &engine->model->loops[index];
    const double open = valve_share(engine, index);
    *flow_m3_s = open * full_m3_s(engine, loop);
    network->engine = engine;
    network->branch_count = 1;
    network->branches[0] = (hs_pump_branch){.pumps = &loop->pumps};
    network->load_m3_s = in_proportion;
    network->load = flow_m3_s;
    network->load_Pa =
        loop->pumps.spec->head_Pa * hs_between(open * open, 1, loop->pumps.spec->held_pressure);
    network->piping_Pa_s2_m6 = 0;
    network->design_m3_s = loop->flow_m3_s;
}

/* Flow goes with the head, and pressure with its square. */
static double held_at(const hs_loop *loop, double head) {
    return loop->pumps.spec->control == HS_HOLD_PRESSURE ? hs_square(head) : head;
}

static hs_measurement measure(const hs_engine *engine, const hs_controller *controller) {
    const hs_loop *loop = &engine->model->loops[controller->owner];
    const double held = held_at(loop, hs_input_value(engine, loop->pumps.flow_share));
    return (hs_measurement){.reading =
                                -held_at(loop, sqrt(engine->step.loops[controller->owner].flow.pressure)),
                            .target = -held,
                            .push = held + valve_share(engine, controller->owner),
                            .least = loop->pumps.spec->min_speed,
                            .most = 1,
                            .held = hs_pumps_running(engine, loop->pumps.first, loop->pumps.count) == 0};
}

static double reading_at(hs_engine *engine, const hs_controller *controller, double output) {
    double flow_m3_s = 0;
    hs_network network;
    describe(engine, controller->owner, &flow_m3_s, &network);
    return -held_at(&engine->model->loops[controller->owner], hs_network_head_at(&network, output));
}

const hs_actuator_law hs_loop_pumps_law = {measure, reading_at};

hs_time hs_loop_pumps_control(hs_engine *engine, size_t index) {
    const hs_loop *loop = &engine->model->loops[index];
    const hs_pump_spec *spec = loop->pumps.spec;
    hs_loop_step *step = &engine->step.loops[index];
    if (hs_pumps_undisturbed(&step->flow)) {
        return HS_NEVER;
    }
    hs_pumps_sequence(engine, &loop->pumps, true, &step->flow);
    if (!step->flow.command_fresh) {
        double flow_m3_s = 0;
        hs_network network;
        describe(engine, index, &flow_m3_s, &network);
        const bool by_speed = spec->control == HS_HOLD_SPEED && !step->pinned_flow;
        const double share = step->pinned_flow ? 1 : hs_input_value(engine, loop->pumps.flow_share);
        step->flow.asked_m3_s = by_speed ? NAN : share * flow_m3_s;
        const double output = by_speed
                                  ? hs_input_value(engine, loop->pumps.speed)
                                  : hs_controller_output(engine, loop->pump_controller, &hs_loop_pumps_law);
        step->flow.command = isnan(output) ? hs_network_speed_for(&network, share) : output;
        step->flow.command_fresh = true;
        step->flow.flow_fresh = false;
    }
    const hs_time next = hs_pump_set_next_change(engine->state.pumps + loop->pumps.first, spec,
                                                 hs_max(step->flow.command, spec->min_speed), hs_now(engine));
    hs_pumps_look_for_rest(engine, loop->pumps.first, loop->pumps.count, next, &step->flow);
    return next;
}

void hs_loop_flow(hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    hs_loop_step *step = &engine->step.loops[loop];
    if (hs_pumps_undisturbed(&step->flow)) {
        return;
    }
    if (hs_pumps_move(engine, &design->pumps, step->flow.command) || !step->flow.flow_fresh) {
        double flow_m3_s = 0;
        hs_network network;
        describe(engine, loop, &flow_m3_s, &network);
        hs_network_flow(&network, &step->flow);
        step->availability = step->flow.flow_m3_s / flow_m3_s;
    }
}
