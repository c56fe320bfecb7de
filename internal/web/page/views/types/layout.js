// A type's layout: its figures, and a byte map beside a table of what is in it.

import { h } from "../../lib/dom.js";
import { count, number, tint } from "../../lib/format.js";
import { byteMap } from "./bytemap.js";
import { figure, figures, section, table, typeLink } from "./parts.js";

/** @typedef {import("./reports.js").Layout} Layout */
/** @typedef {import("./reports.js").Field} Field */
/** @typedef {import("./reports.js").Case} Case */
/** @typedef {import("./bytemap.js").Run} Run */
/** @typedef {{field: Field, look: Run["look"], style?: Run["style"]}} Part */

/** @param {Layout} layout */
export function layoutFigures(layout) {
  if (layout.closure_type) {
    return figures([
      ["Closure size", figure(layout.size), "In bytes, with its header"],
      ["Pointers", figure(layout.references)],
      ["Tag", figure(layout.tag), "Its position in its type, from 0"],
      ["Closure type", layout.closure_type],
    ]);
  }
  const isClass = Boolean(layout.header);
  const isExistential = layout.kind === "protocol" || layout.kind === "existential";
  return figures([
    isClass
      ? ["Instance size", figure(layout.instance_size)]
      : [isExistential ? "Existential size" : "Size", figure(layout.size)],
    !isClass && ["Stride", figure(layout.stride), "The bytes from one element of an array to the next"],
    ["Alignment", figure(isClass ? layout.instance_alignment : layout.alignment)],
    ["Padding", figure(layout.padding), "The bytes between fields"],
    isClass && ["References", figure(layout.references), "That an instance holds"],
    ["A copy costs", copyCost(layout)],
    !isExistential && ["In an existential", layout.boxed === null ? "?" : layout.boxed ? "boxed" : "inline"],
    !isClass && [
      "Extra inhabitants",
      figure(layout.extra_inhabitants),
      "Bit patterns that an enum around it can use for its cases",
    ],
  ]);
}

/** @param {Layout} layout */
function copyCost({ copyable, retains, retains_vary }) {
  if (copyable === false) return "noncopyable";
  if (retains === null) return "?";
  return retains === 0 ? "no retains" : `${retains_vary ? "≤ " : ""}${count(retains, "retain")}`;
}

/**
 * @param {Layout} layout
 * @param {import("../../lib/dom.js").Child} [title]
 */
export function layoutDrawing(layout, title = "Layout") {
  const parts = partsOf(layout);
  const contents = layout.enum
    ? caseTable(layout.enum, layout.size ?? 0)
    : parts.length > 0 && fieldTable(parts, !layout.closure_type);
  return section(
    title,
    null,
    layout.unknown && h("p", { class: "type-remark is-unknown" }, `The size is unknown: ${layout.unknown}.`),
    layout.partial && h("p", { class: "type-remark is-unknown" }, `Not all of the inside is known: ${layout.partial}.`),
    layout.generic && !layout.unknown && h("p", { class: "muted" }, "This holds for any generic arguments."),
    layout.size === 0 && h("p", { class: "muted" }, "It takes no space."),
    reordering(layout),
    layout.enum && h("p", { class: "muted" }, enumStorage(layout.enum)),
    drawing(parts, contents),
    layout.count ? h("p", { class: "muted" }, `Repeated ${count(layout.count, "time")}.`) : null,
  );
}

/** @param {import("./reports.js").Excerpt} excerpt of a class that is written in Objective-C */
export function ivarDrawing({ ivars = [], instance_size }) {
  /** @type {Part[]} */
  const own = ivars.map(({ name, type, offset, size }, i) => ({
    field: { name, type: type ?? "?", offset, size, retains: null },
    look: "field",
    style: tint(i),
  }));
  const start = ivars[0]?.offset;
  const parts = padded(start ? [{ field: bare("(inherited)", 0, start), look: "header" }, ...own] : own, instance_size);
  return section("Layout", null, drawing(parts, fieldTable(parts, false)));
}

/**
 * @param {Part[]} parts
 * @param {HTMLElement | false} contents a table of them
 */
function drawing(parts, contents) {
  const runs = parts.flatMap(({ field: { name, offset, size }, look, style }, key) =>
    offset !== null && size ? [{ key, name, offset, size, look, style }] : [],
  );
  const element = h("div", { class: "type-layout" }, runs.length > 0 && byteMap(runs), contents);
  linkHighlights(element);
  return element;
}

/** @type {(name: string, offset: number, size: number) => Field} */
const bare = (name, offset, size) => ({ name, offset, size, type: "", retains: 0 });

/**
 * Returns all that a value holds, with the gaps between.
 * @param {Layout} layout
 */
function partsOf(layout) {
  /** @type {Part[]} */
  const given = (layout.header ?? []).map((field) => ({ field, look: "header" }));
  for (const [i, field] of layout.fields.entries()) {
    if (!layout.closure_type) given.push({ field, look: "field", style: tint(i) });
    else given.push(i === 0 ? { field, look: "header" } : { field, look: "field", style: tint(field.type === "boxed" ? 0 : 1) });
  }
  if (layout.enum) {
    const { payload_size, tag_bytes } = layout.enum;
    given.push({ field: bare("payload", 0, payload_size), look: "field", style: tint(0) });
    given.push({ field: bare("tag", payload_size, tag_bytes), look: "field", style: tint(1) });
  }
  return layout.partial || layout.count ? given : padded(given, layout.header ? layout.instance_size : layout.stride);
}

/**
 * @param {Part[]} given
 * @param {number | null | undefined} extent where the padding after the last one ends
 */
function padded(given, extent) {
  /** @type {Part[]} */
  const parts = [];
  /** @type {number | null} */
  let end = 0;
  /** @param {number | null | undefined} next */
  const padTo = (next) =>
    end !== null && next && end < next && parts.push({ field: bare("padding", end, next - end), look: "padding" });
  for (const part of given) {
    const { offset, size } = part.field;
    if (size !== 0) {
      padTo(offset);
      end = offset === null || size === null ? null : offset + size;
    }
    parts.push(part);
  }
  if (end) padTo(extent);
  return parts;
}

/**
 * @param {Part[]} parts
 * @param {boolean} hasTypes
 */
function fieldTable(parts, hasTypes) {
  return table(["#Offset", "Field", hasTypes ? "Type" : "Holds", "#Size", ""], parts, ({ field, look, style }, key) => {
    const isBuiltIn = look !== "field" || field.type.startsWith("Builtin.");
    return h(
      "tr",
      { "data-key": key, tabindex: 0, class: look !== "field" && "muted" },
      h("td", { class: "number" }, field.size === 0 ? "–" : figure(field.offset)),
      h(
        "td",
        { class: "name", title: field.name },
        h("i", { class: `swatch is-${look} ${style ? "tinted" : ""}`, style }),
        field.name,
      ),
      h("td", { class: "name" }, hasTypes ? !isBuiltIn && fieldType(field) : field.type),
      h("td", { class: "number" }, figure(field.size)),
      h("td", { class: "muted note", title: fieldNote(field) }, fieldNote(field)),
    );
  });
}

/** @param {Field} field */
function fieldType({ type, source, generic }) {
  return generic ? source : typeLink(type, source);
}

/** @param {Field} field */
function fieldNote({ unknown, ownership, retains, retains_vary, inherited_from }) {
  const isOrdinary = !ownership || ownership === "strong" || ownership === "bridge object";
  const held = isOrdinary ? retains && `${retains_vary ? "≤ " : ""}${count(retains, "ref")}` : ownership;
  return [unknown || held, inherited_from && "inherited"].filter(Boolean).join(", ");
}

/** @param {import("./reports.js").Enum} storage */
function enumStorage({ strategy, spare_tag_bits, tag_bytes, cases }) {
  const places = [
    spare_tag_bits > 0 && `${count(spare_tag_bits, "spare bit")} of the payloads`,
    cases.length > 1 && cases[0].otherwise && "values that the payload never has",
    tag_bytes > 0 && count(tag_bytes, "tag byte"),
  ].filter(Boolean);
  return `${count(cases.length, "case")}, ${strategy}.${places.length > 0 ? ` The case is told by ${places.join(" and ")}.` : ""}`;
}

/**
 * @param {import("./reports.js").Enum} storage
 * @param {number} size
 */
function caseTable({ cases }, size) {
  /** @type {(offset: number, length: number, colour: number) => HTMLElement} */
  const bar = (offset, length, colour) =>
    h("i", {
      class: "tinted",
      style: { ...tint(colour), left: `${(100 * offset) / size}%`, width: `${(100 * length) / size}%` },
    });
  return table(["Case", "#Payload", "Bytes", "Told by"], cases, ({ name, indirect, payload, pattern, otherwise }) =>
    h(
      "tr",
      { "data-key": payload ? 0 : 1, tabindex: 0 },
      h("td", { class: "name", title: name }, indirect && "indirect ", name, payload && [" ", fieldType(payload)]),
      h("td", { class: "number" }, payload && figure(payload.size)),
      h(
        "td",
        {},
        h(
          "span",
          { class: "type-strip", "aria-hidden": "true" },
          payload?.size ? bar(0, payload.size, 0) : null,
          pattern?.map(({ offset, bit, width }) => bar(offset + bit / 8, width / 8, 1)),
        ),
      ),
      h(
        "td",
        { class: "muted" },
        pattern ? [...pattern.map(bitsText), otherwise && "any other value"].filter(Boolean).join(", ") : "?",
      ),
    ),
  );
}

/** @param {import("./reports.js").Bits} bits */
function bitsText({ offset, bit, width, value_text }) {
  /** @type {(unit: string, first: number, last: number) => string} */
  const range = (unit, first, last) => (first === last ? `${unit} ${first}` : `${unit}s ${first}–${last}`);
  const bytes = range("byte", offset, offset + Math.floor((bit + width - 1) / 8));
  return `${bit === 0 && width % 8 === 0 ? "" : `${range("bit", bit, bit + width - 1)} of `}${bytes} = ${value_text}`.replaceAll(
    " ",
    "\u00a0",
  );
}

/** @param {Layout} layout */
function reordering({ reordered, stride }) {
  if (!reordered) return null;
  const newStride = reordered.stride === stride ? ", with the same stride" : `, stride ${figure(reordered.stride)}`;
  return h(
    "p",
    { class: "type-remark is-advice" },
    h("strong", {}, `Reordering saves ${count(reordered.saving, "byte")}`),
    `: size ${number(reordered.size)}${reordered.stride ? newStride : ""}. `,
    h("code", {}, reordered.order.join(", ")),
  );
}

/**
 * Lights a field's row and its bytes together, under the pointer or the focus.
 * @param {HTMLElement} drawing
 */
function linkHighlights(drawing) {
  /** @param {EventTarget | null} target */
  const light = (target) => {
    const source = target instanceof Element ? target.closest("[data-key]") : null;
    const key = source?.getAttribute("data-key");
    for (const element of drawing.querySelectorAll("[data-key]")) {
      const isOtherRow = element !== source && element.tagName === "TR" && source?.tagName === "TR";
      element.classList.toggle("lit", element.getAttribute("data-key") === key && !isOtherRow);
    }
  };
  for (const event of ["pointerover", "focusin"]) drawing.addEventListener(event, ({ target }) => light(target));
  for (const event of ["pointerleave", "focusout"]) drawing.addEventListener(event, () => light(null));
}
