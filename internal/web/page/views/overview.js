// What the file is, and the ways into it.

import { fetchReport } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bytes, count, number, tintOf } from "../lib/format.js";
import { facts } from "../lib/parts.js";
import { caveats, Region } from "../lib/region.js";
import { href, to } from "../lib/route.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {import("../main.js").Subject} Subject */

/**
 * @typedef {object} Info
 * @property {string} path
 * @property {string} format
 * @property {string} kind
 * @property {string} arch
 * @property {string[]} architectures
 * @property {number} bytes
 * @property {string | null} platform
 * @property {string | null} min_os
 * @property {string | null} sdk
 * @property {string | null} build_id
 * @property {string | null} install_name
 * @property {string | null} entry
 * @property {boolean} stripped
 * @property {boolean} has_dwarf
 * @property {string | null} debug_file
 * @property {{name: string, version: string | null, basis: string}[]} languages
 * @property {string[]} tools
 * @property {Record<string, number>} counts
 * @property {{name: string, types: number, protocols: number}[]} modules
 * @property {Record<string, boolean> | null} haskell_runtime
 * @property {{name: string, version: string | null, unit: string, constructors: number}[]} packages
 * @property {{name: string, unit: string, constructors: number}[]} [haskell_modules]
 * @property {{name: string, weak: boolean}[]} libraries
 * @property {string[]} problems
 */

/** @param {...(string | number | false | null)} parts of which the empty ones are left out */
function listed(...parts) {
  return parts.filter(Boolean).join(" · ");
}

/**
 * @param {number} n
 * @param {string} one
 * @param {string} [many]
 */
function some(n, one, many) {
  return n > 0 && count(n, one, many);
}

/**
 * @param {string} address
 * @param {string} title
 * @param {string} figure
 * @param {string} detail
 */
function tile(address, title, figure, detail) {
  return h("a", { class: "way-in", href: address }, h("span", {}, title), h("b", {}, figure), h("small", {}, detail));
}

/** @param {Info} info */
function tiles({ counts, bytes: size, packages }) {
  const kinds = listed(some(counts.classes, "class", "classes"), some(counts.structs, "struct"), some(counts.enums, "enum"));
  return h(
    "div",
    { class: "ways-in" },
    counts.types > 0 && tile(href("types"), "Swift types", number(counts.types), kinds),
    counts.constructors > 0 &&
      tile(href("types"), "Constructors", number(counts.constructors), count(packages.length, "package")),
    counts.types === 0 &&
      counts.objc_classes > 0 &&
      tile(href("types"), "Objective-C classes", number(counts.objc_classes), "Declarations"),
    counts.functions > 0 && tile(href("code"), "Functions", number(counts.functions), "Assembly and hidden costs"),
    tile(href("size"), "Size", bytes(size), "Where the bytes went"),
  );
}

/**
 * @param {string} title
 * @param {[Child, Child][]} rows of which those without a value are left out
 */
function section(title, rows) {
  return h("section", {}, h("h2", {}, title), facts(rows));
}

/** @param {Info} info */
function build(info) {
  const { counts, haskell_runtime: runtime } = info;
  /** @param {string | null} text */
  const code = (text) => text && h("code", {}, text);
  /** @type {[Child, Child][]} */
  const compilers = info.languages.map(({ name, version, basis }) => [
    name,
    basis && [version ?? "Version unknown", " ", h("span", { class: "muted" }, `(${basis})`)],
  ]);
  return section("Build", [
    ...compilers,
    [
      "GHC runtime",
      runtime &&
        listed(runtime.threaded ? "threaded" : "not threaded", ...["debug", "profiled", "shared"].filter((way) => runtime[way])),
    ],
    [
      "Platform",
      listed([info.platform, info.min_os && `${info.min_os} or later`].join(" ").trim(), info.sdk && `SDK ${info.sdk}`),
    ],
    ["Architectures", info.architectures.length > 1 && listed(...info.architectures)],
    [
      "Symbols",
      listed(
        ...["symbols", "exported", "imported", "recovered"].map(
          (key, i) => counts[key] && `${number(counts[key])} ${i ? key : "defined"}`,
        ),
      ),
    ],
    ["Protocols", listed(some(counts.protocols, "declared", "declared"), some(counts.conformances, "conformance"))],
    ["Debugging", listed(info.stripped ? "Stripped" : "Not stripped", info.has_dwarf ? "has DWARF" : "no DWARF")],
    ["Debug file", code(info.debug_file)],
    ["Build id", code(info.build_id)],
    ["Install name", code(info.install_name)],
    ["Entry point", info.entry && h("a", { href: to.code(info.entry) }, code(info.entry))],
    ["Tools", info.tools.length > 0 && info.tools.map((tool) => h("div", {}, tool))],
  ]);
}

/**
 * @param {Child} name
 * @param {number} figure
 * @param {number} most the figure that fills the width
 */
function bar(name, figure, most) {
  return [
    h("span", {}, name),
    h("i", { style: { width: figure > 0 ? `max(2px, ${(100 * figure) / most}%)` : "0" } }),
    h("span", { class: "number" }, number(figure)),
  ];
}

/**
 * @param {string} title
 * @param {string} unit what the figures count
 * @param {HTMLElement[]} rows
 */
function chart(title, unit, rows) {
  return rows.length > 0 && h("section", {}, h("h2", {}, `${title} · ${rows.length}`, h("span", {}, unit)), rows);
}

/**
 * @param {string} module
 * @param {number} figure
 * @param {number} most
 */
function moduleBar(module, figure, most) {
  return h("a", { class: "gauge", href: href("types", { module }) }, bar(module, figure, most));
}

/** @param {Info} info */
function swiftModules({ modules }) {
  const sizes = modules.map(({ types, protocols }) => types + protocols);
  const rows = modules.map(({ name }, i) => moduleBar(name, sizes[i], sizes[0])); // the largest is first
  return chart("Modules", "types and protocols", rows);
}

/** @param {Info} info */
function haskellPackages({ packages, haskell_modules: modules = [] }) {
  const most = packages.reduce((largest, { constructors }) => Math.max(largest, constructors), 1);
  const rows = packages.map(({ name, version, unit, constructors }) => {
    const drawn = bar([name, " ", h("span", { class: "muted" }, version)], constructors, most);
    const own = modules
      .filter((module) => module.unit === unit)
      .map((module) => moduleBar(module.name, module.constructors, most));
    return own.length > 0 ? h("details", {}, h("summary", { class: "gauge" }, drawn), own) : h("div", { class: "gauge" }, drawn);
  });
  return chart("Packages", "constructors", rows);
}

/** @param {Info} info */
function libraries(info) {
  const loaded = info.libraries.map(({ name, weak }) =>
    h("li", {}, h("code", { title: name }, name), weak && h("span", { class: "badge" }, "weak")),
  );
  return loaded.length > 0 && h("section", {}, h("h2", {}, `Libraries · ${loaded.length}`), h("ul", {}, loaded));
}

/** @param {Subject} subject */
function shortcuts(subject) {
  /** @param {...string} names */
  const keys = (...names) => names.map((name) => h("kbd", {}, name));
  return section("Keyboard", [
    [keys("/", "Ctrl K"), "Search by name, mangled name or address"],
    [keys("1", "2", "3", "4", ...(subject.has_heap ? ["5"] : [])), "Switch between views"],
    [keys("↑", "↓", "Enter"), "Move through a list, and open a row"],
    [keys("Esc"), "Leave the search box"],
  ]);
}

/**
 * @param {Info} info
 * @param {Subject} subject
 */
function draw(info, subject) {
  const languages = info.languages.map(({ name, version }) =>
    h("span", { class: "badge tinted", style: tintOf(name) }, [name, version].join(" ").trim()),
  );
  const heap = h(
    "a",
    { class: "way-in first", href: href("heap/census") },
    h("b", {}, "Explore the heap →"),
    h("small", {}, "Its objects by type, what keeps them alive, and what has leaked"),
  );
  return h(
    "div",
    { class: "overview" },
    h("h1", {}, subject.name),
    h("p", { class: "summary" }, `${info.format} ${info.kind} for ${info.arch}`, languages),
    subject.has_heap && heap,
    tiles(info),
    caveats(info),
    h(
      "div",
      { class: "halves" },
      h("div", {}, build(info), shortcuts(subject), libraries(info)),
      h("div", {}, swiftModules(info), haskellPackages(info)),
    ),
  );
}

/** @type {import("../main.js").Mount} */
export function mount(root, subject) {
  const region = new Region(root.appendChild(h("div", { class: "document" })));
  return () => region.show("Reading the file", async (signal) => draw(await fetchReport("info", {}, signal), subject));
}
