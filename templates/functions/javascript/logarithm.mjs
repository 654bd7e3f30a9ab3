// The logarithm of the evidence's probability, after a rerun.

import { SCALE, wideSum } from "./wide.mjs";

export { wideLog };

// --- Pasted from here

/** @param {{ digits: number, depth: number }[]} weights */
function wideLog(weights) {
    const { digits, depth } = weights.reduce(wideSum);
    return Math.log(digits) + depth * Math.log(SCALE);
}
