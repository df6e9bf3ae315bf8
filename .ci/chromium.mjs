// Drives headless Chromium through the DevTools protocol on a pipe, which needs no package and no port.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";

const FLAGS = [
  "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
  "--disable-component-update", "--disable-sync", "--remote-debugging-pipe",
];

export class Browser {
  /** The addresses that pages asked for, and the exceptions that they threw. */
  requests = [];
  exceptions = [];
  #waiting = new Map();
  #count = 0;

  /** `profile` is a new folder. `$CHROMIUM` names the program if it is not `chromium` on the path. */
  static async start(profile) {
    // Chromium refuses to start as root with its sandbox on.
    const flags = [...FLAGS, `--user-data-dir=${profile}`, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
    const child = spawn(process.env.CHROMIUM ?? "chromium", flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    await once(child, "spawn");
    const browser = new Browser(child);
    const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
    browser.sessionId = (await browser.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    for (const domain of ["Page", "Runtime", "Network"]) await browser.send(`${domain}.enable`);
    await browser.send("Emulation.setFocusEmulationEnabled", { enabled: true });
    return browser;
  }

  constructor(child) {
    this.child = child;
    let unread = "";
    child.stdio[4].setEncoding("utf8").on("data", (chunk) => {
      const messages = (unread + chunk).split("\0");
      unread = messages.pop();
      messages.forEach((message) => this.#receive(JSON.parse(message)));
    });
    this.exited = once(child, "exit");
    this.exited.then(() => this.#waiting.forEach(({ reject }) => reject(new Error("Chromium has ended"))));
  }

  #receive({ id, method, params, result, error }) {
    if (method === "Network.requestWillBeSent") this.requests.push(params.request.url);
    if (method === "Runtime.exceptionThrown") this.exceptions.push(params.exceptionDetails.exception?.description);
    const waiter = this.#waiting.get(id ?? method);
    this.#waiting.delete(id ?? method);
    if (error) waiter?.reject(new Error(error.message));
    else waiter?.resolve(result);
  }

  #expect(key) {
    return new Promise((resolve, reject) => this.#waiting.set(key, { resolve, reject }));
  }

  send(method, params = {}) {
    const id = ++this.#count;
    this.child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.sessionId })}\0`);
    return this.#expect(id);
  }

  /** The blank page in between makes it a new load even where only the fragment differs. */
  async open(path, fragment = "") {
    for (const url of ["about:blank", pathToFileURL(path).href + fragment]) {
      await Promise.all([this.#expect("Page.loadEventFired"), this.send("Page.navigate", { url })]);
    }
    await this.settle();
  }

  /** Waits until the page has been laid out and drawn. */
  settle() {
    return this.call(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  async resize(width, height, mobile = false) {
    await this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile });
    await this.send("Emulation.setTouchEmulationEnabled", { enabled: mobile });
  }

  /** The rectangle of each element that matches and is shown. */
  boxes(selector) {
    return this.call((selector) => [...document.querySelectorAll(selector)].map((found) => found.getBoundingClientRect().toJSON()).filter((box) => box.height), selector);
  }

  /** Points with the mouse or a finger at a share of the width of the first element that matches. */
  async point(selector, share, how) {
    await this.call((selector) => document.querySelector(selector).scrollIntoView({ block: "center" }), selector);
    const [{ left, top, width, height }] = await this.boxes(selector);
    const [x, y] = [left + width * share, top + height / 2];
    if (how === "touch") {
      await this.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
      await this.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    } else {
      for (const type of how === "click" ? ["mousePressed", "mouseReleased"] : ["mouseMoved"]) {
        await this.send("Input.dispatchMouseEvent", { type, x, y, button: how === "click" ? "left" : "none", clickCount: 1 });
      }
    }
    await this.settle();
  }

  click(selector) {
    return this.point(selector, 0.5, "click");
  }

  /** Runs a function in the page. */
  async call(action, ...args) {
    const expression = `(${action})(...${JSON.stringify(args)})`;
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  /** The text of each element that matches. */
  texts(selector) {
    return this.call((selector) => [...document.querySelectorAll(selector)].map((found) => found.textContent), selector);
  }

  async press(key, { shift = false } = {}) {
    const [windowsVirtualKeyCode, modifiers] = [{ Tab: 9, ArrowDown: 40 }[key] ?? 0, shift ? 8 : 0];
    for (const type of ["keyDown", "keyUp"]) await this.send("Input.dispatchKeyEvent", { type, key, windowsVirtualKeyCode, modifiers });
  }

  async close() {
    this.sessionId = undefined;
    await Promise.allSettled([this.send("Browser.close"), this.exited]);
  }
}
