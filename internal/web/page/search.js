// The search box in the header: a combobox over types, functions and symbols.

import { fetchPage } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { count } from "./lib/format.js";
import { destination, marked, roleBadge, whyNoMatch } from "./lib/matches.js";
import { Region } from "./lib/region.js";
import { href, to } from "./lib/route.js";

/** @typedef {import("./lib/dom.js").Child} Child */

const shownMatches = 12;
/** The kinds of type that a census names. */
const countedKinds = ["class", "constructor"];
/** By then the first view has been drawn, and building the index slows nothing. */
const warmAfterMs = 1500;

/**
 * @param {string} address where it leads
 * @param {Child} title
 * @param {Child} detail
 * @param {Child} [badge]
 */
function option(address, title, detail, badge) {
  return h(
    "a",
    { href: address, role: "option", tabindex: -1 },
    h("span", { class: "title" }, title),
    badge,
    detail && h("span", { class: "detail" }, detail),
  );
}

/** @param {import("./lib/matches.js").Match} match */
function matchOption(match) {
  const hasBase = match.marked_base.join("") !== "";
  const name = marked(match.marked);
  return option(destination(match), hasBase ? marked(match.marked_base) : name, hasBase && name, roleBadge(match));
}

/** @param {import("./lib/matches.js").Location} place */
function placeOption({ address, offset, symbol, reason, function: start }) {
  const leads = start || symbol?.code ? to.code(address) : href("name", { address });
  const what = symbol ? `${symbol.display}${offset ? ` + ${offset}` : ""}` : reason;
  return option(leads, address, what, symbol && roleBadge(symbol));
}

/**
 * @param {string} words
 * @param {{report: import("./lib/matches.js").Lookup, total: number}} page
 * @param {boolean} hasHeap
 */
function options(words, { report, total }, hasHeap) {
  const { demangled, addresses, symbols } = report;
  const onHeap = h("span", { class: "badge" }, "heap");
  if (addresses) {
    const [place] = addresses;
    const object = hasHeap ? [option(to.object(place.address), place.address, "The object at this address", onHeap)] : [];
    return place.symbol || place.function ? [placeOption(place), ...object] : [...object, placeOption(place)];
  }
  const all = symbols.map(matchOption);
  if (demangled) {
    const language = h("span", { class: "badge" }, demangled.language);
    all.unshift(option(to.explanation(demangled.name), "Explain this name", demangled.display, language));
  } else if (hasHeap && countedKinds.includes(symbols[0]?.role)) {
    all.splice(1, 0, option(to.instances(symbols[0].display), "Instances", symbols[0].display, onHeap));
  }
  if (total > symbols.length) {
    const more = option(
      href("search", { q: words }),
      `All ${count(total, "match", "matches")}`,
      null,
      h("kbd", {}, "Shift Enter"),
    );
    more.classList.add("more");
    all.push(more);
  }
  return all;
}

class SearchBox {
  #hasHeap;
  #input = h("input", {
    role: "combobox",
    placeholder: "Search types, functions, symbols",
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": "Search types, functions and symbols",
    "aria-autocomplete": "list",
    "aria-controls": "search-options",
    "aria-expanded": "false",
    "aria-keyshortcuts": "/ Control+K Meta+K",
  });
  #popup = h("div", { id: "search-options", role: "listbox", "aria-label": "Matches", tabindex: -1, hidden: true });
  #region = new Region(this.#popup);
  /** @type {HTMLAnchorElement[]} */
  #options = [];
  #active = 0;
  /** Whether the latest search was shown. Enter waits for it, so as not to open a stale match. */
  #answered = Promise.resolve(false);
  /** @type {Element | null} */
  #cameFrom = null;

  /**
   * @param {HTMLElement} root
   * @param {boolean} hasHeap
   */
  constructor(root, hasHeap) {
    this.#hasHeap = hasHeap;
    fill(root, this.#input, h("kbd", { "aria-hidden": "true" }, "/"), this.#popup);
    this.#input.addEventListener("input", () => this.#search());
    this.#input.addEventListener("focus", () => this.#search());
    this.#input.addEventListener("blur", () => this.#expand(false));
    this.#input.addEventListener("keydown", (event) => this.#press(event));
    this.#popup.addEventListener("mousedown", (event) => event.preventDefault()); // which would blur the input
    this.#popup.addEventListener("click", () => this.#input.blur());
    this.#popup.addEventListener("mousemove", ({ target }) => {
      const index = this.#options.findIndex((each) => each.contains(/** @type {Node} */ (target)));
      if (index >= 0 && index !== this.#active) this.#activate(index);
    });
  }

  focus() {
    this.#cameFrom = document.activeElement;
    this.#input.focus();
    this.#input.select();
  }

  /** @param {boolean} expanded */
  #expand(expanded) {
    this.#popup.hidden = !expanded;
    this.#input.ariaExpanded = String(expanded);
    if (!expanded) this.#input.removeAttribute("aria-activedescendant");
  }

  #search() {
    const words = this.#input.value.trim();
    this.#expand(words !== "");
    this.#answered = this.#show(words);
  }

  /** @param {string} words */
  async #show(words) {
    const shown = await this.#region.show("Indexing the names", async (signal) => {
      const page = await lookUp(words, signal);
      if (!words) return null;
      const found = options(words, page, this.#hasHeap);
      return found.length > 0 ? found : h("p", { class: "state", role: "status" }, whyNoMatch(page.report));
    });
    this.#options = [...this.#popup.querySelectorAll("a")];
    for (const [i, each] of this.#options.entries()) each.id = `search-option-${i}`;
    if (shown) this.#activate(0);
    return shown;
  }

  /** @param {number} index which wraps around */
  #activate(index) {
    this.#input.removeAttribute("aria-activedescendant");
    if (this.#options.length === 0) return;
    this.#active = (index + this.#options.length) % this.#options.length;
    for (const [i, each] of this.#options.entries()) each.ariaSelected = String(i === this.#active);
    this.#input.setAttribute("aria-activedescendant", this.#options[this.#active].id);
    this.#options[this.#active].scrollIntoView({ block: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.isComposing) return;
    if (event.key === "ArrowDown") this.#activate(this.#active + 1);
    else if (event.key === "ArrowUp") this.#activate(this.#active - 1);
    else if (event.key === "Enter" && event.shiftKey) this.#go(href("search", { q: this.#input.value.trim() }));
    else if (event.key === "Enter") this.#answered.then((shown) => shown && this.#go(this.#options[this.#active]?.href));
    else if (event.key === "Escape") this.#leave();
    else return;
    event.preventDefault();
  }

  /** @param {string | undefined} address */
  #go(address) {
    if (!address) return;
    this.#input.blur();
    location.assign(address);
  }

  #leave() {
    this.#input.blur();
    if (this.#cameFrom instanceof HTMLElement && this.#cameFrom !== this.#input) this.#cameFrom.focus();
  }
}

/**
 * Asking for no words only has the index built.
 * @param {string} words
 * @param {AbortSignal} [signal]
 */
function lookUp(words, signal) {
  return fetchPage("lookup", { search: words || " ", limit: shownMatches }, signal);
}

/**
 * @param {HTMLElement} root
 * @param {import("./main.js").Subject} subject
 */
export function offerSearch(root, subject) {
  const box = new SearchBox(root, subject.has_heap);
  addEventListener("keydown", (event) => {
    const isCommand = event.ctrlKey || event.metaKey;
    if (isCommand ? event.key === "k" : event.key === "/" && !(event.target instanceof HTMLInputElement)) {
      event.preventDefault();
      box.focus();
    }
  });
  // A real search will meet any error again, and show it. A source file has few names.
  if (!subject.is_source) setTimeout(() => lookUp("").catch(() => {}), warmAfterMs);
}
