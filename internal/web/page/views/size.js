// Where the bytes went: a treemap to drill into, beside its rows in order.

import { fetchPage, fetchReport } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { bytes, percent } from "../lib/format.js";
import { List } from "../lib/list.js";
import { choices } from "../lib/parts.js";
import { caveats, empty, Region } from "../lib/region.js";
import { href, to } from "../lib/route.js";
import { breadcrumbs, Tiles } from "../lib/tiles.js";
import { advicePage } from "./size/advice.js";
import { describe, legend, marks, tintAt, treemap } from "./size/treemap.js";

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} [short_name]
 * @property {string} [package]
 * @property {number} file_bytes
 * @property {number} memory_bytes
 * @property {number} inferred_bytes
 * @property {number} [unattributed_bytes]
 * @property {string} [address]
 * @property {boolean} [described]
 * @property {number} [summed_rows]
 * @property {Row[]} [rows]
 *
 * @typedef {object} Report
 * @property {Row[]} [in]
 * @property {boolean} [has_packages]
 * @property {{file_bytes: number, memory_bytes: number}} total
 * @property {Row[] | null} rows
 * @property {import("./size/advice.js").Advice} advice
 * @property {string[]} problems
 *
 * @typedef {object} Place what the fragment says
 * @property {string} by the keys
 * @property {string[]} in the row that is divided up, by its name under each of the first keys
 * @property {string | null} show "advice", in place of the map
 */

const byPlace = ["kind,module,function", "section,module,function"];
const swiftHierarchies = ["module,type,function", ...byPlace];
const haskellHierarchies = ["package,module,function", "module,function", ...byPlace];

/** A row with less of the total than this would be about ten pixels wide. */
const minPercent = 0.015;

/**
 * @param {Place} place
 * @param {number} levels below the row that is divided up
 */
function question(place, levels) {
  const keys = place.by.split(",").slice(0, place.in.length + levels);
  return { by: keys.join(), in: place.in, advice: String(place.show === "advice") };
}

/** @type {import("../main.js").Mount} */
export function mount(root, subject) {
  const toolbar = h("div", { class: "toolbar size-toolbar", hidden: true });
  const region = new Region(h("div", { class: "column" }));
  fill(root, toolbar, region.element);
  /** @type {string[]} */
  let cameFrom = [];
  return async (parameters) => {
    const place = { by: parameters.get("by") ?? swiftHierarchies[0], in: parameters.getAll("in"), show: parameters.get("show") };
    /** @type {Tiles<import("./size/treemap.js").Cell> | undefined} */
    let tiles;
    await region.show("Finding the owner of each byte", async (signal) => {
      /** @type {Report} */
      const report = await fetchReport("size", { ...question(place, 2), "min-percent": minPercent, limit: 0 }, signal);
      if (report.has_packages && !parameters.has("by")) {
        location.replace(href("size", { ...place, by: haskellHierarchies[0] }));
        return null;
      }
      toolbar.hidden = false;
      fill(toolbar, switches(report, place));
      const trail = trailOf(report, place, subject.name);
      if (place.show === "advice") return [trail, advicePage(report)];
      const explorer = explore(report, place, cameFrom[place.in.length]);
      [tiles, cameFrom] = [explorer.tiles, place.in];
      return [trail, caveats(report), explorer.element];
    });
    tiles?.offerFocus();
  };
}

/**
 * @param {Report} report
 * @param {Place} place
 */
function switches(report, place) {
  const hierarchies = report.has_packages ? haskellHierarchies : swiftHierarchies;
  const links = hierarchies.map((by) =>
    h("a", { href: href("size", { by, show: place.show }), title: by.replaceAll(",", " › ") }, `By ${by.split(",")[0]}`),
  );
  const pages = Object.entries({ Map: null, Advice: "advice" }).map(([title, show]) =>
    h("a", { href: href("size", { ...place, show }) }, title),
  );
  return [
    choices("Hierarchy", links, hierarchies.indexOf(place.by)),
    choices("Size", pages, place.show === "advice" ? 1 : 0),
    place.show !== "advice" && legend(),
  ];
}

/**
 * @param {Report} report
 * @param {Place} place
 * @param {string} file
 */
function trailOf({ total, in: rows = [] }, place, file) {
  const steps = [file, ...place.in].map((name, i) => ({ name, href: href("size", { ...place, in: place.in.slice(0, i) }) }));
  const row = rows.at(-1);
  return h(
    "div",
    { class: "tiles-trail" },
    breadcrumbs(steps),
    h("span", { class: "muted number" }, `${bytes(total.file_bytes)} on disk, ${bytes(total.memory_bytes)} in memory`),
    row?.described && h("a", { class: "number", href: to.type(row.name) }, "Declaration and layout"),
  );
}

/**
 * Returns the list and the map, each of which marks what is pointed at in the other.
 * @param {Report} report
 * @param {Place} place
 * @param {string | undefined} start the name of the row that the cursor is first on
 */
function explore(report, place, start) {
  const cells = (report.rows ?? []).map((row) => ({ row, outer: row }));
  const hasMore = place.in.length + 1 < place.by.split(",").length;
  const indivisible = new Set(
    cells.filter(({ row }) => row.rows?.[0].name === row.name && row.rows.length === 1).map(({ row }) => row.name),
  );
  /** @param {Row} row */
  const hrefOf = (row) => {
    if (hasMore && !row.summed_rows && !indivisible.has(row.name)) return href("size", { ...place, in: [...place.in, row.name] });
    return row.address ? to.code(row.address) : undefined;
  };
  /** @type {string | undefined} */
  let pointed;
  const list = rankedList(report, place, hrefOf, (row) => row.name === pointed);
  /** @type {Tiles<import("./size/treemap.js").Cell>} */
  const tiles = new Tiles({
    label: "Treemap",
    layOut: (width, height) => treemap(cells, { x: 0, y: 0, width, height }, hrefOf),
    describe: (cell) => describe(cell, report.total.file_bytes),
    startsAt: (cell) => cell.row.name === start,
    up: place.in.length > 0 ? href("size", { ...place, in: place.in.slice(0, -1) }) : undefined,
    onPoint: (cell) => {
      if (pointed === cell?.outer.name) return;
      pointed = cell?.outer.name;
      list.draw();
    },
  });
  list.element.addEventListener("pointerover", ({ target }) => {
    const position = /** @type {Element} */ (target).closest(".list-row")?.ariaPosInSet;
    tiles.highlight(position ? (cells[Number(position) - 1] ?? cells.at(-1)) : undefined);
  });
  list.element.addEventListener("pointerleave", () => tiles.highlight(undefined));
  const map = report.total.file_bytes > 0 ? tiles.element : empty("This takes no room on disk, only in memory.");
  return { tiles, element: h("div", { class: "split size-split" }, list.element, map) };
}

/**
 * @param {Report} report
 * @param {Place} place
 * @param {(row: Row) => string | undefined} hrefOf
 * @param {(row: Row) => boolean} isCurrent
 * @returns {List<Row & {rank: number}>}
 */
function rankedList({ total }, place, hrefOf, isCurrent) {
  const key = place.by.split(",")[place.in.length];
  return new List({
    label: `${key}s`,
    whyEmpty: "Nothing is in this row.",
    columns: [
      { title: "", width: "12px", cell: (row) => h("b", { class: "size-swatch tinted", style: tintAt(row.rank) }, marks(row)) },
      {
        title: key[0].toUpperCase() + key.slice(1),
        width: "minmax(0, 1fr)",
        class: "name",
        cell: (row) => h("span", { title: row.name }, row.short_name ?? row.name),
      },
      { title: "On disk", width: "76px", class: "number", cell: (row) => bytes(row.file_bytes) },
      { title: "Share", width: "48px", class: "number muted", cell: (row) => percent(row.file_bytes, total.file_bytes) },
    ],
    fetch: async (offset, limit) => {
      /** @type {{report: Report, total: number}} */
      const { report, total } = await fetchPage("size", { ...question(place, 1), offset, limit });
      return { items: (report.rows ?? []).map((row, i) => ({ ...row, rank: offset + i })), total };
    },
    href: (row) => hrefOf(row) ?? location.hash,
    isCurrent: (row) => isCurrent(row),
  });
}
