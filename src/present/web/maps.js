/* A chart of coloured cells: bands from the top down, by columns along the axis. */
/* global Charts, Figure */
/* exported Maps */
"use strict";

const Maps = (() => {
  /* A pixel that covers several cells shows the highest, so that a short peak cannot vanish. */
  function highest({at}, columns, bands) {
    let value = NaN;
    for (let column = columns[0]; column <= columns[1]; column++) {
      for (let band = bands[0]; band <= bands[1]; band++) {
        const cell = at(column, band);
        value = Number.isNaN(value) || cell > value ? cell : value;
      }
    }
    return value;
  }

  /* A column holds what follows the end of the one before it. */
  function columnAt({ends}, x) {
    const before = Charts.indexAt(ends, x);
    return Math.min(ends[before] < x ? before + 1 : before, ends.length - 1);
  }

  function paint({ctx, chartArea, scales}, cells, channels) {
    const [width, height] = [Math.round(chartArea.width), Math.min(cells.bands, Math.round(chartArea.height))];
    if (!(width > 0 && height > 0)) {
      return;
    }
    const image = new ImageData(width, height);
    const columnOfPixel = x => columnAt(cells, scales.x.getValueForPixel(chartArea.left + x));
    const bandOfPixel = y => Math.floor((y * cells.bands) / height);
    for (let x = 0; x < width; x++) {
      const columns = [columnOfPixel(x), columnOfPixel(x + 1)];
      for (let y = 0; y < height; y++) {
        const value = highest(cells, columns, [bandOfPixel(y), bandOfPixel(y + 1) - 1]);
        image.data.set(Number.isNaN(value) ? [0, 0, 0, 0] : [...channels(value), 255], 4 * (y * width + x));
      }
    }
    const canvas = Object.assign(document.createElement("canvas"), {width, height});
    canvas.getContext("2d").putImageData(image, 0, 0);
    ctx.imageSmoothingEnabled = false;
    ctx.drawImage(canvas, chartArea.left, chartArea.top, chartArea.width, chartArea.height);
  }

  /* As for Figure, and:
       cells:     {bands, ends, at(column, band)}
       channels:  value => [r, g, b]
       keys:      the legend
       vertical:  {unit, top, bottom}, for the scale at the side
       describe:  (column, band) => lines of text */
  function draw(plan) {
    const {
      cells,
      vertical: {unit, top, bottom},
    } = plan;
    const bandAt = y => Math.min(Math.max(Math.floor(((y - top) / (bottom - top)) * cells.bands), 0), cells.bands - 1);
    const figure = new Figure(plan, {
      configure: ({chart}) => {
        Object.assign(chart.options.scales.y, {
          min: Math.min(top, bottom),
          max: Math.max(top, bottom),
          reverse: top < bottom,
          ticks: {maxTicksLimit: 7, precision: 0, includeBounds: false},
        });
        return {unit, keys: plan.keys};
      },
      paint: chart => paint(chart, cells, plan.channels),
      read: (x, y) => plan.describe(columnAt(cells, x), bandAt(y)),
    });
    return Object.assign(figure, {cells});
  }

  return {draw};
})();
