/* What a run in the lab came to: the outcome, the plant at one moment, the charts and the tables. */
/* global Axis, Charts, Colours, Dom, Figure, Player, RackMap, Schematic, Sheet */
/* exported Results */
"use strict";

const Results = (() => {
  const {el} = Dom;
  const notice = (tone, ...texts) => Sheet.banner({rows: texts.map(text => [{text, tone: text === texts[0] && tone}])});

  /* A series for each pod or loop, named only if there are several. */
  const each = (run, owners, signal, label, keep = () => true) =>
    run.plant[owners].flatMap((owner, i) =>
      !keep(owner)
        ? []
        : [{label: run.plant[owners].length > 1 ? `${label}, ${owner.name}` : label, y: run.signals[signal][i]}],
    );

  const leastNode = (run, signal, label) =>
    run.racks.length === 0
      ? []
      : [{label, y: run.time_s.map((_, row) => Math.min(...run.signals[signal].map(series => series[row])))}];

  const distinct = limits => [
    ...new Map(limits.filter(limit => limit.value !== null).map(limit => [limit.value, limit])).values(),
  ];

  /* A chart with no series is left out. One that is `compared` also shows the run before the latest change. */
  const CHARTS = {
    "Hottest die": {
      unit: "degC",
      compared: true,
      series: run => each(run, "pods", "pod_gpu_temperature_max", "Die"),
      limits: ({pods}) =>
        pods.flatMap(pod => [
          {label: "throttle", value: pod.throttle_C},
          {label: "shutdown", value: pod.shutdown_C},
        ]),
    },
    "Loop supply": {
      unit: "degC",
      compared: true,
      series: run => each(run, "loops", "loop_supply_temperature", "Supply"),
      limits: ({loops}) => loops.map(loop => ({label: "limit", value: loop.limit_C})),
    },
    "Tank charge": {
      unit: "%",
      floor: 0,
      compared: true,
      series: run => each(run, "loops", "loop_tank_charge", "Charge", loop => loop.tank),
    },
    "Heat and chillers": {
      unit: "W",
      floor: 0,
      series: run => [
        ...each(run, "loops", "loop_heat", "Heat in"),
        ...each(run, "loops", "loop_chiller_cooling", "Taken by chillers", loop => loop.chillers > 0),
      ],
    },
    "Pod flow": {unit: "m3/s", floor: 0, compared: true, series: run => each(run, "pods", "pod_flow", "Flow")},
    "Loop flow": {unit: "m3/s", floor: 0, series: run => each(run, "loops", "loop_flow", "Flow")},
    "Pod coolant": {
      unit: "degC",
      series: run => [
        ...each(run, "pods", "pod_supply_temperature", "Supply"),
        ...each(run, "pods", "pod_return_temperature", "Return"),
      ],
    },
    "GPU power": {unit: "W", floor: 0, compared: true, series: run => leastNode(run, "gpu_power", "Lowest GPU")},
    "Node flow": {unit: "m3/s", floor: 0, series: run => leastNode(run, "node_flow", "Lowest node")},
    "Site power": {
      unit: "W",
      floor: 0,
      series: ({signals}) => [
        {label: "IT", y: signals.it_power[0]},
        {label: "Whole facility", y: signals.facility_power[0]},
      ],
    },
  };

  return class {
    constructor(lesson, blockNode) {
      Object.assign(this, {lesson, blockNode, run: null, figures: new Map(), axis: new Axis({range: [0, 1]})});
      this.player = new Player(time_s => this.showMoment(time_s));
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

    show({run, earlier, problem}) {
      this.element.classList.toggle("outdated", problem !== null);
      if (run !== null) {
        Object.assign(this, {run, row: null});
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
      const focused = document.activeElement.dataset.target;
      this.schematic = new Schematic(run.plant, {animated: true});
      this.maps = [...new Set(run.racks.map(rack => rack.pod))].map(pod => new RackMap(run, pod, this.blockNode));
      this.parts.plant.classList.toggle("beside", run.plant.loops.length === 0 && this.maps.length === 1);
      this.parts.plant.replaceChildren(this.schematic.element, ...this.maps.map(map => map.element));
      this.maps
        .flatMap(map => map.cells)
        .filter(cell => cell.target === focused)
        .forEach(cell => cell.button.focus());
    }

    drawCharts(run, earlier) {
      const {axis} = this;
      axis.marks = Sheet.marks(Sheet.of(run));
      if (axis.range[1] !== run.duration_s) {
        axis.view = axis.range = [0, run.duration_s];
      }
      for (const title of this.lesson ? this.lesson.charts : Object.keys(CHARTS)) {
        const {unit, floor, compared, series, limits = () => []} = CHARTS[title];
        const now = series(run).map((one, i) => ({...one, x: run.time_s, colour: Colours.series(i)}));
        const before = compared && earlier && now.length === 1 ? series(earlier).slice(0, 1) : [];
        const content = {
          limits: distinct(limits(run.plant)),
          series: [
            ...now,
            ...before.map(one => ({
              ...one,
              label: "Before the latest change",
              x: earlier.time_s,
              style: "dashed",
              colour: "#98a3af",
            })),
          ],
        };
        if (!this.figures.has(title) && now.length > 0) {
          const figure = Charts.lines({title, unit, floor, axis, height: 210, ...content});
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
      const [, ...blocks] = Sheet.of(run);
      const lines = blocks.flatMap(block => block.timeline || []);
      this.parts.tables.replaceChildren(el("div", {}, Sheet.draw(blocks)));
      this.parts.tables.querySelectorAll(".timeline td.number").forEach((cell, i) => {
        const click = () => this.player.stopAt(lines[i].time_s);
        cell.replaceChildren(el("button", {title: "Go to this moment", click}, cell.textContent));
      });
    }

    showMoment(time_s) {
      if (this.run === null) {
        return;
      }
      const {signals, tank_layers} = this.run;
      const row = Charts.nearest({x: this.run.time_s}, time_s);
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
