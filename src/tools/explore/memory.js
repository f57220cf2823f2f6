// How full a board's flash, RAM and stack are, and what fills them.

/**
 * @param {{flash: number[] | null, ram: number[], stack: [number | null, number], symbols: Object[], entries: Object[]}} memory
 * @param {(symbol: {name: string, span: number[] | null}) => Node | string} named
 */
function memoryFigure({ flash, ram, stack, symbols, entries }, named) {
  const gauge = (title, [used, size]) => make("label", { class: "gauge" },
    `${title}: ${used ?? "an unknown part"} of ${size} bytes`, used === null ? [] : make("meter", { value: used, max: size }));
  const table = (attributes, caption, titles, lines) => make("table", attributes, make("caption", {}, caption),
    make("tr", {}, titles.map((title) => make("th", {}, title))),
    lines.map((cells) => make("tr", {}, cells.map((cell) => make("td", {}, cell ?? "")))));
  const total = (key) => symbols.reduce((sum, symbol) => sum + symbol[key], 0);
  const lines = [
    ...symbols.toSorted((a, b) => b.flash + b.ram - a.flash - a.ram),
    { name: "(the stack)", flash: 0, ram: stack[1] },
    { name: "(the rest: padding, unnamed data, any fixed heap)", flash: flash && flash[0] - total("flash"), ram: ram[0] - stack[1] - total("ram") },
  ];
  const deepest = ({ name, bytes, text, chain }) => {
    let depth = 0;
    // A function of the run-time or an extern has no frame of ours, and takes what is left.
    const calls = chain.map((call) => ((frame) => [named(call), frame, (depth += frame)])(call.frame ?? bytes - depth));
    return table({ class: "sizes chain" }, `The deepest calls from ${name}: ${text}`, ["Function", "Frame", "Depth"], calls);
  };
  return make("div", { class: "figure" }, flash ? gauge("Flash", flash) : [], gauge("RAM", ram), gauge("Stack", stack), entries.map(deepest),
    table({ class: "sizes", id: "symbols" }, "Bytes by function and datum. What is inlined counts in its caller.", ["Name", "Flash", "RAM", "Frame"],
      lines.map((line) => [named(line), line.flash || "", line.ram || "", line.frame])));
}
