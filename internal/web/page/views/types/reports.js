// The parts of the reports of dump and layout that the Types view draws.

/**
 * @typedef {{name: string, short_name: string, kind: string, module: string, language: string}} Entry
 * @typedef {{modules: string[], entries: Entry[]}} Listing
 * @typedef {{text: string, role?: string, link?: string}} Span
 * @typedef {{spans: Span[], code?: string}} Line
 */

/**
 * @typedef {object} Excerpt
 * @property {Entry | null} entry
 * @property {string} [layout_name]
 * @property {Line[]} lines
 * @property {string[]} conformers
 * @property {string} [superclass]
 * @property {string[]} subclasses
 * @property {number} [instance_size]
 * @property {{name: string, type: string | null, offset: number | null, size: number}[]} [ivars]
 * @property {string[]} notes
 * @property {string[]} problems
 */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} type
 * @property {string} [source]
 * @property {boolean} [generic]
 * @property {number | null} offset
 * @property {number | null} size
 * @property {number | null} retains
 * @property {boolean} [retains_vary]
 * @property {string} [ownership]
 * @property {string} [unknown]
 * @property {string} [inherited_from]
 */

/**
 * @typedef {{offset: number, bit: number, width: number, value_text: string}} Bits
 * @typedef {{name: string, indirect: boolean, payload: Field | null, pattern: Bits[] | null, otherwise: boolean}} Case
 * @typedef {{strategy: string, payload_size: number, tag_bytes: number, spare_tag_bits: number, cases: Case[]}} Enum
 */

/**
 * @typedef {object} Slot
 * @property {number | null} offset
 * @property {string} kind
 * @property {string} name
 * @property {string} [code]
 * @property {boolean} [removed]
 * @property {string} [introduced_by]
 * @property {string} [implemented_by]
 * @property {string[]} [overridden_by]
 * @property {string} [type]
 */

/** @typedef {{protocol: string, address: string | null, conditions?: string[], entries: Slot[], unknown?: string}} WitnessTable */

/**
 * @typedef {object} Layout
 * @property {string} type
 * @property {string} name
 * @property {string} [declaration]
 * @property {string} kind
 * @property {boolean} generic
 * @property {number | null} size
 * @property {number | null} stride
 * @property {number | null} alignment
 * @property {number | null} extra_inhabitants
 * @property {number | null} padding
 * @property {number | null} references
 * @property {string} [unknown]
 * @property {string} [partial]
 * @property {boolean | null} copyable
 * @property {boolean | null} boxed
 * @property {number | null} retains
 * @property {boolean} retains_vary
 * @property {Field[]} fields
 * @property {number} [count]
 * @property {{order: string[], size: number, stride?: number, saving: number}} [reordered]
 * @property {Enum} [enum]
 * @property {WitnessTable[]} witness_tables
 * @property {Field[]} [header] only a class has this, and those down to vtable_unknown
 * @property {number | null} [instance_size]
 * @property {number | null} [instance_alignment]
 * @property {string[]} [ancestors]
 * @property {string[]} [subclasses]
 * @property {boolean | null} [could_be_final]
 * @property {Slot[]} [vtable]
 * @property {string} [vtable_unknown]
 * @property {string} [closure_type] only a Haskell constructor has this, and the rest
 * @property {number} [tag]
 */

/**
 * @typedef {object} Layouts
 * @property {Layout[]} layouts
 * @property {{types: number, known: number, reorderable: number, could_be_final: string[]}} [summary]
 * @property {{ambiguous: boolean, candidates: string[]}[]} unresolved
 * @property {string[]} notes
 */

export {};
