// A zoomable timeline: atoms down, time across.

class Timeline {
  /** `example` is the counterexample to mark, if there is one. */
  constructor(picture, view, example) {
    Object.assign(this, { picture, view, time: example?.time ?? null });
    const due = example?.explanation?.window;
    this.due = due && [due[0], due[1] + picture.step];
    this.axis = h("div.axis");
    this.tracks = view.rows.map(() => h("div.track", { role: "img" }));
    this.range = h("output.faint");
    this.chart = this.frame();
    this.element = h("div", null, this.toolbar(), this.chart, this.legend());
    this.show(...(view === picture.overview ? picture.span : this.home()));
  }

  /** The counterexample with room on both sides, else everything. */
  home() {
    const { span, step } = this.picture;
    const times = [this.time, ...(this.due ?? []), ...this.view.focus].filter(Number.isFinite);
    if (!times.length) return span;
    const [from, to] = [Math.min(...times), Math.max(...times)];
    const margin = Math.max((to - from) / 2, 12 * step);
    return [from - margin, to + margin];
  }

  show(from, to) {
    const { span: [first, last], step } = this.picture;
    const width = Math.min(Math.max(to - from, 2 * step), last - first);
    this.from = Math.max(first, Math.min(from, last - width));
    this.width = width || step;
    const whole = (time) => this.text(Math.round(time / step) * step);
    this.range.textContent = `${whole(this.from)} to ${whole(this.from + width)}`;
    this.drawAxis();
    this.view.rows.forEach((row, at) => this.drawTrack(row, this.tracks[at]));
  }

  /** `pivot` is the share of the width that stays in place: by default, the counterexample if it is in sight. */
  zoom(factor, pivot) {
    const marked = this.time === null ? -1 : this.x(this.time) / 100;
    pivot ??= marked >= 0 && marked <= 1 ? marked : 0.5;
    const width = Math.max(this.width * factor, 2 * this.picture.step);
    const from = this.from + (this.width - width) * pivot;
    this.show(from, from + width);
  }

  pan(share) {
    this.show(this.from + this.width * share, this.from + this.width * (1 + share));
  }

  x(time) {
    return ((time - this.from) / this.width) * 100;
  }

  text(time) {
    const date = new Date(time * 1000);
    if (this.picture.dated && !isNaN(date)) return date.toISOString().replace("T", " ").replace(/( 00:00:00)?\.000Z|Z/, "");
    return String(Number(time.toPrecision(15)));
  }

  toolbar() {
    const button = (text, label, onclick) => h("button", { "aria-label": label, title: label, onclick }, text);
    return h("div.toolbar", null,
      button("+", "Zoom in", () => this.zoom(0.5)), button("−", "Zoom out", () => this.zoom(2)),
      button("←", "Earlier", () => this.pan(-0.25)), button("→", "Later", () => this.pan(0.25)),
      button("All", "All of the time", () => this.show(...this.picture.span)),
      this.time !== null && button("Violation", "Back to the violation", () => this.show(...this.home())),
      this.range);
  }

  frame() {
    const keys = {
      "+": () => this.zoom(0.5), "=": () => this.zoom(0.5), "-": () => this.zoom(2), 0: () => this.show(...this.picture.span),
      ArrowLeft: () => this.pan(-0.25), ArrowRight: () => this.pan(0.25),
    };
    const onkeydown = (event) => {
      if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key]();
    };
    const onwheel = (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      const box = this.axis.getBoundingClientRect();
      this.zoom(event.deltaY > 0 ? 1.25 : 0.8, Math.max(0, (event.clientX - box.left) / box.width));
    };
    const onpointermove = (event) => {
      if (event.buttons === 1 && !event.target.closest(".label")) this.pan(-event.movementX / this.axis.clientWidth);
    };
    const label = "Timeline. Plus and minus zoom, the left and right arrows move, and 0 shows all.";
    return h("div.chart", { tabindex: 0, role: "group", "aria-label": label, onkeydown, onwheel, onpointermove },
      h("div.lane.head", null, h("div.label.faint", null, this.picture.dated ? "time (UTC)" : "time"), this.axis),
      this.view.rows.map((row, at) => h("div.lane", null, h("div.label", null, row.truth ? "" : "!", row.atom), this.tracks[at])));
  }

  legend() {
    const marks = this.view.rows.flatMap((row) => row.marks);
    const key = (kind, text) => h("span", null, h(`i.${kind}`), text);
    return h("p.legend.faint", null,
      key("bar", "true"),
      this.view.rows.some((row) => !row.truth) && key("bar.false", "known to be false"),
      this.time !== null && key("moment", "violation"), this.due && key("due", "its window"),
      marks.some((mark) => mark.merged) && key("bar.merged", "detail left out: several stretches drawn as one"),
      this.view.crowded && h("strong", null, "More atoms match than there is room for; they are left out."));
  }

  ticks() {
    const { step, dated } = this.picture;
    const least = Math.max(this.width / (dated ? 3 : this.text(Math.round(this.from)).length > 5 ? 5 : 12), step);
    const unit = (dated && [86400, 3600, 60].find((unit) => unit <= least)) || 1;
    const power = unit * 10 ** Math.floor(Math.log10(least / unit));
    const gap = [1, 2, 5, 10].map((factor) => factor * power).find((gap) => gap >= least) ?? least;
    const times = Array.from({ length: 13 }, (_, at) => (Math.ceil(this.from / gap) + at) * gap);
    return times.filter((time) => this.x(time) < 100 - 1.6 * this.text(time).length);
  }

  /** An element that covers a stretch, or nothing if that is out of sight. */
  box(selector, [from, to], attributes, ...children) {
    const [left, right] = [Math.max(this.x(from), -1), Math.min(this.x(to), 101)];
    if (right < 0 || left > 100) return null;
    const element = h(selector, attributes, children);
    // An instant at the very end would lie beyond the edge.
    Object.assign(element.style, { left: `min(${left}%, 100% - 3px)`, width: `${right - left}%` });
    return element;
  }

  moment(...children) {
    const middle = this.time + this.picture.step / 2;
    return this.time !== null && this.box("i.moment", [middle, middle], null, children);
  }

  drawAxis() {
    fill(this.axis,
      this.ticks().map((time) => this.box("span.tick", [time, time], null, this.text(time))),
      this.due && this.box("i.due", this.due),
      this.time !== null && this.moment(h("b", null, `✗ ${this.text(this.time)}`)));
  }

  describe({ at: [from, to], merged, values }) {
    const [first, last] = [this.text(from), this.text(to - this.picture.step)];
    const value = values ? `${[...new Set(values)].join(" to ")} ` : "";
    return `${value}${merged ? `${merged} times ` : ""}${first === last ? `at ${first}` : `from ${first} to ${last}`}`;
  }

  drawTrack(row, track) {
    const seen = row.marks.filter(({ at }) => at[1] > this.from && at[0] < this.from + this.width);
    const isCurve = Boolean(row.marks[0]?.values);
    const kind = (mark) => (isCurve ? "i.spot" : `i.bar${row.truth ? "" : ".false"}${mark.merged ? ".merged" : ""}`);
    const absent = !seen.length && (row.marks.length ? "only outside this stretch" : "never");
    track.classList.toggle("curve", isCurve);
    track.setAttribute("aria-label", absent || seen.slice(0, 12).map((mark) => this.describe(mark)).join(", ") + (seen.length > 12 ? " and more" : ""));
    fill(track,
      this.ticks().map((time) => this.box("i.rule", [time, time])),
      this.due && this.box("i.due", this.due),
      isCurve && seen.length > 0 && this.curve(seen),
      seen.map((mark) => this.box(kind(mark), mark.at, { title: this.describe(mark) })),
      absent && h("span.absent", null, absent), this.moment());
  }

  /** Steps, scaled to the values in sight. A merged mark is a box from its least value to its greatest. */
  curve(marks) {
    const values = marks.flatMap((mark) => mark.values);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const y = (value) => (high === low ? 50 : 88 - ((value - low) / (high - low)) * 76);
    const piece = ({ at, values: [least, most] }, index) => {
      const [left, right] = at.map((time) => Math.min(Math.max(this.x(time), -1), 101));
      const joined = index > 0 && at[0] - marks[index - 1].at[1] < this.picture.step / 2;
      return `${joined ? "L" : "M"}${left} ${y(least)}H${right}${least === most ? "" : `V${y(most)}H${left}V${y(least)}H${right}`}`;
    };
    const svg = byId("curve").content.firstChild.cloneNode(true);
    svg.firstChild.setAttribute("d", marks.map(piece).join(""));
    const bound = (side, value) => h(`span.bound.${side}`, null, String(Number(value.toPrecision(6))));
    return [svg, bound("high", high), high > low && bound("low", low)];
  }
}
