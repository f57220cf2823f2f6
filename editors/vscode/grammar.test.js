// The grammar, in the engine that VS Code uses.

const assert = require("node:assert");
const fs = require("node:fs");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const onigLib = oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => oniguruma);
const registry = new textmate.Registry({ onigLib, loadGrammar: async () => require("./sysp.tmLanguage.json") });

/** Each coloured part of a line, after the first two words of its scope. */
async function colours(line) {
  const { tokens } = (await registry.loadGrammar("source.sysp")).tokenizeLine(line, textmate.INITIAL);
  const shown = ({ scopes, startIndex, endIndex }) => `${scopes.at(-1).split(".", 2).join(".")} ${line.slice(startIndex, endIndex)}`;
  return tokens.filter(({ scopes }) => scopes.length > 1).map(shown);
}

test("a declaration", async () => {
  assert.deepEqual(await colours("(fn (pop T) ((mut r u8)) (ensures (<= result.x -0xF 2e-3))) ; why"), [
    "storage.type fn", "entity.name pop", "storage.modifier mut", "support.type u8", "keyword.other ensures",
    "keyword.operator <=", "variable.language result", "constant.numeric -0xF", "constant.numeric 2e-3", "comment.line ; why",
  ]);
});

test("a name that only holds a keyword or a number is plain", async () => {
  assert.deepEqual(await colours("(if-ready for-all to-u8 x-1 p.true (set-bit results))"), []);
});

test("quotes and nested comments", async () => {
  assert.deepEqual(await colours(`';' '"' 1`), ["string.quoted ';'", `string.quoted '"'`, "constant.numeric 1"]);
  assert.equal((await colours(String.raw`"a\";" 1`)).at(-1), "constant.numeric 1");
  assert.deepEqual((await colours("#| #| a |# 1 |# 2")).filter((it) => !it.startsWith("comment")), ["constant.numeric 2"]);
});
