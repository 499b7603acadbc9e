/* The lab's page: a tab for each scenario, with its lesson, its controls and its results. */
/* global Controls, Dom, Lessons, Page, Results, Session */
"use strict";

(() => {
  const {el} = Dom;
  const sessions = Page.data.benches.map(scenario => new Session(scenario, answered));
  const chosen = () => sessions.find(session => `#${session.scenario.name}` === location.hash) || sessions[0];
  let view = null;

  function answered(session) {
    if (session === view.session) {
      view.results.show(session);
      view.guide.replaceChildren(el("div", {}, view.lesson && guide(view)));
    }
  }

  function replay() {
    if (!matchMedia("(prefers-reduced-motion)").matches) {
      view.results.player.play(0);
    }
  }

  function guide({session, lesson, controls}) {
    const step = lesson.steps[session.step];
    const met = session.run !== null && session.problem === null && !session.stale && step.met(session.run);
    const following = sessions[sessions.indexOf(session) + 1];
    const goTo = index => {
      session.step = index;
      controls.load(lesson.steps[index].from);
    };
    const reveal = () => {
      const {run} = session;
      controls.load(step.answer);
      session.earlier = run;
      replay();
    };
    const isLast = session.step + 1 === lesson.steps.length;
    const click = () => (isLast ? location.assign(`#${following.scenario.name}`) : goTo(session.step + 1));
    const next = isLast ? following && "Next lesson" : "Next step";
    const onward = next && el("button", {id: "next", class: met && "primary", click}, next);
    return el(
      "div",
      {class: `guide ${met ? "met" : ""}`},
      el(
        "div",
        {class: "stages"},
        lesson.steps.map((_, i) =>
          el(
            "button",
            {"aria-label": `Step ${i + 1}`, "aria-pressed": String(i === session.step), click: () => goTo(i)},
            i + 1,
          ),
        ),
      ),
      el(
        "div",
        {class: "words"},
        el("p", {class: "task"}, step.task()),
        met && el("p", {id: "learnt"}, el("span", {class: "good"}, "✓ "), step.learnt(session.run)),
      ),
      el("div", {class: "onward"}, el("button", {id: "answer", click: reveal}, "Show me"), onward),
    );
  }

  function tabs(current) {
    const lessons = sessions.filter(({scenario}) => scenario.name in Lessons);
    return el(
      "nav",
      {class: "tabs"},
      sessions.map(session =>
        el(
          "a",
          {href: `#${session.scenario.name}`, "aria-current": session === current && "page"},
          el("span", {}, lessons.includes(session) ? `Lesson ${lessons.indexOf(session) + 1}` : "Your scenario"),
          el("b", {}, session.scenario.title || "Untitled"),
        ),
      ),
    );
  }

  function render() {
    const session = chosen();
    const lesson = Lessons[session.scenario.name];
    const controls = new Controls(session, lesson, replay);
    const results = new Results(lesson, target => controls.toggleFault("block", target));
    if (view !== null) {
      view.results.close();
      results.player.time_s = view.session === session ? view.results.player.time_s : 0;
    }
    view = {session, lesson, controls, results, guide: el("div", {"aria-live": "polite"})};
    /* Charts measure themselves, so they are drawn once these parts are on the page. */
    queueMicrotask(() => answered(session));
    if (session.run === null) {
      session.rerun();
    }
    return el(
      "div",
      {id: "scenario"},
      tabs(session),
      view.guide,
      el("div", {class: "workspace"}, controls.element, results.element),
    );
  }

  window.addEventListener("hashchange", () => document.getElementById("scenario").replaceWith(render()));
  Page.start(render);
})();
