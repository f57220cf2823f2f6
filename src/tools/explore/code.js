// Text with marks: a mark is a form of the text, and the span of source that it came from.

/** An element. Text only ever goes in as text. */
function make(/** @type {string} */ tag, /** @type {Object} */ attributes = {}, ...children) {
  const isSvg = ["svg", "g", "rect", "path", "text", "title", "marker", "line"].includes(tag);
  const element = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat()) element.append(child);
  return element;
}

/** The index in `text` of each of its UTF-8 offsets. @returns {number[]} */
function indexesOfBytes(/** @type {string} */ text) {
  const indexes = [];
  let index = 0;
  for (const character of text) {
    const code = character.codePointAt(0);
    for (let bytes = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4; bytes > 0; bytes--) indexes.push(index);
    index += character.length;
  }
  indexes.push(index);
  return indexes;
}

const TOKEN = /(;.*|#\|[^]*?\|#)|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+')|([^\s()[\]";]+)/g;

/** The coloured parts of a text. @returns {{start: number, end: number, kind: string}[]} */
function colours(/** @type {string} */ text) {
  return [...text.matchAll(TOKEN)].flatMap((match) => {
    const isHead = "([".includes(text[match.index - 1] ?? " ");
    const kind = match[1] ? "comment" : match[2] ? "string" : /^-?\d/.test(match[3]) ? "number" : isHead ? "head" : null;
    return kind ? [{ start: match.index, end: match.index + match[0].length, kind }] : [];
  });
}

/**
 * A row for each line, made of pieces. Each piece is tied to the innermost mark over it.
 * @returns {{row: HTMLElement, text: string, pieces: HTMLElement[]}[]}
 */
function rows(/** @type {string} */ text, /** @type {{start: number, end: number, from: number, to: number}[]} */ marks) {
  const [owners, kinds] = [new Array(text.length), new Array(text.length)];
  for (const mark of [...marks].sort((a, b) => b.end - b.start - (a.end - a.start))) owners.fill(mark, mark.start, mark.end);
  for (const { start, end, kind } of colours(text)) kinds.fill(kind, start, end);
  let start = 0;
  return text.replace(/\n$/, "").split("\n").map((line) => {
    const [end, indent, pieces] = [start + line.length, line.length - line.trimStart().length, []];
    for (let at = start + indent, next = at; at < end; at = next) {
      while (next < end && owners[next] === owners[at] && kinds[next] === kinds[at]) next++;
      pieces.push(Object.assign(make("span", { class: kinds[at] ?? false }, text.slice(at, next)), { mark: owners[at] }));
    }
    start = end + 1;
    return { row: make("span", { class: "row" }, line.slice(0, indent), pieces), text: line.trim(), pieces };
  });
}

function viewRows(/** @type {{text: string, marks: number[]}} */ view) {
  const [indexes, marks] = [indexesOfBytes(view.text), []];
  for (let at = 0; at < view.marks.length; at += 4) {
    const [start, end, from, to] = view.marks.slice(at, at + 4);
    marks.push({ start: indexes[start], end: indexes[end], from, to });
  }
  return view.text ? rows(view.text, marks) : [];
}

/** The rows that differ, by a longest common subsequence, with a little of what is around them. */
function changedRows(/** @type {ReturnType<typeof rows>} */ before, /** @type {ReturnType<typeof rows>} */ after) {
  // A line that only gains or loses closing brackets has not changed.
  const [a, b] = [before, after].map((side) => side.map(({ text }) => text.replace(/\)+$/, "")));
  const isSmall = a.length * b.length < 2e7;
  const longest = Array.from({ length: isSmall ? a.length + 1 : 0 }, () => new Uint16Array(b.length + 1));
  for (let i = longest.length - 2; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      longest[i][j] = a[i] === b[j] ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
    }
  }
  const all = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (a[i] === b[j]) all.push({ ...after[(i++, j++)], kind: null });
    else if (j === b.length || (i < a.length && (!isSmall || longest[i + 1][j] >= longest[i][j + 1]))) all.push({ ...before[i++], kind: "removed" });
    else all.push({ ...after[j++], kind: "added" });
  }
  const isNear = (at) => all.slice(Math.max(0, at - 1), at + 2).some(({ kind }) => kind);
  return all.flatMap((line, at) => {
    if (line.kind) line.row.classList.add(line.kind);
    if (isNear(at)) return [line];
    return at > 0 && isNear(at - 1) ? [{ row: make("span", { class: "row gap" }, "⋮"), pieces: [] }] : [];
  });
}

/** `1 spill`, `2 spills`. */
const counted = (/** @type {number} */ count, /** @type {string} */ noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
