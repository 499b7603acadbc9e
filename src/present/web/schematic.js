/* The plant as a drawing: a circuit for each loop, with what cools it on the left and what heats it on the right.

     const schematic = new Schematic(plant, {animated: true});    // `plant` is from hs_plant_json
     parent.append(schematic.element);
     schematic.show((signal, index) => value);

   `index` is a place in plant.loops, plant.boards or the tanks, or in plant.pods for a pod_ signal, where the value is
   that of the worst pod of the kind. "loop_tank_temperature"
   gives a list of layers from the top. NaN or undefined shows as a dash. */
/* global Boards, Colours, Dom, Units */
/* exported Schematic */
"use strict";

const Schematic = (() => {
  const {el, svg} = Dom;
  const [WIDTH, HEIGHT, RETURN_Y, SUPPLY_Y] = [520, 186, 40, 128];
  const MIDDLE_Y = (RETURN_Y + SUPPLY_Y) / 2;
  const clip = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
  const redundancy = ({duty, standby}) => (standby > 0 ? `${duty} + ${standby}` : `${duty}`);

  /* A result of the first release has only these flags and counts in place of `stages`. */
  const stagesOf = loop =>
    loop.stages ||
    [
      loop.export && {label: "Heat export", sink: "taker"},
      loop.economiser && {label: "Economiser", sink: "plant"},
      loop.dry_coolers > 0 && {label: "Dry coolers", sink: "dry_bulb"},
      loop.towers > 0 && {label: "Towers", sink: "wet_bulb"},
    ]
      .filter(Boolean)
      .map(stage => ({...stage, role: "rejection"}));

  /* An older result has one tank to a loop, with no signals of its own. */
  const tanksOf = (loop, placement) =>
    loop.tank && loop.tank.index === undefined
      ? [loop.tank].filter(tank => tank.placement === placement)
      : stagesOf(loop).flatMap(stage => (stage.placement === placement ? stage.tanks : []));

  const [MOST_TANKS_DRAWN, IN_LINE_WIDTH] = [6, 112];
  const vesselWidth = tanks => (tanks.length > 1 ? 15 : 44);
  const groupWidth = tanks => Math.min(tanks.length, MOST_TANKS_DRAWN) * (vesselWidth(tanks) + 3) - 3;

  function volumes(tanks) {
    const [first, total_m3] = [tanks[0].volume_m3, tanks.reduce((sum, tank) => sum + tank.volume_m3, 0)];
    return tanks.length > 1 && tanks.every(tank => tank.volume_m3 === first)
      ? `${tanks.length} × ${Units.show("m3", first)}`
      : Units.show("m3", total_m3) + (tanks.length > 1 ? ` in ${tanks.length}` : "");
  }

  return class {
    constructor(plant, {animated = false} = {}) {
      this.plant = plant;
      this.updates = [];
      const alone = plant.pods.filter(pod => pod.loop === null);
      const boards = plant.boards?.length > 0 && Boards.draw(plant.boards);
      this.element = el(
        "div",
        {class: animated && "animated"},
        plant.loops.map((loop, index) => this.loop(loop, index)),
        alone.map(pod => this.podAlone(pod)),
        boards && this.live(boards.element, (_, read) => boards.show(read)),
      );
    }

    show(read) {
      this.updates.forEach(update => update(read));
    }

    /* ---- Parts. One that changes takes a function of `read`. ---- */

    /* The parts made after this are blue at this supply, and red at its return. */
    paintFor(supply_C, rise_K) {
      this.colour = value_C =>
        Number.isFinite(value_C) ? Colours.water((value_C - supply_C) / (rise_K + 2)) : Colours.absent;
    }

    live(node, update) {
      this.updates.push(read => update(node, read));
      return node;
    }

    text(x, y, kind, content) {
      const node = svg("text", {x, y, class: kind});
      return typeof content === "function"
        ? this.live(node, (_, read) => {
            node.textContent = content(read);
          })
        : Object.assign(node, {textContent: content});
    }

    temperature(x, y, value_C, limit_C) {
      return this.live(svg("text", {x, y, class: "reading"}), (node, read) => {
        const over = Number.isFinite(limit_C) && value_C(read) > limit_C;
        node.textContent = (over ? "▲ " : "") + Units.show("degC", value_C(read));
        node.classList.toggle("alarm", over);
      });
    }

    machine(node, running) {
      node.classList.add("machine");
      return this.live(node, (_, read) => node.classList.toggle("running", running(read)));
    }

    /* `path` runs the way that the water does. */
    pipe(path, value_C, flow) {
      const {colour} = this;
      return [
        this.live(svg("path", {d: path, class: "pipe"}), (node, read) => {
          node.style.stroke = colour(value_C(read));
        }),
        this.live(svg("path", {d: path, class: "stream"}), (node, read) =>
          node.classList.toggle("running", flow(read) > 1e-6),
        ),
      ];
    }

    /* Equipment between the two pipes, with its name and then lines of [kind, content]. */
    unit(x, width, name, ...lines) {
      return [
        svg("rect", {x, y: RETURN_Y - 16, width, height: SUPPLY_Y - RETURN_Y + 32, rx: 7, class: "unit"}),
        this.text(x + width / 2, RETURN_Y + 6, "name", name),
        lines.map(([kind, content], i) => this.text(x + width / 2, RETURN_Y + 24 + 17 * i, kind, content)),
      ];
    }

    pump(x, pumps, flow, where = "") {
      return [
        svg("circle", {cx: x, cy: SUPPLY_Y, r: 13, class: "unit"}),
        this.machine(svg("path", {d: `M${x - 5} ${SUPPLY_Y - 8}l14 8l-14 8z`}), read => flow(read) > 1e-6),
        this.text(
          x,
          SUPPLY_Y + 28,
          "detail",
          `${redundancy(pumps)} ${pumps.duty + pumps.standby > 1 ? "pumps" : "pump"}${where}`,
        ),
        this.text(x, SUPPLY_Y + 43, "", read => Units.show("m3/s", flow(read))),
      ];
    }

    chillers({chillers, chiller_capacity_W}, signal) {
      const [drawn, perRow] = [Math.min(chillers, 16), Math.min(chillers, 8)];
      const lamps = Array.from({length: drawn}, (_, i) =>
        this.machine(
          svg("rect", {x: 57 - 6 * perRow + 12 * (i % 8), y: 112 + 12 * Math.floor(i / 8), width: 9, height: 9, rx: 2}),
          read => (signal("loop_chillers_running")(read) * drawn) / chillers > i,
        ),
      );
      return [
        this.unit(
          1,
          110,
          "Chillers",
          ["detail", `${Units.show("W", chiller_capacity_W)} in all`],
          ["", read => Units.show("W", signal("loop_chiller_cooling")(read))],
          ["detail", read => `${Units.number(signal("loop_chillers_running")(read))} of ${chillers} running`],
        ),
        lamps,
      ];
    }

    /* Everything that takes heat without a compressor, in the order that the return passes it. */
    freeCooling(x, loop, signal) {
      const rejectionOf = each => stagesOf(each).filter(stage => stage.role === "rejection");
      const plant = this.plant.loops[loop.plant];
      const labels = new Set(rejectionOf(loop).map(stage => stage.label));
      const names = [...labels, ...(plant ? [`Plant ${plant.name}`] : [])];
      const heat_W = read => signal("loop_free_cooling")(read) + (signal("loop_exported_heat")(read) || 0);
      const sinks = [loop, plant].filter(Boolean).flatMap(each => rejectionOf(each).map(stage => stage.sink));
      const isWet = sinks.includes("wet_bulb");
      const [air, airSignal] = isWet ? ["wet-bulb", "wet_bulb"] : ["air", "dry_bulb"];
      const bottom = RETURN_Y + 6 + 15 * (names.length - 1);
      return (
        names.length > 0 && [
          svg("rect", {x, y: RETURN_Y - 16, width: 110, height: 49 + 15 * names.length, rx: 7, class: "unit"}),
          names.map((name, i) => this.text(x + 55, RETURN_Y + 6 + 15 * i, "name", clip(name, 15))),
          (isWet || sinks.includes("dry_bulb")) &&
            this.text(x + 55, bottom + 17, "detail", read => `${air} ${Units.show("degC", read(airSignal, 0))}`),
          this.text(x + 55, bottom + 33, "", read => Units.show("W", heat_W(read))),
        ]
      );
    }

    /* One tank alone on its loop shows its layers. Others show their top and bottom, parted at their mean. */
    vessel([x, top, width, height], loop, tank, signal) {
      const BANDS = 20;
      const alone =
        !loop.stages || loop.stages.flatMap(stage => stage.tanks || [tank]).every(one => one.index === tank.index);
      const temperature_C = (read, depth) => {
        if (alone) {
          const layers = signal("loop_tank_temperature")(read) || [];
          return layers[Math.floor(depth * layers.length)];
        }
        const [top_C, bottom_C] = ["top", "outlet"].map(end => read(`tank_${end}_temperature`, tank.index));
        const return_C = loop.supply_C + loop.delta_t_K;
        const mean_C = return_C - read("tank_charge", tank.index) * (return_C - tank.charge_C);
        return depth * (top_C - bottom_C) < mean_C - bottom_C ? top_C : bottom_C;
      };
      const step = height / BANDS;
      const {colour} = this;
      const band = i =>
        this.live(
          svg("rect", {x, y: top + i * step, width, height: step, "shape-rendering": "crispEdges"}),
          (node, read) => {
            node.style.fill = colour(temperature_C(read, (i + 0.5) / BANDS));
          },
        );
      return [
        Array.from({length: BANDS}, (_, i) => band(i)),
        svg("rect", {x, y: top, width, height, rx: 2, fill: "none", class: "vessel"}),
      ];
    }

    /* Side by side from `x`, with the words for them as lines of [kind, content]. */
    tanks(x, top, height, loop, tanks, signal) {
      const width = vesselWidth(tanks);
      const {placement} = tanks[0];
      const noun = tanks.every(tank => tank.mixed) ? "Buffer" : "Tank";
      const charge = read =>
        tanks[0].index === undefined
          ? signal("loop_tank_charge")(read)
          : tanks.reduce((sum, tank) => sum + tank.volume_m3 * read("tank_charge", tank.index), 0) /
            tanks.reduce((sum, tank) => sum + tank.volume_m3, 0);
      return {
        vessels: tanks
          .slice(0, MOST_TANKS_DRAWN)
          .map((tank, i) => this.vessel([x + i * (width + 3), top, width, height], loop, tank, signal)),
        lines: [
          ["name", placement === "chiller" ? "With chillers" : noun + (tanks.length > 1 ? "s" : "")],
          ["detail", volumes(tanks)],
          placement !== "return" && ["", read => `${Units.show("%", charge(read), 2)} charged`],
        ].filter(Boolean),
      };
    }

    /* On a pipe at `y`, with the words below. */
    tanksInLine(x, y, loop, tanks, signal) {
      const middle = x + IN_LINE_WIDTH / 2;
      const {vessels, lines} = this.tanks(middle - groupWidth(tanks) / 2, y - 22, 36, loop, tanks, signal);
      return [vessels, lines.map(([kind, content], i) => this.text(middle, y + 27 + 13 * i, kind, content))];
    }

    /* Between return and supply, with the words beside. */
    tanksAcross(x, loop, tanks, signal) {
      const [top, height, width] = [MIDDLE_Y - 26, 52, groupWidth(tanks)];
      const {vessels, lines} = this.tanks(x, top, height, loop, tanks, signal);
      const own = (name, {index}) => (index === undefined ? signal(`loop_${name}`) : read => read(name, index));
      const branch = (tank, i) => {
        const middle = x + i * (vesselWidth(tanks) + 3) + vesselWidth(tanks) / 2;
        const flow = own("tank_flow", tank);
        return [
          this.pipe(`M${middle} ${RETURN_Y}V${top}`, signal("loop_return_temperature"), flow),
          this.pipe(`M${middle} ${top + height}V${SUPPLY_Y}`, own("tank_outlet_temperature", tank), flow),
        ];
      };
      return [
        tanks.slice(0, MOST_TANKS_DRAWN).map(branch),
        vessels,
        lines.map(([kind, content], i) =>
          Object.assign(this.text(x + width + 8, MIDDLE_Y - 12 + 16 * i, kind, content), {style: "text-anchor: start"}),
        ),
      ];
    }

    /* The return runs leftwards to the chillers, and the supply back. Gives the parts and the width that they take. */
    stages(loop, signal) {
      const [buffers, ofChillers, across, series] = ["return", "chiller", "parallel", "series"].map(placement =>
        tanksOf(loop, placement),
      );
      const parts = [loop.chillers > 0 && this.chillers(loop, signal)];
      const place = (x, width, part) => (part ? parts.push(part) && x + width : x);
      const inLine = (x, y, tanks) =>
        place(x, IN_LINE_WIDTH, tanks.length > 0 && this.tanksInLine(x, y, loop, tanks, signal));
      let x = inLine(120, SUPPLY_Y, ofChillers);
      x = place(x, groupWidth(across) + 104, across.length > 0 && this.tanksAcross(x + 4, loop, across, signal));
      const cooledFrom = place(x, 120, this.freeCooling(x + 4, loop, signal));
      const returnEnds = inLine(cooledFrom, RETURN_Y, buffers);
      const supplyEnds = inLine(cooledFrom, SUPPLY_Y, series);
      return {parts, width: Math.max(WIDTH, returnEnds + 85, supplyEnds + 165)};
    }

    /* ---- Loads. Each is drawn in a row of its own, to the right of the loop's headers. ---- */

    pod(pod) {
      const signal = name => read => read(name, this.plant.pods.indexOf(pod));
      const [supply, back, flow] = ["pod_supply_temperature", "pod_return_temperature", "pod_flow"].map(signal);
      const ofMany = text => (pod.count > 1 ? text : "");
      return [
        this.pipe(`M150 ${SUPPLY_Y}H400`, supply, flow),
        this.pipe(`M400 ${RETURN_Y}H150`, back, flow),
        this.unit(
          50,
          110,
          pod.cdus > 1 ? `${pod.cdus} CDUs` : "CDU",
          ["detail", pod.to_air ? "liquid to air" : ofMany("in each pod")],
          ["", read => Units.show("W", signal("pod_cdu_heat")(read))],
          ["detail", read => (pod.to_air ? "" : `valve ${Units.show("%", signal("pod_valve_opening")(read), 2)}`)],
        ),
        this.pump(220, pod.pumps, flow, pod.cdus > 1 ? " in each CDU" : ""),
        this.temperature(320, RETURN_Y - 11, back, pod.return_limit_C),
        this.temperature(320, SUPPLY_Y - 11, supply, pod.supply_limit_C),
        this.text(272, MIDDLE_Y - 4, "name", clip(pod.name, 26)),
        this.text(272, MIDDLE_Y + 12, "detail", `${Units.count(pod.count, "pod")}, ${pod.coolant}`),
        pod.distance_m > 0 && this.text(105, SUPPLY_Y + 31, "detail", `${Units.show("m", pod.distance_m)} away`),
        this.unit(
          385,
          134,
          Units.count(pod.racks, "rack"),
          ["detail", Units.count(pod.gpus, "GPU") + ofMany(" a pod")],
          ["", read => Units.show("W", signal("pod_it_power")(read))],
        ),
        this.text(452, SUPPLY_Y - 14, "detail", "hottest die"),
        this.temperature(452, SUPPLY_Y + 3, signal("pod_gpu_temperature_max"), pod.throttle_C - 0.05),
      ];
    }

    /* Whatever a loop cools that is not a pod. */
    otherLoads(loop, index) {
      const {pods, room, loops} = this.plant;
      const air_W = pods.reduce((sum, pod) => sum + (pod.air_loop === index ? pod.count * pod.air_W : 0), 0);
      const lines = [
        air_W > 0 && `Air from the racks: ${Units.show("W", air_W)}`,
        loop.load_W > 0 && `IT load: ${Units.show("W", loop.load_W)}`,
        loop.other_load_W > 0 && `Other load: ${Units.show("W", loop.other_load_W)}`,
        ...loops
          .filter(user => user.plant === index)
          .map(user => clip(`Loop ${user.name}`, 30))
          .slice(0, 3),
      ]
        .filter(Boolean)
        .map(line => ["detail", line]);
      if (room.simulated && room.loop === index) {
        lines.push(["reading", read => `Room ${Units.show("degC", read("room_temperature", 0))}`]);
      }
      return lines.length > 0 && this.unit(50, 220, loop.is_plant ? "Loops served" : "Loads at design", ...lines);
    }

    /* ---- Rows ---- */

    /* Each drawing is [width, rows, ...parts]. Side by side they keep one scale, so that their pipes meet. */
    row(name, detail, ...drawings) {
      const element = el(
        "div",
        {class: "circuit"},
        el("h3", {}, name, el("span", {}, detail)),
        drawings.map(([width, rows, ...parts]) =>
          svg(
            "svg",
            {viewBox: `0 0 ${width} ${rows * HEIGHT}`, style: `--width: ${width}px`, role: "img", "aria-label": name},
            parts,
          ),
        ),
      );
      element.style.setProperty("--first", `${drawings[0][0] / WIDTH}fr`);
      return element;
    }

    loop(loop, index) {
      this.paintFor(loop.supply_C, loop.delta_t_K);
      const signal = name => read => read(name, index);
      const [supply, back, flow] = ["loop_supply_temperature", "loop_return_temperature", "loop_flow"].map(signal);
      const loads = [
        ...this.plant.pods.filter(pod => pod.loop === index).map(pod => this.pod(pod)),
        this.otherLoads(loop, index),
      ].filter(Boolean);
      const {parts, width} = this.stages(loop, signal);
      const cooling = [
        this.pipe(`M${width + 1} ${RETURN_Y}H56V${MIDDLE_Y}`, back, flow),
        this.pipe(`M56 ${MIDDLE_Y}V${SUPPLY_Y}H${width + 1}`, supply, flow),
        parts,
        this.pump(width - 120, loop.pumps, flow),
        this.temperature(width - 42, RETURN_Y - 11, back),
        this.text(width - 42, RETURN_Y + 19, "detail", "← return"),
        this.temperature(width - 42, SUPPLY_Y - 11, supply, loop.limit_C),
        this.text(width - 42, SUPPLY_Y + 19, "detail", "supply →"),
      ];
      const headers = [
        loads.map((_, i) => this.pipe(`M60 ${RETURN_Y + i * HEIGHT}H32V${RETURN_Y}H0`, back, flow)),
        loads.map((_, i) => svg("path", {d: `M22 ${SUPPLY_Y + i * HEIGHT}H48`, class: "gap"})),
        loads.map((_, i) => this.pipe(`M0 ${SUPPLY_Y}H12V${SUPPLY_Y + i * HEIGHT}H60`, supply, flow)),
      ];
      const limit = Number.isFinite(loop.limit_C) ? `, limit ${Units.show("degC", loop.limit_C)}` : "";
      return this.row(
        `${loop.is_plant ? "Plant" : "Loop"} ${loop.name}`,
        `${loop.coolant}, set point ${Units.show("degC", loop.supply_C)}${limit}`,
        [width, 1, cooling],
        [
          WIDTH,
          Math.max(1, loads.length),
          headers,
          loads.map((load, i) => svg("g", {transform: `translate(0 ${i * HEIGHT})`}, load)),
        ],
      );
    }

    podAlone(pod) {
      this.paintFor(pod.supply_C, 10);
      const water = !pod.to_air && [
        this.pipe(
          `M0 ${SUPPLY_Y}H60`,
          () => pod.facility_supply_C,
          () => 1,
        ),
        this.pipe(
          `M60 ${RETURN_Y}H0`,
          () => NaN,
          () => 1,
        ),
      ];
      const source = pod.to_air
        ? "cooled by the room's air"
        : `facility water at ${Units.show("degC", pod.facility_supply_C)}`;
      return this.row(`Pod ${pod.name}`, source, [WIDTH, 1, water, this.pod(pod)]);
    }
  };
})();
