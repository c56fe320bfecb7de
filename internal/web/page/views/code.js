// The Code view: costs ranked, and functions beside their source.

import { fetchReport } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { choices, linkWith } from "../lib/parts.js";
import { caveats, empty, Region } from "../lib/region.js";
import { currentRoute, hrefWith } from "../lib/route.js";
import { Listing } from "./code/listing.js";
import { Ranking } from "./code/ranking.js";

/** @import { Report, Place } from "./code/report.js" */

/** @type {Place | undefined} Where the reader was when the source file was saved. */
let interrupted;

/** @type {import("../main.js").Mount} */
export function mount(root, subject, signal) {
  const view = new CodeView(root, subject);
  signal.addEventListener("abort", () => view.leave());
  return (parameters) => view.show(parameters);
}

class CodeView {
  #isSource;
  #usualLevel;
  #ranking;
  #switches = h("div", { class: "toolbar" });
  #region = new Region(h("section", { class: "column code-listing", "aria-label": "Listing" }));
  #body;
  /** @type {Listing | undefined} */
  #listing;
  #optimize = "";
  #visits = 0;

  /**
   * @param {HTMLElement} root
   * @param {import("../main.js").Subject} subject
   */
  constructor(root, { is_source: isSource, optimize = "" }) {
    this.#isSource = isSource;
    this.#usualLevel = optimize;
    this.#ranking = new Ranking(isSource);
    this.#body = h("div", { class: "code" }, this.#ranking.element, this.#region.element);
    fill(root, isSource && this.#switches, this.#body);
  }

  /** @param {URLSearchParams} parameters */
  async show(parameters) {
    const visit = ++this.#visits;
    const wantsListing = parameters.has("address") || (this.#isSource && !parameters.has("costs"));
    const leavesRanking = wantsListing && this.#body.dataset.shows === "ranking";
    this.#body.dataset.shows = wantsListing ? (this.#isSource ? "listing" : "both") : "ranking";
    const level = parameters.get("optimize") ?? this.#usualLevel;
    if (this.#isSource) fill(this.#switches, switches(this.#usualLevel, level, wantsListing));
    // The function comes first, as ranking a big program keeps every processor busy.
    if (wantsListing) await this.#showListing(parameters);
    if (visit !== this.#visits) return;
    if (leavesRanking) this.#listing?.focus();
    await this.#ranking.show(parameters, wantsListing ? this.#listing?.functions[0].address : undefined);
    this.#listing?.describe();
  }

  /** A save makes a new build, in which no address means what it did. */
  leave() {
    this.#visits++;
    if (currentRoute().view !== "code") {
      interrupted = undefined;
      return;
    }
    interrupted = this.#listing?.place() ?? interrupted;
    history.replaceState(null, "", hrefWith({ address: null }));
  }

  /** @param {URLSearchParams} parameters */
  async #showListing(parameters) {
    const [address, optimize] = [parameters.get("address"), parameters.get("optimize") ?? ""];
    const old = optimize === this.#optimize ? this.#listing : undefined;
    if (old && (address ? old.holds(address) : old.isWholeFile)) {
      old.go(parameters);
      return;
    }
    const hadFocus = this.#region.element.contains(document.activeElement);
    const place = interrupted ?? (this.#listing?.isWholeFile && !address ? this.#listing.place() : undefined);
    const isSwitched = this.#listing !== undefined && optimize !== this.#optimize;
    [this.#listing, this.#optimize] = [undefined, optimize];
    /** @type {Listing | undefined} */
    let listing;
    const isShown = await this.#region.show(this.#isSource ? "Compiling" : "Disassembling", async (signal) => {
      const report = await this.#read(address, optimize, signal);
      if (report.functions.length === 0) return empty([...report.problems, ...report.notes].join("\n"));
      listing = new Listing(report, (kind) => this.#ranking.kind(kind));
      return [listing.element, caveats(report)];
    });
    if (!isShown || !listing) return;
    [this.#listing, interrupted] = [listing, undefined];
    listing.go(parameters);
    if (place && listing.isWholeFile) listing.restore(isSwitched ? { ...place, assembly: undefined } : place);
    if (hadFocus || document.activeElement === document.body) listing.focus();
  }

  /**
   * Returns the whole of a source file if that holds the address, or else one function.
   * @param {string | null} address
   * @param {string} optimize
   * @param {AbortSignal} signal
   * @returns {Promise<Report>}
   */
  async #read(address, optimize, signal) {
    const wanted = { optimize, context: true, brief: true, limit: 0 };
    if (this.#isSource) {
      /** @type {Report} */
      const whole = await fetchReport("asm", wanted, signal);
      if (!address || whole.functions.some((f) => Listing.covers(f, address))) return whole;
    }
    return { ...(await fetchReport("asm", { ...wanted, address }, signal)), source: undefined };
  }
}

/**
 * @param {string} usual the level of optimisation that the user's own flags give
 * @param {string} chosen
 * @param {boolean} showsListing
 */
function switches(usual, chosen, showsListing) {
  /** @type {(title: string, changes: import("../lib/route.js").Parameters) => HTMLElement} */
  const link = (title, changes) => linkWith({ address: null, label: null, ...changes }, {}, title);
  const levels = [...new Set(["none", "speed", usual])];
  const flags = levels.map((level) => link(level === "speed" ? "-O" : `-O${level}`, { optimize: level !== usual && level }));
  return [
    choices("Optimisation", flags, levels.indexOf(chosen)),
    choices("Report", [link("Assembly", { costs: null }), link("Costs", { costs: true })], showsListing ? 0 : 1),
    h("span", { class: "muted" }, "Compiled again each time that you save."),
  ];
}
