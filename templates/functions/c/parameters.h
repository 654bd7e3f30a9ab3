// Checks of parameters.

#include "apart.h"

// --- Pasted from here

// A parameter that is above 1 only by rounding is 1.
static inline double FUNCTION_parameter(double value) {
    return value > 1 && value < 1 + 2e-15 ? 1 : value;
}

// Whether no entry is negative.
FUNCTION_APART int FUNCTION_check(const double *row, int count) {
    for (int at = 0; at < count; at++)
        if (!(row[at] >= 0)) return 0;
    return 1;
}
