/* The report of a year: energy by month, the plant hour by hour, what would save energy, and the margin by hour. */
/* global Axis, Charts, Colours, Dom, Maps, Parts, RunCharts, Units */
/* exported YearReport */
"use strict";

const YearReport = (() => {
  const {show, table, titled} = Parts;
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
  const unlessZero = (value, text) => (value ? text : Units.NONE);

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
        value: unlessZero(summary.water_m3, show("m3", summary.water_m3)),
        detail: summary.water_m3 > 0 ? `${Units.number(summary.wue_L_kWh)} L for each kWh of IT` : "none is evaporated",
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
    const energy =
      key =>
      ({outcome}) =>
        unlessZero(outcome[key], show("kWh", outcome[key]));
    return table(
      year.loops,
      ["Loop", loop => loop.name, "text"],
      ["Free cooling alone", hours("free_cooling_hours")],
      ["With chillers", hours("chiller_hours")],
      ["Chiller starts", ({outcome}) => Units.number(outcome.chiller_starts)],
      ["Supply peak", ({outcome}) => show("degC", outcome.supply_peak_C)],
      ["Over the limit", hours("over_limit_hours")],
      ["Chillers", energy("chiller_energy_kWh")],
      ["Fans", energy("fan_energy_kWh")],
      ["Pumps", energy("pump_energy_kWh")],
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
    const uses = year.values("end_use");
    const overheads = uses
      .map((use, u) => ({
        use,
        label: END_USES[use] || use,
        style: "bars",
        x,
        y: x.map((_, m) => year.values("month_energy")[m * uses.length + u]),
      }))
      .filter(({use, y}) => !IT_USES.includes(use) && y.some(Boolean));
    const {summary} = year;
    return Dom.section(
      "Months",
      "Month by month",
      Charts.grid([
        Charts.lines({title: "Energy beyond the IT load", unit: "J", axis, stacked: true, floor: 0, series: overheads}),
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
        ...[
          ["IT", "it"],
          ["Facility", "facility"],
          ["Chillers", "chiller"],
          ["Outdoor fans", "outdoor_fan"],
        ].map(([heading, use]) => [
          heading,
          item => unlessZero(item[`${use}_energy_kWh`], show("kWh", item[`${use}_energy_kWh`])),
        ]),
        ["PUE", item => item.pue.toFixed(3)],
        ["Peak demand", item => show("kW", item.peak_demand_kW)],
        ["Water", item => unlessZero(item.water_m3, show("m3", item.water_m3))],
        ["Cost", item => unlessZero(item.cost, Units.number(item.cost))],
      ),
    );
  }

  function hourly(year) {
    const axis = calendar(year.summary.weather.start, [0, year.summary.simulated_s], isLeap(year));
    const thin = series => series.map(line => ({...line, style: "fine"}));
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
        RunCharts.chart({title: "Loop supply", unit: "degC", axis}, RunCharts.each(year, "loop_supply_temperature")),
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
        Dom.note("Each is the same year again with one change."),
        table(
          summary.levers,
          ["Change", lever => Parts.capital(lever.change), "text"],
          ["Energy saved", lever => show("kWh", lever.energy_saved_kWh)],
          ["Share", lever => show("%", lever.energy_saved_share, 2)],
          ["PUE", lever => Units.number(lever.pue, 4)],
          ["Water saved", lever => unlessZero(lever.water_saved_m3, show("m3", lever.water_saved_m3))],
          ["Cost saved", lever => unlessZero(lever.cost_saved, Units.number(lever.cost_saved))],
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
    return year
      .values("start")
      .map((time_s, i) => ({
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
    const isUnmet = start => ["fail", "inconclusive"].includes(start.verdict);
    return [
      series(
        "no requirement broken",
        "points",
        0,
        sorted.filter(start => !isUnmet(start)),
      ),
      series("does not pass", "crosses", 1, sorted.filter(isUnmet)),
    ].filter(each => each.x.length > 0);
  }

  /* Days by hours, when every hour of at least two weeks was tried. The cells are negated, so that the least wins a pixel. */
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
    return Maps.draw({
      title: `${title}, by day and hour`,
      axis,
      wide: true,
      cells: {bands: 24, ends, at: (day, hour) => -startAt(day, hour)[key]},
      vertical: {unit: "hour of the day", top: 0, bottom: 24},
      channels: value => Colours.heat.channels((high + value) / (high - low)),
      keys: [{ramp: Colours.heat, label: show(unit, high), upTo: show(unit, low)}],
      describe: (day, hour) =>
        startAt(day, hour).date ? [startAt(day, hour).date, show(unit, startAt(day, hour)[key])] : [],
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
    const dated = starts.map(start => ({...start, time_s: start.time_s - since_s}));
    const dates = calendar(starts[0].date, [0, Math.max(dated[dated.length - 1].time_s, HOUR_S)], isLeap(year));
    const worst = starts
      .filter(start => Number.isFinite(start[key]))
      .sort((a, b) => a[key] - b[key])
      .slice(0, 5);
    return Dom.section(
      "Ride-through",
      "Riding through, by the hour it starts",
      Dom.note(
        `The scenario's events were started at ${Units.count(starts.length, "hour")} of the weather. `,
        key === "margin_s" &&
          worst.length > 0 &&
          starts.some(start => !Number.isFinite(start[key])) &&
          "A start at which the limit would never be reached has no time to spare, and is left blank.",
      ),
      starts.length > 1 &&
        Charts.grid([
          marginMap(dated, dates, measure),
          Charts.lines({title: `${title}, by date`, unit, axis: dates, floor: 0, series: points(dated, "time_s", key)}),
          Charts.lines({
            title: `${title}, by outdoor air`,
            unit,
            floor: 0,
            series: points(starts, "dry_bulb_C", key),
            axis: new Axis({unit: "degC", label: "dry-bulb", range: [coldest - 1, hottest + 1]}),
          }),
        ]),
      titled(
        "The hardest starts",
        table(
          worst,
          ["Start", start => start.date, "text"],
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

  function banners({summary}) {
    const ride = summary.ride_through;
    const {tone, sign, word} = Parts.verdictOf(summary.verdict);
    return [
      summary.verdict !== "none" &&
        Dom.banner(
          tone,
          `${sign} ${word}`,
          summary.reasons.length > 0
            ? summary.reasons.map(Parts.sentence)
            : ["Without faults, every requirement is met throughout."],
        ),
      ride &&
        ride.failed > 0 &&
        Dom.banner("bad", "✕ Ride-through", [
          `The scenario's events fail at ${Units.number(ride.failed)} ` +
            `of the ${Units.count(ride.starts, "hour")} tried. The worst is ${ride.worst.start}.`,
        ]),
    ];
  }

  function render(year) {
    const {weather, simulated_s} = year.summary;
    return [
      Parts.head(year, `${show("s", simulated_s)} of weather`, weather.place || weather.file),
      banners(year),
      figures(year),
      Parts.warnings(year),
      loops(year),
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
