/* Quantities for people. A value is in SI, and its unit is spelt as in result files: "degC", "K", "W", "m3/s", "s",
   "1", or "%" for a fraction. The conversions are the program's own table. */
/* exported Units */
"use strict";

const Units = (() => {
  const NONE = "–";
  const SPACE = "\u00a0";
  let tables = {};
  let system = "si";

  const typeset = name => name.replace(/^([CF])\b/, "°$1").replace(/(m|ft)3/, "$1³");

  /* The unit that suits values of about this size: {name, convert(value)}. */
  function pick(unit, size) {
    if (unit === "%") {
      return {name: "%", convert: value => 100 * value};
    }
    if (!Array.isArray(tables[unit])) {
      return {name: unit || "", convert: value => value};
    }
    const magnitude = Math.abs(size) || (unit === "m" || unit === "m3" ? 1 : 0);
    const {name, times, per, zero} = tables[unit]
      .filter(each => each[system] && each.from <= magnitude)
      .reduce((best, each) => (each.from > best.from ? each : best));
    return {name: typeset(name), convert: value => (value * per) / times + zero};
  }

  /* Whole numbers are never rounded to fewer figures. */
  function number(value, figures = 3) {
    if (!Number.isFinite(value)) {
      return NONE;
    }
    const size = Math.abs(value);
    const text =
      size > 0 && size < 1e-4
        ? value.toExponential(1)
        : (value + 0).toLocaleString(
            "en-US",
            size >= 10 ** (figures - 1) ? {maximumFractionDigits: 0} : {maximumSignificantDigits: figures},
          );
    return text.replace(/-/g, "−");
  }

  function duration(seconds) {
    if (seconds < 0) {
      return `−${duration(-seconds)}`;
    }
    if (seconds < 120) {
      return `${number(seconds, seconds < 100 ? 3 : 4)}${SPACE}s`;
    }
    const [large, largeName, small, smallName] =
      seconds < 7200 ? [60, "min", 1, "s"] : seconds < 3 * 86400 ? [3600, "h", 60, "min"] : [86400, "d", 3600, "h"];
    const rounded = Math.round(seconds / small) * small;
    const rest = (rounded % large) / small;
    return [Math.floor(rounded / large), largeName, ...(rest > 0 ? [rest, smallName] : [])].join(SPACE);
  }

  /* "4.2 MW", "9 min 30 s", or a dash for null and NaN. */
  function show(unit, value, figures = 3) {
    if (!Number.isFinite(value)) {
      return NONE;
    }
    if (unit === "s") {
      return duration(value);
    }
    const {name, convert} = pick(unit, value);
    /* A difference that is small keeps its figures, so that a near miss does not read as −0.0 K. */
    const inTenths = unit === "degC" || (unit === "K" && !(Math.abs(value) >= 1e-4 && Math.abs(value) < 1));
    const tenths = (Math.round(10 * convert(value)) / 10 + 0).toFixed(1).replace("-", "−");
    const text = inTenths ? tenths : number(convert(value), unit === "K" ? 2 : figures);
    return name ? text + SPACE + name : text;
  }

  const count = (value, noun) => `${number(value)}${SPACE}${noun}${value === 1 ? "" : "s"}`;

  return {
    NONE,
    pick,
    number,
    show,
    count,
    learn: table => {
      tables = table;
    },
    use: name => {
      system = name;
    },
    system: () => system,
  };
})();
