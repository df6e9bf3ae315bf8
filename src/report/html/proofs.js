// The page of `prove`: the tree, with the verdict on each relation at its parent.

function drawRelation({ relation, formulas, place, remarks, picture }) {
  const { parent, children, verdict, trace, unneeded } = relation;
  const premise = (name, at) => [h("h3", null, name, unneeded.includes(name) && h("span.note", null, "not needed")), h("pre.source", null, formulas[at + 1])];
  const verdicts = { proved: `In every story, ${parent} holds if its children do.`, refuted: `On the trace below ${parent} fails, and none of its children does.` };
  fill(byId("explanation"),
    h("h2", null, parent, " ", badge(verdict), " ", h("small.faint", null, place)),
    h("pre.source.formula", null, formulas[0]),
    [verdicts[verdict], ...remarks].filter(Boolean).map((remark) => h("p.reason", null, prose(remark))),
    h("details", verdict === "refuted" ? null : { open: "" }, h("summary", null, `Its children: ${children.join(", ")}`), children.map(premise)),
    trace && h("details", picture ? null : { open: "" }, h("summary", null, "The counterexample as a .trace file"), h("pre.source", null, trace)));
  byId("timeline").hidden = !picture;
  const view = picture && { ...picture.overview, rows: rowsOf(picture, picture.overview) };
  fill(byId("timeline"), picture && [h("h2", null, "Counterexample"), new Timeline(picture, view, null).element]);
  drawStory(picture?.story, []);
}

function startProofs(relations) {
  const byParent = new Map(relations.map((own) => [own.relation.parent, own]));
  const formulas = new Map(relations.flatMap(({ relation, formulas }) => [relation.parent, ...relation.children].map((name, at) => [name, formulas[at]])));
  const properties = new Map([...formulas.keys()].map((name) => [name, { name, children: byParent.get(name)?.relation.children ?? [] }]));
  const stateOf = (name) => byParent.get(name)?.relation.verdict ?? "leaf";
  const mark = drawTree(properties, { stateOf, noteOf: () => null, choose: chooseProperty });
  const worst = ["refuted", "bounded", "unsupported", "proved"].flatMap((verdict) => [...byParent.keys()].filter((name) => stateOf(name) === verdict))[0];
  address.start(() => {
    const name = properties.has(address.choice.property) ? address.choice.property : worst;
    mark(name);
    if (byParent.has(name)) return drawRelation(byParent.get(name));
    fill(byId("explanation"), h("h2", null, name), h("pre.source.formula", null, formulas.get(name)), h("p.faint", null, "No relation of this report has it as its parent."));
    byId("timeline").hidden = byId("story").hidden = true;
  });
}
