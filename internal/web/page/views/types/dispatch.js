// How a type's methods are reached: its vtable and its witness tables.

import { h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { to } from "../../lib/route.js";
import { section, table, typeLink } from "./parts.js";

/** @typedef {import("./reports.js").Layout} Layout */
/** @typedef {import("./reports.js").Slot} Slot */

/** @param {Layout} layout */
export function vtable({ vtable: slots = [], vtable_unknown, could_be_final, declaration }) {
  if (slots.length === 0 && !vtable_unknown) return null;
  /** @param {Slot} slot */
  const row = (slot) => {
    const { introduced_by, implemented_by, overridden_by = [], removed } = slot;
    const notes = [
      implemented_by === declaration && introduced_by !== declaration && "an override",
      removed && "removed, as nothing calls it",
      overridden_by.length > 0 && `overridden in ${count(overridden_by.length, "subclass", "subclasses")}`,
    ];
    return h(
      "tr",
      {},
      slotCells(slot),
      h("td", {}, implemented_by && implemented_by !== declaration && typeLink(implemented_by)),
      h("td", { class: "muted", title: overridden_by.join("\n") }, notes.filter(Boolean).join("; ")),
    );
  };
  return section(
    "Vtable",
    slots.length,
    could_be_final && h("p", { class: "type-remark is-advice" }, "Nothing subclasses it, so it could be final."),
    vtable_unknown && h("p", { class: "type-remark is-unknown" }, `It is not complete: ${vtable_unknown}.`),
    slots.length > 0 && table(["#Offset", "Member", "Inherited from", ""], slots, row),
  );
}

/** @param {Slot} slot */
function slotCells({ offset, name, code }) {
  return [
    h("td", { class: "number name muted" }, offset === null ? "?" : `+0x${offset.toString(16)}`),
    h("td", { class: "name" }, code ? h("a", { href: to.code(code), title: `The code at ${code}` }, name) : name),
  ];
}

/** @param {Layout} layout */
export function conformances({ witness_tables: tables, kind }) {
  const isExistential = kind === "protocol" || kind === "existential";
  /** @param {Slot} slot */
  const row = (slot) =>
    h("tr", {}, slotCells(slot), h("td", { class: "muted" }, slot.kind), h("td", {}, slot.type && typeLink(slot.type)));
  const drawn = tables.map(({ protocol, address, conditions, entries, unknown }) =>
    h(
      "details",
      { class: "type-conformance", open: tables.length <= 3 },
      h(
        "summary",
        {},
        typeLink(protocol),
        conditions && h("code", {}, `where ${conditions.join(", ")}`),
        h("span", { class: "muted" }, unknown ?? count(entries.length, "entry", "entries"), address && ` at ${address}`),
      ),
      entries.length > 0 && table(["#Offset", "Requirement", "Kind", ""], entries, row),
    ),
  );
  return (
    tables.length > 0 && section(isExistential ? "Requirements" : "Conformances", isExistential ? null : tables.length, drawn)
  );
}
