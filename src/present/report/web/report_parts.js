/* What the reports of every kind of result have in common. */
/* global Charts, Dom, Figure, Page, Units */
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

  /* A cell with a bar between two shares of its width. */
  function bar(to, from = 0, tone = "") {
    const [left, right] = [from, to].map(share => 100 * Math.min(Math.max(share, 0), 1)).sort((a, b) => a - b);
    return [el("div", {class: `share ${tone}`}, el("i", {style: `margin-left: ${left}%; width: ${right - left}%`}))];
  }

  /* A column is [heading, item => cell], and a third element "text" aligns it left. One that is empty is left out. */
  function table(items, ...columns) {
    const isEmpty = cell =>
      [Units.NONE, "", undefined, null, false].includes(cell instanceof Node ? cell.textContent : cell);
    const kept = columns.filter(([, cell]) => !items.every(item => isEmpty(cell(item))));
    return (
      items.length > 0 &&
      Dom.table(
        kept.map(([heading, , kind]) => (kind ? heading : Dom.number(heading))),
        items.map(item => kept.map(([, cell]) => cell(item))),
      )
    );
  }

  /* A column in one unit and with the same decimals throughout, which suit the middle one of its values. */
  function amounts(heading, key, items, value, figures = 3) {
    const [unit, size] = inSI(key);
    const sizes = items
      .map(item => Math.abs(size * value(item)))
      .filter(Boolean)
      .sort((a, b) => a - b);
    const {name, convert} = Units.pick(unit, sizes[sizes.length >> 1]);
    const decimals = Math.min(Math.max(figures - 1 - Math.floor(Math.log10(convert(sizes[sizes.length >> 1]))), 0), 6);
    const text = amount =>
      convert(size * amount).toLocaleString("en-US", {
        minimumFractionDigits: decimals,
        maximumFractionDigits: decimals,
      });
    return [heading, item => (value(item) ? `${text(value(item)).replace("-", "−")}\u00a0${name}`.trim() : Units.NONE)];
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

  /* What a pass means, as a line for a banner. */
  function requirements({plant: {require}}) {
    const clauses = [
      require.supply_limit && "each loop's supply stays within its limit",
      require.room_limit && "the room stays within its limit",
      require.rack_limits && "each rack's coolant stays within its limits",
      require.no_throttle && "no GPU throttles",
      require.no_shutdown && "no GPU shuts down",
      Number.isFinite(require.gpu_limit_C) && `no die passes ${show("degC", require.gpu_limit_C)}`,
      Number.isFinite(require.rise_rate_K_s) &&
        `no supply or room warms faster than ${show("K/s", require.rise_rate_K_s)}`,
    ].filter(Boolean);
    return clauses.length > 0 && el("span", {class: "note"}, `Required: ${clauses.join("; ")}.`);
  }

  /* The program's messages put `names` in backquotes. */
  const prose = text => text.split("`").map((part, i) => (i % 2 ? Dom.code(part) : part));

  function warnings({summary}) {
    const lines = (summary.warnings || []).map(text => prose(/^[a-z0-9]+ /.test(text) ? sentence(text) : text));
    return lines.length > 0 && Dom.banner("unsure", "Warnings", lines);
  }

  function assumedValue({value, unit, text}) {
    return value === null || unit === "1" ? text.replace(/^"(.*)"$/, "$1") : Units.show(unit, value, 4);
  }

  function basis({source, basis: kind, from}) {
    if (source === "preset") {
      return `${kind || "set"} in preset ${from}`;
    }
    return source === "default" ? kind || "default" : prose(from || "");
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
              "real equipment before relying on the result. "
          : "The scenario gives every value that matters. ",
        Dom.code("heatsoak reference settings"),
        " explains each name.",
      ),
      el("div", {class: "assumed"}, tables),
      more,
    );
  }

  function origin(result) {
    const {energy_residual: residual, solver_steps: steps} = result.summary;
    const [, largest] = Charts.extent(result.values("energy_residual"));
    const meaning = "heat in, less heat out and the change in stored heat, as a share of heat in.";
    const inputs = result.values("input_path").map((path, i) => ({path, digest: result.values("input_sha256")[i]}));
    return [
      el(
        "p",
        {},
        Dom.code(result.file),
        ` was computed by heatsoak ${result.version}`,
        Number.isFinite(residual)
          ? ` in ${Units.count(steps, "step")}. Its energy residual is ${Units.number(residual, 2)}: ${meaning}`
          : ".",
        largest >= 0 && ` The largest energy residual of the cases drawn is ${Units.number(largest, 2)}: ${meaning}`,
      ),
      table(
        inputs,
        ["Input", input => Dom.code(input.path), "text"],
        ["SHA-256", input => Dom.code(input.digest), "text"],
      ),
    ];
  }

  /* Each scenario file once, however many of the results share it. */
  function scenarios(results) {
    const files = new Map(
      results.flatMap(result => result.values("input_text").map((text, i) => [text, result.values("input_path")[i]])),
    );
    return [...files].map(([text, path]) => text && Dom.details(`${path}, as written`, el("pre", {}, text)));
  }

  /* Paper cannot be unfolded. */
  window.addEventListener("beforeprint", () => {
    const folded = [...document.querySelectorAll("#source details:not([open])")];
    const unfold = open => folded.forEach(details => Object.assign(details, {open}));
    unfold(true);
    window.addEventListener("afterprint", () => unfold(false), {once: true});
  });

  const foot = (...results) => [
    Dom.section("Limits", "What is not modelled", Dom.list(NOT_MODELLED)),
    Dom.section("Source", "Where this came from", results.map(origin), scenarios(results)),
  ];

  return {
    inSI,
    show,
    capital,
    sentence,
    prose,
    toned,
    verdictOf,
    verdict,
    margin,
    bar,
    table,
    amounts,
    titled,
    named,
    chooser,
    head,
    requirements,
    warnings,
    assumedValue,
    assumptions,
    foot,
  };
})();
