// One value, as a tree and as raw words.

import { fetchReport } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { bytes } from "../../lib/format.js";
import { caveats, Region } from "../../lib/region.js";
import { href, hrefWith, to } from "../../lib/route.js";
import { factsOf, valueTree } from "./values.js";
import { fetchWords, wordTable } from "./words.js";

/** @typedef {import("./values.js").Value & {declaration?: string, language: string, problems: string[]}} Report */

/** @param {string} value what the box starts with */
export function expressionBox(value) {
  const label = "Inspect an address, or a global and a key path";
  const input = h("input", { class: "name", value, placeholder: label, "aria-label": label, spellcheck: "false" });
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") location.assign(href("heap/object", { expression: input.value.trim() }));
  });
  return h("div", { class: "expression" }, input);
}

export class Inspector {
  #region;
  #isPane;
  #shown = "";

  /** @param {boolean} isPane whether it stands beside a list, which its links should keep in place */
  constructor(isPane) {
    this.#isPane = isPane;
    this.element = h("section", { class: "column inspector", "aria-label": "Inspector" });
    this.#region = new Region(this.element);
  }

  /** @param {string} expression */
  async show(expression) {
    if (expression === this.#shown) return;
    this.#shown = expression;
    const hadFocus = this.element.contains(document.activeElement) || !this.#isPane;
    if (!expression || !(await this.#region.show("Reading the value", (signal) => this.#draw(expression, signal)))) return;
    const root = this.element.querySelector("[role=treeitem]");
    if (hadFocus && root instanceof HTMLElement) root.focus({ focusVisible: false });
  }

  /**
   * Memory of no known type has only words, and a global that was never used has none.
   * @param {string} expression
   * @param {AbortSignal} signal
   */
  async #draw(expression, signal) {
    /** @type {Promise<Report>} */
    const reading = fetchReport("print", { expression, depth: 3 }, signal);
    const [value] = await Promise.allSettled([reading]);
    const report = value.status === "fulfilled" ? value.value : undefined;
    // The words of an object say more than those of the reference to it.
    const subject = (report?.kind === "object" && report.address) || expression;
    const [words] = await Promise.allSettled([fetchWords(subject, 64, signal)]);
    if (value.status === "rejected" && words.status === "rejected") throw value.reason;
    const block = words.status === "fulfilled" ? words.value : undefined;
    const link = this.#isPane ? (/** @type {string} */ address) => hrefWith({ address }) : to.object;

    /** @param {PromiseSettledResult<unknown>} result */
    const why = (result) => result.status === "rejected" && h("p", { class: "muted" }, `Unknown: ${result.reason.message}`);
    const tree = report ? valueTree(report, expression, report.language === "Haskell", link) : why(value);
    return [
      this.#head(report, block, subject),
      h(
        "div",
        { class: "inspector-body" },
        h("div", {}, h("h2", {}, "Value"), tree, report && caveats(report)),
        h("div", {}, h("h2", {}, "Raw words"), block ? wordTable(block, subject, link) : why(words)),
      ),
    ];
  }

  /**
   * @param {Report | undefined} report
   * @param {import("./words.js").Block | undefined} block
   * @param {string} subject
   */
  #head(report, block, subject) {
    const [title, address] = [report?.type ?? block?.title, report?.address ?? block?.address];
    const size = block && block.address === address && bytes(block.size);
    const links = [
      address && (address === subject || report?.language === "Haskell") && h("a", { href: to.paths(address) }, "Why alive"),
      report?.declaration && h("a", { href: to.type(report.declaration) }, "Type"),
      this.#isPane && address && h("a", { href: to.object(address) }, "Open"),
      this.#isPane && h("a", { href: hrefWith({ address: null }), "aria-label": "Close the inspector" }, "Close"),
    ];
    return h(
      "header",
      {},
      h("h1", { class: "name", title }, title),
      h("nav", { "aria-label": "This object" }, links),
      h(
        "div",
        { class: "inspector-facts" },
        h("code", {}, address),
        [size, ...(report ? factsOf(report) : [])].map((fact) => fact && h("span", { class: "badge" }, fact)),
      ),
    );
  }
}
