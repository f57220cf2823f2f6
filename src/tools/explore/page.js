// The page's state, and what ties its panes together. The state is also in the URL's fragment.

const byId = (/** @type {string} */ id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const TABS = ["code", "graph", "registers", "layout", "memory"];
const BADGES = { proved: "✓ proved", assumed: "! rests on an assume", failed: "✗ fails", unproved: "? not proved" };
const NOTHING = { name: "", span: [0, 0], steps: [], proof: { status: "unproved", text: "The program has no function." } };
const layoutPane = data.layout && layoutFigure(data.layout);
const state = { function: 0, pass: 0, tab: "code", changes: false, pinned: null };
/** The pieces that can light up, and the forms of the file on show. */
const shown = { file: null, source: [], result: [], forms: [] };

const currentFunction = () => data.functions[state.function] ?? NOTHING;
const viewAt = (/** @type {number} */ pass) => data.views[currentFunction().steps[pass]] ?? { text: "", marks: [], blocks: [] };
const changesAt = (/** @type {number} */ pass) => viewAt(pass).text !== viewAt(pass - 1).text;
const within = (mark, outer) => Boolean(mark && outer) && outer.from <= mark.from && mark.to <= outer.to;

/** Every span that some form of some pass came from. */
const allSpans = new Map();
for (const { marks } of [...data.views, { marks: data.errors.flatMap(({ span }) => (span ? [0, 0, ...span] : [])) }]) {
  for (let at = 0; at < marks.length; at += 4) allSpans.set(`${marks[at + 2]}-${marks[at + 3]}`, { from: marks[at + 2], to: marks[at + 3] });
}

function reveal(/** @type {HTMLElement} */ pane, /** @type {Element | undefined} */ piece, /** @type {boolean} */ always = false) {
  const [box, frame] = [piece?.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (box && (always || box.top < frame.top || box.bottom > frame.bottom)) pane.scrollTop += box.top - frame.top - 48;
}

/** Lights up a span of the source and all that it became, and scrolls these panes to it. */
function light(/** @type {{from: number, to: number} | null} */ span, /** @type {string[]} */ ...panes) {
  // Inlined code may come from another file.
  if (panes.includes("source") && span?.from < span?.to) showFile(fileAt(span.from));
  const spans = { source: [span], result: [span, ...(panes.includes("source") && !panes.includes("result") ? [] : calleesOf(span))] };
  for (const pane of ["source", "result"]) {
    const lit = shown[pane].filter((piece) => piece.classList.toggle("lit", spans[pane].some((it) => within(piece.mark, it))));
    if (panes.includes(pane)) reveal(byId(pane), lit[0]);
  }
}

/** Goes back to the form that is kept lit, or else to the function's own file. */
function settle() {
  if (state.pinned && shown.file !== fileAt(state.pinned.from)) light(state.pinned, "source");
  if (!state.pinned && shown.file !== fileAt(currentFunction().span[0])) showSource();
  light(state.pinned);
}

/** A symbol's name, which leads to its code if it is a function of the source. */
function symbolName(/** @type {{name: string, span?: number[]}} */ { name, span }) {
  const at = data.functions.findIndex((it) => it.span[0] === span?.[0]);
  return at < 0 ? name : make("button", { class: "link", onclick: () => update({ function: at, pass: data.passes.length - 1, tab: "code" }) }, name);
}

/** @returns {{figure: Element, pieces?: Element[]}} */
function result() {
  const [view, { registers }] = [viewAt(state.pass), currentFunction()];
  const empty = (text) => ({ figure: make("p", { class: "empty" }, text) });
  if (state.tab === "layout") return layoutPane ? { figure: layoutPane } : empty("Structs are laid out once the front end accepts the program.");
  if (state.tab === "memory") return typeof data.memory === "string" ? empty(data.memory.replaceAll("`", "")) : { figure: memoryFigure(data.memory, symbolName) };
  if (data.refused && state.pass === data.passes.length - 1) {
    return { figure: make("div", {}, make("p", {}, `${data.passes[state.pass].name} refuses the program.`), data.errors.map(errorBox)) };
  }
  if (state.tab === "registers") return registers ? { figure: drawRegisters(registers, byId("result").clientWidth) } : empty("This function has no machine code of its own.");
  if (state.changes && state.tab === "code" && !changesAt(state.pass)) return empty("This pass leaves the function as it was.");
  if (!view.text && !(state.changes && state.tab === "code")) return empty("After this pass it has no code of its own.");
  if (state.tab === "graph") return view.blocks.length ? drawGraph(view.blocks) : empty("A function has a graph from build-blocks until it is encoded.");
  const lines = state.changes ? changedRows(viewRows(viewAt(state.pass - 1)), viewRows(view)) : viewRows(view);
  return { figure: make("pre", { class: state.changes && "diff" }, lines.map(({ row }) => row)), pieces: lines.flatMap(({ pieces }) => pieces) };
}

function showPass() {
  const pass = data.passes[state.pass];
  const prose = (text) => make("p", {}, text.split("`").map((part, at) => (at % 2 ? make("code", {}, part) : part)));
  const paragraphs = pass.text.replace(/^[^:]*->[^:]*: (.)/, (_, first) => first.toUpperCase()).split("\n\n");
  byId("pass-title").textContent = `${pass.name}: ${pass.input} → ${pass.output}`;
  byId("pass-text").replaceChildren(...paragraphs.map((text) => (text.startsWith(" ") ? make("pre", {}, text) : prose(text))));
  byId("spec-title").textContent = pass.input === pass.output ? `It stays within the dialect ${pass.output}` : `The dialect ${pass.output}`;
  byId("spec").replaceChildren(...rows(data.dialects[pass.output] ?? ";; Bytes, shown as they decode before linking.", []).map(({ row }) => row));
  byId("passes").querySelectorAll("button").forEach((button, at) => {
    button.classList.toggle("changes", changesAt(at));
    button.setAttribute("aria-current", at === state.pass);
    button.tabIndex = at === state.pass ? 0 : -1;
    if (at === state.pass) reveal(byId("passes"), button);
    if (at === state.pass && byId("passes").contains(document.activeElement)) button.focus();
  });
}

/** `record` is how the new address enters the history. */
function update(/** @type {Partial<typeof state>} */ change, /** @type {"pushState" | "replaceState"} */ record = "pushState") {
  const isMoving = "function" in change;
  Object.assign(state, isMoving ? { pinned: null } : {}, change);
  const { proof, apart } = currentFunction();
  byId("function").selectedIndex = state.function;
  Object.assign(byId("proof"), { className: `badge ${proof.status}`, textContent: BADGES[proof.status] });
  byId("proof-text").textContent = proof.text;
  byId("apart").hidden = !apart || ["layout", "memory"].includes(state.tab);
  byId("changes").checked = state.changes;
  byId("changes-label").style.visibility = state.tab === "code" ? "" : "hidden";
  for (const tab of byId("tabs").children) tab.setAttribute("aria-selected", tab.dataset.tab === state.tab);
  if (isMoving) showSource();
  showPass();
  const { figure, pieces = [] } = result();
  shown.result = pieces;
  byId("result").replaceChildren(figure);
  light(state.pinned, "result");
  if (addressOfState() !== location.hash) history[record](null, "", addressOfState());
}

/** Moves to the next pass in this direction that suits. */
function stepPass(/** @type {number} */ by, /** @type {(pass: number) => boolean} */ suits = () => true) {
  let pass = state.pass + by;
  while (data.passes[pass] && !suits(pass)) pass += by;
  if (data.passes[pass]) update({ pass });
}

/** Lights up the next form of the function, for the keyboard. */
function stepForm(/** @type {number} */ by) {
  const [from, to] = currentFunction().span;
  showFile(fileAt(from));
  const forms = shown.forms.filter((form) => within(form, { from, to }));
  const at = forms.findIndex((form) => within(form, state.pinned) && within(state.pinned, form));
  state.pinned = forms[at + by] ?? state.pinned;
  light(state.pinned, "source", "result");
}

function onKey(/** @type {KeyboardEvent} */ event) {
  if (event.ctrlKey !== event.altKey || event.metaKey || event.target.matches?.("select, input[type=text]")) return;
  const stepFunction = (by) => data.functions[state.function + by] && update({ function: state.function + by });
  const arrows = byId("source") === event.target ? stepForm : byId("passes").contains(event.target) ? stepPass : null;
  const action = {
    "[": () => stepPass(-1), "]": () => stepPass(1), "{": () => stepPass(-1, changesAt), "}": () => stepPass(1, changesAt),
    p: () => stepFunction(-1), n: () => stepFunction(1),
    d: () => update({ changes: !state.changes }), Escape: () => (update({ pinned: null }), settle()),
    ArrowUp: arrows && (() => arrows(-1)), ArrowDown: arrows && (() => arrows(1)),
    ArrowLeft: arrows && (() => arrows(-1)), ArrowRight: arrows && (() => arrows(1)),
    ...Object.fromEntries(TABS.map((tab, at) => [at + 1, () => update({ tab })])),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function start() {
  const mark = ({ status }) => BADGES[status][0];
  byId("function").append(...data.functions.map(({ name, proof, library }) => make("option", {}, `${mark(proof)} ${name}${library ? " (library)" : ""}`)));
  data.passes.forEach(({ name, stage }, pass) => {
    if (stage !== data.passes[pass - 1]?.stage) byId("passes").append(make("h3", {}, stage));
    byId("passes").append(make("button", { onclick: () => update({ pass }) }, name));
  });
  for (const [pane, other] of [["source", "result"], ["result", "source"]]) {
    byId(pane).addEventListener("mouseover", ({ target }) => target.mark && light(target.mark, other));
    byId(pane).addEventListener("mouseleave", () => (pane === "result" ? settle() : light(state.pinned)));
    byId(pane).addEventListener("click", ({ target }) => light((state.pinned = target.mark ?? null)));
  }
  for (const tab of byId("tabs").children) tab.addEventListener("click", () => update({ tab: tab.dataset.tab }));
  byId("function").addEventListener("change", ({ target }) => update({ function: target.selectedIndex }));
  byId("changes").addEventListener("change", ({ target }) => update({ changes: target.checked }));
  const { style } = document.documentElement;
  const isDark = () => (style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
  byId("theme").addEventListener("click", () => (style.colorScheme = isDark() ? "light" : "dark"));
  document.addEventListener("keydown", onKey);
  document.title = `${data.files[0].path} · sysi explore`;

  const nextFailure = () => {
    const failed = data.functions.flatMap(({ proof }, at) => (proof.status === "failed" ? [at] : []));
    if (failed.length) update({ function: failed.find((at) => at > state.function) ?? failed[0] });
    const boxes = [...byId("source").querySelectorAll(".error")];
    const top = byId("source").getBoundingClientRect().top;
    reveal(byId("source"), failed.length ? boxes.find((box) => box.getBoundingClientRect().top >= top) : boxes[0]);
  };
  Object.assign(byId("errors"), { hidden: !data.errors.length, textContent: counted(data.errors.length, "error"), onclick: nextFailure });

  const followAddress = () => update(stateOfAddress(), "replaceState");
  addEventListener("hashchange", followAddress);
  followAddress();
}

start();
