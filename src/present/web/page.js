/* The data that came with the page, and the bar across its top. */
/* global Address, Dom, Figure, Units */
/* exported Page */
"use strict";

const Page = (() => {
  const {el} = Dom;
  const {units, system, data} = JSON.parse(document.getElementById("page-data").textContent);
  const [main, links] = [el("main"), el("nav")];
  const header = (title, subtitle) => el("header", {}, el("h1", {}, title), el("p", {}, subtitle));
  const unitsAsked = () => ["si", "us"].find(name => name === Address.read().keys.get("units"));
  const all = selector => [...main.querySelectorAll(selector)];
  Units.learn(units);
  Units.use(unitsAsked() || system);

  /* Returns a function that puts back what the reader has chosen, opened and zoomed, once the page is drawn anew.
     Lists come first, since they bring the rest. */
  function remember() {
    const saved = (selector, key, event) => {
      const values = all(selector).map(node => node[key]);
      return () =>
        values.forEach((value, i) => {
          const node = all(selector)[i];
          if (node && node[key] !== value) {
            Object.assign(node, {[key]: value}).dispatchEvent(new Event(event));
          }
        });
    };
    const controls = [
      saved("select", "selectedIndex", "change"),
      saved("input", "value", "input"),
      saved("details", "open", "toggle"),
    ];
    const figures = Figure.all(main);
    return () => {
      controls.forEach(restore => restore());
      Figure.all(main).forEach((figure, i) => figures[i] && figure.takeOver(figures[i]));
    };
  }

  function draw(render) {
    const restore = remember();
    Figure.discard(main);
    main.replaceChildren(el("div", {}, render()));
    restore();
    Figure.all(main).forEach(figure => figure.fit());
    links.replaceChildren(...all("section[data-name]").map(({id, dataset}) => el("a", {href: `#${id}`}, dataset.name)));
  }

  /* Puts what `render()` returns under the bar. When the reader changes the units it does so again, unless the page
     can `convert()` what it shows. */
  function start(render, convert = () => draw(render)) {
    const button = name => el("button", {id: `units-${name}`, click: () => use(name)}, name.toUpperCase());
    const switches = ["si", "us"].map(button);
    const press = () =>
      switches.forEach(each => each.setAttribute("aria-pressed", each.id === `units-${Units.system()}`));

    function use(name) {
      if (name !== Units.system()) {
        const scrolled = window.scrollY;
        Units.use(name);
        press();
        convert();
        window.scrollTo(0, scrolled);
      }
      Address.set("units", name === system ? null : name);
    }

    document.body.prepend(
      el(
        "div",
        {class: "bar"},
        el("div", {class: "brand"}, "heat", el("span", {}, "soak")),
        links,
        switches,
        el("button", {click: () => window.print()}, "Print"),
      ),
      main,
    );
    press();
    draw(render);
    document.getElementById(Address.read().place)?.scrollIntoView();
    window.addEventListener("hashchange", () => use(unitsAsked() || Units.system()));
  }

  /* Paper cannot be scrolled, so a table that is too wide for it is shrunk. */
  window.addEventListener("beforeprint", () => {
    const PAPER_PX = 870; /* A4 within its margins, at the size of the screen's type */
    for (const table of all(".scroll > table")) {
      table.style.width = "min-content";
      table.style.setProperty("--fit", Math.min(PAPER_PX / table.offsetWidth, 1));
      table.style.width = "";
    }
  });

  return {data, header, start};
})();
