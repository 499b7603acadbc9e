/* Draws the report that suits the results in the page. */
/* global OverlayReport, Page, Result, RunReport, SizeReport, SweepReport, YearReport */
"use strict";

(() => {
  const results = Page.data.map(packed => new Result(packed));
  const reports = {run: RunReport, size: SizeReport, sweep: SweepReport, year: YearReport};
  Page.start(() => (results.length > 1 ? OverlayReport.render(results) : reports[results[0].kind].render(results[0])));
})();
