// Addresses. All that a view shows follows from the fragment, "#/VIEW?PARAMETERS",
// so that links, reloading and the back button need nothing more.

/** @typedef {Record<string, string | string[] | number | boolean | null | undefined>} Parameters */

/** @param {Parameters} parameters of which the empty ones are left out, and a list is repeated */
export function query(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value || value === 0);
  return new URLSearchParams(given.flatMap(([name, value]) => [value].flat().map((one) => [name, String(one)]))).toString();
}

/**
 * @param {string} view
 * @param {Parameters} [parameters]
 */
export function href(view, parameters = {}) {
  const text = query(parameters);
  return `#/${view}${text && "?"}${text}`;
}

export function currentRoute() {
  const [, view = "", text = ""] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { view, parameters: new URLSearchParams(text) };
}

/**
 * Returns the current address with some parameters changed.
 * @param {Parameters} changes
 */
export function hrefWith(changes) {
  const { view, parameters } = currentRoute();
  const kept = [...parameters.keys()].map((name) => [name, parameters.getAll(name)]);
  return href(view, { ...Object.fromEntries(kept), ...changes });
}

/** The addresses by which views link to each other. */
export const to = {
  /** @param {string} name qualified */
  type: (name) => href("types", { name }),
  /** @param {string} address of any instruction, in the file */
  code: (address) => href("code", { address }),
  /** @param {string} name mangled */
  explanation: (name) => href("name", { name }),
  /** @param {string} type as the census names it */
  instances: (type) => href("heap/census", { type }),
  /** @param {string} address in the process */
  object: (address) => href("heap/object", { address }),
  /** @param {string} subject a type, or an object's address */
  paths: (subject) => href("heap/why", { subject }),
};
