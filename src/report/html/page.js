// Puts the page together. That of a check has the summary, the chosen trace, and the chosen property on it.

const report = JSON.parse(byId("data").textContent);
const properties = new Map(report.properties?.map((property) => [property.name, property]));
const sections = [...(report.traces ?? []), report.together].filter(Boolean);
/** What stands in the address for all traces together. */
const TOGETHER = "*";

/** In a sweep, a property over all traces has an outcome for each setting, and the worst counts. */
function ownOutcome(section, name) {
  const own = section?.outcomes.filter((outcome) => outcome.property === name) ?? [];
  return own.find(({ verdict }) => verdict === "fails") ?? own.find(({ verdict }) => verdict !== "holds") ?? own[0];
}

const outcomeOf = (section, name) => ownOutcome(section, name) ?? ownOutcome(report.together, name);
const failsOn = (section) => section.outcomes.some((outcome) => outcome.verdict === "fails");

/** Over all traces together, a property of one trace has the worst of its verdicts. */
function stateOf(section, name) {
  const overall = section === report.together ? properties.get(name).verdict : null;
  return outcomeOf(section, name)?.verdict ?? overall ?? "unexamined";
}

function noteOf(section, name) {
  if (blamed(section, "causes").includes(name)) return "◀ cause";
  if (blamed(section, "gaps").includes(name)) return "◀ gap";
  return outcomeOf(section, name)?.vacuous && "vacuous";
}

/** The property that best says what went wrong: the most frequent cause that the trace has. */
function firstProperty(section) {
  const causes = [...blamed(section, "causes"), ...blamed(section, "gaps")];
  const failing = section.outcomes.find((outcome) => outcome.verdict === "fails");
  const holding = report.properties.find(({ name, evidence }) => evidence.length && ownOutcome(section, name));
  return report.causes.map(([, name]) => name).find((name) => causes.includes(name)) ?? causes[0] ?? failing?.property ?? holding?.name ?? report.properties[0].name;
}

function drawHeader() {
  document.title = `${report.totals} · tracecheck`;
  fill(byId("totals"), badge(report.verdict === "holds" && !report.properties ? "passed" : report.verdict), " ", report.totals);
  const notice = (title, texts = [], attributes = null) =>
    texts.length > 0 && h("details", attributes, h("summary", null, `${title} (${texts.length})`), h("pre", null, texts.join("\n\n")));
  fill(byId("notices"), notice("Errors", report.errors, { open: "" }), notice("Warnings", report.warnings));
  fill(byId("plots"), plots(report.points ?? []));
  fill(byId("sheets"), report.sheets.map(sheet));
}

/** It is made once, so that it keeps the focus. The chosen property stays too. */
function traceChooser(chosenProperty) {
  const title = (section) => section.title ?? "All traces together";
  if (sections.length === 1) return h("strong", null, title(sections[0]));
  const sign = ({ outcomes }) => SIGNS[["fails", "open", "known"].find((state) => outcomes.some(({ verdict }) => verdict === state)) ?? "holds"];
  const onchange = ({ target }) => address.go({ run: sections[target.selectedIndex].name ?? TOGETHER, property: chosenProperty(), violation: null });
  const option = (section) => h("option", null, `${section.picture ? "▤ " : ""}${title(section)}  ${sign(section)}`);
  return h("select", { "aria-label": "Trace", onchange }, sections.map(option));
}

function startCheck() {
  const shown = {};
  const [chooser, reading, about] = [traceChooser(() => shown.name), h("span.faint"), h("div")];
  fill(byId("trace"), h("p", null, chooser, " ", reading), about);
  byId("relations").hidden = report.properties.every((property) => !property.children.length);
  if (report.traceCount > 1) drawSummary(report);
  address.start(() => {
    const { run, property } = address.choice;
    const asked = sections.find((section) => [section.name ?? TOGETHER, section.title].includes(run));
    const section = asked ?? (report.traceCount > 1 ? sections.find(failsOn) : null) ?? sections[0];
    const name = properties.has(property) ? property : firstProperty(section);
    if (section !== shown.section) {
      chooser.selectedIndex = sections.indexOf(section);
      fill(reading, prose(section.reading ?? ""));
      shown.mark = drawTree(properties, { stateOf: (name) => stateOf(section, name), noteOf: (name) => noteOf(section, name), choose: chooseProperty });
    }
    fill(about,
      run && !asked && h("p.conclusion", null, `This page does not have ${run}.`),
      section.replay && h("p", null, "Replay: ", h("code", null, section.replay)),
      section.diagnoses.map((diagnosis) => h("p.conclusion", null, diagnosis.conclusions.join(" "))));
    if (section !== shown.section || name !== shown.name) {
      shown.mark(name);
      shown.update = drawProperty(section, properties.get(name), outcomeOf(section, name), stateOf(section, name));
    }
    Object.assign(shown, { section, name });
    // A link made from here on names its run and its property, and so outlives a change of the default.
    Object.assign(address.choice, { run: sections.length > 1 ? section.name ?? TOGETHER : null, property: name });
    shown.update(address.choice);
  });
  if (location.hash.length > 1 && report.traceCount > 1) byId("trace").scrollIntoView();
}

drawHeader();
if (report.relations) startProofs(report.relations);
else if (sections.length) startCheck();
else document.querySelector("main").hidden = true;
