// The rules of gates, for the rerun.

#include "wide.h"

// --- Pasted from here

// A gate as a factor. Its state follows for each of the `rows` that its inputs make.
FUNCTION_APART void FUNCTION_rule(FUNCTION_wide *into, int width, int rows, ...) {
    va_list outcomes;
    va_start(outcomes, rows);
    for (int row = 0; row < rows; row++)
        FUNCTION_finding(into + row * width, width, va_arg(outcomes, int) + 1, 0, 0);
    va_end(outcomes);
}
