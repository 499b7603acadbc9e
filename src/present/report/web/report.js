/* Lays out the page's sheet, with the drawings that suit its results. */
/* global OverlayCharts, Page, Result, RunCharts, Sheet, SizeCharts, Sources, SweepCharts, YearCharts */
"use strict";

(() => {
  const results = Page.data.runs.map(packed => new Result(packed));
  const kinds = {run: RunCharts, size: SizeCharts, sweep: SweepCharts, year: YearCharts, risk: {drawings: () => ({})}};

  Page.start(() => {
    const blocks = Sheet.of(Page.data);
    const drawings =
      results.length > 1 ? OverlayCharts.drawings(results) : kinds[results[0].kind].drawings(results[0], blocks);
    return Sheet.draw(blocks, {...drawings, Scenarios: () => Sources.draw(results.flatMap(result => result.files))});
  });
})();
