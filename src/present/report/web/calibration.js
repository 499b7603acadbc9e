/* The charts of `compare` and `fit`: each measured signal with the model laid over it, beside their difference. */
/* global Axis, Charts, Colours, Dom, Page, Sheet, Sources */
"use strict";

Page.start(() => {
  const {channels} = Page.data;
  const [first, last] = Charts.extent(...channels.map(channel => channel.time));
  const axis = new Axis({range: [first, Math.max(last, first + 1)]});
  /* More dots than this would hide one another, and be slow to draw. */
  const MOST_POINTS = 1000;

  function overlay({signal, column, unit, errorUnit, time, measured, model, before}) {
    const name = column.replace(/\s*[([][^([]*[)\]]$/, "") || column; /* the log's unit may not be the one shown */
    const style = time.length > MOST_POINTS ? "line" : "points";
    const difference = model.map((value, i) => value === null ? NaN : value - measured[i]);
    return [
      Charts.lines({title: signal, unit, axis, series: [
        {label: before ? "Calibrated model" : "Model", x: time, y: model, colour: Colours.series(1)},
        before && {label: "Before", x: time, y: before, colour: Colours.soft, style: "dashed"},
        {label: `Measured: ${name}`, x: time, y: measured, colour: Colours.series(5), style},
      ].filter(Boolean)}),
      Charts.lines({title: "Model less measurement", unit: errorUnit, axis, floor: 0,
        series: [{label: name, x: time, y: difference, colour: Colours.series(0), style}]}),
    ];
  }

  return Sheet.draw(Sheet.of(Page.data), {
    Overlay: () => [
      Dom.note("Differences that scatter round zero are noise. A pattern in them is something that the model lacks."),
      Charts.grid(channels.map(overlay)),
    ],
    Scenarios: () => Sources.draw(Page.data.files),
  });
});
