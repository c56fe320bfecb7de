// What could be made smaller.

import { h } from "../../lib/dom.js";
import { bytes, count, percent } from "../../lib/format.js";
import { caveats, empty } from "../../lib/region.js";

/**
 * @typedef {{name: string, file_bytes: number, copies?: number}} Item
 * @typedef {{topics: {file_bytes: number, what: string, remedy: string, largest?: Item[]}[]}} Advice
 */

/** @param {import("../size.js").Report} report */
export function advicePage(report) {
  const sections = report.advice.topics.map(({ file_bytes, what, remedy, largest = [] }) =>
    h(
      "section",
      {},
      h(
        "div",
        { class: "number" },
        h("b", {}, bytes(file_bytes)),
        h("p", { class: "muted" }, percent(file_bytes, report.total.file_bytes)),
      ),
      h("div", {}, h("b", {}, what[0].toUpperCase() + what.slice(1)), h("p", { class: "muted" }, remedy)),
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
