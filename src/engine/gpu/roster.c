#include "engine/gpu/roster.h"

#include "engine/gpu/gpus.h"
#include "engine/gpu/queue.h"
#include "engine/pod/circuit.h"

/* A spare may be this much hotter than at design, even where that is hot enough to throttle. */
static const double AS_DESIGNED_K = 1;

enum {
    TURNS_JOBS_OUT = HS_DRAIN | HS_SWAP | HS_CUT_POWER,
    KEEPS_JOBS_OUT = HS_PAUSE_ADMISSION | HS_HOLD_NEW_JOBS
};

/* Where the last of a series of such dies would settle. */
static double settled_die_C(const hs_pod_kind *pod, const hs_rack_kind *rack, double ua_W_K,
                            double flow_share, double supply_C, double power_W) {
    const double rate_W_K = rack->plate_capacity_rate_W_K * flow_share;
    const double conductance_W_K = hs_plate_conductance_W_K(ua_W_K, rate_W_K);
    return conductance_W_K > 0 ? supply_C + power_W * (pod->stack.die_K_W + 1 / conductance_W_K +
                                                       (double)(rack->spec->plates_in_series - 1) / rate_W_K)
                               : INFINITY;
}

/* An idle GPU stays cool for minutes without any cooling, so this goes by what work would do to it. A node
   that a job has need only stay up; one that is to join it must be able to run at full speed. */
static bool batch_is_cooled(const hs_engine *engine, const hs_batch *batch, bool joining) {
    const hs_model *model = engine->model;
    const hs_rack_class *rack = &model->racks[batch->rack];
    const hs_pod_kind *pod = model->circuits[rack->circuit].kind;
    const hs_circuit_state *circuit = &engine->state.circuits[rack->circuit];
    const bool follows_load = pod->cdu[0]->pumps.spec->control >= HS_HOLD_DELTA_T;
    const double asked = follows_load ? hs_min(circuit->request.asked, 1) : 1;
    const double power_W = hs_pod_input_value(engine, &model->circuits[rack->circuit], pod->gpu_power) *
                           (joining ? 1 : pod->gpu->min_power);
    for (size_t i = batch->first_class; i < batch->first_class + batch->class_count; i++) {
        const double ua_W_K = model->gpu_classes.ua_W_K[i];
        const double die_C = settled_die_C(
            pod, rack->kind, ua_W_K / hs_factor_value(&engine->state.gpu_classes[i].fouling),
            hs_ratio(hs_node_flow_share(engine, batch->rack, model->gpu_classes.node[i]), asked, 0),
            circuit->pipes.supply_side.stirred_C, power_W);
        if (die_C > pod->gpu->throttle_C &&
            die_C > settled_die_C(pod, rack->kind, ua_W_K, 1, pod->cdu[0]->spec->supply_C, power_W) +
                        AS_DESIGNED_K) {
            return false;
        }
    }
    return true;
}

static bool circuit_rejects_heat(const hs_engine *engine, const hs_circuit *circuit) {
    bool rejects = false;
    for (size_t i = circuit->first_cdu; i < circuit->first_cdu + circuit->kind->cdu_count; i++) {
        rejects = rejects || engine->step.cdus[i].open_W_K > 0;
    }
    return rejects;
}

/* Whether the set's nodes are the job's to have, and fit for it. */
static bool is_sound(const hs_engine *engine, const hs_roster *roster, size_t index, bool joining) {
    const hs_model *model = engine->model;
    const hs_slice fellows = model->sets[index].fellows;
    const hs_circuit *circuit = &model->circuits[model->racks[model->sets[index].rack].circuit];
    const unsigned barred = joining ? TURNS_JOBS_OUT | KEEPS_JOBS_OUT : TURNS_JOBS_OUT;
    bool sound = circuit_rejects_heat(engine, circuit) &&
                 !(joining && hs_has_fault(engine, circuit->unit, HS_DO_LEAK));
    for (size_t s = fellows.first; sound && s < fellows.first + fellows.count; s++) {
        const hs_set_state *set = &engine->state.sets[s];
        const hs_slice batches = model->sets[s].batches;
        sound = (set->orders.holder == HS_NONE || set->orders.holder == roster->job) &&
                (set->orders.actions & barred) == 0 && (!set->shunned || (roster->takes_shunned && !joining));
        for (size_t b = batches.first; sound && b < batches.first + batches.count; b++) {
            sound = engine->state.batches[b].off_gpus == 0 &&
                    batch_is_cooled(engine, &model->batches[b], joining);
        }
    }
    return sound;
}

/* A log's jobs may be listed on its spares. */
static bool is_own(const hs_model *model, size_t job, size_t set) {
    const uint32_t *claimants = model->claimants + model->sets[set].claims.first;
    const hs_time start = hs_time_from(model->rows[job].plan.start_s);
    size_t low = 0;
    for (size_t high = model->sets[set].claims.count; low < high;) {
        const size_t middle = (low + high) / 2;
        const hs_time other = hs_time_from(model->rows[claimants[middle]].plan.start_s);
        const bool before = other < start || (other == start && claimants[middle] < job);
        *(before ? &low : &high) = middle + before;
    }
    return low < model->sets[set].claims.count && claimants[low] == job;
}

static bool holds(const hs_engine *engine, size_t job, size_t set) {
    return engine->state.sets[set].orders.holder == job;
}

/* The GPUs of the sound spares that it has, or of those that it could get, until there are enough. */
static double count_spares(const hs_engine *engine, const hs_roster *roster, bool joining, double enough) {
    const hs_model *model = engine->model;
    double gpus = 0;
    HS_EACH_SET (set, model, model->rows[roster->job].design->spare_sets) {
        if (gpus < enough && holds(engine, roster->job, *set) != joining &&
            is_sound(engine, roster, *set, joining) && !is_own(model, roster->job, *set)) {
            gpus += model->sets[*set].gpus;
        }
    }
    return gpus;
}

hs_roster hs_roster_plan(const hs_engine *engine, size_t job, bool takes_shunned) {
    const hs_model *model = engine->model;
    const hs_job_row *row = &model->rows[job];
    const hs_job_spec *spec = row->plan.spec;
    hs_roster roster = {.job = job, .takes_shunned = takes_shunned};
    HS_EACH_SET (set, model, row->sets) {
        roster.own_gpus += is_sound(engine, &roster, *set, false) ? model->sets[*set].gpus : 0;
    }
    const double had = roster.own_gpus + count_spares(engine, &roster, false, row->gpus - roster.own_gpus);
    const double missing = row->gpus - had - count_spares(engine, &roster, true, row->gpus - had);
    const double stride = (double)spec->shrink_by * row->design->gpus_per_node;
    if (missing <= 0) {
        roster.gpus = row->gpus;
    } else if (stride > 0) {
        const double left = row->gpus - ceil(missing / stride) * stride;
        roster.gpus = left >= (double)spec->min_nodes * row->design->gpus_per_node ? left : 0;
    }
    roster.joining_gpus = hs_max(roster.gpus - had, 0);
    return roster;
}

/* Returns the GPUs that the job has of it afterwards. */
static double hand_over(hs_engine *engine, size_t job, size_t set, bool wanted) {
    if (wanted) {
        hs_queue_take(engine, set, job);
    } else if (holds(engine, job, set)) {
        hs_queue_release(engine, set, false);
    }
    return wanted ? engine->model->sets[set].gpus : 0;
}

/* The spares that it has, or else free ones, until nothing is `missing`. Returns what still is. */
static double take_spares(hs_engine *engine, const hs_roster *roster, bool joining, double missing) {
    const hs_model *model = engine->model;
    HS_EACH_SET (set, model, model->rows[roster->job].design->spare_sets) {
        if (holds(engine, roster->job, *set) != joining && !is_own(model, roster->job, *set)) {
            missing -=
                hand_over(engine, roster->job, *set, missing > 0 && is_sound(engine, roster, *set, joining));
        }
    }
    return missing;
}

void hs_roster_take(hs_engine *engine, const hs_roster *roster) {
    const hs_model *model = engine->model;
    double surplus = roster->own_gpus - roster->gpus;
    HS_EACH_SET (set, model, model->rows[roster->job].sets) {
        const bool sound = is_sound(engine, roster, *set, false);
        const bool idles = sound && surplus > 0 && model->sets[*set].expendable;
        surplus -= idles ? model->sets[*set].gpus : 0;
        (void)hand_over(engine, roster->job, *set, sound && !idles);
    }
    (void)take_spares(engine, roster, true,
                      take_spares(engine, roster, false, roster->gpus - roster->own_gpus));
}
