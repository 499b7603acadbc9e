/* Charts of lines, points and bars.

     const axis = new Axis({range: [0, 600]});
     const figure = Charts.lines({title: "Hottest die", unit: "degC", axis,
                                  series: [{label: "GPU", x: times, y: values}],
                                  limits: [{label: "throttle", value: 87}]});
     parent.append(Charts.grid([figure]));
     figure.update({series});

   A series may also have `colour`, and a `style` from STYLES. A chart may have `wide`, `height`, `floor` (a value
   that the scale must reach) and `stacked`. */
/* global Axis, Chart, Colours, Dom, Figure, Units */
/* exported Charts */
"use strict";

const Charts = (() => {
  const STYLES = {
    line: {},
    fine: {borderWidth: 0.5},
    dashed: {borderDash: [5, 3], borderWidth: 1.5, shape: "dashed"},
    steps: {stepped: "before"},
    joined: {pointRadius: 3},
    points: {pointRadius: 2.5, showLine: false, shape: "block"},
    crosses: {pointRadius: 4, pointStyle: "crossRot", showLine: false, order: -2, shape: "cross"},
    triangles: {pointRadius: 4, pointStyle: "triangle", showLine: false, order: -1, shape: "triangle"},
    bars: {
      type: "bar",
      borderWidth: 0,
      barThickness: "flex",
      barPercentage: 0.94,
      categoryPercentage: 0.94,
      shape: "block",
    },
  };

  /* A fine line is drawn like any other once fewer of its points than this are in view. */
  const CROWDED = 1000;

  /* So that a chart of something steady does not magnify its rounding errors. */
  const LEAST_SPAN = {degC: 2, K: 2};

  /* The index of the last of the rising values that is at most `value`, or else 0. */
  function indexAt(values, value) {
    let [low, high] = [0, values.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      [low, high] = values[middle] <= value ? [middle, high] : [low, middle - 1];
    }
    return low;
  }

  function nearest({x}, value) {
    const before = indexAt(x, value);
    return x[before + 1] - value < value - x[before] ? before + 1 : before;
  }

  /* The row that shows a moment. A row holds what led up to it, so one that began before an event of the timeline
     cannot show what followed it. */
  function rowAt(times_s, time_s, timeline) {
    const [, event_s] = extent(timeline.map(line => line.time_s).filter(at_s => at_s <= time_s + 1e-3));
    const before = indexAt(times_s, event_s);
    const after = event_s < times_s[0] ? 0 : before + (times_s[before] < event_s ? 2 : 1);
    return Math.min(Math.max(nearest({x: times_s}, time_s), after), times_s.length - 1);
  }

  /* [lowest, highest] of the finite values in some lists. */
  function extent(...lists) {
    let [low, high] = [Infinity, -Infinity];
    lists.forEach(list =>
      list.forEach(value => {
        if (Number.isFinite(value)) {
          [low, high] = [Math.min(low, value), Math.max(high, value)];
        }
      }),
    );
    return [low, high];
  }

  /* A limit's label goes wherever along its line it hides least: to the right and above, unless that is taken. */
  function drawLimits(chart, limits, unit, convert) {
    const {ctx, chartArea, scales} = chart;
    const HEIGHT = 12;
    const points = chart.getSortedVisibleDatasetMetas().flatMap(meta => meta.data);
    const levels = limits.map(limit => scales.y.getPixelForValue(convert(limit.value)));
    const taken = [];
    const crowding = ({left, top, width}) =>
      points.filter(({x, y}) => x > left - 4 && x < left + width + 4 && y > top - 2 && y < top + HEIGHT + 2).length +
      10 * levels.filter(y => y > top && y < top + HEIGHT).length +
      1e6 *
        taken.filter(
          box => box.left < left + width + 6 && left < box.left + box.width + 6 && Math.abs(box.top - top) < HEIGHT,
        ).length;
    ctx.save();
    Object.assign(ctx, {font: `11px ${Chart.defaults.font.family}`, textBaseline: "top", fillStyle: Colours.bad});
    Object.assign(ctx, {strokeStyle: Colours.bad, lineWidth: 1}).setLineDash([2, 3]);
    levels.forEach(y => ctx.stroke(new Path2D(`M${chartArea.left} ${y}H${chartArea.right}`)));
    Object.assign(ctx, {strokeStyle: "#fff", lineWidth: 3, lineJoin: "round"}).setLineDash([]);
    limits.forEach(({label, value}, i) => {
      const text = `${label} ${Units.show(unit, value)}`;
      const {width} = ctx.measureText(text);
      const [place] = [1, 0, 0.5]
        .map(share => chartArea.left + 4 + share * (chartArea.width - width - 8))
        .flatMap(left => [levels[i] - HEIGHT - 1, levels[i] + 3].map(top => ({left, top, width})))
        .filter(({top}) => top + HEIGHT < chartArea.bottom || top < levels[i])
        .map(box => ({...box, crowding: crowding(box)}))
        .sort((a, b) => a.crowding - b.crowding);
      taken.push(place);
      ctx.strokeText(text, place.left, place.top);
      ctx.fillText(text, place.left, place.top);
    });
    ctx.restore();
  }

  function lines(options) {
    const hidden = new Set();
    const plan = {limits: [], hidden, ...options};
    const colourOf = (series, i) => series.colour || Colours.series(i);
    let shown;

    function dataset(series, i) {
      const [first, last] = plan.axis.view.map(end => indexAt(series.x, end));
      const start = series.x[0] < plan.axis.view[0] && plan.axis.zoomed ? first : 0;
      return {
        label: series.label,
        hidden: hidden.has(series.label),
        borderWidth: 1.8,
        pointRadius: 0,
        borderJoinStyle: "bevel",
        borderColor: colourOf(series, i),
        backgroundColor: colourOf(series, i),
        ...STYLES[series.style === "fine" && last - start < CROWDED ? "line" : series.style || "line"],
        data: Array.from(series.x.slice(start, last + 2), (x, at) => ({
          x,
          y: Number.isFinite(series.y[start + at]) ? shown.convert(series.y[start + at]) : NaN,
        })),
      };
    }

    function configure(figure) {
      const [low, high] = extent(
        [plan.floor],
        plan.limits.map(limit => limit.value),
        ...plan.series.map(series => series.y),
      );
      const size = Math.max(-low, high);
      const spare = Math.max(0.03 * (high - low), (LEAST_SPAN[plan.unit] || 0.02 * size) - (high - low));
      const least = low === plan.floor ? low : Math.max(low - spare, low >= 0 ? 0 : -Infinity);
      const labelled = Math.max(...plan.limits.map(limit => limit.value + 3 * spare));
      const most = plan.unit === "%" && high > 0.9 && high < 1.001 ? 1 : Math.max(high + spare, labelled);
      shown = plan.unit === "s" ? Axis.timeUnit(size) : Units.pick(plan.unit, size);
      figure.chart.data.datasets = plan.series.map(dataset);
      Object.assign(figure.chart.options.scales.x, {stacked: plan.stacked, offset: false});
      Object.assign(figure.chart.options.scales.y, {
        stacked: plan.stacked,
        suggestedMin: least <= most ? shown.convert(least) : undefined,
        suggestedMax: least <= most ? shown.convert(most) : undefined,
        ticks: {maxTicksLimit: 8, precision: plan.whole ? 0 : undefined, callback: value => Units.number(value, 6)},
      });
      const keys = plan.series.map((series, i) => ({
        label: series.label,
        colour: colourOf(series, i),
        shape: STYLES[series.style || "line"].shape,
        off: hidden.has(series.label),
        toggle: () => {
          hidden[hidden.has(series.label) ? "delete" : "add"](series.label);
          Dom.keepFocus(() => figure.redraw());
        },
      }));
      return {unit: shown.name, keys: keys.filter(key => key.label)};
    }

    function read(x) {
      const visible = plan.series.filter(series => !hidden.has(series.label) && series.x.length > 0);
      const at = visible
        .map(series => series.x[nearest(series, x)])
        .sort((a, b) => Math.abs(a - x) - Math.abs(b - x))[0];
      return visible.length === 0
        ? []
        : [
            plan.axis.format(at),
            ...visible
              .filter(series => series.x[0] <= at && at <= series.x[series.x.length - 1])
              .map(
                series => `${series.label || plan.title}: ${Units.show(plan.unit, series.y[nearest(series, at)], 4)}`,
              ),
          ];
    }

    const figure = new Figure(plan, {
      configure,
      read: plan.read || read,
      annotate: chart => drawLimits(chart, plan.limits, plan.unit, shown.convert),
    });
    figure.update = changes => {
      Object.assign(plan, changes);
      figure.redraw();
    };
    return figure;
  }

  /* A series of points for each verdict that some of the items have. `point(item)` gives [x, y, verdict]. */
  function byVerdict(items, point) {
    const LOOKS = {pass: ["points", 0], fail: ["crosses", 1], inconclusive: ["triangles", 4], none: ["points", 0]};
    const points = items.map(point).filter(([x, y]) => Number.isFinite(x) && Number.isFinite(y));
    points.sort(([a], [b]) => a - b);
    return Object.entries(LOOKS).flatMap(([verdict, [style, i]]) => {
      const [x, y] = [0, 1].map(at => points.filter(each => each[2] === verdict).map(each => each[at]));
      return x.length > 0 ? {label: verdict === "none" ? "" : verdict, style, colour: Colours.series(i), x, y} : [];
    });
  }

  /* Two columns on a wide screen. What is not a figure is left out. */
  const grid = figures =>
    Dom.el(
      "div",
      {class: "charts"},
      figures
        .flat()
        .filter(Boolean)
        .map(each => each.element),
    );

  return {lines, byVerdict, grid, extent, indexAt, nearest, rowAt};
})();
