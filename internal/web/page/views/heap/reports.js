// The parts that the reports of a heap have in common.

/**
 * @typedef {{count: number, bytes: number}} Amount
 * @typedef {Amount & {type: string, package?: string}} TypeRow
 */

export {};
