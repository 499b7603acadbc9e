/* The charts of several runs, with a colour for each. Loops, pods and jobs are matched by name. */
/* global Axis, Charts, Colours, RunCharts */
/* exported OverlayCharts */
"use strict";

const OverlayCharts = (() => {
  function seriesOf(runs, signal, name, {style, list} = {}) {
    return runs
      .map(
        (run, i) =>
          signal in run.series && {
            label: run.file,
            colour: Colours.series(i),
            style,
            ...run.line(signal, run.names(signal).indexOf(name), list),
          },
      )
      .filter(series => series && series.x);
  }

  const namesOf = (runs, signal) => [...new Set(runs.flatMap(run => (signal in run.series ? run.names(signal) : [])))];

  function charts(runs, axis) {
    /* A limit that not all the runs share says whose it is. */
    const limitsOf = find => {
      const all = runs.flatMap(run => find(run).map(limit => ({...limit, file: run.file})));
      const alike = limit => all.filter(other => other.value === limit.value);
      const whose = limit => (alike(limit).length < runs.length ? alike(limit).map(({file}) => file) : []);
      const named = limit => ({...limit, label: [limit.label, ...whose(limit)].join(", ")});
      return all.filter(limit => alike(limit)[0] === limit).map(named);
    };
    const forEach = (signal, title, plan) =>
      namesOf(runs, signal).map(name => {
        const series = seriesOf(runs, signal, name, plan);
        return (
          series.some(line => line.y.some(Boolean)) &&
          RunCharts.chart(
            {title: title(name), axis, ...plan, limits: limitsOf(run => plan.limits?.(run, name) ?? [])},
            series,
          )
        );
      });
    const loopLimits = (run, name) => run.loops.filter(loop => loop.name === name).flatMap(RunCharts.loopLimits);
    const steadyBand = (run, name) =>
      RunCharts.bandEdges(run, run.names("pod_supply_temperature").indexOf(name))
        .filter(({y}) => y.every(value => value === y[0]))
        .map(({y}) => ({label: "band", value: y[0]}));
    return Charts.grid([
      forEach("loop_supply_temperature", name => `Loop ${name}: supply`, {unit: "degC", limits: loopLimits}),
      forEach("loop_tank_charge", name => `Loop ${name}: tank charge`, {unit: "%", floor: 0}),
      forEach("loop_chillers_running", name => `Loop ${name}: chillers running`, {
        unit: "1",
        floor: 0,
        whole: true,
        style: "steps",
      }),
      forEach("pod_gpu_temperature_max", name => `Pod ${name}: hottest die`, {
        unit: "degC",
        limits: RunCharts.dieLimits,
      }),
      forEach("pod_supply_temperature", name => `Pod ${name}: warmest supply`, {unit: "degC", limits: steadyBand}),
      forEach("pod_flow", name => `Pod ${name}: lowest flow`, {unit: "m3/s", floor: 0, list: "lowest"}),
      forEach("rack_gpus_throttled", () => "GPUs throttled", {unit: "1", floor: 0, whole: true, style: "steps"}),
      forEach("job_step_time", name => `Job ${name}: step time`, {unit: "s", floor: 0}),
      forEach("facility_power", () => "Power of the whole facility", {unit: "W", floor: 0}),
    ]);
  }

  function drawings(runs) {
    const axis = new Axis({range: [0, Math.max(...runs.map(run => run.summary.simulated_s)) || 1]});
    const anyOf = signal =>
      namesOf(runs, signal).flatMap((name, i) =>
        seriesOf(runs, signal, name).map(series => ({
          ...series,
          label: `${series.label} ${name}`,
          style: i % 2 ? "dashed" : "line",
        })),
      );
    return {Charts: () => [charts(runs, axis), RunCharts.anySignal(runs[0], axis, anyOf)]};
  }

  return {drawings};
})();
