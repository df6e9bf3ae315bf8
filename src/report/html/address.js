// What is chosen stands in the address, so that it can be linked to and Back undoes a choice.

const address = {
  /** `run`, `property`, `violation` (from 1) and `filter`, as far as they are chosen. */
  choice: {},
  /** Draws the page for the choice. */
  onchange() {},

  text: (choice) => `#${new URLSearchParams(Object.entries(choice).filter(([, value]) => value))}`,

  start(onchange) {
    const read = () => {
      this.choice = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
      onchange();
    };
    this.onchange = onchange;
    addEventListener("popstate", read);
    read();
  },

  /** A step that is one of many, as a key in a list is, takes the place of the one before. */
  go(changes, isSmallStep = false) {
    this.choice = { ...this.choice, ...changes };
    try {
      history[isSmallStep ? "replaceState" : "pushState"](null, "", this.text(this.choice));
    } catch {
      // A notebook's frame has no address of its own.
    }
    this.onchange();
  },

  /** A link that can be copied. `then` runs after it has been followed. */
  link(choice, then, ...children) {
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.go({ violation: null, filter: null, ...choice });
      then();
    };
    return h("a", { href: this.text(choice), onclick }, children);
  },
};
