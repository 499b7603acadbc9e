/* The cases of a sweep, and the charts and maps that can be drawn of any of its columns. */
/* global Axis, Charts, Dom, Units */
/* exported Cases */
"use strict";

class Cases {
  /* `looks` are those of the outcomes, worst first: {name, text, tone}. */
  constructor(result, looks) {
    Object.assign(this, {result, looks});
    const {inputs, headlines, given_counts: given} = result.summary;
    const has = name => name in result.columns;
    this.columns = result.columns;
    this.labels = Object.fromEntries(result.labels.map(label => [label.name, label]));
    this.plant = result.plant;
    this.known = new Map();
    this.all = result.values("case").map((_, i) => i);
    this.inputs = inputs.filter(input => has(input.column));
    this.headlines = headlines.filter(
      name => has(name) && !this.columns[name].words && result.values(name).some(Number.isFinite),
    );
    this.verdict = given?.pass + given?.fail + given?.inconclusive > 0 ? "given_verdict" : "verdict";
    this.outcomes = result
      .values("status")
      .map((status, i) => this.outcomeOf({status, [this.verdict]: result.values(this.verdict)[i]}));
  }

  outcomeOf(values) {
    return values.status === "done" ? values[this.verdict] || "none" : values.status;
  }

  /* All that the page has of the case with this number, by column; false if that is nothing. */
  values(number) {
    const i = this.result.values("case").indexOf(number);
    const drawn = i >= 0 && Object.fromEntries(Object.keys(this.columns).map(name => [name, this.value(name, i)]));
    return this.result.opened[number] || drawn;
  }

  value(name, i) {
    return this.columns[name].values[i];
  }

  label(name) {
    return this.labels[name].label;
  }

  /* Those that apply to a result, unless the sweep moves them. */
  limits(name) {
    const {loops, pods, room} = this.plant;
    const of = (owners, kind, key) => owners.filter(owner => name === `${kind(owner)}.${owner.name}.${key}`);
    const dies = name === "gpu_peak_C" ? pods : of(pods, () => "pods", "gpu_peak_C");
    const given = name.replace(/\.value$/, ".given_value");
    const installed = given !== name && given in this.columns ? this.levels(given) : [];
    const limits = [
      ...of(loops, loop => (loop.is_plant ? "plants" : "loops"), "supply_peak_C").map(loop => ["limit", loop.limit_C]),
      ...(name === "room_peak_C" ? [["limit", room.limit_C]] : []),
      ...[...new Set(dies.map(pod => pod.throttle_C))].map(value => ["throttle", value]),
      ...(installed.length === 1 ? [["the scenario has", installed[0]]] : []),
    ];
    return limits
      .filter(
        ([label, value]) =>
          value !== null && !this.inputs.some(({column}) => column.endsWith(label) || column.endsWith("preset")),
      )
      .map(([label, value]) => ({label, value}));
  }

  signalLimits(signal) {
    const ofLoops = this.plant.loops.map(loop => `${loop.is_plant ? "plants" : "loops"}.${loop.name}.supply_peak_C`);
    const peaks = {
      loop_supply_temperature: ofLoops,
      pod_gpu_temperature_max: ["gpu_peak_C"],
      room_temperature: ["room_peak_C"],
    };
    return (peaks[signal] || []).flatMap(name => this.limits(name));
  }

  format(name, value) {
    const {unit, size} = this.labels[name];
    return typeof value === "string" ? value : Units.show(unit, size * (value ?? NaN), unit === "%" ? 3 : 4);
  }

  show(name, i) {
    const flag = name.replace(/_s$/, "_unlimited");
    return flag !== name && this.columns[flag]?.values[i] ? "unlimited" : this.format(name, this.value(name, i));
  }

  /* A column's different values: numbers rising, and texts as they come. */
  levels(name) {
    if (!this.known.has(name)) {
      const levels = [...new Set(this.columns[name].values)];
      this.known.set(name, this.columns[name].words ? levels : levels.filter(Number.isFinite).sort((a, b) => a - b));
    }
    return this.known.get(name);
  }

  /* The headlines that vary, and then every other result that does. */
  results() {
    const others = Object.values(this.labels)
      .filter(({name, input, text}) => name in this.columns && name !== "value" && !input && !text)
      .map(({name}) => name);
    return [...new Set([...this.headlines, ...others])].filter(name => this.levels(name).length > 1);
  }

  /* The cases, grouped by their values in some columns. */
  groups(names) {
    const groups = new Map();
    for (const i of this.all) {
      const key = JSON.stringify(names.map(name => this.value(name, i)));
      if (!groups.has(key)) {
        groups.set(key, []);
      }
      groups.get(key).push(i);
    }
    return [...groups.values()];
  }

  /* Values in SI, for a chart. */
  scaled(name, members) {
    return members.map(i => this.labels[name].size * this.value(name, i));
  }

  unit(name) {
    return this.labels[name].unit;
  }

  axis(name) {
    const [low, high] = Charts.extent(this.scaled(name, this.all));
    const spare = 0.03 * (high - low) || 1;
    return new Axis({unit: this.unit(name), label: this.label(name), range: [low - spare, high + spare]});
  }

  series(across, up, members, more) {
    const sorted = members
      .filter(i => Number.isFinite(this.value(across, i)))
      .sort((a, b) => this.value(across, a) - this.value(across, b));
    return {x: this.scaled(across, sorted), y: this.scaled(up, sorted), ...more};
  }

  /* Every case as a point, marked by its outcome. */
  scatter(across, up, members, more) {
    const point = i => [...[across, up].map(name => this.scaled(name, [i])[0]), this.outcomes[i]];
    return Charts.lines({
      title: this.label(up),
      limits: this.limits(up),
      unit: this.unit(up),
      axis: this.axis(across),
      height: 250,
      series: Charts.byVerdict(members, point),
      read: (x, y) => this.describeNearest(across, up, members, x, y),
      ...more,
    });
  }

  describeNearest(across, up, members, x, shownY) {
    const [xs, ys] = [this.scaled(across, members), this.scaled(up, members)];
    const [[left, right], [low, high]] = [Charts.extent(xs), Charts.extent(ys)];
    const {convert} = Units.pick(this.unit(up), Math.max(-low, high));
    const distances = xs.map((_, i) =>
      Math.hypot((xs[i] - x) / (right - left || 1), (convert(ys[i]) - shownY) / (convert(high) - convert(low) || 1)),
    );
    const i = members[distances.indexOf(Charts.extent(distances)[0])];
    return i === undefined
      ? []
      : [`case ${this.value("case", i)}`, ...[across, up].map(name => `${this.label(name)}: ${this.show(name, i)}`)];
  }

  histogram(name, members) {
    const values = this.scaled(name, members).filter(Number.isFinite);
    const [low, high] = Charts.extent(values);
    if (!(high > low)) {
      return false;
    }
    const bins = Math.min(30, Math.ceil(Math.sqrt(values.length)) + 2);
    const width = (high - low) / bins;
    const counts = Array(bins).fill(0);
    values.forEach(value => counts[Math.min(Math.floor((value - low) / width), bins - 1)]++);
    return Charts.lines({
      title: this.label(name),
      unit: "cases",
      floor: 0,
      whole: true,
      height: 250,
      axis: new Axis({unit: this.unit(name), label: this.columns[name].meaning, range: [low, high]}),
      series: [{style: "bars", x: counts.map((_, bin) => low + (bin + 0.5) * width), y: counts}],
    });
  }

  /* The worst outcome among some cases, with the value of `name` if there is one case, or else how many pass. It
     opens a case with that outcome. */
  cell(members, name, signAlone) {
    const outcome = this.looks.find(each => members.some(i => this.outcomes[i] === each.name));
    if (!outcome) {
      return "";
    }
    const [sign, word] = outcome.text.split("\u00a0");
    const passes = members.filter(i => this.outcomes[i] === "pass").length;
    const text = members.length > 1 ? `${passes} of ${members.length} pass` : name ? this.show(name, members[0]) : word;
    const numbers = members.filter(i => this.outcomes[i] === outcome.name).map(i => this.value("case", i));
    const number = numbers.find(each => each in this.result.opened) ?? numbers[0];
    const attributes = {class: `cell ${outcome.name}`, title: `Case ${number}: ${word}`, "data-case": number};
    return Dom.el("button", attributes, Dom.el("b", {}, sign), !signAlone && ` ${text}`);
  }

  static hint() {
    return Dom.el("span", {class: "screen-only"}, "Press a cell to open its case.");
  }

  /* The pass/fail map of one input: a cell for each of its values. */
  strip(along, name) {
    const {el} = Dom;
    const cell = level =>
      el(
        "div",
        {},
        el("div", {class: "note"}, this.format(along, level)),
        this.cell(this.all.filter(i => this.value(along, i) === level), name),
      );
    return [
      Dom.note("By ", Dom.code(along), ". ", name && `In each cell: ${this.label(name)}. `, Cases.hint()),
      el("div", {class: "strip"}, this.levels(along).map(cell)),
    ];
  }

  /* The matrix of a Tier review, without the rows and columns in which everything passes. */
  matrix() {
    const {el} = Dom;
    const place = (out, failed) => `${out}\n${failed}`;
    const members = new Map();
    for (const i of this.all) {
      const key = place(this.value("maintenance", i), this.value("failure", i));
      members.set(key, [...(members.get(key) || []), i]);
    }
    const against = this.all.filter(i => this.outcomes[i] !== "pass" || this.columns.against_claim?.values[i]);
    const [rows, tops] = ["maintenance", "failure"].map(name =>
      this.levels(name).filter(level => level === "none" || against.some(i => this.value(name, i) === level)),
    );
    const mark = (out, failed) => {
      const here = members.get(place(out, failed)) || [];
      const cell = this.cell(here, null, true);
      if (cell && cell.matches(".pass") && here.some(i => against.includes(i))) {
        Object.assign(cell, {className: "cell inconclusive", title: `${cell.title}, but it counts against the claim`});
        cell.firstChild.textContent = "!";
      }
      return el("td", {}, cell);
    };
    /* In parts that fit across a sheet of paper. */
    const MOST_ACROSS = 32;
    const part = some => {
      const head = el("tr", {}, ["", ...some].map(top => el("th", {}, el("span", {}, top))));
      const body = rows.map(out => el("tr", {}, el("td", {}, out), some.map(failed => mark(out, failed))));
      return el("div", {class: "map matrix scroll"}, el("table", {}, el("thead", {}, head), el("tbody", {}, body)));
    };
    return [
      Dom.note(
        "What is out of service is down the side, and what fails along the top. Rows and columns that only pass are ",
        "left out. An empty cell is of a unit that is out already or like another, or of a failure that comes alone. ",
        "A “!” is a pass that still counts against the claim. ",
        Cases.hint(),
      ),
      tops.flatMap((_, i) => (i % MOST_ACROSS === 0 ? [part(tops.slice(i, i + MOST_ACROSS))] : [])),
    ];
  }

  /* That of two: a table with one down the side and the other along the top. */
  map(down, across, name) {
    const {el} = Dom;
    const row = level => {
      const members = this.all.filter(i => this.value(down, i) === level);
      const cell = top => this.cell(members.filter(i => this.value(across, i) === top), name);
      return el("tr", {}, [this.format(down, level), ...this.levels(across).map(cell)].map(each => el("td", {}, each)));
    };
    const tops = ["", ...this.levels(across).map(top => this.format(across, top))];
    const head = el("thead", {}, el("tr", {}, tops.map(top => el("th", {}, top))));
    return [
      Dom.note(
        [Dom.code(across), " along the top, and ", Dom.code(down), " down the side. "],
        name && `In each cell: ${this.label(name)}. `, Cases.hint(),
      ),
      el("div", {class: "map scroll"}, el("table", {}, head, el("tbody", {}, this.levels(down).map(row)))),
    ];
  }
}
