// Numbers as text, readable near 0 and near 1.

export { numberIn, probabilityText, rounded, valueText };

// --- Pasted from here

const DIGITS = 3;
// A smaller complement is shown as such, since nobody counts more nines than this.
const FEWEST_NINES = 1e-4;
const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

/** NaN unless the text is a plain decimal number. */
function numberIn(text) {
    const number = DECIMAL.test(text.trim()) ? Number(text) : NaN;
    return Number.isFinite(number) ? number : NaN;
}

function rounded(number, digits = DIGITS) {
    return Number(number.toPrecision(digits));
}

/** With every digit that it has. */
function valueText(number) {
    return number && Math.abs(number) < 1e-4 ? number.toExponential() : String(number);
}

/** The other states hold the digits that a probability near 1 has lost. */
function probabilityText(row, at) {
    if (row[at] <= 0.9) return valueText(rounded(row[at]));
    const rest = row.reduce((sum, p, other) => (other === at ? sum : sum + p), 0);
    if (rest === 0) return "1";
    if (rest < FEWEST_NINES) return `1 − ${valueText(rounded(rest))}`;
    return valueText(rounded(1 - rounded(rest, DIGITS - 1), 12));
}
