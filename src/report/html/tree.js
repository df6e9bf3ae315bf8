// The AND-tree of the properties, as a flat list of items with levels.

/** Depth first, failing roots before the others. A node with several parents is opened under the first. */
function treeNodes(properties, stateOf) {
  const below = new Set([...properties.values()].flatMap((property) => property.children));
  const roots = [...properties.keys()].filter((name) => !below.has(name));
  const fails = (name) => ["fails", "refuted"].includes(stateOf(name));
  roots.sort((a, b) => fails(b) - fails(a));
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

/** Draws the tree, and gives the function that marks a property as the chosen one. `choose` is told whether a key did it. */
function drawTree(properties, { stateOf, noteOf, choose }) {
  const nodes = treeNodes(properties, stateOf);
  const hadFocus = byId("tree").contains(document.activeElement);
  let current = null;
  const go = (node, byKey) => node && ((current = node), node.item.focus(), choose(node.name, byKey));
  nodes.forEach((node, at) => {
    const onkeydown = (event) => {
      const child = nodes[at + 1]?.parent === node ? nodes[at + 1] : null;
      const targets = { ArrowDown: nodes[at + 1], ArrowUp: nodes[at - 1], ArrowLeft: node.parent, ArrowRight: child, Home: nodes[0], End: nodes.at(-1), Enter: node };
      if (!(event.key in targets) || event.altKey) return;
      event.preventDefault();
      go(targets[event.key], event.key !== "Enter");
    };
    const [state, note] = [stateOf(node.name), node.repeated ? "see above" : noteOf(node.name)];
    const title = properties.get(node.name).description ?? node.name;
    node.item = h(`div.node.${state}`, { role: "treeitem", "aria-level": node.guides.length + 1, title, onclick: () => go(node, false), onkeydown },
      node.guides.map((guide) => h(`span.guide.${guide}`)),
      h("span.name", null, node.name), note && h("span.note", null, note), badge(state));
  });
  fill(byId("tree"), nodes.map((node) => node.item));
  return (name) => {
    const isFirst = !current;
    if (current?.name !== name) current = nodes.find((node) => node.name === name) ?? nodes[0];
    for (const node of nodes) {
      node.item.setAttribute("aria-selected", node === current);
      node.item.tabIndex = node === current ? 0 : -1;
    }
    if (isFirst && hadFocus) current.item.focus();
    reveal(current.item, byId("tree").parentElement);
  };
}

/** Scrolls a box, and not the page, until an item of it is in sight. */
function reveal(item, box) {
  const [inner, outer] = [item.getBoundingClientRect(), box.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 2;
}

/** On a phone the details lie below the tree. */
function chooseProperty(property, byKey) {
  address.go({ property, violation: null }, byKey);
  if (isNarrow() && !byKey) byId("detail").scrollIntoView();
}
