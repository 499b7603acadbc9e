/* The lab's fault buttons and sliders. */
/* global Dom, Units */
/* exported Controls */
"use strict";

class Controls {
  /* `lesson` may be undefined; otherwise it picks the buttons and sliders. `broke` is called after a new fault. */
  constructor(session, lesson, broke) {
    const {el} = Dom;
    Object.assign(this, {session, lesson, broke, faultList: el("div"), settingList: el("div")});
    const faults = session.scenario.faults.filter(fault => !lesson || lesson.buttons.includes(fault.label));
    const isAmbiguous = fault => faults.some(other => other !== fault && other.label === fault.label);
    this.element = el(
      "aside",
      {},
      el("h2", {}, "Break something"),
      el(
        "div",
        {class: "controls"},
        faults.map(fault =>
          el(
            "button",
            {class: "fault", title: fault.target, click: () => this.toggleFault(fault.do, fault.target)},
            fault.label,
            isAmbiguous(fault) && ` (${fault.owner})`,
          ),
        ),
      ),
      this.faultList,
      el("h2", {}, "Change the design"),
      this.settingList,
      el(
        "div",
        {class: "controls keep"},
        el("button", {id: "save", click: () => session.save()}, "Save the scenario"),
        el("button", {id: "reset", click: () => this.load(lesson ? lesson.steps[session.step].from : {})}, "Undo all"),
      ),
    );
    this.draw();
  }

  load(edits) {
    this.session.earlier = null;
    this.session.replace(edits);
    this.draw();
  }

  toggleFault(verb, target) {
    const {session} = this;
    const others = session.edits.faults.filter(fault => fault.do !== verb || fault.target !== target);
    const isNew = others.length === session.edits.faults.length;
    const at_s = this.lesson ? this.lesson.fault_s : Number((this.duration() / 10).toPrecision(1));
    session.remember();
    session.replace({...session.edits, faults: isNew ? [...others, {do: verb, target, at_s}] : others});
    this.draw();
    if (isNew) {
      this.broke();
    }
  }

  duration() {
    return this.session.edits.settings.duration || this.session.scenario.duration_s;
  }

  draw() {
    const {scenario, edits} = this.session;
    this.element.querySelectorAll(".fault").forEach(button =>
      button.setAttribute(
        "aria-pressed",
        edits.faults.some(fault => fault.target === button.title),
      ),
    );
    this.faultList.replaceChildren(...edits.faults.map(fault => this.faultCard(fault)));
    const rows = this.lesson
      ? this.lesson.controls.map(path => this.setting(scenario.controls.find(control => control.path === path)))
      : [...new Set(scenario.controls.map(control => control.group))].map(group => this.group(group));
    this.settingList.replaceChildren(...rows);
  }

  group(name) {
    const members = this.session.scenario.controls.filter(control => control.group === name);
    return Dom.el(
      "fieldset",
      {},
      name && Dom.el("legend", {}, name),
      members.map(control => this.setting(control)),
    );
  }

  /* A drag counts as one change, however many runs it takes. */
  slider({path, label, help, unit, least, most, step}, value, set) {
    const {el} = Dom;
    const output = el("output", {}, Units.show(unit, value, 4));
    let dragging = false;
    const input = ({target}) => {
      if (!dragging) {
        this.session.remember();
      }
      dragging = true;
      output.textContent = Units.show(unit, target.valueAsNumber, 4);
      target.setAttribute("aria-valuetext", output.textContent);
      set(target.valueAsNumber);
      this.session.rerun();
    };
    return el(
      "label",
      {class: "setting", title: help && `${path}: ${help}`},
      el("span", {}, label),
      output,
      el("input", {
        type: "range",
        name: path,
        min: least,
        max: most,
        step,
        value,
        input,
        "aria-label": label,
        "aria-valuetext": output.textContent,
        change: () => {
          dragging = false;
        },
      }),
    );
  }

  setting(control) {
    const {el} = Dom;
    const {session} = this;
    const set = value => {
      session.edits.settings[control.path] = value;
    };
    if (!control.choices) {
      return this.slider(control, session.value(control), set);
    }
    const change = ({target}) => {
      session.remember();
      set(target.value);
      session.rerun();
    };
    return el(
      "label",
      {class: "setting", title: `${control.path}: ${control.help}`},
      el("span", {}, control.label),
      el(
        "select",
        {name: control.path, change},
        control.choices.map(choice => el("option", {selected: choice === session.value(control) && ""}, choice)),
      ),
    );
  }

  faultCard(fault) {
    const {el} = Dom;
    const step = 10 ** Math.floor(Math.log10(this.duration() / 60));
    return el(
      "div",
      {class: "card"},
      el(
        "div",
        {},
        el("strong", {}, fault.do),
        Dom.code(fault.target),
        el("button", {"aria-label": "Remove this fault", click: () => this.toggleFault(fault.do, fault.target)}, "×"),
      ),
      this.slider(
        {path: "at_s", label: "Happens at", unit: "s", least: 0, most: this.duration() - step, step},
        fault.at_s,
        at_s => {
          fault.at_s = at_s;
        },
      ),
      fault.do === "block" &&
        this.slider(
          {path: "flow_share", label: "Flow left", unit: "%", least: 0, most: 1, step: 0.01},
          fault.flow_share || 0,
          share => {
            fault.flow_share = share;
          },
        ),
    );
  }
}
