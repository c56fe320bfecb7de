// A value as a tree, whose deeper parts are fetched when they are opened.

import { fetchReport } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { number } from "../../lib/format.js";

/**
 * @typedef {object} Value
 * @property {string} name
 * @property {string} type
 * @property {string} short_type
 * @property {string} [kind]
 * @property {string | null} value
 * @property {string} [literal]
 * @property {string} [address]
 * @property {string} [storage]
 * @property {Record<string, string | number | boolean>} [facts]
 * @property {Value} [key]
 * @property {Value[]} children
 * @property {number} [omitted]
 * @property {boolean} [cycle]
 * @property {boolean} [repeated]
 * @property {string} [unknown]
 * @property {string} [error]
 */

const mostElements = 2000;

/** @param {Value} value */
const isFew = ({ children }) => children.length > 0 && children.length <= 8;

/** @param {Value} value */
export function factsOf({ storage, facts = {} }) {
  const given = Object.entries(facts).filter(([, fact]) => fact !== false);
  const texts = given.map(([name, fact]) => `${name.replaceAll("_", " ")}${fact === true ? "" : ` ${fact}`}`);
  return storage ? [storage, ...texts] : texts;
}

/**
 * @param {Value} root
 * @param {string} expression that gave it
 * @param {boolean} isHaskell
 * @param {(address: string) => string} link
 */
export function valueTree(root, expression, isHaskell, link) {
  /** @param {Value} value */
  function referent(value) {
    if (isHaskell) return value.type === "unboxed" || value.kind === "record" ? undefined : value.address;
    return value.kind === "object" ? value.address : value.facts?.context?.toString();
  }

  /** @param {Value} value */
  function spell(value) {
    if (value.value === null) return "";
    if (value.kind === "text") return `${value.literal ?? JSON.stringify(value.value)}${value.omitted ? "…" : ""}`;
    return value.literal ?? (value.kind === "variant" && !isHaskell ? `.${value.value}` : value.value);
  }

  /** @param {Value} value that is closed */
  function glimpse({ kind, children, omitted }) {
    const parts = children.slice(0, 4).map((part) => {
      const text = spell(part) || part.short_type;
      return isHaskell || kind === "list" ? text : `${part.name}: ${text}`;
    });
    const text = `${parts.join(", ")}${omitted || children.length > parts.length ? ", …" : ""}`;
    return kind === "list" || kind === "map" ? `[${text}]` : `(${text})`;
  }

  /** @param {Value} value */
  function row(value) {
    const [target, text, isRoot] = [value !== root && referent(value), spell(value), value === root];
    const facts = isRoot || (target && !isHaskell) ? [] : factsOf(value);
    return h(
      "div",
      { class: "value-row", title: [value.type, ...factsOf(value)].join("\n") },
      !isRoot && h("span", { class: "value-name" }, value.name),
      value.short_type !== text && h("span", { class: "value-type" }, value.short_type),
      text && h("span", { "data-kind": value.kind }, text),
      target && h("a", { href: link(target), tabindex: -1 }, isHaskell ? "→" : target),
      value.kind === "object" && value.facts?.reference && h("span", { class: "badge" }, String(value.facts.reference)),
      value.cycle && h("span", { class: "badge" }, "cycle"),
      value.children.length > 0 && h("span", { class: "value-glimpse" }, glimpse(value)),
      facts.length > 0 && h("span", { class: "value-facts" }, facts.join(", ")),
      value.unknown && h("span", { class: "value-unknown" }, `unknown: ${value.unknown}`),
      value.error && h("span", { class: "value-error" }, `unreadable: ${value.error}`),
    );
  }

  /**
   * Fills group with a value's parts, or first fetches them.
   * @param {HTMLElement} group
   * @param {Value} value
   * @param {string} path
   * @param {number} length how many elements are wanted, if more than it has
   */
  async function open(group, value, path, length = 0) {
    try {
      const isRead = length === 0 && value.children.length > 0;
      /** @type {Value} */
      const whole = isRead ? value : await fetchReport("print", { expression: path, depth: 2, length: length || null });
      const parts = whole.children.map((part) => {
        const isAddressed = (isHaskell || part.kind === "object") && referent(part);
        return item(part, isAddressed || `${path}${whole.kind === "list" || whole.kind === "map" ? "" : "."}${part.name}`);
      });
      const hadFocus = group.contains(document.activeElement);
      fill(
        group,
        parts,
        whole.omitted && whole.kind !== "text" ? rest(whole, length ? null : () => open(group, value, path, mostElements)) : null,
      );
      if (hadFocus) parts[value.children.length]?.focus();
    } catch (error) {
      fill(
        group,
        h("div", { class: "value-row value-error", role: "alert" }, error instanceof Error ? error.message : String(error)),
      );
    }
  }

  /**
   * @param {Value} value
   * @param {string} path an expression for it
   * @returns {HTMLElement}
   */
  function item(value, path) {
    const isCut = value.omitted && value.kind !== "text" && value.kind !== "scalar";
    const hasParts = value.children.length > 0 || isCut || value.cycle || value.repeated;
    const [line, group] = [row(value), h("div", { role: "group" })];
    const key = value.key?.children.length ? h("div", { role: "group" }, item(value.key, value.key.address ?? path)) : null;
    const element = h("div", { role: "treeitem", tabindex: value === root ? 0 : -1 }, line, key, hasParts ? group : null);
    if (!hasParts) return element;
    const toggle = () => {
      element.ariaExpanded = String(element.ariaExpanded !== "true");
      group.hidden = element.ariaExpanded !== "true";
      if (!group.hasChildNodes()) open(group, value, path);
    };
    line.addEventListener("click", (event) => event.target instanceof HTMLAnchorElement || toggle());
    element.ariaExpanded = "false";
    if (value === root || (isFew(root) && isFew(value) && root.children.includes(value))) toggle();
    return element;
  }

  return h("div", { class: "values name", role: "tree", "aria-label": "Value", onkeydown: press }, item(root, expression));
}

/**
 * @param {Value} value
 * @param {(() => void) | null} onclick
 */
function rest({ omitted = 0, facts = {} }, onclick) {
  const text = `… ${"longer_than" in facts ? "at least " : ""}${number(omitted)} more`;
  const line = h("div", { class: onclick ? "value-row value-more" : "value-row muted", onclick }, text);
  return h("div", { role: "treeitem", tabindex: -1 }, line);
}

/**
 * Moves about a tree as the ARIA pattern says. Enter follows a reference.
 * @param {KeyboardEvent & {target: HTMLElement, currentTarget: HTMLElement}} event
 */
function press(event) {
  const { target: current, currentTarget: tree } = event;
  const items = [...tree.querySelectorAll("[role=treeitem]")].filter((item) => item.checkVisibility());
  const [at, line] = [items.indexOf(current), current.firstElementChild];
  if (at < 0 || !(line instanceof HTMLElement) || event.altKey || event.metaKey) return;
  /** @param {Element | null | undefined} item */
  const moveTo = (item) => item instanceof HTMLElement && item.focus();
  /** @type {Record<string, () => unknown>} */
  const actions = {
    ArrowDown: () => moveTo(items[at + 1]),
    ArrowUp: () => moveTo(items[at - 1]),
    Home: () => moveTo(items[0]),
    End: () => moveTo(items.at(-1)),
    ArrowRight: () => (current.ariaExpanded === "false" ? line.click() : moveTo(current.querySelector("[role=treeitem]"))),
    ArrowLeft: () => (current.ariaExpanded === "true" ? line.click() : moveTo(current.parentElement?.closest("[role=treeitem]"))),
    Enter: () => (line.querySelector("a") ?? line).click(),
  };
  if (!(event.key in actions)) return;
  actions[event.key]();
  event.preventDefault();
}
