/* Several runs side by side, a colour for each. Loops, pods and jobs are matched by name. */
/* global Axis, Charts, Colours, Dom, Page, Parts, RunCharts, RunReport, Units */
/* exported OverlayReport */
"use strict";

const OverlayReport = (() => {
  const {el} = Dom;
  const distinct = items => [...new Set(items)];

  function comparison(runs) {
    const figures = runs.map(run => RunReport.figures(run).filter(Boolean));
    const cell = figure =>
      figure ? [Parts.toned(figure.tone || "", figure.value), el("div", {class: "note"}, figure.detail)] : Units.NONE;
    const name = (run, i) => el("span", {class: "key"}, el("i", {style: `color: ${Colours.series(i)}`}), run.file);
    return Dom.table(
      ["", ...runs.map((run, i) => ({text: name(run, i)}))],
      [
        [
          "Verdict",
          ...runs.map(run => [
            Parts.verdict(run.summary.verdict),
            !run.complete && " (partial)",
            run.summary.reasons.map(reason => el("div", {class: "note"}, Parts.sentence(reason))),
          ]),
        ],
        ...(distinct(runs.map(run => run.title)).length > 1 ? [["Title", ...runs.map(run => run.title)]] : []),
        ...(runs.some(run => run.overrides.length > 0)
          ? [["With", ...runs.map(run => run.overrides.map(text => el("div", {}, Dom.code(text))))]]
          : []),
        ...distinct(figures.flat().map(figure => figure.label)).map(label => [
          label,
          ...figures.map(list => cell(list.find(figure => figure.label === label))),
        ]),
      ],
    );
  }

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

  const namesOf = (runs, signal) => distinct(runs.flatMap(run => (signal in run.series ? run.names(signal) : [])));

  function charts(runs, axis) {
    const once = limits => limits.filter((limit, i) => limits.findIndex(other => other.value === limit.value) === i);
    const forEach = (signal, title, plan) =>
      namesOf(runs, signal).map(name => {
        const series = seriesOf(runs, signal, name, plan);
        return (
          series.some(line => line.y.some(Boolean)) &&
          RunCharts.chart(
            {title: title(name), axis, ...plan, limits: once(plan.limits ? plan.limits(name) : [])},
            series,
          )
        );
      });
    const loopLimits = name =>
      runs
        .flatMap(run => run.loops)
        .filter(loop => loop.name === name)
        .flatMap(RunCharts.loopLimits);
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
        limits: () => runs.flatMap(RunCharts.dieLimits),
      }),
      forEach("pod_supply_temperature", name => `Pod ${name}: warmest supply`, {unit: "degC"}),
      forEach("pod_flow", name => `Pod ${name}: lowest flow`, {unit: "m3/s", floor: 0, list: "lowest"}),
      forEach("rack_gpus_throttled", () => "GPUs throttled", {unit: "1", floor: 0, whole: true, style: "steps"}),
      forEach("job_step_time", name => `Job ${name}: step time`, {unit: "s", floor: 0}),
      forEach("facility_power", () => "Power of the whole facility", {unit: "W", floor: 0}),
    ]);
  }

  /* A section of a run's own report, renamed to say whose it is. */
  function ofRun(section, run) {
    section.firstChild.append(` in ${run.file}`);
    ["id", "data-name"].forEach(attribute => section.removeAttribute(attribute));
    return section;
  }

  function assumptions(runs) {
    const valuesAt = path =>
      runs
        .map(run => run.assumptions.find(item => item.path === path))
        .map(item => (item ? Parts.assumedValue(item) : Units.NONE));
    const differing = distinct(runs.flatMap(run => run.assumptions.map(item => item.path))).filter(
      path => distinct(valuesAt(path)).length > 1,
    );
    return Parts.assumptions(
      runs[0].assumptions.filter(item => !differing.includes(item.path)),
      Parts.titled(
        "Assumed differently",
        differing.length > 0 &&
          Dom.table(
            ["Setting", ...runs.map(run => run.file)],
            differing.map(path => [Dom.code(path), ...valuesAt(path)]),
          ),
      ),
    );
  }

  function render(runs) {
    const titles = distinct(runs.map(run => run.title));
    const axis = new Axis({range: [0, Math.max(...runs.map(run => run.summary.simulated_s)) || 1]});
    const anyOf = signal =>
      namesOf(runs, signal).flatMap((name, i) =>
        seriesOf(runs, signal, name).map(series => ({
          ...series,
          label: `${series.label} ${name}`,
          style: i % 2 ? "dashed" : "line",
        })),
      );
    return [
      Page.header(titles.length === 1 && titles[0] ? titles[0] : "Runs compared", `${runs.length} runs overlaid`),
      comparison(runs),
      runs.map(run => Parts.warnings({summary: {warnings: run.summary.warnings.map(text => `${run.file}: ${text}`)}})),
      Dom.section("Charts", "Through the runs", charts(runs, axis), RunCharts.anySignal(runs[0], axis, anyOf)),
      runs.map(run => ofRun(RunReport.timeline(run, RunReport.moments(run)), run)),
      assumptions(runs),
      Parts.foot(...runs),
    ];
  }

  return {render};
})();
