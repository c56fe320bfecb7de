// Fetches reports.

import { query } from "./route.js";

const token = new URLSearchParams(location.search).get("token") ?? "";

/**
 * Returns a report, and the length of its main list before paging.
 * @param {string} name such as "heap/census"
 * @param {import("./route.js").Parameters} [parameters]
 * @param {AbortSignal} [signal]
 * @returns {Promise<{report: any, total: number}>}
 */
export async function fetchPage(name, parameters = {}, signal = undefined) {
  const response = await fetch(`/api/${name}?${query({ ...parameters, token })}`, { signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("bonnet is no longer running. Start it again, and open its new address.");
  });
  if (!response.ok) {
    const isJSON = response.headers.get("Content-Type") === "application/json";
    throw new Error(isJSON ? (await response.json()).error : await response.text());
  }
  return { report: await response.json(), total: Number(response.headers.get("X-Total-Count")) };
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
