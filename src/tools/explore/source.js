// The source pane: one file at a time, with its errors in place.

const fileAt = (/** @type {number} */ offset) => data.files.findLast(({ start }) => start <= offset) ?? data.files[0];
const spanOf = (/** @type {number[]} */ [from, to]) => ({ from, to });

function errorBox(/** @type {{title: string, lines: string[]}} */ { title, lines }) {
  return make("span", { class: "error" }, make("strong", {}, title), lines.map((line) => make("span", {}, line)));
}

function showFile(/** @type {{path: string, start: number, text: string}} */ file) {
  if (file === shown.file) return;
  const indexes = indexesOfBytes(file.text);
  const index = (offset) => indexes[offset - file.start];
  const own = [...allSpans.values()].filter((span) => span.from >= file.start && span.to - file.start < indexes.length);
  shown.forms = own.sort((a, b) => a.from - b.from || b.to - a.to);
  const lines = rows(file.text, own.map((span) => ({ ...span, start: index(span.from), end: index(span.to) })));
  [shown.file, shown.source] = [file, lines.flatMap(({ pieces }) => pieces)];
  const under = lines.map(() => []);
  for (const error of data.errors.filter(({ span }) => span && fileAt(span[0]) === file)) {
    const line = file.text.slice(0, index(error.span[0])).split("\n").length - 1;
    under[Math.min(line, lines.length - 1)].push(errorBox(error));
    for (const piece of lines[line]?.pieces ?? []) if (within(piece.mark, spanOf(error.span))) piece.classList.add("wrong");
  }
  byId("path").textContent = file.path;
  byId("source").replaceChildren(make("span", {}, data.errors.filter(({ span }) => !span).map(errorBox),
    lines.flatMap(({ row }, at) => [row, ...under[at]])));
}

function showSource() {
  const [from] = currentFunction().span;
  showFile(fileAt(from));
  reveal(byId("source"), shown.source.find((piece) => piece.mark?.from === from), true);
}

/** The functions that the calls within a span reach, whose code may have been inlined there. */
function calleesOf(/** @type {{from: number, to: number} | null} */ span) {
  const [reached, own] = [new Map(span ? [[-1, span]] : []), currentFunction().span[0]];
  for (const outer of reached.values()) {
    for (const [from, to, start, end] of data.calls) {
      if (start !== own && !reached.has(start) && within({ from, to }, outer)) reached.set(start, { from: start, to: end });
    }
  }
  return [...reached.values()].slice(1);
}
