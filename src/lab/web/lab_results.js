/* What a run in the lab came to: the outcome, the plant at one moment, the charts and the tables. */
/* global Axis, Charts, Colours, Dom, Figure, Player, RackMap, Schematic, Sheet */
/* exported Results */
"use strict";

const Results = (() => {
  const {el} = Dom;
  const notice = (tone, ...texts) => Sheet.banner({rows: texts.map(text => [{text, tone: text === texts[0] && tone}])});

  /* A line of a chart. A signal of nodes or GPUs gives the least among those on the map. */
  function lineOf(run, {signal, owner}) {
    const all = run.signals[signal] || [];
    const owners = run.plant[signal.startsWith("loop_") ? "loops" : "pods"];
    const least = () => run.time_s.map((_, row) => Math.min(...all.map(series => series[row])));
    return all.length > 0 && {x: run.time_s, y: owner ? all[owners.findIndex(({name}) => name === owner)] : least()};
  }

  /* What Charts.lines takes, from a chart that src/present/figures/charts.h describes. */
  function chartOf({title, unit, limits, lines, from_zero, compared}, run, earlier) {
    const before = ({label, colour}) =>
      lines.length > 1
        ? {label: `${label}, before`, colour}
        : {label: "Before the latest change", colour: Colours.series(7)};
    const drawn = lines.map(line => ({...line, colour: Colours.series(line.colour)}));
    const series = [
      ...drawn.map(line => ({...line, ...lineOf(run, line)})),
      ...(compared && earlier ? drawn.map(line => ({...before(line), ...lineOf(earlier, line), style: "dashed"})) : []),
    ];
    return {title, unit, limits, floor: from_zero ? 0 : undefined, series: series.filter(({y}) => y)};
  }

  return class {
    constructor(session, blockNode) {
      Object.assign(this, {session, blockNode, run: null, figures: new Map(), axis: new Axis({range: [0, 1]})});
      this.player = new Player(session, () => this.showMoment());
      this.parts = {
        outcome: el("div", {id: "outcome", role: "status"}, notice("", "Simulating…")),
        plant: el("div", {class: "plant"}),
        charts: el("div", {class: "charts"}),
        tables: el("div"),
      };
      this.element = el(
        "div",
        {class: "results"},
        this.parts.outcome,
        this.player.element,
        this.parts.plant,
        this.parts.charts,
        this.parts.tables,
      );
    }

    show() {
      const {run, earlier, problem} = this.session;
      this.element.classList.toggle("outdated", problem !== null);
      if (run !== null) {
        Object.assign(this, {run, row: null, timeline: Sheet.of(run).flatMap(block => block.timeline || [])});
        this.drawPlant(run);
        this.drawCharts(run, earlier === run ? null : earlier);
        this.drawTables(run);
        this.player.load(run.time_s[run.time_s.length - 1]);
      }
      if (run !== null || problem !== null) {
        this.parts.outcome.replaceChildren(
          problem === null ? Sheet.banner(Sheet.of(run)[0]) : notice("unsure", "Cannot run", problem),
        );
      }
    }

    drawPlant(run) {
      this.schematic = new Schematic(run.plant, {animated: true});
      const pods = [...new Set(run.racks.map(rack => rack.pod))];
      this.maps = pods.map(pod => new RackMap(this.session, pod, this.blockNode));
      this.parts.plant.classList.toggle("beside", run.plant.loops.length === 0 && this.maps.length === 1);
      this.parts.plant.replaceChildren(this.schematic.element, ...this.maps.map(map => map.element));
    }

    drawCharts(run, earlier) {
      const {axis} = this;
      axis.marks = Sheet.marks(Sheet.of(run));
      if (axis.range[1] !== run.duration_s) {
        axis.view = axis.range = [0, run.duration_s];
      }
      const [, {charts}] = Sheet.of(run);
      for (const title of this.session.lesson?.charts || charts.map(plan => plan.title)) {
        const content = chartOf(charts.find(plan => plan.title === title), run, earlier);
        if (!this.figures.has(title) && content.series.length > 0) {
          const figure = Charts.lines({axis, height: 210, ...content});
          figure.chart.options.layout.padding.top = 20;
          this.figures.set(title, figure);
          this.parts.charts.append(figure.element);
          figure.fit();
        }
        if (this.figures.has(title)) {
          this.figures.get(title).update(content);
        }
      }
    }

    /* A time in the timeline is a button that goes there. */
    drawTables(run) {
      this.parts.tables.replaceChildren(el("div", {}, Sheet.draw(Sheet.of(run).slice(2))));
      this.parts.tables.querySelectorAll(".timeline td.number").forEach((cell, i) => {
        const click = () => {
          this.player.stopAt(this.timeline[i].time_s);
          this.parts.plant.scrollIntoView();
        };
        cell.replaceChildren(el("button", {class: "link", title: "Go to this moment", click}, cell.textContent));
      });
    }

    showMoment() {
      if (this.run === null) {
        return;
      }
      const {signals, tank_layers} = this.run;
      const {time_s} = this.session;
      const row = Charts.rowAt(this.run.time_s, time_s, this.timeline);
      this.axis.resting = time_s;
      this.axis.point(time_s);
      if (row === this.row) {
        return;
      }
      this.row = row;
      const at = series => (series && series[row] !== null ? series[row] : NaN);
      this.schematic.show((signal, index) =>
        signal !== "loop_tank_temperature"
          ? at((signals[signal] || [])[index])
          : (signals[signal] || []).slice(index * tank_layers, (index + 1) * tank_layers).map(at),
      );
      this.maps.forEach(map => map.show(row));
    }

    close() {
      this.player.pause();
      Figure.discard(this.element);
    }
  };
})();
