// The AND-tree of the properties, as a flat list of items with levels.

/** Depth first, failing roots before the others. A node with several parents is opened under the first. */
function treeNodes(properties, stateOf) {
  const below = new Set([...properties.values()].flatMap((property) => property.children));
  const roots = [...properties.keys()].filter((name) => !below.has(name));
  roots.sort((a, b) => (stateOf(b) === "fails") - (stateOf(a) === "fails"));
  const [nodes, opened] = [[], new Set()];
  const todo = roots.reverse().map((name) => ({ name, guides: [] }));
  while (todo.length) {
    const node = todo.pop();
    const { children } = properties.get(node.name);
    nodes.push(node);
    node.repeated = opened.has(node.name) && children.length > 0;
    if (node.repeated) continue;
    opened.add(node.name);
    const stems = node.guides.map((guide) => (guide === "branch" || guide === "stem" ? "stem" : "blank"));
    const guides = (at) => [...stems, at === children.length - 1 ? "last" : "branch"];
    todo.push(...children.map((name, at) => ({ name, parent: node, guides: guides(at) })).reverse());
  }
  return nodes;
}

/** Draws the tree, and chooses the property named `first`. */
function drawTree(properties, { stateOf, noteOf, first, choose }) {
  const nodes = treeNodes(properties, stateOf);
  const select = (node) => {
    for (const other of nodes) {
      other.item.setAttribute("aria-selected", other === node);
      other.item.tabIndex = other === node ? 0 : -1;
    }
    choose(node.name);
  };
  const go = (node) => node && (select(node), node.item.focus());
  nodes.forEach((node, at) => {
    const onkeydown = (event) => {
      const child = nodes[at + 1]?.parent === node ? nodes[at + 1] : null;
      const targets = { ArrowDown: nodes[at + 1], ArrowUp: nodes[at - 1], ArrowLeft: node.parent, ArrowRight: child, Home: nodes[0], End: nodes.at(-1) };
      if (!(event.key in targets) || event.altKey) return;
      event.preventDefault();
      go(targets[event.key]);
    };
    const [state, note] = [stateOf(node.name), node.repeated ? "see above" : noteOf(node.name)];
    const title = properties.get(node.name).description ?? node.name;
    node.item = h(`div.node.${state}`, { role: "treeitem", "aria-level": node.guides.length + 1, title, onclick: () => go(node), onkeydown },
      node.guides.map((guide) => h(`span.guide.${guide}`)),
      h("span.name", null, node.name), note && h("span.note", null, note), badge(state));
  });
  fill(byId("tree"), nodes.map((node) => node.item));
  select(nodes.find((node) => node.name === first) ?? nodes[0]);
}
