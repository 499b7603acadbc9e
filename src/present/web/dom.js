/* Building blocks of a page. A string always becomes a text node, so users' text never becomes markup. */
/* exported Dom */
"use strict";

const Dom = (() => {
  /* An attribute that is a function is a listener. Children may be nested lists; null and false are left out. */
  function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
      if (typeof value === "function") {
        node.addEventListener(name, value);
      } else if (value !== undefined && value !== null && value !== false) {
        node.setAttribute(name, value);
      }
    }
    children
      .flat(Infinity)
      .filter(child => child || child === 0)
      .forEach(child => node.append(child));
    return node;
  }

  /* el("p", {class: "note", click: listener}, "text", child) */
  const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
  const svg = (tag, attributes = {}, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

  const note = (...text) => el("p", {class: "note"}, text);
  /* A path may break after a dot. */
  const code = text =>
    el(
      "code",
      {},
      `${text ?? ""}`.split(/(?<=\.)(?=[a-z])/).map((part, i) => [i > 0 && el("wbr"), part]),
    );
  const list = items =>
    el(
      "ul",
      {},
      items.map(item => el("li", {}, item)),
    );
  const details = (summary, ...children) => el("details", {}, el("summary", {}, summary), children);

  /* `name` is the word in the bar at the top of the page. */
  const section = (name, heading, ...children) =>
    el("section", {id: name.toLowerCase().replace(/\W+/g, "-"), "data-name": name}, el("h2", {}, heading), children);

  /* A tone is "good", "bad", "unsure" or "". */
  const banner = (tone, answer, sentences) =>
    el(
      "div",
      {class: `banner ${tone}`},
      el("strong", {}, answer),
      el(
        "div",
        {},
        sentences.map(s => el("p", {}, s)),
      ),
    );

  const tiles = items =>
    el(
      "div",
      {class: "tiles"},
      items
        .filter(Boolean)
        .map(({label, value, detail, tone}) =>
          el(
            "div",
            {class: `tile ${tone || ""}`},
            el("span", {}, label),
            el("strong", {}, value),
            el("span", {}, detail),
          ),
        ),
    );

  /* A heading is text, or Dom.number(text) for a column that is aligned right. A row's lead runs across above it. */
  const number = text => ({text, class: "number"});
  function table(headings, rows, leads) {
    const columns = headings.map(heading => (typeof heading === "string" ? {text: heading} : heading));
    const line = (tag, cells) =>
      el(
        "tr",
        {},
        cells.map((cell, i) => el(tag, {class: columns[i].class}, cell)),
      );
    const lead = i => leads && el("tr", {class: "lead"}, el("td", {colspan: columns.length}, leads[i]));
    return el(
      "div",
      {class: "scroll"},
      el(
        "table",
        {},
        el(
          "thead",
          {},
          line(
            "th",
            columns.map(column => column.text),
          ),
        ),
        el(
          "tbody",
          {},
          rows.map((row, i) => [lead(i), line("td", row)]),
        ),
      ),
    );
  }

  function download(name, blob) {
    const address = URL.createObjectURL(blob);
    el("a", {href: address, download: name}).click();
    setTimeout(() => URL.revokeObjectURL(address), 60000);
  }

  return {el, svg, note, code, list, details, section, banner, tiles, number, table, download};
})();
