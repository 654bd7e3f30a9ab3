// From the labels of states to their codes.

/** @type {Map<string, readonly string[]>} */
const LABELS = new Map();

export { entriesOf, statesOf };

// --- Pasted from here

/** @param {unknown} given */
function entriesOf(given = {}) {
    if (given !== null && Object.prototype.toString.call(given) !== "[object Object]")
        throw new Error(`expected a plain object, not ${String(given)}`);
    return Object.entries(given ?? {});
}

/** @type {(evidence: unknown) => Map<string, number>} The states' codes, which count from 1. */
function statesOf(evidence) {
    const seen = new Map();
    for (const [name, label] of entriesOf(evidence)) {
        const states = LABELS.get(name);
        if (!states) throw new Error(`unknown observable "${name}"`);
        if (label === undefined || label === null) continue;
        if (!states.includes(label))
            throw new Error(`"${name}" is one of ${JSON.stringify(states)}, not ${JSON.stringify(label)}`);
        seen.set(name, states.indexOf(label) + 1);
    }
    return seen;
}
