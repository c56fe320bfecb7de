// Functions by cost, with filters. Beside a listing, the stylesheet narrows it.

import { fetchPage, fetchReport } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { count, number } from "../../lib/format.js";
import { List } from "../../lib/list.js";
import { filterBox } from "../../lib/parts.js";
import { caveats, Region } from "../../lib/region.js";
import { hrefWith, query } from "../../lib/route.js";
import { advice, badge, kindTint, shortTitle } from "./kinds.js";

/**
 * @import { Kind } from "./kinds.js"
 * @import { Column } from "../../lib/list.js"
 * @typedef {{costs: Record<string, number | null>, site_count: number, in_loops: number, score: number}} Tally
 * @typedef {Tally & {display: string, brief?: string, unnamed?: boolean, name: string | null, address: string, module: string | null}} Row
 * @typedef {{total: Tally, searched: number, kinds: Kind[], blind?: string, notes: string[], problems: string[]}} Report
 * @typedef {Record<"regex" | "module" | "kind" | "loops" | "optimize", string | null>} Filters
 */

const typingMs = 200;

export class Ranking {
  #isSource;
  #regex = this.#field("regex", "Filter by regex");
  #module = this.#field("module", "Module");
  #modules = h("datalist", { id: "code-modules" });
  #loops = h("input", { type: "checkbox", onchange: () => location.assign(hrefWith({ loops: this.#loops.checked })) });
  #chips = h("div", { class: "code-kinds", role: "group", "aria-label": "Kinds of cost" });
  #region = new Region(h("div", { class: "column" }));
  #advice = h("p", { "aria-live": "polite" });
  /** @type {Kind[]} */
  #kinds = [];
  /** @type {List<Row> | undefined} */
  #list;
  /** @type {Filters | undefined} */
  #filters;
  /** @type {string | undefined} */
  #current;

  /** @param {boolean} isSource */
  constructor(isSource) {
    this.#isSource = isSource;
    this.#module.setAttribute("list", this.#modules.id);
    this.#module.addEventListener("focus", () => this.#offerModules(), { once: true });
    const widen = () => location.assign(hrefWith({ address: null }));
    const toolbar = h(
      "div",
      { class: "toolbar" },
      h("button", { class: "code-widen", type: "button", title: "Show the whole table", onclick: widen }, "‹ Costs"),
      this.#regex,
      this.#module,
      this.#modules,
      h("label", {}, this.#loops, "Only in loops"),
      this.#chips,
    );
    this.element = h("section", { class: "column code-ranking", "aria-label": "Costs" }, toolbar, this.#region.element);
  }

  /**
   * Describes a kind of cost, once the ranking has come.
   * @param {string} name
   */
  kind(name) {
    return this.#kinds.find((kind) => kind.name === name);
  }

  /**
   * @param {URLSearchParams} parameters
   * @param {string | undefined} current the address of the function on show
   */
  async show(parameters, current) {
    const [regex, module, kind, loops, optimize] = ["regex", "module", "kind", "loops", "optimize"].map((n) => parameters.get(n));
    const filters = { regex, module, kind, loops, optimize };
    this.#current = current;
    if (this.#filters && query(filters) === query(this.#filters)) {
      this.#list?.draw();
      return;
    }
    this.#filters = filters;
    for (const input of [this.#regex, this.#module]) {
      if (input !== document.activeElement) input.value = parameters.get(input.name) ?? "";
    }
    this.#loops.checked = loops !== null;
    await this.#region.show("Finding the costs of every function", (signal) => this.#draw(filters, signal));
  }

  /**
   * @param {string} name of its parameter
   * @param {string} title
   */
  #field(name, title) {
    let timer = 0;
    const apply = () => input.isConnected && location.replace(hrefWith({ [name]: input.value }));
    const input = filterBox(title, () => {
      clearTimeout(timer);
      timer = setTimeout(apply, typingMs);
    });
    return Object.assign(input, { name });
  }

  async #offerModules() {
    /** @type {{groups: {name: string}[]}} */
    const { groups } = await fetchReport("cost", { by: "module", optimize: this.#filters?.optimize }).catch(() => ({
      groups: [],
    }));
    // A group in brackets holds what has no module.
    fill(
      this.#modules,
      groups.map(({ name }) => !name.startsWith("(") && h("option", { value: name })),
    );
  }

  /**
   * @param {Filters} filters
   * @param {AbortSignal} signal
   */
  async #draw(filters, signal) {
    // A report describes only the kinds that were asked for, and every kind needs a chip.
    /** @type {Report} */
    const report = await fetchReport("cost", { ...filters, kind: this.#kinds.length > 0 && filters.kind, limit: 1 }, signal);
    if (this.#kinds.length === 0) {
      this.#kinds = report.kinds;
      if (filters.kind) Object.assign(report, await fetchReport("cost", { ...filters, limit: 1 }, signal));
    }
    const { total } = report;
    const chosen = filters.kind?.split(",") ?? [];
    this.#drawChips(
      this.#kinds.filter((kind) => total.costs[kind.name] !== 0 || chosen.includes(kind.name)),
      total,
      chosen,
    );
    this.#list = new List({
      label: "functions by cost",
      columns: columns(report),
      fetch: async (offset, limit) => {
        const page = await fetchPage("cost", { ...filters, offset, limit });
        return { items: page.report.functions, total: page.total };
      },
      href: (row) => hrefWith(this.#isSource ? { function: row.name, costs: null, line: null } : { address: row.address }),
      isCurrent: (row) => row.address === this.#current,
      whyEmpty: report.searched
        ? "No function has such a cost."
        : "No function matches. In a stripped program, most have no name.",
    });
    const summary = `${count(total.site_count, "site")} in ${count(report.searched, "function")}, ${number(total.in_loops)} in loops. `;
    const blind = report.blind ? [`Only indirect calls are counted, and the other kinds are unknown: ${report.blind}.`] : [];
    return [
      this.#list.element,
      h(
        "footer",
        { class: "code-detail" },
        this.#advice,
        h("p", {}, summary, h("span", { class: "muted" }, report.notes.join(" "))),
        caveats({ problems: [...blind, ...report.problems] }),
      ),
    ];
  }

  /**
   * @param {Kind[]} kinds
   * @param {Tally} total
   * @param {string[]} chosen
   */
  #drawChips(kinds, total, chosen) {
    /** @param {Kind | undefined} kind */
    const explain = (kind) =>
      fill(
        this.#advice,
        kind ? [badge(kind.name), " ", advice(kind)] : "Point at a kind to learn why it costs, and what removes it.",
      );
    const focused = this.#chips.querySelector(":focus")?.getAttribute("value");
    const chips = kinds.map((kind) => {
      const [sites, isChosen] = [total.costs[kind.name], chosen.includes(kind.name)];
      const toggled = isChosen ? chosen.filter((name) => name !== kind.name) : [...chosen, kind.name];
      const attributes = {
        type: "button",
        value: kind.name,
        class: "tinted",
        style: kindTint(kind.name),
        "aria-pressed": String(isChosen),
        title: `${kind.why}\n${kind.remedy}`,
        onclick: () => location.assign(hrefWith({ kind: toggled.join(",") })),
        onpointerenter: () => explain(kind),
        onfocus: () => explain(kind),
      };
      return h("button", attributes, shortTitle(kind.name), h("span", {}, sites === null ? "unknown" : number(sites)));
    });
    fill(this.#chips, chips);
    explain(this.kind(chosen.at(-1) ?? ""));
    chips.find((chip) => chip.value === focused)?.focus();
  }
}

/** @param {Row} row */
function unnamed({ address, module }) {
  return [address, h("span", { class: "muted" }, module ? ` in ${module}` : " (unnamed)")];
}

/**
 * @param {Report} report
 * @returns {Column<Row>[]}
 */
function columns({ kinds, total }) {
  /** @type {(title: string, value: (row: Row) => number | null, width?: string) => Column<Row>} */
  const tally = (title, value, width = "46px") => ({
    title,
    width,
    class: "number code-wide",
    cell: (row) => (value(row) ? number(value(row) ?? 0) : h("span", { class: "code-none" }, "·")),
  });
  /** @param {Row} row */
  const name = (row) => h("span", { title: row.display }, row.unnamed ? unnamed(row) : (row.brief ?? row.display));
  return [
    { title: "Function", width: "minmax(0, 3fr)", class: "name", cell: name },
    { title: "Module", width: "minmax(0, 1fr)", class: "muted code-wide", cell: (row) => row.module },
    { title: "Score", width: "60px", class: "number code-score", cell: (row) => number(row.score) },
    tally("In loops", (row) => row.in_loops, "54px"),
    ...kinds
      .filter((kind) => total.costs[kind.name])
      .map((kind) =>
        tally(shortTitle(kind.name), (row) => row.costs[kind.name], kind.name === "unknown_call" ? "56px" : undefined),
      ),
    ...(total.costs.alloc_bytes ? [tally("bytes", (row) => row.costs.alloc_bytes, "64px")] : []),
  ];
}
