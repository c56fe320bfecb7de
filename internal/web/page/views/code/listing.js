// Source and assembly side by side, each following the other.

import { fill, h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { currentRoute, hrefWith, to } from "../../lib/route.js";
import { Pane } from "./pane.js";
import { assemblyRow, baseName, describeCosts, describeRow, destinationOf, layOut, sourceRow, titleOf } from "./rows.js";
import { longestLine } from "./syntax.js";

/** @import { Cost, Excerpt, Func, Place, Report } from "./report.js" */
/** @typedef {{paragraphs: import("../../lib/dom.js").Leaf[], costs: Cost[]}} Remarks on the cursor's row */

const keys = { "↑ ↓": "move", "← →": "change sides", Enter: "follow", t: "open the type", "n p": "next or previous cost" };

const nowhere = { address: null, function: null, label: null, line: null };

export class Listing {
  #rows;
  #excerpt;
  #kindNamed;
  /** @type {Map<number, {colour: number, rows: number[]}>} What each line of source made. */
  #made = new Map();
  #assembly;
  #source;
  #detail = h("footer", { class: "code-detail", "aria-live": "polite" });
  /** @type {Remarks} */
  #remarks = { paragraphs: [], costs: [] };

  /**
   * @param {Report} report with at least one function
   * @param {(name: string) => import("./kinds.js").Kind | undefined} kindNamed
   */
  constructor({ functions, source }, kindNamed) {
    this.functions = functions;
    this.isWholeFile = source !== undefined;
    this.#kindNamed = kindNamed;
    this.#excerpt = source ?? functions[0].excerpt;
    this.#rows = layOut(functions, this.isWholeFile);
    const byLine = Map.groupBy(this.#rows.keys(), (i) => this.#lineOf(i));
    for (const [line, rows] of [...byLine].sort(([a], [b]) => a - b)) {
      if (line > 0) this.#made.set(line, { colour: this.#made.size, rows });
    }
    this.#assembly = new Pane({
      name: "assembly",
      length: this.#rows.length,
      draw: (i) => assemblyRow(this.#rows[i], this.#made.get(this.#lineOf(i))?.colour, (target) => this.#hrefOf(target)),
      onMove: (i) => this.#followAssembly(i),
      onHover: (i) => this.#light(this.#lineOf(i)),
    });
    this.#source = this.#excerpt && this.#sourcePane(this.#excerpt);
    const sides = h(
      "div",
      { class: "code-sides", onkeydown: (e) => this.#press(e) },
      this.#source?.element,
      this.#assembly.element,
    );
    this.#assembly.element.addEventListener("click", (event) => this.#depart(event));
    this.element = h("div", { class: "column" }, !this.isWholeFile && heading(functions[0]), sides, this.#detail);
    this.describe();
  }

  /** @param {Func} func @param {string} address */
  static covers(func, address) {
    const offset = /^0x[\da-f]+$/i.test(address) ? BigInt(address) - BigInt(func.address) : -1;
    return offset >= 0 && offset < func.size;
  }

  /** @param {string} address */
  holds(address) {
    return this.functions.some((func) => Listing.covers(func, address));
  }

  /**
   * Puts the cursor where the fragment says.
   * @param {URLSearchParams} parameters
   */
  go(parameters) {
    const [address, name, label, line] = ["address", "function", "label", "line"].map((key) => parameters.get(key));
    const index = address && this.holds(address) ? this.#rowAt(address) : this.#rowNamed(name, label);
    if (index >= 0) {
      this.#assembly.point(index);
      this.#assembly.reveal(index, this.#rows[index].kind === "heading" ? 0 : undefined);
      this.#followAssembly(index);
    } else if (this.#source && this.#excerpt?.lines[Number(line) - this.#excerpt.first_line] !== undefined) {
      this.#source.move(Number(line) - this.#excerpt.first_line);
    }
  }

  focus() {
    const choseCode = ["address", "function"].some((key) => currentRoute().parameters.has(key));
    (this.#source && !choseCode ? this.#source : this.#assembly).element.focus();
  }

  /** @returns {Place} */
  place() {
    return { source: this.#source?.element.scrollTop ?? 0, assembly: this.#assembly.element.scrollTop };
  }

  /** @param {Place} place */
  restore({ source, assembly }) {
    this.#source?.element.scrollTo({ top: source });
    if (assembly !== undefined) this.#assembly.element.scrollTo({ top: assembly });
  }

  /** @param {Excerpt} excerpt */
  #sourcePane(excerpt) {
    const first = excerpt.first_line;
    const pane = new Pane({
      name: "source",
      length: excerpt.lines.length,
      draw: (i) => sourceRow(excerpt, i, this.#made.get(first + i)?.colour, this.#costsOf(first + i)),
      onMove: (i) => this.#followSource(first + i),
      onHover: (i) => this.#light(i < 0 ? 0 : first + i),
    });
    const widest = excerpt.lines.reduce((most, line) => Math.max(most, line.length), 0);
    pane.element.style.setProperty("--widest", `${Math.min(widest, longestLine)}ch`);
    return pane;
  }

  /**
   * Returns a row's line of source, or 0.
   * @param {number} index
   */
  #lineOf(index) {
    return (this.#excerpt && this.#rows[index]?.run?.excerpt_line) ?? 0;
  }

  /** @param {number} line */
  #costsOf(line) {
    return this.#made.get(line)?.rows.flatMap((i) => this.#rows[i].instruction?.costs ?? []) ?? [];
  }

  /** @param {string} address */
  #rowAt(address) {
    const wanted = BigInt(address);
    return this.#rows.findLastIndex(({ instruction }) => instruction && BigInt(instruction.address) <= wanted);
  }

  /**
   * Returns the row of a label, or with none of a function's heading, or else -1.
   * @param {string | null} name of the function, mangled
   * @param {string | null} label
   */
  #rowNamed(name, label) {
    if (!name) return -1;
    return this.#rows.findIndex(
      ({ kind, func, instruction }) =>
        func.name === name && (label ? kind === "instruction" && instruction?.label === label : kind === "heading"),
    );
  }

  /**
   * Within a source file, names and labels outlast a save, as addresses do not.
   * @param {string} target
   */
  #hrefOf(target) {
    if (this.isWholeFile && this.holds(target)) {
      const { func, instruction } = this.#rows[this.#rowAt(target)];
      const label = target === func.address ? "" : instruction?.label;
      if (label !== undefined) return hrefWith({ ...nowhere, function: func.name, label });
    }
    return hrefWith({ ...nowhere, address: target });
  }

  /**
   * Records where a link is followed from, for the back button.
   * @param {MouseEvent} event
   */
  #depart({ target: link }) {
    const { func, run, instruction } = this.#rows[this.#assembly.cursor] ?? {};
    if (!(link instanceof HTMLAnchorElement) || !instruction) return;
    const line = run?.excerpt_line;
    const here = this.isWholeFile ? { line, function: !line && func.name } : { address: instruction.address };
    history.replaceState(null, "", hrefWith({ ...nowhere, ...here }));
    // The ranking's filters may have changed since the row was drawn.
    if (link.matches(".code-target")) link.href = this.#hrefOf(destinationOf(instruction) ?? "");
  }

  /** @param {number} hovered a line, or 0 for the cursor's */
  #light(hovered) {
    const first = this.#excerpt?.first_line ?? 0;
    const line = hovered || (this.#source && this.#source.cursor >= 0 ? first + this.#source.cursor : -1);
    this.#source?.light((i) => first + i === line);
    this.#assembly.light((i) => this.#lineOf(i) === line);
  }

  /** @param {number} index */
  #followAssembly(index) {
    const row = this.#rows[index];
    const line = row.kind === "heading" ? row.func.lines.find((run) => run.excerpt_line)?.excerpt_line : this.#lineOf(index);
    const there = line ? line - (this.#excerpt?.first_line ?? 0) : -1;
    this.#source?.point(there);
    if (line) this.#source?.reveal(there);
    this.#light(0);
    this.describe({ paragraphs: describeRow(row), costs: row.instruction?.costs ?? [] });
  }

  /** @param {number} line */
  #followSource(line) {
    const rows = this.#made.get(line)?.rows ?? [];
    this.#assembly.point(rows[0] ?? -1);
    if (rows.length > 0) this.#assembly.reveal(rows[0]);
    this.#light(0);
    const made = h("p", {}, `Line ${line} made ${rows.length > 0 ? count(rows.length, "instruction") : "no code here"}.`);
    this.describe({ paragraphs: [made], costs: this.#costsOf(line) });
    if (this.isWholeFile) history.replaceState(null, "", hrefWith({ ...nowhere, line }));
  }

  /** Fills the footer. Call it again once the kinds of cost are known, to add their advice. */
  describe(remarks = this.#remarks) {
    this.#remarks = remarks;
    const said = h("div", {}, remarks.paragraphs, describeCosts(remarks.costs, this.#kindNamed));
    const hints = Object.entries(keys).map(([key, meaning]) => h("span", {}, h("kbd", {}, key), ` ${meaning}`));
    fill(this.#detail, said, h("p", { class: "code-keys muted", "aria-hidden": "true" }, hints));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const assembly = this.#assembly;
    const inSource = event.target === this.#source?.element;
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowLeft: () => this.#source?.element.focus(),
      ArrowRight: () => assembly.element.focus(),
      Enter: () => (inSource ? this.#nextPart() : assembly.follow(".code-target")),
      t: () => assembly.follow(".code-type"),
      n: () => this.#moveTo(this.#rows.findIndex((row, i) => i > assembly.cursor && row.run && row.instruction?.costs)),
      p: () => this.#moveTo(this.#rows.findLastIndex((row, i) => i < assembly.cursor && row.run && row.instruction?.costs)),
    };
    if (!(event.key in actions) || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    event.preventDefault();
    actions[event.key]();
  }

  /** The optimiser scatters a line's instructions. This goes round the places where they resume. */
  #nextPart() {
    const line = this.#lineOf(this.#assembly.cursor);
    const starts = this.#made.get(line)?.rows.filter((i) => this.#lineOf(i - 1) !== line) ?? [];
    this.#moveTo(starts.find((i) => i > this.#assembly.cursor) ?? starts[0] ?? -1);
  }

  /** @param {number} index of a row of assembly, or -1 to stay */
  #moveTo(index) {
    if (index >= 0) this.#assembly.move(index);
  }
}

/** @param {Func} func */
function heading(func) {
  const { name, display, address, size, aliases, excerpt, why_no_source } = func;
  const title = titleOf(func);
  return h(
    "header",
    { class: "code-title" },
    h("h1", { class: "code-cut", title }, title),
    display && display !== title && h("p", { class: "name muted code-cut", title: display }, display),
    h(
      "p",
      { class: "muted" },
      h("span", {}, `${count(size, "byte")} at ${address}`),
      excerpt && h("span", { title: excerpt.file }, baseName(excerpt.file)),
      func.recovered && h("span", {}, "name recovered"),
      func.inferred && h("span", {}, "bounds inferred"),
      aliases.length > 0 && h("span", { title: aliases.slice(0, 20).join("\n") }, count(aliases.length, "other name")),
      name && name !== display && h("a", { href: to.explanation(name) }, "Explain its name"),
      why_no_source && h("span", {}, `No source: ${why_no_source}.`),
    ),
  );
}
