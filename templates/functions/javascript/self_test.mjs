// What a self-test compares.

export { agree, checksum };

// --- Pasted from here

/**
 * Each table comes with the number of bits that rounding may change.
 * @param {[number[][], number][]} tables
 */
function checksum(tables) {
    let sum = BigInt(0);
    const bytes = new DataView(new ArrayBuffer(8));
    for (const [rows, noisy] of tables)
        for (const entry of rows.flat()) {
            bytes.setFloat64(0, entry + 0);
            const bits = (bytes.getBigUint64(0) + BigInt(Math.floor(2 ** noisy / 2))) >> BigInt(noisy);
            sum = BigInt.asUintN(64, (sum ^ bits) * BigInt(0x100000001b3));
            sum ^= sum >> BigInt(32);
        }
    return sum.toString(16);
}

/** @type {(found: number[], known: number[], margin?: number) => boolean} */
function agree(found, known, margin = 1e-150) {
    return known.every((y, at) => Math.abs(found[at] - y) <= 1e-9 * Math.abs(y) + margin);
}
