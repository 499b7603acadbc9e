/* The starved-plate handout. Its words come from starve_lesson.c, in both systems of units. */
/* global Axis, Charts, Colours, Dom, Page, Sheet, Units */
"use strict";

(() => {
  const {el, svg} = Dom;
  const {study, supply_C, plate_C} = Page.data;

  /* A section through board, die and plate, before the flow is cut. */
  function drawing() {
    const label = (x, y, kind, text, anchor = "middle") =>
      svg("text", {x, y, class: kind, "text-anchor": anchor}, text);
    const arrow = (path, stroke) =>
      svg("path", {d: path, stroke, fill: "none", "stroke-width": 2, "stroke-linecap": "round"});
    const [cold, warm] = [Colours.water(0.1), Colours.water(0.8)];
    return svg(
      "svg",
      {viewBox: "0 0 420 176", role: "img", "aria-label": "A die under a cold plate"},
      svg(
        "linearGradient",
        {id: "coolant"},
        svg("stop", {offset: 0.3, "stop-color": cold}),
        svg("stop", {offset: 0.8, "stop-color": warm}),
      ),
      svg("rect", {x: 120, y: 26, width: 200, height: 84, rx: 6, fill: "#f0cfae", stroke: "#b9824d"}),
      svg("rect", {x: 4, y: 54, width: 412, height: 22, rx: 3, fill: "url(#coolant)"}),
      [16, 160, 260, 370].map(x => arrow(`M${x} 65h24m-6 -5l6 5l-6 5`, "#fff")),
      svg("path", {d: "M66 49l26 32v-32l-26 32z", fill: "#fff", stroke: Colours.bad, "stroke-width": 2.5}),
      svg("rect", {x: 90, y: 138, width: 260, height: 9, rx: 2, fill: Colours.absent}),
      svg("rect", {x: 145, y: 110, width: 150, height: 28, rx: 2, fill: Colours.bad}),
      [180, 220, 260].map(x => arrow(`M${x} 104v-20m-5 6l5 -6l5 6`, Colours.bad)),
      label(220, 45, "", `cold plate, ${Units.show("degC", plate_C)}`),
      label(220, 129, "light", `die, ${Units.show("degC", study.start_C)}`),
      label(4, 40, "", `coolant, ${Units.show("degC", supply_C)}`, "start"),
      label(79, 98, "soft", "the blockage"),
      label(220, 166, "soft", `${Units.show("W", study.power_W, 4)}; temperatures before the flow is cut`),
    );
  }

  function charts() {
    const {time_s, closed_form_C, engine_C, engine_power_W} = study.history;
    const axis = new Axis({range: [0, time_s[time_s.length - 1]], label: "Time since the flow was cut"});
    const onScale = closed_form_C.map(die_C => (die_C <= study.shutdown_C + 0.2 * study.margin_K ? die_C : NaN));
    return Charts.grid([
      Charts.lines({
        title: "Die temperature",
        unit: "degC",
        axis,
        height: 240,
        limits: [
          {label: "throttle", value: study.throttle_C},
          {label: "shutdown", value: study.shutdown_C},
        ],
        series: [
          {label: "Closed form", x: time_s, y: onScale, style: "dashed", colour: Colours.ink},
          {label: "Engine", x: time_s, y: engine_C, colour: Colours.series(1)},
        ],
      }),
      Charts.lines({
        title: "GPU power",
        unit: "W",
        axis,
        height: 240,
        floor: 0,
        series: [{label: "Engine", x: time_s, y: engine_power_W, colour: Colours.series(1)}],
      }),
    ]);
  }

  const BLOCKS = {
    text: ({text}) => el("p", {}, text),
    note: ({text}) => Dom.note(text),
    answer: ({text}) => el("div", {class: "banner"}, text),
    chart: charts,
    table: ({rows}) => Sheet.table({heads: 1, rows: rows.map(row => row.map((text, i) => ({text, left: i === 0})))}),
    steps: ({rows}) =>
      el(
        "div",
        {class: "steps"},
        rows.map(([name, working, result]) =>
          el("div", {}, el("span", {}, name), el("span", {}, working), el("strong", {}, `= ${result}`)),
        ),
      ),
  };

  function sections(blocks) {
    const made = [];
    for (const block of blocks) {
      if (block.kind === "heading") {
        made.push(el("section", {}, el("h2", {}, block.text)));
      } else {
        made[made.length - 1].append(BLOCKS[block.kind](block));
      }
    }
    return made;
  }

  /* Plain text has "30 C" and may break a line inside it. */
  const typeset = wording =>
    JSON.parse(JSON.stringify(wording), (key, value) =>
      typeof value !== "string"
        ? value
        : value
            .replace(/(\d) ([CF])\b/g, "$1\u00a0°$2")
            .replace(/([JW]\/|lb )F\b/g, "$1°F")
            .replace(/(\d) (?=(%|s|K|k?W|k?J|L|kg|lb|gpm)(\W|$))/g, "$1\u00a0"),
    );

  Page.start(() => {
    const {
      lesson: [question, ...blocks],
      exercises,
    } = typeset(Page.data[Units.system()]);
    const numbered = key =>
      el(
        "ol",
        {},
        exercises.map(exercise => el("li", {}, exercise[key])),
      );
    return [
      Page.header(document.title, "A lesson in one lump of heat capacity"),
      el("div", {class: "opening"}, el("p", {}, question.text), drawing()),
      el("div", {class: "lesson"}, sections(blocks)),
      Dom.section("Exercises", "Exercises", numbered("question")),
      el(
        "details",
        {id: "answers"},
        el(
          "summary",
          {},
          "Answers",
          el("span", {class: "screen-only"}, " (printed only while open, on a sheet of their own)"),
        ),
        numbered("answer"),
      ),
    ];
  });
})();
