// The Types view: every declaration on the left, and the chosen one on the right.

import { fetchPage, fetchReport } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { List } from "../lib/list.js";
import { filterBox } from "../lib/parts.js";
import { Region } from "../lib/region.js";
import { currentRoute, hrefWith } from "../lib/route.js";
import { kindBadge } from "./types/parts.js";
import { ranking } from "./types/ranking.js";
import { findType, typePage } from "./types/type.js";

/** @typedef {import("./types/reports.js").Entry} Entry */

/** @type {import("../main.js").Mount} */
export function mount(root, subject) {
  const filter = filterBox("Filter by name", (text) => location.replace(hrefWith({ filter: text })));
  const modules = h("select", { "aria-label": "Module" }, h("option", { value: "" }, "All modules"));
  const holder = h("div", { class: "column" });
  const detail = new Region(h("div", { class: "column" }));
  const side = h("div", { class: "column types-side" }, h("div", { class: "toolbar" }, filter, modules), holder);
  fill(root, h("div", { class: "split types" }, side, detail.element));

  /** @type {Promise<import("./types/reports.js").Listing | undefined>} The list says why, if this fails. */
  const outline = fetchReport("dump", { list: true, limit: 1 }).catch(() => undefined);
  /** @type {List<Entry> | undefined} */
  let list;
  let current = "";
  const shown = { list: "", detail: "" };

  filter.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    list?.focus();
  });
  modules.addEventListener("change", () => location.assign(hrefWith({ module: modules.value })));

  /** @param {string} chosen */
  async function offerModules(chosen) {
    const names = new Set(["", ...((await outline)?.modules ?? []), chosen]);
    if (names.size !== modules.length) {
      fill(
        modules,
        [...names].map((name) => h("option", { value: name }, name || "All modules")),
      );
    }
    modules.value = chosen;
  }

  /** @param {string} name */
  function markCurrent(name) {
    current = name;
    list?.draw();
  }

  /**
   * Scrolls the list to a declaration, if its filters let that through.
   * @param {string} name
   * @param {AbortSignal} signal
   */
  async function reveal(name, signal) {
    const [asked, { parameters }] = [list, currentRoute()];
    const filters = { module: parameters.get("module"), filter: parameters.get("filter") };
    const { report, offset } = await fetchPage("dump", { list: true, ...filters, from: name, limit: 1 }, signal);
    if (report.entries[0]?.name === name) await asked?.reveal(offset);
  }

  /**
   * @param {string} name
   * @param {boolean} isWhole
   */
  function showType(name, isWhole) {
    detail.show(`Reading ${name}`, async (signal) => {
      const found = await findType(name, isWhole, signal);
      const { entry } = found.excerpt;
      if (!signal.aborted) markCurrent(entry?.name ?? name);
      if (entry) reveal(entry.name, signal).catch(() => {}); // The list says why, if it cannot be read.
      return typePage(found, subject.has_heap);
    });
  }

  return (parameters) => {
    const [name, module, text, sort, all] = ["name", "module", "filter", "sort", "all"].map((key) => parameters.get(key) ?? "");
    const wanted = { list: JSON.stringify([module, text]), detail: JSON.stringify(name ? [name, all] : ["", module, sort]) };
    if (document.activeElement !== filter) filter.value = text;
    if (wanted.list !== shown.list) {
      list = declarations(module, text, (entry) => entry.name === current);
      fill(holder, list.element);
      offerModules(module);
    }
    if (wanted.detail !== shown.detail) {
      markCurrent(name);
      if (name) showType(name, Boolean(all));
      else
        detail.show("Laying out every type", async () =>
          ranking(module, sort, (await outline)?.entries[0]?.language === "haskell"),
        );
    }
    Object.assign(shown, wanted);
  };
}

/**
 * @param {string} module
 * @param {string} filter
 * @param {(entry: Entry) => boolean} isCurrent
 */
function declarations(module, filter, isCurrent) {
  /** @type {List<Entry>} */
  const list = new List({
    label: "declarations",
    whyEmpty: module || filter ? "No declaration matches." : "The file declares no Swift, Objective-C or Haskell types.",
    columns: [
      { title: "", width: "20px", cell: (entry) => kindBadge(entry.kind, true) },
      {
        title: "Declarations",
        width: "minmax(0, 1fr)",
        cell: (entry) =>
          h(
            "span",
            { title: entry.name },
            h("code", {}, entry.short_name),
            !module && h("small", { class: "muted" }, entry.module),
          ),
      },
    ],
    async fetch(offset, limit) {
      const { report, total } = await fetchPage("dump", { list: true, module, filter, offset, limit });
      list.element.querySelector(".list-head > :last-child")?.setAttribute("data-total", number(total));
      return { items: report.entries, total };
    },
    href: (entry) => hrefWith({ name: entry.name, all: null }),
    isCurrent,
  });
  return list;
}
