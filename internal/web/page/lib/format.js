// Numbers and colours, the same in every view.

const grouped = new Intl.NumberFormat("en");

/** @param {number} n */
export function number(n) {
  return grouped.format(n);
}

/**
 * @param {number} n
 * @param {string} one
 * @param {string} [many]
 */
export function count(n, one, many = `${one}s`) {
  return `${number(n)} ${n === 1 ? one : many}`;
}

/** @param {number} n */
export function bytes(n) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.abs(n) || 1) / 10), units.length - 1);
  return `${power === 0 ? n : (n / 1024 ** power).toFixed(1)} ${units[power]}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  return `${((100 * part) / (whole || 1)).toFixed(1)}%`;
}

const hues = [255, 50, 155, 325, 205, 90, 20, 290, 180, 125];

/**
 * Returns the style that gives an element of class "tinted" the nth colour.
 * Neighbours differ most.
 * @param {number} n
 */
export function tint(n) {
  return { "--hue": hues[n % hues.length] };
}

/**
 * Returns a tint that is always the same for one name.
 * @param {string} name
 */
export function tintOf(name) {
  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = (hash * 31 + name.charCodeAt(i)) >>> 0;
  return tint(hash);
}
