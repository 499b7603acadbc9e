/* The report of one run: the verdict and margins first, then the evidence. */
/* global Axis, Charts, Dom, HandCheck, Parts, RunCharts, Schematic, Units */
/* exported RunReport */
"use strict";

const RunReport = (() => {
  const {el} = Dom;
  const {show, table, titled} = Parts;
  const least = (items, value) =>
    items.filter(item => Number.isFinite(value(item))).sort((a, b) => value(a) - value(b))[0];
  const toneOf = margin => (margin < 0 ? "bad" : "");

  /* ---- Verdict ---- */

  function banner(run) {
    const {summary} = run;
    const {tone, sign, word} = Parts.verdictOf(summary.verdict);
    const otherwise =
      summary.verdict === "pass"
        ? "Every requirement is met."
        : "The scenario requires nothing, so there is nothing to pass or fail.";
    return Dom.banner(tone, summary.verdict === "none" ? "No verdict" : `${sign} ${word}`, [
      ...(summary.reasons.length > 0 ? summary.reasons.map(Parts.sentence) : [otherwise]),
      Parts.requirements(run),
    ]);
  }

  /* The few figures that decide the verdict. One that does not apply is falsy. */
  function figures(run) {
    const {summary} = run;
    const [warmest, shortest, emptiest, breached] = [
      "margin_K",
      "margin_s",
      "tank_charge_min",
      "first_over_limit_s",
    ].map(key => least(run.loops, loop => loop.outcome[key]));
    const jobs = Parts.named(summary.jobs);
    const lost_h = jobs.reduce((sum, job) => sum + job.gpu_hours_lost, 0);
    const driest = least(Parts.named(summary.pods), pod => pod.flow_share_min);
    const room_K = run.plant.room.limit_C === null ? NaN : run.plant.room.limit_C - summary.room_peak_C;
    const held = summary.gpus_throttled > 0 || summary.gpus_shut_down > 0;
    return [
      breached && !(shortest && shortest.outcome.margin_s < 0)
        ? {
            label: "Time to spare",
            value: "None",
            tone: "bad",
            detail: `loop ${breached.name} passes its limit at ${show("s", breached.outcome.first_over_limit_s)}`,
          }
        : shortest && {
            label: "Time to spare",
            value: show("s", shortest.outcome.margin_s),
            tone: toneOf(shortest.outcome.margin_s),
            detail: `loop ${shortest.name} lasts ${show("s", shortest.outcome.ride_through_s)}`,
          },
      warmest && {
        label: "Supply margin",
        value: show("K", warmest.outcome.margin_K),
        tone: toneOf(warmest.outcome.margin_K),
        detail: `loop ${warmest.name} peaks at ${show("degC", warmest.outcome.supply_peak_C)}`,
      },
      emptiest && {
        label: "Lowest charge",
        value: show("%", Math.max(0, emptiest.outcome.tank_charge_min), 2),
        detail: `tank of loop ${emptiest.name}`,
      },
      Number.isFinite(summary.room_peak_C) && {
        label: "Warmest room air",
        value: show("degC", summary.room_peak_C),
        tone: toneOf(room_K),
        detail: Number.isFinite(room_K) && `${show("K", Math.abs(room_K))} ${room_K < 0 ? "over" : "below"} its limit`,
      },
      driest &&
        run.loops.length === 0 && {
          label: "Lowest flow",
          value: show("%", Math.max(0, driest.flow_share_min), 2),
          detail: `of design, in pod ${driest.name}`,
        },
      summary.gpus > 0 && {
        label: "Hottest die",
        value: show("degC", summary.gpu_peak_C),
        tone: summary.gpus_throttled > 0 ? "bad" : "",
        detail:
          summary.first_throttle_s === null
            ? `${show("K", summary.gpu_margin_K)} below throttling`
            : `throttles at ${show("s", summary.first_throttle_s)}`,
      },
      summary.gpus > 0 && {
        label: "GPUs throttled",
        value: Units.number(summary.gpus_throttled),
        tone: held ? "bad" : "",
        detail: `of ${Units.number(summary.gpus)}; ${Units.number(summary.gpus_shut_down)} shut down`,
      },
      jobs.length > 0 && {
        label: "GPU-hours lost",
        value: Units.number(lost_h < 1e-3 ? 0 : lost_h),
        detail: jobs.length > 1 ? `in ${jobs.length} jobs` : `job ${jobs[0].name}`,
      },
    ];
  }

  function margins(run) {
    const {summary} = run;
    const of = (unit, key) => loop => show(unit, loop.outcome[key]);
    const lost = key => job => (job[key] >= 1e-3 ? Units.number(job[key]) : Units.NONE);
    return [
      table(
        run.loops,
        ["Loop", loop => loop.name, "text"],
        ["Supply peak", of("degC", "supply_peak_C")],
        ["Limit", of("degC", "limit_C")],
        ["Margin", loop => Parts.margin("K", loop.outcome.margin_K)],
        ["Over the limit at", of("s", "first_over_limit_s")],
        ["Cooling lost at", of("s", "cooling_lost_s")],
        ["Back at", of("s", "cooling_back_s")],
        ["Rides through", of("s", "ride_through_s")],
        ["Time to spare", loop => Parts.margin("s", loop.outcome.margin_s)],
        ["Ready again at", of("s", "ready_s")],
      ),
      table(
        Parts.named(summary.pods),
        ["Pod", pod => pod.name, "text"],
        ["Supply peak", pod => show("degC", pod.supply_peak_C)],
        ["Return peak", pod => show("degC", pod.return_peak_C)],
        ["Hottest die", pod => show("degC", pod.gpu_peak_C)],
        ["Lowest flow", pod => show("%", pod.flow_share_min)],
        ["Over a rack's limit at", pod => show("s", pod.first_over_rack_limit_s)],
        ["Above dew point", pod => Parts.margin("K", pod.dew_point_margin_K)],
        ["Pump energy", pod => show("kWh", pod.pump_energy_kWh)],
      ),
      table(
        Parts.named(summary.jobs).filter(job => job.gpu_hours_lost >= 1e-3),
        ["Job", job => job.name, "text"],
        ["Steps kept", job => Units.number(job.steps)],
        ["GPU-hours lost", lost("gpu_hours_lost")],
        ["To slowdown", lost("gpu_hours_lost_to_slowdown")],
        ["To rollback", lost("gpu_hours_lost_to_rollback")],
        ["To restart", lost("gpu_hours_lost_to_restart")],
        ["To policy", lost("gpu_hours_lost_to_policy")],
        ["Cost", lost("money_lost")],
      ),
    ];
  }

  /* ---- Plant ---- */

  /* When the first harm was done, or else the middle of the time without cooling, or else the hottest moment. */
  function tellingTime(run) {
    const {summary} = run;
    const harms = [summary.first_throttle_s, ...run.loops.map(loop => loop.outcome.first_over_limit_s)].filter(
      Number.isFinite,
    );
    const spell = least(run.loops, loop => loop.outcome.cooling_lost_s);
    const hottest = run.line("pod_gpu_temperature_max") || run.line("loop_supply_temperature");
    if (harms.length > 0) {
      return Math.ceil(Math.min(...harms));
    }
    if (spell) {
      return (spell.outcome.cooling_lost_s + (spell.outcome.cooling_back_s || summary.simulated_s)) / 2;
    }
    return hottest ? hottest.x[hottest.y.indexOf(Charts.extent(hottest.y)[1])] : 0;
  }

  function reader(run, time_s) {
    return (signal, index) => {
      const tank = signal === "loop_tank_temperature" && run.tank(index);
      return tank
        ? Array.from({length: tank.bands}, (_, band) => tank.at(Charts.nearest({x: tank.ends}, time_s), band))
        : signal === "loop_tank_temperature"
          ? []
          : run.valueAt(signal, index, time_s, signal === "pod_flow" ? "lowest" : "lines");
    };
  }

  function plant(run) {
    const schematic = new Schematic(run.plant);
    const shown = el("output");
    const showAt = time_s => {
      shown.textContent = show("s", time_s);
      schematic.show(reader(run, time_s));
    };
    const slider = el("input", {
      type: "range",
      min: 0,
      max: run.summary.simulated_s,
      step: "any",
      value: tellingTime(run),
      class: "screen-only",
      "aria-label": "Time",
      input: () => showAt(Number(slider.value)),
    });
    showAt(tellingTime(run));
    return Dom.section(
      "Plant",
      "The plant",
      el("div", {class: "controls"}, "As it stands at", shown, slider),
      schematic.element,
      run.plant.pods.some(pod => pod.count > 1) &&
        Dom.note("Pods of one kind are drawn once, with the highest temperatures and the lowest flow among them."),
    );
  }

  /* ---- Timeline ---- */

  /* Lines that follow closely share a number, which marks the first of them on the charts. */
  function moments({timeline: lines, summary}) {
    const found = [];
    for (const line of lines) {
      const last = found[found.length - 1];
      if (last && line.time_s - last.at <= summary.simulated_s / 400 && !(line.alarm && line.time_s > last.at)) {
        last.lines.push(line);
      } else {
        found.push({at: line.time_s, label: `${found.length + 1}`, lines: [line]});
      }
    }
    return found.map(moment => ({...moment, tone: moment.lines.some(line => line.alarm) ? "bad" : ""}));
  }

  /* The same thing at the same moment is one row, with all its places. */
  function rowsOf(mark) {
    const rows = new Map();
    for (const line of mark.lines) {
      const key = JSON.stringify([line.words, show("s", line.time_s), line.until_s > line.time_s && line.targets]);
      const row = rows.get(key) || {...line, places: [], mark: rows.size === 0 && mark};
      row.places.push(line.targets);
      rows.set(key, row);
    }
    return [...rows.values()];
  }

  function timeline(run, marks) {
    const repeats = line =>
      line.until_s > line.time_s ? `, ${line.count} times until ${show("s", line.until_s)}` : "";
    const events = table(
      marks.flatMap(rowsOf),
      ["", ({mark}) => mark && el("b", {class: `badge ${mark.tone}`}, mark.label), "text"],
      ["Time", line => show("s", line.time_s)],
      ["Event", line => Parts.toned(line.alarm ? "bad" : "", Parts.capital(line.words), repeats(line)), "text"],
      ["Where", line => line.places.map(place => [Dom.code(place), " "]), "text"],
    );
    return Dom.section(
      "Timeline",
      "What happened",
      events ? el("div", {class: "timeline"}, events) : Dom.note("Nothing: the plant ran undisturbed."),
      run.events_left_out > 0 &&
        Dom.note(
          `${Units.count(run.events_left_out, "more event")} can be listed with `,
          Dom.code("heatsoak export --table events"),
          ".",
        ),
    );
  }

  /* ---- Tanks and racks ---- */

  function tanks(run, axis) {
    const loops = run.loops.filter(loop => loop.tank);
    return (
      loops.length > 0 &&
      Dom.section(
        "Tanks",
        "Inside the tanks",
        Dom.note("Warm return water enters at the top, and the thermocline moves down as a tank gives up its charge."),
        Charts.grid(loops.map(loop => RunCharts.thermocline(run, axis, loop, loops.length === 1))),
      )
    );
  }

  function racks(run, axis) {
    const {summary} = run;
    const where = ["Where", item => Dom.code(item.target), "text"];
    const count = key => item => Units.number(item[key]);
    return (
      summary.gpus > 0 &&
      Dom.section(
        "Racks",
        "Across the racks",
        RunCharts.isEven(run) && Dom.note("Every rack's hottest die stays at much the same temperature throughout."),
        Charts.grid([RunCharts.racks(run, axis)]),
        titled(
          "GPUs held back",
          table(
            summary.throttling,
            where,
            ["Worst", item => item.worst, "text"],
            ["Cause", item => item.cause, "text"],
            ["GPUs", count("gpus")],
            ["From", item => show("s", item.first_s)],
            ["Held for", item => show("s", item.limited_s)],
            ["Peak", item => show("degC", item.peak_C)],
          ),
        ),
        titled(
          "The reach of each fault",
          table(
            summary.faults,
            ["Fault", fault => [`${Parts.capital(fault.kind)} `, Dom.code(fault.target)], "text"],
            ["At", fault => show("s", fault.time_s)],
            ["Racks exposed", count("racks_exposed")],
            ["GPUs exposed", count("gpus_exposed")],
            ["Racks reached", count("racks_reached")],
            ["GPUs throttled", count("gpus_throttled")],
            ["Shut down", count("gpus_shut_down")],
          ),
        ),
        titled(
          "Hotter than their neighbours at the end",
          table(
            summary.outliers,
            where,
            ["GPUs", count("gpus")],
            ["Above the rack's median", item => show("K", item.excess_K)],
          ),
        ),
      )
    );
  }

  function render(run) {
    const {summary} = run;
    const marks = moments(run);
    const axis = new Axis({range: [0, summary.simulated_s || 1], marks});
    return [
      Parts.head(
        run,
        `${show("s", summary.simulated_s)} simulated`,
        summary.gpus > 0 && Units.count(summary.gpus, "GPU"),
        `${show("W", run.valueAt("it_power", 0, 0))} of IT load at the start`,
      ),
      banner(run),
      Dom.tiles(figures(run)),
      Parts.warnings(run),
      margins(run),
      plant(run),
      timeline(run, marks),
      Dom.section(
        "Charts",
        "Through the run",
        Dom.note(
          marks.length > 0 && "The numbers mark the events above. ",
          summary.power_swing_kW > 0 &&
            "Powers are means between recorded times; the IT load itself swings by " +
              `${show("kW", summary.power_swing_kW)}. `,
          el("span", {class: "screen-only"}, "Drag across a chart to zoom them all, and double-click to go back."),
        ),
        RunCharts.signals(run, axis),
        RunCharts.anySignal(run, axis, signal => RunCharts.each(run, signal)),
      ),
      tanks(run, axis),
      racks(run, axis),
      HandCheck.section(run),
      Parts.assumptions(run.assumptions),
      Parts.foot(run),
    ];
  }

  return {render, figures, moments, timeline};
})();
