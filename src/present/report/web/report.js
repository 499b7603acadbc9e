/* Lays out the page's sheet, with the drawings that suit its results. */
/* global Dom, OverlayCharts, Page, Result, RunCharts, Sheet, SizeCharts, SweepCharts, YearCharts */
"use strict";

(() => {
  const results = Page.data.runs.map(packed => new Result(packed));
  const kinds = {run: RunCharts, size: SizeCharts, sweep: SweepCharts, year: YearCharts, risk: {drawings: () => ({})}};

  /* Each scenario file once, however many of the results share it. */
  function scenarios() {
    const files = new Map(results.flatMap(result => result.files).map(file => [file.input_text, file.input_path]));
    return [...files].map(([text, path]) => text && Dom.details(`${path}, as written`, Dom.el("pre", {}, text)));
  }

  /* Paper cannot be unfolded. */
  window.addEventListener("beforeprint", () => {
    const folded = [...document.querySelectorAll("#source details:not([open])")];
    const unfold = open => folded.forEach(details => Object.assign(details, {open}));
    unfold(true);
    window.addEventListener("afterprint", () => unfold(false), {once: true});
  });

  Page.start(() => {
    const blocks = Sheet.of(Page.data);
    const drawings =
      results.length > 1 ? OverlayCharts.drawings(results) : kinds[results[0].kind].drawings(results[0], blocks);
    return Sheet.draw(blocks, {...drawings, Scenarios: scenarios});
  });
})();
