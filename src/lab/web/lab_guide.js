/* A lesson's panel: its steps, the task, and what the program made of the latest run. */
/* global Dom, Units */
/* exported Guide */
"use strict";

const Guide = (() => {
  const {el} = Dom;
  const TERMS = {
    Die: "The GPU’s silicon chip, which is its hottest part. A cold plate on top passes its heat to the coolant.",
    Throttle: "A GPU whose die is too hot slows down to make less heat. If that is not enough, it shuts down.",
    "Node, rack, pod": "A node is one computer, a rack a cabinet of them, and a pod the racks that share coolant.",
    CDU: "Coolant distribution unit: the pumps and heat exchanger that pass a pod’s heat to the building’s water.",
    Chiller: "A large refrigerator that cools the building’s water. After a power cut it takes minutes to restart.",
    Utility: "The public electricity supply.",
    UPS: "Uninterruptible power supply: batteries that carry a load from a power cut until the generator runs.",
  };

  const glossary = () =>
    Dom.details(
      "What are a die, throttling, a CDU and a UPS?",
      el("dl", {}, Object.entries(TERMS).map(([term, meaning]) => [el("dt", {}, term), el("dd", {}, meaning)])),
    );

  function stage(session, index, goTo) {
    const done = session.done.has(index);
    const [label, current] = [`Step ${index + 1}${done ? ", done" : ""}`, String(index === session.step)];
    return el(
      "button",
      {class: done && "done", "aria-label": label, "aria-pressed": current, click: () => goTo(index)},
      done ? "✓" : index + 1,
    );
  }

  /* `actions` has goTo(step), reveal() and, unless this is the last lesson, nextLesson(). */
  function draw(session, actions) {
    const {lesson, task, step, run, problem} = session;
    const judged = problem === null && run?.edits.step === step && run.guide;
    const said = judged?.words?.[Units.system()];
    const isHinted = said && !judged.met && !session.isUntouched;
    const isLast = step + 1 === lesson.steps.length;
    const [onward, click] =
      isLast && !lesson.ending
        ? ["Next lesson", actions.nextLesson]
        : [isLast ? "Finish" : "Next step", () => actions.goTo(step + 1)];
    return el(
      "div",
      {class: "guide"},
      el("div", {class: "stages"}, lesson.steps.map((_, i) => stage(session, i, actions.goTo))),
      el(
        "div",
        {class: "words"},
        el("p", {class: "task"}, task ? task.task[Units.system()] : "The end of the lessons"),
        !task && el("p", {id: "ending"}, lesson.ending),
        judged?.met && el("p", {id: "learnt"}, el("span", {class: "good"}, "✓ "), said),
        isHinted && el("p", {id: "hint"}, el("span", {class: "unsure"}, "Not yet. "), said),
      ),
      task &&
        el(
          "div",
          {class: "onward"},
          el("button", {id: "answer", click: actions.reveal}, "Show me"),
          el("button", {id: "next", class: judged?.met && "primary", click}, onward),
        ),
    );
  }

  return {draw, glossary};
})();
