/* A horizontal axis. The charts that are given the same one zoom together, and show one cursor and the same marks. */
/* global Units */
/* exported Axis */
"use strict";

class Axis {
  /* unit:    as for Units.show; "s" unless given
     range:   [from, to]
     label:   written under the axis; optional
     marks:   [{at, label, tone}], drawn as lines with a badge; optional
     ticks:   (from, to, most) => [{value, label}], in place of round numbers; optional
     format:  value => text, in place of Units.show; optional */
  constructor(options) {
    Object.assign(this, {unit: "s", marks: [], cursor: null, resting: null, figures: []}, options);
    this.view = this.range;
  }

  get zoomed() {
    return this.view !== this.range;
  }

  /* Without an argument, back to the whole range. */
  zoom(view = this.range) {
    this.view = view;
    this.figures.forEach(figure => figure.redraw());
  }

  /* Moves the cursor, or puts it back where it rests; null hides it. */
  point(value = this.resting) {
    this.cursor = value;
    this.figures.forEach(figure => figure.placeCursor());
  }

  format(value) {
    return Units.show(this.unit, value);
  }

  title() {
    const {name} = Units.pick(this.unit, this.range[1]);
    return this.label && name && this.unit !== "s" ? `${this.label} (${name})` : this.label;
  }

  /* Round numbers in the unit that is shown. */
  ticks(from, to, most) {
    const {name, convert} = this.unit === "s" ? Axis.timeUnit(to - from) : Units.pick(this.unit, this.range[1]);
    const least = (convert(to) - convert(from)) / most;
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].find(times => times * decade >= least) * decade;
    const ticks = [];
    for (let i = Math.ceil(convert(from) / step - 1e-9); i * step <= convert(to) + 1e-9 * step; i++) {
      const value = (i * step - convert(0)) / (convert(1) - convert(0));
      ticks.push({value, label: Units.number(i * step, 7) + (this.unit === "s" && i !== 0 ? ` ${name}` : "")});
    }
    return ticks;
  }

  static timeUnit(span_s) {
    const [name, size_s] = [
      ["d", 86400],
      ["h", 3600],
      ["min", 60],
    ].find(unit => span_s >= 5 * unit[1]) || ["s", 1];
    return {name, convert: seconds => seconds / size_s};
  }
}
