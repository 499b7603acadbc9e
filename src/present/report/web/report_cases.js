/* The cases of a sweep, and the charts and maps that can be drawn of any of its columns. */
/* global Axis, Charts, Colours, Dom, Parts, Units */
/* exported Cases */
"use strict";

class Cases {
  constructor(result) {
    const {inputs, headlines} = result.summary;
    const has = name => name in result.columns;
    this.columns = result.columns;
    this.plant = result.plant;
    this.known = new Map();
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

  isInput(name) {
    return this.inputs.some(input => input.column === name);
  }

  /* A setting keeps its path. A result is put in words: "Supply peak, loop cold" for loops.cold.supply_peak_C. */
  label(name) {
    if (this.isInput(name)) {
      return name.includes(".") ? name : Parts.capital(name);
    }
    const [, path, part] = /^sizes\.(.+)\.(\w+)$/.exec(name) || [];
    if (path) {
      const [, loop] = /^loops\.(.+)\.tank\.volume$/.exec(path) || [];
      const words = {value: loop ? "Tank needed" : "Limit", hand_value: "By the hand formula"}[part];
      return `${words || Cases.words(part)}, ${loop ? `loop ${loop}` : path}`;
    }
    const [, kind, owner, key] = /^(loop|plant|pod|job)s\.(.+)\.(\w+)$/.exec(name) || [];
    return key ? `${Cases.words(key)}, ${kind} ${owner}` : Cases.words(name);
  }

  static words(key) {
    const SPELT = {gpu: "GPU", gpus: "GPUs", it: "IT", pue: "PUE", wue: "WUE", ere: "ERE", ups: "UPS", cdu: "CDU",
      tue: "TUE", itue: "ITUE"};
    const words = key
      .replace(/(_(C|K|s|kWh|kW|m3|L))+$/, "")
      .replace(/(.*)_min$/, "lowest_$1")
      .split("_");
    return Parts.capital(words.map(word => SPELT[word] || word).join(" "));
  }

  /* The unit in which a column is stored, or "%" for a result that is a share. */
  storedUnit(name) {
    const isShare = !this.isInput(name) && /(charge|share)_min$|capture$/.test(name);
    return isShare ? "%" : name in this.columns ? this.columns[name].unit : "";
  }

  /* Those that apply to a result, unless the sweep moves them. */
  limits(name) {
    const {loops, pods, room} = this.plant;
    const of = (owners, kind, key) => owners.filter(owner => name === `${kind(owner)}.${owner.name}.${key}`);
    const dies = name === "gpu_peak_C" ? pods : of(pods, () => "pods", "gpu_peak_C");
    const limits = [
      ...of(loops, loop => (loop.is_plant ? "plants" : "loops"), "supply_peak_C").map(loop => ["limit", loop.limit_C]),
      ...(name === "room_peak_C" ? [["limit", room.limit_C]] : []),
      ...[...new Set(dies.map(pod => pod.throttle_C))].map(value => ["throttle", value]),
    ];
    return limits
      .filter(
        ([label, value]) =>
          value !== null && !this.inputs.some(({column}) => column.endsWith(label) || column.endsWith("preset")),
      )
      .map(([label, value]) => ({label, value}));
  }

  format(name, value) {
    const unit = this.storedUnit(name);
    return typeof value === "string" ? value : Parts.show(unit, value, unit === "%" ? 3 : 4);
  }

  show(name, i) {
    return this.format(name, this.value(name, i));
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
    const others = Object.keys(this.columns).filter(
      name =>
        this.columns[name].over === "case" &&
        !this.columns[name].words &&
        !["case", "sample", "seed", "value"].includes(name) &&
        !this.isInput(name),
    );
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
    const [, size] = Parts.inSI(this.columns[name].unit);
    return members.map(i => size * this.value(name, i));
  }

  unit(name) {
    return Parts.inSI(this.storedUnit(name))[0];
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
    const STYLES = {pass: ["points", 0], fail: ["crosses", 1], inconclusive: ["triangles", 4], none: ["points", 0]};
    const series = Object.entries(STYLES).map(([outcome, [style, colour]]) =>
      this.series(
        across,
        up,
        members.filter(i => this.outcomes[i] === outcome),
        {style, colour: Colours.series(colour), label: outcome === "none" ? "" : outcome},
      ),
    );
    return Charts.lines({
      title: this.label(up),
      limits: this.limits(up),
      unit: this.unit(up),
      axis: this.axis(across),
      height: 250,
      series: series.filter(each => each.x.length > 0),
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

  /* The pass/fail map of one input: a cell for each of its values. */
  strip(along, name) {
    const {el} = Dom;
    const cell = level =>
      el(
        "div",
        {},
        el("div", {class: "note"}, this.format(along, level)),
        this.cell(
          this.all.filter(i => this.value(along, i) === level),
          name,
        ),
      );
    return [
      Dom.note("By ", Dom.code(along), ". ", name && `In each cell: ${this.label(name)}.`),
      el("div", {class: "strip"}, this.levels(along).map(cell)),
    ];
  }

  /* That of two: a table with one down the side and the other along the top. */
  map(down, across, name) {
    const row = level => {
      const members = this.all.filter(i => this.value(down, i) === level);
      const cell = top =>
        this.cell(
          members.filter(i => this.value(across, i) === top),
          name,
        );
      return [this.format(down, level), ...this.levels(across).map(cell)];
    };
    return Dom.el(
      "div",
      {class: "map"},
      Dom.note(
        [Dom.code(across), " along the top, and ", Dom.code(down), " down the side. "],
        name && `In each cell: ${this.label(name)}.`,
      ),
      Dom.table(["", ...this.levels(across).map(top => this.format(across, top))], this.levels(down).map(row)),
    );
  }
}
