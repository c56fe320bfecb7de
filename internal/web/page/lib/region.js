// A part of the page that waits for a report, and says so.

import { fill, h } from "./dom.js";

/** A quick answer replaces the old content with no flash of "loading" between. */
const patienceMs = 150;

/** @param {...import("./dom.js").Child} why */
export function empty(...why) {
  return h("p", { class: "state empty" }, ...why);
}

/** @param {unknown} error */
export function failure(error) {
  return h("p", { class: "state error", role: "alert" }, error instanceof Error ? error.message : String(error));
}

/** @param {string} activity */
export function loading(activity) {
  return h("p", { class: "state loading", role: "status" }, `${activity}…`);
}

/**
 * Lists what a report could not read, or could not know.
 * @param {{problems?: string[], notes?: string[]}} report
 */
export function caveats({ problems = [], notes = [] }) {
  const items = [...problems.map((text) => h("li", { class: "problem" }, text)), ...notes.map((text) => h("li", {}, text))];
  return items.length > 0 && h("ul", { class: "caveats" }, items);
}

export class Region {
  #pending = new AbortController();

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
  }

  /**
   * Shows what draw makes, or why it failed. A later call cancels this one.
   * @param {string} activity such as "Reading types"
   * @param {(signal: AbortSignal) => Promise<import("./dom.js").Child>} draw
   * @returns {Promise<boolean>} whether draw's result is now shown
   */
  async show(activity, draw) {
    this.#pending.abort();
    this.#pending = new AbortController();
    const { signal } = this.#pending;
    this.element.setAttribute("aria-busy", "true");
    const timer = setTimeout(() => signal.aborted || fill(this.element, loading(activity)), patienceMs);
    try {
      const content = await draw(signal);
      if (!signal.aborted) fill(this.element, content);
      return !signal.aborted;
    } catch (error) {
      if (!signal.aborted) fill(this.element, failure(error));
      // A fault in the page itself belongs in the console too.
      if (error instanceof TypeError || error instanceof ReferenceError) reportError(error);
      return false;
    } finally {
      clearTimeout(timer);
      if (!signal.aborted) this.element.removeAttribute("aria-busy");
    }
  }
}
