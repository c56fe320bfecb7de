// What the file is.

import { fetchReport } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { caveats, Region } from "../lib/region.js";

/** @type {import("../main.js").Mount} */
export function mount(root) {
  const region = new Region(root.appendChild(h("div", { class: "document" })));
  return () =>
    region.show("Reading the file", async (signal) => {
      const info = await fetchReport("info", {}, signal);
      return [h("h1", {}, info.path), h("p", {}, `${info.format} ${info.kind} for ${info.arch}`), caveats(info)];
    });
}
