/* The frame around every chart: caption, legend, cursor, zooming, saving as an image, and printing. */
/* global Chart, Colours, Dom */
/* exported Figure */
"use strict";

class Figure {
  /* `content` is what makes one kind of chart differ from another:
       configure(figure)  fills in figure.chart's data and vertical scale; returns {unit, keys} for caption and legend
       read(x, y)         lines of text about the point under the pointer
       paint(chart)       draws beneath the data; optional
       annotate(chart)    draws above it; optional */
  constructor({title, axis, wide = false, height = 220, hidden = new Set()}, content) {
    const {el} = Dom;
    Object.assign(this, {title, axis, wide, height, hidden, content, keys: [], width: 0, dragFrom: null});
    const canvas = el("canvas", {role: "img", "aria-label": title});
    const overlay = name => el("div", {class: name, hidden: ""});
    this.overlays = {cursor: overlay("cursor"), selection: overlay("selection"), readout: overlay("readout")};
    this.unit = el("span");
    this.legend = el("div", {class: "legend"});
    this.reset = el("button", {click: () => Dom.keepFocus(() => axis.zoom())}, "Reset zoom");
    this.plot = el(
      "div",
      {class: "plot", style: `--height: ${height}px`, ...this.listeners()},
      canvas,
      Object.values(this.overlays),
    );
    this.element = el(
      "figure",
      {class: wide && "wide"},
      el(
        "figcaption",
        {},
        el("strong", {}, title),
        this.unit,
        this.reset,
        el("button", {click: () => this.save(), title: "Save as an image"}, "PNG"),
      ),
      this.plot,
      this.legend,
    );
    this.element.figure = this;
    this.chart = new Chart(canvas, this.configuration());
    axis.figures.push(this);
    this.redraw();
    this.observer = new ResizeObserver(() => Figure.printing || this.fit());
    this.observer.observe(this.plot);
  }

  static all(within = document) {
    return [...within.querySelectorAll("figure")].map(element => element.figure).filter(Boolean);
  }

  /* Before the figures in an element are taken off the page. */
  static discard(within) {
    for (const figure of Figure.all(within)) {
      figure.observer.disconnect();
      figure.chart.destroy();
      figure.axis.figures = figure.axis.figures.filter(other => other !== figure);
    }
  }

  configuration() {
    const {
      axis,
      content: {paint = () => {}, annotate = () => {}},
    } = this;
    const grid = {color: Colours.rule, borderColor: Colours.absent, tickLength: 5};
    const x = {
      type: "linear",
      grid: {...grid, drawOnChartArea: false, tickColor: Colours.absent},
      title: {display: Boolean(axis.label), text: axis.title(), padding: 0},
      ticks: {maxRotation: 0, autoSkipPadding: 8, callback: (value, i, ticks) => ticks[i].text},
      afterBuildTicks: scale => {
        scale.ticks = axis
          .ticks(...axis.view, Math.max(3, scale.chart.width / 62))
          .map(({value, label}) => ({value, text: label}));
      },
      afterFit: scale => {
        scale.paddingRight = 25;
      },
    };
    const y = {
      type: "linear",
      grid,
      afterFit: scale => {
        scale.width = Math.max(scale.width, 48);
      },
    };
    return {
      type: "line",
      data: {datasets: []},
      options: {
        animation: false,
        responsive: false,
        parsing: false,
        maintainAspectRatio: false,
        events: [],
        devicePixelRatio: Math.max(2, window.devicePixelRatio),
        layout: {padding: {top: axis.marks.length > 0 ? 20 : 8}},
        plugins: {legend: false, tooltip: false},
        scales: {x, y},
      },
      plugins: [
        {
          beforeDraw: () => this.width > 0,
          beforeDatasetsDraw: chart => {
            paint(chart);
            this.drawMarks(chart);
          },
          afterDatasetsDraw: annotate,
        },
      ],
    };
  }

  redraw() {
    [this.chart.options.scales.x.min, this.chart.options.scales.x.max] = this.axis.view;
    const {unit, keys} = this.content.configure(this);
    this.keys = keys;
    this.unit.textContent = unit;
    this.legend.replaceChildren(...keys.map(Figure.legendEntry));
    this.reset.hidden = !this.axis.zoomed;
    if (this.width > 0) {
      this.chart.update();
      this.placeCursor();
    }
  }

  /* The zoom, and the series that were hidden, of the figure that this one replaces. */
  takeOver({axis, hidden}) {
    hidden.forEach(label => this.hidden.add(label));
    this.axis.view = axis.zoomed ? axis.view : this.axis.range;
    this.redraw();
  }

  /* Nothing is drawn until the figure is on the page and has a width. */
  fit(width = this.plot.clientWidth, height = this.height) {
    if (width > 0 && (width !== this.width || height !== this.chart.height)) {
      this.width = width;
      this.chart.resize(width, height);
      this.placeCursor();
    }
  }

  /* A key is {label, colour, shape, off, toggle}, or {label, ramp, upTo} for a scale of colours. */
  static legendEntry({label, colour, shape, off, toggle, ramp, upTo}) {
    const {el} = Dom;
    if (ramp) {
      const scale = el("i", {class: "ramp", style: `background: linear-gradient(to right, ${ramp.stops})`});
      return el("span", {}, label, scale, upTo);
    }
    return el(
      toggle ? "button" : "span",
      {class: off && "off", click: toggle},
      el("i", {class: shape, style: `color: ${colour}`}),
      label,
    );
  }

  /* A badge that would cover another is left out, until zooming makes room. Those with a tone go first. */
  drawMarks({ctx, chartArea, scales}) {
    const RADIUS = 7.5;
    const taken = [];
    const marks = this.axis.marks
      .filter(mark => mark.at >= scales.x.min && mark.at <= scales.x.max)
      .sort((a, b) => Boolean(b.tone) - Boolean(a.tone));
    ctx.save();
    Object.assign(ctx, {font: `bold 10px ${Chart.defaults.font.family}`, textAlign: "center", textBaseline: "middle"});
    for (const {at, label, tone} of marks) {
      const x = scales.x.getPixelForValue(at);
      ctx.fillStyle = Colours[tone] || Colours.soft;
      ctx.globalAlpha = tone ? 0.5 : 0.22;
      ctx.fillRect(x - 0.5, chartArea.top - 3, 1, chartArea.height + 3);
      ctx.globalAlpha = 1;
      if (label && taken.every(other => Math.abs(x - other) >= 2 * RADIUS)) {
        taken.push(x);
        ctx.beginPath();
        ctx.arc(x, chartArea.top - RADIUS - 3, RADIUS, 0, 2 * Math.PI);
        ctx.fill();
        ctx.fillStyle = "#fff";
        ctx.fillText(label, x, chartArea.top - RADIUS - 2.5, 1.5 * RADIUS);
      }
    }
    ctx.restore();
  }

  /* ---- The pointer ---- */

  span(overlay, from, to) {
    const {top, height} = this.chart.chartArea;
    overlay.hidden = false;
    Object.assign(overlay.style, {
      top: `${top}px`,
      height: `${height}px`,
      left: `${Math.min(from, to)}px`,
      width: `${Math.max(1, Math.abs(to - from))}px`,
    });
  }

  placeCursor() {
    const {cursor, view} = this.axis;
    this.overlays.cursor.hidden = true;
    if (cursor !== null && cursor >= view[0] && cursor <= view[1]) {
      const x = this.chart.scales.x.getPixelForValue(cursor);
      this.span(this.overlays.cursor, x, x);
    }
  }

  showReadout(x, y) {
    const {readout} = this.overlays;
    const {scales, width, chartArea} = this.chart;
    const lines = this.content.read(scales.x.getValueForPixel(x), scales.y.getValueForPixel(y));
    const onLeft = x > width / 2;
    readout.textContent = lines.join("\n");
    readout.hidden = lines.length === 0;
    Object.assign(readout.style, {
      top: `${chartArea.top + 4}px`,
      left: onLeft ? "" : `${x + 10}px`,
      right: onLeft ? `${width - x + 10}px` : "",
    });
  }

  listeners() {
    const LEAST_DRAG = 6;
    const {selection, readout} = this.overlays;
    const pixel = event => Math.min(Math.max(event.offsetX, this.chart.chartArea.left), this.chart.chartArea.right);
    const value = x => this.chart.scales.x.getValueForPixel(x);
    const endDrag = () => {
      this.dragFrom = null;
      selection.hidden = true;
    };
    const read = event => {
      this.axis.point(value(pixel(event)));
      this.showReadout(pixel(event), event.offsetY);
    };
    const leave = () => {
      readout.hidden = true;
      this.axis.point();
    };
    return {
      pointerdown: event => {
        read(event);
        this.dragFrom = pixel(event);
        event.currentTarget.setPointerCapture(event.pointerId);
      },
      pointermove: event => {
        read(event);
        if (this.dragFrom !== null) {
          this.span(selection, this.dragFrom, pixel(event));
        }
      },
      pointerup: event => {
        const ends = [this.dragFrom === null ? pixel(event) : this.dragFrom, pixel(event)].sort((a, b) => a - b);
        const view = ends.map(value);
        endDrag();
        if (ends[1] - ends[0] >= LEAST_DRAG && view[1] - view[0] > 1e-6 * Math.abs(view[1])) {
          this.axis.zoom(view);
        }
      },
      pointercancel: endDrag,
      /* A finger leaves as it lifts, so what it has read stays until the next touch. */
      pointerleave: ({pointerType}) =>
        pointerType === "touch"
          ? document.addEventListener("pointerdown", leave, {capture: true, once: true})
          : leave(),
      dblclick: () => this.axis.zoom(),
    };
  }

  /* ---- Leaving the screen ---- */

  /* A canvas that holds the chart with its caption and legend, one key to a line. */
  image() {
    const [MARGIN, LINE, SCALE] = [14, 18, 2];
    const STROKES = {cross: "m15 -4l8 8m0 -8l-8 8", triangle: "m15 3h8l-4 -7z"};
    const {width, height, canvas: plot} = this.chart;
    const canvas = Dom.el("canvas", {
      width: SCALE * (width + 2 * MARGIN),
      height: SCALE * (height + 2 * MARGIN + LINE * (this.keys.length + 1)),
    });
    const ctx = canvas.getContext("2d");
    const write = (text, x, y) => Object.assign(ctx, {fillStyle: Colours.ink}).fillText(text, x, y);
    Object.assign(ctx, {fillStyle: "#fff", textBaseline: "middle"}).fillRect(0, 0, canvas.width, canvas.height);
    ctx.setTransform(SCALE, 0, 0, SCALE, SCALE * MARGIN, SCALE * MARGIN);
    ctx.font = `bold 14px ${Chart.defaults.font.family}`;
    write(this.unit.textContent ? `${this.title} (${this.unit.textContent})` : this.title, 0, LINE / 2);
    ctx.drawImage(plot, 0, LINE, width, height);
    ctx.font = `12px ${Chart.defaults.font.family}`;
    this.keys.forEach(({label, colour, shape, ramp, upTo}, i) => {
      const y = height + LINE * (i + 1.6);
      ctx.strokeStyle = ramp ? ctx.createLinearGradient(0, 0, 38, 0) : colour;
      (ramp ? ramp.stops : []).forEach((stop, at) => ctx.strokeStyle.addColorStop(at / (ramp.stops.length - 1), stop));
      ctx.lineWidth = ramp || shape === "block" ? 9 : 2;
      ctx.setLineDash(shape === "dashed" ? [5, 3] : []);
      ctx.stroke(new Path2D(`M0 ${y}${STROKES[shape] || "h38"}`));
      write(ramp ? `${label} to ${upTo}` : label, 46, y);
    });
    return canvas;
  }

  save() {
    this.image().toBlob(blob => Dom.download(`${this.title.toLowerCase().replace(/\W+/g, "-")}.png`, blob));
  }
}

Object.assign(Chart.defaults.font, {family: getComputedStyle(document.documentElement).fontFamily, size: 11.5});
Chart.defaults.color = Colours.soft;

/* On paper a chart has the same shape, whatever the window was. */
window.addEventListener("beforeprint", () => {
  Figure.printing = true;
  Figure.all().forEach(figure => figure.fit(figure.wide ? 900 : 440, Math.round(0.85 * figure.height)));
});
window.addEventListener("afterprint", () => {
  Figure.printing = false;
  Figure.all().forEach(figure => figure.fit());
});
