/* The cases of a sweep, and the charts and maps that can be drawn of any of its columns. */
/* global Axis, Charts, Colours, Dom, Parts, Units */
/* exported Cases */
"use strict";

class Cases {
  constructor(result) {
    const {inputs, headlines} = result.summary;
    const has = name => name in result.columns;
    this.columns = result.columns;
    this.all = result.values("case").map((_, i) => i);
    this.inputs = inputs.filter(input => has(input.column));
    this.headlines = headlines.filter(
      name => has(name) && !this.columns[name].words && result.values(name).some(Number.isFinite),
    );
    this.outcomes = result
      .values("status")
      .map((status, i) => (status === "done" ? result.values("verdict")[i] || "none" : status));
  }

  value(name, i) {
    return this.columns[name].values[i];
  }

  format(name, value) {
    return typeof value === "string"
      ? value
      : Parts.show(name in this.columns ? this.columns[name].unit : "", value, 4);
  }

  show(name, i) {
    return this.format(name, this.value(name, i));
  }

  /* A column's different values: numbers rising, and texts as they come. */
  levels(name) {
    const levels = [...new Set(this.columns[name].values)];
    return this.columns[name].words ? levels : levels.filter(Number.isFinite).sort((a, b) => a - b);
  }

  /* The headlines that vary, and then every other result that does. */
  results() {
    const others = Object.keys(this.columns).filter(
      name =>
        this.columns[name].over === "case" &&
        !this.columns[name].words &&
        !["case", "sample", "seed"].includes(name) &&
        !this.inputs.some(input => input.column === name),
    );
    return [...new Set([...this.headlines, ...others])].filter(name => this.levels(name).length > 1);
  }

  /* The cases, grouped by their values in some columns: [{label, members}]. */
  groups(names, members = this.all) {
    const groups = new Map();
    for (const i of members) {
      const key = JSON.stringify(names.map(name => this.value(name, i)));
      if (!groups.has(key)) {
        groups.set(key, {label: names.map(name => this.show(name, i)).join(", "), members: []});
      }
      groups.get(key).members.push(i);
    }
    return [...groups.values()];
  }

  /* Values in SI, for a chart. */
  scaled(name, members) {
    const [, size] = Parts.inSI(this.columns[name].unit);
    return members.map(i => size * this.value(name, i));
  }

  unit(name) {
    return Parts.inSI(this.columns[name].unit)[0];
  }

  axis(name) {
    const [low, high] = Charts.extent(this.scaled(name, this.all));
    const spare = 0.03 * (high - low) || 1;
    return new Axis({unit: this.unit(name), label: name, range: [low - spare, high + spare]});
  }

  series(across, up, members, more) {
    const sorted = members
      .filter(i => Number.isFinite(this.value(across, i)))
      .sort((a, b) => this.value(across, a) - this.value(across, b));
    return {x: this.scaled(across, sorted), y: this.scaled(up, sorted), ...more};
  }

  /* Every case as a point, marked by its outcome. */
  scatter(across, up, members, title = up) {
    const STYLES = {pass: ["points", 0], fail: ["crosses", 1], inconclusive: ["points", 4], none: ["points", 0]};
    const series = Object.entries(STYLES).map(([outcome, [style, colour]]) =>
      this.series(
        across,
        up,
        members.filter(i => this.outcomes[i] === outcome),
        {style, colour: Colours.series(colour), label: outcome === "none" ? "" : outcome},
      ),
    );
    return Charts.lines({
      title,
      unit: this.unit(up),
      axis: this.axis(across),
      height: 250,
      series: series.filter(each => each.x.length > 0),
      read: (x, y) => this.describeNearest(across, up, members, x, y),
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
      : [`case ${this.value("case", i)}`, ...[across, up].map(name => `${name}: ${this.show(name, i)}`)];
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
      title: name,
      unit: "cases",
      floor: 0,
      whole: true,
      height: 190,
      axis: new Axis({unit: this.unit(name), label: this.columns[name].meaning, range: [low, high]}),
      series: [{style: "bars", x: counts.map((_, bin) => low + (bin + 0.5) * width), y: counts}],
    });
  }

  /* The worst outcome among some cases, with the value of `name` if there is one case, or else how many pass. */
  cell(members, name) {
    const outcome = ["fail", "inconclusive", "invalid", "unfinished", "pass", "none"].find(each =>
      members.some(i => this.outcomes[i] === each),
    );
    if (!outcome) {
      return "";
    }
    const {tone, sign, word} = Parts.verdictOf(outcome);
    const passes = members.filter(i => this.outcomes[i] === "pass").length;
    const text = members.length > 1 ? `${passes} of ${members.length} pass` : name ? this.show(name, members[0]) : word;
    return Dom.el("div", {class: `cell ${tone}`, title: word}, Dom.el("b", {}, sign), ` ${text}`);
  }

  /* The pass/fail map: a table with one input down the side and perhaps another along the top. */
  map(down, across, name) {
    const {el} = Dom;
    const columns = across ? this.levels(across) : [null];
    const row = level => {
      const members = this.all.filter(i => this.value(down, i) === level);
      return [
        this.format(down, level),
        ...columns.map(top =>
          this.cell(
            members.filter(i => !across || this.value(across, i) === top),
            name,
          ),
        ),
      ];
    };
    return el(
      "div",
      {class: "map"},
      el(
        "p",
        {class: "note"},
        across && [Dom.code(across), " along the top, and "],
        Dom.code(down),
        " down the side",
        name && ["; each cell gives ", Dom.code(name)],
        ".",
      ),
      Dom.table(
        ["", ...columns.map(top => (across ? this.format(across, top) : "Outcome"))],
        this.levels(down).map(row),
      ),
    );
  }
}
