// A zoomable timeline: atoms down, time across, and a cursor that reads off each row.

/** A view names the rows that it shares with others by their index. */
const rowsOf = (picture, view) => view.rows.map((row) => picture.rows?.[row] ?? row);

class Timeline {
  cursor = null;

  /** `view` has its `rows` themselves. `example` is the counterexample to mark, if there is one. */
  constructor(picture, view, example) {
    this.clock = new Clock(picture);
    Object.assign(this, { view, time: example?.time ?? null });
    const due = example?.explanation?.window;
    this.due = due && [due[0], due[1] + picture.step];
    this.lanes = view.rows.map((row) => new Lane(row, this.clock, this));
    [this.axis, this.corner] = [h("div.axis"), h("div.label.faint")];
    [this.range, this.readout] = [h("output.range.faint"), h("output.readout")];
    this.chart = this.frame();
    this.element = h("div", null, this.toolbar(), this.chart, this.legend());
    this.show(...this.home());
    // Which labels fit depends on the width, which the axis has only once it is on the page.
    new ResizeObserver(() => this.draw()).observe(this.axis);
  }

  /** The counterexample and the facts that it cites, with room on both sides; else everything. */
  home() {
    const times = [this.time, ...(this.due ?? []), ...this.view.focus].filter(Number.isFinite);
    if (!times.length) return this.clock.span;
    const [from, to] = [Math.min(...times), Math.max(...times)];
    const margin = Math.max((to - from) / 2, 12 * this.clock.spacing);
    return [from - margin, to + margin];
  }

  show(from, to) {
    const { span: [first, last], step, slack } = this.clock;
    const width = Math.min(Math.max(to - from, 4 * slack), last - first);
    this.from = Math.max(first, Math.min(from, last - width));
    this.width = width || step;
    const edge = (time) => this.clock.text(this.clock.times.length ? this.clock.nearest(time) : Math.round(time / step) * step);
    this.range.textContent = `${edge(this.from)} to ${edge(this.from + width)}`;
    this.draw();
  }

  /** `pivot` is the share of the width that stays in place: by default the cursor or the counterexample, if in sight. */
  zoom(factor, pivot) {
    const marked = this.x(this.cursor ?? this.time ?? -Infinity) / 100;
    pivot ??= marked >= 0 && marked <= 1 ? marked : 0.5;
    const width = Math.max(this.width * factor, 4 * this.clock.slack);
    const from = this.from + (this.width - width) * pivot;
    this.show(from, from + width);
  }

  pan(share) {
    this.show(this.from + this.width * share, this.from + this.width * (1 + share));
  }

  x(time) {
    return ((time - this.from) / this.width) * 100;
  }

  placeCursor(time) {
    this.cursor = time;
    this.readout.textContent = time === null ? "" : `Cursor at ${this.clock.text(time)}`;
    this.chart.style.setProperty("--cursor", time === null ? "-10%" : `${this.x(time + this.clock.step / 2)}%`);
    this.lanes.forEach((lane) => lane.read(time));
  }

  /** It starts on the counterexample, and takes the view along. */
  moveCursor(points) {
    const time = this.cursor === null ? this.clock.nearest(this.time ?? this.from + this.width / 2) : this.clock.point(this.cursor, points);
    if (this.x(time) < 0 || this.x(time + this.clock.step) > 100.001) this.show(time - this.width / 2, time + this.width / 2);
    this.placeCursor(time);
  }

  toolbar() {
    const button = (text, label, onclick) => h("button", { "aria-label": label, title: label, onclick }, text);
    return h("div.toolbar", null,
      button("+", "Zoom in", () => this.zoom(0.5)), button("−", "Zoom out", () => this.zoom(2)),
      button("←", "Earlier", () => this.pan(-0.25)), button("→", "Later", () => this.pan(0.25)),
      button("‹", "Cursor back", () => this.moveCursor(-1)), button("›", "Cursor forward", () => this.moveCursor(1)),
      button("All", "All of the time", () => this.show(...this.clock.span)),
      this.time !== null && button("Violation", "Back to the violation", () => this.show(...this.home())),
      this.range, this.readout);
  }

  frame() {
    const sideways = (sign) => (event) => (event.shiftKey ? this.pan(sign / 4) : this.moveCursor(sign));
    const keys = {
      "+": () => this.zoom(0.5), "=": () => this.zoom(0.5), "-": () => this.zoom(2), 0: () => this.show(...this.clock.span),
      ArrowLeft: sideways(-1), ArrowRight: sideways(1), Escape: () => this.placeCursor(null),
    };
    const onkeydown = (event) => {
      if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key](event);
    };
    const shareAt = (event) => (event.clientX - this.axis.getBoundingClientRect().left) / this.axis.clientWidth;
    const onwheel = (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoom(event.deltaY > 0 ? 1.25 : 0.8, Math.max(0, shareAt(event)));
    };
    const point = (event) => shareAt(event) >= 0 && this.placeCursor(this.clock.nearest(this.from + shareAt(event) * this.width));
    // A finger moves the cursor, since it has the buttons for the rest. A mouse does so unless it drags.
    const onpointermove = (event) => {
      const drags = event.buttons === 1 && event.pointerType === "mouse" && !event.target.closest(".label");
      if (drags) this.pan(-event.movementX / this.axis.clientWidth);
      else point(event);
    };
    const label = "Timeline. The left and right arrows move the cursor, and with Shift the view. Plus and minus zoom, and 0 shows all.";
    return h("div.chart", { tabindex: 0, role: "group", "aria-label": label, onkeydown, onwheel, onpointermove, onpointerdown: point },
      h("div.lane.head", null, this.corner, this.axis), this.lanes.map((lane) => lane.element));
  }

  legend() {
    const { rows, crowded } = this.view;
    const key = (kind, text) => h("span", null, h(`i.${kind}`), text);
    return h("p.legend.faint", null,
      key("bar", "true"),
      rows.some((row) => !row.truth) && key("bar.false", "known to be false"),
      this.time !== null && key("moment", "violation"), this.due && key("due", "its window"),
      rows.some((row) => row.marks.some((mark) => mark.merged)) && key("bar.merged", "detail left out: several stretches drawn as one"),
      crowded && h("strong", null, "More atoms match than there is room for; they are left out."));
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
    const middle = this.time + this.clock.step / 2;
    return this.time !== null && this.box("i.moment", [middle, middle], null, children);
  }

  draw() {
    const pixels = this.axis.clientWidth || 600;
    const { shared, ticks } = this.clock.ticks(this.from, this.width, pixels);
    const due = () => this.due && this.box("i.due", this.due);
    const flag = this.time !== null && h("b", null, `✗ ${this.clock.text(this.time)}`);
    fill(this.corner, shared || "time");
    fill(this.axis, ticks.map(([time, text]) => this.box("span.tick", [time, time], null, text)), due(), this.moment(flag));
    // The flag slides left as far as it must to stay whole.
    if (flag) flag.style.left = `${Math.min(0, pixels * (1 - this.x(this.time + this.clock.step / 2) / 100) - flag.offsetWidth - 3)}px`;
    const backdrop = () => [ticks.map(([time]) => this.box("i.rule", [time, time])), due(), this.moment()];
    this.lanes.forEach((lane) => lane.draw(backdrop));
    this.placeCursor(this.cursor);
  }
}
