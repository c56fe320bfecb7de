// Tasks or threads, grouped by where they wait.

import { fetchPage } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { count, number, tintOf } from "../../lib/format.js";
import { caveats, empty, Region } from "../../lib/region.js";
import { to } from "../../lib/route.js";
import { card, deck, firstFew, pageOf, showDecks } from "./cards.js";
import { heapToolbar } from "./tabs.js";

/** @typedef {{id: number, address: string, name?: string}} Task */
/** @typedef {{count: number, state: string, closure?: string, frames: string[], tasks: Task[]}} Group */
/** @typedef {{language: string, count: number, groups: Group[], problems: string[]}} Tasks */

/** @type {import("../../main.js").Mount} */
export function mount(root) {
  const region = new Region(h("div", { class: "document decks" }));
  root.append(heapToolbar("tasks"), region.element);
  return (parameters) =>
    showDecks(region, "Finding tasks", async (signal) => {
      const page = pageOf(parameters, "offset");
      /** @type {{report: Tasks, total: number}} */
      const { report, total } = await fetchPage("heap/tasks", page, signal);
      if (total === 0)
        return [empty("No tasks were found: the program has started none, or all have finished."), caveats(report)];
      const noun = report.language === "Haskell" ? "thread" : "task";
      const cards = report.groups.map((g) => group(g, noun));
      return [
        h("h1", {}, `${count(report.count, noun)}, in ${count(total, "group")}`),
        h("p", { class: "muted" }, "Each group shares a state and a backtrace. The innermost frame is first."),
        caveats(report),
        deck("offset", page.offset, total, cards),
      ];
    });
}

/**
 * @param {Group} g
 * @param {string} noun
 */
function group(g, noun) {
  const frames = firstFew([...g.frames.entries()], 16, ([depth, frame]) =>
    h("div", { class: "tasks-frame name" }, h("span", { class: "muted number" }, number(depth)), frame),
  );
  return card(
    [h("strong", {}, count(g.count, noun)), h("span", { class: "badge tinted", style: tintOf(g.state) }, g.state)],
    h(
      "div",
      { class: "tasks-group" },
      h("div", {}, firstFew(g.tasks, 5, member)),
      h(
        "div",
        {},
        g.closure ? h("div", { class: "name" }, `Each holds ${g.closure}`) : [],
        frames.length > 0 ? frames : h("span", { class: "muted" }, "No backtrace."),
      ),
    ),
  );
}

/** @param {Task} task */
function member({ id, name, address }) {
  const link = h("a", { href: to.object(address) }, address);
  return h("div", { class: "tasks-member name" }, h("span", { title: name }, `#${id} ${name ?? ""}`), link);
}
