// Entries that may have underflowed.

// --- Pasted from here

static inline int FUNCTION_is_tiny(double value) {
    return -1e-300 < value && value < 1e-300;
}
