/* The nodes of a pod, coloured by their hottest die. Pressing one blocks it. They are one stop for the Tab key, and
   the arrows move among them. */
/* global Charts, Colours, Dom, Figure, Units */
/* exported RackMap */
"use strict";

class RackMap {
  constructor(session, podIndex, pressed) {
    const {el} = Dom;
    const {run} = session;
    const pod = run.plant.pods[podIndex];
    const racks = run.racks.filter(rack => rack.pod === podIndex);
    const [least_C] = Charts.extent(...run.signals.gpu_temperature);
    Object.assign(this, {
      run,
      pod,
      cells: [],
      coldest_C: 10 * Math.floor(Math.min(least_C, pod.throttle_C) / 10 - 0.5),
    });
    const cell = (rack, series, node) => {
      const target = `${rack.target}.node[${node}]`;
      const button = el("button", {
        "data-target": target,
        "aria-label": `Block ${target}`,
        "aria-pressed": String(session.has("block", target)),
        tabindex: this.cells.length > 0 ? -1 : 0,
        focus: () => this.cells.forEach(each => each.button.setAttribute("tabindex", each.button === button ? 0 : -1)),
        click: () => pressed(target),
      });
      this.cells.push({button, series, target});
      return button;
    };
    const rows = racks.map(rack =>
      el(
        "div",
        {class: "rack"},
        el("span", {}, `rack ${rack.target.match(/(\d+)\]$/)[1]}`),
        rack.nodes.map((series, i) => cell(rack, series, i)),
      ),
    );
    const scale = Figure.legendEntry({
      label: Units.show("degC", this.coldest_C),
      ramp: Colours.heat,
      upTo: Units.show("degC", pod.shutdown_C),
    });
    this.element = el(
      "div",
      {
        class: `racks ${racks.length < 3 ? "few" : ""}`,
        role: "group",
        "aria-label": "Nodes; the arrow keys move among them",
        keydown: RackMap.move,
      },
      el("h3", {}, pod.count > 1 ? `Nodes of ${pod.name}[0]` : "Nodes", el("span", {}, "press one to block it")),
      rows,
      el("div", {class: "legend"}, scale, el("span", {}, "▲\u00a0throttled\u2003×\u00a0off")),
    );
  }

  static move(event) {
    const {key, target} = event;
    const rack = target.parentElement;
    const place = [...rack.children].indexOf(target);
    const inLine = other => other?.matches(".rack") && (other.children[place] || other.lastChild);
    const moves = {
      ArrowLeft: target.previousElementSibling,
      ArrowRight: target.nextElementSibling,
      ArrowUp: inLine(rack.previousElementSibling),
      ArrowDown: inLine(rack.nextElementSibling),
    };
    if (key in moves) {
      event.preventDefault();
      (moves[key] || target).focus();
    }
  }

  show(row) {
    const {gpu_temperature, gpu_power, node_flow} = this.run.signals;
    const looks = gpu_temperature.map((die_C, series) => ({
      colour: Colours.heat((die_C[row] - this.coldest_C) / (this.pod.shutdown_C - this.coldest_C)),
      mark: gpu_power[series][row] <= 0 ? "×" : die_C[row] >= this.pod.throttle_C - 0.05 ? "▲" : "",
      reading: `${Units.show("degC", die_C[row])}, ${Units.show("m3/s", node_flow[series][row])}`,
    }));
    for (const {button, series, target} of this.cells) {
      const {colour, mark, reading} = looks[series];
      button.title = `${target}: ${reading}`;
      button.style.background = colour;
      if (button.textContent !== mark) {
        button.textContent = mark;
      }
    }
  }
}
