/* One scenario of the lab: the visitor's edits, and the engine's latest answer to them. */
/* global Dom */
/* exported Session */
"use strict";

class Session {
  /* `scenario` is from hs_lab_scenario_json. `changed` is called whenever an answer or a refusal has come. */
  constructor(scenario, changed) {
    Object.assign(this, {scenario, changed, edits: {settings: {}, faults: []}, run: null, earlier: null});
    Object.assign(this, {problem: null, busy: false, stale: false, step: 0});
  }

  value(control) {
    return control.path in this.edits.settings ? this.edits.settings[control.path] : control.value;
  }

  /* Keeps the present run as the one that the next is compared with. */
  remember() {
    this.earlier = this.run;
  }

  replace({settings = {}, faults = []}) {
    this.edits = {settings: {...settings}, faults: faults.map(fault => ({...fault}))};
    this.rerun();
  }

  async post(action, edits) {
    const reply = await fetch(`/${action}/${this.scenario.name}`, {method: "POST", body: JSON.stringify(edits)}).catch(
      () => Promise.reject(new Error("The lab has closed. Start it again with “heatsoak lab”.")),
    );
    if (!reply.ok) {
      throw new Error(await reply.text());
    }
    return reply;
  }

  /* One request is out at a time, so a slider that moves faster than the engine skips to where it is now. */
  async rerun() {
    this.stale = true;
    while (this.stale && !this.busy) {
      const edits = JSON.parse(JSON.stringify(this.edits));
      Object.assign(this, {stale: false, busy: true});
      document.body.setAttribute("aria-busy", true);
      try {
        const run = await (await this.post("run", edits)).json();
        Object.assign(this, {run: {...run, edits}, problem: null});
      } catch (error) {
        this.problem = error.message;
      }
      this.busy = false;
      this.changed(this);
      document.body.setAttribute("aria-busy", this.stale);
    }
  }

  async save() {
    try {
      const name = this.scenario.name === "own" ? "lab" : this.scenario.name;
      Dom.download(`${name}-edited.cfg`, await (await this.post("scenario", this.edits)).blob());
    } catch (error) {
      this.problem = error.message;
      this.changed(this);
    }
  }
}
