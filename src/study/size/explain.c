/* The hand formula stores design load x time. The run shows how long the plant really fell short, what the
   load really was, and what the plant still took meanwhile. The formula's own volume per joule prices those
   three; the rest is storage that it does not see, or a tank that gives less than it assumes. */
#include "study/size/explain.h"

#include "base/numeric.h"
#include "study/scoped.h"

/* A shortfall under this share of the design load does not lengthen the cooling deficit. */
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
static reading worst_deficit(const reading *readings, size_t count, double lost_s, double design_W) {
    size_t first = 0;
    while (first + 1 < count && readings[first + 1].time_s <= lost_s) {
        first++;
    }
    reading worst = {0};
    double most_J = 0;
    for (size_t i = first + 1; i < count; i++) {
        const reading deficit = {readings[i].time_s - readings[first].time_s,
                                 readings[i].heat_J - readings[first].heat_J,
                                 readings[i].cooling_J - readings[first].cooling_J};
        const double stored_J = deficit.heat_J - deficit.cooling_J - SLIGHT * design_W * deficit.time_s;
        worst = stored_J > most_J ? deficit : worst;
        most_J = hs_max(most_J, stored_J);
    }
    return worst;
}

static hs_text add_difference(hs_size *size, const char *cause, double volume_m3) {
    hs_size_difference *difference = &size->differences[size->difference_count++];
    *difference = (hs_size_difference){cause, volume_m3, ""};
    return hs_text_in(difference->words, sizeof difference->words);
}

static void account(hs_size *size, reading deficit) {
    const double hand_J = size->hand_load_W * size->hand_time_s;
    const double m3_J = size->hand_volume_m3 / hand_J;
    const double design_J = size->hand_load_W * deficit.time_s;

    hs_text words = add_difference(size, "time", m3_J * (design_J - hand_J));
    hs_text_add(&words, "the plant fell short for %s, where the formula takes %s",
                hs_show(HS_DURATION, round(deficit.time_s), HS_UNITS_SI).text,
                hs_show(HS_DURATION, size->hand_time_s, HS_UNITS_SI).text);

    words = add_difference(size, "load", m3_J * (deficit.heat_J - design_J));
    hs_text_add(&words, "the heat into the loop, pumps included, averaged %.1f %% of the design load",
                100 * deficit.heat_J / design_J);

    words = add_difference(size, "plant", -m3_J * deficit.cooling_J);
    hs_text_add(&words, "free cooling and chillers took %.0f %% of that heat meanwhile",
                100 * fabs(deficit.cooling_J / deficit.heat_J));

    const double rest_m3 = size->value - m3_J * (deficit.heat_J - deficit.cooling_J);
    words = add_difference(size, "storage", rest_m3);
    hs_text_add(
        &words, "%s",
        rest_m3 < 0
            ? "the loop's own water, and the warming that the requirements allow, hold some of the heat"
            : "the tank gives less for its volume than the formula assumes, as in series, or with a low "
              "return, a tight limit or a part charge");
}

hs_status hs_size_explain(hs_size *size, const hs_scenario *scenario, const hs_run_control *control,
                          hs_error *error) {
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    heat_log log = {.loop = size->loop, .readings = HS_NEW(&arena, reading, ROWS + 2)}; /* with both ends */
    if (log.readings == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    const hs_recording recording = {.chosen = {[HS_SIGNAL_loop_heat] = true,
                                               [HS_SIGNAL_loop_chiller_cooling] = true,
                                               [HS_SIGNAL_loop_free_cooling] = true,
                                               [HS_SIGNAL_loop_exported_heat] = true},
                                    .interval_s = ceil(size->pass->simulated_s / ROWS),
                                    .write = note_row,
                                    .context = &log};
    HS_SCOPED(hs_summary_free) hs_summary summary = {0};
    HS_SCOPED_SIMULATION *simulation = NULL;
    HS_TRY(hs_size_trial_begin(scenario, hs_size_start(size), size->pass->simulated_s, &simulation, error));
    HS_TRY(hs_simulate(simulation, &(hs_stepping){HS_SUMMARY_BRIEF, .recording = &recording},
                       HS_INNER_CONTROL(control), &summary, error));
    hs_notes_add_all(&size->warnings, &summary.warnings);
    hs_notes_add_all(&size->warnings, &summary.reasons);
    const hs_loop_summary *loop = &summary.loops[size->loop];
    size->ready_s = loop->ready_s;
    if (size->hand_volume_m3 > 0 && !isnan(loop->cooling_lost_s)) {
        const reading deficit =
            worst_deficit(log.readings, log.count, loop->cooling_lost_s, size->hand_load_W);
        if (deficit.heat_J > 0) {
            account(size, deficit);
        }
    }
    return HS_OK;
}
