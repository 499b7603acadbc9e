#include "physics/gpu.h"

#include "base/numeric.h"

/* A GPU that crosses a threshold is followed in slices, so that thousands can cross their thresholds within
 * one step of the plant. */
enum { MOST_SLICES = 8 };
static const double SHORTEST_SLICE_S = 0.02;

static const double SLOWDOWN_CLOCK = 0.5; /* NVML: hardware slowdown at least halves the clock */

hs_firmware hs_firmware_of(const hs_gpu_spec *spec) {
    hs_firmware firmware = {spec, hs_clock_curve_of(spec), 0};
    const double least = hs_max(hs_allowed_share(spec->idle_power, 1, spec->min_power), 0);
    firmware.slowed_share = hs_min(
        hs_ratio(hs_clock_power_for(&firmware.curve, SLOWDOWN_CLOCK * hs_clock_at(&firmware.curve, least)),
                 least, 0),
        1);
    return firmware;
}

typedef struct {
    const hs_gpu_cooling *cooling;
    const hs_gpu_demand *demand;
    hs_plate_response response; /* over one slice */
    double slice_s;
    double settled_share;
    double elapsed_s;
    hs_gpu_step *step;
} slicer;

/* The die at the two ends of a slice, as it depends on the slice's power. */
typedef struct {
    double start_C;
    double start_K_W;
    double end_C;
    double end_K_W;
} die_path;

static die_path path_of(const slicer *at) {
    const hs_gpu *gpu = &at->step->end;
    const hs_gpu_cooling *cooling = at->cooling;
    const bool lags = cooling->stack.die_J_K > 0;
    const double unpowered_K = hs_plate_row_at_K(&at->response.die, gpu->plate_C - cooling->inlet_C,
                                                 gpu->die_C - cooling->inlet_C, 0);
    return (die_path){(lags ? gpu->die_C : gpu->plate_C) + at->demand->ripple_K,
                      lags ? 0 : cooling->stack.die_K_W,
                      cooling->inlet_C + unpowered_K + at->demand->ripple_K, at->response.die.from_power_K_W};
}

/* The share of the slice that passes before the die reaches `limit_C`; 1 if it does not. */
static double share_before(const die_path *path, double power_W, double limit_C) {
    const double start_C = path->start_C + path->start_K_W * power_W;
    const double end_C = path->end_C + path->end_K_W * power_W;
    if (start_C >= limit_C) {
        return 0;
    }
    return end_C > limit_C ? (limit_C - start_C) / (end_C - start_C) : 1;
}

static void enter(const slicer *at, hs_gpu_mode mode, double share) {
    if (mode > at->step->end.mode && isnan(at->step->entered_s[mode])) {
        at->step->entered_s[mode] = at->elapsed_s + share * at->slice_s;
    }
    at->step->end.mode = mode;
}

/* What the firmware lets a slice draw. */
typedef struct {
    double mean_W;
    double start_W;
    double end_W;
    double limited_share;
    double peak_C; /* reached within the slice, just before power was cut */
} allowance;

static double slowed_power_W(const slicer *at, double floor_W) {
    const hs_gpu_spec *spec = at->cooling->firmware->spec;
    const double idle_W = hs_min(spec->idle_power * at->demand->full_W, floor_W);
    return hs_between(idle_W, floor_W, at->cooling->firmware->slowed_share);
}

/* Slowdown is latched until throttling alone would bring the die to its limit, so that it does not chatter.
   Returns the share of the slice that passes before then; 1 if it lasts, or would be back within the slice.
 */
static double share_still_slowed(const slicer *at, const die_path *path, double floor_W) {
    const hs_gpu_spec *spec = at->cooling->firmware->spec;
    const hs_gpu *gpu = &at->step->end;
    const double inlet_C = at->cooling->inlet_C;
    const double slowed_W = slowed_power_W(at, floor_W);
    /* A die that lags must be cool enough itself, and so must the plate over which it would settle. */
    const double over_plate_K = at->cooling->stack.die_K_W * floor_W + at->demand->ripple_K;
    const double end_plate_C = inlet_C + hs_plate_row_at_K(&at->response.plate, gpu->plate_C - inlet_C,
                                                           gpu->die_C - inlet_C, slowed_W);
    const double start_C = hs_max(path->start_C, gpu->plate_C + over_plate_K);
    const double end_C = hs_max(path->end_C + path->end_K_W * slowed_W, end_plate_C + over_plate_K);
    const double share =
        start_C > spec->throttle_C ? hs_min(hs_ratio(start_C - spec->throttle_C, start_C - end_C, 1), 1) : 0;
    return hs_between(path->end_C + path->end_K_W * floor_W, end_C, share) < spec->slowdown_C ? share : 1;
}

static allowance escalate(const slicer *at, const die_path *path, double floor_W, allowance allowed) {
    const hs_gpu_spec *spec = at->cooling->firmware->spec;
    const double slowed_W = slowed_power_W(at, floor_W);
    const double before_slowing =
        at->step->end.mode == HS_GPU_SLOWED ? 0 : share_before(path, floor_W, spec->slowdown_C);
    if (before_slowing == 1) {
        return allowed;
    }
    allowed.peak_C = at->step->end.mode == HS_GPU_SLOWED ? -INFINITY : spec->slowdown_C;
    enter(at, HS_GPU_SLOWED, before_slowing);
    allowed.mean_W = hs_between(slowed_W, floor_W, before_slowing);
    allowed.start_W = before_slowing > 0 ? allowed.start_W : slowed_W;
    allowed.end_W = slowed_W;
    const double before_off = hs_max(share_before(path, slowed_W, spec->shutdown_C), before_slowing);
    if (before_off < 1) {
        enter(at, HS_GPU_OFF, before_off);
        allowed.mean_W -= (1 - before_off) * slowed_W;
        allowed.end_W = 0;
        allowed.limited_share -= 1 - before_off;
        allowed.peak_C = spec->shutdown_C;
    }
    return allowed;
}

static allowance protect(const slicer *at, const die_path *path, double free_W) {
    const hs_gpu_spec *spec = at->cooling->firmware->spec;
    const double floor_W = hs_min(free_W, spec->min_power * at->demand->full_W);
    const double holding_W = (spec->throttle_C - path->end_C) / path->end_K_W;
    const double before_throttling = share_before(path, free_W, spec->throttle_C);
    if (!spec->protection ||
        (holding_W >= free_W && path->start_C + path->start_K_W * free_W <= spec->throttle_C + 1e-9)) {
        enter(at, HS_GPU_NORMAL, 0);
        return (allowance){free_W, free_W, free_W, 0, -INFINITY};
    }
    const double held_W = hs_clamp(holding_W, floor_W, free_W);
    const double start_W =
        hs_clamp(hs_ratio(spec->throttle_C - path->start_C, path->start_K_W, held_W), floor_W, free_W);
    const allowance allowed = {held_W, start_W, held_W, 1 - before_throttling, -INFINITY};
    const double still_slowed =
        at->step->end.mode == HS_GPU_SLOWED ? share_still_slowed(at, path, floor_W) : 0;
    if (still_slowed == 1) {
        return escalate(at, path, floor_W, allowed);
    }
    enter(at, HS_GPU_THROTTLED, before_throttling);
    if (still_slowed > 0) {
        const double slowed_W = slowed_power_W(at, floor_W);
        return (allowance){hs_between(held_W, slowed_W, still_slowed), slowed_W, held_W, 1, -INFINITY};
    }
    return holding_W < floor_W && at->demand->may_escalate ? escalate(at, path, floor_W, allowed) : allowed;
}

/* Books the slice's work, and returns its mean power: less than allowed if the GPU catches up within it. */
static double keep_pace(const slicer *at, double clock, double allowed_W) {
    hs_gpu *gpu = &at->step->end;
    if (at->demand->pace == HS_KEEPING_PACE) {
        gpu->behind_s += (1 - clock) * at->slice_s;
    } else if (at->demand->pace == HS_CATCHING_UP && gpu->behind_s > 0) {
        const double busy_share = hs_min(hs_ratio(gpu->behind_s, clock * at->slice_s, 1), 1);
        gpu->behind_s = busy_share < 1 ? 0 : gpu->behind_s - clock * at->slice_s;
        return hs_between(hs_min(at->demand->waiting_W, allowed_W), allowed_W, busy_share);
    }
    return allowed_W;
}

static void advance_slice(slicer *at) {
    const hs_gpu_demand *demand = at->demand;
    const hs_gpu_spec *spec = at->cooling->firmware->spec;
    hs_gpu_step *step = at->step;
    hs_gpu *gpu = &step->end;
    const die_path path = path_of(at);

    const bool hindered = demand->pace == HS_NOT_TIMED
                              ? gpu->mode != HS_GPU_NORMAL || demand->cap_W < demand->wanted_W
                              : gpu->behind_s > 0;
    const double asked_W = hindered ? demand->wanted_W : hs_gpu_unhindered_W(demand);
    const double die_C =
        hs_leaking_die_C(gpu->die_C, gpu->plate_C + at->cooling->stack.die_K_W * asked_W, at->settled_share);
    const double leaky_K =
        hs_clamp(die_C + demand->ripple_K, 0, spec->protection ? spec->throttle_C : HS_LEAKIEST_DIE_C) -
        spec->leakage_from_C;
    const double wanted_W = asked_W * (1 + demand->leakage_per_K * hs_max(leaky_K, 0));
    const allowance allowed = gpu->mode == HS_GPU_OFF ? (allowance){.peak_C = -INFINITY}
                                                      : protect(at, &path, hs_min(wanted_W, demand->cap_W));

    const double idle_W = spec->idle_power * demand->full_W;
    step->end_clock =
        gpu->mode == HS_GPU_OFF
            ? 0
            : hs_clock_at(&at->cooling->firmware->curve,
                          demand->job_share * hs_allowed_share(idle_W, wanted_W, allowed.end_W)) /
                  demand->job_clock;
    const double power_W = keep_pace(at, step->end_clock, allowed.mean_W);
    const double plate_K = gpu->plate_C - at->cooling->inlet_C;
    const double die_K = gpu->die_C - at->cooling->inlet_C;
    gpu->plate_C = at->cooling->inlet_C + hs_plate_row_at_K(&at->response.plate, plate_K, die_K, power_W);
    gpu->die_C = at->cooling->inlet_C + hs_plate_row_at_K(&at->response.die, plate_K, die_K, power_W) +
                 path.start_K_W * hs_min(allowed.end_W - power_W, 0);

    if (at->elapsed_s == 0) {
        step->start_die_C = path.start_C - demand->ripple_K + path.start_K_W * allowed.start_W;
        step->peak_die_C = step->start_die_C;
    }
    step->peak_die_C = hs_max(step->peak_die_C, hs_max(gpu->die_C, allowed.peak_C - demand->ripple_K));
    const double share = at->slice_s / at->cooling->step_s;
    step->mean_W += share * power_W;
    step->mean_clock += share * step->end_clock;
    step->limited_s += allowed.limited_share * at->slice_s;
    at->elapsed_s += at->slice_s;
}

static void advance_in_slices(const hs_gpu_cooling *cooling, const hs_gpu_demand *demand, const hs_gpu *start,
                              int slices, hs_gpu_step *step) {
    slicer at = {cooling,
                 demand,
                 cooling->response,
                 cooling->step_s / slices,
                 hs_die_settled_share(&cooling->stack, cooling->step_s / slices),
                 0,
                 step};
    if (slices > 1) {
        at.response = hs_plate_respond(&cooling->stack, cooling->conductance_W_K, at.slice_s);
    }
    *step = (hs_gpu_step){.end = *start, .entered_s = {NAN, NAN, NAN, NAN}};
    for (int i = 0; i < slices; i++) {
        advance_slice(&at);
    }
}

static bool is_limited(hs_gpu_mode mode) {
    return mode == HS_GPU_THROTTLED || mode == HS_GPU_SLOWED;
}

void hs_gpu_advance(const hs_gpu_cooling *cooling, const hs_gpu_demand *demand, const hs_gpu *start,
                    hs_gpu_step *step) {
    if (!is_limited(start->mode)) {
        advance_in_slices(cooling, demand, start, 1, step);
        if (step->end.mode == start->mode) {
            return;
        }
    }
    advance_in_slices(cooling, demand, start,
                      (int)hs_clamp(cooling->step_s / SHORTEST_SLICE_S, 1, MOST_SLICES), step);
}
