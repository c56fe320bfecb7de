// Every match of a search.

import { fetchPage } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { List } from "../lib/list.js";
import { destination, marked, roleBadge } from "../lib/matches.js";
import { empty } from "../lib/region.js";

/** @type {import("../lib/list.js").Column<import("../lib/matches.js").Match>[]} */
const columns = [
  { title: "Name", width: "minmax(0, 1fr)", class: "name", cell: (match) => marked(match.marked_base ?? []) },
  {
    title: "In full",
    width: "minmax(0, 3.5fr)",
    class: "name muted",
    cell: (match) => h("span", { title: match.display }, marked(match.marked ?? [match.display])),
  },
  { title: "Role", width: "11.5em", cell: roleBadge },
  { title: "Address", width: "100px", class: "name number muted", cell: (match) => match.address },
];

/** @type {import("../main.js").Mount} */
export function mount(root) {
  return (parameters) => {
    const words = parameters.get("q")?.trim();
    if (!words) return fill(root, empty("Press / and type a name, a mangled name or an address."));
    const tally = h("span", { class: "muted", role: "status" });
    const list = new List({
      label: "matches",
      columns,
      href: destination,
      whyEmpty: "No type or symbol has all of these words in its name.",
      async fetch(offset, limit) {
        const { report, total } = await fetchPage("lookup", { search: words, offset, limit });
        // An address is not a list, and has no total.
        const found = total || report.symbols.length;
        fill(tally, `${count(found, "match", "matches")}, the best first`);
        return { items: report.symbols, total: found };
      },
    });
    fill(root, h("div", { class: "toolbar" }, h("b", { class: "query" }, words), tally), list.element);
    list.focus();
  };
}
