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

/** @param {Path[]} paths */
export function legend(paths) {
  const steps = paths.flatMap((path) => path.steps);
  const notes = [
    steps.some((step) => !step.certain) && "A dashed arrow is a word of unknown type, which may not own what it points to.",
    steps.some((step) => step.repeat) && "A stack is a step that repeats, and leads to the last of its objects.",
  ].filter(Boolean);
  return notes.length > 0 && h("p", { class: "muted graph-legend" }, notes.join(" "));
}

/**
 * @param {Shape} start
 * @param {Step[]} steps
 * @param {string} description
 */
function chain(start, steps, description) {
  const [boxes, labels] = [boxesOf(steps), steps.map((_, i) => labelOf(steps, i))];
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
      if (x + length + shape.width + 3 * margin > room) {
        const [turn, between] = [x + 2 * margin, y + (shape.height + lineGap) / 2];
        [x, y] = [margin, y + shape.height + lineGap];
        points.push([turn, points[0][1]], [turn, between], [x, between], [x, y]);
      }
      points.push([x + length - 2, y]);
      moved(labels[i].element, [x + length / 2 - 4, y]);
      moved(shape.element, [x + length + shape.width / 2, y]);
      x += length + shape.width;
      widest = Math.max(widest, x);
      return arrow(points, steps[i].certain);
    });
    fill(arrows, drawn);
    picture.setAttribute("width", String(widest + 3 * margin));
    picture.setAttribute("height", String(y + start.height / 2 + margin));
  }

  // It has no height, so that arranging does not resize what is observed.
  const gauge = h("div");
  new ResizeObserver(([{ contentRect }]) => contentRect.width > 0 && arrange(contentRect.width)).observe(gauge);
  return h("div", { class: "chain" }, gauge, picture);
}
