/* Colours that stay distinct for colour-blind readers. No page tells things apart by hue alone. */
/* exported Colours */
"use strict";

const Colours = (() => {
  /* Okabe and Ito's palette, without its yellow, which is faint on white, and then a grey. */
  const SERIES = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#1c2530", "#98a3af"];

  /* Returns a function from a share in 0..1 to a colour. Its `channels` gives [r, g, b] instead. */
  function ramp(...stops) {
    const points = stops.map(stop => [1, 3, 5].map(at => parseInt(stop.slice(at, at + 2), 16)));
    function channels(share) {
      const place = Math.min(Math.max(share || 0, 0), 1) * (points.length - 1);
      const below = Math.min(Math.floor(place), points.length - 2);
      return points[below].map((from, i) => Math.round(from + (points[below + 1][i] - from) * (place - below)));
    }
    return Object.assign(share => `rgb(${channels(share)})`, {channels, stops});
  }

  return {
    series: index => SERIES[index % SERIES.length],
    heat: ramp("#fdf6dd", "#fbd38a", "#f29a4e", "#d1543f", "#8c2456"),
    water: ramp("#15549a", "#4a9bd1", "#b9c3cc", "#eda155", "#c8481b"),
    amount: ramp("#eef4fa", "#9cc3e2", "#3b86c0", "#123c6b"),
    shortfall: ramp("#fbb863", "#d55e00"),
    ink: "#1c2530",
    soft: "#566270",
    rule: "#e6eaee",
    absent: "#c9cfd6",
    good: "#00745a",
    bad: "#b8400a",
    unsure: "#8a6100",
  };
})();
