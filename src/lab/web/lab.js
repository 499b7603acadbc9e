/* The lab's page: a tab for each scenario, with its lesson, its controls and its results. */
/* global Address, Controls, Dom, Guide, Page, Results, Session */
"use strict";

(() => {
  const {el} = Dom;
  const sessions = Page.data.benches.map(scenario => new Session(scenario, answered, moved));
  const lessons = sessions.filter(session => session.lesson);
  const parts = {
    tabs: el("nav", {class: "tabs"}),
    guide: el("div", {"aria-live": "polite"}),
    glossary: el("div", {class: "glossary"}, Guide.glossary()),
    workspace: el("div", {class: "workspace"}),
  };
  let view = null;

  function moved(isNew) {
    const keys = view.session.toKeys();
    const kept = {
      done: lessons.flatMap(({done}, i) => [...done].sort().map(step => `${i + 1}.${step + 1}`)).join(" "),
      units: Address.read().keys.get("units"),
    };
    Object.entries(kept).forEach(([key, value]) => value && keys.set(key, value));
    Address.write({place: view.session.scenario.name, keys}, isNew);
  }

  function followAddress() {
    const {place, keys} = Address.read();
    const session = sessions.find(({scenario}) => scenario.name === place) || sessions[0];
    for (const [, lesson, step] of (keys.get("done") || "").matchAll(/(\d)\.([1-9])/g)) {
      lessons[lesson - 1]?.done.add(step - 1);
    }
    session.fromKeys(keys);
    show(session);
  }

  function choose(session) {
    show(session);
    moved(true);
  }

  function replay() {
    if (!matchMedia("(prefers-reduced-motion)").matches) {
      view.results.player.play(0);
    }
  }

  const actions = {
    goTo: step => {
      view.session.goTo(step);
      drawWords();
    },
    reveal: () => {
      view.session.remember();
      view.session.replace(view.session.task.answer);
      drawWords();
      replay();
    },
    nextLesson: () => choose(lessons[lessons.indexOf(view.session) + 1]),
  };

  function tab(session) {
    const click = event => {
      event.preventDefault();
      choose(session);
    };
    const isDone = session.lesson?.steps.every((_, step) => session.done.has(step));
    return el(
      "a",
      {href: `#${session.scenario.name}`, "aria-current": session === view.session && "page", click},
      el("span", {}, session.lesson ? `Lesson ${lessons.indexOf(session) + 1}` : "Your scenario", isDone && " ✓"),
      el("b", {}, session.scenario.title || "Untitled"),
    );
  }

  /* The controls are left alone while an answer comes, since one of them may be under the pointer. */
  function drawWords(withControls = true) {
    Dom.keepFocus(() => {
      Dom.update(parts.tabs, ...sessions.map(tab));
      Dom.update(parts.guide, el("div", {}, view.session.lesson && Guide.draw(view.session, actions)));
      if (withControls) {
        view.controls.draw();
      }
    });
  }

  function answered(session) {
    if (session === view.session) {
      Dom.keepFocus(() => view.results.show());
      drawWords(false);
      moved(false);
    }
  }

  function show(session) {
    if (session !== view?.session) {
      const controls = new Controls(session, replay);
      view?.results.close();
      view = {session, controls, results: new Results(session, target => controls.toggleFault("block", target))};
      Dom.keepFocus(() => parts.workspace.replaceChildren(controls.element, view.results.element));
    }
    view.results.player.pause();
    drawWords();
    session.rerun();
  }

  const licence = `heatsoak ${Page.data.version} is free software under the GNU GPL, version 3 or later.`;
  Page.start(
    () => [...Object.values(parts), el("footer", {}, Dom.note(licence))],
    () => {
      view.results.show();
      drawWords();
    },
  );
  window.addEventListener("popstate", followAddress);
  followAddress();
})();
