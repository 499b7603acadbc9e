/* The report of a year: energy by month, the plant hour by hour, what would save energy, and the margin by hour. */
/* global Axis, Charts, Colours, Dom, Maps, Parts, RunCharts, Units */
/* exported YearReport */
"use strict";

const YearReport = (() => {
  const {amounts, show, table, titled} = Parts;
  const [HOUR_S, DAY_S] = [3600, 86400];
  const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
  const END_USES = {
    gpus: "GPUs",
    other_it: "other IT",
    cdu_pumps: "CDU pumps",
    loop_pumps: "loop pumps",
    outdoor_fans: "outdoor fans",
    chillers: "chillers",
    room_fans: "room fans",
    ups: "UPS loss",
    distribution: "distribution loss",
    fixed: "fixed loads",
  };
  const IT_USES = ["gpus", "other_it"];

  /* "9 Jul 14:00" for "07-09 14:00", which half the world would read as September. */
  const spelt = date =>
    date.replace(
      /^(?:(\d{4})-)?(\d\d)-(\d\d)[ T]/,
      (_, year, month, day) => `${Number(day)} ${MONTHS[month - 1]} ${year ? `${year} ` : ""}`,
    );

  /* An axis of dates whose zero is `first`, written "07-21 15:00" with perhaps a year in front. */
  function calendar(first, range, isLeap) {
    const [, year = isLeap ? 2000 : 2001, month, day, hour, minute] =
      /(?:(\d{4})-)?(\d\d)-(\d\d)[ T](\d\d):(\d\d)/.exec(first);
    const zero_ms = Date.UTC(year, month - 1, day, hour, minute);
    const date = time_s => new Date(zero_ms + 1000 * Math.round(time_s));
    const dayOf = at => `${at.getUTCDate()} ${MONTHS[at.getUTCMonth()]}`;
    const clock = at => at.toISOString().slice(11, 16);
    function ticks(from, to, most) {
      const days = (to - from) / DAY_S;
      const [isTick, label] =
        days > 75
          ? [at => at.getUTCDate() === 1 && at.getUTCHours() === 0, at => MONTHS[at.getUTCMonth()]]
          : days > 3
            ? [at => at.getUTCHours() === 0, dayOf]
            : [() => true, at => (at.getUTCHours() === 0 ? dayOf(at) : clock(at))];
      const hours = Array.from(
        {length: Math.ceil((to - from) / HOUR_S) + 1},
        (_, i) => (Math.ceil(from / HOUR_S) + i) * HOUR_S,
      );
      const all = hours.filter(value => value <= to && isTick(date(value)));
      return all
        .filter((_, i) => i % Math.ceil(all.length / (1.5 * most)) === 0)
        .map(value => ({value, label: label(date(value))}));
    }
    return new Axis({range, ticks, format: time_s => `${dayOf(date(time_s))} ${clock(date(time_s))}`});
  }

  const isLeap = year => year.values("month_length")[1] > 28 * DAY_S;

  function figures({summary}) {
    return Dom.tiles([
      {label: "PUE", value: summary.pue.toFixed(3), detail: "facility over IT energy"},
      {
        label: "Energy",
        value: show("kWh", summary.facility_energy_kWh, 4),
        detail: `${show("kWh", summary.it_energy_kWh, 4)} of it for IT`,
      },
      {label: "Peak demand", value: show("kW", summary.peak_demand_kW), detail: "mean of the highest hour"},
      {
        label: "Water",
        value: summary.water_m3 > 0 ? show("m3", summary.water_m3) : "None",
        detail: summary.water_m3 > 0 ? `${Units.number(summary.wue_L_kWh)} L for each kWh of IT` : "nothing evaporates",
      },
      summary.exported_heat_kWh > 0 && {
        label: "Heat exported",
        value: show("kWh", summary.exported_heat_kWh),
        detail: `ERE ${summary.ere.toFixed(3)}`,
      },
      summary.cost > 0 && {label: "Cost", value: Units.number(summary.cost), detail: "at the scenario's prices"},
    ]);
  }

  function loops(year) {
    const hours =
      key =>
      ({outcome}) =>
        `${Units.number(outcome[key])} h`;
    const energy = (heading, key) => amounts(heading, "kWh", year.loops, ({outcome}) => outcome[key]);
    return table(
      year.loops,
      ["Loop", loop => loop.name, "text"],
      ["Free cooling alone", hours("free_cooling_hours")],
      ["With chillers", hours("chiller_hours")],
      ["Chiller starts", ({outcome}) => Units.number(outcome.chiller_starts)],
      ["Supply peak", ({outcome}) => show("degC", outcome.supply_peak_C)],
      ["Over the limit", hours("over_limit_hours")],
      energy("Chillers", "chiller_energy_kWh"),
      energy("Fans", "fan_energy_kWh"),
      energy("Pumps", "pump_energy_kWh"),
    );
  }

  /* [{use, label, months}], with the energy of each month in joules. */
  function endUses(year) {
    const uses = year.values("end_use");
    return uses
      .map((use, u) => ({
        use,
        label: END_USES[use] || use,
        months: year.values("month").map((_, m) => year.values("month_energy")[m * uses.length + u]),
      }))
      .filter(use => use.months.some(Boolean));
  }

  function breakdown(year) {
    const {it_energy_kWh, simulated_s} = year.summary;
    const uses = endUses(year)
      .map(use => ({...use, energy_J: use.months.reduce((sum, energy_J) => sum + (energy_J || 0), 0)}))
      .sort((a, b) => b.energy_J - a.energy_J);
    const overheads = uses.filter(({use}) => !IT_USES.includes(use));
    return Dom.section(
      "Energy",
      "Where the energy goes",
      table(
        uses,
        ["Use", use => Parts.capital(use.label), "text"],
        amounts("Energy", "J", uses, use => use.energy_J),
        amounts("Mean", "W", uses, use => use.energy_J / simulated_s),
        ["Part of PUE", use => (use.energy_J / (3.6e6 * it_energy_kWh)).toFixed(4)],
        [
          "Beyond the IT load",
          use => overheads.includes(use) && Parts.bar(use.energy_J / overheads[0].energy_J),
          "text",
        ],
      ),
    );
  }

  function months(year) {
    const axis = new Axis({
      unit: "1",
      range: [0.5, 12.5],
      format: month => MONTHS[month - 1],
      ticks: (from, to, most) =>
        MONTHS.map((name, i) => ({value: i + 1, label: most < 7 ? name[0] : name})).filter(
          ({value}) => value >= from && value <= to,
        ),
    });
    const x = year.values("month");
    const overheads = endUses(year)
      .filter(({use}) => !IT_USES.includes(use))
      .map(use => ({label: use.label, style: "bars", x, y: use.months}));
    const {summary} = year;
    const column = (heading, unit, key) => amounts(heading, unit, summary.months, item => item[key]);
    return (
      summary.months.length > 1 &&
      Dom.section(
        "Months",
        "Month by month",
        Charts.grid([
          Charts.lines({
            title: "Energy beyond the IT load",
            unit: "J",
            axis,
            stacked: true,
            floor: 0,
            series: overheads,
          }),
          Charts.lines({
            title: "PUE",
            unit: "1",
            axis,
            floor: 1,
            series: [{x, y: year.values("month_pue"), style: "joined"}],
          }),
        ]),
        table(
          [...summary.months, summary],
          ["Month", item => (item.month ? MONTHS[item.month - 1] : Dom.el("strong", {}, "In all")), "text"],
          column("IT", "kWh", "it_energy_kWh"),
          column("Facility", "kWh", "facility_energy_kWh"),
          column("Chillers", "kWh", "chiller_energy_kWh"),
          column("Outdoor fans", "kWh", "outdoor_fan_energy_kWh"),
          ["PUE", item => item.pue.toFixed(3)],
          column("Peak demand", "kW", "peak_demand_kW"),
          column("Water", "m3", "water_m3"),
          column("Cost", "1", "cost"),
        ),
      )
    );
  }

  function hourly(year) {
    const axis = calendar(year.summary.weather.start, [0, year.summary.simulated_s], isLeap(year));
    const isSteady = ({y = []}) => y.every(value => Math.abs(value - y[0]) <= 1e-3 * Math.abs(y[0]));
    const thin = series => series.map(line => ({...line, style: isSteady(line) ? "line" : "fine"}));
    const limitOf = loop => RunCharts.loopLimits(loop).map(limit => ({...limit, label: `${loop.name} limit`}));
    return Dom.section(
      "Hours",
      "Hour by hour",
      Charts.grid([
        RunCharts.chart(
          {title: "Outdoor air", unit: "degC", axis},
          thin([
            {label: "wet-bulb", ...year.line("wet_bulb")},
            {label: "dry-bulb", ...year.line("dry_bulb")},
          ]),
        ),
        RunCharts.chart(
          {title: "Power", unit: "W", axis},
          thin([
            {label: "IT", ...year.line("it_power")},
            {label: "whole facility", ...year.line("facility_power")},
          ]),
        ),
        RunCharts.chart(
          {title: "Heat taken by chillers", unit: "W", axis, floor: 0},
          thin(RunCharts.each(year, "loop_chiller_cooling")),
        ),
        RunCharts.chart(
          {title: "Loop supply", unit: "degC", axis, limits: year.loops.flatMap(limitOf)},
          RunCharts.each(year, "loop_supply_temperature"),
        ),
      ]),
      RunCharts.anySignal(year, axis, signal => thin(RunCharts.each(year, signal))),
    );
  }

  function levers({summary}) {
    return (
      summary.levers &&
      Dom.section(
        "Levers",
        "What would save energy",
        Dom.note("Each is the same year again with one change. Savings are for the same amount of work."),
        table(
          summary.levers,
          ["Change", lever => Parts.capital(lever.change), "text"],
          amounts("Energy saved", "kWh", summary.levers, lever => lever.energy_saved_kWh),
          amounts("Share", "%", summary.levers, lever => lever.energy_saved_share),
          ["PUE", lever => Units.number(lever.pue, 4)],
          amounts("Water saved", "m3", summary.levers, lever => lever.water_saved_m3),
          amounts("Cost saved", "1", summary.levers, lever => lever.cost_saved),
          ["Work done", lever => show("%", lever.work_share)],
          ["Hottest die", lever => show("degC", lever.gpu_peak_C)],
          ["Verdict", lever => (lever.verdict === "none" ? "" : Parts.verdict(lever.verdict)), "text"],
        ) || Dom.note("No lever applies to this plant."),
      )
    );
  }

  /* ---- Ride-through ---- */

  function startsOf(year) {
    const at = (name, i) => year.values(`start_${name}`)[i];
    return year.values("start").map((time_s, i) => ({
      time_s,
      date: at("date", i),
      verdict: at("verdict", i),
      loop: at("limiting_loop", i),
      dry_bulb_C: at("dry_bulb", i),
      wet_bulb_C: at("wet_bulb", i),
      margin_s: at("margin_time", i),
      margin_K: at("margin_temperature", i),
      charge: at("tank_charge_min", i),
      gpu_margin_K: at("gpu_margin", i),
    }));
  }

  function points(starts, across, up) {
    const series = (label, style, colour, chosen) => ({
      label,
      style,
      colour: Colours.series(colour),
      x: chosen.map(start => start[across]),
      y: chosen.map(start => start[up]),
    });
    const sorted = [...starts].sort((a, b) => a[across] - b[across]);
    const having = (...verdicts) => sorted.filter(start => verdicts.includes(start.verdict));
    return [
      series("no requirement broken", "points", 0, having("pass", "none")),
      series("inconclusive", "triangles", 4, having("inconclusive")),
      series("fails", "crosses", 1, having("fail")),
    ].filter(each => each.y.some(Number.isFinite));
  }

  /* Days by hours, when every hour of at least two weeks was tried. Negated, so that the least wins a pixel. */
  function marginMap(starts, axis, {key, unit, title}) {
    if (
      starts.length < 14 * 24 ||
      starts.some((start, i) => Math.abs(start.time_s - starts[0].time_s - i * HOUR_S) > 60)
    ) {
      return false;
    }
    const firstHour = Number(starts[0].date.slice(-5, -3));
    const startAt = (day, hour) => starts[24 * day + hour - firstHour] || {};
    const ends = Array.from(
      {length: Math.ceil((starts.length + firstHour) / 24)},
      (_, day) => (day + 1) * DAY_S - firstHour * HOUR_S,
    );
    const [low, high] = Charts.extent(starts.map(start => start[key]));
    const least = Math.max(low, 0);
    return Maps.draw({
      title: `${title}, by day and hour`,
      axis,
      wide: true,
      cells: {bands: 24, ends, at: (day, hour) => -startAt(day, hour)[key]},
      vertical: {unit: "hour of the day", top: 0, bottom: 24},
      channels: value =>
        value > 0 ? Colours.shortfall.channels(value / -low) : Colours.amount.channels((high + value) / (high - least)),
      keys: [
        high >= 0 && {ramp: Colours.amount, label: show(unit, high), upTo: show(unit, least)},
        low < 0 && {ramp: Colours.shortfall, label: `too little: ${show(unit, 0)}`, upTo: show(unit, low)},
      ].filter(Boolean),
      describe: (day, hour) =>
        startAt(day, hour).date ? [spelt(startAt(day, hour).date), show(unit, startAt(day, hour)[key])] : [],
    });
  }

  function rides(year) {
    const starts = startsOf(year).sort((a, b) => a.time_s - b.time_s);
    const measure = [
      {key: "margin_s", unit: "s", title: "Time to spare"},
      {key: "margin_K", unit: "K", title: "Supply margin"},
      {key: "gpu_margin_K", unit: "K", title: "Margin to throttling"},
    ].find(({key}) => starts.some(start => Number.isFinite(start[key])));
    if (!measure) {
      return false;
    }
    const {key, unit, title} = measure;
    const [coldest, hottest] = Charts.extent(starts.map(start => start.dry_bulb_C));
    const since_s = starts[0].time_s;
    const values = starts.map(start => start[key]).filter(Number.isFinite);
    /* A mild hour's time to spare can be so long as to flatten the hard ones. */
    const most =
      key === "margin_s" ? 600 * Math.ceil(Math.max((5 * Math.abs(Charts.extent(values)[0])) / 600, 1)) : Infinity;
    const dated = starts.map(start => ({...start, time_s: start.time_s - since_s, [key]: Math.min(start[key], most)}));
    const dates = calendar(starts[0].date, [0, Math.max(dated[dated.length - 1].time_s, HOUR_S)], isLeap(year));
    const isWorst = start => start.date === year.summary.ride_through.worst.start;
    const worst = starts
      .filter(start => isWorst(start) || Number.isFinite(start[key]))
      .sort((a, b) => isWorst(b) - isWorst(a) || a[key] - b[key] || b.dry_bulb_C - a.dry_bulb_C)
      .slice(0, 5);
    return Dom.section(
      "Ride-through",
      "Riding through, by the hour it starts",
      Dom.note(
        `The scenario's events were started at ${Units.count(starts.length, "hour")} of the weather. `,
        key === "margin_s" &&
          values.length < starts.length &&
          "A start that would never reach the limit is left blank. ",
        values.some(value => value > most) && `Times over ${show("s", most)} are drawn at that.`,
      ),
      starts.length > 1 &&
        Charts.grid([
          marginMap(dated, dates, measure),
          Charts.lines({title: `${title}, by date`, unit, axis: dates, floor: 0, series: points(dated, "time_s", key)}),
          Charts.lines({
            title: `${title}, by outdoor air`,
            unit,
            floor: 0,
            series: points(dated, "dry_bulb_C", key),
            axis: new Axis({unit: "degC", label: "dry-bulb", range: [coldest - 1, hottest + 1]}),
          }),
        ]),
      titled(
        "The hardest starts",
        table(
          worst,
          ["Start", start => spelt(start.date).replace(/ /g, "\u00a0"), "text"],
          ["Dry-bulb", start => show("degC", start.dry_bulb_C)],
          ["Wet-bulb", start => show("degC", start.wet_bulb_C)],
          ["Time to spare", start => Parts.margin("s", start.margin_s)],
          ["Supply margin", start => Parts.margin("K", start.margin_K)],
          ["Lowest tank charge", start => show("%", start.charge, 2)],
          ["Margin to throttling", start => Parts.margin("K", start.gpu_margin_K)],
          ["Limiting loop", start => start.loop, "text"],
          ["Verdict", start => Parts.verdict(start.verdict), "text"],
        ),
      ),
    );
  }

  function rideBanner({starts, failed, inconclusive, worst}) {
    const {tone, sign} = Parts.verdictOf(worst.verdict);
    const tried = `${Units.count(starts, "start")} tried`;
    const spare = worst.margin_s > 0 ? `, with ${show("s", worst.margin_s)} to spare` : "";
    const answer =
      worst.verdict === "none"
        ? `The scenario's events have no requirement to meet at the ${tried}.`
        : `The scenario's events fail at ${failed > 0 ? Units.number(failed) : "none"} of the ${tried}.`;
    return Dom.banner(tone, `${sign} Ride-through`, [
      `${answer} The worst is ${spelt(worst.start)}${spare}.`,
      inconclusive > 0 && `${Units.count(inconclusive, "start")} had not settled by the end of the run.`,
    ]);
  }

  function banners(year) {
    const {verdict, reasons, ride_through} = year.summary;
    const {tone, sign, word} = Parts.verdictOf(verdict);
    const why =
      reasons.length > 0 ? reasons.map(Parts.sentence) : ["Without faults, every requirement is met throughout."];
    const steady =
      verdict !== "none" &&
      Dom.banner(tone, `${sign} ${ride_through ? "Normal running" : word}`, [...why, Parts.requirements(year)]);
    const ride = ride_through && rideBanner(ride_through);
    return ride && ride_through.failed > 0 ? [ride, steady] : [steady, ride];
  }

  function render(year) {
    const {weather, simulated_s} = year.summary;
    return [
      Parts.head(year, `${show("s", simulated_s)} of weather`, weather.place || weather.file),
      banners(year),
      figures(year),
      Parts.warnings(year),
      loops(year),
      breakdown(year),
      months(year),
      hourly(year),
      levers(year),
      rides(year),
      Parts.assumptions(year.assumptions),
      Parts.foot(year),
    ];
  }

  return {render};
})();
