// What the program can no longer reach, and the waste among what it can.

import { fetchReport } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { bytes, count, number } from "../../lib/format.js";
import { List } from "../../lib/list.js";
import { facts, shortened } from "../../lib/parts.js";
import { caveats, Region } from "../../lib/region.js";
import { to } from "../../lib/route.js";
import { card, cardsPerPage, deck, firstFew, instancesLink, pageOf, showDecks } from "./cards.js";
import { drawLink, drawPath } from "./chain.js";
import { legend } from "./drawing.js";
import { drawRing } from "./ring.js";
import { heapToolbar } from "./tabs.js";

/** @import { Amount, TypeRow } from "./reports.js" */
/** @typedef {TypeRow & {suspected: number}} LeakedType */
/** @typedef {TypeRow & {example: string, keeps: TypeRow[]}} Orphans */
/** @typedef {Amount & {summary: string, advice: string, holder: import("./chain.js").Path | null}} Finding */

/**
 * @typedef {object} Cycle
 * @property {number} count
 * @property {number} bytes
 * @property {string} type
 * @property {boolean} suspected
 * @property {number} smallest
 * @property {number} largest
 * @property {import("./drawing.js").Step[]} steps
 * @property {{from: string, field: string, to: string}[]} other_links
 * @property {TypeRow[]} members
 * @property {TypeRow[]} keeps
 * @property {string} advice
 */

/**
 * @typedef {object} Leaks
 * @property {number} searched
 * @property {Amount} total
 * @property {Amount} suspected
 * @property {Cycle[]} cycles
 * @property {Orphans[]} orphans
 * @property {Finding[]} findings
 * @property {LeakedType[]} types
 * @property {{rows: number}} rest_cycles
 * @property {{rows: number}} rest_orphans
 * @property {{rows: number}} rest_findings
 * @property {{rows: number}} rest
 * @property {string[]} problems
 */

/** A wider ring has a row to itself, as its text would shrink too far. */
const widestSharedRing = 490;

/** @typedef {"cycles" | "orphans" | "findings"} Section */

/**
 * @type {{name: Section, title: string, note?: string, cards: (report: Leaks) => HTMLElement[],
 *   drawings?: (report: Leaks) => Parameters<typeof legend>[0]}[]}
 */
const sections = [
  { name: "cycles", title: "Retain cycles", cards: (report) => report.cycles.map(cycle), drawings: (report) => report.cycles },
  {
    name: "orphans",
    title: "Over-retained",
    note:
      "These are retained, but nothing in memory points to them. Look for a retain without its release, " +
      "unless their address was given to the kernel or is kept in disguise.",
    cards: (report) => report.orphans.map(orphans),
  },
  {
    name: "findings",
    title: "Reachable, but wasted",
    cards: (report) => report.findings.map(finding),
    drawings: (report) => report.findings.flatMap(({ holder }) => holder ?? []),
  },
];

/** @type {import("../../main.js").Mount} */
export function mount(root) {
  const region = new Region(h("div", { class: "document decks" }));
  root.append(heapToolbar("leaks"), region.element);
  return (parameters) =>
    showDecks(region, "Looking for leaks", async (signal) => {
      /** @type {Leaks} */
      const first = await fetchReport("heap/leaks", { limit: cardsPerPage }, signal);
      const drawn = sections.map(async ({ name, title, note, cards, drawings }) => {
        const [total, page] = [rowsOf(first, name), pageOf(parameters, name)];
        if (total === 0) return null;
        /** @type {Leaks} */
        const report = page.offset === 0 ? first : await fetchReport("heap/leaks", page, signal);
        const list = deck(name, page.offset, total, cards(report));
        return section(title, total, note && h("p", { class: "muted" }, note), list, drawings && legend(drawings(report)));
      });
      const shown = [...(await Promise.all(drawn)), leakedTypes(first, signal)].filter((element) => element !== null);
      return [verdict(first, shown), caveats(first), ...shown];
    });
}

/**
 * @param {Leaks} first the first page
 * @param {Section} name
 */
function rowsOf(first, name) {
  return first[name].length + first[`rest_${name}`].rows;
}

/**
 * @param {string} title
 * @param {number} total
 * @param {...import("../../lib/dom.js").Child} body
 */
function section(title, total, ...body) {
  return h("section", { tabindex: -1 }, h("h2", {}, `${title} `, h("span", { class: "badge" }, number(total))), ...body);
}

/** @param {HTMLElement} target a section */
function jumpTo(target) {
  const onclick = () => {
    target.scrollIntoView();
    target.focus({ preventScroll: true });
  };
  const words = [...(target.querySelector("h2")?.childNodes ?? [])].map((node) => node.cloneNode(true));
  return h("button", { type: "button", onclick }, words);
}

/**
 * @param {Leaks} report
 * @param {HTMLElement[]} shown the sections below
 */
function verdict(report, shown) {
  const { total, suspected, searched } = report;
  const [kinds, findings] = [rowsOf(report, "cycles"), rowsOf(report, "findings")];
  const among = count(searched, "allocation");
  const isProven = suspected.count < total.count;
  const details = [
    total.count > 0 && `Found among ${among}${kinds > 0 ? `, with ${count(kinds, "kind of cycle", "kinds of cycle")}` : ""}.`,
    suspected.count > 0 && (isProven ? `Only suspected: ${count(suspected.count, "object")}.` : "All are only suspected."),
    findings > 0 && "Some memory is reachable, but wasted.",
  ].filter(Boolean);
  const fate = isProven ? "leaked" : details.length > 0 ? "suspected" : "alive";
  return h(
    "div",
    { class: `leaks-verdict fate ${fate}` },
    h("h1", {}, total.count > 0 ? `${count(total.count, "leaked object")}, ${bytes(total.bytes)}` : `No leaks among ${among}`),
    h("p", {}, details.join(" ") || "No cycle is cut off from the roots, and no waste was found."),
    shown.length > 1 && h("nav", { "aria-label": "Sections" }, shown.map(jumpTo)),
  );
}

/**
 * @param {number} n
 * @param {HTMLElement} what
 * @param {string} size
 * @param {boolean} isSuspected
 */
function tally(n, what, size, isSuspected) {
  const doubt = isSuspected && h("span", { class: "badge fate suspected" }, "suspected");
  return [h("strong", {}, `${number(n)} ×`), what, doubt, h("span", { class: "leaks-size" }, size)];
}

/** @param {TypeRow[]} rows */
function typeRows(rows) {
  return firstFew(rows, 4, (row) => h("div", { class: "leaks-type" }, `${number(row.count)} × `, instancesLink(row.type)));
}

/** @param {string} text */
function advice(text) {
  return h("p", { class: "leaks-advice" }, text);
}

/** @param {Cycle} c */
function cycle(c) {
  const size = `${c.smallest < c.largest ? `${number(c.smallest)} to ` : ""}${count(c.largest, "object")} each`;
  const doubt = "No root reaches it, but its reference counts are not all explained.";
  const ring = drawRing(c.steps);
  const element = card(
    tally(c.count, instancesLink(c.type), bytes(c.bytes), c.suspected),
    h("div", { class: "leaks-ring" }, ring),
    facts([
      ["Size", size],
      ["Members", typeRows(c.members)],
      ["Also keeps", typeRows(c.keeps)],
      ["Suspected", c.suspected && doubt],
    ]),
    c.other_links.length > 0 &&
      h("div", { class: "leaks-links" }, h("span", { class: "muted" }, "Other links"), firstFew(c.other_links, 2, drawLink)),
    advice(c.advice),
  );
  element.classList.toggle("wide", ring.width.baseVal.value > widestSharedRing);
  return element;
}

/** @param {Orphans} o */
function orphans(o) {
  const example = h("a", { class: "name", href: to.object(o.example) }, o.example);
  return card(
    tally(o.count, instancesLink(o.type), bytes(o.bytes), true),
    facts([
      ["One is at", example],
      ["Also keeps", typeRows(o.keeps)],
    ]),
  );
}

/** @param {Finding} f */
function finding(f) {
  const heading = tally(f.count, h("span", {}, f.summary), `${bytes(f.bytes)} could be freed`, false);
  return card(heading, f.holder && drawPath(f.holder), advice(f.advice));
}

/**
 * @param {Leaks} first the first page
 * @param {AbortSignal} signal
 */
function leakedTypes(first, signal) {
  const total = first.types.length + first.rest.rows;
  if (total === 0) return null;
  /** @type {List<LeakedType>} */
  const list = new List({
    label: "leaked types",
    columns: [
      { title: "Bytes", width: "6em", class: "number", cell: (row) => bytes(row.bytes) },
      { title: "Count", width: "6em", class: "number", cell: (row) => number(row.count) },
      { title: "Suspected", width: "6em", class: "number", cell: (row) => row.suspected > 0 && number(row.suspected) },
      { title: "Type", width: "1fr", class: "name", cell: (row) => shortened(row.type) },
    ],
    fetch: async (offset, limit) => ({ items: (await fetchReport("heap/leaks", { offset, limit }, signal)).types, total }),
    href: (row) => to.instances(row.type),
    whyEmpty: "No type has leaked.",
  });
  return section("Leaked types", total, h("div", { class: "deck-list", style: { "--rows": Math.min(total, 16) } }, list.element));
}
