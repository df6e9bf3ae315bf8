// The times of a picture. Where they are not plain numbers at every step, the picture lists points with their times as the
// trace writes them, and the page never works out a date by itself.

class Clock {
  constructor({ span, step, points, times = [] }) {
    Object.assign(this, { span, step, times });
    /** The mean time from one point to the next. */
    this.spacing = Math.max((span[1] - span[0]) / (points || Infinity), step);
    // Large stamps are rounded in a float.
    this.slack = Math.max(step / 2, Math.abs(span[1]) * 4e-16);
  }

  /** The index of the last listed point that is not after the time. */
  #index(time) {
    let [low, high] = [0, this.times.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.times[middle][0] <= time + this.slack) low = middle;
      else high = middle;
    }
    return low;
  }

  /** The point that is so many after the last one not after the time. */
  point(time, later = 0) {
    if (this.times.length) return this.times[Math.max(0, Math.min(this.#index(time) + later, this.times.length - 1))][0];
    const [first, end] = this.span;
    const steps = Math.floor((time - first) / this.step + 1e-9) + later;
    return Math.max(first, Math.min(first + steps * this.step, end - this.step));
  }

  /** A point covers the step that starts at its stamp. */
  nearest(time) {
    const [before, after] = [this.point(time), this.point(time, 1)];
    return time - before - this.step <= after - time ? before : after;
  }

  text(time) {
    if (!this.times.length) return String(Number(time.toPrecision(15)));
    const [stamp, text] = this.times[this.#index(time)];
    return time - stamp <= this.slack ? text : `after ${text}`;
  }

  /** Labels that do not touch on an axis of so many pixels, and the date that all of them lack because they share it. */
  ticks(from, width, pixels) {
    const all = this.times.length ? this.times.slice(this.#index(from), this.#index(from + width) + 1) : this.#round(from, width, pixels);
    const day = all[0]?.[1].match(/^\S+?[T ](?=\d\d?:)/)?.[0] ?? "";
    const shared = all.every(([, text]) => text.startsWith(day)) ? day : "";
    let free = 0;
    const fits = ([time, text]) => {
      const [left, length] = [((time - from) / width) * pixels, 7.7 * text.length + 6];
      if (left < free || left + length > pixels) return false;
      free = left + length + (this.times.length ? 24 : 0);
      return true;
    };
    return { shared: shared.slice(0, -1), ticks: all.map(([time, text]) => [time, text.slice(shared.length)]).filter(fits) };
  }

  #round(from, width, pixels) {
    const length = Math.max(...[from, from + width].map((time) => this.text(this.point(time)).length));
    const least = Math.max((width * (7.7 * length + 32)) / pixels, this.step);
    const power = 10 ** Math.floor(Math.log10(least));
    const gap = [1, 2, 5, 10].map((factor) => factor * power).find((gap) => gap >= least) ?? least;
    const times = Array.from({ length: Math.min(Math.ceil(width / gap) + 1, 200) }, (_, at) => (Math.ceil(from / gap) + at) * gap);
    return times.map((time) => [time, this.text(time)]);
  }
}
