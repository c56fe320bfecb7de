// Draws a cycle clockwise on an ellipse, with its first object at the top.

import { svg } from "../../lib/dom.js";
import { arrow, boxesOf, boxHeight, labelOf, moved } from "./drawing.js";

/** @import { Point, Shape, Step } from "./drawing.js" */

const margin = 10;
const rowHeight = 104;
const pointsPerArc = 240;

/**
 * Returns the angle from the top of each of n objects, and of the first again. Boxes
 * are wide, so they are spaced evenly in height and not around the curve.
 * @param {number} n
 */
function anglesOf(n) {
  return Array.from({ length: n + 1 }, (_, i) => {
    const angle = Math.acos(1 - (4 * Math.min(i, n - i)) / n);
    return 2 * i <= n ? angle : 2 * Math.PI - angle;
  });
}

/**
 * @param {Shape} shape
 * @param {Point} centre
 * @param {Point} point
 */
function covers({ width, height }, centre, [x, y]) {
  return Math.abs(x - centre[0]) < width / 2 + 2 && Math.abs(y - centre[1]) < height / 2 + 2;
}

/** @param {Step[]} steps of which the last leads back to the first object */
export function drawRing(steps) {
  const n = steps.length;
  const [boxes, labels, angles] = [boxesOf(steps), steps.map((_, i) => labelOf(steps, i)), anglesOf(n)];

  // Step i leads to the box at angle i + 1. Two boxes at one height must leave room between them.
  let radiusX = Math.max(n < 3 ? boxes[n - 1].width / 2 + 24 : 0, ...labels.map((label) => label.width / 2 + 24), 80);
  for (let i = 1; 2 * i < n; i++) {
    const between = 2 * i + 1 === n ? labels[i].width + 50 : 40;
    radiusX = Math.max(radiusX, (Math.max(boxes[i - 1].width, boxes[n - i - 1].width) + between) / 2 / Math.sin(angles[i]));
  }
  const radiusY = n === 1 ? 44 : Math.max((n * rowHeight) / 4, 56);
  /** @type {(angle: number) => Point} */
  const at = (angle) => [radiusX * Math.sin(angle), -radiusY * Math.cos(angle)];

  /** @type {Point} how far the drawing reaches from its centre */
  const reach = [radiusX, radiusY];
  /** @type {(shape: Shape, centre: Point) => SVGElement} */
  const place = (shape, centre) => {
    reach[0] = Math.max(reach[0], Math.abs(centre[0]) + shape.width / 2);
    reach[1] = Math.max(reach[1], centre[1] + shape.height / 2);
    return moved(shape.element, centre);
  };
  const links = steps.map((step, i) => {
    const [from, to] = [angles[i], angles[i + 1]];
    const points = Array.from({ length: pointsPerArc }, (_, j) => at(from + ((to - from) * j) / pointsPerArc)).filter(
      (point) => !covers(boxes[(i + n - 1) % n], at(from), point) && !covers(boxes[i], at(to), point),
    );
    return svg("g", {}, arrow(points, step.certain), place(labels[i], points[points.length >> 1]));
  });
  const objects = boxes.map((shape, i) => place(shape, at(angles[i + 1])));

  const [left, top] = [reach[0] + margin, radiusY + boxHeight / 2 + margin];
  const [width, height] = [2 * left, top + reach[1] + margin];
  const size = { width, height, viewBox: `${-left} ${-top} ${width} ${height}` };
  const description = { role: "group", "aria-label": `Cycle through ${steps[n - 1].type}` };
  return svg("svg", { class: "graph ring", ...size, ...description }, links, objects[n - 1], objects.slice(0, -1));
}
