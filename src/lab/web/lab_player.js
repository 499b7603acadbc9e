/* The lab's clock: play, pause and scrub. */
/* global Dom, Units */
/* exported Player */
"use strict";

class Player {
  /* It keeps the session's `time_s`. `show()` draws that moment. */
  constructor(session, show) {
    const {el} = Dom;
    Object.assign(this, {session, show, end_s: 1, frame: null});
    this.button = el("button", {id: "play", click: () => (this.frame === null ? this.play() : this.pause())}, "Play");
    this.scrubber = el("input", {
      id: "time",
      type: "range",
      min: 0,
      step: "any",
      "aria-label": "Time",
      input: () => this.stopAt(this.scrubber.valueAsNumber),
    });
    this.clock = el("output");
    this.element = el("div", {class: "controls player"}, this.button, this.scrubber, this.clock);
  }

  load(end_s) {
    this.end_s = end_s;
    this.scrubber.max = end_s;
    this.seek(this.session.time_s);
  }

  seek(time_s) {
    const {session} = this;
    this.scrubber.value = session.time_s = Math.min(time_s, this.end_s);
    this.clock.textContent = Units.show("s", Math.round(10 * session.time_s) / 10);
    this.scrubber.setAttribute("aria-valuetext", this.clock.textContent);
    this.show();
    session.moved(false);
  }

  stopAt(time_s) {
    this.pause();
    this.seek(time_s);
  }

  play(from_s = this.session.time_s < this.end_s ? this.session.time_s : 0) {
    const WHOLE_RUN_MS = 15000;
    const began = performance.now();
    const advance = () => {
      this.frame = requestAnimationFrame(advance);
      this.seek(from_s + ((performance.now() - began) / WHOLE_RUN_MS) * this.end_s);
      if (this.session.time_s >= this.end_s || !this.element.isConnected) {
        this.pause();
      }
    };
    this.pause();
    this.button.textContent = "Pause";
    advance();
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    this.button.textContent = "Play";
  }
}
