/* The data that came with the page, and the bar across its top. */
/* global Dom, Figure, Units */
/* exported Page */
"use strict";

const Page = (() => {
  const {el} = Dom;
  const {units, system, data} = JSON.parse(document.getElementById("page-data").textContent);
  Units.learn(units);
  Units.use(system);

  const header = (title, subtitle) => el("header", {}, el("h1", {}, title), el("p", {}, subtitle));

  /* Puts what `render()` returns under the bar, and again whenever the reader changes the units. */
  function start(render) {
    const [main, links] = [el("main"), el("nav")];
    const switches = ["si", "us"].map(name =>
      el("button", {id: `units-${name}`, click: () => draw(name)}, name.toUpperCase()),
    );

    function draw(name) {
      const scrolled = window.scrollY;
      Units.use(name);
      switches.forEach(button => button.setAttribute("aria-pressed", button.id === `units-${name}`));
      Figure.discard(main);
      main.replaceChildren(el("div", {}, render()));
      Figure.all(main).forEach(figure => figure.fit());
      links.replaceChildren(
        ...[...main.querySelectorAll("section[data-name]")].map(section =>
          el("a", {href: `#${section.id}`}, section.dataset.name),
        ),
      );
      window.scrollTo(0, scrolled);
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
    draw(system);
  }

  return {data, header, start};
})();
