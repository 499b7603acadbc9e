/* The report of a sizing: each answer, how it differs from the hand formula, and the trials that found it. */
/* global Axis, Charts, Colours, Dom, Parts, Units */
/* exported SizeReport */
"use strict";

const SizeReport = (() => {
  /* An answer lies close to the nearest failure, so a temperature has a second decimal. */
  function show({unit}, value) {
    const {name, convert} = Units.pick(unit, value);
    const isTemperature = ["degC", "K"].includes(unit) && Number.isFinite(value);
    return isTemperature ? `${convert(value).toFixed(2)}\u00a0${name}` : Units.show(unit, value, 4);
  }

  /* The loop whose tank was sized, if it was a tank. */
  const loopOf = size => (/^loops\.(.+)\.tank\.volume$/.exec(size.name) || [])[1];

  function answer(result, size) {
    const path = Dom.code(size.name);
    const beyond = size.reason && Parts.sentence(size.reason);
    const banner = (tone, words, ...sentence) =>
      Dom.banner(tone, words, [sentence, beyond, Parts.requirements(result)]);
    if (size.answer === "none") {
      return banner("bad", "✕ None passes", "No value of ", path, " that was tried passes.");
    }
    if (size.answer === "any") {
      return banner(
        "good",
        loopOf(size) && size.value === 0 ? "✓ No tank needed" : "✓ Any value",
        "Every value of ",
        path,
        " that was tried passes.",
      );
    }
    const failing = show(size, size.fails_at) === show(size, size.value) ? "just beyond it" : show(size, size.fails_at);
    const limit = size.answer === "smallest" ? "At least" : "At most";
    return banner(
      "",
      `${limit} ${show(size, size.value)}`,
      `The ${size.answer} `,
      path,
      ` that passes; ${failing} does not.`,
    );
  }

  const fallsShort = ({answer: kind, value, given_value}) =>
    (kind === "smallest" && given_value < value) || (kind === "largest" && given_value > value);

  const figures = size =>
    ["smallest", "largest"].includes(size.answer) &&
    Dom.tiles([
      {label: "By simulation", value: show(size, size.value), detail: "with no safety factor"},
      Number.isFinite(size.hand_value) && {
        label: "By the hand formula",
        value: show(size, size.hand_value),
        detail: `${Parts.show("kW", size.hand_load_kW)} for ${Units.show("s", size.hand_time_s)}`,
      },
      Number.isFinite(size.given_value) && {
        label: "In the scenario",
        value: show(size, size.given_value),
        tone: fallsShort(size) ? "bad" : "",
        detail: [
          fallsShort(size) && "does not pass; ",
          size.unit === "degC"
            ? `${Units.show("K", Math.abs(size.given_value - size.value))} from the answer`
            : size.value > 0 && `${Units.number(size.given_value / size.value)} times the answer`,
        ],
      },
      Number.isFinite(size.ready_s) && {
        label: "Ready again at",
        value: Units.show("s", size.ready_s),
        detail: "with a tank of that size",
      },
    ]);

  /* A waterfall: each step's bar starts where the one above it ended. */
  function differences(size) {
    const rows = [{words: "Hand formula", from: 0, to: size.hand_value, isTotal: true}];
    for (const {description, volume_m3} of (size.differences || []).filter(term => term.volume_m3 !== 0)) {
      const from = rows[rows.length - 1].to;
      rows.push({words: Parts.capital(description), from, to: from + volume_m3});
    }
    rows.push({words: "Simulated", from: 0, to: size.value, isTotal: true});
    const [, most] = Charts.extent(rows.map(row => row.to));
    const [, volume] = Parts.amounts(
      "",
      "m3",
      rows.filter(row => row.isTotal),
      row => row.to - row.from,
      4,
    );
    const weighted = (row, text) => (row.isTotal ? Dom.el("strong", {}, text) : text);
    return (
      rows.length > 2 &&
      Parts.titled(
        "From the hand formula to the answer",
        Parts.table(
          rows,
          ["Step", row => weighted(row, row.words), "text"],
          [
            "Volume",
            row =>
              weighted(row, (!row.isTotal && row.to > row.from ? "+" : "") + (row.to === row.from ? "0" : volume(row))),
          ],
          ["", row => Parts.bar(row.to / most, row.from / most, row.isTotal ? "" : "step"), "text"],
        ),
      )
    );
  }

  function trials(size) {
    const sorted = [...size.trials].sort((a, b) => a.value - b.value);
    const [low, high] = Charts.extent(sorted.map(trial => trial.value));
    const spare = 0.04 * (high - low) || 1;
    const series = (label, chosen, style, colour) => ({
      label,
      style,
      colour,
      x: chosen.map(trial => trial.value),
      y: chosen.map(trial => trial.simulated_s),
    });
    const axis = new Axis({
      unit: size.unit,
      label: size.name,
      range: [low - spare, high + spare],
      marks: Number.isFinite(size.value) ? [{at: size.value, tone: "ink"}] : [],
    });
    return (
      sorted.length > 0 &&
      Parts.titled("The trials", [
        Dom.note(
          "A trial stops once it breaks a requirement.",
          Number.isFinite(size.value) && " The upright line is the answer.",
        ),
        Charts.grid([
          Charts.lines({
            title: "How long each trial lasted",
            unit: "s",
            axis,
            wide: true,
            floor: 0,
            series: [
              series(
                "passes",
                sorted.filter(trial => trial.verdict === "pass"),
                "points",
                Colours.series(0),
              ),
              series(
                "does not pass",
                sorted.filter(trial => trial.verdict !== "pass"),
                "crosses",
                Colours.series(1),
              ),
            ],
          }),
        ]),
        Dom.details(
          "The list of trials",
          Parts.table(
            sorted,
            ["Value", trial => Units.show(size.unit, trial.value, 5)],
            ["Lasted", trial => Units.show("s", trial.simulated_s)],
            ["Verdict", trial => Parts.verdict(trial.verdict), "text"],
            ["Why", trial => trial.reason, "text"],
          ),
        ),
      ])
    );
  }

  function render(result) {
    const sizes = Parts.named(result.summary.sizes);
    return [
      Parts.head(
        result,
        "Sizing",
        Units.count(
          sizes.reduce((sum, size) => sum + size.trials.length, 0),
          "trial",
        ),
        result.summary.start && `starting at ${result.summary.start}`,
      ),
      sizes.map(size => [answer(result, size), figures(size)]),
      Parts.warnings(result),
      sizes.map((size, i) =>
        Dom.section(
          sizes.length > 1 ? `Search ${i + 1}` : "Search",
          loopOf(size) ? `The tank of loop ${loopOf(size)}` : `Finding ${size.name}`,
          differences(size),
          trials(size),
        ),
      ),
      Parts.assumptions(result.assumptions),
      Parts.foot(result),
    ];
  }

  return {render};
})();
