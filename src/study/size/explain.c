/* The hand formula stores design load x time. The run shows how long the plant really fell short, what the
   load really was, and what the plant still took meanwhile. The formula's own volume per joule prices those
   three; the rest is storage that it does not see, or a tank that gives less than it assumes. */
#include "study/size/explain.h"

#include "api/simulation.h"
#include "base/numeric.h"

/* A shortfall under this share of the design load does not lengthen the spell. */
static const double SLIGHT = 0.002;

enum { ROWS = 4000 };

typedef struct {
    double time_s;
    double heat_J; /* these two since the start */
    double cooling_J;
} reading;

typedef struct {
    size_t loop;
    size_t count;
    reading *readings;
} heat_log;

static hs_status note_row(void *context, const hs_row *row, hs_error *error) {
    (void)error;
    heat_log *log = context;
    if (log->count > 0) {
        const reading last = log->readings[log->count - 1];
        const double span_s = row->time_s - last.time_s;
        const double cooling_W = row->values[HS_SIGNAL_loop_chiller_cooling][log->loop] +
                                 row->values[HS_SIGNAL_loop_free_cooling][log->loop] +
                                 row->values[HS_SIGNAL_loop_exported_heat][log->loop];
        log->readings[log->count] =
            (reading){row->time_s, last.heat_J + span_s * row->values[HS_SIGNAL_loop_heat][log->loop],
                      last.cooling_J + span_s * cooling_W};
    }
    log->count++;
    return HS_OK;
}

/* From the loss of cooling until most heat had gone into storage. */
static reading worst_spell(const reading *readings, size_t count, double lost_s, double design_W) {
    size_t first = 0;
    while (first + 1 < count && readings[first + 1].time_s <= lost_s) {
        first++;
    }
    reading worst = {0};
    double most_J = 0;
    for (size_t i = first + 1; i < count; i++) {
        const reading spell = {readings[i].time_s - readings[first].time_s,
                               readings[i].heat_J - readings[first].heat_J,
                               readings[i].cooling_J - readings[first].cooling_J};
        const double stored_J = spell.heat_J - spell.cooling_J - SLIGHT * design_W * spell.time_s;
        worst = stored_J > most_J ? spell : worst;
        most_J = hs_max(most_J, stored_J);
    }
    return worst;
}

static hs_text add_difference(hs_size *size, const char *cause, double volume_m3) {
    hs_size_difference *difference = &size->differences[size->difference_count++];
    *difference = (hs_size_difference){cause, volume_m3, ""};
    return hs_text_in(difference->words, sizeof difference->words);
}

static void account(hs_size *size, reading spell) {
    const double hand_J = size->hand_load_W * size->hand_time_s;
    const double m3_J = size->hand_volume_m3 / hand_J;
    const double design_J = size->hand_load_W * spell.time_s;

    hs_text words = add_difference(size, "time", m3_J * (design_J - hand_J));
    hs_text_add(&words, "the plant fell short for %s, where the formula takes %s",
                hs_show(HS_DURATION, round(spell.time_s), HS_UNITS_SI).text,
                hs_show(HS_DURATION, size->hand_time_s, HS_UNITS_SI).text);

    words = add_difference(size, "load", m3_J * (spell.heat_J - design_J));
    hs_text_add(&words, "the heat into the loop, pumps included, averaged %.1f %% of the design load",
                100 * spell.heat_J / design_J);

    words = add_difference(size, "plant", -m3_J * spell.cooling_J);
    hs_text_add(&words, "free cooling and chillers took %.0f %% of that heat meanwhile",
                100 * fabs(spell.cooling_J / spell.heat_J));

    const double rest_m3 = size->value - m3_J * (spell.heat_J - spell.cooling_J);
    words = add_difference(size, "storage", rest_m3);
    hs_text_add(
        &words, "%s",
        rest_m3 < 0
            ? "the loop's own water, and the warming that the requirements allow, hold some of the heat"
            : "the tank gives less for its volume than the formula assumes, as in series, or with a low "
              "return, a tight limit or a part charge");
}

static hs_status follow(hs_simulation *simulation, heat_log *log, hs_arena *arena,
                        const hs_run_control *control, hs_error *error) {
    const hs_model *model = hs_simulation_model(simulation);
    hs_recording recording = {.chosen = {[HS_SIGNAL_loop_heat] = true,
                                         [HS_SIGNAL_loop_chiller_cooling] = true,
                                         [HS_SIGNAL_loop_free_cooling] = true,
                                         [HS_SIGNAL_loop_exported_heat] = true},
                              .interval_s = ceil(hs_seconds(model->duration) / ROWS),
                              .write = note_row,
                              .context = log};
    log->readings = HS_NEW(arena, reading, hs_recording_rows(&recording, model));
    HS_TRY(log->readings != NULL ? hs_simulation_record(simulation, &recording, error)
                                 : HS_OUT_OF_MEMORY(error));
    while (!hs_simulation_is_done(simulation)) {
        HS_TRY(hs_check_interrupt(control, error));
        HS_TRY(hs_simulation_step(simulation, error));
    }
    return HS_OK;
}

static void explain(hs_size *size, const heat_log *log, const hs_summary *summary) {
    hs_notes_add_all(&size->warnings, &summary->warnings);
    hs_notes_add_all(&size->warnings, &summary->reasons);
    const hs_loop_summary *loop = &summary->loops[size->loop];
    size->ready_s = loop->ready_s;
    if (size->hand_volume_m3 > 0 && !isnan(loop->cooling_lost_s)) {
        const reading spell = worst_spell(log->readings, log->count, loop->cooling_lost_s, size->hand_load_W);
        if (spell.heat_J > 0) {
            account(size, spell);
        }
    }
}

static hs_status restage(const hs_size *size, const hs_scenario *scenario, hs_simulation **simulation,
                         hs_error *error) {
    hs_trial deciding = *size->pass;
    deciding.start = hs_size_start(size);
    hs_scenario *copy = NULL;
    HS_TRY(hs_scenario_copy(scenario, &copy, error));
    hs_status status = hs_trial_restage(&deciding, copy, error);
    status = status == HS_OK ? hs_simulation_create(copy, simulation, error) : status;
    hs_scenario_free(copy);
    return status;
}

hs_status hs_size_explain(hs_size *size, const hs_scenario *scenario, const hs_run_control *control,
                          hs_error *error) {
    hs_simulation *simulation = NULL;
    HS_TRY(restage(size, scenario, &simulation, error));
    hs_arena arena = {0};
    heat_log log = {.loop = size->loop};
    hs_summary summary = {0};
    hs_status status = follow(simulation, &log, &arena, control, error);
    status =
        status == HS_OK ? hs_simulation_summarise(simulation, HS_SUMMARY_BRIEF, &summary, error) : status;
    if (status == HS_OK) {
        explain(size, &log, &summary);
    }
    hs_summary_free(&summary);
    hs_arena_free(&arena);
    hs_simulation_free(simulation);
    return status;
}
