// A mangled name, piece by piece, and what the program has by that name.

import { fetchReport } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bytes, tint } from "../lib/format.js";
import { roleBadge } from "../lib/matches.js";
import { caveats, empty, Region } from "../lib/region.js";
import { to } from "../lib/route.js";

/** @typedef {{text: string, meaning: string, result?: string}} Piece */

/**
 * @typedef {object} Description
 * @property {string} name
 * @property {string | null} language
 * @property {string | null} display
 * @property {string} [package]
 * @property {string} [problem]
 * @property {Piece[]} [pieces]
 */

/**
 * Draws the name in pieces above their meanings. Hover or focus on either lights both.
 * @param {Piece[]} pieces
 */
function explanation(pieces) {
  const chips = pieces.map((piece, i) => h("span", { class: "piece tinted", style: tint(i), title: piece.meaning }, piece.text));
  const rows = pieces.map((piece, i) =>
    h(
      "tr",
      { class: "tinted", style: tint(i), tabindex: i === 0 ? 0 : -1 },
      h("td", {}, h("code", { class: "piece" }, piece.text)),
      h("td", {}, piece.meaning),
      h("td", { class: "name" }, piece.result),
    ),
  );
  /** @param {number} lit */
  const light = (lit) => {
    for (const group of [chips, rows]) for (const [i, each] of group.entries()) each.classList.toggle("lit", i === lit);
  };
  for (const [i, row] of rows.entries()) {
    for (const each of [chips[i], row]) {
      each.addEventListener("mouseenter", () => light(i));
      each.addEventListener("mouseleave", () => light(rows.findIndex((other) => other.matches(":focus"))));
    }
    chips[i].addEventListener("click", () => getSelection()?.isCollapsed && row.focus());
    row.addEventListener("focus", () => light(i));
    row.addEventListener("blur", () => light(-1));
    row.addEventListener("keydown", (event) => {
      const next = { ArrowDown: i + 1, ArrowRight: i + 1, ArrowUp: i - 1, ArrowLeft: i - 1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      rows[next]?.focus();
    });
  }
  const titles = ["Piece", "Meaning", "Stands for"].map((title) => h("th", {}, title));
  return [
    h("p", { class: "mangled" }, chips),
    h("table", { class: "pieces" }, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, rows)),
  ];
}

/** @param {import("../lib/matches.js").Match} symbol */
function whereabouts(symbol) {
  const facts = [
    symbol.size !== null && bytes(symbol.size),
    symbol.exported && "exported",
    !symbol.name && "recovered from metadata",
  ];
  return h(
    "p",
    {},
    roleBadge(symbol),
    h("code", {}, symbol.address),
    h("span", { class: "muted" }, facts.filter(Boolean).join(" · ")),
    symbol.code && h("a", { href: to.code(symbol.address) }, "Show its code"),
  );
}

/**
 * Finding the symbol reads the whole program, so the explanation does not wait for it.
 * @param {string} name
 */
function inProgram(name) {
  const region = new Region(h("div", { class: "whereabouts" }));
  region.show("Looking for it in this program", async (signal) => {
    /** @type {import("../lib/matches.js").Lookup} */
    const { symbols } = await fetchReport("lookup", { name, limit: 5 }, signal);
    return symbols.length > 0
      ? symbols.map(whereabouts)
      : h("p", { class: "muted" }, "This program defines no symbol of this name.");
  });
  return region.element;
}

/**
 * @param {string} given
 * @param {AbortSignal} signal
 */
async function drawName(given, signal) {
  /** @type {{names: Description[]}} */
  const { names } = await fetchReport("demangle", { name: given, explain: true }, signal);
  const { name, language, display, package: unit, problem, pieces } = names[0];
  // A name that is not mangled is looked up as it was given.
  const symbol = display ? name : given;
  return [
    h("h2", {}, language ? `${language} name` : "Name", unit && ` · package ${unit}`),
    h("h1", {}, display ?? given),
    inProgram(symbol),
    ...(pieces?.length ? explanation(pieces) : [display && h("p", { class: "mangled" }, name)]),
    caveats({ notes: problem ? [`Not explained: ${problem}.`] : [] }),
  ];
}

/**
 * What was recovered from metadata has an address, and no mangled name.
 * @param {string} address
 * @param {AbortSignal} signal
 */
async function drawAddress(address, signal) {
  /** @type {{addresses: import("../lib/matches.js").Location[]}} */
  const { addresses } = await fetchReport("lookup", { address }, signal);
  const { symbol, reason } = addresses[0];
  if (!symbol) return empty(`${address}: ${reason}.`);
  if (symbol.name) return drawName(symbol.name, signal);
  return [h("h2", {}, "Recovered name"), h("h1", {}, symbol.display), h("div", { class: "whereabouts" }, whereabouts(symbol))];
}

/** @type {import("../main.js").Mount} */
export function mount(root) {
  const region = new Region(root.appendChild(h("div", { class: "document explanation" })));
  return (parameters) =>
    region.show("Reading the name", async (signal) => {
      const [name, address] = [parameters.get("name")?.trim(), parameters.get("address")];
      if (name) return drawName(name, signal);
      return address ? drawAddress(address, signal) : empty("Press / and paste a mangled name.");
    });
}
