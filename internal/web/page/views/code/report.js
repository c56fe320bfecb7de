// The parts of the asm report that the view uses.

/**
 * @typedef {object} Report
 * @property {Func[]} functions
 * @property {Excerpt} [source] the whole of a source file
 * @property {string[]} notes
 * @property {string[]} problems
 */

/**
 * @typedef {object} Func
 * @property {string} address
 * @property {number} size
 * @property {string | null} name
 * @property {string | null} display
 * @property {string} [brief]
 * @property {string[]} aliases
 * @property {boolean} recovered
 * @property {boolean} inferred
 * @property {Run[]} lines
 * @property {Excerpt} [excerpt]
 * @property {string} [why_no_source]
 */

/** @typedef {{file: string, first_line: number, lines: string[]}} Excerpt */

/**
 * Instructions that come from one place.
 * @typedef {object} Run
 * @property {string | null} file
 * @property {number | null} line
 * @property {string | null} source
 * @property {string[]} [inlined]
 * @property {number} [excerpt_line]
 * @property {Instruction[]} instructions
 */

/**
 * @typedef {object} Instruction
 * @property {string} address
 * @property {string} bytes
 * @property {string} [label]
 * @property {string} mnemonic
 * @property {string} operands
 * @property {string} [target]
 * @property {string} [info_table]
 * @property {string} [remark]
 * @property {Reference} [reference]
 * @property {Cost[]} [costs]
 */

/** @typedef {{kind: string, text: string, address?: string, declared_type?: string}} Reference */
/** @typedef {{kind: string, text: string, loop_depth?: number, declared_type?: string}} Cost */

/**
 * How far each side is scrolled.
 * @typedef {{source: number, assembly?: number}} Place
 */

export {};
