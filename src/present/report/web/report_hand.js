/* The hand check: the arithmetic that a reviewer would do, with every factor, beside what the run gave. */
/* global Dom, Parts, Units */
/* exported HandCheck */
"use strict";

const HandCheck = (() => {
  const {show, table, titled} = Parts;
  const name = heading => [heading, item => item.name, "text"];
  const strong = text => Dom.el("strong", {}, text);

  /* In the units that the other factors are shown in. */
  function heatCapacity({heat_capacity_J_m3_K}) {
    const [volume, rise] = [Units.pick("m3", 1), Units.pick("K", 1)];
    const kilojoules = heat_capacity_J_m3_K / 1e3 / volume.convert(1) / rise.convert(1);
    return `${Units.number(kilojoules, 4)} kJ/(${volume.name} ${rise.name})`;
  }

  function tanks(run) {
    const of = (unit, key) => loop => show(unit, loop.outcome[key]);
    return titled(
      "The volume of a tank",
      Dom.note(
        "Volume = load × time ÷ (heat capacity × rise × efficiency), with no cooling at all until the plant is " +
          "back at full capacity. The run also counts the real load, the water in the pipes, free cooling and the " +
          "chillers' ramp. “Used” is the volume that the cooling drawn from the tank stands for.",
      ),
      table(
        run.loops.filter(loop => loop.tank),
        name("Loop"),
        ["Design load", loop => show("W", loop.design_load_W)],
        ["Time", of("s", "hand_time_s")],
        ["Heat capacity", heatCapacity],
        ["Rise", loop => show("K", loop.supply_C + loop.delta_t_K - loop.tank.charge_C)],
        ["Efficiency", loop => show("%", loop.tank.efficiency)],
        ["By hand", loop => strong(show("m3", loop.outcome.hand_volume_m3))],
        ["Used in this run", of("m3", "tank_used_m3")],
        ["Installed", of("m3", "tank_volume_m3")],
      ),
    );
  }

  function pipes(run) {
    const room_K = loop => loop.limit_C - loop.supply_C;
    const time_s = loop => (loop.volume_m3 * loop.heat_capacity_J_m3_K * room_K(loop)) / loop.design_load_W;
    return titled(
      "A loop without a tank",
      Dom.note(
        "Time to the limit = volume × heat capacity × (limit − set point) ÷ load, with no cooling and the water " +
          "well mixed. The run follows the warm water along the pipes.",
      ),
      table(
        run.loops.filter(loop => !loop.tank && Number.isFinite(loop.limit_C)),
        name("Loop"),
        ["Volume", loop => show("m3", loop.volume_m3)],
        ["Heat capacity", heatCapacity],
        ["Limit − set point", loop => show("K", room_K(loop))],
        ["Design load", loop => show("W", loop.design_load_W)],
        ["By hand", loop => strong(show("s", time_s(loop)))],
        ["Rides through in this run", loop => show("s", loop.outcome.ride_through_s)],
      ),
    );
  }

  function pods(run) {
    const kinds = run.plant.pods
      .map((pod, i) => ({...pod, start: signal => run.valueAt(signal, i, 0)}))
      .filter(pod => "gpu_W" in pod);
    const rise_K = pod => pod.start("pod_return_temperature") - pod.start("pod_supply_temperature");
    const die_C = pod => pod.supply_C + pod.gpu_W * pod.gpu_resistance_K_W;
    const time_s = pod => (pod.gpu_heat_capacity_J_K * Math.max(0, pod.throttle_C - die_C(pod))) / pod.gpu_W;
    return [
      titled(
        "The rise across a pod's racks",
        Dom.note("Rise = heat to the liquid ÷ (flow × heat capacity), at design. The run starts at the mean load."),
        table(
          kinds,
          name("Pod"),
          ["Heat to the liquid", pod => show("W", pod.liquid_W)],
          ["Flow", pod => show("m3/s", pod.flow_m3_s)],
          ["Heat capacity", heatCapacity],
          ["By hand", pod => strong(show("K", pod.liquid_W / (pod.flow_m3_s * pod.heat_capacity_J_m3_K)))],
          ["At the run's start", pod => show("K", rise_K(pod))],
        ),
      ),
      titled(
        "A cold plate with no flow",
        Dom.note(
          "Die = supply + power × resistance, at full power and the plate's rated flow. If the flow stops, " +
            "time to throttle = heat capacity × (throttle − die) ÷ power.",
        ),
        table(
          kinds.filter(pod => pod.gpus > 0),
          name("Pod"),
          ["Supply", pod => show("degC", pod.supply_C)],
          ["Power", pod => show("W", pod.gpu_W)],
          ["Resistance", pod => show("K/W", pod.gpu_resistance_K_W)],
          ["Die by hand", pod => strong(show("degC", die_C(pod)))],
          ["At the run's start", pod => show("degC", pod.start("pod_gpu_temperature_max"))],
          ["Heat capacity", pod => show("J/K", pod.gpu_heat_capacity_J_K)],
          ["Throttle", pod => show("degC", pod.throttle_C)],
          ["Time to throttle", pod => strong(show("s", time_s(pod)))],
        ),
      ),
    ];
  }

  function section(run) {
    const checks = [tanks(run), pipes(run), ...pods(run)].filter(Boolean);
    return checks.length > 0 && Dom.section("Hand check", "The hand check", checks);
  }

  return {section};
})();
