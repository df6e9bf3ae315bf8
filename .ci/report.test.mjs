// The HTML report in a real browser. `$TRACECHECK` names the binary.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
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

const page = join(folder, "report.html");
const world = (path) => resolve("properties", path);

/** Opens the report of a command, and then checks that the page threw nothing and fetched nothing. */
function onPage(title, args, files, check, { phone = false } = {}) {
  test(title, async () => {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    rmSync(page, { force: true });
    for (const command of Array.isArray(args[0]) ? args : [args]) {
      const run = spawnSync(binary, [...command, "--report", "html=report.html"], { cwd: folder, encoding: "utf8" });
      assert.notEqual(run.status, 2, run.stderr);
    }
    assert.ok(statSync(page).size < 5_000_000);
    await (phone ? browser.resize(375, 667, true) : browser.resize(1280, 900));
    await browser.open(page);
    await check();
    assert.deepEqual(browser.exceptions.splice(0), []);
    assert.deepEqual(browser.requests.splice(0).filter((url) => !/\/report\.html$|^about:blank$/.test(url)), []);
  });
}

const onReport = (title, command, traces, check) =>
  onPage(title, [command, ...Object.keys(traces), "post.ttl"], { ...traces, "post.ttl": POST }, check);

const onLog = (title, log, properties, check, options) =>
  onPage(title, ["verify", "log.csv", "log.ttl"], { "log.csv": log, "log.ttl": properties }, check, options);

const text = async (selector) => (await browser.texts(selector)).join("\n");
const range = (count) => [...Array(count).keys()];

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
  assert.deepEqual(await browser.texts(".atom"), ["sorted(card)", "delivered(card)"]);
  await tabTo("[role=treeitem]");
  await browser.press("ArrowUp");
  assert.equal(await chosen(), "Stamped");
  assert.deepEqual(await browser.texts(".atom"), ["posted(card)", "stamped(card)"]);
  await browser.press("ArrowLeft");
  assert.equal(await chosen(), "Sorted");
});

onReport("the timeline zooms and moves by keyboard", "verify", { "a.trace": lost("card") }, async () => {
  const after = async (key, modifiers) => {
    await browser.press(key, modifiers);
    const bar = await browser.call(() => parseFloat(document.querySelector(".track .bar").style.width));
    return [...(await browser.texts(".range")), Math.round(bar)];
  };
  await tabTo(".chart");
  assert.deepEqual(await after("0"), ["0 to 100", 1]);
  assert.deepEqual(await after("+"), ["21 to 71", 2]);
  assert.deepEqual(await after("ArrowRight", { shift: true }), ["34 to 84", 2]);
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
    await browser.call(() => [...document.querySelectorAll("#summary td a")].at(-1).click());
    assert.match((await browser.texts("#explanation"))[0], /delivered\(card4\)/);
    assert.deepEqual(await browser.texts(".chart"), []);
    assert.equal(await text(".command"), "tracecheck verify 4.trace post.ttl --report html=run.html");
  });

const two = (number) => String(number).padStart(2, "0");
const DATES = {
  months: [(n) => `000${1 + Math.floor(n / 12)}-${two((n % 12) + 1)}`, "read (dates: months)"],
  days: [(n) => `2024-03-${two(n + 1)}`],
  "times of day": [(n) => `09:${two(n)}:30`],
  "dates with an offset": [(n) => `2024-03-01T23:${two(n * 2)}:00-08:00`],
  microseconds: [(n) => `2024-03-01 10:${two(n)}:00.${String(n * 1013 + 1).padStart(6, "0")}`],
  "a format of their own": [(n) => `${two(n + 1)}/03/2024`, 'read (dates: "%d/%m/%Y")'],
  "milliseconds since 1970": [(n) => `${1709280000000 + n * 1500}`, "read (dates: milliseconds)"],
};

for (const [form, [date, read = ""]] of Object.entries(DATES)) {
  const log = `time,type\n${range(28).map((n) => `${date(n)},${{ 10: "dies", 14: "speaks" }[n] ?? "waits"}\n`).join("")}`;
  onLog(`the timeline writes ${form} as the log did, and opens on the cited facts`, log, `${read}\nproperty Quiet: never (speaks & once dies)`, async () => {
    const written = range(28).map(date);
    assert.equal(await text(".axis .moment"), `✗ ${date(14)}`);
    const ticks = await browser.texts(".tick");
    assert.ok(ticks.length > 1 && ticks.every((tick) => written.some((time) => time.endsWith(tick))), ticks.join());
    const [from, to] = (await text(".range")).split(" to ").map((time) => written.indexOf(time));
    assert.ok(from >= 0 && from < 10 && to > 14, await text(".range"));
    assert.deepEqual(await browser.call(() => [...document.querySelectorAll(".track .bar")].map((bar) => bar.title).sort()), [`at ${date(10)}`, `at ${date(14)}`]);
  });
}

/** 260 agents, of whom each is jailed once, in the order of their numbers. */
const JAIL = `step,id,state\n${range(300).flatMap((step) => range(260).map((id) => `${step},${id},${step > id && step < id + 20 ? "jailed" : "free"}\n`)).join("")}`;
const SPELLS = "property SpellsEnd: forall A. always (becomes row(id: A, state: jailed) => eventually[1,16] !row(id: A, state: jailed))";

onLog("episodes are listed and counted, and each is marked beside its own rows", JAIL, SPELLS, async () => {
  assert.equal(await text(".count"), "200 episodes. 60 more violations left out.");
  await browser.click(".episode:nth-child(48)");
  assert.equal(await text(".axis .moment"), "✗ 48");
  assert.ok((await browser.texts(".atom")).every((label) => label.includes("id: 47,")));
  await browser.click(".episode:nth-child(190)");
  assert.deepEqual(await browser.texts(".axis .moment"), []);
  assert.match(await text("#timeline"), /this one is not marked/);
});

onLog("a filter keeps the episodes and the rows of one value", JAIL, SPELLS, async () => {
  await browser.click("#explanation input");
  await browser.send("Input.insertText", { text: "7" });
  assert.deepEqual(await browser.texts(".episode:not([hidden])"), ["at 8, with A = 7"]);
  await browser.click("#timeline .choices button:nth-child(2)");
  assert.deepEqual(await browser.texts(".atom"), ["row(id: 7, state: jailed)", "row(id: 7, state: free)"]);
});

onLog("the address names the violation, and Back undoes a choice", JAIL, `${SPELLS}\nproperty Peopled: always row`, async () => {
  await browser.click(".episode:nth-child(5)");
  const fragment = await browser.call(() => location.hash);
  await browser.click(".node:nth-child(2)");
  await browser.call(() => new Promise((done) => (addEventListener("popstate", () => done()), history.back())));
  assert.deepEqual([await chosen(), await text(".episode[aria-selected=true]")], ["SpellsEnd", "at 5, with A = 4"]);
  await browser.open(page, fragment);
  assert.equal(await text(".axis .moment"), "✗ 5");
});

const level = (step) => (step * 37) % 101;
const LEVELS = `step,id,level\n${range(151).flatMap((step) => range(30).map((id) => `${step},${id},${level(step + id)}\n`)).join("")}`;
const LOW = "property Low: forall A. never row(id: A, level > 99)\nproperty Real: never row(level < 0)";

for (const how of ["mouse", "touch", "keyboard"]) {
  onLog(`the cursor reads off each step's value by ${how}`, LEVELS, LOW, async () => {
    await browser.click("#timeline .choices button:nth-child(2)");
    if (how === "keyboard") {
      await browser.call(() => document.querySelector(".chart").focus());
      for (const _ of range(3)) await browser.press("ArrowRight");
    } else {
      await browser.point(".track", 77.5 / 151, how);
    }
    assert.equal(await text(".readout"), "Cursor at 77");
    const lanes = await browser.call(() => [...document.querySelectorAll(".lane:has(.curve)")].map((lane) => lane.firstChild.innerText.match(/\d+/g).map(Number)));
    assert.ok(lanes.length >= 10);
    lanes.forEach(([id, value]) => assert.equal(value, level(77 + id)));
  }, { phone: how === "touch" });
}

onLog("a property that holds has its formula and its evidence", LEVELS, LOW, async () => {
  await browser.click(".node:nth-child(2)");
  assert.equal(await text(".formula"), "never row(level < 0)");
  assert.match(await text(".evidence"), /It applied 151 times/);
});

onLog("on a phone a choice comes into view, labels do not touch, and buttons fit a finger", LEVELS, LOW, async () => {
  await browser.point(".node:nth-child(2)", 0.5, "touch");
  await browser.call(() => new Promise((done) => { const wait = () => (location.hash.includes("Real") ? done() : setTimeout(wait, 10)); wait(); }));
  const [title] = await browser.boxes("#explanation h2");
  assert.ok(title.top >= 0 && title.top < 300, `${title.top}`);
  const ticks = await browser.call(() => [...document.querySelectorAll(".tick")].map((tick) => [tick.offsetLeft, tick.offsetLeft + tick.scrollWidth]));
  assert.ok(ticks.length > 2 && ticks.slice(1).every(([left], at) => left > ticks[at][1]));
  assert.ok((await browser.boxes("button, .node, input")).every((box) => box.height >= 44));
  assert.equal(await browser.call(() => document.documentElement.scrollWidth), 375);
}, { phone: true });

const SOAP = ["explore", world("soap/chance.ttl"), world("soap/props.ttl"), "--runs", "200"];

onPage("each cause has a run with a timeline, and the page opens on the most frequent", SOAP, {}, async () => {
  const causes = (await browser.texts(".causes li")).map((line) => line.split(" ")[0]);
  assert.ok(causes.length > 3);
  assert.equal(await chosen(), causes[0]);
  for (const [at, cause] of causes.entries()) {
    await browser.click(`.causes li:nth-child(${at + 1}) a`);
    assert.deepEqual([await chosen(), (await browser.texts(".chart")).length], [cause, 1]);
  }
  assert.match(await text("#summary td:first-child"), /Bo means to court/);
  await browser.call(() => [...document.querySelectorAll("#summary td a")].find((link) => !link.textContent.includes("▤")).click());
  assert.match(await text(".command"), /^tracecheck simulate .* --seed \d+\ntracecheck verify run.trace /);
});

onPage("the focus and the property stay when the run changes", SOAP, {}, async () => {
  await browser.click(".node:nth-child(3)");
  const before = [await chosen(), await text("#trace")];
  await browser.call(() => document.querySelector("select").focus());
  await browser.press("ArrowDown");
  assert.notEqual(await text("#trace"), before[1]);
  assert.deepEqual([await chosen(), await browser.call(() => document.activeElement.tagName)], [before[0], "SELECT"]);
});

const COIN = "clock 0..3\nconst Bias = 0.5\nconst Day = 0\ngiven toss at Day\nrule Toss: toss ->> chance(Bias => heads, else => tails)";
const FAIR = { "coin.ttl": COIN, "fair.ttl": 'property Fair "heads are common": rate(eventually heads) > 0.4' };
const tossing = (...options) => ["explore", "coin.ttl", "fair.ttl", ...options];

onPage("with only rate properties the summary has their values", tossing(), FAIR, async () => {
  assert.match(await text("#summary"), /heads are common.*rate\(eventually heads\) = 0\.\d+/);
});

onPage("a sweep is plotted, with a line for each setting of the second constant", tossing("--sweep", "Bias=0,0.5,1", "--sweep", "Day=0,1"), FAIR, async () => {
  const heights = await browser.call(() => [...document.querySelectorAll("figure .s1 circle")].map((dot) => dot.cy.baseVal.value));
  assert.ok(heights.length === 3 && heights[0] > heights[1] && heights[1] > heights[2]);
  assert.deepEqual(await browser.texts("figure .legend span"), ["● Day = 0", "● Day = 1"]);
});

onPage("a comparison has both values", [tossing("--report", "json=old.json"), tossing("--set", "Bias=0", "--report", "json=new.json"), ["compare", "old.json", "new.json"]], FAIR, async () => {
  assert.match(await text("tr.fault"), /^brokenFair.*\d of 100\)0\.0% \(0 of 100\)/);
  assert.equal((await browser.texts(".share .earlier")).length, 1);
});

onPage("coverage has what was never reached first", ["coverage", "a.trace", "posted(L)", "--expect", "card,parcel"], { "a.trace": lost("card") }, async () => {
  assert.deepEqual(await browser.texts("td:first-child"), ["parcel", "card"]);
  assert.match(await text("tr.fault"), /never reached/);
});

onPage("a refuted relation has its counterexample on the tree", ["prove", "post.ttl"], { "post.ttl": POST }, async () => {
  assert.deepEqual(await browser.texts(".node .badge"), ["✗ refuted", "✗ refuted"]);
  assert.ok((await browser.texts(".atom")).some((label) => label.startsWith("posted(")));
  assert.match(await text("#story"), /is posted/);
});

onPage("a proved relation has its formulas", ["prove", world("tavern/props.ttl")], {}, async () => {
  assert.match(await text("#explanation"), /Fed ✓ proved.*eventually\[0,6\] served.*orders\(G\) ->>\[0,2\] cooked/s);
});

onPage("mutants can be filtered", ["mutate", world("tavern/model.ttl"), world("tavern/props.ttl")], {}, async () => {
  await browser.click(".sheet:last-child input");
  await browser.send("Input.insertText", { text: "equivalent" });
  assert.deepEqual([...new Set(await browser.texts(".sheet:last-child td:first-child"))], ["equivalent"]);
});

onPage("a storyline has all its lines, outside any box that scrolls", ["explore", world("nursery/model.ttl"), world("nursery/tree.ttl"), "--runs", "1"], {}, async () => {
  const run = (...args) => spawnSync(binary, args, { cwd: folder, encoding: "utf8" }).stdout;
  run("simulate", world("nursery/model.ttl"), "-o", "nursery.trace");
  const told = run("narrate", "nursery.trace", world("nursery/model.ttl")).trimEnd().split("\n");
  assert.equal((await browser.texts(".lines li")).length, told.length);
  for (const media of ["screen", "print", ""]) {
    await browser.send("Emulation.setEmulatedMedia", { media });
    assert.ok((await browser.boxes(".lines"))[0].height > told.length * 15);
  }
});
