// Bruls, Huizing and van Wijk, "Squarified Treemaps" (2000).

/** @typedef {import("../../lib/tiles.js").Box} Box */

/**
 * Divides a box into one for each weight, all as near to square as strips allow.
 * @param {number[]} weights positive, and best with the largest first
 * @param {Box} box
 */
export function squarify(weights, box) {
  const scale = (box.width * box.height) / weights.reduce((sum, weight) => sum + weight, 0);
  const areas = weights.map((weight) => weight * scale);
  /** @type {Box[]} */
  const boxes = [];
  let { x, y, width, height } = box;
  while (boxes.length < areas.length) {
    const [isColumn, side] = [width >= height, Math.min(width, height)];
    const { end, total } = strip(areas, boxes.length, side);
    const depth = total / side;
    let along = 0;
    for (const area of areas.slice(boxes.length, end)) {
      const length = area / depth;
      boxes.push(
        isColumn ? { x, y: y + along, width: depth, height: length } : { x: x + along, y, width: length, height: depth },
      );
      along += length;
    }
    if (isColumn) [x, width] = [x + depth, width - depth];
    else [y, height] = [y + depth, height - depth];
  }
  return boxes;
}

/**
 * Takes areas along one side for as long as that makes the worst of their shapes better.
 * @param {number[]} areas
 * @param {number} start
 * @param {number} side
 */
function strip(areas, start, side) {
  let [end, total, least, most, worst] = [start, 0, Infinity, 0, Infinity];
  for (; end < areas.length; end++) {
    [least, most] = [Math.min(least, areas[end]), Math.max(most, areas[end])];
    const square = ((total + areas[end]) / side) ** 2;
    const ratio = Math.max(most / square, square / least);
    if (ratio > worst) break;
    [total, worst] = [total + areas[end], ratio];
  }
  return { end, total };
}
