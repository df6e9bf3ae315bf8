// The rates of a sweep: a plot for each measure, with the first parameter across and a line for each setting of the others.

const PLOT = { width: 340, height: 190, left: 40, right: 18, top: 8, bottom: 38 };

/** Numbers lie by their size, and other values evenly. */
function across(values) {
  const areNumbers = values.every((value) => typeof value === "number");
  const position = (value) => (areNumbers ? value : values.indexOf(value));
  const [low, high] = [Math.min(...values.map(position)), Math.max(...values.map(position))];
  const room = PLOT.width - PLOT.left - PLOT.right - 16;
  return { areNumbers, x: (value) => PLOT.left + 8 + room * (high > low ? (position(value) - low) / (high - low) : 0.5) };
}

function plot(measure, points) {
  const { width, height, left, top, bottom } = PLOT;
  const valueOf = ({ by: [[, value]] }) => (typeof value === "number" ? value : String(value));
  const values = [...new Set(points.map(valueOf))];
  const { areNumbers, x } = across(values);
  const y = (rate) => top + (1 - rate) * (height - top - bottom);
  const setting = (by) => by.map(([name, value]) => `${name} = ${value}`).join(", ");
  const series = [...Map.groupBy(points, (point) => setting(point.by.slice(1)))];
  const line = ([, own], at) => {
    // Intervals of different lines would hide each other.
    const centre = (point) => x(valueOf(point)) + (at - (series.length - 1) / 2) * Math.min(3, 12 / series.length);
    const mark = (point) => shape("g", {},
      shape("title", {}, `${setting(point.by)}: ${percent(point.rate)}`),
      shape("path", { d: `M${centre(point)} ${y(point.interval[0])}V${y(point.interval[1])}` }),
      shape("circle", { cx: centre(point), cy: y(point.rate), r: 3 }));
    const path = own.toSorted((a, b) => centre(a) - centre(b)).map((point) => `${centre(point)} ${y(point.rate)}`).join("L");
    return shape("g", { class: `series s${at % 6}` }, areNumbers && shape("path", { d: `M${path}` }), own.map(mark));
  };
  let free = -Infinity;
  const fits = (value) => {
    const half = 3.6 * String(value).slice(0, 14).length + 3;
    return x(value) - half >= free && ((free = x(value) + half), true);
  };
  const label = (text, x, y, anchor) => shape("text", { x, y, "text-anchor": anchor }, text);
  const level = (rate) => [shape("path", { class: "grid", d: `M${left} ${y(rate)}H${width}` }), label(`${rate * 100}%`, left - 4, y(rate) + 4, "end")];
  const [parameter] = points[0].by[0];
  return h("figure", null, h("figcaption", null, measure),
    shape("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${measure} by ${parameter}; the table below has the values` },
      [0, 0.25, 0.5, 0.75, 1].map(level), series.map(line),
      values.toSorted((a, b) => x(a) - x(b)).filter(fits).map((value) => label(String(value).slice(0, 14), x(value), height - bottom + 16, "middle")),
      label(parameter, (left + width) / 2, height - 4, "middle")),
    series.length > 1 && h("p.legend", null, series.map(([name], at) => h(`span.series.s${at % 6}`, null, `● ${name}`))));
}

/** What holds throughout has none, unless all does. */
function plots(points) {
  const measures = [...Map.groupBy(points, (point) => point.measure)];
  const telling = measures.filter(([, own]) => own.some((point) => point.rate < 1));
  return points.length > 0 && h("section", null, h("h2", null, "Rates, with their intervals"),
    h("div.plots", null, (telling.length ? telling : measures).map(([measure, own]) => plot(measure, own))));
}

/** Only all is 100.0%, and only none is 0.0%. */
function percent(share) {
  const shown = share > 0 && share < 1 ? Math.min(Math.max(share, 0.001), 0.999) : share;
  return `${(shown * 100).toFixed(1)}%`;
}
