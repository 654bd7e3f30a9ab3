// The logarithm of the evidence's probability, after a rerun.

#include <math.h>

#include "wide.h"

// --- Pasted from here

FUNCTION_APART double FUNCTION_wide_log(const FUNCTION_wide *weights, int count) {
    FUNCTION_wide total = {0, 0};
    for (int at = 0; at < count; at++) total = FUNCTION_add(total, weights[at]);
    return total.digits > 0 ? log(total.digits) + total.depth * log(1e-100) : -HUGE_VAL;
}
