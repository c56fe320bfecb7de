// The pieces of a drawn graph: boxes for objects, and arrows for references.

import { h, svg } from "../../lib/dom.js";
import { count, tintOf } from "../../lib/format.js";
import { to } from "../../lib/route.js";

/**
 * A reference, and the object that it leads to.
 * @typedef {object} Step
 * @property {string} field
 * @property {string} type
 * @property {string} [address] left out to draw a type
 * @property {boolean} certain
 * @property {number} [repeat] how often the last span steps are taken
 * @property {number} [span]
 * @property {number} [skipped] steps left out before this one
 */

/**
 * Something drawn, with its origin in the middle.
 * @typedef {object} Shape
 * @property {SVGElement} element
 * @property {number} width
 * @property {number} height
 */

/** @typedef {[x: number, y: number]} Point */

export const boxHeight = 44;
const padding = 11;
const widestName = 290;
const widestField = 170;
const [nameSize, smallSize] = [12, 11];

const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(0, 0).getContext("2d"));
const typeface = getComputedStyle(document.documentElement).getPropertyValue("--mono");

/**
 * Returns a line of text, which loses its middle if it is too wide.
 * @param {string} whole
 * @param {number} size
 * @param {number} widest
 */
function line(whole, size, widest) {
  ruler.font = `${size}px ${typeface}`;
  let text = whole;
  const share = widest / ruler.measureText(whole).width;
  if (share < 1) {
    const letters = [...whole];
    const kept = Math.floor(letters.length * share) - 1;
    const tail = Math.ceil(kept * 0.45);
    text = `${letters.slice(0, kept - tail).join("")}…${letters.slice(-tail).join("")}`;
  }
  return { element: svg("text", { "font-size": size }, text), width: Math.ceil(ruler.measureText(text).width) };
}

/**
 * @param {number} width
 * @param {number} height
 * @param {number} [shift] up and to the right
 */
function frame(width, height, shift = 0) {
  return svg("rect", { x: shift - width / 2, y: -shift - height / 2, width, height, rx: 8 });
}

/**
 * @param {SVGElement} element to draw the box in
 * @param {string} name
 * @param {string} caption
 * @param {boolean} isStack
 * @returns {Shape}
 */
export function box(element, name, caption, isStack) {
  const [upper, lower] = [line(name, nameSize, widestName), line(caption, smallSize, widestName)];
  const [width, height] = [Math.max(upper.width, lower.width) + 2 * padding, caption ? boxHeight : 28];
  lower.element.classList.add("caption");
  element.append(
    svg("title", {}, `${name}\n${caption}`.trim()),
    ...(isStack ? [6, 3, 0] : [0]).map((shift) => frame(width, height, shift)),
    moved(upper.element, [0, caption ? -8 : 0]),
    moved(lower.element, [0, 9]),
  );
  return { element, width, height };
}

/**
 * Returns the box of each step. Those in a run that repeats are stacks.
 * @param {Step[]} steps
 */
export function boxesOf(steps) {
  return steps.map(({ type, address }, i) => {
    const link = svg("a", { class: "box tinted", style: tintOf(type), href: address ? to.object(address) : to.instances(type) });
    return box(link, type, address ?? "", repetition(steps, i) !== "");
  });
}

/**
 * Says how often the step at an index is taken, and where it is in the run that repeats.
 * @param {Step[]} steps
 * @param {number} index
 */
function repetition(steps, index) {
  const last = steps.findIndex(({ span = 0 }, i) => index <= i && index > i - span);
  if (last < 0) return "";
  const { repeat = 1, span = 1 } = steps[last];
  return `${span > 1 ? `${index - last + span} of ${span}, ` : ""}${count(repeat, "time")}`;
}

/**
 * Returns what to write on the arrow of a step: its field, and what is not drawn.
 * @param {Step[]} steps
 * @param {number} index
 * @returns {Shape}
 */
export function labelOf(steps, index) {
  const { field, certain, skipped } = steps[index];
  const rows = [
    { class: "skipped", text: skipped ? `${count(skipped, "step")} left out` : "" },
    { class: "field", text: field && (certain ? field : `${field}?`) },
    { class: "repeat", text: repetition(steps, index) },
  ].filter((row) => row.text);
  const lines = rows.map((row) => line(row.text, smallSize, widestField));
  if (lines.length === 0) return { element: svg("g"), width: 0, height: 0 };
  const [width, height] = [Math.max(...lines.map((l) => l.width)) + 10, 14 * lines.length + 4];
  const texts = lines.map(({ element }, i) => {
    element.classList.add(rows[i].class);
    return moved(element, [0, 14 * i + 9 - height / 2]);
  });
  const title = svg("title", {}, rows.map((row) => row.text).join("\n"));
  return { element: svg("g", { class: "label" }, title, frame(width, height), texts), width, height };
}

/**
 * Returns an arrow through some points, with its head at the last.
 * @param {Point[]} points
 * @param {boolean} certain
 */
export function arrow(points, certain) {
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const degrees = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
  return svg(
    "g",
    { class: certain ? "arrow" : "arrow uncertain" },
    svg("polyline", { points: points.join(" ") }),
    svg("path", { d: "M1 0l-8 -4v8z", transform: `translate(${x} ${y}) rotate(${degrees})` }),
  );
}

/** @param {{steps: Step[]}[]} drawn */
export function legend(drawn) {
  const steps = drawn.flatMap((each) => each.steps);
  const notes = [
    steps.some((step) => !step.certain) && "A dashed arrow is a word of unknown type, which may not own what it points to.",
    steps.some((step) => step.repeat) && "Stacked boxes are steps that repeat, with the addresses of the last round.",
  ].filter(Boolean);
  return notes.length > 0 && h("p", { class: "muted graph-legend" }, notes.join(" "));
}

/**
 * @param {SVGElement} element
 * @param {Point} point
 */
export function moved(element, point) {
  element.setAttribute("transform", `translate(${point})`);
  return element;
}
