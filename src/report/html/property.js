// The chosen property on the chosen trace: its formula, its episodes, and the timeline of the chosen one.

/** Draws what stays while the episode and the filter change, and gives the function that draws the rest. */
function drawProperty(section, property, outcome, state) {
  const examples = outcome?.examples ?? [];
  const [list, count, why] = [h("div.episodes", { role: "listbox", "aria-label": "Violations" }), h("p.count.faint"), h("div.why")];
  const values = [...new Set(examples.flatMap((example) => example.values))];
  const oninput = (event) => address.go({ filter: event.target.value, violation: null }, true);
  const filter = h("input", { type: "search", list: "values", placeholder: "Filter by a value", "aria-label": "Filter the violations and the rows by a value", oninput });
  fill(byId("explanation"),
    h("h2", null, property.name, " ", badge(state), " ", h("small.faint", null, [outcome?.setting, outcome?.counts, property.place].filter(Boolean).join(" · "))),
    h("div.title", null, h("p", null, property.description),
      (examples.length > 1 || section.picture) && [filter, h("datalist", { id: "values" }, values.map((value) => h("option", { value })))]),
    examples.length > 1 ? list : h("h3", null, examples[0]?.heading), count, why,
    state === "holds" && evidence(property));

  const options = examples.map((example, at) => episodeOption(example, at));
  return ({ violation, filter: typed = "" }) => {
    const has = finder(typed ?? "");
    const listed = [...examples.keys()].filter((at) => examples.length === 1 || !typed?.trim() || examples[at].values.some(has));
    const index = listed.includes(violation - 1) ? violation - 1 : listed[0];
    if (filter.value !== (typed ?? "")) filter.value = typed ?? "";
    options.forEach((option, at) => {
      Object.assign(option, { hidden: !listed.includes(at), tabIndex: at === index ? 0 : -1 });
      option.setAttribute("aria-selected", at === index);
    });
    if (!list.firstChild) fill(list, options);
    if (options[index]) reveal(options[index], list);
    fill(count,
      examples.length > 1 && `${listed.length < examples.length ? `${listed.length} of ` : ""}${counted(examples.length, "episode")}. `,
      outcome?.unlisted > 0 && `${counted(outcome.unlisted, "more violation")} left out.`);
    const example = examples[index];
    fill(why, example?.explanation ? explanation(example.explanation) : [
      h("pre.source.formula", null, property.formula),
      example && !property.children.length && h("p.faint", null, "There was no room to explain this violation."),
    ]);
    drawTimeline(section, property.name, example, index, typed ?? "");
    drawStory(section.picture?.story, example?.explanation?.facts ?? []);
  };
}

function episodeOption(example, at) {
  const onkeydown = (event) => {
    const listed = [...option.parentElement.querySelectorAll(":not([hidden])")];
    const own = listed.indexOf(option);
    const target = listed[{ ArrowDown: own + 1, ArrowRight: own + 1, ArrowUp: own - 1, ArrowLeft: own - 1, Home: 0, End: listed.length - 1 }[event.key]];
    if (!target || event.altKey) return;
    event.preventDefault();
    target.focus();
    address.go({ violation: target.dataset.number }, true);
  };
  const onclick = () => address.go({ violation: at + 1 });
  const option = h("div.episode", { role: "option", "data-number": at + 1, onclick, onkeydown }, example.heading || `violation ${at + 1}`);
  return option;
}

function evidence({ name, evidence: [heading, ...lines], children }) {
  if (heading) return [h("h3", null, heading), h("pre.source.evidence", null, lines.join("\n"))];
  return !children.length && h("p.faint", null, prose(`Add \`--explain ${name}\` to see what it rests on.`));
}

/** A filter looks through all the rows of the picture, since a view has only the first few that match its atoms. */
function filtered(picture, view, others, typed) {
  if (!typed.trim()) return { ...view, rows: rowsOf(picture, view) };
  const has = finder(typed);
  const all = [view, ...others].flatMap((view) => rowsOf(picture, view)).filter((row) => has(row.atom));
  return { ...view, rows: [...Map.groupBy(all, (row) => row.truth + row.atom).values()].map(([first]) => first) };
}

/** The title of the view that the reader chose last. */
let chosenView = null;

function drawTimeline({ picture, name: trace, command }, name, example, index, typed) {
  if (!picture) {
    const hint = trace ? ["This trace has no timeline here. This gives it a page of its own:", h("pre.source.command", null, command)] : "Choose a trace to see its timeline.";
    return fill(byId("timeline"), h("div.faint", null, hint));
  }
  const own = Object.hasOwn(picture.properties, name) ? picture.properties[name] : null;
  const scenes = own?.examples ?? [];
  const everything = Object.values(picture.properties).flatMap(({ atoms, examples }) => [atoms, ...examples]);
  // A violation is marked only beside its own rows.
  const views = [["This violation", scenes[index], [], example], ["This property", own?.atoms, scenes], ["Whole trace", picture.overview, everything]];
  const offered = views.filter(([, view]) => view);
  const holder = h("div");
  const show = (at) => {
    const [, view, others, marked] = offered[at];
    const rows = filtered(picture, view, others, typed);
    fill(holder, new Timeline(picture, rows, marked).element,
      typed.trim() && h("p.faint", null, `Only the rows with ${typed} are shown: ${rows.rows.length}.`),
      example && !scenes[index] && scenes.length > 0 && h("p.faint", null, `Only the first ${scenes.length} violations have a timeline, so this one is not marked.`));
  };
  const first = scenes[index] ? 0 : Math.max(0, offered.findIndex(([title]) => title === chosenView));
  const choose = (at) => ((chosenView = offered[at][0]), show(at));
  fill(byId("timeline"), h("div.title", null, h("h2", null, "Timeline"), choices("Atoms to show", offered.map(([title]) => title), first, choose)), holder);
  show(first);
}
