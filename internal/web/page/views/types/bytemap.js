// Draws runs of bytes in rows, as a hex dump lays them out.

import { h } from "../../lib/dom.js";
import { count, number } from "../../lib/format.js";

/**
 * @typedef {object} Run
 * @property {number} key shared with its row of a table
 * @property {string} name
 * @property {number} offset
 * @property {number} size
 * @property {"field" | "header" | "padding"} look
 * @property {Record<string, number>} [style] its tint
 */

const mostRows = 40;
/** The most whole rows of one run that are drawn one by one. */
const longestUnfolded = 3;

/** @param {Run[]} runs in the order of their offsets */
export function byteMap(runs) {
  const size = runs.reduce((end, run) => Math.max(end, run.offset + run.size), 0);
  const width = size <= 160 ? 8 : 16;
  const ruler = Array.from({ length: width }, (_, i) => h("span", { class: "ruler" }, i));
  const rows = [h("div", {}, h("span"), ruler)];
  let start = 0;
  while (start < size && rows.length <= mostRows) {
    const inRow = runs.filter((run) => run.offset < start + width && run.offset + run.size > start);
    const whole =
      inRow.length === 1 && inRow[0].offset <= start ? Math.floor((inRow[0].offset + inRow[0].size - start) / width) : 0;
    const isFolded = whole > longestUnfolded;
    const pieces = inRow.map((run, i) => piece(run, start, width, isFolded, inRow[i - 1]));
    rows.push(h("div", { class: isFolded && "folded" }, h("span", { class: "ruler" }, start), pieces));
    start += width * (isFolded ? whole : 1);
  }
  return h(
    "div",
    {
      class: "bytemap",
      style: { "--bytes": width },
      role: "img",
      "aria-label": `A map of ${count(size, "byte")}. The table lists them.`,
    },
    rows,
    start < size && h("p", { class: "muted" }, `and ${count(size - start, "more byte")}`),
  );
}

/**
 * Draws the part of a run that is in the row at start.
 * @param {Run} run
 * @param {number} start
 * @param {number} width
 * @param {boolean} isFolded
 * @param {Run | undefined} before its neighbour in the row
 */
function piece({ key, name, offset, size, look, style }, start, width, isFolded, before) {
  const [first, end] = [Math.max(offset - start, 0), Math.min(offset + size - start, width)];
  const attributes = {
    class: `run is-${look} ${style ? "tinted" : ""} ${offset < start && !isFolded ? "continued" : ""}`,
    style: { ...style, "grid-column": `${first + 2} / ${end + 2}` },
    title: `${name}: ${count(size, "byte")} at ${number(offset)}`,
    "data-key": key,
  };
  // A field too narrow for its name borrows the padding after it.
  const isLent = look === "padding" && before && before.size <= width / 8 && before.name.length > 4 && size >= width / 4;
  const label =
    look === "padding"
      ? isLent && h("span", {}, `← ${before.name}`)
      : (end - first > width / 8 || (offset >= start && size >= width / 8)) && name;
  return h("span", attributes, label, isFolded && ` ⋯ ${count(size, "byte")}`);
}
