#include "api/margins.h"

#include "base/c_locale.h"
#include "model/islands.h"

enum { MANY_CLASSES = 4096 };

typedef struct {
    const hs_scenario *scenario;
    const hs_monitor *real;
    const hs_run_control *control;
    hs_summary *summary;
    hs_islands islands;
    size_t threads_in_a_run;
    atomic_size_t next_loop;
    hs_error *errors; /* for each loop */
} searches;

/* Whether each kind of pod draws what it would without scatter. A few GPUs may have a loop to themselves. */
static bool scatter_cancels(const hs_model *model) {
    const double tolerance = 1e-3;
    for (size_t kind = 0; kind < model->pod_kind_count; kind++) {
        double gpus = 0;
        double excess = 0;
        for (size_t i = 0; i < model->gpu_classes.count; i++) {
            const hs_rack_class *rack = &model->racks[model->batches[model->gpu_classes.batch[i]].rack];
            if (model->circuits[rack->circuit].kind == &model->pod_kinds[kind]) {
                gpus += model->gpu_classes.members[i];
                excess += model->gpu_classes.members[i] * (model->gpu_classes.power_scale[i] - 1);
            }
        }
        if (fabs(excess) > tolerance * gpus) {
            return false;
        }
    }
    return true;
}

bool hs_can_spare_scatter(const hs_model *model, const hs_monitor *monitor) {
    return model->gpu_classes.count > MANY_CLASSES &&
           hs_earlier(monitor->site->first_throttle, monitor->site->first_shutdown) == HS_NEVER &&
           scatter_cancels(model);
}

/* A search runs the outage many times over. Among thousands of GPUs, leaving out the scatter lets symmetry
 * make those runs cheap. If all ran freely that gives the answer, and otherwise a guess that a few true runs
 * put right. */
static hs_status search_model(const searches *all, size_t loop, hs_scenario *island, const hs_model *model,
                              const hs_run_control *control, hs_error *error) {
    hs_loop_summary *sums = &all->summary->loops[loop];
    if (model->gpu_classes.count > MANY_CLASSES) {
        hs_model *smooth = NULL;
        HS_TRY(hs_scenario_remove_scatter(island, error));
        HS_TRY(hs_scenario_compile(island, &smooth, error));
        const hs_status status = hs_summarise_margin(
            all->real, loop, smooth,
            &(hs_run_control){.threads = control->threads, .interrupted = control->interrupted}, sums, error);
        hs_model_free(smooth);
        if (status != HS_OK || hs_can_spare_scatter(model, all->real)) {
            return status;
        }
    }
    return hs_summarise_margin(all->real, loop, model, control, sums, error);
}

static hs_status search_island(const searches *all, size_t loop, const hs_run_control *control,
                               hs_error *error) {
    const hs_model *whole = all->real->engine->model;
    bool is_whole = true;
    hs_scenario island = {hs_island_spec(whole, &all->islands, loop, &is_whole), all->scenario->cache};
    if (island.spec == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }

    hs_model *part = NULL;
    hs_status status = is_whole ? HS_OK : hs_scenario_compile(&island, &part, error);
    status =
        status == HS_OK ? search_model(all, loop, &island, is_whole ? whole : part, control, error) : status;
    hs_model_free(part);
    hs_spec_free(island.spec);
    return status;
}

typedef struct {
    const searches *all;
    size_t loop;
} progress;

static void pass_on(void *context, double share) {
    const progress *of = context;
    hs_report_progress(of->all->control, ((double)of->loop + share) / (double)of->all->summary->loop_count);
}

static bool has_margins(const hs_loop_summary *sums) {
    return !isnan(sums->cooling_lost_s) && !isnan(sums->limit_C);
}

static void search_loops(void *context, size_t member, size_t members) {
    (void)members;
    HS_USE_C_LOCALE();
    searches *all = context;

    for (size_t i = atomic_fetch_add(&all->next_loop, 1); i < all->summary->loop_count;
         i = atomic_fetch_add(&all->next_loop, 1)) {
        const hs_run_control control = {all->threads_in_a_run, all->control->interrupted, NULL,
                                        member == 0 ? pass_on : NULL, &(progress){all, i}};
        hs_error *error = &all->errors[i];
        if (has_margins(&all->summary->loops[i])) {
            error->status = hs_check_interrupt(&control, error);
            error->status = error->status == HS_OK ? search_island(all, i, &control, error) : error->status;
        }
    }
}

static hs_status gather(const searches *all, hs_error *error) {
    bool cut_short = false;
    for (size_t i = 0; i < all->summary->loop_count; i++) {
        if (all->errors[i].status != HS_OK && !hs_is_interrupted(all->control)) {
            *error = all->errors[i];
            return error->status;
        }
        if (all->errors[i].status != HS_OK) {
            all->summary->loops[i].margin_s = all->summary->loops[i].ride_through_s = NAN;
            cut_short = true;
        }
    }
    if (cut_short) {
        hs_notes_add(&all->summary->warnings, "interrupted before every loop's time to spare had been found");
    }
    return HS_OK;
}

/* Threads that a model is too small to use within its steps take a loop each. */
hs_status hs_margins_find(const hs_scenario *scenario, const hs_monitor *monitor,
                          const hs_run_control *control, hs_summary *summary, hs_error *error) {
    const hs_model *model = monitor->engine->model;
    size_t wanted = 0;
    for (size_t i = 0; i < summary->loop_count; i++) {
        wanted += has_margins(&summary->loops[i]);
    }
    if (wanted == 0 || monitor->site->it_power_lost != HS_NEVER) {
        return HS_OK;
    }
    const size_t threads = monitor->engine->threads;
    const bool small = model->gpu_classes.count < HS_GPU_CLASSES_FOR_A_THREAD || wanted >= threads;
    hs_arena scratch = {0};
    searches all = {scenario,
                    monitor,
                    control,
                    summary,
                    .threads_in_a_run = small ? 1 : threads,
                    .errors = HS_NEW(&scratch, hs_error, model->loop_count)};
    hs_status status = all.errors != NULL && hs_islands_find(model, &scratch, &all.islands)
                           ? HS_OK
                           : HS_OUT_OF_MEMORY(error);
    if (status == HS_OK) {
        hs_begin_phase(control, (hs_phase){.name = "Finding the time to spare"});
        hs_team *team = hs_team_create(small ? hs_min_size(threads, wanted) : 1);
        hs_team_run(team, search_loops, &all);
        hs_team_free(team);
        status = gather(&all, error);
    }
    hs_arena_free(&scratch);
    return status;
}
