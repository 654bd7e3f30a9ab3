// The chance of any of a whole number of events, without the mathematical library.

// --- Pasted from here

// 1 - pow(1 - p, n), with all its digits where p is tiny.
static inline double FUNCTION_any_of_whole(double p, double n) {
    double result = 0;
    while (n-- > 0) result += p * (1 - result);
    return result;
}
