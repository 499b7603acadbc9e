#include "lab/lessons.h"

#include "present/figures/facts.h"

static const double COPPER_J_KG_K = 385; /* at 25 C */
static const double POUND_KG = 0.45359237;

#define GIVEN(path) hs_fact_number(facts, path)

static void time_the_throttling(json_t *facts) {
    hs_json_set_number(facts, "lasted_s", GIVEN("first_throttle_s") - GIVEN("fault_s"));
}

static void work_out_plate(json_t *facts) {
    const double copper_kg = (GIVEN("now.capacity_J_K") - GIVEN("was.capacity_J_K")) / COPPER_J_KG_K;
    time_the_throttling(facts);
    hs_json_set_number(facts, "in_proportion_s",
                       GIVEN("start.lasted_s") * GIVEN("was.power_W") / GIVEN("now.power_W"));
    hs_json_set_number(facts, "copper_kg", copper_kg);
    hs_json_set_number(facts, "copper_lb", copper_kg / POUND_KG);
}

static void work_out_tank(json_t *facts) {
    hs_json_set_number(facts, "lasted_s", GIVEN("loops.0.first_over_limit_s") - GIVEN("fault_s"));
    hs_json_set_number(facts, "each_minute_m3",
                       60 * GIVEN("loops.0.hand_volume_m3") / GIVEN("loops.0.hand_time_s"));
}

static bool passes(const json_t *facts) {
    return hs_fact_is(facts, "verdict", "pass");
}

static bool gives_way(const json_t *facts) {
    return GIVEN("lasted_s") >= 0;
}

static bool gives_way_sooner(const json_t *facts) {
    return GIVEN("lasted_s") < GIVEN("in_proportion_s");
}

/* To the figures that are shown. */
static bool lasts_30_s(const json_t *facts) {
    return GIVEN("lasted_s") >= 29.95;
}

static bool starves(const json_t *facts) {
    return GIVEN("loops.0.first_starved_s") >= 0;
}

// clang-format off
const hs_lesson hs_lessons[HS_LAB_LESSONS] = {
    {"starved-plate", 5, {"Block a node"}, {"Hottest die", "GPU power", "Node flow", "Pod flow"},
     {{"power_W", .path = "pods.bench.gpu.power"},
      {"capacity_J_K", .path = "pods.bench.plate.heat_capacity"},
      {"supply_C", .path = "pods.bench.cdu.supply"},
      {"duration_s", .path = "duration", .hidden = true},
      {"flow_share", .hidden = true}},
     work_out_plate,
     {{"The die, or chip, of a {now.power_W} GPU runs {gpu_margin_K} below the point where it throttles: slows down "
       "to save itself. Guess how long it lasts with no coolant flow, then press “Block a node”.",
       "Block a node", .begins_unbroken = true, .goal = gives_way,
       .learnt = "It throttled after {lasted_s}. Only the plate soaks up the heat, so time = margin × heat capacity ÷ "
                 "power. The pod kept {pods.0.flow_share_min:%} of its flow: its meter hides the fault."},
      {"A blockage is seldom complete. Move “Flow left” to the least flow at which the GPU does not throttle.",
       "Block a node", .given = {"duration_s", .number = 240}, .answer = {"flow_share", .number = 0.23},
       .open = {"flow_share"}, .goal = passes, .nudge = -0.03,
       .missed = "It still throttles, after {lasted_s}. Leave more flow.",
       .overshot = "It does not throttle with {now.flow_share:.0f%}, but less would do.",
       .learnt = "With {now.flow_share:.0f%} of its flow the die reached {gpu_peak_C}. A node can lose most of its flow "
                 "and only run hot."},
      {"With the node shut again, the GPU lasts {lasted_s}. Raise its power by 40 %, to 1.4 kW. Does the time fall in "
       "proportion?",
       "Block a node", .answer = {"power_W", .number = 1400}, .goal = gives_way_sooner,
       .learnt = "In proportion it would be {in_proportion_s}, but it is {lasted_s}. Power counts twice: the plate warms "
                 "faster, and the die starts nearer to its limit."},
      {"Back at {now.power_W}, buy time with metal. What heat capacity just holds off throttling for 30 s?",
       "Block a node", .answer = {"capacity_J_K", .number = 1200}, .open = {"capacity_J_K"}, .goal = lasts_30_s,
       .nudge = -100,
       .missed = "It lasts only {lasted_s}.",
       .overshot = "It lasts {lasted_s}, so less metal would do.",
       .learnt = "{now.capacity_J_K} gave {lasted_s}. That is [{us:if}{copper_lb:.1f} lb|{copper_kg:.1f} kg] more copper "
                 "on every GPU, and still too short for a person to act. Flow has to come back by itself."}},
     NULL},

    {"pump-failover", 10, {"Trip the pump", "Drop the utility"}, {"Hottest die", "Pod flow", "GPU power", "Pod coolant"},
     {{"changeover_s", .path = "pods.main.cdu.pump.changeover"},
      {"ramp_s", .path = "pods.main.cdu.pump.ramp"},
      {"supply_C", .path = "pods.main.cdu.supply"},
      {"power_W", .path = "pods.main.gpu.power"},
      {"feed", .path = "pods.main.cdu.pump.feed"},
      {"generator_s", .path = "power.generator_start"}},
     time_the_throttling,
     {{"One pump in a coolant distribution unit (CDU) feeds {gpus:#GPU}, and a standby waits beside it. Press “Trip the "
       "pump”, and watch the standby race the plates.",
       "Trip the pump", .begins_unbroken = true, .goal = passes,
       .learnt = "The standby won, with {gpu_margin_K} to spare. While the flow was gone, every die in the pod was a "
                 "starved plate."},
      {"The controller may wait to be sure that the pump has failed. Lengthen “Standby pump starts after” until the "
       "GPUs just throttle.",
       "Trip the pump", .answer = {"changeover_s", .number = 8}, .open = {"changeover_s"}, .goal = gives_way,
       .nudge = -2,
       .missed = "The standby still wins, with {gpu_margin_K} to spare.",
       .overshot = "They throttle with a wait of {now.changeover_s}, but a shorter one is enough.",
       .learnt = "With a wait of {now.changeover_s}, {gpus_throttled} of the {gpus} throttled. The pipes are full of cool "
                 "liquid, and none of it helps while it stands still."},
      {"Suppose that the wait is fixed at {now.changeover_s}. Win the race some other way.",
       "Trip the pump", .given = {"changeover_s", .number = 10}, .answer = {"supply_C", .number = 23},
       .open = {"supply_C", "power_W", "ramp_s"}, .goal = passes,
       .missed = "They still throttle, after {lasted_s}. What would widen their margin?",
       .learnt = "You won by {gpu_margin_K}.[ Coolant at {lowered.supply_C} is paid for all year, in chiller energy.]"
                 "[ A cap of {lowered.power_W} is paid for all year, in training speed.][ The pump comes up in "
                 "{lowered.ramp_s}.] A quick changeover would have cost nothing."},
      {"The uninterruptible power supply (UPS) is batteries, and they are dear. Feed the CDU pumps from the generator "
       "instead, then press “Drop the utility”.",
       "Drop the utility", .begins_unbroken = true, .answer = {"feed", .word = "generator"}, .goal = gives_way,
       .learnt = "The GPUs stayed up on the UPS, and throttled after {lasted_s}, while the generator took "
                 "{now.generator_s}. A standby on the same dead supply is no standby: pumps belong on the UPS."}},
     NULL},

    {"chiller-wait", 60, {"Drop the utility", "Trip a chiller"},
     {"Loop supply", "Tank charge", "Heat and chillers", "Loop flow"},
     {{"tank_m3", .path = "loops.cold.tank.volume"},
      {"efficiency", .path = "loops.cold.tank.efficiency"},
      {"restart_s", .path = "loops.cold.chiller.restart"},
      {"generator_s", .path = "power.generator_start"},
      {"load_W", .path = "loops.cold.load"},
      {"feed", .path = "loops.cold.pump.feed"}},
     work_out_tank,
     {{"The generator starts in {now.generator_s}, so an outage should be over in {now.generator_s}. Is it? Press “Drop "
       "the utility”.",
       "Drop the utility", .begins_unbroken = true, .goal = gives_way,
       .learnt = "The supply passed its limit {lasted_s} into the outage. Power was back, but a chiller takes "
                 "{now.restart_s} to restart, and the tank ran out of cold water first."},
      {"Find the smallest tank that keeps the supply under its limit.",
       "Drop the utility", .answer = {"tank_m3", .number = 34}, .open = {"tank_m3"}, .goal = passes, .nudge = -3,
       .missed = "The supply still passes its limit, {lasted_s} into the outage.",
       .overshot = "{now.tank_m3} will do, but so would a smaller tank.",
       .learnt = "{now.tank_m3} will do. The hand formula, flow × time ÷ efficiency, asks for {loops.0.hand_volume_m3}: it "
                 "gives no credit for chillers that are loading up, or for the room under the limit."},
      {"There is no room for a larger tank. Find the slowest chiller restart that will do.",
       "Drop the utility", .answer = {"restart_s", .number = 120}, .open = {"restart_s"}, .goal = passes, .nudge = 30,
       .missed = "The supply still passes its limit, {lasted_s} into the outage.",
       .overshot = "{now.restart_s} is quick enough, but a slower restart would do.",
       .learnt = "A restart in {now.restart_s} is quick enough. By the hand formula each minute saved is worth "
                 "{each_minute_m3} of tank here, which is why rapid restart is worth paying for."},
      {"The tank is now ample. Feed the loop pumps from the utility alone, and see what it is worth.",
       "Drop the utility", .given = {"tank_m3", .number = 80}, .answer = {"feed", .word = "utility"}, .goal = starves,
       .learnt = "Nothing. The load was starved of flow while the tank stayed {loops.0.tank_charge_min:.0f%} charged: stored "
                 "cold is no use without flow to carry it."}},
     "One rule ran through all three lessons: time = heat capacity × margin ÷ power. It gives a cold plate seconds, so "
     "flow must come back by itself, from a standby pump on the UPS. It gives a plant minutes, which a tank can stretch "
     "until the chillers are back. Every control is still yours: how small a tank can you make do with, at the same load?"}};
// clang-format on
