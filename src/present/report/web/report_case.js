/* One case of a sweep, over the page: its inputs, reasons and recorded signals, and the command that reruns it.
   Whatever has a `data-case` opens it, and the address keeps which is open. */
/* global Address, Axis, Charts, Dom, Figure, Result, Sheet, Units */
/* exported CaseView */
"use strict";

const CaseView = (() => {
  const {el} = Dom;
  const dialog = el("dialog", {id: "case", "aria-labelledby": "case-title"});
  let cases = null;

  function figures(heading, names, values) {
    const row = name => [
      {text: cases.label(name), left: true, code: cases.labels[name].input},
      {text: values[name.replace(/_s$/, "_unlimited")] === true ? "unlimited" : cases.format(name, values[name])},
    ];
    return el("div", {}, el("h3", {}, heading), Sheet.table({rows: names.map(row)}));
  }

  function trajectories({recorded}, {traces}) {
    if (!traces) {
      return Dom.note(
        recorded.length > 0
          ? "This page had room for the recorded signals of the worst cases only."
          : ["The sweep kept no signals, as ", Dom.code("--record SIGNAL"), " would have."],
      );
    }
    const unpack = ({time, values}) => ({x: Result.floats(time), y: Result.floats(values)});
    const lines = traces.map(trace => trace.map(unpack));
    const axis = new Axis({range: [0, Charts.extent(lines[0][0].x)[1] || 1]});
    return Charts.grid(
      recorded.map(({name, unit, labels}, i) =>
        Charts.lines({
          title: name,
          unit,
          axis,
          wide: recorded.length === 1,
          limits: cases.signalLimits(name),
          series: lines[i].map((line, at) => ({...line, label: labels[at] || (lines[i].length > 1 ? `${at}` : "")})),
        }),
      ),
    );
  }

  /* A sizing's reason is that of the trial just beyond its limit. */
  function reasonsOf(values) {
    return Object.keys(values.us || {}).flatMap(key => {
      const said = (Units.system() === "us" ? values.us : values)[key];
      const limit = key.replace(/\.reason$/, ".value");
      if (!said || limit === key || !Number.isFinite(values[limit])) {
        return said || [];
      }
      const given = limit.replace(/\.value$/, ".given_value");
      const has = Number.isFinite(values[given]) ? `; the scenario has ${cases.format(given, values[given])}` : "";
      return `${cases.label(limit)}: ${cases.format(limit, values[limit])}${has}. In a trial just beyond that: ${said}`;
    });
  }

  function content(number, values) {
    const {result} = cases;
    const {headlines, study} = result.summary;
    const inputs = Object.keys(cases.labels).filter(name => cases.labels[name].input && name in values);
    const {text, tone} = cases.looks.find(({name}) => name === cases.outcomeOf(values)) || {text: ""};
    return [
      el("form", {method: "dialog"}, el("h2", {id: "case-title"}, `Case ${number}`), el("button", {}, "Close")),
      Sheet.banner({rows: [[{text, tone}], ...reasonsOf(values).map(reason => [{text: reason}])]}),
      study === "run" && trajectories(result, values),
      el("div", {class: "charts"}, figures("Inputs", inputs, values), figures("Results", headlines, values)),
      el("h3", {}, "To rerun it in full, with a report of its own"),
      !result.command && Dom.note("Add this to the sweep’s command:"),
      el("pre", {}, `${result.command || ""} --case ${number} --report`.trim()),
    ];
  }

  function followAddress() {
    const number = Address.read().keys.get("case");
    const values = number !== null && cases.values(Number(number));
    Figure.discard(dialog);
    dialog.replaceChildren(el("div", {}, values && content(Number(number), values)));
    if (Boolean(values) !== dialog.open) {
      dialog[values ? "showModal" : "close"]();
    }
    Figure.all(dialog).forEach(figure => figure.fit());
  }

  function start(given) {
    if (cases === null) {
      document.body.append(dialog);
      document.addEventListener("click", ({target}) => {
        const opener = target.closest("[data-case]");
        if (opener) {
          Address.set("case", opener.dataset.case, true);
          followAddress();
        }
      });
      dialog.addEventListener("click", ({target}) => target === dialog && dialog.close());
      dialog.addEventListener("close", () => dialog.open || Address.set("case", null));
      window.addEventListener("popstate", followAddress);
    }
    cases = given;
    followAddress();
  }

  return {start};
})();
