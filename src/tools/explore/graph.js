// The control-flow graph. Blocks stand in one column in their order, as they do in the code; a jump
// ahead runs down the left side, and a jump back up the right.

const LINE = 15;
const CHARACTER = 6.65;
const LONGEST_LINE = 66;
const LANE = 12;

/** Breaks a long line at spaces. @returns {string[]} */
function wrapped(/** @type {string} */ line) {
  const parts = line.match(new RegExp(`\\S.{0,${LONGEST_LINE - 3}}(?=\\s|$)|\\S{1,${LONGEST_LINE - 2}}`, "g")) ?? [];
  return parts.map((part, at) => (at ? `  ${part}` : part));
}

/** Gives each edge the innermost lane that is free over its blocks, and returns how many there are. */
function assignLanes(/** @type {{from: number, to: number, lane?: number}[]} */ edges) {
  const lanes = [];
  for (const edge of edges.sort((a, b) => Math.abs(a.to - a.from) - Math.abs(b.to - b.from))) {
    const [low, high] = [Math.min(edge.from, edge.to), Math.max(edge.from, edge.to)];
    const isFree = (taken) => taken.every((other) => other.to === edge.to || other.high < low || high < other.low);
    edge.lane = lanes.findIndex(isFree);
    if (edge.lane < 0) edge.lane = lanes.push([]) - 1;
    lanes[edge.lane].push({ low, high, to: edge.to });
  }
  return lanes.length;
}

/** Marks the edges that close a loop: those to a block that a search from the entry is still inside. */
function markLoops(/** @type {{from: number, to: number, closesLoop?: boolean}[]} */ edges, /** @type {number} */ count) {
  const unfollowed = Array.from({ length: count }, () => []);
  for (const edge of edges.toReversed()) unfollowed[edge.from].push(edge);
  const [path, isOpen] = [[0], [true]];
  while (path.length) {
    const edge = unfollowed[path.at(-1)].pop();
    if (!edge) isOpen[path.pop()] = false;
    else if (edge.to in isOpen) edge.closesLoop = isOpen[edge.to];
    else (path.push(edge.to), (isOpen[edge.to] = true));
  }
}

/** @returns {{figure: SVGElement, pieces: SVGElement[]}} */
function drawGraph(/** @type {{label: string, lines: string[], notes: string[], successors: string[], spans: number[]}[]} */ blocks) {
  const numbers = new Map(blocks.map((block, at) => [block.label, at]));
  const edges = blocks.flatMap((block, from) => block.successors.map((label) => ({ from, to: numbers.get(label) })));
  markLoops(edges, blocks.length);
  const [ahead, back] = [edges.filter((edge) => edge.to > edge.from + 1), edges.filter((edge) => edge.to <= edge.from)];
  const [left, right] = [ahead, back].map((side) => LANE * (assignLanes(side) + 1));
  const [width, pieces, boxes] = [LONGEST_LINE * CHARACTER + 20, [], []];
  let top = 2;
  const drawn = blocks.map((block, at) => {
    const isHead = edges.some((edge) => edge.closesLoop && edge.to === at);
    const texts = [make("text", { class: "title" }, block.label + (isHead ? "  loop head" : ""))];
    for (const part of block.notes.flatMap(wrapped)) texts.push(make("text", { class: "note" }, part));
    block.lines.forEach((line, index) => {
      const mark = { from: block.spans[2 * index], to: block.spans[2 * index + 1] };
      const parts = wrapped(line).map((part) => Object.assign(make("text", {}, part), { mark }));
      texts.push(...parts);
      pieces.push(...parts);
    });
    texts.forEach((text, index) => (text.setAttribute("x", left + 10), text.setAttribute("y", top + LINE * (index + 1))));
    const height = LINE * texts.length + 8;
    boxes.push({ top, bottom: top + height });
    top += height + 22;
    return make("g", {}, make("rect", { class: isHead ? "box loop" : "box", x: left, y: boxes[at].top, width, height, rx: 7 }), texts);
  });
  const arrows = edges.map(({ from, to, lane, closesLoop }) => {
    const [start, end, isBack] = [boxes[from].bottom, boxes[to].top, to <= from];
    const side = isBack ? left + width : left;
    const path = lane === undefined
      ? `M${left + width / 2},${start} V${end}`
      : `M${side},${start - 10} H${side + (isBack ? LANE : -LANE) * (lane + 1)} V${end + 11} H${side}`;
    return make("path", { class: closesLoop ? "edge back" : "edge", d: path, "marker-end": "url(#arrow)" });
  });
  const tip = make("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" },
    make("path", { class: "quiet", d: "M0,0 L8,4 L0,8 z" }));
  const label = `A graph of ${counted(blocks.length, "block")} and ${counted(edges.length, "edge")}`;
  return { figure: make("svg", { width: left + width + right, height: top, viewBox: `0 0 ${left + width + right} ${top}`, role: "img", "aria-label": label }, tip, drawn, arrows), pieces };
}
