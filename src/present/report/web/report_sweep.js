/* The report of a sweep. Which sections it has depends on what was varied: a grid, failures or samples. */
/* global Cases, Charts, Colours, Dom, Parts, Units */
/* exported SweepReport */
"use strict";

const SweepReport = (() => {
  const {el} = Dom;
  const [FEW_ROWS, MOST_ROWS, MOST_MAP_COLUMNS, MOST_LINES, MOST_CHARTS] = [20, 60, 16, 7, 6];
  const choices = (cases, names) => names.map(name => ({value: name, text: cases.label(name)}));
  const inputsOf = (cases, ...kinds) =>
    cases.inputs
      .filter(input => kinds.includes(input.kind))
      .map(input => input.column)
      .filter(name => cases.levels(name).length > 1);
  const isNumeric = cases => name => !cases.columns[name].words;

  function counts(result, cases) {
    const {case_count: total, counts: by, study} = result.summary;
    const OTHERS = {
      fail: study === "size" ? "With none" : "Failed",
      inconclusive: "Inconclusive",
      invalid: "Invalid",
      unfinished: "Unfinished",
    };
    const others = Object.keys(OTHERS)
      .filter(outcome => by[outcome] > 0)
      .map(outcome => ` ${OTHERS[outcome]}: ${Units.number(by[outcome])}.`);
    const [count, words] =
      by.pass + by.fail + by.inconclusive === 0
        ? [by.none, "cases ran, with no requirement to pass or fail."]
        : [by.pass, `cases ${study === "size" ? "have a value that meets" : "meet"} every requirement.`];
    return [
      Dom.banner(
        by.pass === total ? "good" : by.fail > 0 ? "bad" : by.none === total ? "" : "unsure",
        `${Units.number(count)} of ${Units.number(total)}`,
        [[words, others], Parts.requirements(result)],
      ),
      cases.headlines.some(name => name.endsWith("tank_charge_min") && cases.levels(name)[0] < 0) &&
        Dom.note("A tank's charge is below zero once its water is warmer than the design return."),
      cases.all.length < total &&
        Dom.note(
          `The charts and maps draw ${Units.number(cases.all.length)} of the cases, spread evenly through the sweep. `,
          "The counts above, and any probabilities, percentiles and ranks, are of them all.",
        ),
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
      ? Parts.chooser("Show", results.length > 0 ? choices(cases, results) : [{value: null}], name =>
          across ? cases.map(down, across, name) : cases.strip(down, name),
        )
      : across &&
        [down, across].every(isNumeric(cases)) &&
        Charts.grid([cases.scatter(down, across, cases.all, {wide: true, height: 440})]);
    const isJudged = cases.outcomes.some(outcome => outcome === "pass" || outcome === "fail");
    return content && isJudged && Dom.section("Map", "Where it passes", content);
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
    const varying = cases.results().filter(name => !name.endsWith(".hand_value"));
    const names = varying.filter(name => cases.headlines.includes(name)).slice(0, MOST_CHARTS);
    return (
      names.length > 0 &&
      inputs.length > 0 &&
      Dom.section(
        "Trends",
        "How the results move",
        Parts.chooser("Against", choices(cases, inputs), across => {
          const others = inputsOf(cases, "grid", "list", "failure", "sampled").filter(input => input !== across);
          return [
            others.length > 0 &&
              cases.groups(others).length <= MOST_LINES &&
              Dom.note("A line for each ", Dom.code(others.join(", ")), "."),
            Charts.grid(names.map(name => trend(cases, across, name, names.length === 1))),
            el(
              "div",
              {class: "screen-only"},
              Parts.chooser(
                "Any other result",
                [{value: null, text: "Choose…"}, ...choices(cases, varying)],
                name => name && Charts.grid([trend(cases, across, name, true)]),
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

  function ranking(result, cases) {
    const ranked = result.summary.ranking || [];
    const harmless = name => ranked.every(item => !item.results[name]);
    const ofCase = (name, item) => result.values(name)[result.values("case").indexOf(item.case)];
    const powerLost = item =>
      Number.isFinite(ofCase("first_power_loss_s", item)) &&
      `The IT load lost its power at ${Units.show("s", ofCase("first_power_loss_s", item))}.`;
    const figures = [
      ...cases.inputs
        .filter(({column}) => column !== "failure")
        .map(({column}) => [column, item => item.inputs[column]]),
      ...cases.headlines.filter(name => !harmless(name)).map(name => [name, item => item.results[name]]),
    ];
    /* The words get a line of their own, since the figures can fill the page's width. */
    const lead = (item, index) => [
      `${index + 1}. `,
      Dom.code(item.inputs.failure),
      item.alike > 0 && ` and ${Units.number(item.alike)} alike`,
      Parts.verdict(item.verdict),
      el("span", {class: "note"}, powerLost(item) || (ofCase("reasons", item) || "").split("\n")[0]),
    ];
    return (
      ranked.length > 0 &&
      Dom.section(
        "Failures",
        "The failures, worst first",
        Dom.note("Harm to the IT load ranks first, whatever the verdict. Cases of equal harm share a row."),
        Dom.table(
          figures.map(([name]) => Dom.number(heading(cases.label(name)))),
          ranked.map(item => figures.map(([name, value]) => cases.format(name, value(item)))),
          ranked.map(lead),
        ),
      )
    );
  }

  /* ---- Samples ---- */

  const interval = (low, high) => `${Units.show("%", low, 2)} to ${Units.show("%", high, 2)}`;

  function probabilities({probability, samples: total}) {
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
          detail: `${count} of ${total}; ${interval(low, high)} at 95\u00a0% confidence`,
        })),
    );
  }

  function sensitivities(cases, {sensitivity}) {
    const rows = Object.entries(sensitivity).flatMap(([name, inputs]) =>
      inputs.map((input, i) => ({...input, name: i > 0 ? "" : name === "fail" ? "Failing" : cases.label(name)})),
    );
    return Parts.titled(
      "What drives each result",
      Dom.note(
        "The share of a result's variance that one input explains alone. " +
          "A positive rank correlation means that they rise together.",
      ),
      Parts.table(
        rows,
        ["Result", row => row.name, "text"],
        ["Input", row => Dom.code(row.input), "text"],
        ["Share of variance", row => Units.show("%", row.variance_share, 2)],
        ["", row => Parts.bar(row.variance_share), "text"],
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
        ["Result", spread => cases.label(spread.name), "text"],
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
              cases.scatter(driver(name), name, members, {title: `${cases.label(name)}, by its main driver`}),
          ]),
      ),
      sensitivities(cases, statistics),
    ];
  }

  function samples({summary}, cases) {
    const all = summary.statistics || [];
    const label = ({inputs}) =>
      Object.entries(inputs)
        .map(([name, value]) => `${name} = ${cases.format(name, value)}`)
        .join(", ");
    const chance = ({probability: {fail}}) =>
      fail ? `${Units.show("%", fail.value)} (${interval(fail.low, fail.high)})` : "";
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
      isNumeric(cases)(name) ? heading(cases.label(name)) : {text: heading(cases.label(name))},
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
    const values = ({column: name, count}) => {
      const levels = cases.levels(name);
      const [least, most] = [levels[0], levels[levels.length - 1]].map(level => cases.format(name, level));
      return (
        Units.count(count || levels.length, "value") +
        (isNumeric(cases)(name) && least !== most ? `, ${least} to ${most}` : "")
      );
    };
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
        ["Takes", input => input.distribution || values(input), "text"],
        ["Meaning", input => el("span", {class: "note"}, Parts.prose(cases.columns[input.column].meaning)), "text"],
      ),
      rows.length > FEW_ROWS ? Dom.details("The list of cases", table, more) : table,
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
      counts(result, cases),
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
