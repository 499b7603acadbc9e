/* The switchboards, as part of the schematic: what each runs on, and what is on it. */
/* global Dom, Units */
/* exported Boards */
"use strict";

const Boards = (() => {
  const {el, svg} = Dom;
  const [UTILITY, GENERATOR, BATTERY, DEAD] = [0, 1, 2, 3]; /* of the signal board_supply */
  const STATES = ["on the utility", "on the generator", "on battery", "dead"];

  /* A source above the bus bar, which is filled in while it carries the load. */
  function source(x, name, updates, carries) {
    const lamp = svg("circle", {cx: x, cy: 29, r: 8, class: "machine"});
    updates.push(supply => lamp.classList.toggle("running", carries(supply)));
    return [svg("text", {x, y: 13, class: "detail"}, name), svg("path", {d: `M${x} 37V52`, class: "wire"}), lamp];
  }

  const load = ({path, count, backs_up}) =>
    el(
      "li",
      {},
      Dom.code(path),
      ` ${[count > 0 && `× ${count}`, backs_up > 0 && `backs up ${backs_up}`].filter(Boolean).join(", ")}`,
    );

  function card(board, index, boards) {
    const updates = [];
    const from = (x, name, ...supplies) => source(x, name, updates, supply => supplies.includes(supply));
    const upstream = boards[board.fed_from];
    const bus = svg("rect", {x: 2, y: 52, width: 196, height: 6, class: "machine"});
    const [state, figures] = [el("span"), el("p")];
    return {
      element: el(
        "div",
        {class: "board"},
        el("h4", {}, board.name, state),
        svg(
          "svg",
          {viewBox: "0 0 200 60", role: "img", "aria-label": `Board ${board.name}`},
          upstream
            ? from(65, `from ${upstream.name}`, UTILITY, GENERATOR)
            : [from(30, "utility", UTILITY), from(100, "generator", GENERATOR)],
          from(170, "UPS", BATTERY),
          bus,
        ),
        figures,
        el("ul", {}, board.loads.map(load)),
      ),
      show(read) {
        const supply = read("board_supply", index);
        updates.forEach(update => update(supply));
        bus.classList.toggle("running", supply < DEAD);
        state.textContent = STATES[supply] || "";
        state.classList.toggle("alarm", supply >= BATTERY);
        figures.textContent =
          `${Units.show("W", read("board_power", index))}; UPS ${Units.show("W", read("board_ups_power", index))}, ` +
          `${Units.show("%", read("board_ups_charge", index), 2)} charged`;
      },
    };
  }

  function draw(boards) {
    const cards = boards.map(card);
    return {
      element: el(
        "div",
        {class: "circuit"},
        el("h3", {}, "Power"),
        el(
          "div",
          {class: "boards"},
          cards.map(({element}) => element),
        ),
      ),
      show: read => cards.forEach(each => each.show(read)),
    };
  }

  return {draw};
})();
