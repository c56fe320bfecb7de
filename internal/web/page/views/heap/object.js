// The inspector by itself, for an address or any expression that print takes.

import { fill } from "../../lib/dom.js";
import { empty } from "../../lib/region.js";
import { expressionBox, Inspector } from "./inspector.js";
import { heapToolbar } from "./tabs.js";

/** @type {import("../../main.js").Mount} */
export function mount(root) {
  const inspector = new Inspector(false);
  return (parameters) => {
    const expression = parameters.get("address") ?? parameters.get("expression") ?? "";
    const advice = empty("Type an address, or a global and a key path, such as App.Config.shared.owner.");
    fill(root, heapToolbar(null, expressionBox(expression)), expression ? inspector.element : advice);
    inspector.show(expression);
  };
}
