// Small pieces that the parts of the Types view share.

import { h } from "../../lib/dom.js";
import { number, tint } from "../../lib/format.js";
import { linkWith } from "../../lib/parts.js";

/** @typedef {import("../../lib/dom.js").Child} Child */

const kinds = ["struct", "enum", "class", "protocol", "constructor", "extension", "actor", "dictionary"];

/**
 * @param {string} kind
 * @param {boolean} [isBrief] whether to show only its initial
 */
export function kindBadge(kind, isBrief = false) {
  const style = tint(kinds.includes(kind) ? kinds.indexOf(kind) : kinds.length);
  const initial = kind === "extension" ? "X" : kind[0].toUpperCase();
  return isBrief
    ? h("span", { class: "badge tinted initial", style, title: kind, role: "img", "aria-label": kind }, initial)
    : h("span", { class: "badge tinted", style }, kind);
}

/**
 * Links to a type, and keeps the list's filter and module as they are when it is followed.
 * @param {string} name
 * @param {Child} [text]
 */
export function typeLink(name, text = name) {
  return linkWith({ name, all: null }, { class: "name", title: name }, text);
}

/** @param {number | null | undefined} n */
export function figure(n) {
  return n === null || n === undefined ? "?" : number(n);
}

/** @param {([label: string, value: Child, remark?: string] | false)[]} facts */
export function figures(facts) {
  return h(
    "dl",
    { class: "type-figures" },
    facts.map((fact) => fact && h("div", { title: fact[2] }, h("dt", {}, fact[0]), h("dd", {}, fact[1]))),
  );
}

/**
 * Appends the first items to a table or a list, and a button for more of them.
 * @template Item
 * @param {HTMLElement} parent
 * @param {Item[]} items
 * @param {(item: Item, index: number) => HTMLElement} draw
 * @param {number} [first]
 * @returns {HTMLElement | false} the button, to put after parent
 */
export function some(parent, items, draw, first = 64) {
  const batch = 1000;
  let drawn = 0;
  const button = h("button", { type: "button", class: "type-more" });
  /** @param {number} end */
  const drawTo = (end) => {
    for (; drawn < Math.min(end, items.length); drawn++) parent.append(draw(items[drawn], drawn));
    button.textContent = `Show ${number(Math.min(batch, items.length - drawn))} more`;
    button.hidden = drawn === items.length;
  };
  button.addEventListener("click", () => drawTo(drawn + batch));
  drawTo(first);
  return !button.hidden && button;
}

/**
 * @template Item
 * @param {string[]} titles of which those of numbers start with "#"
 * @param {Item[]} items
 * @param {(item: Item, index: number) => HTMLElement} row
 */
export function table(titles, items, row) {
  const body = h("tbody");
  const head = titles.map((title) => h("th", { class: title.startsWith("#") && "number" }, title.replace("#", "")));
  return h("div", { class: "type-table" }, h("table", {}, h("thead", {}, h("tr", {}, head)), body), some(body, items, row));
}

/**
 * @param {Child} title
 * @param {number | null} total
 * @param {...Child} content
 */
export function section(title, total, ...content) {
  return h(
    "section",
    { "aria-label": typeof title === "string" && title },
    h("h2", { "data-total": total !== null && number(total) }, title),
    ...content,
  );
}

/**
 * @param {string} title
 * @param {string[]} names
 */
export function namesSection(title, names) {
  const list = h("ul", { class: "type-names" });
  const more = some(list, names, (name) => h("li", {}, typeLink(name)), 36);
  return names.length > 0 && section(title, names.length, list, more);
}
