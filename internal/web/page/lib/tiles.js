// A hierarchy drawn as rectangles to point at, move among and go into.

import { fill, h } from "./dom.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * @template Item
 * @typedef {object} Tile
 * @property {Item} item
 * @property {Box} box
 * @property {string} name for those who cannot see it
 * @property {HTMLElement} element
 * @property {string} [href] where a click or Enter leads
 * @property {boolean} [isDetail] it lies on another tile, and the keys pass it by
 */

/**
 * @template Item
 * @typedef {object} Drawing
 * @property {string} label
 * @property {(width: number, height: number) => Tile<Item>[]} layOut
 * @property {(item: Item) => import("./dom.js").Child} describe for the tooltip
 * @property {(item: Item) => boolean} startsAt
 * @property {string} [up] where Backspace and Escape lead
 * @property {(item: Item | undefined) => void} [onPoint] is told of the item under the pointer or the cursor
 * @property {(item: Item) => void} [onCursor] shows the cursor's item, in place of the tooltip
 */

/**
 * For each arrow, how far b lies beyond a, and how much of their sides face each other.
 * @type {Record<string, (a: Box, b: Box) => [number, number]>}
 */
const bearings = {
  ArrowRight: (a, b) => [b.x - a.x - a.width, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y)],
  ArrowDown: (a, b) => [b.y - a.y - a.height, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)],
  ArrowLeft: (a, b) => bearings.ArrowRight(b, a),
  ArrowUp: (a, b) => bearings.ArrowDown(b, a),
};

/** @template Item */
export class Tiles {
  #drawing;
  /** @type {Tile<Item>[]} */
  #tiles = [];
  #cursor = -1;
  #surface;
  #tooltip = h("div", { class: "tooltip", role: "tooltip", hidden: true });

  /** @param {Drawing<Item>} drawing */
  constructor(drawing) {
    this.#drawing = drawing;
    this.#surface = h("div", {
      class: "tiles-surface",
      role: "listbox",
      tabindex: 0,
      "aria-label": drawing.label,
      onkeydown: (event) => this.#press(event),
      onpointermove: (event) => this.#point(this.#tileOf(event), event.clientX, event.clientY),
      onpointerleave: () => this.#point(),
      onblur: () => this.#point(),
      onclick: (event) => go(this.#tileOf(event)?.href),
    });
    this.element = h("div", { class: "tiles" }, this.#surface, this.#tooltip);
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /** Takes the focus if nothing has it, as when the drawing that had it was replaced. */
  offerFocus() {
    if (document.activeElement === document.body) this.#surface.focus();
  }

  /** @param {Item | undefined} item to mark as pointed at from elsewhere */
  highlight(item) {
    for (const tile of this.#tiles) tile.element.classList.toggle("highlighted", tile.item === item);
  }

  #draw() {
    if (!this.element.isConnected) return;
    const was = this.#tiles[this.#cursor]?.item;
    this.#tiles = this.#drawing.layOut(this.#surface.clientWidth, this.#surface.clientHeight);
    for (const [i, { element, box, name, href, isDetail }] of this.#tiles.entries()) {
      Object.assign(element, { id: `tile-${i}` }, isDetail ? { ariaHidden: "true" } : { role: "option", ariaLabel: name });
      Object.assign(element.style, { left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px`, height: `${box.height}px` });
      element.classList.add("tile");
      element.classList.toggle("leads", Boolean(href));
    }
    fill(
      this.#surface,
      this.#tiles.map((tile) => tile.element),
    );
    const start = this.#tiles.findIndex(({ item, isDetail }) => !isDetail && (was ? item === was : this.#drawing.startsAt(item)));
    if (this.#tiles.length > 0) this.#moveTo(Math.max(start, 0));
  }

  /** @param {Event} event */
  #tileOf({ target }) {
    const element = /** @type {Element} */ (target).closest(".tile");
    return this.#tiles.find((tile) => tile.element === element);
  }

  /**
   * Describes a tile beside a point of the window, or with no tile, stops.
   * @param {Tile<Item>} [tile]
   */
  #point(tile, x = 0, y = 0) {
    const [tooltip, gap] = [this.#tooltip, 14];
    this.#drawing.onPoint?.(tile?.item);
    tooltip.hidden = !tile;
    if (!tile) return;
    fill(tooltip, this.#drawing.describe(tile.item));
    const left = Math.min(x + gap, innerWidth - tooltip.offsetWidth - gap);
    const top = y + tooltip.offsetHeight + 2 * gap < innerHeight ? y + gap : y - gap - tooltip.offsetHeight;
    tooltip.style.translate = `${left}px ${top}px`;
  }

  /** @param {number} index */
  #moveTo(index) {
    this.#tiles[this.#cursor]?.element.removeAttribute("aria-selected");
    this.#cursor = index;
    const { element, item } = this.#tiles[index];
    element.ariaSelected = "true";
    element.scrollIntoView({ block: "nearest" });
    this.#surface.setAttribute("aria-activedescendant", element.id);
    this.#drawing.onCursor?.(item);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.altKey || event.metaKey || event.ctrlKey) return;
    if (event.key === "Backspace" || event.key === "Escape") go(this.#drawing.up);
    else if (event.key === "Enter") go(this.#tiles[this.#cursor]?.href);
    else if (event.key in bearings && this.#cursor >= 0) this.#step(bearings[event.key]);
    else return;
    event.preventDefault();
  }

  /**
   * Moves to the nearest tile that faces this one, and of several, to the one that does so most.
   * @param {(a: Box, b: Box) => [number, number]} bearing
   */
  #step(bearing) {
    const slack = 0.01;
    let best = { index: this.#cursor, distance: Infinity, facing: 0 };
    for (const [index, tile] of this.#tiles.entries()) {
      const [distance, facing] = bearing(this.#tiles[this.#cursor].box, tile.box);
      if (tile.isDetail || distance < -slack || facing < slack) continue;
      if (distance < best.distance - slack || (distance < best.distance + slack && facing > best.facing))
        best = { index, distance, facing };
    }
    this.#moveTo(best.index);
    const tile = this.#tiles[best.index];
    const { left, top, height } = tile.element.getBoundingClientRect();
    this.#point(this.#drawing.onCursor ? undefined : tile, left, top + Math.min(height, 20));
  }
}

/** @param {string} [href] */
function go(href) {
  if (href) location.assign(href);
}

/**
 * The way down to what is drawn, which is the last step.
 * @param {{name: string, href: string}[]} steps
 */
export function breadcrumbs(steps) {
  const links = steps.map(({ name, href }, i) =>
    h("a", { href, title: name, "aria-current": i === steps.length - 1 && "location" }, name),
  );
  return h("nav", { class: "breadcrumbs", "aria-label": "Breadcrumbs" }, links);
}
