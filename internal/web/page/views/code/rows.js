// Draws the rows of a listing, and what is said of them.

import { h } from "../../lib/dom.js";
import { count, tint } from "../../lib/format.js";
import { to } from "../../lib/route.js";
import { advice, badge, badges } from "./kinds.js";
import { highlight } from "./syntax.js";

/** @import { Cost, Excerpt, Func, Instruction, Reference, Run } from "./report.js" */

/**
 * A row of assembly: a function's heading, the gap before that, or an instruction
 * with any info table and label above it.
 * @typedef {object} Row
 * @property {"gap" | "heading" | "table" | "label" | "instruction"} kind
 * @property {Func} func
 * @property {Run} [run]
 * @property {Instruction} [instruction]
 * @property {boolean} [startsInlining]
 */

/** @param {Func[]} functions @param {boolean} withHeadings */
export function layOut(functions, withHeadings) {
  /** @type {Row[]} */
  const rows = [];
  for (const func of functions) {
    if (rows.length > 0) rows.push({ kind: "gap", func });
    if (withHeadings) rows.push({ kind: "heading", func });
    let inlined;
    for (const run of func.lines) {
      for (const instruction of run.instructions) {
        if (instruction.info_table) rows.push({ kind: "table", func, instruction });
        if (instruction.label) rows.push({ kind: "label", func, instruction });
        rows.push({ kind: "instruction", func, run, instruction, startsInlining: run.inlined?.[0] !== inlined });
        inlined = run.inlined?.[0];
      }
    }
  }
  return rows;
}

/** @param {Func} func */
export function titleOf(func) {
  return func.brief ?? func.display ?? `unnamed function at ${func.address}`;
}

/**
 * Returns the code that an instruction leads to. GHC's info pointers point at code too.
 * @param {Instruction} instruction
 */
export function destinationOf({ target, reference }) {
  return target ?? (reference?.kind === "info_pointer" ? reference.address : undefined);
}

/** @param {string} path */
export function baseName(path) {
  return path.split(/[/\\]/).at(-1);
}

/**
 * @param {number | undefined} colour
 * @param {...import("../../lib/dom.js").Child} cells
 */
function line(colour, ...cells) {
  return h("div", colour === undefined ? { class: "code-row" } : { class: "code-row tinted", style: tint(colour) }, ...cells);
}

/**
 * @param {Excerpt} excerpt
 * @param {number} index
 * @param {number | undefined} colour
 * @param {Cost[]} costs
 */
export function sourceRow(excerpt, index, colour, costs) {
  return line(
    colour,
    h("span", { class: "code-gutter" }, excerpt.first_line + index),
    h("span", { class: "code-text" }, highlight(excerpt.lines[index], excerpt.file)),
    costs.length > 0 && h("span", { class: "code-badges" }, badges(costs)),
  );
}

/**
 * @param {Row} row
 * @param {number | undefined} colour
 * @param {(target: string) => string} hrefOf
 */
export function assemblyRow({ kind, func, run, instruction, startsInlining }, colour, hrefOf) {
  if (kind === "heading") {
    const title = h("span", { class: "code-cut", title: func.display }, titleOf(func));
    return h("div", { class: "code-row code-heading" }, title, h("span", { class: "muted" }, count(func.size, "byte")));
  }
  if (!instruction) return line(undefined);
  if (kind === "label") return line(undefined, h("span", { class: "code-label" }, `${instruction.label}:`));
  if (kind === "table")
    return line(undefined, h("span", { class: "code-table code-cut" }, `info table ${instruction.info_table}`));
  const { address, mnemonic, operands, target, reference, remark, costs = [] } = instruction;
  const [inlined, destination] = [run?.inlined?.[0], destinationOf(instruction)];
  return line(
    colour,
    h("span", { class: inlined ? "code-gutter code-inlined" : "code-gutter" }, address.slice("0x".length)),
    h("span", { class: "code-mnemonic" }, mnemonic),
    h("span", { class: "code-operands code-cut" }, target ? link("code-target", hrefOf(target), operands) : operands),
    h(
      "span",
      { class: "code-comment code-cut" },
      badges(costs),
      costs.length > 0 && typed(costs[0]),
      reference && (destination && !target ? link("code-target", hrefOf(destination), reference.text) : referenceText(reference)),
      remark && h("span", {}, remark),
      startsInlining && inlined && h("i", { title: "Inlined here" }, `↳ ${inlined}`),
    ),
  );
}

/**
 * The pane's own keys follow links, so that Tab need not pass through them all.
 * @param {string} kind @param {string} href @param {string} text
 */
function link(kind, href, text) {
  return h("a", { class: kind, href, tabindex: -1 }, text);
}

/** @param {{text: string, declared_type?: string}} about */
function typed({ text, declared_type }) {
  return declared_type ? link("code-type", to.type(declared_type), text) : h("span", {}, text);
}

/** @param {Reference} reference */
function referenceText(reference) {
  const { kind, text, address } = reference;
  switch (kind) {
    case "string":
    case "small_string":
    case "objc_string": {
      const prefix = { string: "", small_string: "small string ", objc_string: "@" }[kind];
      return h("span", {}, prefix, h("span", { class: "code-literal" }, JSON.stringify(text)));
    }
    case "selector":
      return h("span", {}, "selector ", h("span", { class: "code-literal" }, text));
    case "type_name":
      return typed({ ...reference, text: `mangled name of ${text}` });
    case "unnamed":
      return h("span", {}, `${address} in ${text}`);
    default:
      return typed(reference);
  }
}

/**
 * Says in full what a row may have cut short.
 * @param {Row} row
 */
export function describeRow({ kind, func, run, instruction }) {
  if (!instruction) return [h("p", { class: "name" }, func.display)];
  if (kind === "table") return [h("p", { class: "name" }, `info table ${instruction.info_table}`)];
  const { address, bytes, mnemonic, operands, reference, remark } = instruction;
  const position = run?.file && `${baseName(run.file)}:${run.line}`;
  return [
    h(
      "p",
      { class: "name" },
      h("span", { class: "muted" }, address),
      h("span", {}, `${mnemonic} ${operands}`),
      reference && referenceText(reference),
      remark && h("span", {}, remark),
      h("span", { class: "muted" }, bytes),
      position && h("span", { class: "muted" }, position),
    ),
    run?.inlined && h("p", {}, h("span", { class: "muted" }, "Inlined"), h("code", {}, run.inlined.join(" › "))),
    run?.source &&
      run.line !== run.excerpt_line &&
      h("p", {}, h("span", { class: "muted" }, position), h("code", {}, run.source.trim())),
  ];
}

/**
 * @param {Cost[]} costs
 * @param {(name: string) => import("./kinds.js").Kind | undefined} kindNamed
 */
export function describeCosts(costs, kindNamed) {
  return [...Map.groupBy(costs, (cost) => cost.kind)].map(([kind, same]) => {
    const texts = new Set(same.map((cost) => cost.text + (cost.loop_depth ? ", in a loop" : "")));
    return h("p", {}, badge(kind), h("span", {}, [...texts].join("; ")), advice(kindNamed(kind)));
  });
}
