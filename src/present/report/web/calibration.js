/* The page of `compare` and `fit`: each measured signal with the model laid over it, beside their difference. */
/* global Axis, Charts, Colours, Dom, Page, Units */
"use strict";

Page.start(() => {
  const {title, log, channels, tables, fit, warnings} = Page.data;
  const {errors, settings} = tables[Units.system()];
  const [first, last] = Charts.extent(...channels.map(channel => channel.time));
  const axis = new Axis({range: [first, Math.max(last, first + 1)]});
  /* More dots than this would hide one another, and be slow to draw. */
  const MOST_POINTS = 1000;

  function table(rows) {
    const headings = rows[0].map(({heading, number}) => number ? Dom.number(heading) : heading);
    return Dom.table(headings, rows.map(([name, ...cells]) => [Dom.code(name.text), ...cells.map(cell => cell.text)]));
  }

  function overlay({signal, column, unit, errorUnit, time, measured, model, before}) {
    const name = column.replace(/\s*[([][^([]*[)\]]$/, "") || column; /* the log's unit may not be the one shown */
    const style = time.length > MOST_POINTS ? "line" : "points";
    const difference = model.map((value, i) => value === null ? NaN : value - measured[i]);
    return [
      Charts.lines({title: signal, unit, axis, series: [
        {label: fit ? "Calibrated model" : "Model", x: time, y: model, colour: Colours.series(1)},
        before && {label: "Before", x: time, y: before, colour: Colours.soft, style: "dashed"},
        {label: `Measured: ${name}`, x: time, y: measured, colour: Colours.series(5), style},
      ].filter(Boolean)}),
      Charts.lines({title: "Model less measurement", unit: errorUnit, axis, floor: 0,
        series: [{label: name, x: time, y: difference, colour: Colours.series(0), style}]}),
    ];
  }

  return [
    Page.header(title, `${fit ? "Fitted to" : "Compared with"} ${log}`, `heatsoak ${Page.version}`),
    fit && Dom.banner(fit.conclusive ? "good" : "unsure", fit.conclusive ? "Calibrated" : "Inconclusive",
      [`${fit.verdict}.`, ...fit.advice.filter(Boolean)]),
    fit && Dom.section("Settings", "Fitted settings", table(settings)),
    Dom.section("Errors", "Errors", Dom.note("Each is the model less the measurement."), table(errors)),
    Dom.section("Overlay", "Model and measurement",
      Dom.note("Differences that scatter round zero are noise. A pattern in them is something that the model lacks."),
      Charts.grid(channels.map(overlay))),
    warnings.length > 0 && Dom.section("Warnings", "Warnings", Dom.list(warnings)),
  ];
});
