// One row of a timeline: its label, its marks, and its value under the cursor.

class Lane {
  /** `scale` places times: it has `from`, `width`, `x(time)` and `box(selector, stretch)`. */
  constructor(row, clock, scale) {
    Object.assign(this, { row, clock, scale, isCurve: Boolean(row.marks[0]?.values) });
    this.track = h(this.isCurve ? "div.track.curve" : "div.track", { role: "img" });
    this.reading = h("b.reading");
    this.element = h("div.lane", null, h("div.label", null, h("span.atom", null, row.truth ? "" : "!", row.atom), this.reading), this.track);
  }

  describe({ at: [from, to], merged, values }) {
    const [first, last] = [this.clock.text(from), this.clock.text(to - this.clock.step)];
    const value = values ? `${[...new Set(values)].join(" to ")} ` : "";
    return `${value}${merged ? `${merged} times ` : ""}${first === last ? `at ${first}` : `from ${first} to ${last}`}`;
  }

  /** A merged mark does not know the value at one point, and says so. */
  read(time) {
    const { slack, step } = this.clock;
    const covers = ({ at: [from, to] }) => from <= time + slack && time <= to - step + slack;
    const { merged, values } = (time !== null && this.row.marks.find(covers)) || { values: time === null ? [] : [this.isCurve ? "none" : "no"] };
    this.reading.textContent = values ? `${[...new Set(values)].join(" to ")}${merged ? " around here" : ""}` : merged ? "at times" : "yes";
  }

  /** `backdrop` makes what all the tracks have. */
  draw(backdrop) {
    const { row, scale, isCurve } = this;
    const seen = row.marks.filter(({ at }) => at[1] >= scale.from && at[0] < scale.from + scale.width);
    const kind = (mark) => `i.bar${row.truth ? "" : ".false"}${mark.merged ? ".merged" : ""}`;
    const absent = !seen.length && (row.marks.length ? "only outside this stretch" : "never");
    this.track.setAttribute("aria-label", absent || seen.slice(0, 12).map((mark) => this.describe(mark)).join(", ") + (seen.length > 12 ? " and more" : ""));
    fill(this.track, backdrop(),
      isCurve ? seen.length > 0 && this.curve(seen) : seen.map((mark) => scale.box(kind(mark), mark.at, { title: this.describe(mark) })),
      absent && h("span.absent", null, absent));
  }

  /** Steps, scaled to the values in sight. A merged mark is a box from its least value to its greatest. */
  curve(marks) {
    const values = marks.flatMap((mark) => mark.values);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const y = (value) => (high === low ? 50 : 88 - ((value - low) / (high - low)) * 76);
    const piece = ({ at, values: [least, most] }, index) => {
      const [left, right] = at.map((time) => Math.min(Math.max(this.scale.x(time), -1), 101));
      const joined = index > 0 && at[0] <= this.clock.point(marks[index - 1].at[1] - this.clock.step, 1) + this.clock.slack;
      const start = joined ? `H${left}V${y(least)}` : `M${left} ${y(least)}`;
      return `${start}H${right}${least === most ? "" : `V${y(most)}H${left}V${y(least)}H${right}`}`;
    };
    const svg = byId("curve").content.firstChild.cloneNode(true);
    svg.firstChild.setAttribute("d", marks.map(piece).join(""));
    const bound = (side, value) => h(`span.bound.${side}`, null, String(Number(value.toPrecision(6))));
    return [svg, bound("high", high), high > low && bound("low", low)];
  }
}
