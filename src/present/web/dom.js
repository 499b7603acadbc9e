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
  const details = (summary, ...children) => el("details", {}, el("summary", {}, summary), children);

  /* `name`, if it has one, is the word in the bar at the top of the page. */
  const section = (name, heading, ...children) =>
    el("section", {id: name?.toLowerCase().replace(/\W+/g, "-"), "data-name": name}, el("h2", {}, heading), children);

  /* If `change()` takes the focused control away, the focus goes to whichever now has its place. */
  function keepFocus(change) {
    const controls = () => [...document.querySelectorAll("a, button, input, select, summary")];
    const isShown = node => node.getClientRects().length > 0;
    const focused = document.activeElement;
    const place = controls().indexOf(focused);
    change();
    if (place >= 0 && !isShown(focused)) {
      controls().slice(place).find(isShown)?.focus({preventScroll: true});
    }
  }

  /* Children that would not change are kept, or a click could be lost, and a screen reader would repeat them. */
  function update(parent, ...children) {
    const old = [...parent.childNodes];
    if (old.length !== children.length || !children.every((child, i) => child.isEqualNode(old[i]))) {
      parent.replaceChildren(...children);
    }
  }

  function download(name, blob) {
    const address = URL.createObjectURL(blob);
    el("a", {href: address, download: name}).click();
    setTimeout(() => URL.revokeObjectURL(address), 60000);
  }

  return {el, svg, note, code, details, section, keepFocus, update, download};
})();
