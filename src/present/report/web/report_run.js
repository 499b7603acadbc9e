/* The charts, maps and plant of a run. All take the result and the time axis that they share. */
/* global Axis, Charts, Colours, Dom, Maps, Schematic, Sheet, Units */
/* exported RunCharts */
"use strict";

const RunCharts = (() => {
  const isEverActive = line => line.y.some(value => Math.abs(value) > 0);
  const differ = (a, b) =>
    a.y.length !== b.y.length || a.y.some((value, i) => Math.abs(value - b.y[i]) > 1e-4 * Math.abs(value));

  /* Those of the series that were recorded, as a chart; false if there are none. */
  function chart(plan, ...series) {
    const present = series.flat().filter(line => line && line.x);
    return present.length > 0 && Charts.lines({...plan, series: present});
  }

  /* A series for each loop, job or kind of pod. Pods that differ give their highest and their lowest. */
  function each(run, signal, style) {
    return !(signal in run.series)
      ? []
      : run.names(signal).flatMap((name, i) => {
          const [line, lowest] = [run.line(signal, i), run.line(signal, i, "lowest")];
          const common = {label: name, colour: Colours.series(i), style};
          return lowest && differ(line, lowest)
            ? [
                {...common, ...line, label: `${name}, highest`},
                {...common, ...lowest, label: `${name}, lowest`, style: "dashed"},
              ]
            : line
              ? [{...common, ...line}]
              : [];
        });
  }

  const hasSeveralTanks = loop => (loop.stages || []).flatMap(stage => stage.tanks || []).length > 1;
  const limit = (label, value) => (Number.isFinite(value) ? [{label, value}] : []);
  const loopLimits = loop => limit("supply limit", loop.limit_C);

  function dieLimits({plant}) {
    const levels = (label, key) => [...new Set(plant.pods.map(pod => pod[key]))].flatMap(value => limit(label, value));
    return [
      ...limit("required", plant.require.gpu_limit_C),
      ...levels("throttle", "throttle_C"),
      ...levels("shutdown", "shutdown_C"),
    ];
  }

  /* The two edges of the band that is required round a pod's set point, as lines. */
  function bandEdges(run, i) {
    const [width_K, aim] = [run.plant.require.pod_supply_band_K, run.line("pod_set_point", i)];
    const edge = side => ({x: aim.x, y: aim.y.map(set_C => set_C + side * width_K)});
    const look = {colour: Colours.soft, style: "dashed"};
    return Number.isFinite(width_K) && aim ? [{label: "band", ...look, ...edge(1)}, {...look, ...edge(-1)}] : [];
  }

  function loopCharts(run, axis, loop) {
    const name = `${loop.is_plant ? "Plant" : "Loop"} ${loop.name}`;
    const series = (label, signal, more) => ({label, ...run.line(signal, loop.index), ...more});
    const duties = [
      series("heat in", "loop_heat", {colour: Colours.ink}),
      series("chillers", "loop_chiller_cooling", {colour: Colours.series(0)}),
      series("free cooling", "loop_free_cooling", {colour: Colours.series(2)}),
      series("exported", "loop_exported_heat", {colour: Colours.series(3)}),
    ];
    return [
      chart(
        {title: `${name}: water`, unit: "degC", axis, limits: loopLimits(loop)},
        series("supply", "loop_supply_temperature"),
        series("return", "loop_return_temperature"),
      ),
      chart(
        {title: `${name}: heat in and out`, unit: "W", axis, floor: 0},
        duties.filter(duty => duty.y && isEverActive(duty)),
      ),
    ];
  }

  function podCharts(run, axis, pod, i) {
    const series = (label, signal, which, list) => ({
      label: pod.count > 1 ? `${label}, ${which} pod` : label,
      ...run.line(signal, i, list),
    });
    const limits = [...limit("supply limit", pod.supply_limit_C), ...limit("return limit", pod.return_limit_C)];
    return [
      chart(
        {title: `Pod ${pod.name}: coolant`, unit: "degC", axis, limits},
        series("supply", "pod_supply_temperature", "warmest"),
        series("return", "pod_return_temperature", "warmest"),
        bandEdges(run, i),
      ),
      chart(
        {title: `Pod ${pod.name}: CDUs`, unit: "%", axis, floor: 0},
        series("pump speed", "pod_pump_speed", "slowest", "lowest"),
        !pod.to_air && series("valve opening", "pod_valve_opening", "widest"),
      ),
    ];
  }

  function signals(run, axis) {
    const {plant} = run;
    const active = series => series.filter(line => line.y && isEverActive(line));
    const [ups, ofBoards] = [run.line("ups_charge"), each(run, "board_ups_charge")];
    return Charts.grid([
      chart(
        {title: "Power", unit: "W", axis, floor: 0},
        {label: "IT", ...run.line("it_power")},
        {label: "whole facility", ...run.line("facility_power")},
      ),
      chart(
        {title: "Hottest GPU die", unit: "degC", axis, limits: dieLimits(run)},
        each(run, "pod_gpu_temperature_max"),
      ),
      ...run.loops.map(loop => loopCharts(run, axis, loop)),
      chart(
        {title: "Chillers running", unit: "1", axis, floor: 0, whole: true},
        each(run, "loop_chillers_running", "steps").filter(line =>
          plant.loops.some(loop => loop.name === line.label && loop.chillers > 0),
        ),
      ),
      chart({title: "Tank charge", unit: "%", axis, floor: 0}, each(run, "loop_tank_charge")),
      plant.loops.some(hasSeveralTanks) &&
        chart({title: "Water leaving each tank", unit: "degC", axis}, each(run, "tank_outlet_temperature")),
      ...plant.pods.map((pod, i) => podCharts(run, axis, pod, i)),
      chart({title: "Flow in a pod", unit: "m3/s", axis, floor: 0}, each(run, "pod_flow")),
      chart({title: "Flow in the loops", unit: "m3/s", axis, floor: 0}, each(run, "loop_flow")),
      chart(
        {title: "GPUs held back", unit: "1", axis, floor: 0, whole: true},
        active([
          {label: "throttled", ...run.line("rack_gpus_throttled"), style: "steps"},
          {label: "shut down", ...run.line("rack_gpus_shut_down"), style: "steps"},
        ]),
      ),
      chart({title: "Step time", unit: "s", axis, floor: 0}, active(each(run, "job_step_time"))),
      plant.room.simulated &&
        chart(
          {title: "Room air", unit: "degC", axis, limits: limit("limit", plant.room.limit_C)},
          {label: "at the racks' inlets", ...run.line("room_temperature")},
        ),
      chart({title: "Load on each board", unit: "W", axis, floor: 0}, each(run, "board_power")),
      ups &&
        ups.y.some(charge => charge < 0.9) &&
        chart({title: "UPS charge", unit: "%", axis, floor: 0}, ofBoards.length > 0 ? ofBoards : ups),
    ]);
  }

  /* A picker for the signals that have no chart of their own. `seriesOf(signal)` gives their lines. */
  function anySignal(run, axis, seriesOf) {
    const choices = Object.entries(run.series)
      .filter(([name]) => seriesOf(name).length > 0)
      .map(([name, {meaning}]) => ({value: name, text: `${name}: ${meaning}`}));
    return Dom.el(
      "div",
      {class: "screen-only"},
      Sheet.chooser(
        "Any other signal",
        [{value: null, text: "Choose…"}, ...choices],
        name =>
          name && Charts.grid([chart({title: name, unit: run.series[name].unit, axis, wide: true}, seriesOf(name))]),
      ),
    );
  }

  function scale(ramp, low_C, high_C) {
    const top_C = Math.max(high_C, low_C + 2);
    return {
      channels: value => ramp.channels((value - low_C) / (top_C - low_C)),
      key: {ramp, label: Units.show("degC", low_C), upTo: Units.show("degC", top_C)},
    };
  }

  function thermocline(run, axis, loop, wide) {
    const cells = run.tank(loop.index);
    if (!cells) {
      return false;
    }
    const [low_C, high_C] = Charts.extent(
      ...cells.ends.map((_, column) => Array.from({length: cells.bands}, (__, band) => cells.at(column, band))),
    );
    const {channels, key} = scale(Colours.water, low_C, Math.max(high_C, loop.supply_C + loop.delta_t_K));
    const {height_m} = loop.tank;
    const {name, convert} = Units.pick("m", height_m);
    return Maps.draw({
      title: `${hasSeveralTanks(loop) ? "Main tanks" : "Tank"} of loop ${loop.name}`,
      axis,
      wide,
      cells,
      channels,
      keys: [key],
      vertical: {unit: `height, ${name}`, top: convert(height_m), bottom: 0},
      describe: (column, band) => [
        Units.show("s", cells.ends[column]),
        `${Units.show("m", height_m * (1 - (band + 0.5) / cells.bands))} up: ` +
          Units.show("degC", cells.at(column, band)),
      ],
    });
  }

  /* "main[3].rack[2]" for a rack, or "main[3]" for a pod. */
  function placeName({pods}, index, ofRack) {
    const pod = pods.filter(kind => (ofRack ? kind.first_rack : kind.first_pod) <= index).pop();
    const rack = index - pod.first_rack;
    return ofRack
      ? `${pod.name}[${Math.floor(rack / pod.racks)}].rack[${rack % pod.racks}]`
      : `${pod.name}[${index - pod.first_pod}]`;
  }

  const heatMap = ({maps}) => maps.rack_gpu_temperature_max || maps.pod_gpu_temperature_max;

  /* Whether the map of racks is all one colour. */
  function isEven(run) {
    const heat = heatMap(run);
    return heat && heat.high - heat.low < 1.5 && run.summary.gpus_throttled + run.summary.gpus_shut_down === 0;
  }

  /* One map holds both: a GPU that is held back ranks above any temperature, and so covers it. */
  function racks(run, axis) {
    const [THROTTLED, SHUT_DOWN] = [1e4, 2e4];
    const STATES = {[THROTTLED]: [0, 114, 178], [SHUT_DOWN]: [28, 37, 48]};
    const {rack_gpu_temperature_max: byRack, rack_gpus_throttled: throttled, rack_gpus_shut_down: off} = run.maps;
    const heat = heatMap(run);
    if (!heat) {
      return false;
    }
    const count = (map, column, band) => (map ? Math.round(map.at(column, band)) : 0);
    const at = (column, band) =>
      count(off, column, band) > 0 ? SHUT_DOWN : count(throttled, column, band) > 0 ? THROTTLED : heat.at(column, band);
    const {channels, key} = scale(
      Colours.heat,
      5 * Math.floor((heat.low - 2) / 5) /* so that the coolest rack is not as pale as the paper */,
      Math.max(heat.high, ...run.plant.pods.map(pod => pod.throttle_C)),
    );
    const firstItem = band => Math.ceil((band * heat.items) / heat.bands);
    const noun = byRack ? "rack" : "pod";
    return Maps.draw({
      title: `Hottest die in each ${noun}`,
      axis,
      wide: true,
      height: isEven(run) ? 130 : Math.min(110 + 14 * heat.bands, 320),
      cells: {...heat, at},
      channels: value => STATES[value] || channels(value),
      vertical: {unit: `${noun} number`, top: -0.5, bottom: heat.items - 0.5},
      keys: [
        key,
        throttled && {label: "GPUs throttled", colour: `rgb(${STATES[THROTTLED]})`, shape: "block"},
        off && {label: "GPUs shut down", colour: `rgb(${STATES[SHUT_DOWN]})`, shape: "block"},
      ].filter(Boolean),
      describe: (column, band) =>
        [
          [...new Set([firstItem(band), firstItem(band + 1) - 1])]
            .map(item => heat.names[item] || placeName(run.plant, item, byRack))
            .join(" to "),
          `${Units.show("s", heat.ends[column])}: ${Units.show("degC", heat.at(column, band))}`,
          count(throttled, column, band) > 0 && `${count(throttled, column, band)} throttled`,
          count(off, column, band) > 0 && `${count(off, column, band)} shut down`,
        ].filter(Boolean),
    });
  }

  /* When the first harm was done, or else the middle of the time without cooling, or else the hottest moment. */
  function tellingTime(run) {
    const {summary} = run;
    const harms = [
      ...["first_throttle_s", "first_shutdown_s", "first_power_loss_s"].map(key => summary[key]),
      ...run.loops.flatMap(({outcome}) => [outcome.first_over_limit_s, outcome.first_starved_s]),
    ].filter(Number.isFinite);
    const [lost_s] = Charts.extent(run.loops.map(loop => loop.outcome.cooling_lost_s));
    const deficit = run.loops.find(loop => loop.outcome.cooling_lost_s === lost_s);
    const hottest = run.line("pod_gpu_temperature_max") || run.line("loop_supply_temperature");
    if (harms.length > 0) {
      return Math.min(Math.floor(Math.min(...harms)) + 1, summary.simulated_s);
    }
    if (deficit) {
      return (lost_s + (deficit.outcome.cooling_back_s || summary.simulated_s)) / 2;
    }
    return hottest ? hottest.x[hottest.y.indexOf(Charts.extent(hottest.y)[1])] : 0;
  }

  function reader(run, time_s) {
    return (signal, index) => {
      const tank = signal === "loop_tank_temperature" && run.tank(index);
      return tank
        ? Array.from({length: tank.bands}, (_, band) => tank.at(Charts.nearest({x: tank.ends}, time_s), band))
        : signal === "loop_tank_temperature"
          ? []
          : run.valueAt(signal, index, time_s, signal === "pod_flow" ? "lowest" : "lines");
    };
  }

  function schematicAtAnyTime(run) {
    const schematic = new Schematic(run.plant);
    const shown = Dom.el("output");
    const showAt = time_s => {
      shown.textContent = Units.show("s", time_s);
      schematic.show(reader(run, time_s));
    };
    const slider = Dom.el("input", {
      type: "range",
      min: 0,
      max: run.summary.simulated_s,
      step: "any",
      value: tellingTime(run),
      class: "screen-only",
      "aria-label": "Time",
      input: () => showAt(Number(slider.value)),
    });
    showAt(tellingTime(run));
    return [
      Dom.el("div", {class: "controls"}, "As it stands at", shown, slider),
      schematic.element,
      run.plant.pods.some(pod => pod.count > 1) &&
        Dom.note("Pods of one kind are drawn once, with the highest temperatures and the lowest flow among them."),
    ];
  }

  function drawings(run, blocks) {
    const axis = new Axis({range: [0, run.summary.simulated_s || 1], marks: Sheet.marks(blocks)});
    const tanks = run.loops.filter(loop => loop.tank);
    return {
      Plant: () => schematicAtAnyTime(run),
      Charts: () => [
        Dom.note(
          axis.marks.length > 0 && "The numbers mark the events above. ",
          run.summary.power_swing_kW > 0 && "Powers are means between recorded times. ",
          Dom.el("span", {class: "screen-only"}, "Drag across a chart to zoom them all, and double-click to go back."),
        ),
        signals(run, axis),
        anySignal(run, axis, signal => each(run, signal)),
      ],
      Tanks: () =>
        tanks.length > 0 && [
          Dom.note("Warm return water enters at the top, and the thermocline moves down as a tank discharges."),
          Charts.grid(tanks.map(loop => thermocline(run, axis, loop, tanks.length === 1))),
        ],
      Racks: () =>
        run.summary.gpus > 0 && [
          isEven(run) && Dom.note("Every rack's hottest die stays at much the same temperature throughout."),
          Charts.grid([racks(run, axis)]),
        ],
    };
  }

  return {chart, each, bandEdges, dieLimits, loopLimits, anySignal, drawings};
})();
