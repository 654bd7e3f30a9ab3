// Refusing to compile where numbers are too narrow.

// --- Pasted from here

// This model needs a double of 64 bits. With fewer, as on AVR, it must not compile.
typedef char FUNCTION_needs_64_bit_double[sizeof(double) == 8 ? 1 : -1];
