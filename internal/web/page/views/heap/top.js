// The dominator tree as an icicle: each node is as wide as the bytes that it retains.

import { fetchReport } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { bytes, count, number, percent, tintOf } from "../../lib/format.js";
import { facts, shortened } from "../../lib/parts.js";
import { caveats, empty, Region } from "../../lib/region.js";
import { href, to } from "../../lib/route.js";
import { breadcrumbs, Tiles } from "../../lib/tiles.js";
import { heapToolbar } from "./tabs.js";

/** @import { Amount } from "./reports.js" */

/**
 * @typedef {{children: Owner[], rest: Amount & {rows: number}}} Branches
 * @typedef {Branches & {total: Amount, problems: string[]}} Report
 * @typedef {Amount & Branches & {type: string, package?: string, retained: Amount, example: string,
 *   field?: string, root?: {kind: string, name?: string}}} Owner
 *
 * @typedef {object} Bar a node, the whole heap, or the nodes that were left out under one
 * @property {string} title
 * @property {Amount} retained
 * @property {Owner} [node]
 * @property {string} [via] the field or the root that holds it
 * @property {string} [href]
 * @property {Bar[]} bars
 */

/** @type {Record<string, string>} */
const unnamedRoots = { unseen: "no root", runtime: "the runtime", allocation: "another allocation" };

const barHeight = 40;
const nodesAtOnce = 1500;

/** @type {import("../../main.js").Mount} */
export function mount(root) {
  const region = new Region(h("div", { class: "column" }));
  fill(root, heapToolbar("top"), region.element);
  return async (parameters) => {
    const under = parameters.get("under");
    /** @type {Tiles<Bar> | undefined} */
    let tiles;
    await region.show("Finding what retains what", async (signal) => {
      /** @type {Report} */
      const report = await fetchReport("heap/top", { under, limit: nodesAtOnce }, signal);
      if (report.children.length === 0) return [caveats(report), empty("No object is alive.")];
      const path = pathTo(under, {
        title: "All objects",
        retained: report.total,
        href: href("heap/top"),
        bars: barsOf(report, true),
      });
      const focus = path[path.length - 1];
      const details = h("aside", { class: "retained-details", "aria-label": "The chosen node" });
      tiles = new Tiles({
        label: "Dominator tree",
        layOut: (width) => icicle(path, width),
        describe: (bar) => describe(bar, report.total),
        startsAt: (bar) => bar === (under ? focus : focus.bars[0]),
        up: path.at(-2)?.href,
        onCursor: (bar) => fill(details, describe(bar, report.total), bar.node && links(bar.node), retainedBy(bar)),
      });
      const trail = breadcrumbs(path.map((bar) => ({ name: bar.title, href: bar.href ?? "" })));
      const size = h("span", { class: "muted number" }, amount(focus.retained));
      return [
        h("div", { class: "tiles-trail" }, trail, size),
        caveats(report),
        h("div", { class: "split retained" }, tiles.element, details),
      ];
    });
    tiles?.offerFocus();
  };
}

/**
 * @param {Branches} branches
 * @param {boolean} areRoots
 * @returns {Bar[]}
 */
function barsOf({ children, rest }, areRoots) {
  const bars = children.map((node) => ({
    title: node.type,
    retained: node.retained,
    node,
    via: areRoots ? rootName(node) : node.field,
    href: href("heap/top", { under: node.example }),
    bars: barsOf(node, false),
  }));
  return rest.rows > 0 ? [...bars, { title: `${number(rest.rows)} more`, retained: rest, bars: [] }] : bars;
}

/** @param {Owner} node */
function rootName({ root }) {
  if (!root) return "several owners";
  return root.name || (unnamedRoots[root.kind] ?? `a ${root.kind}`);
}

/**
 * A narrowed report has one node at each level, down to the one that was asked for.
 * @param {string | null} under
 * @param {Bar} top
 */
function pathTo(under, top) {
  const path = [top];
  for (let bar = top; under && Number(bar.node?.example) !== Number(under) && bar.bars.length > 0; path.push(bar))
    bar = bar.bars[0];
  return path;
}

/**
 * The last of the path, and the bars above it, take the whole width.
 * @param {Bar[]} path
 * @param {number} whole
 */
function icicle(path, whole) {
  const focus = path[path.length - 1];
  const tiles = path.map((bar, depth) => tile(bar, 0, depth, whole, bar !== focus));
  const scale = whole / (focus.retained.bytes || 1);
  /** @type {(parent: Bar, x: number, depth: number) => void} */
  const descend = (parent, x, depth) => {
    const [end, thinnest] = [x + parent.bars.reduce((sum, bar) => sum + bar.retained.bytes * scale, 0), 3];
    for (const [i, bar] of parent.bars.entries()) {
      const width = bar.retained.bytes * scale;
      if (width < thinnest) {
        const slivers = {
          title: "Too small to draw",
          retained: { count: 0, bytes: 0 },
          href: parent.href,
          bars: parent.bars.slice(i),
        };
        if (end - x >= thinnest) tiles.push(tile(slivers, x, depth, end - x, false));
        return;
      }
      tiles.push(tile(bar.href ? bar : { ...bar, href: parent.href }, x, depth, width, false));
      descend(bar, x, depth + 1);
      x += width;
    }
  };
  descend(focus, 0, path.length);
  return tiles;
}

/**
 * @param {Bar} bar
 * @param {number} x
 * @param {number} depth
 * @param {number} width
 * @param {boolean} isAbove the bar that fills the width
 */
function tile(bar, x, depth, width, isAbove) {
  const { title, via, node, retained, href } = bar;
  const size = retained.count > 0 ? bytes(retained.bytes) : "";
  const element = h(
    "div",
    { class: ["retained-bar", node && "tinted", isAbove && "above"].filter(Boolean).join(" "), style: node && tintOf(node.type) },
    width > 36 && [
      h("span", {}, title),
      h("small", {}, [size, node && node.count > 1 && `×${number(node.count)}`, via].filter(Boolean).join(" · ")),
    ],
  );
  return { item: bar, box: { x, y: depth * barHeight, width, height: barHeight }, name: `${title}, ${size}`, href, element };
}

/** @param {Amount} objects */
function amount(objects) {
  return `${bytes(objects.bytes)} in ${count(objects.count, "object")}`;
}

/**
 * @param {Bar} bar
 * @param {Amount} total
 */
function describe({ title, retained, node, via }, total) {
  const isSummed = retained.count > 0;
  return [
    h("p", { class: "name" }, title),
    facts([
      ["Retains", isSummed && amount(retained)],
      ["Of the heap", isSummed && percent(retained.bytes, total.bytes)],
      ["Itself", node && amount(node)],
      [node?.field ? "In field" : "Held by", via],
      ["Package", node?.package],
    ]),
  ];
}

/** @param {Owner} node */
function links({ type, example }) {
  return h(
    "nav",
    { "aria-label": "More about it" },
    h("a", { href: to.instances(type) }, "All instances"),
    h("a", { href: to.object(example) }, "The largest"),
    h("a", { href: to.paths(type) }, "Paths to roots"),
  );
}

/**
 * Lists the largest bars under one, which reaches those that are too thin to point at.
 * @param {Bar} parent
 */
function retainedBy({ bars }) {
  const rows = bars.slice(0, 50).map(({ title, via, retained, href }) => {
    const name = shortened(via ? `${via}: ${title}` : title);
    return h("a", { class: "retained-row", href }, name, h("span", { class: "number muted" }, bytes(retained.bytes)));
  });
  return rows.length > 0 && h("section", {}, h("h2", {}, "Keeps alive"), rows);
}
