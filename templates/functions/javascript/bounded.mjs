// Formulas in which digits may cancel.

export { Bounded };

// --- Pasted from here

/** A number, and a bound on what rounding has done to it. */
class Bounded {
    /** @param {number} value */
    constructor(value, error = 0) {
        this.value = value;
        this.error = error;
    }

    /** @type {(value: number, error?: number) => Bounded} */
    static rounded(value, error = 0) {
        return new Bounded(value, error + 2 ** -51 * Math.abs(value));
    }

    /**
     * An argument stands for a decimal. Floats hold those such as 3 and 0.25 exactly.
     * @param {number} value
     */
    static given(value) {
        return new Bounded(value, Number.isInteger(1024 * value) ? 0 : 2 ** -53 * Math.abs(value));
    }

    /**
     * What rounding takes from a * b, exactly (Dekker's product).
     * @type {(a: number, b: number) => number}
     */
    static lost(a, b) {
        const [c, d] = [a, b].map((x) => 134217729 * x - (134217729 * x - x));
        return c * d - a * b + c * (b - d) + (a - c) * d + (a - c) * (b - d);
    }

    /** @param {string} name */
    checked(name, mayBeZero = false) {
        if (!Number.isFinite(this.value)) throw new Error(`"${name}" has no value here`);
        if (this.error <= 1e-9 * Math.abs(this.value)) return this.value;
        if (mayBeZero && Math.abs(this.value) <= this.error) return 0;
        throw new Error(`rounding leaves fewer than nine digits of "${name}" at these values`);
    }

    negate() {
        return new Bounded(-this.value, this.error);
    }

    /** @param {Bounded} y */
    add(y) {
        const sum = this.value + y.value, part = sum - this.value;
        const lost = this.value - (sum - part) + (y.value - part);
        return new Bounded(sum, this.error + y.error + Math.abs(lost));
    }

    /** @param {Bounded} y */
    subtract(y) {
        return this.add(y.negate());
    }

    /** @param {Bounded} y */
    multiply(y) {
        const error = this.error * (Math.abs(y.value) + y.error) + y.error * Math.abs(this.value);
        const lost = Bounded.lost(this.value, y.value);
        return new Bounded(this.value * y.value, error + Math.abs(lost));
    }

    /** @param {Bounded} y */
    divide(y) {
        const value = this.value / y.value, rest = new Bounded(value).multiply(y).subtract(this);
        const least = Math.max(Math.abs(y.value) - y.error, 0);
        return new Bounded(value, (Math.abs(rest.value) + rest.error) / least);
    }

    /** @param {Bounded} y */
    power(y) {
        const value = this.value ** y.value, size = Math.abs(this.value);
        if (!this.error && (size === 0 || this.value === 1)) return new Bounded(value);
        const drift = -Math.log1p(-this.error / size);
        const growth = Math.abs(y.value) * drift + y.error * (Math.abs(Math.log(size)) + drift);
        return Bounded.rounded(value, Math.abs(value) * Math.expm1(growth));
    }

    exp() {
        const value = Math.exp(this.value), error = value * Math.expm1(this.error);
        return this.value ? Bounded.rounded(value, error) : new Bounded(value, error);
    }

    expm1() {
        return Bounded.rounded(Math.expm1(this.value), Math.exp(this.value) * Math.expm1(this.error));
    }

    log() {
        return Bounded.rounded(Math.log(this.value), -Math.log1p(-this.error / this.value));
    }

    log1p() {
        return Bounded.rounded(Math.log1p(this.value), -Math.log1p(-this.error / (1 + this.value)));
    }

    /**
     * 1 - (1 - this) ** n.
     * @param {Bounded} n
     */
    anyOf(n) {
        const one = new Bounded(1);
        if (this.value > 0.5) return one.subtract(one.subtract(this).power(n));
        return this.negate().log1p().multiply(n).expm1().negate();
    }

    /** 1 - (1 - exp(-this)) / this. Below 1/2, the series omits under 1e-20 of it. */
    meanFailure() {
        const x = this.value;
        if (!(Math.abs(x) + this.error < 0.5))
            return this.negate().expm1().divide(this).add(new Bounded(1));
        let sum = 0;
        for (let k = 18; k > 1; k--) sum = (x / k) * (1 - sum);
        return Bounded.rounded(sum, this.error);
    }
}
