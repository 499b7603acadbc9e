#include "engine/plant/coolers.h"

#include "base/numeric.h"
#include "base/root.h"
#include "engine/plant/fans.h"
#include "engine/stages.h"

/* 1.5 L of water for each kWh: its latent heat near 30 C. */
static const double EVAPORATION_M3_J = 1.5e-3 / 3.6e6;

typedef struct {
    const hs_cooler_spec *spec;
    hs_cooler_setting setting;
    double running;   /* the share of units whose fans turn */
    double drive_K;   /* entering water less sink */
    double precool_K; /* by wetted pads */
    double still_W_K; /* of the other units */
    double wanted_W_K;
} bank;

static bank bank_at(const hs_engine *engine, size_t loop, hs_cooler_kind kind, double entering_C) {
    const hs_cooler_design *design = &engine->model->loops[loop].coolers[kind];
    const hs_air *air = &engine->work.site->air;
    bank coolers = {.spec = design->spec,
                    .running = hs_fans_running_share(engine, design->first_fan, design->spec->count)};
    if (kind == HS_DRY_COOLERS && coolers.running > 0 && air->dry_bulb_C > design->spec->adiabatic_above_C) {
        coolers.precool_K = hs_input_value(engine, design->adiabatic) * (air->dry_bulb_C - air->wet_bulb_C);
    }
    const double sink_C = (kind == HS_TOWERS ? air->wet_bulb_C : air->dry_bulb_C) +
                          hs_input_value(engine, design->recirculation) - coolers.precool_K;
    coolers.drive_K = entering_C - sink_C;
    if (coolers.drive_K > 0) {
        const hs_cooler_duty duty = {engine->work.loops[loop].pipes.capacity_rate_W_K, entering_C, sink_C,
                                     air->pressure_Pa, 1 + hs_input_value(engine, design->fouling)};
        coolers.setting = hs_cooler_set(&design->rating, &duty);
        coolers.still_W_K =
            coolers.running < 1
                ? (1 - coolers.running) * hs_cooler_conductance_W_K(&coolers.setting, design->spec->still_air)
                : 0;
    }
    return coolers;
}

static double conductance_W_K(const bank *coolers, double speed) {
    return coolers->still_W_K + (coolers->running > 0
                                     ? coolers->running * hs_cooler_conductance_W_K(&coolers->setting, speed)
                                     : 0);
}

double hs_coolers_most_W(const hs_engine *engine, size_t loop, hs_cooler_kind kind, double entering_C) {
    const bank coolers = bank_at(engine, loop, kind, entering_C);
    return coolers.drive_K > 0 ? conductance_W_K(&coolers, 1) * coolers.drive_K : 0;
}

static double surplus(double speed, void *context) {
    const bank *coolers = context;
    return conductance_W_K(coolers, speed) / coolers->wanted_W_K - 1;
}

static void meter_bank(hs_engine *engine, size_t loop, hs_cooler_kind kind) {
    hs_loop_work *work = &engine->work.loops[loop];
    const hs_cooling *cooling = &work->cooling;
    bank coolers = bank_at(engine, loop, kind, cooling->cooler_entering_C[kind]);
    const hs_cooler_spec *spec = coolers.spec;
    double speed = 1;
    double duty = coolers.running;
    if (!cooling->cooler_flat_out[kind]) {
        coolers.wanted_W_K = cooling->cooler_W[kind] / coolers.drive_K;
        speed = hs_root_between(surplus, &coolers, spec->min_speed, 1, 1e-7);
    }
    if (speed == spec->min_speed && !cooling->cooler_flat_out[kind]) {
        duty *= hs_clamp(hs_ratio(coolers.wanted_W_K - coolers.still_W_K,
                                  conductance_W_K(&coolers, speed) - coolers.still_W_K, 0),
                         0, 1);
    }
    const double air_W_K =
        duty * speed * coolers.setting.air_share * engine->model->loops[loop].coolers[kind].rating.air;
    const double evaporation_W = kind == HS_TOWERS ? cooling->cooler_W[kind] : air_W_K * coolers.precool_K;
    work->fan_W += duty * spec->fan_power_W * speed * speed * speed;
    work->water_m3_s += evaporation_W * EVAPORATION_M3_J * spec->cycles / (spec->cycles - 1);
}

void hs_coolers_meter(hs_engine *engine, size_t loop) {
    hs_loop_work *work = &engine->work.loops[loop];
    work->fan_W = 0;
    work->water_m3_s = 0;
    for (hs_cooler_kind kind = 0; kind < HS_COOLER_KINDS; kind++) {
        if (work->cooling.cooler_W[kind] > 0) {
            meter_bank(engine, loop, kind);
        }
    }
}
