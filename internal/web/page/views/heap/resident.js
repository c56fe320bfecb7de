// What the resident size is made of.

import { h } from "../../lib/dom.js";
import { bytes, percent, tint } from "../../lib/format.js";
import { caveats, empty } from "../../lib/region.js";
import { hrefWith } from "../../lib/route.js";

/**
 * @typedef {object} Resident
 * @property {number} bytes
 * @property {boolean} measured
 * @property {string} allocator
 * @property {{name: string, bytes: number}[]} parts
 * @property {string[]} notes
 */

/** @param {import("./census.js").Census} census */
export function residentPane({ resident, language, pause_ms, problems }) {
  if (!resident) return empty("The resident size is unknown.");
  const facts = [
    language,
    resident.allocator ? `allocator: ${resident.allocator}` : "allocator unknown",
    pause_ms !== null && `stopped for ${pause_ms.toFixed(1)} ms`,
  ];
  const segments = resident.parts.map((part, i) =>
    h("i", { class: "tinted", title: `${part.name}: ${bytes(part.bytes)}`, style: { ...tint(i), "flex-grow": part.bytes } }),
  );
  const rows = resident.parts.map((part, i) =>
    h(
      "tr",
      {},
      h("td", {}, h("i", { class: "tinted", style: tint(i) }), part.name),
      h("td", { class: "number" }, bytes(part.bytes)),
      h("td", { class: "number muted" }, percent(part.bytes, resident.bytes)),
    ),
  );
  return h(
    "div",
    { class: "document resident" },
    h("h1", {}, `${bytes(resident.bytes)} ${resident.measured ? "resident" : "of writable memory"}`),
    h("div", { class: "muted" }, facts.filter(Boolean).join(" · ")),
    h("div", { class: "resident-bar", "aria-hidden": "true" }, segments),
    h("table", { "aria-label": "Parts of the resident size" }, h("tbody", {}, rows)),
    caveats({ problems, notes: resident.notes }),
    h(
      "p",
      { class: "muted" },
      "Choose a type to see its instances, or look for ",
      h("a", { href: hrefWith({ strings: true }) }, "duplicated strings"),
      ".",
    ),
  );
}
