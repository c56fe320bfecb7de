// Lists of objects, each of which leads to the inspector.

import { fetchPage } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { bytes, count, number } from "../../lib/format.js";
import { List } from "../../lib/list.js";
import { shortened } from "../../lib/parts.js";
import { currentRoute, hrefWith, to } from "../../lib/route.js";

/** @import { Amount } from "./reports.js" */

/**
 * @typedef {{address: string, bytes: number, preview: string}} Instance
 * @typedef {Amount & {text: string, length: number, example: string}} Duplicate
 */

/** @param {string} address */
const isInspected = (address) => currentRoute().parameters.get("address") === address;

/** @param {string} type */
export function instancesPane(type) {
  const [title, summary] = [h("strong", { class: "name" }, shortened(type)), h("span", { class: "muted" })];
  /** @type {import("../../lib/list.js").Source<Instance>} */
  const source = {
    label: "instances",
    columns: [
      { title: "Address", width: "108px", class: "name muted", cell: (object) => object.address },
      { title: "Size", width: "62px", class: "number", cell: (object) => bytes(object.bytes) },
      { title: "Value", width: "minmax(0, 1fr)", class: "name", cell: (object) => object.preview },
    ],
    fetch: async (offset, limit) => {
      /** @type {{report: {type: string, total: Amount, objects: Instance[]}, total: number}} */
      const { report, total } = await fetchPage("heap/instances", { type, offset, limit });
      fill(title, shortened(report.type));
      fill(summary, `${number(total)} · ${bytes(report.total.bytes)}`);
      return { items: report.objects, total };
    },
    href: (object) => hrefWith({ address: object.address }),
    isCurrent: (object) => isInspected(object.address),
    whyEmpty: "The heap has no object of this type.",
  };
  return {
    head: h("div", { class: "pane-head" }, title, summary, h("a", { href: to.paths(type) }, "Why alive")),
    list: new List(source),
  };
}

export function duplicatesPane() {
  const summary = h("span", { class: "muted" });
  /** @type {import("../../lib/list.js").Source<Duplicate>} */
  const source = {
    label: "duplicated strings",
    columns: [
      { title: "Wasted", width: "66px", class: "number", cell: (row) => bytes(row.bytes) },
      { title: "Copies", width: "62px", class: "number muted", cell: (row) => number(row.count) },
      { title: "Length", width: "62px", class: "number muted", cell: (row) => bytes(row.length) },
      { title: "Text", width: "minmax(0, 1fr)", class: "name", cell: (row) => JSON.stringify(row.text) },
    ],
    fetch: async (offset, limit) => {
      /** @type {{report: {strings: {total: Amount, duplicates: Duplicate[]}}, total: number}} */
      const { report, total } = await fetchPage("heap/census", { strings: true, offset, limit });
      fill(summary, `sharing ${count(total, "text")} would save ${bytes(report.strings.total.bytes)}`);
      return { items: report.strings.duplicates, total };
    },
    href: (row) => hrefWith({ address: row.example }),
    isCurrent: (row) => isInspected(row.example),
    whyEmpty: "No string on the heap is stored twice.",
  };
  return { head: h("div", { class: "pane-head" }, h("strong", {}, "Duplicated strings"), summary), list: new List(source) };
}
