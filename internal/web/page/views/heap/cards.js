// Lists of cards, which differ in height and so are shown a page at a time.

import { h } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { shortened } from "../../lib/parts.js";
import { hrefWith, to } from "../../lib/route.js";

/** @import { Child } from "../../lib/dom.js" */

export const cardsPerPage = 24;

/**
 * Returns the offset and limit of the page that a parameter of the address names.
 * @param {URLSearchParams} parameters
 * @param {string} name
 */
export function pageOf(parameters, name) {
  return { offset: Math.max(0, Number.parseInt(parameters.get(name) ?? "", 10) || 0), limit: cardsPerPage };
}

/**
 * Returns a page of cards, with links to the others if there are any.
 * @param {string} name of the parameter that holds the offset
 * @param {number} offset
 * @param {number} total
 * @param {HTMLElement[]} cards
 */
export function deck(name, offset, total, cards) {
  const end = offset + cards.length;
  /** @type {(title: string, start: number) => HTMLElement} */
  const link = (title, start) => h("a", { href: hrefWith({ [name]: start || null }) }, title);
  const pager = h(
    "nav",
    { class: "deck-pager", "aria-label": "Pages" },
    h("span", { class: "muted" }, end > offset ? `${number(offset + 1)} to ${number(end)} of ${number(total)}` : "Past the end"),
    offset > 0 && link("Previous", end > offset ? Math.max(0, offset - cardsPerPage) : 0),
    end < total && link("Next", end),
  );
  const attributes = { class: `deck deck-${name}`, "data-name": name, "data-offset": offset, tabindex: -1 };
  return h("div", attributes, cards, (offset > 0 || end < total) && pager);
}

/**
 * Shows new content in a region. If that turns a deck's page, the focus goes to its first card.
 * @param {import("../../lib/region.js").Region} region
 * @param {string} activity
 * @param {(signal: AbortSignal) => Promise<Child>} draw
 */
export async function showDecks(region, activity, draw) {
  const decks = () => [...region.element.querySelectorAll(".deck")].filter((element) => element instanceof HTMLElement);
  const before = new Map(decks().map(({ dataset }) => [dataset.name, dataset.offset]));
  if (!(await region.show(activity, draw))) return;
  const turned = decks().find(({ dataset }) => (before.get(dataset.name) ?? "0") !== dataset.offset);
  region.element.scrollTop = 0;
  turned?.scrollIntoView();
  turned?.focus({ preventScroll: true });
}

/**
 * @param {Child} heading
 * @param {...Child} body
 */
export function card(heading, ...body) {
  return h("article", { class: "deck-card" }, h("header", {}, heading), ...body);
}

/** @param {string} type */
export function instancesLink(type) {
  return h("a", { class: "name", href: to.instances(type) }, shortened(type));
}

/**
 * Draws the first few items, and the others a hundred at a time on request.
 * @template Item
 * @param {Item[]} items
 * @param {number} few
 * @param {(item: Item) => HTMLElement} draw
 * @returns {HTMLElement[]}
 */
export function firstFew(items, few, draw) {
  const [shown, rest] = [items.slice(0, few).map(draw), items.slice(few)];
  if (rest.length === 0) return shown;
  const onclick = () => {
    const next = firstFew(rest, 100, draw);
    button.replaceWith(...next);
    next[0].tabIndex = -1;
    next[0].focus();
  };
  const button = h("button", { type: "button", class: "deck-more", onclick }, `${number(rest.length)} more`);
  return [...shown, button];
}
