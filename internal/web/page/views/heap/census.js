// The census, and beside it the resident size, a type's instances or the duplicated strings; then the inspector.

import { fetchReport } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { bytes, count, number } from "../../lib/format.js";
import { List } from "../../lib/list.js";
import { filterBox, shareBar, shortened } from "../../lib/parts.js";
import { Region } from "../../lib/region.js";
import { currentRoute, href, hrefWith } from "../../lib/route.js";
import { expressionBox, Inspector } from "./inspector.js";
import { duplicatesPane, instancesPane } from "./instances.js";
import { residentPane } from "./resident.js";
import { heapToolbar } from "./tabs.js";

/** @import { Amount, TypeRow } from "./reports.js" */

/**
 * @typedef {object} Census
 * @property {string} language
 * @property {number | null} pause_ms
 * @property {string[]} problems
 * @property {Amount} total
 * @property {TypeRow[]} types
 * @property {import("./resident.js").Resident | null} resident
 */

/** @param {string} name */
const chosen = (name) => currentRoute().parameters.get(name) ?? "";

/** @type {import("../../main.js").Mount} */
export function mount(root, _, signal) {
  /** @type {Promise<Census>} */
  const census = fetchReport("heap/census", { limit: 0 }, signal);
  const filter = filterBox("Filter types", (text) => {
    history.replaceState(null, "", hrefWith({ filter: text }));
    showTypes(text);
  });
  const types = new Region(h("div", { class: "column" }));
  const middle = new Region(h("section", { class: "column census-middle" }));
  const inspector = new Inspector(true);
  const summary = h("a", { href: href("heap/census"), class: "muted", title: "Explain the resident size" });
  const left = h("section", { class: "column census-types" }, h("div", { class: "pane-head" }, filter), types.element);
  const panes = h("div", { class: "census" }, left, middle.element, inspector.element);
  fill(root, heapToolbar("census", summary, expressionBox("")), panes);

  /** @type {{types?: {draw(): void}, middle?: {draw(): void}}} */
  const lists = {};
  /** @type {{filter?: string, middle?: string}} */
  const shown = {};

  /** @param {string} text */
  function showTypes(text) {
    if (shown.filter === text) return;
    shown.filter = filter.value = text;
    types.show("Finding objects", async () => {
      const report = await census;
      fill(
        summary,
        `${count(report.total.count, "object")} · ${bytes(report.total.bytes)} · ${count(report.types.length, "type")}`,
      );
      const list = typeList(report, text);
      lists.types = list;
      return list.element;
    });
  }

  /**
   * @param {string} type
   * @param {boolean} strings
   */
  function showMiddle(type, strings) {
    if (shown.middle === `${strings} ${type}`) return;
    shown.middle = `${strings} ${type}`;
    middle.show("Finding objects", async () => {
      const report = await census;
      if (!type && !strings) return residentPane(report);
      const { head, list } = strings ? duplicatesPane() : instancesPane(type);
      lists.middle = list;
      return [head, list.element];
    });
  }

  return (parameters) => {
    const address = parameters.get("address") ?? "";
    panes.classList.toggle("inspecting", address !== "");
    showTypes(parameters.get("filter") ?? "");
    showMiddle(parameters.get("type") ?? "", parameters.has("strings"));
    inspector.show(address);
    lists.types?.draw();
    lists.middle?.draw();
  };
}

/**
 * @param {Census} census
 * @param {string} filter
 */
function typeList(census, filter) {
  const rows = census.types.filter((row) => row.type.toLowerCase().includes(filter.toLowerCase()));
  /** @type {import("../../lib/list.js").Source<TypeRow>} */
  const source = {
    label: "types",
    columns: [
      {
        title: "Type",
        width: "minmax(0, 1fr)",
        class: "name",
        cell: (row) => shortened(row.type, [row.type, row.package].filter(Boolean).join("\n")),
      },
      { title: "Count", width: "var(--count)", class: "number muted", cell: (row) => number(row.count) },
      { title: "Bytes", width: "66px", class: "number", cell: (row) => bytes(row.bytes) },
      {
        title: "Share",
        width: "var(--share)",
        class: "census-share",
        cell: (row) => shareBar(row.bytes, census.total.bytes),
      },
    ],
    fetch: async (offset, limit) => ({ items: rows.slice(offset, offset + limit), total: rows.length }),
    href: (row) => href("heap/census", { type: row.type, filter }),
    isCurrent: (row) => row.type === chosen("type"),
    whyEmpty: filter ? `No type has “${filter}” in its name.` : `No ${census.language} objects were found.`,
  };
  return new List(source);
}
