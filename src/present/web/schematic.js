/* The plant as a drawing: a circuit for each loop, with what cools it on the left and what heats it on the right.

     const schematic = new Schematic(plant, {animated: true});    // `plant` is from hs_plant_json
     parent.append(schematic.element);
     schematic.show((signal, index) => value);

   `index` is a place in plant.loops, or in plant.pods for a pod_ signal, where the value is that of the worst pod of
   the kind. "loop_tank_temperature" gives a list of layers from the top. NaN or undefined shows as a dash. */
/* global Colours, Dom, Units */
/* exported Schematic */
"use strict";

const Schematic = (() => {
  const {el, svg} = Dom;
  const [WIDTH, HEIGHT, RETURN_Y, SUPPLY_Y] = [520, 182, 40, 128];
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

  return class {
    constructor(plant, {animated = false} = {}) {
      this.plant = plant;
      this.updates = [];
      const alone = plant.pods.filter(pod => pod.loop === null);
      this.element = el(
        "div",
        {class: animated && "animated"},
        plant.loops.map((loop, index) => this.loop(loop, index)),
        alone.map(pod => this.podAlone(pod)),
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

    /* Everything that takes heat without a compressor, on the return ahead of the chillers. */
    freeCooling(loop, signal) {
      const rejectionOf = each => stagesOf(each).filter(stage => stage.role === "rejection");
      const plant = this.plant.loops[loop.plant];
      const names = [...rejectionOf(loop).map(stage => stage.label), ...(plant ? [`Plant ${plant.name}`] : [])];
      const heat_W = read => signal("loop_free_cooling")(read) + (signal("loop_exported_heat")(read) || 0);
      const sinks = [loop, plant].filter(Boolean).flatMap(each => rejectionOf(each).map(stage => stage.sink));
      const isWet = sinks.includes("wet_bulb");
      const [air, airSignal] = isWet ? ["wet-bulb", "wet_bulb"] : ["air", "dry_bulb"];
      const bottom = RETURN_Y + 6 + 15 * (names.length - 1);
      return (
        names.length > 0 && [
          svg("rect", {x: 130, y: RETURN_Y - 16, width: 110, height: 49 + 15 * names.length, rx: 7, class: "unit"}),
          names.map((name, i) => this.text(185, RETURN_Y + 6 + 15 * i, "name", clip(name, 15))),
          (isWet || sinks.includes("dry_bulb")) &&
            this.text(185, bottom + 17, "detail", read => `${air} ${Units.show("degC", read(airSignal, 0))}`),
          this.text(185, bottom + 33, "", read => Units.show("W", heat_W(read))),
        ]
      );
    }

    tank({volume_m3, placement}, signal) {
      const [x, width, height, bands] = [266, 44, 60, 20];
      const top = (placement === "series" ? SUPPLY_Y - 14 : MIDDLE_Y) - height / 2;
      const layers = read => signal("loop_tank_temperature")(read) || [];
      const {colour} = this;
      const band = i =>
        this.live(
          svg("rect", {
            x,
            y: top + (i * height) / bands,
            width,
            height: height / bands,
            "shape-rendering": "crispEdges",
          }),
          (node, read) => {
            node.style.fill = colour(layers(read)[Math.floor(((i + 0.5) / bands) * layers(read).length)]);
          },
        );
      const label = (line, kind, content) =>
        Object.assign(this.text(x + width + 8, MIDDLE_Y - 14 + 16 * line, kind, content), {
          style: "text-anchor: start",
        });
      const flow = signal("loop_tank_flow");
      return [
        placement !== "series" && [
          this.pipe(`M${x + width / 2} ${RETURN_Y}V${top}`, signal("loop_return_temperature"), flow),
          this.pipe(`M${x + width / 2} ${top + height}V${SUPPLY_Y}`, signal("loop_tank_outlet_temperature"), flow),
        ],
        Array.from({length: bands}, (_, i) => band(i)),
        svg("rect", {x, y: top, width, height, rx: 2, fill: "none", class: "vessel"}),
        label(0, "name", "Tank"),
        label(1, "detail", Units.show("m3", volume_m3)),
        label(2, "", read => `${Units.show("%", signal("loop_tank_charge")(read), 2)} charged`),
      ];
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

    row(name, detail, ...drawings) {
      return el(
        "div",
        {class: "circuit"},
        el("h3", {}, name, el("span", {}, detail)),
        drawings.map(([rows, ...parts]) =>
          svg("svg", {viewBox: `0 0 ${WIDTH} ${rows * HEIGHT}`, role: "img", "aria-label": name}, parts),
        ),
      );
    }

    loop(loop, index) {
      this.paintFor(loop.supply_C, loop.delta_t_K);
      const signal = name => read => read(name, index);
      const [supply, back, flow] = ["loop_supply_temperature", "loop_return_temperature", "loop_flow"].map(signal);
      const loads = [
        ...this.plant.pods.filter(pod => pod.loop === index).map(pod => this.pod(pod)),
        this.otherLoads(loop, index),
      ].filter(Boolean);
      const cooling = [
        this.pipe(`M${WIDTH + 1} ${RETURN_Y}H56V${MIDDLE_Y}`, back, flow),
        this.pipe(`M56 ${MIDDLE_Y}V${SUPPLY_Y}H${WIDTH + 1}`, supply, flow),
        loop.tank && this.tank(loop.tank, signal),
        this.freeCooling(loop, signal),
        loop.chillers > 0 && this.chillers(loop, signal),
        this.pump(400, loop.pumps, flow),
        this.temperature(478, RETURN_Y - 11, back),
        this.text(478, RETURN_Y + 19, "detail", "← return"),
        this.temperature(478, SUPPLY_Y - 11, supply, loop.limit_C),
        this.text(478, SUPPLY_Y + 19, "detail", "supply →"),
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
        [1, cooling],
        [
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
      return this.row(`Pod ${pod.name}`, source, [1, water, this.pod(pod)]);
    }
  };
})();
