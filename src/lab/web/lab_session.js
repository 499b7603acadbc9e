/* One scenario of the lab: the visitor's step, edits and time, and the engine's latest answer to them. */
/* global Dom, Engine */
/* exported Session */
"use strict";

class Session {
  /* `scenario` is from hs_lab_scenario_json. `answered` is called whenever an answer or a refusal has come, and
     `moved(isNew)` whenever there is something to keep in the address. */
  constructor(scenario, answered, moved) {
    Object.assign(this, {scenario, answered, moved, lesson: scenario.lesson, step: 0, time_s: 0, done: new Set()});
    Object.assign(this, {run: null, earlier: null, problem: null, busy: false, stale: false});
    this.edits = Session.copy(this.start);
  }

  static copy(edits) {
    return JSON.parse(JSON.stringify({settings: {}, faults: [], without: [], ...edits}));
  }

  /* The step's own; after a lesson's last, and outside a lesson, there is none. */
  get task() {
    return this.lesson?.steps[this.step];
  }

  get start() {
    return this.task?.start || {};
  }

  get isUntouched() {
    return `${Session.keysOf(this.edits)}` === `${Session.keysOf(Session.copy(this.start))}`;
  }

  value(control) {
    return this.edits.settings[control.path] ?? control.value;
  }

  /* ---- The address: "step=2&t=60&fault=trip+utility+60&loops.cold.tank.volume=34" ---- */

  static keysOf({settings, faults, without}) {
    return new URLSearchParams([
      ...faults.map(fault => ["fault", [fault.do, fault.target, fault.at_s, fault.flow_share || ""].join(" ").trim()]),
      ...without.map(event => ["without", event]),
      ...Object.entries(settings),
    ]);
  }

  toKeys() {
    const isMended = this.edits.faults.length === 0 && this.start.faults?.length > 0;
    const own = {step: this.lesson && this.step + 1, t: Number(this.time_s.toFixed(3)), fault: isMended && "none"};
    return new URLSearchParams([...Object.entries(own).filter(([, value]) => value), ...Session.keysOf(this.edits)]);
  }

  /* What the address leaves out is as the step begins. The engine judges the values, as it does the controls'. */
  fromKeys(keys) {
    const steps = this.lesson ? this.lesson.steps.length + Boolean(this.lesson.ending) : 1;
    const fault = ([verb, target, at_s, share = 0]) => ({do: verb, target, at_s: +at_s, flow_share: +share});
    const given = this.scenario.controls.filter(({path}) => keys.has(path));
    this.step = Math.min(Math.max(parseInt(keys.get("step")) || 1, 1), steps) - 1;
    this.time_s = Math.max(Number(keys.get("t")) || 0, 0);
    this.earlier = null;
    const start = Session.copy(this.start);
    const settings = given.map(({path, choices}) => [path, choices ? keys.get(path) : +keys.get(path)]);
    const faults = keys.getAll("fault").filter(text => text !== "none");
    this.edits = {
      settings: {...start.settings, ...Object.fromEntries(settings)},
      faults: keys.has("fault") ? faults.map(text => fault(text.split(" "))) : start.faults,
      without: keys.getAll("without"),
    };
  }

  /* ---- Changes ---- */

  /* Keeps the present run as the one that the next is compared with. */
  remember() {
    this.earlier = this.run;
  }

  /* Back undoes this, and any drags of a slider that followed. */
  replace(edits) {
    this.edits = Session.copy(edits);
    this.moved(true);
    this.rerun();
  }

  goTo(step) {
    Object.assign(this, {step, earlier: null});
    this.replace(this.start);
  }

  /* The scenario's own events that do this. */
  eventsOf(verb, target) {
    return this.scenario.events.filter(event => event.do === verb && event.target === target).map(event => event.group);
  }

  has(verb, target) {
    return (
      this.edits.faults.some(fault => fault.do === verb && fault.target === target) ||
      this.eventsOf(verb, target).some(event => !this.edits.without.includes(event))
    );
  }

  /* A fault that the scenario has itself is taken out or put back, and never doubled. */
  toggle(verb, target, at_s) {
    const [own, had] = [this.eventsOf(verb, target), this.has(verb, target)];
    const faults = this.edits.faults.filter(fault => fault.do !== verb || fault.target !== target);
    const without = this.edits.without.filter(event => !own.includes(event));
    this.remember();
    this.replace({
      ...this.edits,
      faults: had || own.length > 0 ? faults : [...faults, {do: verb, target, at_s}],
      without: had ? [...without, ...own] : without,
    });
  }

  /* A lesson that was left may still have a request out. */
  static countWaiting(change) {
    Session.waiting = (Session.waiting ?? 0) + change;
    document.body.setAttribute("aria-busy", Session.waiting > 0);
  }

  /* One request is out at a time, so a slider that moves faster than the engine skips to where it is now. */
  async rerun() {
    this.stale = true;
    while (this.stale && !this.busy) {
      const edits = Session.copy({...this.edits, step: this.task && this.step});
      Object.assign(this, {stale: false, busy: true});
      Session.countWaiting(1);
      try {
        const run = JSON.parse(await Engine.post(`/run/${this.scenario.name}`, edits));
        Object.assign(this, {run: {...run, edits}, problem: null});
        if (run.guide?.met) {
          this.done.add(edits.step);
        }
      } catch (error) {
        this.problem = error.message;
      }
      this.busy = false;
      this.answered(this);
      Session.countWaiting(-1);
    }
  }

  async save() {
    try {
      const name = this.lesson ? this.scenario.name : "lab";
      Dom.download(`${name}-edited.cfg`, new Blob([await Engine.post(`/scenario/${this.scenario.name}`, this.edits)]));
    } catch (error) {
      this.problem = error.message;
      this.answered(this);
    }
  }
}
