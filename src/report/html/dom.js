// Every element is made here, and strings only ever become text nodes, so a user's markup stays text.

const byId = (id) => document.getElementById(id);

/** `h("p.faint", {title: "…"}, "text", child)`. Attributes named `on…` are listeners. */
function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

/** Replaces the content, leaving out what is empty or false. */
function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** A sentence of the report, with what it quotes in backticks set as code. */
const prose = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", null, part) : part));

const SIGNS = {
  holds: "✓ holds", fails: "✗ fails", known: "✗ known", open: "? open", unexamined: "– not examined",
  proved: "✓ proved", refuted: "✗ refuted", bounded: "? bounded", unsupported: "? unsupported", passed: "✓ passed",
};

const badge = (state) => state in SIGNS && h(`span.badge.${state}`, null, SIGNS[state]);

/** Buttons of which one is pressed. They are not redrawn when one is chosen, so the focus stays. */
function choices(label, texts, chosen, choose) {
  const press = (index) => buttons.forEach((button, at) => button.setAttribute("aria-pressed", at === index));
  const buttons = texts.map((text, index) => h("button", { onclick: () => (press(index), choose(index)) }, text));
  press(chosen);
  return h("div.choices", { role: "group", "aria-label": label }, buttons);
}

/** An element of the drawing in a template, which gives it its namespace. */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS(byId("curve").content.firstChild.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, ...children);
}

/** Whether a text has the value as a whole word, so that 7 is not found in 17 or in 0.7. `A = 7` stands for 7. */
function finder(typed) {
  const value = typed.replace(/^\s*\w+\s*=/, "").trim().replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}_.])${value}(?![\\p{L}\\p{N}_]|\\.\\d)`, "iu");
  return (text) => !value || pattern.test(text);
}

const counted = (count, noun) => `${count} ${noun}${String(count) === "1" ? "" : "s"}`;

const isNarrow = () => matchMedia("(max-width: 55rem)").matches;
