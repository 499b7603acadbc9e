#include "engine/pumps.h"

#include "base/numeric.h"

static const double TOLERANCE = 1e-10; /* of design flow */
/* Less than this share of design flow is the solver's own noise. */
static const double NO_FLOW = 1e-8;
/* A curve is good for a little way past its last point. */
static const double RUN_OUT_SLACK = 1.05;

typedef enum { AT_MIDDLE, AT_END, AT_COMMAND } speed_choice;

typedef struct {
    const hs_network *network;
    speed_choice speeds;
    double command;
    bool any_started; /* some pump is past its ramp */
    double head;
    const hs_pump_branch *branch;
    double header_Pa;
} operating_point;

static double speed_of(const operating_point *at, const hs_pump_branch *branch, size_t i) {
    const hs_engine *engine = at->network->engine;
    const hs_pump *pump = &engine->state.pumps[i];
    if (at->speeds != AT_COMMAND) {
        return at->speeds == AT_END ? engine->step.pumps[i].end_speed : engine->step.pumps[i].mean_speed;
    }
    /* The others carry a pump through its ramp. One that starts alone just ramps to the speed that it will
     * need. */
    const double progress =
        at->any_started ? hs_pump_progress(pump, branch->pumps->spec, hs_now(engine), 0) : 1;
    return pump->running ? at->command * progress : at->any_started * pump->speed;
}

static double wear_of(const operating_point *at, const hs_pump_branch *branch, size_t i) {
    return hs_factor_value(
        &hs_faults_of(at->network->engine, branch->pumps->first_unit + i - branch->pumps->first)->factor);
}

static double pump_m3_s(const operating_point *at, const hs_pump_branch *branch, size_t i, double rise_Pa) {
    const double wear = wear_of(at, branch, i);
    const double flow_m3_s =
        hs_pump_flow_m3_s(&branch->pumps->curve, speed_of(at, branch, i), rise_Pa / wear);
    return branch->pumps->spec->check_valve ? hs_max(flow_m3_s, 0) : flow_m3_s;
}

static double pumps_m3_s(const operating_point *at, const hs_pump_branch *branch, double rise_Pa) {
    double flow_m3_s = 0;
    for (size_t i = 0; i < branch->pumps->count; i++) {
        flow_m3_s += pump_m3_s(at, branch, branch->pumps->first + i, rise_Pa);
    }
    return flow_m3_s;
}

static double filter_imbalance(double flow_m3_s, void *context) {
    const operating_point *at = context;
    return flow_m3_s - pumps_m3_s(at, at->branch, at->header_Pa + at->branch->filter_Pa_s_m3 * flow_m3_s);
}

static double branch_m3_s(const operating_point *outer, const hs_pump_branch *branch, double header_Pa) {
    const double unfiltered_m3_s = pumps_m3_s(outer, branch, header_Pa);
    if (branch->filter_Pa_s_m3 == 0) {
        return unfiltered_m3_s;
    }
    operating_point at = *outer;
    at.branch = branch;
    at.header_Pa = header_Pa;
    return hs_root_between(filter_imbalance, &at, hs_min(unfiltered_m3_s, 0), hs_max(unfiltered_m3_s, 0),
                           0.01 * TOLERANCE * at.network->design_m3_s);
}

static double header_Pa(const hs_network *network, double head, double flow_m3_s) {
    return network->load_Pa * head * head + network->piping_Pa_s2_m6 * flow_m3_s * flow_m3_s;
}

/* What the load takes at a head, beyond what the pumps give. */
static double shortage(double head, void *context) {
    const operating_point *at = context;
    const hs_network *network = at->network;
    const double taken_m3_s = network->load_m3_s(head, network->load);
    double given_m3_s = 0;
    for (size_t i = 0; i < network->branch_count; i++) {
        given_m3_s += branch_m3_s(at, &network->branches[i], header_Pa(network, head, taken_m3_s));
    }
    return (taken_m3_s - given_m3_s) / network->design_m3_s;
}

static double highest_head(const operating_point *at) {
    double rise_Pa = 0;
    for (const hs_pump_branch *branch = at->network->branches;
         branch < at->network->branches + at->network->branch_count; branch++) {
        for (size_t i = branch->pumps->first; i < branch->pumps->first + branch->pumps->count; i++) {
            const double wear = wear_of(at, branch, i);
            rise_Pa =
                hs_max(rise_Pa, wear * hs_pump_rise_Pa(&branch->pumps->curve, speed_of(at, branch, i), 0));
        }
    }
    return sqrt(rise_Pa / at->network->load_Pa);
}

typedef struct {
    const hs_network *network;
    double flow_m3_s;
} flow_goal;

static double flow_surplus(double head, void *context) {
    const flow_goal *goal = context;
    return (goal->network->load_m3_s(head, goal->network->load) - goal->flow_m3_s) /
           goal->network->design_m3_s;
}

double hs_network_head_for(const hs_network *network, double flow_m3_s) {
    flow_goal goal = {network, flow_m3_s};
    const operating_point flat_out = {.network = network, .speeds = AT_COMMAND, .command = 1};
    return hs_root_between(flow_surplus, &goal, 0, highest_head(&flat_out), TOLERANCE);
}

static double speed_surplus(double command, void *context) {
    operating_point *at = context;
    at->command = command;
    /* Against a shut load the flows balance at any speed up to the one that holds the head. */
    return -shortage(at->head, at) + hs_min(highest_head(at) - at->head, 0);
}

static operating_point commanded(const hs_network *network) {
    const hs_engine *engine = network->engine;
    operating_point at = {.network = network, .speeds = AT_COMMAND};
    for (const hs_pump_branch *branch = network->branches; branch < network->branches + network->branch_count;
         branch++) {
        for (size_t i = branch->pumps->first; i < branch->pumps->first + branch->pumps->count; i++) {
            const hs_pump *pump = &engine->state.pumps[i];
            at.any_started = at.any_started || (pump->running && hs_pump_progress(pump, branch->pumps->spec,
                                                                                  hs_now(engine), 0) == 1);
        }
    }
    return at;
}

double hs_network_speed_for(const hs_network *network, double head) {
    operating_point at = commanded(network);
    at.head = head;
    return hs_root_between(speed_surplus, &at, 0, 1, TOLERANCE);
}

double hs_network_head_at(const hs_network *network, double speed) {
    operating_point at = commanded(network);
    at.command = speed;
    return hs_root_between(shortage, &at, 0, highest_head(&at), TOLERANCE);
}

bool hs_pumps_move(hs_engine *engine, const hs_pump_set *set, double command) {
    const double step_s = engine->step.site->step_s;
    const double wanted = hs_max(command, set->spec->min_speed);
    bool moved = false;
    for (size_t i = set->first; i < set->first + set->count; i++) {
        const hs_pump *pump = &engine->state.pumps[i];
        hs_pump_step *step = &engine->step.pumps[i];
        const hs_pump_step before = *step;
        step->mean_speed = hs_pump_speed_after(pump, set->spec, wanted, hs_now(engine), step_s / 2);
        step->end_speed = hs_pump_speed_after(pump, set->spec, wanted, hs_now(engine), step_s);
        moved = moved || step->mean_speed != before.mean_speed || step->end_speed != before.end_speed;
    }
    return moved;
}

static double branch_power_W(const operating_point *at, const hs_pump_branch *branch, double rise_Pa) {
    const hs_pump_spec *spec = branch->pumps->spec;
    double power_W = 0;
    for (size_t i = branch->pumps->first; i < branch->pumps->first + branch->pumps->count; i++) {
        const hs_pump *pump = &at->network->engine->state.pumps[i];
        if (pump->running) {
            /* A worn pump draws what it did when new, and turns the difference into heat. */
            const double hydraulic_W =
                hs_max(pump_m3_s(at, branch, i, rise_Pa), 0) * rise_Pa / wear_of(at, branch, i);
            power_W += hs_between(hydraulic_W / spec->efficiency, branch->pumps->rated_W, spec->fixed_loss);
        }
    }
    return power_W;
}

static bool is_past_run_out(const operating_point *at, const hs_pump_branch *branch, double rise_Pa) {
    for (size_t i = branch->pumps->first; i < branch->pumps->first + branch->pumps->count; i++) {
        if (pump_m3_s(at, branch, i, rise_Pa) > RUN_OUT_SLACK * branch->pumps->run_out_m3_s) {
            return true;
        }
    }
    return false;
}

static double balance(operating_point *at, speed_choice speeds) {
    const hs_network *network = at->network;
    at->speeds = speeds;
    at->head = hs_root_between(shortage, at, 0, highest_head(at), TOLERANCE);
    const double flow_m3_s = network->load_m3_s(at->head, network->load);
    return flow_m3_s > NO_FLOW * network->design_m3_s ? flow_m3_s : 0;
}

void hs_network_flow(hs_network *network, hs_flow_step *flow) {
    operating_point at = {.network = network};
    flow->flow_m3_s = balance(&at, AT_MIDDLE);
    flow->pressure = hs_square(at.head);
    flow->pump_W = 0;
    flow->past_run_out = false;
    bool speeds_change = false;
    const double across_Pa = header_Pa(network, at.head, flow->flow_m3_s);
    for (hs_pump_branch *branch = network->branches; branch < network->branches + network->branch_count;
         branch++) {
        branch->flow_m3_s = branch_m3_s(&at, branch, across_Pa);
        const double rise_Pa = across_Pa + branch->filter_Pa_s_m3 * branch->flow_m3_s;
        flow->pump_W += branch_power_W(&at, branch, rise_Pa);
        flow->past_run_out = flow->past_run_out || is_past_run_out(&at, branch, rise_Pa);
        for (size_t i = branch->pumps->first; i < branch->pumps->first + branch->pumps->count; i++) {
            speeds_change = speeds_change || network->engine->step.pumps[i].end_speed !=
                                                 network->engine->step.pumps[i].mean_speed;
        }
    }
    flow->end_flow_m3_s = speeds_change ? balance(&at, AT_END) : flow->flow_m3_s;
    flow->flow_fresh = true;
}

static void read_faults(hs_engine *engine, const hs_pump_set *set, bool enabled) {
    hs_pump *pumps = engine->state.pumps + set->first;
    for (size_t i = 0; i < set->count; i++) {
        pumps[i].tripped = hs_has_fault(engine, set->first_unit + i, HS_DO_TRIP);
        pumps[i].jammed = hs_has_fault(engine, set->first_unit + i, HS_DO_FAIL_START);
        pumps[i].commanded = engine->state.units[set->first_unit + i].run_commands > 0;
        pumps[i].powered = enabled && engine->state.powered[set->first_unit + i];
    }
}

void hs_pumps_begin(hs_engine *engine, const hs_pump_set *set, bool enabled, uint64_t key) {
    for (size_t i = 0; i < set->count; i++) {
        engine->state.units[set->first_unit + i].faults.count[HS_DO_FAIL_START] =
            hs_pump_is_doomed(set->spec, key, i);
    }
    read_faults(engine, set, enabled);
    hs_pump_set_begin(engine->state.pumps + set->first, set->spec);
}

void hs_pumps_sequence(hs_engine *engine, const hs_pump_set *set, bool enabled, hs_flow_step *flow) {
    hs_pump *pumps = engine->state.pumps + set->first;
    read_faults(engine, set, enabled);
    bool changing = hs_pump_set_sequence(pumps, set->spec, hs_now(engine)) != 0;
    for (size_t i = 0; i < set->count; i++) {
        hs_engine_log(engine, pumps[i].happened, set->first_unit + i);
        /* The step that ends a ramp or a coast-down must be followed by one more look. */
        const double ramping_s = hs_seconds(engine->step.site->began - pumps[i].changed_at);
        changing = changing || ramping_s < (pumps[i].running ? set->spec->ramp_s : set->spec->coast_down_s);
    }
    if (changing) {
        flow->command_fresh = false;
        flow->flow_fresh = false;
    }
}

void hs_pumps_look_for_rest(const hs_engine *engine, size_t first_pump, size_t count, hs_time next_change,
                            hs_flow_step *flow) {
    flow->at_rest = next_change == HS_NEVER && flow->flow_fresh;
    for (size_t i = first_pump; i < first_pump + count; i++) {
        flow->at_rest = flow->at_rest && engine->step.pumps[i].mean_speed == engine->state.pumps[i].speed;
    }
}

size_t hs_pumps_running(const hs_engine *engine, size_t first_pump, size_t count) {
    size_t running = 0;
    for (size_t i = first_pump; i < first_pump + count; i++) {
        running += engine->state.pumps[i].running;
    }
    return running;
}

void hs_pumps_commit(hs_engine *engine, size_t first_pump, size_t count) {
    for (size_t i = first_pump; i < first_pump + count; i++) {
        engine->state.pumps[i].speed = engine->step.pumps[i].end_speed;
    }
}
