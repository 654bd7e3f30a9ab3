// Noticing that numbers may have underflowed, and computing with wide exponents instead.

class ImpossibleEvidence extends Error {}

export { ONE, SCALE, contract, finding, isFaint, narrowed, wide, wideSum, widened };

// --- Pasted from here

/**
 * Whether the evidence is impossible, or underflow may have cost a digit.
 * @param {ArrayLike<number>} weights
 */
function isFaint(weights) {
    let total = 0;
    for (let state = 0; state < weights.length; state++) total += weights[state];
    return total < 1e-150;
}

/** @typedef {{ digits: number, depth: number }} Wide It stands for digits * SCALE ** depth. */
const SCALE = 1e-100;
const ONE = [wide(1)];

/** @type {(digits: number, depth?: number) => Wide} */
function wide(digits, depth = 0) {
    for (; digits > 0 && digits < SCALE; depth++) digits /= SCALE;
    return { digits, depth };
}

/** @type {(a: Wide, b: Wide) => Wide} */
function wideSum(a, b) {
    if (!a.digits || !b.digits) return a.digits ? a : b;
    const [high, low] = a.depth <= b.depth ? [a, b] : [b, a];
    return wide(high.digits + low.digits * SCALE ** (low.depth - high.depth), high.depth);
}

/** @param {number[][]} rows */
function widened(rows) {
    return rows.flat().map((entry) => wide(entry));
}

/** @type {(state: number, size: number, rows?: number[][]) => Wide[]} */
function finding(state, size, rows) {
    return Array.from({ length: size }, (_, at) => {
        if (!state) return wide(1);
        return wide(rows ? rows[at][state - 1] : Number(at === state - 1));
    });
}

/**
 * Multiplies and sums. An axis is a length, then strides in result, left and right.
 * @type {(left: Wide[], right: Wide[], axes: number[][]) => Wide[]}
 */
function contract(left, right, axes) {
    /** @type {Wide[]} */
    const result = [];
    /** @type {(axis: number, i: number, j: number, k: number) => void} */
    const visit = (axis, i, j, k) => {
        if (axis < axes.length) {
            const [length, a, b, c] = axes[axis];
            for (let n = 0; n < length; n++) visit(axis + 1, i + n * a, j + n * b, k + n * c);
        } else {
            const digits = left[j].digits * right[k].digits;
            const term = wide(digits, left[j].depth + right[k].depth);
            result[i] = result[i] ? wideSum(result[i], term) : term;
        }
    };
    visit(0, 0, 0, 0);
    return result;
}

/**
 * Plain numbers in the same proportion.
 * @param {Wide[]} weights
 */
function narrowed(weights) {
    const total = weights.reduce(wideSum);
    if (!total.digits) throw new ImpossibleEvidence("the evidence is impossible");
    return weights.map(({ digits, depth }) => {
        let share = digits / total.digits;
        for (; share > 0 && depth > total.depth; depth--) share *= SCALE;
        return share;
    });
}
