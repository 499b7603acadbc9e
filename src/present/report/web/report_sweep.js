/* The maps and charts of a sweep. */
/* global Cases, CaseView, Charts, Colours, Dom, Sheet */
/* exported SweepCharts */
"use strict";

const SweepCharts = (() => {
  const {el} = Dom;
  const [MOST_ROWS, MOST_MAP_COLUMNS, MOST_LINES, MOST_CHARTS] = [60, 16, 7, 6];
  const choices = (cases, names) => names.map(name => ({value: name, text: cases.label(name)}));
  const inputsOf = (cases, ...kinds) =>
    cases.inputs
      .filter(input => kinds.includes(input.kind))
      .map(input => input.column)
      .filter(name => cases.levels(name).length > 1);
  const isNumeric = cases => name => !cases.columns[name].words;

  function map(cases) {
    if (inputsOf(cases, "failure").length === 2 && !cases.columns.case.drawn) {
      return cases.matrix();
    }
    const [down, across] = inputsOf(cases, "grid")
      .slice(0, 2)
      .sort((a, b) => cases.levels(b).length - cases.levels(a).length);
    if (!down || !cases.outcomes.some(outcome => outcome === "pass" || outcome === "fail")) {
      return false;
    }
    const fits = cases.levels(down).length <= MOST_ROWS && (!across || cases.levels(across).length <= MOST_MAP_COLUMNS);
    const isSingle = cases.groups([down, across].filter(Boolean)).length === cases.all.length;
    const results = isSingle ? cases.results() : [];
    return fits
      ? Sheet.chooser("Show", results.length > 0 ? choices(cases, results) : [{value: null}], name =>
          across ? cases.map(down, across, name) : cases.strip(down, name),
        )
      : across &&
        [down, across].every(isNumeric(cases)) &&
        Charts.grid([cases.scatter(down, across, cases.all, {wide: true, height: 440})]);
  }

  /* A line for each combination of the other inputs, or else a point for each case. */
  function trend(cases, across, name, wide) {
    const others = inputsOf(cases, "grid", "list", "failure", "sampled").filter(input => input !== across);
    const groups = cases.groups(others);
    if (groups.length > MOST_LINES) {
      return cases.scatter(across, name, cases.all, {wide});
    }
    const hand = name.replace(/\.value$/, ".hand_value");
    const hasHand = hand !== name && hand in cases.columns && cases.levels(hand).length > 0;
    const series = groups.flatMap((members, i) => {
      const label = others.map(input => cases.show(input, members[0])).join(", ");
      const colour = Colours.series(i);
      return [
        cases.series(across, name, members, {label: label || (hasHand ? "simulated" : ""), style: "joined", colour}),
        hasHand && cases.series(across, hand, members, {label: `${label} by hand`.trim(), style: "dashed", colour}),
      ].filter(Boolean);
    });
    const point = i => [...[across, name].map(each => cases.scaled(each, [i])[0]), cases.outcomes[i]];
    const unmet = cases.all.filter(i => ["fail", "inconclusive"].includes(cases.outcomes[i]));
    series.push(...Charts.byVerdict(unmet, point));
    return Charts.lines({
      title: cases.label(name),
      limits: cases.limits(name),
      wide,
      unit: cases.unit(name),
      axis: cases.axis(across),
      height: wide ? 320 : 250,
      series,
      floor: cases.unit(name) === "m3" ? 0 : undefined,
    });
  }

  function trends(cases) {
    const inputs = inputsOf(cases, "grid", "list")
      .filter(isNumeric(cases))
      .sort((a, b) => cases.levels(b).length - cases.levels(a).length);
    const varying = cases.results().filter(name => !/\.(hand|given)_value$/.test(name));
    const names = varying.filter(name => cases.headlines.includes(name)).slice(0, MOST_CHARTS);
    return (
      names.length > 0 &&
      inputs.length > 0 &&
      Sheet.chooser("Against", choices(cases, inputs), across => {
        const others = inputsOf(cases, "grid", "list", "failure", "sampled").filter(input => input !== across);
        const any = name => name && Charts.grid([trend(cases, across, name, true)]);
        const anyOthers = [{value: null, text: "Choose…"}, ...choices(cases, varying)];
        return [
          others.length > 0 &&
            cases.groups(others).length <= MOST_LINES &&
            Dom.note("A line for each ", Dom.code(others.join(", ")), "."),
          Charts.grid(names.map(name => trend(cases, across, name, names.length === 1))),
          el("div", {class: "screen-only"}, Sheet.chooser("Any other result", anyOthers, any)),
        ];
      })
    );
  }

  function distribution(cases, {first_case, percentiles, sensitivity}, next) {
    const members = cases.all.filter(
      i => cases.value("case", i) >= first_case && !(next && cases.value("case", i) >= next.first_case),
    );
    const driver = name => ((sensitivity[name] || [])[0] || {}).input;
    return Charts.grid(
      Object.keys(percentiles)
        .filter(name => percentiles[name].max > percentiles[name].min && name in cases.columns)
        .slice(0, MOST_CHARTS)
        .map(name => [
          cases.histogram(name, members),
          driver(name) in cases.columns &&
            isNumeric(cases)(driver(name)) &&
            cases.scatter(driver(name), name, members, {title: `${cases.label(name)}, by its main driver`}),
        ]),
    );
  }

  function drawings(result, blocks) {
    const {study, statistics} = result.summary;
    const {outcomes, rows} = blocks.find(block => block.outcomes);
    const cases = new Cases(result, outcomes.map((name, i) => ({name, ...rows[i][0]})));
    CaseView.start(cases);
    return {
      Map: () => (study === "run" || cases.verdict === "given_verdict") && map(cases),
      Trends: () => trends(cases),
      Distribution: ({group}) => distribution(cases, statistics[group], statistics[group + 1]),
    };
  }

  return {drawings};
})();
