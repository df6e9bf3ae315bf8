// The summary of many traces: each property's rate, the ways in which it fails, and the causes.

const blamed = (section, role) => section.diagnoses.flatMap((diagnosis) => diagnosis[role]);

function runLink(report, name, property) {
  const section = report.traces.find((section) => section.name === name);
  if (!section) return h("span.run", null, name);
  const mark = section.picture && h("span", { title: "It has a timeline", "aria-label": "with timeline" }, "▤ ");
  return h("span.run", null, address.link({ run: name, property }, () => byId("trace").scrollIntoView(), mark, section.title));
}

/** Those with a timeline come first. */
function failingRuns(report, { name, failing, fails }) {
  const fail = (section) => section.picture && section.outcomes.some((outcome) => outcome.property === name && outcome.verdict === "fails");
  const named = [...new Set([...report.traces.filter(fail).slice(0, 3).map((section) => section.name), ...failing])].slice(0, 8);
  return [named.map((run) => [runLink(report, run, name), " "]), named.length > 0 && fails > named.length && `and ${fails - named.length} more`];
}

function failureList({ name, failures, failureCount }, isOpen) {
  const failure = ({ text, command, example }) => h("details", null, h("summary", null, text),
    h("h3", null, example.heading), example.explanation && explanation(example.explanation), h("pre.source", null, command));
  return failures.length > 0 && h("details.failures", isOpen ? { open: "" } : null, h("summary", null, `${name} fails in ${counted(failureCount, "way")}`), failures.map(failure),
    failureCount > failures.length && h("p.faint", null, `${failureCount - failures.length} more are left out.`));
}

function drawSummary(report) {
  const together = report.together?.outcomes ?? [];
  const rated = report.properties.filter(({ name, verdict }) => verdict && !together.some((outcome) => outcome.property === name));
  const title = ({ name, description }) => [h("strong", null, name), description && h("div.faint", null, description)];
  const row = (property) => ({ cells: [title(property), badge(property.verdict), [shareBar([property.rate]), " ", property.share], failingRuns(report, property)] });
  const rates = (rows) => rows.length > 0 && table(["Property", "Verdict", "Rate", "Fails on"], rows.map(row));
  const overAll = ({ property, setting, verdict, counts }) =>
    ({ cells: [title({ ...report.properties.find(({ name }) => name === property), name: setting ? `${property} with ${setting}` : property }), badge(verdict), counts] });
  const cause = ([text, name]) => {
    const section = report.traces.find((section) => [...blamed(section, "causes"), ...blamed(section, "gaps")].includes(name));
    return h("li", null, text, section && [", as on ", runLink(report, section.name, name)]);
  };
  const holding = rated.filter((property) => property.verdict === "holds");
  byId("summary").hidden = false;
  fill(byId("summary"),
    h("h2", null, report.counted),
    report.causes.length > 0 && [h("h3", null, "Causes, most frequent first"), h("ol.causes", null, report.causes.map(cause))],
    rates(rated.filter((property) => property.verdict !== "holds")),
    together.length > 0 && table(["Over all of them", "Verdict", "Result"], together.map(overAll)),
    rated.map((property) => failureList(property, rated.filter(({ failures }) => failures.length).length <= 3)),
    holding.length > 0 && h("details", null, h("summary", null, `Properties that never fail (${holding.length})`), rates(holding)),
    h("p.faint", null, "▤ marks those that have a timeline here. ",
      report.traces.length < report.traceCount && `This page has the results of ${report.traces.length}, and the rates count them all.`));
}
