/* The scenario files at the foot of a report. */
/* global Dom */
/* exported Sources */
"use strict";

const Sources = (() => {
  /* Each file once, however many results share it. */
  function draw(files) {
    const paths = new Map(files.map(file => [file.input_text, file.input_path]));
    return [...paths].map(([text, path]) => text && Dom.details(`${path}, as written`, Dom.el("pre", {}, text)));
  }

  /* Paper cannot be unfolded. */
  window.addEventListener("beforeprint", () => {
    const folded = [...document.querySelectorAll("#source details:not([open])")];
    const unfold = open => folded.forEach(details => Object.assign(details, {open}));
    unfold(true);
    window.addEventListener("afterprint", () => unfold(false), {once: true});
  });

  return {draw};
})();
