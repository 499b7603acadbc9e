/* The report of a sweep. Which sections it has depends on what was varied: a grid, failures or samples. */
/* global Cases, Charts, Colours, Dom, Parts, Units */
/* exported SweepReport */
"use strict";

const SweepReport = (() => {
  const {el} = Dom;
  const [MOST_ROWS, MOST_MAP_COLUMNS, MOST_LINES, MOST_CHARTS] = [60, 16, 7, 6];
  const choices = names => names.map(name => ({value: name, text: name}));
  const inputsOf = (cases, ...kinds) =>
    cases.inputs
      .filter(input => kinds.includes(input.kind))
      .map(input => input.column)
      .filter(name => cases.levels(name).length > 1);
  const isNumeric = cases => name => !cases.columns[name].words;

  function counts({summary}) {
    const total = summary.case_count;
    const judged = summary.counts.pass + summary.counts.fail + summary.counts.inconclusive;
    const tiles = Object.entries(summary.counts)
      .filter(([, count]) => count > 0)
      .map(([outcome, count]) => ({
        label: Parts.verdictOf(outcome).word,
        value: Units.number(count),
        tone: Parts.verdictOf(outcome).tone,
        detail: `${Units.show("%", count / total)} of the cases`,
      }));
    const passes = summary.study === "size" ? "have a value that passes" : "meet every requirement";
    return [
      judged > 0 &&
        Dom.banner(
          summary.counts.pass === total ? "good" : summary.counts.fail > 0 ? "bad" : "unsure",
          `${Units.number(summary.counts.pass)} of ${Units.number(total)}`,
          [`${passes}.`],
        ),
      tiles.length > 1 && Dom.tiles(tiles),
    ];
  }

  /* ---- A grid of settings ---- */

  function map(cases) {
    const [down, across] = inputsOf(cases, "grid")
      .slice(0, 2)
      .sort((a, b) => cases.levels(b).length - cases.levels(a).length);
    if (!down) {
      return false;
    }
    const fits = cases.levels(down).length <= MOST_ROWS && (!across || cases.levels(across).length <= MOST_MAP_COLUMNS);
    const isSingle = cases.groups([down, across].filter(Boolean)).length === cases.all.length;
    const results = isSingle ? cases.results() : [];
    const content = fits
      ? Parts.chooser("Show", results.length > 0 ? choices(results) : [{value: null}], name =>
          cases.map(down, across, name),
        )
      : across && [down, across].every(isNumeric(cases)) && Charts.grid([cases.scatter(down, across, cases.all)]);
    return content && Dom.section("Map", "Where it passes", content);
  }

  /* A line for each combination of the other inputs, or else a point for each case. */
  function trend(cases, across, name) {
    const others = inputsOf(cases, "grid", "list", "failure", "sampled").filter(input => input !== across);
    const groups = cases.groups(others);
    if (groups.length > MOST_LINES) {
      return cases.scatter(across, name, cases.all);
    }
    const hand = name.replace(/\.value$/, ".hand_value");
    const series = groups.flatMap(({label, members}, i) => [
      cases.series(across, name, members, {
        label: label || (hand !== name ? "simulated" : ""),
        style: "joined",
        colour: Colours.series(i),
      }),
      ...(hand !== name && hand in cases.columns && cases.levels(hand).length > 0
        ? [
            cases.series(across, hand, members, {
              label: `${label} by hand`.trim(),
              style: "dashed",
              colour: Colours.series(i),
            }),
          ]
        : []),
    ]);
    return Charts.lines({
      title: name,
      unit: cases.unit(name),
      axis: cases.axis(across),
      height: 250,
      series,
      floor: cases.unit(name) === "m3" ? 0 : undefined,
    });
  }

  function trends(cases) {
    const inputs = inputsOf(cases, "grid", "list")
      .filter(isNumeric(cases))
      .sort((a, b) => cases.levels(b).length - cases.levels(a).length);
    const varying = cases.results().filter(name => !name.endsWith(".hand_value"));
    const names = varying.filter(name => cases.headlines.includes(name)).slice(0, MOST_CHARTS);
    return (
      names.length > 0 &&
      inputs.length > 0 &&
      Dom.section(
        "Trends",
        "How the results move",
        Parts.chooser("Against", choices(inputs), across => {
          const others = inputsOf(cases, "grid", "list", "failure", "sampled").filter(input => input !== across);
          return [
            others.length > 0 &&
              cases.groups(others).length <= MOST_LINES &&
              Dom.note("A line for each ", Dom.code(others.join(", ")), "."),
            Charts.grid(names.map(name => trend(cases, across, name))),
            el(
              "div",
              {class: "screen-only"},
              Parts.chooser(
                "Any other result",
                [{value: null, text: "Choose…"}, ...choices(varying)],
                name => name && Charts.grid([trend(cases, across, name)]),
              ),
            ),
          ];
        }),
      )
    );
  }

  /* ---- Failures ---- */

  /* Without the dots to break at, a long name would make its column as wide as itself. */
  const heading = name =>
    el(
      "span",
      {},
      name.split(/(?<=[._])/).map(part => [part, el("wbr")]),
    );

  function ranking({summary}, cases) {
    const ranked = summary.ranking || [];
    const harmless = name => ranked.every(item => !item.results[name]);
    return (
      ranked.length > 0 &&
      Dom.section(
        "Failures",
        "The failures, worst first",
        Parts.table(
          ranked,
          ["Rank", item => ranked.indexOf(item) + 1],
          ...cases.inputs.map(({column}) => [
            {text: heading(column)},
            item => Dom.code(cases.format(column, item.inputs[column])),
            "text",
          ]),
          ["Others alike", item => (item.alike > 0 ? Units.number(item.alike) : "")],
          ["Verdict", item => Parts.verdict(item.verdict), "text"],
          ...cases.headlines
            .filter(name => !harmless(name))
            .map(name => [heading(name), item => cases.format(name, item.results[name])]),
        ),
      )
    );
  }

  /* ---- Samples ---- */

  function probabilities({probability, samples}) {
    const LABELS = {
      fail: "Chance of failing",
      inconclusive: "Inconclusive",
      throttle: "Chance of throttling",
      shutdown: "Chance of a shutdown",
    };
    return Dom.tiles(
      Object.entries(probability)
        .filter(([name, chance]) => chance && (name !== "inconclusive" || chance.count > 0))
        .map(([name, {value, low, high, count}]) => ({
          label: LABELS[name],
          value: Units.show("%", value),
          tone: count > 0 ? "bad" : "",
          detail: `${count} of ${samples}; ${Units.show("%", low, 2)} to ${Units.show("%", high, 2)} at 95\u00a0% confidence`,
        })),
    );
  }

  function sensitivities({sensitivity}) {
    const bar = share =>
      el("div", {class: "share"}, el("i", {style: `width: ${100 * Math.min(Math.max(share, 0), 1)}%`}));
    const rows = Object.entries(sensitivity).flatMap(([name, inputs]) =>
      inputs.map((input, i) => ({...input, name: i === 0 ? name : ""})),
    );
    return Parts.titled(
      "What drives each result",
      Dom.note(
        "The share of a result's variance that one input explains alone. A positive rank correlation means that they rise together.",
      ),
      Parts.table(
        rows,
        ["Result", row => Dom.code(row.name), "text"],
        ["Input", row => Dom.code(row.input), "text"],
        ["Share of variance", row => Units.show("%", row.variance_share, 2)],
        ["", row => [bar(row.variance_share)], "text"],
        ["Rank correlation", row => Units.number(row.rank_correlation, 2)],
      ),
    );
  }

  function distribution(cases, statistics, next) {
    const members = cases.all.filter(
      i => cases.value("case", i) >= statistics.first_case && !(next && cases.value("case", i) >= next.first_case),
    );
    const spreads = Parts.named(statistics.percentiles).filter(
      spread => spread.max > spread.min && spread.name in cases.columns,
    );
    const at = (label, key) => [label, spread => cases.format(spread.name, spread[key])];
    const driver = name => ((statistics.sensitivity[name] || [])[0] || {}).input;
    return [
      probabilities(statistics),
      Parts.table(
        spreads,
        ["Result", spread => Dom.code(spread.name), "text"],
        ["Cases", spread => Units.number(spread.count)],
        at("Least", "min"),
        at("5 %", "p5"),
        at("Median", "p50"),
        at("Mean", "mean"),
        at("95 %", "p95"),
        at("99 %", "p99"),
        at("Most", "max"),
      ),
      Charts.grid(
        spreads
          .slice(0, MOST_CHARTS)
          .map(({name}) => [
            cases.histogram(name, members),
            driver(name) in cases.columns &&
              isNumeric(cases)(driver(name)) &&
              cases.scatter(driver(name), name, members, `${name}, by its main driver`),
          ]),
      ),
      sensitivities(statistics),
    ];
  }

  function samples({summary}, cases) {
    const all = summary.statistics || [];
    const label = ({inputs}) =>
      Object.entries(inputs)
        .map(([name, value]) => `${name} = ${cases.format(name, value)}`)
        .join(", ");
    const chance = ({probability: {fail}}) =>
      fail
        ? `${Units.show("%", fail.value)} (${Units.show("%", fail.low, 2)} to ${Units.show("%", fail.high, 2)})`
        : "";
    return (
      all.length > 0 &&
      Dom.section(
        "Samples",
        "Over the samples",
        all.length > 1 &&
          Parts.table(
            all,
            ["With", label, "text"],
            ["Samples", each => Units.number(each.samples)],
            ["Chance of failing, with its 95 % interval", chance],
          ),
        Parts.chooser(
          "With",
          all.map((each, i) => ({value: i, text: label(each)})),
          i => [all.length > 1 && el("h3", {}, label(all[i])), distribution(cases, all[i], all[i + 1])],
        ),
      )
    );
  }

  /* ---- Everything ---- */

  function listing(result, cases) {
    const rows = cases.all.slice(0, MOST_ROWS);
    const column = name => [
      isNumeric(cases)(name) ? heading(name) : {text: heading(name)},
      i => cases.show(name, i),
      !isNumeric(cases)(name) && "text",
    ];
    const table = Parts.table(
      rows,
      ["Case", i => Units.number(cases.value("case", i))],
      ...cases.inputs.map(input => column(input.column)),
      ["Outcome", i => Parts.verdict(cases.outcomes[i]), "text"],
      ...cases.headlines.filter(name => cases.levels(name).length > 1).map(column),
      ["Why", i => result.values("reason")[i], "text"],
    );
    const more =
      rows.length < cases.all.length &&
      Dom.note(
        `These are the first ${rows.length}. `,
        Dom.code("heatsoak export"),
        " writes them all, with every result.",
      );
    return Dom.section(
      "Cases",
      "The cases",
      Parts.table(
        cases.inputs,
        ["Input", input => Dom.code(input.column), "text"],
        ["Takes", input => input.distribution || Units.count(cases.levels(input.column).length, "value"), "text"],
      ),
      more ? Dom.details("List them", table, more) : table,
    );
  }

  function render(result) {
    const {summary} = result;
    const cases = new Cases(result);
    const what = {run: "Sweep", size: "Sweep of sizings", year: "Sweep of years"}[summary.study];
    const sections = summary.study === "run" ? [map(cases), trends(cases)] : [trends(cases)];
    return [
      Parts.head(
        result,
        what,
        Units.count(summary.case_count, "case"),
        summary.shards > 1 && `shard ${summary.shard} of ${summary.shards}`,
      ),
      counts(result),
      Parts.warnings(result),
      ranking(result, cases),
      samples(result, cases),
      sections,
      listing(result, cases),
      Parts.assumptions(result.assumptions),
      Parts.foot(result),
    ];
  }

  return {render};
})();
