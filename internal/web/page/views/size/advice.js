// What could be made smaller.

import { h } from "../../lib/dom.js";
import { bytes, count, percent } from "../../lib/format.js";
import { caveats, empty } from "../../lib/region.js";

/**
 * @typedef {{file_bytes: number, count: number, largest: {name: string, file_bytes: number, copies?: number}[]}} Ranking
 * @typedef {object} Advice
 * @property {number} strippable_symbol_bytes
 * @property {number} strippable_debug_bytes
 * @property {Ranking} specialisations
 * @property {Ranking} conformances
 * @property {Ranking} duplicate_strings
 */

/** @param {import("../size.js").Report} report */
export function advicePage(report) {
  const { specialisations, conformances, duplicate_strings, ...strippable } = report.advice;
  const topics = [
    {
      file_bytes: strippable.strippable_symbol_bytes,
      largest: [],
      what: "Symbols that the loader does not need",
      remedy: "Ship a stripped copy (strip -x for Apple's systems), and keep this one or its dSYM for crash logs.",
    },
    {
      file_bytes: strippable.strippable_debug_bytes,
      largest: [],
      what: "Debug info",
      remedy: "Move it to a file of its own: objcopy --only-keep-debug, and then strip.",
    },
    {
      ...specialisations,
      what: `Specialisations of ${count(specialisations.count, "generic function")}`,
      remedy: "Try -Osize, or move the work that does not depend on the type out of the generic function.",
    },
    {
      ...conformances,
      what: `${count(conformances.count, "conformance")} that the compiler can synthesise`,
      remedy: "Drop those that nothing uses, and declare only Decodable or Encodable where one will do.",
    },
    {
      ...duplicate_strings,
      what: `Further copies of ${count(duplicate_strings.count, "string")}`,
      remedy: "The linker did not merge them. Define each once, or build with whole-module or link-time optimisation.",
    },
  ].filter((topic) => topic.file_bytes > 0);
  const sections = topics.map(({ file_bytes, what, remedy, largest }) =>
    h(
      "section",
      {},
      h(
        "div",
        { class: "number" },
        h("b", {}, bytes(file_bytes)),
        h("p", { class: "muted" }, percent(file_bytes, report.total.file_bytes)),
      ),
      h("div", {}, h("b", {}, what), h("p", { class: "muted" }, remedy)),
      largest.flatMap(({ name, file_bytes, copies }) => [
        h("span", { class: "number muted" }, bytes(file_bytes)),
        h(
          "span",
          { class: "name", title: name },
          copies ? h("span", { class: "badge" }, count(copies, "copy", "copies")) : null,
          name,
        ),
      ]),
    ),
  );
  const nothing = empty("Nothing here was found that could be left out.");
  return h("div", { class: "document size-advice" }, caveats(report), sections.length > 0 ? sections : nothing);
}
