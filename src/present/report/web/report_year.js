/* The charts of a year: energy by month, the plant hour by hour, and the margin by the hour of the start. */
/* global Axis, Charts, Colours, Dom, Maps, RunCharts, Units */
/* exported YearCharts */
"use strict";

const YearCharts = (() => {
  const {show} = Units;
  const [HOUR_S, DAY_S] = [3600, 86400];
  const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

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

  const isLeap = ({summary}) => summary.months.some(({month, hours}) => month === 2 && hours > 28 * 24);

  function months({summary}, {overheads}) {
    const axis = new Axis({
      unit: "1",
      range: [0.5, 12.5],
      format: month => MONTHS[month - 1],
      ticks: (from, to, most) =>
        MONTHS.map((name, i) => ({value: i + 1, label: most < 7 ? name[0] : name})).filter(
          ({value}) => value >= from && value <= to,
        ),
    });
    const [x, pue] = ["month", "pue"].map(key => summary.months.map(month => month[key]));
    const series = overheads.map(({name, months_J}) => ({label: name, style: "bars", x, y: months_J}));
    return (
      x.length > 1 &&
      Charts.grid([
        Charts.lines({title: "Energy beyond the IT load", unit: "J", axis, stacked: true, floor: 0, series}),
        Charts.lines({title: "PUE", unit: "1", axis, floor: 1, series: [{x, y: pue, style: "joined"}]}),
      ])
    );
  }

  function hourly(year) {
    const axis = calendar(year.summary.weather.start, [0, year.summary.simulated_s], isLeap(year));
    const isSteady = ({y = []}) => y.every(value => Math.abs(value - y[0]) <= 1e-3 * Math.abs(y[0]));
    const thin = series => series.map(line => ({...line, style: isSteady(line) ? "line" : "fine"}));
    const limitOf = loop => RunCharts.loopLimits(loop).map(limit => ({...limit, label: `${loop.name} limit`}));
    return [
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
    ];
  }

  /* Days by hours, when every hour of at least two weeks was tried. Negated, so that the least wins a pixel. */
  function marginMap(starts, axis, {key, unit, title}) {
    if (
      starts.length < 14 * 24 ||
      starts.some((start, i) => Math.abs(start.time_s - starts[0].time_s - i * HOUR_S) > 60)
    ) {
      return false;
    }
    const firstHour = Number(starts[0].start.slice(-5, -3));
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
        startAt(day, hour).start ? [axis.format(startAt(day, hour).time_s), show(unit, startAt(day, hour)[key])] : [],
    });
  }

  function rides(year, measure) {
    const {key, unit, title} = measure;
    const COLUMNS = {start: "start_date", verdict: "start_verdict", dry_bulb_C: "start_dry_bulb", [key]: key};
    const valuesAt = i => Object.fromEntries(Object.entries(COLUMNS).map(([name, of]) => [name, year.values(of)[i]]));
    const starts = year.values("start").map((time_s, i) => ({time_s, ...valuesAt(i)}));
    starts.sort((a, b) => a.time_s - b.time_s);
    if (starts.length < 2 || !starts.some(start => Number.isFinite(start[key]))) {
      return false;
    }
    const [coldest, hottest] = Charts.extent(starts.map(start => start.dry_bulb_C));
    const since_s = starts[0].time_s;
    const values = starts.map(start => start[key]).filter(Number.isFinite);
    /* A mild hour's time to spare can be so long as to flatten the hard ones. */
    const most =
      unit === "s" ? 600 * Math.ceil(Math.max((5 * Math.abs(Charts.extent(values)[0])) / 600, 1)) : Infinity;
    const dated = starts.map(start => ({...start, time_s: start.time_s - since_s, [key]: Math.min(start[key], most)}));
    const dates = calendar(starts[0].start, [0, Math.max(dated[dated.length - 1].time_s, HOUR_S)], isLeap(year));
    const points = across => Charts.byVerdict(dated, start => [start[across], start[key], start.verdict]);
    return [
      Dom.note(
        unit === "s" && values.length < starts.length && "A start that would never reach the limit is left blank. ",
        values.some(value => value > most) && `Times over ${show("s", most)} are drawn at that.`,
      ),
      Charts.grid([
        marginMap(dated, dates, measure),
        Charts.lines({title: `${title}, by date`, unit, axis: dates, floor: 0, series: points("time_s")}),
        Charts.lines({
          title: `${title}, by outdoor air`,
          unit,
          floor: 0,
          series: points("dry_bulb_C"),
          axis: new Axis({unit: "degC", label: "dry-bulb", range: [coldest - 1, hottest + 1]}),
        }),
      ]),
    ];
  }

  const drawings = year => ({Months: of => months(year, of), Hours: () => hourly(year), Starts: of => rides(year, of)});

  return {drawings};
})();
