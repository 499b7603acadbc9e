/* The guided lessons, by the names of their scenarios in scenarios/lessons.

   A step starts `from` some edits and sets a `task`. Once a run has `met` it, `learnt` says why, with that run's own
   figures. `answer` is one set of edits that meets it. */
/* global Units */
/* exported Lessons */
"use strict";

const Lessons = (() => {
  const seconds = time_s => Units.show("s", time_s);
  const setting = (run, path, otherwise) => (path in run.edits.settings ? run.edits.settings[path] : otherwise);
  const has = (run, {target}) => run.edits.faults.some(fault => fault.target === target);
  const since = (run, time_s) => time_s - Math.min(...run.edits.faults.map(fault => fault.at_s));
  const throttled = run => run.summary.first_throttle_s !== null;
  const toThrottle = run => (throttled(run) ? since(run, run.summary.first_throttle_s) : NaN);

  function starvedPlate() {
    const [POWER, CAPACITY] = ["pods.bench.gpu.power", "pods.bench.plate.heat_capacity"];
    const block = {do: "block", target: "pods.bench[0].rack[0].node[0]", at_s: 5};
    const flowLeft = run => Math.min(...run.edits.faults.map(fault => fault.flow_share || 0));
    return {
      fault_s: block.at_s,
      buttons: ["Block a node"],
      controls: [POWER, CAPACITY, "pods.bench.cdu.supply"],
      charts: ["Hottest die", "GPU power", "Node flow", "Pod flow"],
      steps: [
        {
          task: () =>
            `A 1 kW GPU runs ${Units.show("K", 25)} below its throttling point. Guess how long it lasts with ` +
            "no coolant flow, then press “Block a node”.",
          from: {},
          answer: {faults: [block]},
          met: run => run.edits.faults.length > 0 && throttled(run),
          learnt: run =>
            `It throttled after ${seconds(toThrottle(run))}. Only the plate soaks up the heat, so time = ` +
            "margin × heat capacity ÷ power. The pod’s flow fell by just one node’s share: its meter hides the fault.",
        },
        {
          task: () =>
            "A blockage is seldom complete. Move “Flow left” to the least flow at which the GPU does not " +
            "throttle.",
          from: {faults: [block], settings: {duration: 240}},
          answer: {faults: [{...block, flow_share: 0.23}], settings: {duration: 240}},
          met: run => flowLeft(run) <= 0.25 && !throttled(run),
          learnt: run =>
            `About a quarter is enough: with ${Units.show("%", flowLeft(run))} the die reached ` +
            `${Units.show("degC", run.summary.gpu_peak_C)}. A node can lose most of its flow and only run hot.`,
        },
        {
          task: () =>
            "With the node shut again, raise the GPU’s power by 40 %, to 1.4 kW. Does the time fall in " +
            "proportion, to 8.6 s?",
          from: {faults: [block]},
          answer: {faults: [block], settings: {[POWER]: 1400}},
          met: run => setting(run, POWER, 0) >= 1400 && toThrottle(run) > 0,
          learnt: run =>
            `It falls further, to ${seconds(toThrottle(run))}. Power counts twice: the plate warms ` +
            "faster, and the die starts nearer to its limit.",
        },
        {
          task: () => "Back at 1 kW, buy time with metal. What heat capacity holds off throttling for 30 s?",
          from: {faults: [block]},
          answer: {faults: [block], settings: {[CAPACITY]: 1220}},
          met: run => setting(run, CAPACITY, 0) > 480 && toThrottle(run) >= 29.9,
          learnt: run =>
            `${Units.show("J/K", setting(run, CAPACITY))} gave ${seconds(toThrottle(run))}. That is about ` +
            "2 kg more copper on every GPU, and still too short for a person to act. Flow has to come back by itself.",
        },
      ],
    };
  }

  function pumpFailover() {
    const [CHANGEOVER, FEED] = ["changeover", "feed"].map(key => `pods.main.cdu.pump.${key}`);
    const SUPPLY = "pods.main.cdu.supply";
    const trip = {do: "trip", target: "pods.main[0].cdu[0].pump[0]", at_s: 10};
    const outage = {do: "trip", target: "utility", at_s: 10};
    return {
      fault_s: trip.at_s,
      buttons: ["Trip the pump", "Drop the utility"],
      controls: [CHANGEOVER, "pods.main.cdu.pump.ramp", SUPPLY, "pods.main.gpu.power", FEED, "power.generator_start"],
      charts: ["Hottest die", "Pod flow", "GPU power", "Pod coolant"],
      steps: [
        {
          task: () =>
            "One pump feeds 576 GPUs, and a standby waits beside it. Press “Trip the pump”, and watch the " +
            "standby race the plates.",
          from: {},
          answer: {faults: [trip]},
          met: run => has(run, trip) && !throttled(run),
          learnt: run =>
            `The standby won, with ${Units.show("K", run.summary.gpu_margin_K)} to spare. While the flow ` +
            "was gone, every die in the pod was a starved plate.",
        },
        {
          task: () =>
            "The controller may wait to be sure that the pump has failed. Lengthen “Standby pump starts " +
            "after” until the GPUs just throttle.",
          from: {faults: [trip]},
          answer: {faults: [trip], settings: {[CHANGEOVER]: 8}},
          met: run => throttled(run) && setting(run, CHANGEOVER, Infinity) <= 10,
          learnt: run =>
            `With a wait of ${seconds(setting(run, CHANGEOVER))}, all ${run.summary.gpus_throttled} ` +
            "throttled together. The pipes hold a tonne of cool liquid, and none of it helps while it stands still.",
        },
        {
          task: () => "Suppose that the wait is fixed at 10 s. Win the race some other way.",
          from: {faults: [trip], settings: {[CHANGEOVER]: 10}},
          answer: {faults: [trip], settings: {[CHANGEOVER]: 10, [SUPPLY]: 23}},
          met: run => has(run, trip) && setting(run, CHANGEOVER, 0) >= 10 && !throttled(run),
          learnt: () =>
            "Colder coolant or less power widens the margin. Both are paid for all year, in chiller energy " +
            "or in training speed, while a quick changeover costs nothing.",
        },
        {
          task: () => "Save on the UPS: feed the CDU pumps from the generator, then press “Drop the utility”.",
          from: {},
          answer: {faults: [outage], settings: {[FEED]: "generator"}},
          met: run => has(run, outage) && setting(run, FEED) === "generator" && throttled(run),
          learnt: run =>
            `The GPUs stayed up on the UPS, and throttled after ${seconds(toThrottle(run))}. A standby ` +
            "on the same dead supply is no standby: pumps belong on the UPS.",
        },
      ],
    };
  }

  function chillerWait() {
    const [TANK, RESTART, FEED] = ["tank.volume", "chiller.restart", "pump.feed"].map(key => `loops.cold.${key}`);
    const outage = {do: "trip", target: "utility", at_s: 60};
    const overLimit = run => run.summary.loops.cold.first_over_limit_s;
    const survived = run => has(run, outage) && run.summary.verdict !== "fail";
    return {
      fault_s: outage.at_s,
      buttons: ["Drop the utility", "Trip a chiller"],
      controls: [TANK, "loops.cold.tank.efficiency", RESTART, "power.generator_start", "loops.cold.load", FEED],
      charts: ["Loop supply", "Tank charge", "Heat and chillers", "Loop flow"],
      steps: [
        {
          task: () =>
            "The generator starts in 30 s, so an outage should be over in 30 s. Is it? Press “Drop the " + "utility”.",
          from: {},
          answer: {faults: [outage]},
          met: run => has(run, outage) && overLimit(run) !== null,
          learnt: run =>
            `The supply passed its limit ${seconds(since(run, overLimit(run)))} into the outage. Power was back, ` +
            "but a chiller takes minutes to restart, and the tank ran out of cold water first.",
        },
        {
          task: () => "Find the smallest tank that keeps the supply under its limit.",
          from: {faults: [outage]},
          answer: {faults: [outage], settings: {[TANK]: 34}},
          met: run => survived(run) && setting(run, TANK, Infinity) <= 36,
          learnt: run =>
            `${Units.show("m3", setting(run, TANK))} will do. The hand formula, flow × time ÷ efficiency, ` +
            `asks for ${Units.show("m3", run.summary.loops.cold.hand_volume_m3)}: it gives no credit for chillers ` +
            "that are loading up, or for the room under the limit.",
        },
        {
          task: () => "There is no room for a larger tank. Find the slowest chiller restart that will do.",
          from: {faults: [outage]},
          answer: {faults: [outage], settings: {[RESTART]: 120}},
          met: run => survived(run) && setting(run, TANK, 20) <= 20 && setting(run, RESTART, 0) >= 100,
          learnt: run =>
            `A restart in ${seconds(setting(run, RESTART))} is quick enough. Each minute saved is worth ` +
            `${Units.show("m3", 7.5)} of tank here, which is why rapid restart is worth paying for.`,
        },
        {
          task: () => "The tank is now ample. Feed the loop pumps from the utility alone, and see what it is worth.",
          from: {faults: [outage], settings: {[TANK]: 80}},
          answer: {faults: [outage], settings: {[TANK]: 80, [FEED]: "utility"}},
          met: run => has(run, outage) && setting(run, FEED) === "utility",
          learnt: () =>
            "Nothing. The tank stays full while the load cooks, since stored cold is no use without flow to " +
            "carry it. As in the first two lessons, the pumps come first.",
        },
      ],
    };
  }

  return {"starved-plate": starvedPlate(), "pump-failover": pumpFailover(), "chiller-wait": chillerWait()};
})();
