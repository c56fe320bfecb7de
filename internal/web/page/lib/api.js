// Fetches reports.

import { query } from "./route.js";

const token = new URLSearchParams(location.search).get("token") ?? "";

/**
 * Returns a report, with the length of its main list before paging, and where the page starts.
 * @param {string} name such as "heap/census"
 * @param {import("./route.js").Parameters} [parameters]
 * @param {AbortSignal} [signal]
 * @returns {Promise<{report: any, total: number, offset: number}>}
 */
export async function fetchPage(name, parameters = {}, signal = undefined) {
  const response = await fetch(`/api/${name}?${query({ ...parameters, token })}`, { signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("bonnet is no longer running. Start it again, and open its new address.");
  });
  if (!response.ok) {
    const isJSON = response.headers.get("Content-Type") === "application/json";
    throw new Error(isJSON ? (await response.json()).error : await response.text());
  }
  const [total, offset] = ["X-Total-Count", "X-Offset"].map((header) => Number(response.headers.get(header)));
  return { report: await response.json(), total, offset };
}

/**
 * @param {string} name
 * @param {import("./route.js").Parameters} [parameters]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function fetchReport(name, parameters = {}, signal = undefined) {
  return (await fetchPage(name, parameters, signal)).report;
}
