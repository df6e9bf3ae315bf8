// An explanation, and the storyline with the facts that it cites.

const placeText = ({ file, line }) => (line ? `${file}:${line}` : file);

function explanation({ broken, lines, reasons, facts, nearest_miss: miss }) {
  const line = ({ before, marked, after }, at) => [at > 0 && "\n", lines ? before : before.trimStart(), marked && h("mark", null, marked), after];
  const fact = (fact) => h("li", null, h("span.time", null, fact.time),
    h("span", null, fact.story && [fact.story, " "], h(fact.story ? "code.faint" : "code", null, fact.atom), " ",
      h("span.place.faint", null, placeText(fact), fact.source && `, from ${placeText(fact.source)}`)));
  const cited = (near) => h("ul.facts", null, facts.filter((fact) => fact.near_miss === near).map(fact));
  return [
    h("pre.source", null, h("span.faint", null, `${placeText(broken)}\n`), (lines ?? [broken]).map(line)),
    reasons.map((reason) => h("p.reason", null, prose(reason))), cited(false),
    miss && h("p", null, h("strong", null, "Nearest miss: "), prose(miss)), cited(true),
  ];
}

function drawStory(story, facts) {
  byId("story").hidden = !story;
  if (!story) return fill(byId("story"));
  // A fact may be cited at any time at which it lasts. A date is no number, so it is compared as a text.
  const isCited = ({ atom, time, at }) => facts.some((fact) => fact.atom === atom && (fact.time === time || (fact.time >= at[0] && fact.time < at[1])));
  const line = (line) => h(isCited(line) ? "li.cited" : "li", { title: line.atom, tabindex: -1 },
    h("span.time", null, line.time), h("span", null, line.text, isCited(line) && h("span.note", null, "◀ cited")));
  const gap = (count, side) => count > 0 && h("li.faint", null, `${count} ${side} facts are left out.`);
  const list = h("ol.facts.lines", { "aria-label": "Storyline" }, gap(story.left_out[0], "earlier"), story.lines.map(line), gap(story.left_out[1], "later"));
  const cited = list.querySelector(".cited");
  const jump = cited && h("button", { onclick: () => (cited.focus(), cited.scrollIntoView({ block: "center" })) }, "Go to the cited lines");
  fill(byId("story"), h("div.title", null, h("h2", null, "Storyline"), jump), list);
}
