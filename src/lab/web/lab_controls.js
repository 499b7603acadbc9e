/* The lab's fault buttons and sliders. */
/* global Dom, Units */
/* exported Controls */
"use strict";

class Controls {
  /* A lesson picks the buttons and sliders. `broke` is called after a new fault. */
  constructor(session, broke) {
    const {el} = Dom;
    const {lesson} = session;
    Object.assign(this, {session, lesson, broke, faultList: el("div"), settingList: el("div")});
    const faults = session.scenario.faults.filter(fault => !lesson || lesson.buttons.includes(fault.label));
    const isAmbiguous = fault => faults.some(other => other !== fault && other.label === fault.label);
    const button = fault =>
      el(
        "button",
        {class: "fault", title: fault.target, click: () => this.toggleFault(fault.do, fault.target)},
        fault.label,
        isAmbiguous(fault) && ` (${fault.owner})`,
      );
    const reset = () => {
      session.goTo(session.step);
      this.draw();
    };
    this.buttons = new Map(faults.map(fault => [fault, button(fault)]));
    this.element = el(
      "aside",
      {},
      el("h2", {}, "Break something"),
      el("div", {class: "controls"}, [...this.buttons.values()]),
      this.faultList,
      el("h2", {}, "Change the design"),
      this.settingList,
      el(
        "div",
        {class: "controls keep"},
        el("button", {id: "save", click: () => session.save()}, "Save the scenario"),
        el("button", {id: "reset", click: reset}, "Undo all"),
      ),
    );
  }

  toggleFault(verb, target) {
    const at_s = this.lesson ? this.lesson.fault_s : Number((this.duration() / 10).toPrecision(1));
    this.session.toggle(verb, target, at_s);
    Dom.keepFocus(() => this.draw());
    if (this.session.has(verb, target)) {
      this.broke();
    }
  }

  duration() {
    return this.session.edits.settings.duration || this.session.scenario.duration_s;
  }

  draw() {
    const {scenario, edits} = this.session;
    for (const [fault, button] of this.buttons) {
      button.setAttribute("aria-pressed", this.session.has(fault.do, fault.target));
    }
    this.faultList.replaceChildren(...edits.faults.map(fault => this.faultCard(fault)));
    const rows = this.lesson
      ? this.lesson.controls.map(path => this.setting(scenario.controls.find(control => control.path === path)))
      : [...new Set(scenario.controls.map(control => control.group))].map(group => this.group(group));
    this.settingList.replaceChildren(...rows);
  }

  group(name) {
    const {scenario, edits} = this.session;
    const members = scenario.controls.filter(control => control.group === name);
    const event = scenario.events.find(each => each.group === name);
    return Dom.el(
      "fieldset",
      {disabled: edits.without.includes(name) && ""},
      name && Dom.el("legend", {}, event ? `${event.do} ${event.target}` : name),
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
      this.session.moved(false);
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
      session.moved(true);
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
