// Starts the page, and shows the view that the address names.

import { fetchReport } from "./lib/api.js";
import { byId, fill, h } from "./lib/dom.js";
import { empty, failure } from "./lib/region.js";
import { currentRoute, href } from "./lib/route.js";
import { offerThemes } from "./lib/theme.js";
import { offerSearch } from "./search.js";

/**
 * What the server was started on.
 * @typedef {object} Subject
 * @property {string} name
 * @property {boolean} has_heap
 * @property {boolean} is_source
 * @property {string} [revision] of a source file; it changes when the file is saved
 * @property {string} [optimize] the level that a source file's own flags give
 */

/**
 * A view is mounted when the user comes to it, and then told of each address within
 * it, the first included. The signal ends when the user leaves.
 * @typedef {(root: HTMLElement, subject: Subject, signal: AbortSignal) => (parameters: URLSearchParams) => void} Mount
 */

/**
 * Each view is fetched when first wanted, so that the first one waits for no other.
 * @type {Map<string, () => Promise<{mount: Mount}>>}
 */
const views = new Map(
  Object.entries({
    "": () => import("./views/overview.js"),
    search: () => import("./views/results.js"),
    name: () => import("./views/name.js"),
    types: () => import("./views/types.js"),
    code: () => import("./views/code.js"),
    size: () => import("./views/size.js"),
    "heap/census": () => import("./views/heap/census.js"),
    "heap/object": () => import("./views/heap/object.js"),
    "heap/top": () => import("./views/heap/top.js"),
    "heap/leaks": () => import("./views/heap/leaks.js"),
    "heap/why": () => import("./views/heap/why.js"),
    "heap/tasks": () => import("./views/heap/tasks.js"),
  }),
);

const saveCheckMs = 250;

const tabs = [
  { title: "Overview", view: "" },
  { title: "Types", view: "types" },
  { title: "Code", view: "code" },
  { title: "Size", view: "size" },
  { title: "Heap", view: "heap/census", needsHeap: true },
];

/** @type {{view: string, left: AbortController, update: Promise<ReturnType<Mount>>} | undefined} */
let shown;

/**
 * @param {string} view
 * @param {Subject} subject
 * @param {AbortSignal} signal
 */
async function enter(view, subject, signal) {
  const root = h("div", { class: "view" });
  fill(byId("view"), root);
  const load = views.get(view);
  // With the server there, a module that fails is a bug, and should say so itself.
  const module = await load?.().catch(async (error) => {
    await fetchReport("subject");
    throw error;
  });
  if (!module) fill(root, empty("There is no such view."));
  return module && !signal.aborted ? module.mount(root, subject, signal) : () => {};
}

function leave() {
  shown?.left.abort();
  shown = undefined;
}

/** @param {Subject} subject */
async function follow(subject) {
  const { view, parameters } = currentRoute();
  if (shown?.view !== view) {
    leave();
    const left = new AbortController();
    shown = { view, left, update: enter(view, subject, left.signal) };
    markTab(view, subject);
  }
  (await shown.update)(parameters);
}

/**
 * @param {string} view
 * @param {Subject} subject
 */
function markTab(view, subject) {
  const current = tabs.findIndex((tab) => tab.view.split("/")[0] === view.split("/")[0]);
  for (const [i, link] of [...byId("views").children].entries()) link.ariaCurrent = i === current ? "page" : null;
  document.title = [tabs[current]?.title, subject.name, "bonnet"].filter(Boolean).join(" · ");
}

/** @param {Subject} subject */
function drawTabs(subject) {
  const offered = tabs.filter((tab) => subject.has_heap || !tab.needsHeap);
  fill(
    byId("views"),
    offered.map((tab, i) => h("a", { href: href(tab.view), title: `Press ${i + 1}`, "aria-keyshortcuts": i + 1 }, tab.title)),
  );
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    const tab = offered[Number(event.key) - 1];
    if (tab && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) location.assign(href(tab.view));
  });
}

/**
 * Draws the view afresh each time that the source file is saved.
 * @param {Subject} subject
 */
async function followSaves(subject) {
  for (let revision = subject.revision; ; ) {
    await new Promise((resume) => setTimeout(resume, saveCheckMs));
    /** @type {Subject} */
    const now = await fetchReport("subject");
    if (now.revision === revision) continue;
    revision = now.revision;
    leave();
    await follow(subject);
  }
}

/** @param {unknown} error */
function fail(error) {
  leave();
  fill(byId("view"), failure(error));
}

async function start() {
  offerThemes(byId("theme"));
  /** @type {Subject} */
  const subject = await fetchReport("subject");
  fill(byId("subject"), subject.name);
  drawTabs(subject);
  offerSearch(byId("search"), subject);
  if (subject.is_source && !location.hash) history.replaceState(null, "", href("code"));
  addEventListener("hashchange", () => follow(subject).catch(fail));
  await follow(subject);
  if (subject.is_source) await followSaves(subject);
}

start().catch(fail);
