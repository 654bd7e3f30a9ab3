// What a self-test compares.

#include <string.h>

#include "apart.h"

// --- Pasted from here

// Adds a table's entries, without the last `noisy` bits, which rounding may change.
FUNCTION_APART void FUNCTION_checksum(unsigned long long *sum, const void *table, long size, int noisy) {
    // The bytes are read from the device's memory, and not by the compiler.
    const volatile unsigned char *next = (const volatile unsigned char *)table;
    while (size-- > 0) {
        unsigned char bytes[8];
        unsigned long long bits;
        for (int at = 0; at < 8; at++) bytes[at] = *next++;
        memcpy(&bits, bytes, 8);
        if (bits == 1ULL << 63) bits = 0;  // That is -0.0.
        *sum = (*sum ^ ((bits + (1ULL << noisy >> 1)) >> noisy)) * 0x100000001B3ULL;
        *sum ^= *sum >> 32;
    }
}

FUNCTION_APART int FUNCTION_agree(const double *found, const double *known, int count, double margin) {
    for (int at = 0; at < count; at++) {
        const double most = 1e-9 * (known[at] < 0 ? -known[at] : known[at]) + margin;
        if (!(found[at] - known[at] <= most && known[at] - found[at] <= most)) return 0;
    }
    return 1;
}
