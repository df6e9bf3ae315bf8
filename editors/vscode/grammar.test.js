// Runs the grammar over the bundled files, with the tokenizer that VS Code uses.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");
const { isProperties } = require("./recognise");

const folder = path.join(__dirname, "../../properties");
const bundled = fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".ttl"));
const read = (name) => fs.readFileSync(path.join(folder, name), "utf8");

const wasm = fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
const grammar = new textmate.Registry({
  onigLib: oniguruma.loadWASM(wasm).then(() => oniguruma),
  loadGrammar: async () => require("./syntaxes/tracecheck.tmLanguage.json"),
}).loadGrammar("source.tracecheck");

// The text and the innermost scope of each token that is not blank.
async function scopes(line) {
  const { tokens } = (await grammar).tokenizeLine(line, textmate.INITIAL);
  const named = tokens.map((token) => [line.slice(token.startIndex, token.endIndex).trim(), token.scopes.at(-1)]);
  return named.filter(([text]) => text).map(([text, scope]) => [text, scope.replace(".tracecheck", "")]);
}

test("every token of the bundled files has a scope, and each statement starts with its word", async () => {
  assert.ok(bundled.length > 70);
  for (const name of bundled) {
    for (const line of read(name).split("\n")) {
      const tokens = await scopes(line);
      assert.deepEqual(tokens.filter(([, scope]) => scope === "source"), [], `${name}: ${line}`);
      assert.equal(tokens[0]?.[1] === "storage.type", /^[a-z]/.test(line), `${name}: ${line}`);
      if (tokens.at(-1)?.[1].startsWith("string")) assert.match(line, /["']$/, name);
    }
  }
});

test("a word is a keyword only where it is one", async () => {
  const found = new Map(await scopes(`property Fed "a # b": forall t'. always[0,2h] pays(at: next, n: X) until q # why`));
  assert.equal(found.get("Fed"), "entity.name.class");
  assert.equal(found.get("a # b"), "string.quoted.double");
  assert.equal(found.get("t'"), "meta.name");
  assert.equal(found.get("always"), "keyword.control");
  assert.equal(found.get("2h"), "constant.numeric");
  assert.equal(found.get("at"), "variable.other.property");
  assert.equal(found.get("next"), "meta.name");
  assert.equal(found.get("X"), "variable.parameter");
  assert.equal(found.get("until"), "keyword.control");
  assert.equal(found.get("# why"), "comment.line.number-sign");
});

test("the bundled files are recognised, and Turtle is not", () => {
  for (const name of bundled) assert.ok(isProperties(name, read(name)), name);
  for (const turtle of ["# property list\n@prefix a: <x> .", "PREFIX a: <x>", "<a> <b> <c> .", "rule:a rule:b 1 .", ""]) {
    assert.ok(!isProperties("data.ttl", turtle), turtle);
  }
  assert.equal(require("./package.json").contributes.languages[0].extensions, undefined);
});
