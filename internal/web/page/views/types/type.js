// The page of one type: its declaration, its layout, and how it is dispatched.

import { fetchPage, fetchReport } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { caveats, empty } from "../../lib/region.js";
import { href, hrefWith, to } from "../../lib/route.js";
import { conformances, vtable } from "./dispatch.js";
import { ivarDrawing, layoutDrawing, layoutFigures } from "./layout.js";
import { figures, kindBadge, namesSection, section, some, typeLink } from "./parts.js";

/** @typedef {import("./reports.js").Layout} Layout */
/** @typedef {import("./reports.js").Layouts} Layouts */
/** @typedef {import("./reports.js").Excerpt} Excerpt */

/**
 * Finds a name's declaration and its layouts. Either may be missing: a tuple has no
 * declaration, and a program from Swift 4 has no layouts.
 * @param {string} name
 * @param {boolean} isWhole whether to fetch every line of a long declaration
 * @param {AbortSignal} signal
 */
export async function findType(name, isWhole, signal) {
  /** @type {(name: string) => Promise<{report: Excerpt, total: number}>} */
  const declaration = (name) => fetchPage("dump", { name, limit: isWhole ? 0 : null }, signal);
  let { report: excerpt, total: lines } = await declaration(name);
  const type = excerpt.entry ? excerpt.layout_name : name;
  /** @type {(...notes: string[]) => Layouts} */
  const none = (...notes) => ({ layouts: [], unresolved: [], notes });
  /** @type {Layouts} */
  const laid = type
    ? await fetchReport("layout", { type }, signal).catch((error) => none(`There is no layout: ${error.message}`))
    : none();
  const declared = laid.layouts[0]?.declaration;
  if (!excerpt.entry && declared && declared !== name) ({ report: excerpt, total: lines } = await declaration(declared));
  return { name, excerpt, lines, laid };
}

/**
 * @param {Awaited<ReturnType<typeof findType>>} found
 * @param {boolean} hasHeap
 */
export function typePage({ name, excerpt, lines, laid }, hasHeap) {
  const { entry } = excerpt;
  /** @type {Layout | undefined} */
  const layout = laid.layouts[0];
  const relatives = [
    namesSection("Subclasses", [...new Set([...(layout?.subclasses ?? []), ...excerpt.subclasses])]),
    namesSection("Conformers", excerpt.conformers),
  ];
  if (!entry && !layout) return h("article", { class: "document type" }, h("h1", {}, name), unresolved(name, laid), relatives);

  const isOne = laid.layouts.length === 1 && entry?.kind !== "data";
  const ancestors = layout?.ancestors?.length ? layout.ancestors : excerpt.superclass ? [excerpt.superclass] : [];
  const isCounted = hasHeap && isOne && (layout.header || layout.closure_type);
  return h(
    "article",
    { class: "document type" },
    h(
      "p",
      { class: "type-place" },
      kindBadge((isOne ? layout.kind : entry?.kind) ?? "data"),
      entry && entry.kind !== "extension" && h("a", { href: href("types", { module: entry.module }) }, entry.module),
      entry?.kind === "extension" && "Declared in another library, and extended here",
      !entry && layout?.declaration && "Declared in another library",
      isCounted &&
        h(
          "a",
          { class: "type-instances", href: to.instances((layout.generic && layout.declaration) || layout.type) },
          "Instances in the heap →",
        ),
    ),
    h("h1", {}, isOne && entry?.language !== "objc" ? layout.name : (entry?.name ?? name)),
    ancestors.length > 0 &&
      h(
        "p",
        { class: "type-ancestors" },
        "Inherits from",
        ancestors.map((ancestor) => h("span", {}, typeLink(ancestor))),
      ),
    isOne ? layoutFigures(layout) : excerpt.instance_size ? figures([["Instance size", number(excerpt.instance_size)]]) : null,
    isOne &&
      layout.declaration &&
      (layout.generic || layout.name !== layout.declaration) &&
      !layout.closure_type &&
      instanceForm(layout),
    lines > 0 && declarationSection(excerpt, lines),
    excerpt.ivars ? ivarDrawing(excerpt) : isOne ? layoutDrawing(layout) : constructors(laid.layouts),
    isOne && [vtable(layout), conformances(layout)],
    relatives,
    caveats({
      problems: excerpt.problems,
      notes: [...(entry ? excerpt.notes : []), ...(layout || !laid.unresolved.length ? laid.notes : [])],
    }),
  );
}

/**
 * @param {string} name
 * @param {Layouts} laid
 */
function unresolved(name, laid) {
  const { ambiguous = false, candidates = [] } = laid.unresolved[0] ?? {};
  const search = h("a", { href: href("types", { filter: name }) }, "Look for it in the list.");
  return h(
    "div",
    {},
    ambiguous
      ? h("p", { class: "muted" }, "Several types have this name.")
      : empty("Neither the program nor a library at hand declares this. ", search),
    namesSection(ambiguous ? "It could be" : "Similar names", candidates),
    caveats(laid),
  );
}

/**
 * Lets the user lay out a generic type with arguments of their own.
 * @param {Layout} layout
 */
function instanceForm(layout) {
  const input = h("input", { class: "name", value: layout.name, spellcheck: "false", "aria-label": "Type to lay out" });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim()) location.assign(hrefWith({ name: input.value.trim() }));
  };
  return h(
    "form",
    { class: "type-instance", onsubmit },
    input,
    h("button", {}, "Lay out"),
    layout.generic && h("span", { class: "muted" }, "Put types in place of its parameters."),
  );
}

/**
 * @param {Excerpt} excerpt
 * @param {number} total of its lines, which may not all have been fetched
 */
function declarationSection({ lines }, total) {
  const drawn = lines.map(({ spans, code }) =>
    h(
      "div",
      {},
      spans.map(({ text, role, link }) => {
        if (link) return h("span", { class: `is-${role}` }, typeLink(link, text));
        const isCode = code && (role === "member" || (role === "comment" && !spans.some((span) => span.role === "member")));
        if (isCode) return h("a", { class: `is-${role}`, href: to.code(code), title: `The code at ${code}` }, text);
        return role ? h("span", { class: `is-${role}` }, text) : text;
      }),
    ),
  );
  return section(
    "Declaration",
    null,
    h("pre", { class: "type-source", tabindex: 0 }, drawn),
    lines.length < total && h("a", { href: hrefWith({ all: true }) }, `Show all ${number(total)} lines`),
  );
}

/** @param {Layout[]} layouts of a Haskell type's constructors */
function constructors(layouts) {
  const all = h("div");
  const more = some(
    all,
    layouts,
    (layout) => h("div", {}, layoutDrawing(layout, typeLink(layout.declaration ?? layout.name, layout.name))),
    16,
  );
  return h("div", {}, all, more);
}
