// A block of memory word by word, with what each word is.

import { fetchReport } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { failure } from "../../lib/region.js";

/**
 * @typedef {{address: string, bits: string, field?: string, meaning?: string, target?: string}} Word
 * @typedef {{address: string, size: number, title: string, words: Word[], omitted?: number, error?: string}} Block
 */

const mostWords = 2048;

/**
 * @param {string} expression
 * @param {number} length in words
 * @param {AbortSignal} [signal]
 * @returns {Promise<Block>}
 */
export async function fetchWords(expression, length, signal = undefined) {
  return (await fetchReport("print", { expression, raw: true, depth: 1, length }, signal)).raw.blocks[0];
}

/**
 * @param {Block} block
 * @param {string} expression that gave it
 * @param {(address: string) => string} link
 * @returns {HTMLElement}
 */
export function wordTable(block, expression, link) {
  const rows = block.words.map((word) => {
    const digits = word.bits === "0x0" ? "" : word.bits.slice("0x".length);
    return h(
      "tr",
      {},
      h("td", { class: "number muted" }, `+${BigInt(word.address) - BigInt(block.address)}`),
      h("td", { class: "bits" }, h("span", {}, "0".repeat(16 - digits.length)), digits),
      h("td", {}, h("span", {}, word.field)),
      h("td", { class: "muted" }, word.target ? h("a", { href: link(word.target) }, `→\u00a0${word.meaning}`) : word.meaning),
    );
  });
  const showMore = () =>
    fetchWords(expression, mostWords).then(
      (longer) => {
        const table = wordTable(longer, expression, link);
        element.replaceWith(table);
        table.focus({ preventScroll: true }); // The button had it.
      },
      (error) => element.append(failure(error)),
    );
  const more = block.omitted && count(block.omitted, "more word");
  const element = h(
    "div",
    { class: "words", tabindex: -1 },
    h("table", { class: "name", "aria-label": "Raw words" }, h("tbody", {}, rows)),
    more ? h("button", { type: "button", onclick: showMore, disabled: rows.length >= mostWords }, more) : null,
    block.error && failure(block.error),
  );
  return element;
}
