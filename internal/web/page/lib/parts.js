// Small pieces that several views draw.

import { h } from "./dom.js";
import { percent } from "./format.js";
import { hrefWith } from "./route.js";

/** @import { Attributes, Child } from "./dom.js" */

/** How many letters at the end of a name are always shown. */
const keptEnd = 18;

/**
 * A name on one line, which loses its middle where there is no room, as generic types differ at their ends.
 * @param {string} name
 * @param {string} [title]
 */
export function shortened(name, title = name) {
  const letters = [...name];
  const cut = Math.max(letters.length - keptEnd, letters.length >> 1);
  const [start, end] = [letters.slice(0, cut), letters.slice(cut)].map((part) => h("span", {}, part.join("")));
  return h("span", { class: "shortened", title }, start, end);
}

/**
 * A link to the current address with some changes. It keeps what joins the address after it is drawn.
 * @param {import("./route.js").Parameters} changes
 * @param {Attributes} attributes
 * @param {Child} text
 */
export function linkWith(changes, attributes, text) {
  const link = h("a", { ...attributes, href: hrefWith(changes) }, text);
  link.addEventListener("click", () => link.setAttribute("href", hrefWith(changes)));
  return link;
}

/**
 * Links of which one, if any, is current.
 * @param {string} label
 * @param {HTMLElement[]} links
 * @param {number} current its index
 */
export function choices(label, links, current) {
  links[current]?.setAttribute("aria-current", "true");
  return h("nav", { class: "choices", "aria-label": label }, links);
}

/**
 * @param {string} label
 * @param {(text: string) => void} onChange
 */
export function filterBox(label, onChange) {
  const input = h("input", { type: "search", placeholder: label, "aria-label": label, spellcheck: "false", autocomplete: "off" });
  input.addEventListener("input", () => onChange(input.value));
  return input;
}

/**
 * Values beside their terms, leaving out those that are empty.
 * @param {[term: Child, value: Child][]} rows
 */
export function facts(rows) {
  const known = rows.filter(([, value]) => [value].flat().some(Boolean));
  return h(
    "dl",
    { class: "facts" },
    known.flatMap(([term, value]) => [h("dt", {}, term), h("dd", {}, value)]),
  );
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function shareBar(part, whole) {
  const share = percent(part, whole);
  return h("span", { class: "share" }, h("i", { style: { "--part": share } }), share);
}
