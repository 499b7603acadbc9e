#include "control/pump_set.h"

#include "base/numeric.h"
#include "base/random.h"

/* Flow is frozen within a step, so a ramp is taken in this many. */
static const double STEPS_IN_A_RAMP = 10;

bool hs_pump_is_doomed(const hs_pump_spec *spec, uint64_t set_key, size_t index) {
    return spec->start_failure > 0 && index >= spec->duty &&
           hs_random_uniform(hs_key(set_key, index)) < spec->start_failure;
}

void hs_pump_set_begin(hs_pump *pumps, const hs_pump_spec *spec) {
    size_t running = 0;
    for (hs_pump *pump = pumps; pump < pumps + hs_pump_count(spec); pump++) {
        pump->called = pump->running = running < spec->duty && !pump->tripped && pump->powered;
        pump->changed_at = -HS_NEVER;
        running += pump->running;
        pump->extra = pump->commanded && !pump->running && !pump->tripped && pump->powered;
        pump->called = pump->running = pump->running || pump->extra;
    }
}

static bool is_spare(const hs_pump *pump) {
    return !pump->called && !pump->tripped && !pump->failed;
}

/* A pump that has lost its power is waited for, unless a spare has some. */
static void give_up_on_unpowered(hs_pump *pumps, const hs_pump_spec *spec) {
    size_t spares = 0;
    size_t called = 0;
    for (const hs_pump *pump = pumps; pump < pumps + hs_pump_count(spec); pump++) {
        spares += is_spare(pump) && pump->powered;
        called += pump->called;
    }
    for (hs_pump *pump = pumps; pump < pumps + hs_pump_count(spec) && called + spares > spec->duty; pump++) {
        if (pump->called && !pump->powered) {
            pump->called = false;
            called--;
        }
    }
}

static void stop(hs_pump *pump, const hs_pump_spec *spec, hs_time now) {
    pump->running = false;
    pump->changed_at = now;
    pump->coast_per_s = hs_ratio(pump->speed, spec->coast_down_s, 0);
    pump->speed = spec->coast_down_s > 0 ? pump->speed : 0;
    pump->happened |= HS_EVENT_BIT(HS_PUMP_STOP);
}

static void try_start(hs_pump *pump, hs_time now) {
    pump->failed = pump->jammed;
    pump->called = !pump->failed;
    pump->running = !pump->failed;
    pump->changed_at = now;
    pump->happened |= HS_EVENT_BIT(pump->failed ? HS_PUMP_START_FAILED : HS_PUMP_START);
}

/* The changeover runs from the latest loss of a pump, so one that is restored later starts at once. */
static bool call_another(hs_pump *pumps, const hs_pump_spec *spec, hs_time now) {
    size_t called = 0;
    hs_time lost_at = -HS_NEVER;
    hs_pump *spare = NULL;
    for (size_t i = hs_pump_count(spec); i-- > 0;) {
        called += pumps[i].called;
        if (!pumps[i].called) {
            lost_at = hs_later(lost_at, pumps[i].changed_at);
            spare = is_spare(&pumps[i]) && (spare == NULL || pumps[i].powered || !spare->powered) ? &pumps[i]
                                                                                                  : spare;
        }
    }
    if (called >= spec->duty || spare == NULL) {
        return false;
    }
    spare->called = true;
    spare->start_at = hs_later(now, lost_at + hs_time_from(spec->changeover_s));
    return true;
}

/* When its command ends, a standby stops, unless it has taken the place of a duty pump meanwhile. */
static void follow_commands(hs_pump *pumps, const hs_pump_spec *spec, hs_time now) {
    size_t called = 0;
    for (const hs_pump *pump = pumps; pump < pumps + hs_pump_count(spec); pump++) {
        called += pump->called && !pump->tripped;
    }
    for (hs_pump *pump = pumps; pump < pumps + hs_pump_count(spec); pump++) {
        if (pump->commanded && pump->powered && !pump->running && !pump->tripped && !pump->failed) {
            pump->extra = pump->extra || !pump->called;
            pump->called = true;
            pump->start_at = now;
        } else if (pump->extra && !pump->commanded) {
            const bool surplus = pump->called && !pump->tripped && called > spec->duty;
            pump->extra = false;
            pump->called = pump->called && !surplus;
            called -= surplus;
        }
    }
}

hs_event_kinds hs_pump_set_sequence(hs_pump *pumps, const hs_pump_spec *spec, hs_time now) {
    follow_commands(pumps, spec, now);
    for (hs_pump *pump = pumps; pump < pumps + hs_pump_count(spec); pump++) {
        pump->happened = 0;
        pump->called = pump->called && !pump->tripped;
        pump->failed = pump->failed && pump->jammed;
        if (pump->running && !(pump->called && pump->powered)) {
            stop(pump, spec, now);
        }
    }
    hs_event_kinds happened = 0;
    do {
        for (hs_pump *pump = pumps; pump < pumps + hs_pump_count(spec); pump++) {
            if (pump->called && !pump->running && pump->powered && now >= pump->start_at) {
                try_start(pump, now);
            }
            happened |= pump->happened;
        }
        give_up_on_unpowered(pumps, spec);
    } while (call_another(pumps, spec, now));
    return happened;
}

double hs_pump_progress(const hs_pump *pump, const hs_pump_spec *spec, hs_time now, double ahead_s) {
    return hs_min(hs_ratio(hs_seconds(now - pump->changed_at) + ahead_s, spec->ramp_s, 1), 1);
}

double hs_pump_speed_after(const hs_pump *pump, const hs_pump_spec *spec, double command, hs_time now,
                           double ahead_s) {
    if (!pump->running) {
        const double speed = pump->speed - pump->coast_per_s * ahead_s;
        return speed > 1e-6 ? speed : 0;
    }
    const double target = command * hs_pump_progress(pump, spec, now, ahead_s);
    const double reach = hs_ratio(ahead_s, spec->ramp_s, 1) + 1e-6;
    return hs_clamp(target, pump->speed - reach, pump->speed + reach);
}

/* How long the pump's speed goes on changing. */
static double moving_s(const hs_pump *pump, const hs_pump_spec *spec, double command, hs_time now) {
    if (!pump->running) {
        return hs_ratio(pump->speed, pump->coast_per_s, 0);
    }
    const double starting_s = spec->ramp_s - hs_seconds(now - pump->changed_at);
    const double off_command = fabs(command - pump->speed);
    return starting_s > 0 ? starting_s : (off_command > 0.01) * off_command * spec->ramp_s;
}

hs_time hs_pump_set_next_change(const hs_pump *pumps, const hs_pump_spec *spec, double command, hs_time now) {
    hs_time next = HS_NEVER;
    for (const hs_pump *pump = pumps; pump < pumps + hs_pump_count(spec); pump++) {
        if (pump->called && !pump->running) {
            next = hs_sooner_after(now, next, pump->start_at);
        }
        const double left_s = moving_s(pump, spec, command, now);
        if (left_s > 0) {
            const double stride_s = (pump->running ? spec->ramp_s : spec->coast_down_s) / STEPS_IN_A_RAMP;
            next = hs_sooner_after(now, next, now + hs_time_from(hs_min(left_s, stride_s)));
        }
    }
    return next;
}
