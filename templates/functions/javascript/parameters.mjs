// Checks of parameters.

import { entriesOf } from "./states.mjs";

/** @type {Map<string, number | undefined>} */
const DEFAULTS = new Map();

export { checked, parameter, valuesOf };

// --- Pasted from here

/** @param {unknown} parameters */
function valuesOf(parameters) {
    const values = new Map(DEFAULTS);
    for (const [name, value] of entriesOf(parameters)) {
        if (!values.has(name)) throw new Error(`unknown parameter "${name}"`);
        if (value !== undefined) values.set(name, value);
    }
    return values;
}

/** @type {(values: Map<string, unknown>, name: string) => number} */
function parameter(values, name) {
    const value = values.get(name);
    // One that is above 1 only by rounding is 1.
    if (typeof value === "number") return value > 1 && value < 1 + 2e-15 ? 1 : value;
    throw new Error(`the parameter "${name}" needs a number, not ${JSON.stringify(value)}`);
}

/**
 * Refuses a negative entry.
 * @type {(name: string, rows: number[][]) => number[][]}
 */
function checked(name, rows) {
    for (const row of rows)
        for (let at = 0; at < row.length; at++)
            if (!(row[at] >= 0))
                throw new Error(`the parameters make an entry of "${name}" ${row[at]}`);
    return rows;
}
