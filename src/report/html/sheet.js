// A table that can be filtered, with a bar for the share that a row has.

/** A bar for one share. An earlier one is a line across it. */
function shareBar(shares) {
  const [bar, earlier] = [h("i"), shares.length > 1 && h("i.earlier", { title: "before" })];
  bar.style.width = `${shares.at(-1) * 100}%`;
  if (earlier) earlier.style.left = `${shares[0] * 100}%`;
  return h("span.share", { "aria-hidden": true }, bar, earlier);
}

/** On a phone each cell stands on a line of its own, after the name of its column. */
function table(header, rows) {
  const cell = (content, at) => h("td", { "data-name": header[at] ?? "" }, content);
  const head = header.some(Boolean) && h("thead", null, h("tr", null, header.map((text) => h("th.faint", { scope: "col" }, text))));
  return h("table", null, head, h("tbody", null, rows.map(({ cells, is_fault: isFault }) => h(isFault ? "tr.fault" : "tr", null, cells.map(cell)))));
}

function sheet({ title, header, rows, left_out: leftOut }) {
  const hasBars = rows.some((row) => row.shares.length);
  const body = h("div");
  const show = (typed) => {
    const chosen = rows.filter((row) => row.cells.some((cell) => cell.toLowerCase().includes(typed.trim().toLowerCase())));
    const withBar = (row) => ({ ...row, cells: [...row.cells.map(prose), row.shares.length > 0 && shareBar(row.shares)] });
    fill(body, table(hasBars ? [...header, ""] : header, chosen.map(withBar)),
      chosen.length < rows.length && h("p.faint", null, `${chosen.length} of ${counted(rows.length, "row")} match.`),
      leftOut > 0 && h("p.faint", null, `There is no room for ${counted(leftOut, "more row")}; the JSON report has all.`));
  };
  show("");
  const filter = rows.length > 8 && h("input", { type: "search", placeholder: "Filter", "aria-label": `Filter ${title}`, oninput: (event) => show(event.target.value) });
  return rows.length > 0 && h("section.sheet", null, h("div.title", null, h("h2", null, title), filter), body);
}
