// The bar that every view of the heap starts with.

import { h } from "../../lib/dom.js";
import { choices } from "../../lib/parts.js";
import { href } from "../../lib/route.js";

const tabs = { census: "Census", top: "Retained", leaks: "Leaks", tasks: "Tasks" };

/**
 * @param {keyof typeof tabs | null} current
 * @param {...import("../../lib/dom.js").Child} more what follows the tabs
 */
export function heapToolbar(current, ...more) {
  const links = Object.entries(tabs).map(([name, title]) => h("a", { href: href(`heap/${name}`) }, title));
  return h("div", { class: "toolbar" }, choices("Heap", links, Object.keys(tabs).indexOf(current ?? "")), ...more);
}
