/* What the reports of every kind of result have in common. */
/* global Dom, Figure, Page, Units */
/* exported Parts */
"use strict";

const Parts = (() => {
  const {el} = Dom;

  const VERDICTS = {
    pass: {tone: "good", sign: "✓", word: "Pass"},
    fail: {tone: "bad", sign: "✕", word: "Fail"},
    inconclusive: {tone: "unsure", sign: "?", word: "Inconclusive"},
    none: {tone: "", sign: "·", word: "No requirements"},
    invalid: {tone: "", sign: "!", word: "Invalid"},
    unfinished: {tone: "", sign: "…", word: "Unfinished"},
  };

  const NOT_MODELLED = [
    "Boiling, freezing and two-phase cooling.",
    "Water hammer and the inertia of flow.",
    "Airflow within the room, and heat loss from pipes.",
    "The loss of coolant in a leak, beyond draining the reservoir.",
    "The tuning of real controllers, which may overshoot where these do not.",
  ];

  /* The summary's keys are in these units, and Units wants SI. */
  const SCALED = {kWh: ["J", 3.6e6], kW: ["W", 1e3], "kW/s": ["W/s", 1e3]};
  const inSI = unit => SCALED[unit] || [unit, 1];
  const show = (unit, value, figures) =>
    Units.show(inSI(unit)[0], value === null ? NaN : value * inSI(unit)[1], figures);

  const capital = text => text.charAt(0).toUpperCase() + text.slice(1);
  const sentence = text => capital(text) + (text.endsWith(".") ? "" : ".");
  const toned = (tone, ...text) => el("span", {class: tone}, text);
  const verdictOf = name => VERDICTS[name] || VERDICTS.none;
  const verdict = name => toned(verdictOf(name).tone, `${verdictOf(name).sign}\u00a0${verdictOf(name).word}`);
  const margin = (unit, value) => toned(value < 0 ? "bad" : "", Units.show(unit, value));

  /* A column is [heading, item => cell], and a third element "text" aligns it left. One that is empty is left out. */
  function table(items, ...columns) {
    const isEmpty = cell => [Units.NONE, "", undefined, null].includes(cell instanceof Node ? cell.textContent : cell);
    const kept = columns.filter(([, cell]) => !items.every(item => isEmpty(cell(item))));
    return (
      items.length > 0 &&
      Dom.table(
        kept.map(([heading, , kind]) => (kind ? heading : Dom.number(heading))),
        items.map(item => kept.map(([, cell]) => cell(item))),
      )
    );
  }

  const titled = (heading, ...content) => content.every(Boolean) && [el("h3", {}, heading), content];
  const named = object => Object.entries(object || {}).map(([name, item]) => ({name, ...item}));

  /* A labelled list to choose from. `choose` is called with the first choice at once. */
  function picker(label, choices, choose) {
    const select = el(
      "select",
      {change: () => choose(choices[select.selectedIndex].value)},
      choices.map(choice => el("option", {}, choice.text)),
    );
    choose(choices[0].value);
    return choices.length > 1 && el("label", {class: "controls screen-only"}, label, select);
  }

  /* Puts what `draw(choice)` returns under a picker. */
  function chooser(label, choices, draw) {
    const holder = el("div");
    return (
      choices.length > 0 && [
        picker(label, choices, choice => {
          Figure.discard(holder);
          holder.replaceChildren(el("div", {}, draw(choice)));
        }),
        holder,
      ]
    );
  }

  function head(result, ...facts) {
    return [
      Page.header(result.title || result.file, ...facts),
      result.overrides.length > 0 &&
        el(
          "p",
          {},
          "With ",
          result.overrides.map((text, i) => [i > 0 && ", ", Dom.code(text)]),
        ),
      !result.complete && Dom.banner("unsure", "Partial", ["The work was stopped early. This is what it had reached."]),
    ];
  }

  const warnings = ({summary}) =>
    (summary.warnings || []).length > 0 && Dom.banner("unsure", "Warnings", summary.warnings);

  function assumedValue({value, unit, text}) {
    return value === null || unit === "1" ? text.replace(/^"(.*)"$/, "$1") : Units.show(unit, value, 4);
  }

  function basis({source, basis: kind, from}) {
    if (source === "preset") {
      return `${kind || "set"} in preset ${from}`;
    }
    return source === "default"
      ? kind || "default"
      : (from || "").split("`").map((part, i) => (i % 2 ? Dom.code(part) : part));
  }

  /* A small table for each piece of equipment. */
  function assumptions(items, ...more) {
    const ownerOf = item => item.path.slice(0, Math.max(0, item.path.lastIndexOf(".")));
    const row = item =>
      el(
        "tr",
        {},
        el("td", {}, Dom.code(item.path.split(".").pop())),
        el("td", {}, assumedValue(item)),
        el("td", {class: "note"}, item.source === "auto-sized" && toned("unsure", "auto-sized: "), basis(item)),
      );
    const tables = [...new Set(items.map(ownerOf))].map(owner =>
      el(
        "table",
        {},
        el("caption", {}, Dom.code(owner || "scenario")),
        items.filter(item => ownerOf(item) === owner).map(row),
      ),
    );
    return Dom.section(
      "Assumptions",
      "What was assumed",
      Dom.note(
        items.length > 0
          ? "The scenario does not give these values. Check them against the " +
              "real equipment before relying on the result."
          : "The scenario gives every value that matters.",
      ),
      el("div", {class: "assumed"}, tables),
      more,
    );
  }

  function origin(result) {
    const {energy_residual: residual, solver_steps: steps} = result.summary;
    const inputs = result.values("input_path").map((path, i) => ({path, digest: result.values("input_sha256")[i]}));
    return [
      el(
        "p",
        {},
        Dom.code(result.file),
        ` was computed by heatsoak ${result.version}`,
        Number.isFinite(residual)
          ? ` in ${Units.count(steps, "step")}. Its energy residual is ${Units.number(residual, 2)}: ` +
              "heat in, less heat out and the change in stored heat, as a share of heat in."
          : ".",
      ),
      table(
        inputs,
        ["Input", input => Dom.code(input.path), "text"],
        ["SHA-256", input => Dom.code(input.digest), "text"],
      ),
      result.scenario && Dom.details("The scenario as written", el("pre", {}, result.scenario)),
    ];
  }

  const foot = (...results) => [
    Dom.section("Limits", "What is not modelled", Dom.list(NOT_MODELLED)),
    Dom.section("Source", "Where this came from", results.map(origin)),
  ];

  return {
    VERDICTS,
    inSI,
    show,
    capital,
    sentence,
    toned,
    verdictOf,
    verdict,
    margin,
    table,
    titled,
    named,
    chooser,
    head,
    warnings,
    assumedValue,
    assumptions,
    foot,
  };
})();
