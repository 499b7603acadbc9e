/* The report of a sizing: each answer, how it differs from the hand formula, and the trials that found it. */
/* global Axis, Charts, Colours, Dom, Parts, Units */
/* exported SizeReport */
"use strict";

const SizeReport = (() => {
  const show = (size, value) => Units.show(size.unit, value, 4);

  function answer(size) {
    const path = Dom.code(size.name);
    const limit = size.answer === "smallest" ? "At least" : "At most";
    const beyond = size.reason ? ` At ${show(size, size.fails_at)}: ${size.reason}.` : "";
    return size.answer === "none"
      ? Dom.banner("bad", "✕ None passes", [["No value of ", path, " that was tried passes.", beyond]])
      : size.answer === "any"
        ? Dom.banner("good", "✓ Any value", [["Every value of ", path, " that was tried passes."]])
        : Dom.banner("", `${limit} ${show(size, size.value)}`, [
            [`The ${size.answer} `, path, " that passes.", beyond],
          ]);
  }

  const figures = size =>
    Number.isFinite(size.value) &&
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
        detail:
          size.value > 0 && size.unit !== "degC" && `${Units.number(size.given_value / size.value)} times the answer`,
      },
      Number.isFinite(size.ready_s) && {
        label: "Ready again at",
        value: Units.show("s", size.ready_s),
        detail: "with a tank of that size",
      },
    ]);

  function differences(size) {
    const signed = volume_m3 => (volume_m3 > 0 ? "+" : "") + Units.show("m3", volume_m3, 4);
    const total = (name, value) => [Dom.el("strong", {}, name), Dom.el("strong", {}, show(size, value))];
    return (
      (size.differences || []).length > 0 &&
      Parts.titled(
        "From the hand formula to the answer",
        Dom.table(
          ["Step", Dom.number("Volume")],
          [
            total("Hand formula", size.hand_value),
            ...size.differences.map(term => [Parts.capital(term.description), signed(term.volume_m3)]),
            total("Simulated", size.value),
          ],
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
      marks: Number.isFinite(size.value) ? [{at: size.value}] : [],
    });
    return (
      sorted.length > 0 &&
      Parts.titled("The trials", [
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
        Parts.table(
          sorted,
          ["Value", trial => Units.show(size.unit, trial.value, 5)],
          ["Lasted", trial => Units.show("s", trial.simulated_s)],
          ["Verdict", trial => Parts.verdict(trial.verdict), "text"],
          ["Why", trial => trial.reason, "text"],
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
      sizes.map(size => [answer(size), figures(size)]),
      Parts.warnings(result),
      sizes.map((size, i) =>
        Dom.section(
          sizes.length > 1 ? `Search ${i + 1}` : "Search",
          `Finding ${size.name}`,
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
