// Noticing that numbers may have underflowed, and computing with wide exponents instead.

#include <stdarg.h>
#include <string.h>

#include "apart.h"

// --- Pasted from here

// It stands for digits times 1e-100 to the power of depth.
typedef struct {
    double digits;
    int depth;
} FUNCTION_wide;

static inline FUNCTION_wide FUNCTION_make(double digits, int depth) {
    for (; digits > 0 && digits < 1e-100; depth++) digits /= 1e-100;
    const FUNCTION_wide number = {digits, depth};
    return number;
}

static inline FUNCTION_wide FUNCTION_add(FUNCTION_wide a, FUNCTION_wide b) {
    if (a.digits <= 0 || b.digits <= 0) return a.digits > 0 ? a : b;
    const int depth = a.depth < b.depth ? a.depth : b.depth;
    for (; a.digits > 0 && a.depth > depth; a.depth--) a.digits *= 1e-100;
    for (; b.digits > 0 && b.depth > depth; b.depth--) b.digits *= 1e-100;
    return FUNCTION_make(a.digits + b.digits, depth);
}

FUNCTION_APART void FUNCTION_widen(FUNCTION_wide *into, const void *table, int size) {
    for (int at = 0; at < size; at++) {
        double entry;
        memcpy(&entry, (const char *)table + (size_t)at * sizeof entry, sizeof entry);
        into[at] = FUNCTION_make(entry, 0);
    }
}

// Ones, or the observed state's column of the table, or without one, that state alone.
FUNCTION_APART void FUNCTION_finding(
    FUNCTION_wide *into, int size, int state, const FUNCTION_wide *table, int width
) {
    for (int at = 0; at < size; at++)
        if (state && table) into[at] = table[at * width + state - 1];
        else into[at] = FUNCTION_make(!state || at == state - 1, 0);
}

// Multiplies and sums. A null factor is 1. Each of the `rank` axes follows as a length,
// then its strides in the result, in left and in right.
FUNCTION_APART void FUNCTION_contract(
    FUNCTION_wide *into, const FUNCTION_wide *left, const FUNCTION_wide *right,
    int rank, ...
) {
    struct { int length, into, left, right, at; } axes[32];
    const FUNCTION_wide one = {1, 0};
    int size = 1;
    va_list numbers;
    va_start(numbers, rank);
    for (int axis = 0; axis < rank; axis++) {
        axes[axis].length = va_arg(numbers, int);
        axes[axis].into = va_arg(numbers, int);
        axes[axis].left = va_arg(numbers, int);
        axes[axis].right = va_arg(numbers, int);
        axes[axis].at = 0;
        size += (axes[axis].length - 1) * axes[axis].into;
    }
    va_end(numbers);
    for (int at = 0; at < size; at++) into[at] = FUNCTION_make(0, 0);
    for (;;) {
        int i = 0, j = 0, k = 0, axis;
        for (axis = 0; axis < rank; axis++) {
            i += axes[axis].at * axes[axis].into;
            j += axes[axis].at * axes[axis].left;
            k += axes[axis].at * axes[axis].right;
        }
        const FUNCTION_wide a = left ? left[j] : one, b = right ? right[k] : one;
        into[i] = FUNCTION_add(into[i], FUNCTION_make(a.digits * b.digits, a.depth + b.depth));
        while (axis-- > 0 && ++axes[axis].at == axes[axis].length) axes[axis].at = 0;
        if (axis < 0) return;
    }
}

// Stores the weights' shares, unless `into` is null. Returns 0 if they are all 0.
FUNCTION_APART int FUNCTION_narrow(double *into, const FUNCTION_wide *weights, int count) {
    FUNCTION_wide total = {0, 0};
    for (int at = 0; at < count; at++) total = FUNCTION_add(total, weights[at]);
    if (total.digits <= 0) return 0;
    for (int at = 0; into && at < count; at++) {
        into[at] = weights[at].digits / total.digits;
        for (int depth = weights[at].depth; into[at] > 0 && depth > total.depth; depth--)
            into[at] *= 1e-100;
    }
    return 1;
}
