// A struct to play with: C's layout, and how the calling convention packs it into registers.

/** @returns {{size: number, align: number, parts: {name?: string, index?: number, offset: number, size: number}[]}} */
function layOut(/** @type {{name: string, type: string}[]} */ fields, /** @type {{name: string, size: number, align: number}[]} */ types) {
  let [size, align] = [0, 1];
  const parts = [];
  const padTo = (end) => {
    if (end > size) parts.push({ offset: size, size: end - size });
    size = end;
  };
  fields.forEach((field, index) => {
    const type = types.find(({ name }) => name === field.type);
    padTo(Math.ceil(size / type.align) * type.align);
    parts.push({ name: field.name, index, offset: size, size: type.size });
    [size, align] = [size + type.size, Math.max(align, type.align)];
  });
  padTo(Math.max(1, Math.ceil(size / align) * align));
  return { size, align, parts };
}

/** How a struct of this size travels as a first argument, in the words of `sysi layout`. */
function passing(/** @type {number} */ size, /** @type {number} */ word, /** @type {string} */ scalars) {
  const flattened = { f: "fa0", ff: "fa0, fa1", fx: "fa0, a0", xf: "a0, fa0" }[scalars];
  if (flattened) return `flattened into ${flattened}`;
  return size > 2 * word ? "address of a copy in a0" : size > word ? "packed in a0, a1" : "packed in a0";
}

/** One row for each word. The middle of a long field is left out. */
function drawBytes(/** @type {ReturnType<typeof layOut>} */ layout, /** @type {number} */ word, /** @type {boolean} */ isPacked) {
  const cells = [];
  for (const part of layout.parts) {
    for (let at = part.offset, end = part.offset + part.size, next; at < end; at = next) {
      const isSkipped = at >= part.offset + word && end - at > 3 * word;
      next = isSkipped ? Math.floor((end - 1) / word) * word : Math.min(end, (Math.floor(at / word) + 1) * word);
      if (at % word === 0) cells.push(make("span", { class: "word" }, isPacked ? `a${at / word}` : `+${at}`));
      const style = `grid-column: span ${Math.min(word, next - at)}; --hue: ${215 + 67 * (part.index ?? 0)}`;
      const title = `${part.name ?? "padding"}: ${part.size} bytes at ${part.offset}`;
      cells.push(make("span", { class: part.name === undefined ? "padding" : "field", style, title }, isSkipped ? "⋮" : part.name ?? ""));
    }
  }
  return make("div", { class: "bytes", style: `grid-template-columns: 3.6rem repeat(${word}, minmax(0, 1fr))` }, cells);
}

/** Why the compiler would refuse these fields, if it would. */
function flaw(/** @type {{name: string}[]} */ fields) {
  const names = fields.map(({ name }) => name);
  const bad = names.find((name) => !/^(?![-+]?\d)[^\s()[\]"';.:#@,{}`]+$/.test(name));
  const twice = names.find((name, at) => names.indexOf(name) < at);
  return bad === "" ? "A field needs a name" : bad ? `${bad} is not a name` : twice && `Two fields are called ${twice}`;
}

/** @returns {HTMLElement} */
function layoutFigure(/** @type {{word: number, types: Object[], structs: {name: string, fields: Object[]}[]}} */ { word, types, structs }) {
  const example = { name: "(an example)", fields: [{ name: "tag", type: "u8" }, { name: "value", type: "i64" }, { name: "flag", type: "u8" }] };
  const [all, figure] = [[...structs, example], make("div", { class: "figure" })];
  let [chosen, fields] = [0, structuredClone(all[0].fields)];
  const options = (names, selected) => names.map((name, at) => make("option", { selected: at === selected && "" }, name));
  /** A handler that makes a change, draws again, and puts the focus back. */
  const then = (change, focus) => (event) => {
    change(event.target);
    draw();
    (figure.querySelector(`[id="${focus ?? event.target.id}"]:enabled`) ?? figure.querySelector("#add-field")).focus();
  };
  const [summary, bytes] = [make("strong", { id: "layout-summary", "aria-live": "polite" }), make("div", { class: "whole" })];
  const fieldRow = (field, at, { offset, size }) => {
    const move = (by, text, name) => make("button", {
      id: `${name}-${at}`, "aria-label": `Move field ${at + 1} ${name}`, disabled: !fields[at + by] && "",
      onclick: then(() => fields.splice(at + by, 0, ...fields.splice(at, 1)), `${name}-${at + by}`),
    }, text);
    const names = types.filter(({ holds }) => !holds.includes(all[chosen].name)).map(({ name }) => name);
    // A new name leaves the controls in place, since the user may be on the way to one of them.
    const rename = ({ target }) => ((field.name = target.value), describe());
    return make("tr", {}, [
      make("input", { id: `name-${at}`, type: "text", value: field.name, "aria-label": `Name of field ${at + 1}`, oninput: rename }),
      make("select", { id: `type-${at}`, "aria-label": `Type of field ${at + 1}`, onchange: then((it) => (field.type = it.value)) }, options(names, names.indexOf(field.type))),
      `${offset}`, `${size}`, move(-1, "↑", "up"), move(1, "↓", "down"),
      make("button", { id: `remove-${at}`, "aria-label": `Remove field ${at + 1}`, onclick: then(() => fields.splice(at, 1)) }, "✕"),
    ].map((cell) => make("td", {}, cell)));
  };
  function describe() {
    const [layout, refusal] = [layOut(fields, types), flaw(fields)];
    const travel = passing(layout.size, word, fields.map((field) => types.find(({ name }) => name === field.type).scalars).join(""));
    const padding = layout.parts.reduce((sum, { name, size }) => sum + (name === undefined ? size : 0), 0);
    summary.className = refusal ? "failed" : "";
    summary.textContent = refusal || `size ${layout.size}, alignment ${layout.align}, padding ${padding}; as an argument, ${travel}`;
    bytes.style.visibility = refusal ? "hidden" : "";
    bytes.replaceChildren(drawBytes(layout, word, travel.startsWith("packed")));
  }
  function addField() {
    let number = fields.length + 1;
    while (fields.some(({ name }) => name === `field-${number}`)) number++;
    fields.push({ name: `field-${number}`, type: "u8" });
  }
  function draw() {
    const placed = layOut(fields, types).parts.filter(({ name }) => name !== undefined);
    const choose = then((it) => ([chosen, fields] = [it.selectedIndex, structuredClone(all[it.selectedIndex].fields)]));
    describe();
    figure.replaceChildren(
      make("label", {}, "Start from ", make("select", { id: "struct", onchange: choose }, options(all.map(({ name }) => name), chosen))),
      summary, bytes,
      make("table", {}, make("tr", {}, ["Field", "Type", "Offset", "Size"].map((title) => make("th", {}, title))),
        fields.map((field, at) => fieldRow(field, at, placed[at]))),
      make("button", { id: "add-field", onclick: then(addField) }, "Add a field"),
    );
  }
  draw();
  return figure;
}
