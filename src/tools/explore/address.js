// The page's state as a URL's fragment. It holds names, so that a link outlasts a change of the pipeline.

/** Each pass's name; from its second run on, with the run's number: `fold:2`. */
function passNames() {
  const runs = new Map();
  return data.passes.map(({ name }) => {
    runs.set(name, (runs.get(name) ?? 0) + 1);
    return runs.get(name) > 1 ? `${name}:${runs.get(name)}` : name;
  });
}

function addressOfState() {
  const fields = { function: currentFunction().name, pass: passNames()[state.pass], view: state.tab, changes: Number(state.changes) };
  return `#${new URLSearchParams(fields)}`.replaceAll("%3A", ":");
}

function stateOfAddress() {
  const [asked, names] = [new URLSearchParams(location.hash.slice(1)), passNames()];
  const pass = asked.get("pass") ?? "";
  // Older links hold a number.
  const choices = [pass, pass.split(":")[0], names[pass], "attach-cuts", names.at(-1)];
  const failed = data.refused ? data.functions.findIndex(({ proof }) => proof.status === "failed") : 0;
  return {
    function: [data.functions.findIndex(({ name }) => name === asked.get("function")), failed, 0].find((at) => at >= 0),
    pass: choices.map((name) => names.indexOf(name)).find((at) => at >= 0),
    tab: TABS.find((tab) => tab === asked.get("view")) ?? "code",
    changes: asked.get("changes") === "1",
  };
}
