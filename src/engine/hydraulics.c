#include "engine/hydraulics.h"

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
    const hs_pump_bank *bank;
    double header_Pa;
} trial;

static double speed_of(const trial *at, const hs_pump_bank *bank, size_t i) {
    const hs_engine *engine = at->network->engine;
    const hs_pump *pump = &engine->state.pumps[i];
    if (at->speeds != AT_COMMAND) {
        return at->speeds == AT_END ? engine->work.pumps[i].end_speed : engine->work.pumps[i].mean_speed;
    }
    /* The others carry a pump through its ramp. One that starts alone just ramps to the speed that it will
     * need. */
    const double progress =
        at->any_started ? hs_pump_progress(pump, bank->design->spec, hs_now(engine), 0) : 1;
    return pump->running ? at->command * progress : at->any_started * pump->speed;
}

static double pump_m3_s(const trial *at, const hs_pump_bank *bank, size_t i, double rise_Pa) {
    const double wear = hs_fault_factor(&at->network->engine->state.pumps[i].wear);
    const double flow_m3_s = hs_pump_flow_m3_s(&bank->design->curve, speed_of(at, bank, i), rise_Pa / wear);
    return bank->design->spec->check_valve ? hs_max(flow_m3_s, 0) : flow_m3_s;
}

static double pumps_m3_s(const trial *at, const hs_pump_bank *bank, double rise_Pa) {
    double flow_m3_s = 0;
    for (size_t i = 0; i < hs_pump_count(bank->design->spec); i++) {
        flow_m3_s += pump_m3_s(at, bank, bank->first_pump + i, rise_Pa);
    }
    return flow_m3_s;
}

static double filter_imbalance(double flow_m3_s, void *context) {
    const trial *at = context;
    return flow_m3_s - pumps_m3_s(at, at->bank, at->header_Pa + at->bank->filter_Pa_s_m3 * flow_m3_s);
}

static double bank_m3_s(const trial *outer, const hs_pump_bank *bank, double header_Pa) {
    const double unfiltered_m3_s = pumps_m3_s(outer, bank, header_Pa);
    if (bank->filter_Pa_s_m3 == 0) {
        return unfiltered_m3_s;
    }
    trial at = *outer;
    at.bank = bank;
    at.header_Pa = header_Pa;
    return hs_root_between(filter_imbalance, &at, hs_min(unfiltered_m3_s, 0), hs_max(unfiltered_m3_s, 0),
                           0.01 * TOLERANCE * at.network->design_m3_s);
}

static double header_Pa(const hs_network *network, double head, double flow_m3_s) {
    return network->load_Pa * head * head + network->piping_Pa_s2_m6 * flow_m3_s * flow_m3_s;
}

/* What the load takes at a head, beyond what the pumps give. */
static double shortage(double head, void *context) {
    const trial *at = context;
    const hs_network *network = at->network;
    const double taken_m3_s = network->load_m3_s(head, network->load);
    double given_m3_s = 0;
    for (size_t i = 0; i < network->bank_count; i++) {
        given_m3_s += bank_m3_s(at, &network->banks[i], header_Pa(network, head, taken_m3_s));
    }
    return (taken_m3_s - given_m3_s) / network->design_m3_s;
}

static double highest_head(const trial *at) {
    double rise_Pa = 0;
    for (const hs_pump_bank *bank = at->network->banks; bank < at->network->banks + at->network->bank_count;
         bank++) {
        for (size_t i = bank->first_pump; i < bank->first_pump + hs_pump_count(bank->design->spec); i++) {
            const double wear = hs_fault_factor(&at->network->engine->state.pumps[i].wear);
            rise_Pa = hs_max(rise_Pa, wear * hs_pump_rise_Pa(&bank->design->curve, speed_of(at, bank, i), 0));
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
    const trial flat_out = {.network = network, .speeds = AT_COMMAND, .command = 1};
    return hs_root_between(flow_surplus, &goal, 0, highest_head(&flat_out), TOLERANCE);
}

static double speed_surplus(double command, void *context) {
    trial *at = context;
    at->command = command;
    /* Against a shut load the flows balance at any speed up to the one that holds the head. */
    return -shortage(at->head, at) + hs_min(highest_head(at) - at->head, 0);
}

double hs_network_speed_for(const hs_network *network, double head) {
    const hs_engine *engine = network->engine;
    trial at = {.network = network, .speeds = AT_COMMAND, .head = head};
    for (const hs_pump_bank *bank = network->banks; bank < network->banks + network->bank_count; bank++) {
        for (size_t i = bank->first_pump; i < bank->first_pump + hs_pump_count(bank->design->spec); i++) {
            const hs_pump *pump = &engine->state.pumps[i];
            at.any_started = at.any_started || (pump->running && hs_pump_progress(pump, bank->design->spec,
                                                                                  hs_now(engine), 0) == 1);
        }
    }
    return hs_root_between(speed_surplus, &at, 0, 1, TOLERANCE);
}

bool hs_pumps_move(hs_engine *engine, const hs_pump_design *design, size_t first_pump, double command) {
    const double step_s = engine->work.site->step_s;
    const double wanted = hs_max(command, design->spec->min_speed);
    bool moved = false;
    for (size_t i = first_pump; i < first_pump + hs_pump_count(design->spec); i++) {
        const hs_pump *pump = &engine->state.pumps[i];
        hs_pump_work *work = &engine->work.pumps[i];
        const hs_pump_work before = *work;
        work->mean_speed = hs_pump_speed_after(pump, design->spec, wanted, hs_now(engine), step_s / 2);
        work->end_speed = hs_pump_speed_after(pump, design->spec, wanted, hs_now(engine), step_s);
        moved = moved || work->mean_speed != before.mean_speed || work->end_speed != before.end_speed;
    }
    return moved;
}

static double bank_power_W(const trial *at, const hs_pump_bank *bank, double rise_Pa) {
    const hs_pump_spec *spec = bank->design->spec;
    double power_W = 0;
    for (size_t i = bank->first_pump; i < bank->first_pump + hs_pump_count(spec); i++) {
        const hs_pump *pump = &at->network->engine->state.pumps[i];
        if (pump->running) {
            /* A worn pump draws what it did when new, and turns the difference into heat. */
            const double hydraulic_W =
                hs_max(pump_m3_s(at, bank, i, rise_Pa), 0) * rise_Pa / hs_fault_factor(&pump->wear);
            power_W += hs_between(hydraulic_W / spec->efficiency, bank->design->rated_W, spec->fixed_loss);
        }
    }
    return power_W;
}

static bool is_past_run_out(const trial *at, const hs_pump_bank *bank, double rise_Pa) {
    for (size_t i = bank->first_pump; i < bank->first_pump + hs_pump_count(bank->design->spec); i++) {
        if (pump_m3_s(at, bank, i, rise_Pa) > RUN_OUT_SLACK * bank->design->run_out_m3_s) {
            return true;
        }
    }
    return false;
}

static double balance(trial *at, speed_choice speeds) {
    const hs_network *network = at->network;
    at->speeds = speeds;
    at->head = hs_root_between(shortage, at, 0, highest_head(at), TOLERANCE);
    const double flow_m3_s = network->load_m3_s(at->head, network->load);
    return flow_m3_s > NO_FLOW * network->design_m3_s ? flow_m3_s : 0;
}

void hs_network_flow(hs_network *network, hs_flow_work *flow) {
    trial at = {.network = network};
    flow->flow_m3_s = balance(&at, AT_MIDDLE);
    flow->pressure = hs_square(at.head);
    flow->pump_W = 0;
    flow->past_run_out = false;
    bool speeds_change = false;
    const double across_Pa = header_Pa(network, at.head, flow->flow_m3_s);
    for (hs_pump_bank *bank = network->banks; bank < network->banks + network->bank_count; bank++) {
        bank->flow_m3_s = bank_m3_s(&at, bank, across_Pa);
        const double rise_Pa = across_Pa + bank->filter_Pa_s_m3 * bank->flow_m3_s;
        flow->pump_W += bank_power_W(&at, bank, rise_Pa);
        flow->past_run_out = flow->past_run_out || is_past_run_out(&at, bank, rise_Pa);
        for (size_t i = bank->first_pump; i < bank->first_pump + hs_pump_count(bank->design->spec); i++) {
            speeds_change = speeds_change || network->engine->work.pumps[i].end_speed !=
                                                 network->engine->work.pumps[i].mean_speed;
        }
    }
    flow->end_flow_m3_s = speeds_change ? balance(&at, AT_END) : flow->flow_m3_s;
    flow->flow_fresh = true;
}

void hs_pumps_sequence(hs_engine *engine, const hs_pump_design *design, size_t first_pump, bool powered,
                       hs_subject subject, hs_flow_work *flow) {
    hs_pump *pumps = engine->state.pumps + first_pump;
    bool changing = hs_pump_set_sequence(pumps, design->spec, powered, hs_now(engine)) != 0;
    for (size_t i = 0; i < hs_pump_count(design->spec); i++, subject.part++) {
        if (pumps[i].happened != 0) {
            hs_engine_log(engine, hs_now(engine), pumps[i].happened, subject);
        }
        /* The step that ends a ramp or a coast-down must be followed by one more look. */
        const double ramping_s = hs_seconds(engine->work.site->began - pumps[i].changed_at);
        changing =
            changing || ramping_s < (pumps[i].running ? design->spec->ramp_s : design->spec->coast_down_s);
    }
    if (changing) {
        flow->command_fresh = false;
        flow->flow_fresh = false;
    }
}

void hs_pumps_look_for_rest(const hs_engine *engine, size_t first_pump, size_t count, hs_time next_change,
                            hs_flow_work *flow) {
    flow->at_rest = next_change == HS_NEVER && flow->flow_fresh;
    for (size_t i = first_pump; i < first_pump + count; i++) {
        flow->at_rest = flow->at_rest && engine->work.pumps[i].mean_speed == engine->state.pumps[i].speed;
    }
}

void hs_pumps_commit(hs_engine *engine, size_t first_pump, size_t count) {
    for (size_t i = first_pump; i < first_pump + count; i++) {
        engine->state.pumps[i].speed = engine->work.pumps[i].end_speed;
    }
}
