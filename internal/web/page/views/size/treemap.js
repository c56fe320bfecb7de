// Two levels of a size report, as tiles whose areas are their bytes.

import { h } from "../../lib/dom.js";
import { bytes, percent, tint } from "../../lib/format.js";
import { facts } from "../../lib/parts.js";
import { squarify } from "./squarify.js";

/**
 * @typedef {import("../size.js").Row} Row
 * @typedef {import("../../lib/tiles.js").Box} Box
 * @typedef {{row: Row, outer: Row}} Cell a row, and the row of the first level that it is or is in
 * @typedef {import("../../lib/tiles.js").Tile<Cell>} Tile
 */

const titleHeight = 21;
const margin = 3;
/** Where a line may break: after punctuation, or at the hump of a name in camel case. */
const wordEnd = /(?<=[a-z\d][._:(<])|(?<=[a-z])(?=[A-Z])/;

/**
 * The long tail has one colour, or it would be confetti.
 * @param {number} rank
 */
export function tintAt(rank) {
  return tint(Math.min(rank, 40));
}

/**
 * @param {Cell[]} cells of the first level
 * @param {Box} whole
 * @param {(row: Row) => string | undefined} hrefOf
 * @returns {Tile[]}
 */
export function treemap(cells, whole, hrefOf) {
  return place(cells, whole).flatMap(({ item, box }, rank) => {
    const { row } = item;
    const [href, style] = [hrefOf(row), tintAt(rank)];
    const inside = {
      x: box.x + margin,
      y: box.y + titleHeight,
      width: box.width - 2 * margin,
      height: box.height - titleHeight - margin,
    };
    const rows = inside.width > 40 && inside.height > 20 ? (row.rows ?? []) : [];
    const isDivided = rows.length > 1 || (rows.length === 1 && rows[0].name !== row.name && !rows[0].summed_rows);
    const element = isDivided ? group(row, box, style) : leaf(row, box, style);
    const inner = isDivided ? rows.map((inner) => ({ row: inner, outer: row })) : [];
    const details = place(inner, inside).map((at) => ({
      ...at,
      name: "",
      href,
      isDetail: true,
      element: leaf(at.item.row, at.box, style),
    }));
    return [{ item, box, href, element, name: `${row.name}, ${bytes(row.file_bytes)}` }, ...details];
  });
}

/**
 * @param {Cell[]} cells
 * @param {Box} box
 */
function place(cells, box) {
  const onDisk = cells.filter((cell) => cell.row.file_bytes > 0);
  const weights = onDisk.map((cell) => cell.row.file_bytes);
  return squarify(weights, box).map((box, i) => ({ item: onDisk[i], box }));
}

/**
 * @param {Row} row
 * @param {Box} box
 * @param {Record<string, number>} style
 */
function group(row, box, style) {
  const size = box.width > 150 && h("small", {}, bytes(row.file_bytes));
  return h("div", { class: "size-group tinted", style }, nameOf(row, 1), size);
}

/**
 * @param {Row} row
 * @param {Box} box
 * @param {Record<string, number>} style
 */
function leaf(row, { width, height }, style) {
  const lines = width < 52 ? 0 : Math.floor((height - 6) / 14);
  const nameLines = width < 90 ? 1 : Math.min(Math.max(lines - 1, 1), 4);
  const isGrey = row.unattributed_bytes === row.file_bytes;
  return h(
    "div",
    {
      class: ["size-leaf tinted", row.summed_rows && "summed", isGrey && "grey"].filter(Boolean).join(" "),
      style: { ...style, "--lines": nameLines },
    },
    marks(row),
    lines > 0 && nameOf(row, nameLines),
    lines > 1 && width > 62 && h("small", {}, bytes(row.file_bytes)),
  );
}

/**
 * A Haskell module's name says most at its end, so that is what is kept.
 * @param {Row} row
 * @param {number} lines that it may take
 */
function nameOf(row, lines) {
  if (row.package) return h("span", { class: "line tail" }, h("bdi", {}, row.name));
  const name = row.short_name ?? row.name;
  if (lines === 1) return h("span", { class: "line" }, name);
  return h(
    "span",
    {},
    name.split(wordEnd).flatMap((word) => [word, h("wbr")]),
  );
}

/**
 * Covers as much of a tile as is inferred, or unattributed.
 * @param {Row} row
 */
export function marks({ file_bytes, inferred_bytes, unattributed_bytes = 0 }) {
  return [
    unattributed_bytes > 0 && h("i", { class: "unattributed", style: { width: percent(unattributed_bytes, file_bytes) } }),
    inferred_bytes > 0 && h("i", { class: "inferred", style: { width: percent(inferred_bytes, file_bytes) } }),
  ];
}

export function legend() {
  const meanings = {
    stated: "A symbol or a record names the owner",
    inferred: "The owner follows from callers and neighbours",
    unattributed: "Only the section is known",
  };
  const keys = Object.entries(meanings).map(([kind, title]) => h("li", { title }, h("b", {}, h("i", { class: kind })), kind));
  return h("ul", { class: "size-legend tinted", style: tint(0), "aria-label": "Legend" }, keys);
}

/**
 * @param {Cell} cell
 * @param {number} total
 */
export function describe({ row, outer }, total) {
  const { file_bytes, memory_bytes, inferred_bytes, unattributed_bytes = 0 } = row;
  return [
    row !== outer && h("p", { class: "muted" }, outer.name),
    h("p", { class: "name" }, row.name),
    facts([
      ["On disk", `${bytes(file_bytes)} · ${percent(file_bytes, total)}`],
      ["In memory", bytes(memory_bytes)],
      ["Inferred", inferred_bytes > 0 && percent(inferred_bytes, file_bytes)],
      ["Unattributed", unattributed_bytes > 0 && percent(unattributed_bytes, file_bytes)],
      ["Package", row.package],
    ]),
  ];
}
