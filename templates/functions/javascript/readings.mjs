// From a number to the state whose interval holds it.

import { entriesOf } from "./states.mjs";

/** @type {Map<string, string[]>} */
const LABELS = new Map();
/** @type {Map<string, [string, number, number, string][]>} */
const INTERVALS = new Map();

export { withReadings };

// --- Pasted from here

/**
 * The evidence with the state that holds each number, unless a label spells it.
 * @param {unknown} evidence
 */
function withReadings(evidence) {
    return Object.fromEntries(entriesOf(evidence).map(([name, x]) => {
        const states = LABELS.get(name), intervals = INTERVALS.get(name);
        if (typeof x !== "number" || !states || !intervals) return [name, x];
        if (states.includes(String(x))) return [name, String(x)];
        const found = states.filter((_, at) => {
            const [left, low, high, right] = intervals[at];
            return (low < x && x < high) || (left === "[" && x === low) || (right === "]" && x === high);
        });
        if (found.length === 1) return [name, found[0]];
        const cause = found.length ? `on the bound between ${JSON.stringify(found)}` : "in none of its intervals";
        throw new Error(`the reading ${x} of "${name}" is ${cause}`);
    }));
}
