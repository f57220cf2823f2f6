// Register pressure above the live ranges that cause it, along the code that the allocator was given.

/** @returns {SVGElement} */
function drawRegisters(
  /** @type {{blocks: [string, number][], values: {name: string, stretches: number[][], float: boolean}[], pressure: number[], floatPressure: number[], traffic: {kind: string, point: number, text: string}[]}} */ chart,
  /** @type {number} */ room,
) {
  const [left, top, plot, row] = [52, 62, 90, 13];
  const step = (room - left - 40) / chart.pressure.length;
  const x = (point) => left + point * step;
  const [integers, floats] = [chart.pressure, chart.floatPressure].map((counts) => counts.reduce((a, b) => Math.max(a, b), 0));
  const peak = Math.max(integers, floats);
  const y = (count) => top + plot - (plot * count) / Math.max(peak, 1);
  const [first, width] = [top + plot + 34, x(chart.pressure.length) + 10];
  const height = first + row * chart.values.length + 6;
  const count = (kind) => chart.traffic.filter((event) => event.kind === kind).length;
  const summary = floats ? `Most live: ${counted(integers, "integer")} and ${counted(floats, "float")}` : `Most live at once: ${counted(peak, "value")}`;
  let labelled = -Infinity;
  const rules = chart.blocks.map(([label, point]) => {
    const hasRoom = x(point) - labelled > 26;
    labelled = hasRoom ? x(point) : labelled;
    return make("g", {}, make("line", { class: "rule", x1: x(point), x2: x(point), y1: top - 14, y2: height }),
      hasRoom ? make("text", { class: "quiet", x: x(point) + 3, y: top - 5 }, label) : []);
  });
  const outline = (counts) => `M${left},${y(0)} ${counts.map((live, point) => `V${y(live)} H${x(point + 1)}`).join(" ")} V${y(0)} z`;
  const events = chart.traffic.map(({ kind, point, text }) => {
    const shape = kind === "spill" ? `M${x(point) - 4},${top + plot + 5} h8 l-4,8 z` : `M${x(point) - 4},${top + plot + 24} h8 l-4,-8 z`;
    return make("path", { class: kind, d: shape }, make("title", {}, text));
  });
  const ranges = chart.values.toSorted((a, b) => a.stretches[0][0] - b.stretches[0][0]).map(({ name, stretches, float }, at) => make("g", {}, make("title", {}, name),
    make("text", { class: "quiet", x: 0, y: first + row * at + 8 }, name),
    stretches.map(([start, end]) => make("rect", { class: float ? "range float" : "range", x: x(start), y: first + row * at, width: (end - start) * step, height: 8, rx: 2 }))));
  return make("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": summary },
    make("text", { x: 0, y: 12 }, summary),
    make("text", { class: "spill", x: 0, y: 30 }, `▼ ${counted(count("spill"), "spill")}`),
    make("text", { class: "reload", x: 100, y: 30 }, `▲ ${counted(count("reload"), "reload")}`),
    rules, make("path", { class: "pressure", d: outline(chart.pressure) }),
    floats ? make("path", { class: "pressure float", d: outline(chart.floatPressure) }) : [],
    [0, peak].map((live) => make("text", { class: "quiet", x: left - 8, y: y(live) + 4, "text-anchor": "end" }, `${live}`)),
    events, ranges);
}
