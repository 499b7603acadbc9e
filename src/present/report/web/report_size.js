/* The chart of a sizing's trials. */
/* global Axis, Charts, Dom */
/* exported SizeCharts */
"use strict";

const SizeCharts = (() => {
  function trials(size) {
    const [low, high] = Charts.extent(size.trials.map(trial => trial.value));
    const spare = 0.04 * (high - low) || 1;
    const marks = Number.isFinite(size.value) ? [{at: size.value, tone: "ink"}] : [];
    const axis = new Axis({unit: size.unit, label: size.path, range: [low - spare, high + spare], marks});
    const series = Charts.byVerdict(size.trials, trial => [trial.value, trial.simulated_s, trial.verdict]);
    return [
      Dom.note("A trial stops once it breaks a requirement.", marks.length > 0 && " The upright line is the answer."),
      Charts.grid([Charts.lines({title: "How long each trial lasted", unit: "s", axis, wide: true, floor: 0, series})]),
    ];
  }

  return {drawings: ({summary}) => ({Trials: ({path}) => trials(summary.sizes[path])})};
})();
