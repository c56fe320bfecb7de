// A list of any length, of which only the rows in sight are fetched and drawn.

import { fill, h } from "./dom.js";
import { empty, failure, loading } from "./region.js";

const rowHeight = 28;
const pageSize = 200;
const keptPages = 50;
/** Browsers cap an element's height. A longer list scrolls faster than its bar. */
const tallest = 8_000_000;

/**
 * @template Item
 * @typedef {object} Column
 * @property {string} title
 * @property {string} width a grid track, such as "6em" or "1fr"
 * @property {string} [class] such as "number" or "name"
 * @property {(item: Item) => import("./dom.js").Child} cell
 */

/**
 * @template Item
 * @typedef {object} Source
 * @property {string} label what the rows are, such as "types"
 * @property {Column<Item>[]} columns
 * @property {(offset: number, limit: number) => Promise<{items: Item[], total: number}>} fetch
 * @property {(item: Item) => string} href where a click or Enter leads
 * @property {string} whyEmpty
 * @property {(item: Item) => boolean} [isCurrent] whether the item is the one on show
 */

/**
 * Returns how many rows a key moves a cursor by, if it does.
 * @param {string} key
 * @param {number} screenful
 */
export function stepOf(key, screenful) {
  return { ArrowDown: 1, ArrowUp: -1, PageDown: screenful, PageUp: -screenful, End: Infinity, Home: -Infinity }[key];
}

let lists = 0;

/** @template Item */
export class List {
  #id = `list${lists++}`;
  #source;
  /** @type {Map<number, Item[] | null>} null while a page is on its way */
  #pages = new Map();
  #total = 0;
  #cursor = 0;
  /** The row that the user last opened, who may have moved on by the time that it is revealed. */
  #opened = -1;
  #rows = h("div", { class: "list-rows" });
  #track = h("div", { class: "list-track" }, this.#rows);
  #scroller;
  #firstPage;

  /** @param {Source<Item>} source */
  constructor(source) {
    this.#source = source;
    this.#scroller = h("div", { class: "list-scroller", role: "listbox", tabindex: 0, "aria-label": source.label }, this.#track);
    this.#scroller.addEventListener("scroll", () => this.draw(), { passive: true });
    this.#scroller.addEventListener("keydown", (event) => this.#press(event));
    new ResizeObserver(() => this.draw()).observe(this.#scroller);
    const titles = source.columns.map((column) => h("span", { class: column.class }, column.title));
    const style = { "--columns": source.columns.map((column) => column.width).join(" "), "--row": `${rowHeight}px` };
    this.element = h("div", { class: "list", style }, h("div", { class: "list-head" }, titles), this.#scroller);
    fill(this.#rows, loading(`Reading ${source.label}`));
    this.#firstPage = this.#load(0);
  }

  focus() {
    this.#scroller.focus();
  }

  /**
   * Puts the cursor on a row, and if that is out of sight, brings it to the middle.
   * @param {number} index
   */
  async reveal(index) {
    await this.#firstPage;
    if (index === this.#opened) return;
    this.#opened = -1;
    const { clientHeight, scrollTop } = this.#scroller;
    const below = index * rowHeight - scrollTop * this.#stretch();
    if (below < 0 || below >= clientHeight) this.#scroller.scrollTop = (index * rowHeight - clientHeight / 2) / this.#stretch();
    this.#moveTo(index);
  }

  /** Draws the rows in sight. Call it when the current item has changed. */
  draw() {
    if (this.#total === 0) return;
    const { clientHeight, scrollTop } = this.#scroller;
    const top = scrollTop * this.#stretch();
    const first = Math.floor(top / rowHeight);
    const end = Math.min(this.#total, Math.ceil((top + clientHeight) / rowHeight));
    this.#rows.style.translate = `0 ${scrollTop - (top % rowHeight)}px`;
    fill(
      this.#rows,
      Array.from({ length: end - first }, (_, i) => this.#row(first + i)),
    );
    this.#scroller.setAttribute("aria-activedescendant", `${this.#id}-${this.#cursor}`);
  }

  /** Returns how far the rows move for each pixel of scrolling. */
  #stretch() {
    const [whole, sight] = [this.#total * rowHeight, this.#scroller.clientHeight];
    return whole > tallest ? (whole - sight) / (tallest - sight) : 1;
  }

  /** @param {number} index */
  #item(index) {
    const page = Math.floor(index / pageSize);
    if (!this.#pages.has(page) && !this.element.hasAttribute("aria-busy")) this.#load(page);
    return this.#pages.get(page)?.[index % pageSize];
  }

  /**
   * One page is fetched at a time, so that dragging the bar skips those passed over.
   * @param {number} page
   */
  async #load(page) {
    this.#pages.set(page, null);
    this.element.setAttribute("aria-busy", "true");
    try {
      const { items, total } = await this.#source.fetch(page * pageSize, pageSize);
      this.#pages.set(page, items);
      if (this.#pages.size > keptPages) this.#pages.delete(this.#pages.keys().next().value ?? 0);
      this.#total = total;
      if (total === 0) fill(this.#rows, empty(this.#source.whyEmpty));
    } catch (error) {
      this.#total = 0;
      this.#rows.style.translate = "";
      fill(this.#rows, failure(error));
    }
    this.#track.style.height = this.#total ? `${Math.min(this.#total * rowHeight, tallest)}px` : "";
    this.element.removeAttribute("aria-busy");
    this.draw();
  }

  /** @param {number} index */
  #row(index) {
    const item = this.#item(index);
    const attributes = {
      id: `${this.#id}-${index}`,
      class: index === this.#cursor ? "list-row cursor" : "list-row",
      role: "option",
      "aria-posinset": index + 1,
      "aria-setsize": this.#total,
    };
    if (item === undefined) return h("div", attributes);
    const { columns, href, isCurrent } = this.#source;
    const onclick = () => {
      this.#cursor = this.#opened = index;
      this.#scroller.focus();
    };
    return h(
      "a",
      { ...attributes, href: href(item), tabindex: -1, "aria-selected": String(isCurrent?.(item) ?? false), onclick },
      columns.map((column) => h("span", { class: column.class }, column.cell(item))),
    );
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (this.#total === 0) return;
    const screenful = Math.floor(this.#scroller.clientHeight / rowHeight);
    const step = stepOf(event.key, screenful);
    const item = this.#item(this.#cursor);
    if (event.key === "Enter" && item !== undefined) {
      this.#opened = this.#cursor;
      location.assign(this.#source.href(item));
    } else if (step) this.#moveTo(this.#cursor + step);
    else return;
    event.preventDefault();
  }

  /** @param {number} index */
  #moveTo(index) {
    this.#cursor = Math.max(0, Math.min(index, this.#total - 1));
    const [scroller, stretch, top] = [this.#scroller, this.#stretch(), this.#cursor * rowHeight];
    const lowest = Math.ceil((top + rowHeight - scroller.clientHeight) / stretch);
    scroller.scrollTop = Math.max(lowest, Math.min(scroller.scrollTop, Math.floor(top / stretch)));
    this.draw();
  }
}
