// Draws a path from left to right, on as many lines as it needs.

import { fill, h, svg } from "../../lib/dom.js";
import { arrow, box, boxesOf, labelOf, moved } from "./drawing.js";

/** @import { Point, Shape, Step } from "./drawing.js" */

/**
 * @typedef {object} Path
 * @property {{kind: string, name?: string}} root
 * @property {Step[]} steps
 */

/** Room for a stack's upper boxes, and for the ring around a focused one. */
const margin = 8;
const lineGap = 30;
const shortestArrow = 44;

/** @type {Record<string, string>} */
const unnamedRoots = { unseen: "no root", runtime: "the runtime", allocation: "another allocation" };

/** @param {Path} path */
export function drawPath({ root, steps }) {
  const name = root.name ?? unnamedRoots[root.kind] ?? `a ${root.kind}`;
  const caption = root.kind === "unseen" ? "was found" : `${root.name ? root.kind : ""} root`.trim();
  return chain(box(svg("g", { class: `box root ${root.kind}` }), name, caption, false), steps, `Path from ${name}`);
}

/** @param {{from: string, field: string, to: string}} link between two types */
export function drawLink({ from, field, to }) {
  const [start] = boxesOf([{ type: from, field: "", certain: true }]);
  return chain(start, [{ type: to, field, certain: true }], `Link from ${from}`);
}

/**
 * Returns half a circle that leads down from a point.
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {1 | -1} side 1 to bulge to the right
 * @returns {Point[]}
 */
function bend(x, y, radius, side) {
  const angles = Array.from({ length: 13 }, (_, i) => (i * Math.PI) / 12);
  return angles.map((angle) => [x + side * radius * Math.sin(angle), y + radius * (1 - Math.cos(angle))]);
}

/**
 * @param {Shape} start
 * @param {Step[]} steps
 * @param {string} description
 */
function chain(start, steps, description) {
  const [boxes, labels] = [boxesOf(steps), steps.map((_, i) => labelOf(steps, i))];
  const radius = (start.height + lineGap) / 4;
  const arrows = svg("g");
  const shapes = [start, ...boxes.flatMap((shape, i) => [labels[i], shape])].map((shape) => shape.element);
  const picture = svg("svg", { class: "graph", role: "group", "aria-label": description, height: start.height + 2 * margin });
  fill(picture, arrows, shapes);

  // The boxes are moved and never made again, so that the focus stays where it is.
  /** @param {number} room */
  function arrange(room) {
    let [x, y] = [margin + start.width, margin + start.height / 2];
    let widest = x;
    moved(start.element, [x - start.width / 2, y]);
    const drawn = boxes.map((shape, i) => {
      const length = labels[i].width + shortestArrow;
      /** @type {Point[]} */
      const points = [[x, y]];
      if (x + length + shape.width + radius + 2 * margin > room) {
        points.push(...bend(x + margin, y, radius, 1), ...bend(margin + radius, y + 2 * radius, radius, -1));
        [x, y] = [margin + radius, y + 4 * radius];
      }
      points.push([x + length - 2, y]);
      moved(labels[i].element, [x + length / 2 - 4, y]);
      moved(shape.element, [x + length + shape.width / 2, y]);
      x += length + shape.width;
      widest = Math.max(widest, x);
      return arrow(points, steps[i].certain);
    });
    fill(arrows, drawn);
    picture.setAttribute("width", String(widest + radius + 2 * margin));
    picture.setAttribute("height", String(y + start.height / 2 + margin));
  }

  // It has no height, so that arranging does not resize what is observed.
  const gauge = h("div");
  new ResizeObserver(([{ contentRect }]) => contentRect.width > 0 && arrange(contentRect.width)).observe(gauge);
  return h("div", { class: "chain" }, gauge, picture);
}
