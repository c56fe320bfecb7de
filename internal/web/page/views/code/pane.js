// One side of a listing: rows of one height with a cursor, of which only those in sight are drawn.

import { fill, h } from "../../lib/dom.js";
import { stepOf } from "../../lib/list.js";

const rowHeight = 20;
const spareRows = 10;

/**
 * @typedef {object} Rows
 * @property {string} name "source" or "assembly"
 * @property {number} length
 * @property {(index: number) => HTMLElement} draw
 * @property {(index: number) => void} onMove when the user moves the cursor
 * @property {(index: number) => void} onHover with -1 when the pointer leaves
 */

export class Pane {
  cursor = -1;
  #rows;
  /** @type {Map<number, HTMLElement>} */
  #drawn = new Map();
  #sight = h("div", { class: "code-rows" });
  /** @type {(index: number) => boolean} */
  #isLit = () => false;

  /** @param {Rows} rows */
  constructor(rows) {
    this.#rows = rows;
    this.element = h(
      "div",
      {
        class: `code-pane code-${rows.name}`,
        style: { "--row": `${rowHeight}px` },
        role: "listbox",
        tabindex: 0,
        "aria-label": rows.name,
        onscroll: () => this.#draw(),
        onkeydown: (event) => this.#press(event),
        onpointerleave: () => rows.onHover(-1),
      },
      h("div", { class: "code-track", style: { height: `${rows.length * rowHeight}px` } }, this.#sight),
    );
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /** @param {(index: number) => boolean} isLit */
  light(isLit) {
    this.#isLit = isLit;
    this.#mark();
  }

  /**
   * Moves the cursor, and tells no one.
   * @param {number} index
   */
  point(index) {
    this.cursor = index;
    this.#mark();
  }

  /**
   * Scrolls to a row that is out of sight, and shows some rows above it.
   * @param {number} index
   * @param {number} [above]
   */
  reveal(index, above = this.element.clientHeight / rowHeight / 3) {
    const { scrollTop, clientHeight } = this.element;
    const top = index * rowHeight;
    if (top < scrollTop || top + rowHeight > scrollTop + clientHeight)
      this.element.scrollTop = top - Math.floor(above) * rowHeight;
    this.#draw();
  }

  /**
   * Moves the cursor as the user does.
   * @param {number} index
   */
  move(index) {
    this.point(index);
    this.reveal(index);
    this.#rows.onMove(index);
  }

  /** @param {string} selector of a link in the cursor's row */
  follow(selector) {
    this.reveal(this.cursor);
    const link = this.#drawn.get(this.cursor)?.querySelector(selector);
    if (link instanceof HTMLAnchorElement) link.click();
  }

  #draw() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(Math.floor(scrollTop / rowHeight) - spareRows, 0);
    const end = Math.min(Math.ceil((scrollTop + clientHeight) / rowHeight) + spareRows, this.#rows.length);
    if (this.#drawn.size === end - first && this.#drawn.has(first)) return;
    const old = this.#drawn;
    this.#drawn = new Map();
    for (let i = first; i < end; i++) this.#drawn.set(i, old.get(i) ?? this.#row(i));
    this.#sight.style.translate = `0 ${first * rowHeight}px`;
    fill(this.#sight, [...this.#drawn.values()]);
    this.#mark();
  }

  /** @param {number} index */
  #row(index) {
    const row = this.#rows.draw(index);
    Object.assign(row, { id: `${this.#rows.name}-${index}`, role: "option" });
    Object.assign(row, { ariaPosInSet: index + 1, ariaSetSize: this.#rows.length });
    row.addEventListener("pointermove", () => this.#rows.onHover(index));
    row.addEventListener("click", () => {
      this.element.focus();
      this.move(index);
    });
    return row;
  }

  #mark() {
    for (const [index, row] of this.#drawn) {
      row.classList.toggle("lit", this.#isLit(index));
      row.ariaSelected = String(index === this.cursor);
    }
    this.element.ariaActiveDescendantElement = this.#drawn.get(this.cursor) ?? null;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { scrollTop, clientHeight } = this.element;
    const screenful = Math.floor(clientHeight / rowHeight);
    const step = stepOf(event.key, screenful);
    if (!step) return;
    event.preventDefault();
    const from = this.cursor < 0 ? Math.ceil(scrollTop / rowHeight) - 1 : this.cursor;
    const index = Math.max(0, Math.min(from + step, this.#rows.length - 1));
    this.reveal(index, step > 0 ? screenful - 1 : 0);
    this.move(index);
  }
}
