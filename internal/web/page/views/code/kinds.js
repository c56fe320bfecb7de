// How the kinds of cost look.

import { h } from "../../lib/dom.js";

/** @typedef {{name: string, weight: number, why: string, remedy: string}} Kind */

/**
 * A short title and a hue. Kindred costs share a hue.
 * @type {Record<string, [string, number] | undefined>}
 */
const looks = {
  alloc: ["alloc", 20],
  retain: ["retain", 75],
  release: ["release", 75],
  vtable_call: ["vtable", 255],
  witness_call: ["witness", 255],
  closure_call: ["closure", 255],
  objc_send: ["objc", 255],
  value_witness: ["value", 205],
  unknown_call: ["unknown", 255],
  cast: ["cast", 325],
  bridge: ["bridge", 325],
  exclusivity: ["excl", 155],
  metadata: ["meta", 295],
  thunk: ["thunk", 325],
};

/** @param {string} kind */
export function shortTitle(kind) {
  return looks[kind]?.[0] ?? kind;
}

/** @param {string} kind */
export function kindTint(kind) {
  return { "--hue": looks[kind]?.[1] ?? 0 };
}

/**
 * @param {string} kind
 * @param {string} [text]
 * @param {string} [title]
 */
export function badge(kind, text = kind.replace("_", " "), title = undefined) {
  return h("span", { class: "badge tinted", style: kindTint(kind), title }, text);
}

/**
 * Returns one badge for each kind among some costs.
 * @param {import("./report.js").Cost[]} costs
 */
export function badges(costs) {
  return [...Map.groupBy(costs, (cost) => cost.kind)].map(([kind, same]) =>
    badge(kind, shortTitle(kind) + (same.length > 1 ? ` ×${same.length}` : ""), [...new Set(same.map((c) => c.text))].join("\n")),
  );
}

/** @param {Kind | undefined} kind */
export function advice(kind) {
  return kind && h("span", { class: "muted" }, `${kind.why} ${kind.remedy}`);
}
