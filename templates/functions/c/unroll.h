// Short loops that are to be unrolled.

// --- Pasted from here

// At -O2, GCC unrolls a loop only when asked. At -Os, the code is to stay small.
#if defined(__GNUC__) && __GNUC__ >= 8 && !defined(__OPTIMIZE_SIZE__)
#define FUNCTION_UNROLL _Pragma("GCC unroll 5")
#else
#define FUNCTION_UNROLL
#endif
