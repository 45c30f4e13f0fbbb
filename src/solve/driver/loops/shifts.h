/* Scaling is by powers of two, which round nothing. A *shift* is the exponent of one. Exponents and
 * shifts are added as integers, so no scale overflows on the way. */
#ifndef SPRI_SOLVE_DRIVER_LOOPS_SHIFTS_H
#define SPRI_SOLVE_DRIVER_LOOPS_SHIFTS_H

#include "solve/entries.h"

enum { SPRI_FRACTION_BITS = 52, SPRI_DOUBLE_BIAS = 1023 };

/* floor(log2(magnitude)), or 0 for zero, which no shift would change. */
SPRI_PORTABLE int spri_exponent(double magnitude) {
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    const int biased = (int)(bits >> SPRI_FRACTION_BITS);
    return biased > 0 ? biased - SPRI_DOUBLE_BIAS : magnitude > 0 ? ilogb(magnitude) : 0;
}

SPRI_PORTABLE spr_complex spri_shifted(spr_complex value, int shift) {
    if (shift <= -SPRI_DOUBLE_BIAS || shift > SPRI_DOUBLE_BIAS)
        return spri_complex_of(ldexp(value.real, shift), ldexp(value.imag, shift));
    const uint64_t bits = (uint64_t)(shift + SPRI_DOUBLE_BIAS) << SPRI_FRACTION_BITS;
    double factor;
    memcpy(&factor, &bits, sizeof factor);
    return spri_complex_of(factor * value.real, factor * value.imag);
}

/* Absent shifts are all 0. */
SPRI_PORTABLE int spri_shift_at(const int32_t *shifts, int64_t i) {
    return shifts ? shifts[i] : 0;
}

/* Maxima start at 0, so an exponent goes into one with this added, and 0 means that none came. */
enum { SPRI_EXPONENT_OFFSET = 1 << 20 };

SPRI_PORTABLE void spri_raise_exponent(spri_totals *totals, int which, double exponent) {
    spri_raise(totals, which, exponent + (double)SPRI_EXPONENT_OFFSET);
}

static inline double spri_highest_exponent(const spri_totals *totals, int which) {
    return totals->maxima[which] > 0 ? totals->maxima[which] - (double)SPRI_EXPONENT_OFFSET : 0;
}

#endif
