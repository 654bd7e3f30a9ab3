// The rules of gates, for the rerun.

import { wide } from "./wide.mjs";

export { rule };

// --- Pasted from here

/**
 * A gate as a factor, from its number of states and its state for each of its inputs'.
 * @param {number} width
 * @param {number[]} outcomes
 */
function rule(width, outcomes) {
    return outcomes.flatMap((state) => Array.from({ length: width }, (_, at) => wide(Number(at === state))));
}
