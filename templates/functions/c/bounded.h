// Formulas in which digits may cancel.

#include <math.h>

// --- Pasted from here

// A number, and a bound on what rounding has done to it.
typedef struct {
    double value, error;
} FUNCTION_bounded;

static inline FUNCTION_bounded FUNCTION_b_of(double value, double error) {
    const FUNCTION_bounded number = {value, error};
    return number;
}

static inline FUNCTION_bounded FUNCTION_b_rounded(double value, double error) {
    return FUNCTION_b_of(value, error + 4.5e-16 * fabs(value));
}

// An argument stands for a decimal. Floats hold those such as 3 and 0.25 exactly.
static inline FUNCTION_bounded FUNCTION_b_given(double value) {
    return FUNCTION_b_of(value, floor(1024 * value) == 1024 * value ? 0 : 1.2e-16 * fabs(value));
}

// NaN, which no table accepts, if fewer than nine digits are left.
static inline double FUNCTION_b_checked(FUNCTION_bounded x, int may_be_zero) {
    if (!isfinite(x.value)) return (double)NAN;
    if (x.error <= 1e-9 * fabs(x.value)) return x.value;
    return may_be_zero && fabs(x.value) <= x.error ? 0 : (double)NAN;
}

static inline FUNCTION_bounded FUNCTION_b_negate(FUNCTION_bounded x) {
    return FUNCTION_b_of(-x.value, x.error);
}

static inline FUNCTION_bounded FUNCTION_b_add(FUNCTION_bounded x, FUNCTION_bounded y) {
    const double sum = x.value + y.value, part = sum - x.value;
    const double lost = x.value - (sum - part) + (y.value - part);
    return FUNCTION_b_of(sum, x.error + y.error + fabs(lost));
}

static inline FUNCTION_bounded FUNCTION_b_subtract(FUNCTION_bounded x, FUNCTION_bounded y) {
    return FUNCTION_b_add(x, FUNCTION_b_negate(y));
}

static inline FUNCTION_bounded FUNCTION_b_multiply(FUNCTION_bounded x, FUNCTION_bounded y) {
    const double value = x.value * y.value, lost = fabs(fma(x.value, y.value, -value));
    return FUNCTION_b_of(value, x.error * (fabs(y.value) + y.error) + y.error * fabs(x.value) + lost);
}

static inline FUNCTION_bounded FUNCTION_b_divide(FUNCTION_bounded x, FUNCTION_bounded y) {
    const double value = x.value / y.value, lost = fabs(fma(value, y.value, -x.value));
    const double least = fabs(y.value) - y.error;
    return FUNCTION_b_of(value, least > 0 ? (x.error + fabs(value) * y.error + lost) / least : HUGE_VAL);
}

static inline FUNCTION_bounded FUNCTION_b_power(FUNCTION_bounded x, FUNCTION_bounded y) {
    const double value = pow(x.value, y.value), size = fabs(x.value);
    if (x.error == 0 && (size == 0 || x.value == 1)) return FUNCTION_b_of(value, 0);
    const double drift = -log1p(-x.error / size);
    const double growth = fabs(y.value) * drift + y.error * (fabs(log(size)) + drift);
    return FUNCTION_b_rounded(value, fabs(value) * expm1(growth));
}

static inline FUNCTION_bounded FUNCTION_b_exp(FUNCTION_bounded x) {
    const double value = exp(x.value), error = value * expm1(x.error);
    return x.value == 0 ? FUNCTION_b_of(value, error) : FUNCTION_b_rounded(value, error);
}

static inline FUNCTION_bounded FUNCTION_b_expm1(FUNCTION_bounded x) {
    return FUNCTION_b_rounded(expm1(x.value), exp(x.value) * expm1(x.error));
}

static inline FUNCTION_bounded FUNCTION_b_log(FUNCTION_bounded x) {
    return FUNCTION_b_rounded(log(x.value), -log1p(-x.error / x.value));
}

static inline FUNCTION_bounded FUNCTION_b_log1p(FUNCTION_bounded x) {
    return FUNCTION_b_rounded(log1p(x.value), -log1p(-x.error / (1 + x.value)));
}

// 1 - pow(1 - p, n).
static inline FUNCTION_bounded FUNCTION_b_any_of(FUNCTION_bounded p, FUNCTION_bounded n) {
    const FUNCTION_bounded one = {1, 0};
    if (p.value > 0.5) return FUNCTION_b_subtract(one, FUNCTION_b_power(FUNCTION_b_subtract(one, p), n));
    const FUNCTION_bounded rate = FUNCTION_b_log1p(FUNCTION_b_negate(p));
    return FUNCTION_b_negate(FUNCTION_b_expm1(FUNCTION_b_multiply(rate, n)));
}

// 1 - (1 - exp(-x)) / x. Below 1/2, the series omits under 1e-20 of it.
static inline FUNCTION_bounded FUNCTION_b_mean_failure(FUNCTION_bounded x) {
    const FUNCTION_bounded one = {1, 0};
    if (!(fabs(x.value) + x.error < 0.5))
        return FUNCTION_b_add(FUNCTION_b_divide(FUNCTION_b_expm1(FUNCTION_b_negate(x)), x), one);
    double sum = 0;
    for (int k = 18; k > 1; k--) sum = x.value / k * (1 - sum);
    return FUNCTION_b_rounded(sum, x.error);
}
