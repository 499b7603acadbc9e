/* One result file, unpacked from what src/present/report/report.c put in the page. */
/* global Charts */
/* exported Result */
"use strict";

class Result {
  constructor(packed) {
    Object.assign(this, packed);
    this.plant.require = this.plant.require || {}; /* which a result need not give */
    this.time = Result.floats(packed.time || "");
    for (const signal of Object.values(this.series)) {
      const unpack = line => ({x: line.time ? Result.floats(line.time) : this.time, y: Result.floats(line.values)});
      Object.assign(signal, {lines: signal.lines.map(unpack), lowest: signal.lowest.map(unpack)});
    }
    for (const column of Object.values(this.columns)) {
      const values = Result.floats(column.values);
      column.values = column.words ? values.map(place => column.words[place]) : values;
    }
    for (const map of Object.values(this.maps || {})) {
      const codes = Result.bytes(map.codes);
      map.ends = Result.floats(map.ends);
      map.at = (column, band) => {
        const code = codes.getUint16(2 * (column * map.bands + band), true);
        return code === 0xffff ? NaN : map.low + code * map.step;
      };
      map.high = map.low + 0xfffe * map.step;
    }
  }

  static bytes(base64) {
    const text = atob(base64);
    return new DataView(new Uint8Array(text.length).map((_, i) => text.charCodeAt(i)).buffer);
  }

  static floats(base64) {
    const bytes = Result.bytes(base64);
    return Array.from({length: bytes.byteLength / 4}, (_, i) => bytes.getFloat32(4 * i, true));
  }

  /* {x, y} of a loop, a job or the highest of a kind of pod; undefined if it was not recorded or never applies. */
  line(signal, index = 0, list = "lines") {
    const line = signal in this.series ? this.series[signal][list][index] : undefined;
    return line && line.y.some(Number.isFinite) ? line : undefined;
  }

  valueAt(signal, index, time_s, list) {
    const line = this.line(signal, index, list);
    return line ? line.y[Charts.nearest(line, time_s)] : NaN;
  }

  /* The names of a signal's lines. */
  names(signal) {
    const {owner} = this.series[signal];
    return owner === "pod" ? this.plant.pods.map(pod => pod.name) : this.values(owner, [""]);
  }

  values(column, otherwise = []) {
    return column in this.columns ? this.columns[column].values : otherwise;
  }

  /* Each loop and shared plant: its design, its place in the result, and its `outcome` from the summary. */
  get loops() {
    return this.plant.loops.map((loop, index) => ({
      ...loop,
      index,
      outcome: this.summary[loop.is_plant ? "plants" : "loops"][loop.name],
    }));
  }

  /* {bands, ends, at(column, band)} of one loop's tank, from the top. */
  tank(index) {
    const map = this.maps.loop_tank_temperature;
    const bands = map && map.bands / this.plant.loops.length;
    return map && {bands, ends: map.ends, at: (column, band) => map.at(column, index * bands + band)};
  }
}
