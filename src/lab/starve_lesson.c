#include "lab/starve_lesson.h"

#include <ctype.h>
#include <math.h>

#include "io/json/json.h"

/* The usual estimate of a plate, which the lesson works through when it is the one in use. */
static const double WATER_KG = 0.06;
static const double WATER_J_KG_K = 4150;
static const double COPPER_KG = 0.6;
static const double COPPER_J_KG_K = 385;
static const double POUND_KG = 0.45359237;

typedef struct {
    const hs_starve_study *study;
    const hs_starved_plate *plate;
    const hs_starved_answer *answer;
    hs_unit_system units;
    json_t *blocks;
    json_t *rows; /* of the latest steps or table */
} author;

#define SHOW(kind, value) hs_show(HS_##kind, value, self->units).text
#define ROW(...) add_row(self, (const char *const[]){__VA_ARGS__, NULL})

static author author_of(const hs_starve_study *study, hs_unit_system units) {
    return (author){study, &study->asked.plate, &study->asked.answer, units, json_array(), NULL};
}

typedef struct {
    char text[1024];
} sentence;

HS_PRINTF(1) static sentence words(const char *format, ...) {
    sentence made;
    hs_text text = hs_text_in(made.text, sizeof made.text);
    va_list arguments;
    va_start(arguments, format);
    hs_text_add_list(&text, format, arguments);
    va_end(arguments);
    return made;
}

static void add_block(const author *self, const char *kind, const char *text) {
    (void)json_array_append_new(self->blocks, json_pack("{ssso}", "kind", kind, "text", hs_json_text(text)));
}

#define SAY(kind, ...) add_block(self, kind, words(__VA_ARGS__).text)

static void begin_rows(author *self, const char *kind) {
    json_t *block = json_pack("{sss[]}", "kind", kind, "rows");
    self->rows = json_array_append_new(self->blocks, block) == 0 ? json_object_get(block, "rows") : NULL;
}

static void add_row(const author *self, const char *const *cells) {
    json_t *row = json_array();
    for (; *cells != NULL; cells++) {
        (void)json_array_append_new(row, hs_json_text(*cells));
    }
    (void)json_array_append_new(self->rows, row);
}

/* A tenth of a second, so that a column of times lines up. */
static sentence when(double time_s) {
    return isnan(time_s) ? words("never") : words(time_s < 1 ? "%.2g s" : "%.1f s", time_s);
}

static sentence percent(double share) {
    return words("%.3g %%", 100 * share);
}

static sentence per_second(const author *self, double rate_K_s) {
    return words("%s/s", SHOW(DIFFERENCE, rate_K_s));
}

static sentence mass(const author *self, double mass_kg, int figures) {
    const bool us = self->units == HS_UNITS_US;
    return words("%.*g %s", figures, us ? mass_kg / POUND_KG : mass_kg, us ? "lb" : "kg");
}

static void pose_question(const author *self) {
    const hs_starved_plate *plate = self->plate;
    SAY("text",
        "A GPU puts %s into a cold plate, and %s of %s at %s carries it away. Then %s. The GPU throttles at "
        "%s. "
        "How long does it have?",
        SHOW(POWER, plate->power_W), SHOW(FLOW, plate->rated_flow_m3_s), plate->coolant,
        SHOW(TEMPERATURE, plate->supply_C),
        plate->flow_share > 0 ? words("the flow falls to %s of that", percent(plate->flow_share).text).text
                              : "the flow stops",
        SHOW(TEMPERATURE, plate->throttle_C));
}

static void weigh_plate(author *self) {
    const double water_J_K = WATER_KG * WATER_J_KG_K;
    const double copper_J_K = COPPER_KG * COPPER_J_KG_K;
    SAY("heading", "What can soak up the heat");
    if (fabs(self->plate->heat_capacity_J_K - water_J_K - copper_J_K) > 0.5) {
        SAY("text",
            "Only the plate, and the coolant that stands in it. Their heat capacity C is %s here; %s of "
            "water in %s of copper would make %s.",
            SHOW(HEAT_CAPACITY, self->plate->heat_capacity_J_K), mass(self, WATER_KG, 4).text,
            mass(self, COPPER_KG, 4).text, SHOW(HEAT_CAPACITY, water_J_K + copper_J_K));
        return;
    }
    SAY("text", "Only the plate, and the coolant that stands in it. These sizes are assumed, not measured.");
    begin_rows(self, "steps");
    ROW("Water", words("%s × %s", mass(self, WATER_KG, 4).text, SHOW(SPECIFIC_HEAT, WATER_J_KG_K)).text,
        SHOW(HEAT_CAPACITY, water_J_K));
    ROW("Copper", words("%s × %s", mass(self, COPPER_KG, 4).text, SHOW(SPECIFIC_HEAT, COPPER_J_KG_K)).text,
        SHOW(HEAT_CAPACITY, copper_J_K));
    ROW("Heat capacity C",
        words("%s + %s", SHOW(HEAT_CAPACITY, water_J_K), SHOW(HEAT_CAPACITY, copper_J_K)).text,
        SHOW(HEAT_CAPACITY, water_J_K + copper_J_K));
}

static void find_margin(author *self) {
    const hs_starved_plate *plate = self->plate;
    SAY("heading", "How far the die may warm");
    SAY("text",
        "On its way to the coolant the heat crosses two resistances: the die's own, then the plate's.");
    begin_rows(self, "steps");
    ROW("Die",
        words("%s + %s × (%s + %s)", SHOW(TEMPERATURE, plate->supply_C), SHOW(POWER, plate->power_W),
              SHOW(RESISTANCE, plate->die_K_W), SHOW(RESISTANCE, plate->plate_K_W))
            .text,
        SHOW(TEMPERATURE, self->answer->start_C));
    ROW("Margin",
        words("%s − %s", SHOW(TEMPERATURE, plate->throttle_C), SHOW(TEMPERATURE, self->answer->start_C)).text,
        SHOW(DIFFERENCE, self->answer->margin_K));
}

static void time_without_flow(author *self) {
    const hs_starved_answer *answer = self->answer;
    SAY("text",
        "With no flow, C dT/dt = P: every joule stays in the plate, and the die warms in a straight line.");
    begin_rows(self, "steps");
    ROW("Heating rate",
        words("%s ÷ %s", SHOW(POWER, self->plate->power_W),
              SHOW(HEAT_CAPACITY, self->plate->heat_capacity_J_K))
            .text,
        per_second(self, answer->rate_K_s).text);
    ROW("Time to throttle",
        words("%s ÷ %s", SHOW(DIFFERENCE, answer->margin_K), per_second(self, answer->rate_K_s).text).text,
        when(answer->throttle_s).text);
}

static void time_with_flow(author *self) {
    const hs_starved_plate *plate = self->plate;
    const hs_starved_answer *answer = self->answer;
    SAY("text",
        "The flow that is left still takes heat: C dT/dt = P − G (T − supply). With c the flow's heat "
        "capacity per second, G = c (1 − exp(−UA/c)), and the plate's rating gives UA = %s.",
        SHOW(CONDUCTANCE, answer->ua_W_K));
    begin_rows(self, "steps");
    ROW("Stream c",
        words("%s × %s", percent(plate->flow_share).text, SHOW(CONDUCTANCE, answer->rated_capacity_rate_W_K))
            .text,
        SHOW(CONDUCTANCE, answer->capacity_rate_W_K));
    ROW("Conductance G", "c (1 − exp(−UA/c))", SHOW(CONDUCTANCE, answer->conductance_W_K));
    ROW("Time constant", words("%s ÷ G", SHOW(HEAT_CAPACITY, plate->heat_capacity_J_K)).text,
        when(answer->time_constant_s).text);
    ROW("Rise in the end",
        words("%s × (1/G − %s)", SHOW(POWER, plate->power_W), SHOW(RESISTANCE, plate->plate_K_W)).text,
        SHOW(DIFFERENCE, answer->final_rise_K));
    if (!isnan(answer->throttle_s)) {
        ROW("Time to throttle",
            words("−%s × ln(1 − %s ÷ %s)", when(answer->time_constant_s).text,
                  SHOW(DIFFERENCE, answer->margin_K), SHOW(DIFFERENCE, answer->final_rise_K))
                .text,
            when(answer->throttle_s).text);
    }
}

static void find_time(author *self) {
    SAY("heading", "How long that takes");
    (self->plate->flow_share > 0 ? time_with_flow : time_without_flow)(self);
    if (isnan(self->answer->throttle_s)) {
        SAY("answer", "The GPU never throttles: its die settles at %s.",
            SHOW(TEMPERATURE, self->answer->start_C + self->answer->final_rise_K));
    } else {
        SAY("answer", "The GPU throttles after %s.", when(self->answer->throttle_s).text);
    }
}

static void show_engine(author *self) {
    const hs_starve_case *asked = &self->study->asked;
    SAY("heading", "The simulator's answer");
    add_block(self, "chart", "");
    begin_rows(self, "table");
    ROW("", "Closed form", "Engine");
    ROW(words("Throttles, at %s", SHOW(TEMPERATURE, self->plate->throttle_C)).text,
        when(asked->answer.throttle_s).text, when(asked->engine_throttle_s).text);
    ROW(words("Shuts down, at %s", SHOW(TEMPERATURE, self->study->shutdown_C)).text, "–",
        when(asked->engine_shutdown_s).text);
    if (isnan(asked->engine_throttle_s)) {
        SAY("text",
            "The engine blocks one node of a full rack, and its die follows the closed form all the way.");
        return;
    }
    SAY("text",
        "The engine blocks one node of a full rack, and knows what the formula does not: the firmware "
        "cuts power to hold the die at its limit. %s",
        isnan(asked->engine_shutdown_s)
            ? "The flow that is left carries the lower power, so the GPU limps on, and slows its whole job."
            : "But it can only cut so far. The plate goes on warming, the hardware halves the clock as a "
              "last resort, and then the GPU turns itself off.");
}

static void compare_flows(author *self) {
    SAY("heading", "If some flow is left");
    begin_rows(self, "table");
    ROW("Flow left", "Die heads for", "Throttles after", "Engine", "Shuts down");
    for (const hs_starve_case *one = self->study->by_flow; one < self->study->by_flow + HS_STARVE_SHARES;
         one++) {
        const double final_C = one->answer.start_C + one->answer.final_rise_K;
        ROW(percent(one->plate.flow_share).text, isinf(final_C) ? "no limit" : SHOW(TEMPERATURE, final_C),
            when(one->answer.throttle_s).text, when(one->engine_throttle_s).text,
            when(one->engine_shutdown_s).text);
    }
    SAY("text",
        "There is a cliff at %s of the flow. Above it the die only runs hotter, which is why a half-blocked "
        "node "
        "goes unnoticed. Below it the time left falls quickly towards %s.",
        percent(self->answer->safe_share).text, when(self->study->by_flow[0].answer.throttle_s).text);
}

static void compare_gpus(author *self) {
    SAY("heading", "Other GPUs on the same plate");
    begin_rows(self, "table");
    ROW("GPU", "Power", "Margin", "Throttles after", "Engine", "Safe flow");
    for (const hs_starve_case *one = self->study->by_gpu; one < self->study->by_gpu + self->study->gpu_count;
         one++) {
        sentence name = words("%s", one->gpu);
        for (char *letter = name.text; *letter != '\0'; letter++) {
            *letter = (char)toupper((unsigned char)*letter);
        }
        if (one->workable) {
            ROW(name.text, SHOW(POWER, one->plate.power_W), SHOW(DIFFERENCE, one->answer.margin_K),
                when(one->answer.throttle_s).text, when(one->engine_throttle_s).text,
                percent(one->answer.safe_share).text);
        } else {
            ROW(name.text, SHOW(POWER, one->plate.power_W), "–", "too hot to run", "–", "–");
        }
    }
    SAY("text", "Power counts twice: it heats the plate faster, and it leaves less margin to begin with. No "
                "operator is that quick. Only a standby pump or the GPU's own firmware can answer in time.");
    SAY("note",
        "Powers and limits are derived from nvidia-smi captures in NVIDIA/k8s-test-infra. Die resistances "
        "and the lowest throttled power are assumed. Leakage and boiling are left out.");
}

json_t *hs_starve_lesson(const hs_starve_study *study, hs_unit_system units) {
    author self = author_of(study, units);
    pose_question(&self);
    weigh_plate(&self);
    find_margin(&self);
    find_time(&self);
    show_engine(&self);
    compare_flows(&self);
    compare_gpus(&self);
    return self.blocks;
}

static void ask(const author *self, const sentence question, const sentence answer) {
    (void)json_array_append_new(self->blocks, json_pack("{soso}", "question", hs_json_text(question.text),
                                                        "answer", hs_json_text(answer.text)));
}

json_t *hs_starve_exercises(const hs_starve_study *study, hs_unit_system units) {
    const author writer = author_of(study, units);
    const author *self = &writer;
    const hs_starved_plate *plate = self->plate;
    const hs_starved_answer *stopped = &study->by_flow[0].answer;
    const double warmer_K = stopped->margin_K / 5;
    const double capped_W = 0.7 * plate->power_W;
    const double capped_margin_K =
        stopped->margin_K + (plate->power_W - capped_W) * (plate->plate_K_W + plate->die_K_W);
    const double operator_s = 300;
    ask(self,
        words("To save chiller energy, the supply is made %s warmer. How long does the GPU now last with no "
              "flow?",
              SHOW(DIFFERENCE, warmer_K)),
        words("The margin falls to %s and the heating rate stays, so %s.",
              SHOW(DIFFERENCE, stopped->margin_K - warmer_K),
              when((stopped->margin_K - warmer_K) / stopped->rate_K_s).text));
    ask(self,
        words("With the supply as it was, the GPU is capped at %s. How long does it last? Mind the margin.",
              SHOW(POWER, capped_W)),
        words("The die starts cooler, with a margin of %s, and warms at only %s: %s.",
              SHOW(DIFFERENCE, capped_margin_K), per_second(self, capped_W / plate->heat_capacity_J_K).text,
              when(capped_margin_K * plate->heat_capacity_J_K / capped_W).text));
    ask(self,
        words("An operator needs five minutes to answer an alarm. How much copper would buy that time?"),
        words("It takes %s × %g s ÷ %s = %s, which is %s of copper on every GPU.",
              SHOW(POWER, plate->power_W), operator_s, SHOW(DIFFERENCE, stopped->margin_K),
              SHOW(HEAT_CAPACITY, plate->power_W * operator_s / stopped->margin_K),
              mass(self, plate->power_W * operator_s / stopped->margin_K / COPPER_J_KG_K, 3).text));
    ask(self,
        words("One of a pod's 144 nodes is shut off. What does the pod's flow meter show, and what would you "
              "watch instead?"),
        words("At most 1 ÷ 144 = 0.7 %% less flow, which is lost in the noise. Watch for a GPU that is "
              "hotter than "
              "its neighbours at the same power."));
    return writer.blocks;
}
