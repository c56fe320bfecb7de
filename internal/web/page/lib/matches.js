// The matches of a search, as the search box and the view of all results both show them.

import { h } from "./dom.js";
import { count, tint } from "./format.js";
import { href, to } from "./route.js";

/**
 * @typedef {object} Match
 * @property {string} address
 * @property {string | null} name mangled
 * @property {string} display
 * @property {string} role
 * @property {boolean} code
 * @property {boolean} exported
 * @property {number | null} size
 * @property {string} [package]
 * @property {boolean} type
 * @property {string[]} marked
 * @property {string[]} marked_base
 */

/**
 * @typedef {object} Location
 * @property {string} address
 * @property {number | null} offset
 * @property {string | null} function
 * @property {Match | null} symbol
 * @property {string} [reason]
 */

/**
 * @typedef {object} Lookup
 * @property {Match[]} symbols
 * @property {Location[]} [addresses]
 * @property {{name: string, display: string, language: string}} [demangled]
 * @property {number} searched
 * @property {boolean} stripped
 */

/** @param {string[]} parts of which every second one matched */
export function marked(parts) {
  return parts.map((part, i) => (i % 2 === 1 ? h("mark", {}, part) : part));
}

/** @param {Match} match */
export function roleBadge(match) {
  const tinted = match.type || match.code;
  return h("span", { class: tinted ? "badge tinted" : "badge", style: tint(match.type ? 3 : 0) }, match.role);
}

/** @param {Match} match */
export function destination(match) {
  if (match.type) return to.type(match.display);
  if (match.code) return to.code(match.address);
  return match.name ? to.explanation(match.name) : href("name", { address: match.address });
}

/** @param {Lookup} report */
export function whyNoMatch({ searched, stripped }) {
  const excuse = stripped ? " The file is stripped, so most of its functions have no name." : "";
  return `No match among its types and ${count(searched, "symbol")}.${excuse}`;
}
