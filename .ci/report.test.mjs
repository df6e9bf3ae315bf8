// The HTML report in a real browser. `$TRACECHECK` names the binary.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { Browser } from "./chromium.mjs";

const binary = resolve(process.env.TRACECHECK ?? "target/debug/tracecheck");
const folder = mkdtempSync(join(tmpdir(), "tracecheck-"));
let browser;

before(async () => (browser = await Browser.start(join(folder, "profile"))));
after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true, maxRetries: 5 });
});

const POST = `
property Delivered: forall L. posted(L) ->>[0,6] delivered(L)
property Sorted: forall L. posted(L) ->>[0,2] sorted(L)
property Stamped: forall L. posted(L) ->>[0,1] stamped(L)
property Carried: forall L. sorted(L) ->>[0,4] delivered(L)
interlevel Delivered <= Sorted & Carried
interlevel Sorted <= Stamped
narrate posted(L): "{L} is posted"
`;
const lost = (letter) => `clock 0..100\n40 posted(${letter})\n41 stamped(${letter})\n42 sorted(${letter})\n`;

/** Opens the report of a command on some traces, and then checks that the page threw nothing and fetched nothing. */
function onReport(title, command, traces, check) {
  test(title, async () => {
    for (const [name, text] of Object.entries({ ...traces, "post.ttl": POST })) writeFileSync(join(folder, name), text);
    const args = [command, ...Object.keys(traces), "post.ttl", "--report", "html=report.html"];
    const run = spawnSync(binary, args, { cwd: folder, encoding: "utf8" });
    assert.equal(run.status, 1, run.stderr);
    await browser.open(join(folder, "report.html"));
    await check();
    assert.deepEqual(browser.exceptions.splice(0), []);
    assert.deepEqual(browser.requests.splice(0).filter((url) => !url.endsWith("/report.html")), []);
  });
}

const chosen = async () => (await browser.texts("[aria-selected=true] .name")).join();

async function tabTo(selector) {
  for (let presses = 0; presses < 40; presses++) {
    await browser.press("Tab");
    if (await browser.call((selector) => document.activeElement.matches(selector), selector)) return;
  }
  assert.fail(`Tab does not reach ${selector}`);
}

onReport("the tree gives each state in words, and opens on the cause", "diagnose", { "a.trace": lost("card") }, async () => {
  assert.deepEqual(await browser.texts(".node .name"), ["Delivered", "Sorted", "Stamped", "Carried"]);
  assert.deepEqual(await browser.texts(".node .badge"), ["✗ fails", "✓ holds", "– not examined", "✗ fails"]);
  assert.equal(await chosen(), "Carried");
  assert.deepEqual(await browser.texts(".axis .moment"), ["✗ 42"]);
  assert.equal((await browser.texts(".axis .due")).length, 1);
  assert.deepEqual(await browser.texts(".absent"), ["never"]);
});

onReport("choosing a node by keyboard shows its atoms", "verify", { "a.trace": lost("card") }, async () => {
  assert.deepEqual(await browser.texts(".lane:not(.head) .label"), ["sorted(card)", "delivered(card)"]);
  await tabTo("[role=treeitem]");
  await browser.press("ArrowUp");
  assert.equal(await chosen(), "Stamped");
  assert.deepEqual(await browser.texts(".lane:not(.head) .label"), ["posted(card)", "stamped(card)"]);
  await browser.press("ArrowLeft");
  assert.equal(await chosen(), "Sorted");
});

onReport("the timeline zooms and moves by keyboard", "verify", { "a.trace": lost("card") }, async () => {
  const after = async (key) => {
    await browser.press(key);
    const bar = await browser.call(() => parseFloat(document.querySelector(".track .bar").style.width));
    return [...(await browser.texts("output")), Math.round(bar)];
  };
  await tabTo(".chart");
  assert.deepEqual(await after("0"), ["0 to 100", 1]);
  assert.deepEqual(await after("+"), ["21 to 71", 2]);
  assert.deepEqual(await after("ArrowRight"), ["34 to 84", 2]);
  assert.deepEqual(await after("-"), ["0 to 100", 1]);
});

const MARKUP = "</script><img src=x onerror=boom()><!--";

onReport("markup stays text", "verify", { "<img src=y>.trace": lost(`"${MARKUP}"`) }, async () => {
  assert.deepEqual(await browser.texts("img"), []);
  for (const part of ["#explanation", "#timeline", "#story"]) assert.ok((await browser.texts(part))[0].includes(MARKUP), part);
  assert.deepEqual(await browser.texts("#trace strong"), ["<img src=y>.trace"]);
});

const runs = Object.fromEntries([1, 2, 3, 4].map((run) => [`${run}.trace`, lost(`card${run}`)]));

onReport("many traces have rates, and a failing run without a picture is still explained", "verify",
  { "0.trace": `${lost("card")}43 delivered(card)\n`, ...runs }, async () => {
    assert.match((await browser.texts("#summary"))[0], /holds on 1 of 5/);
    await browser.call(() => [...document.querySelectorAll("#summary button")].at(-1).click());
    assert.match((await browser.texts("#explanation"))[0], /delivered\(card4\)/);
    assert.deepEqual(await browser.texts(".chart"), []);
  });
