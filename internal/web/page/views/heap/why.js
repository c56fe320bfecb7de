// What keeps an object, or the objects of a type, alive.

import { fetchPage } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { bytes, count } from "../../lib/format.js";
import { shareBar } from "../../lib/parts.js";
import { caveats, empty, Region } from "../../lib/region.js";
import { to } from "../../lib/route.js";
import { card, deck, pageOf, showDecks } from "./cards.js";
import { drawPath } from "./chain.js";
import { legend } from "./drawing.js";
import { heapToolbar } from "./tabs.js";

/** @import { Amount } from "./reports.js" */
/** @typedef {import("./chain.js").Path & Amount & {fate: "alive" | "leaked" | "suspected"}} Holding */

/**
 * @typedef {object} Why
 * @property {string} type
 * @property {string | null} address
 * @property {Amount} total
 * @property {Holding[]} paths
 * @property {string[]} problems
 */

const unrooted = {
  leaked: "Leaked through a retain cycle",
  suspected: "A suspected leak",
  alive: "Immortal, or held in a way that cannot be seen",
};

/** @type {import("../../main.js").Mount} */
export function mount(root) {
  const label = "A type, or an address such as 0x5581c0";
  const input = h("input", { class: "name", placeholder: label, "aria-label": label, spellcheck: "false", required: true });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    location.assign(to.paths(input.value.trim()));
  };
  const form = h("form", { class: "why-form", onsubmit }, input, h("button", {}, "Find paths"));
  const region = new Region(h("div", { class: "document decks" }));
  root.append(heapToolbar(null, form), region.element);

  return (parameters) => {
    const subject = parameters.get("subject") ?? "";
    input.value = subject;
    if (!subject) input.focus();
    showDecks(region, "Finding paths from the roots", async (signal) => {
      if (!subject) return empty("Give a type or an object's address above, to see what keeps it alive.");
      const page = pageOf(parameters, "offset");
      /** @type {{report: Why, total: number}} */
      const { report, total } = await fetchPage("heap/why", { subject, ...page }, signal);
      const cards = report.paths.map((path, i) => holding(report, path, page.offset + i));
      return [...heading(report, total), caveats(report), deck("offset", page.offset, total, cards), legend(report.paths)];
    });
  };
}

/**
 * @param {Why} report
 * @param {number} ways
 */
function heading({ type, address, total }, ways) {
  const what = address
    ? ["The object at ", h("a", { class: "name", href: to.object(address) }, address)]
    : count(total.count, "object");
  return [
    h("h1", { class: "why-subject" }, h("a", { class: "name", href: to.instances(type), title: type }, type)),
    h("p", { class: "muted" }, what, `, ${bytes(total.bytes)}, reached in ${count(ways, "way")}.`),
  ];
}

/**
 * @param {Why} report
 * @param {Holding} path
 * @param {number} index
 */
function holding(report, path, index) {
  const amount = report.address
    ? [h("strong", {}, `Path ${index + 1}`)]
    : [h("strong", {}, count(path.count, "object")), h("span", { class: "muted" }, bytes(path.bytes))];
  const isUnseen = path.root.kind === "unseen";
  const fate = h("span", { class: `badge fate ${path.fate}` }, isUnseen ? unrooted[path.fate] : path.fate);
  const bar = !report.address && shareBar(path.bytes, report.total.bytes);
  return card([...amount, fate, bar], drawPath(path));
}
