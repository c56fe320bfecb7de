// What the Types view shows until a type is chosen: all of them, ranked by their layouts.

import { fetchPage } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { count, number } from "../../lib/format.js";
import { List } from "../../lib/list.js";
import { choices, linkWith, shortened } from "../../lib/parts.js";
import { caveats } from "../../lib/region.js";
import { hrefWith } from "../../lib/route.js";
import { figure, figures, kindBadge } from "./parts.js";

/** @typedef {import("./reports.js").Layout} Layout */

/**
 * @param {string} module
 * @param {string} chosen the order, if the user has chosen one
 * @param {boolean} isHaskell
 */
export async function ranking(module, chosen, isHaskell) {
  const orders = isHaskell
    ? { size: "Size", references: "Pointers" }
    : { padding: "Padding", size: "Size", references: "References" };
  const sort = chosen in orders ? chosen : Object.keys(orders)[0];
  /** @type {(offset: number, limit: number) => Promise<{report: import("./reports.js").Layouts, total: number}>} */
  const fetchRows = (offset, limit) => fetchPage("layout", { brief: true, module, sort, offset, limit });
  const { report } = await fetchRows(0, 1);
  const links = Object.entries(orders).map(([key, title]) => linkWith({ sort: key }, {}, title));
  const summary = report.summary;
  const heading = h(
    "div",
    { class: "type-ranking" },
    h("h1", {}, `${isHaskell ? "Constructors" : "Types"}${module && ` of ${module}`}, by ${sort}`),
    choices("Rank by", links, Object.keys(orders).indexOf(sort)),
    summary &&
      summary.types > 0 &&
      figures([
        [isHaskell ? "Constructors" : "Types", number(summary.types)],
        !isHaskell && ["With a known size", number(summary.known)],
        !isHaskell && ["Smaller if reordered", number(summary.reorderable)],
        !isHaskell && ["Could be final", number(summary.could_be_final.length)],
      ]),
    !(isHaskell && summary?.types) && caveats(report),
  );
  /** @type {List<Layout>} */
  const list = new List({
    label: "ranked types",
    whyEmpty: "There is nothing to rank. Choose a declaration from the list.",
    columns: columns(isHaskell),
    async fetch(offset, limit) {
      const { report, total } = await fetchRows(offset, limit);
      return { items: report.layouts, total };
    },
    href: (layout) => hrefWith({ name: isHaskell ? layout.declaration : layout.name }),
  });
  return [heading, list.element];
}

/**
 * @param {boolean} isHaskell
 * @returns {import("../../lib/list.js").Column<Layout>[]}
 */
function columns(isHaskell) {
  /** @type {(title: string, read: (layout: Layout) => number | null | undefined) => import("../../lib/list.js").Column<Layout>} */
  const numbers = (title, read) => ({ title, width: "56px", class: "number", cell: (layout) => figure(read(layout)) });
  return [
    { title: "", width: "20px", cell: (layout) => kindBadge(layout.kind, true) },
    { title: "Name", width: "minmax(0, 1fr)", class: "name", cell: (layout) => shortened(layout.name) },
    numbers("Bytes", (layout) => (layout.header ? layout.instance_size : layout.size)),
    numbers(isHaskell ? "Pointers" : "Refs", (layout) => layout.references),
    ...(isHaskell ? [] : [numbers("Padding", (layout) => layout.padding), { title: "", width: "min(200px, 24%)", cell: advice }]),
  ];
}

/** @param {Layout} layout */
function advice({ reordered, unknown }) {
  if (reordered) return h("span", { class: "type-saving" }, `Reordering saves ${count(reordered.saving, "byte")}`);
  return h("span", { class: "muted", title: unknown }, unknown);
}
