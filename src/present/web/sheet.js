/* Lays out a sheet: the words and figures that the program wrote, as src/present/figures/sheet.h describes them. */
/* global Colours, Dom, Figure, Page, Units */
/* exported Sheet */
"use strict";

const Sheet = (() => {
  const {el} = Dom;
  const plain = row => row.map(cell => cell.text).join("");
  const capital = cell => (cell.code ? cell : {...cell, text: cell.text.replace(/^./, first => first.toUpperCase())});

  function bar(ends) {
    const [left, right] = ends.map(share => 100 * Math.min(Math.max(share, 0), 1)).sort((a, b) => a - b);
    const style = `margin-left: ${left}%; width: ${right - left}%`;
    return el("div", {class: ends[0] === 0 ? "share" : "share step"}, el("i", {style}));
  }

  /* The program puts `names` in backquotes. */
  function words({text, tone, code, flag, series, notes, bar: ends, opens}) {
    if (opens) {
      return el("button", {class: "link", "data-case": text, "aria-label": `Open case ${text}`}, text);
    }
    if (notes || ends) {
      return ends ? bar(ends) : notes.map(note => el("div", {}, words(note)));
    }
    const prose = text.split(/`(.+?)`/).map((part, i) => (i % 2 ? Dom.code(part) : part));
    return el(
      "span",
      {class: tone},
      flag && el("span", {class: "unsure"}, flag),
      series >= 0 && el("i", {class: "key", style: `color: ${Colours.series(series)}`}),
      text === "-" ? Units.NONE : code ? Dom.code(text) : prose,
    );
  }

  function table({rows, heads = 0, timeline, folded}) {
    const cells = (row, tag) => row.map(cell => el(tag, {class: !cell.left && "number"}, words(cell)));
    const line = row =>
      row[0].lead
        ? el("tr", {class: "lead"}, el("td", {colspan: rows[0].length}, row.map(words)))
        : el("tr", {}, cells(row, "td"));
    const head = el("thead", {}, rows.slice(0, heads).map(row => el("tr", {}, cells(row.map(capital), "th"))));
    const body = el("tbody", {}, rows.slice(heads).map(line));
    const whole = el("div", {class: timeline ? "scroll timeline" : "scroll"}, el("table", {}, head, body));
    return folded ? Dom.details(folded, whole) : whole;
  }

  const banner = ({rows: [answer, ...sentences]}) =>
    el(
      "div",
      {class: `banner ${answer[0].tone || ""}`},
      el("strong", {}, capital({text: plain(answer)}).text),
      el("div", {}, sentences.map(row => el("p", {}, row.map(words)))),
    );

  function list({rows}) {
    const [tiles, minor] = [false, true].map(wanted => rows.filter(([, value]) => Boolean(value.minor) === wanted));
    const tile = ([label, value, remark]) =>
      el("div", {class: `tile ${value.tone || ""}`}, words(label), el("strong", {}, value.text), words(remark));
    const below = minor.length > 0 && el("div", {class: "minor"}, table({rows: minor}));
    return [el("div", {class: "tiles"}, tiles.map(tile)), below];
  }

  function groups({rows}) {
    const members = name => rows.filter(([owner]) => owner.text === name);
    const line = ([, ...cells]) => el("tr", {}, cells.map(cell => el("td", {}, words(cell))));
    const group = name => el("table", {}, el("caption", {}, Dom.code(name)), members(name).map(line));
    return el("div", {class: "assumed"}, [...new Set(rows.map(([owner]) => owner.text))].map(group));
  }

  /* Puts what `show(value)` returns under a list of `choices`, each {value, text}. */
  function chooser(label, choices, show) {
    const holder = el("div");
    const select = el("select", {change: choose}, choices.map(choice => el("option", {}, choice.text)));
    function choose() {
      Figure.discard(holder);
      holder.replaceChildren(el("div", {}, show(choices[select.selectedIndex].value)));
    }
    choose();
    return [choices.length > 1 && el("label", {class: "controls screen-only"}, label, select), holder];
  }

  const line = (tag, attributes) => ({rows}) => el(tag, attributes, rows[0].map(words));

  const KINDS = {
    title: ({rows}, drawings, next) => Page.header(plain(rows[0]), next.kind === "subtitle" && plain(next.rows[0])),
    subtitle: () => false,
    gap: () => false,
    heading: line("h3"),
    sentence: line("p"),
    note: line("p", {class: "note"}),
    bullets: ({rows}) => el("ul", {}, rows.map(row => el("li", {}, row.map(words)))),
    banner,
    list,
    table,
    groups,
    picker: ({choices}, drawings) =>
      chooser("With", choices.map(value => ({value, text: plain(value[0].rows[0])})), value => draw(value, drawings)),
    drawing: (block, drawings) => drawings[block.name](block),
  };

  /* `drawings` has a function for each that the sheet names. It is given the block, and may return false. */
  function draw(blocks, drawings) {
    const parts = [{content: []}];
    blocks.forEach((block, i) => {
      if (block.kind === "section") {
        parts.push({...block, content: []});
      } else {
        parts[parts.length - 1].content.push(KINDS[block.kind](block, drawings, blocks[i + 1]));
      }
    });
    return parts.map(({name, rows, content}) =>
      rows ? content.some(Boolean) && Dom.section(name, rows[0].map(words), content) : content,
    );
  }

  /* What the timeline marks on charts, as Axis takes it. */
  const marks = blocks =>
    blocks
      .flatMap(block => block.timeline || [])
      .filter(each => each.number)
      .map(each => ({at: each.time_s, label: `${each.number}`, tone: each.leads_alarm ? "bad" : ""}));

  /* `of` gives the blocks in the reader's units. */
  return {of: ({sheets}) => sheets[Units.system()], draw, marks, table, banner, chooser};
})();
