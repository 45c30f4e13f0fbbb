/* Loops that carry vectors between the caller's numbering and units and an engine's. */
#ifndef SPRI_SOLVE_DRIVER_LOOPS_VECTORS_H
#define SPRI_SOLVE_DRIVER_LOOPS_VECTORS_H

#include "solve/driver/loops/shifts.h"

/* The maxima of `measure` and `correct`. */
enum { SPRI_VECTOR_LARGEST, SPRI_VECTOR_NOT_FINITE, SPRI_VECTOR_SHIFTED_EXPONENT };

typedef struct spri_measure_args {
    spri_vector vector;
    const int32_t *shifts;
    spri_vector less; /* taken from it first, if it has data */
} spri_measure_args;

SPRI_REDUCE(measure_vector, spri_measure_args, i, 0, 3) {
    const spr_complex whole = spri_read(in->vector, i);
    const spr_complex less = in->less.data ? spri_read(in->less, i) : spri_complex_of(0, 0);
    const spr_complex value = spri_complex_of(whole.real - less.real, whole.imag - less.imag);
    const double magnitude = spri_magnitude(value);
    spri_raise(totals, SPRI_VECTOR_LARGEST, magnitude);
    spri_flag(totals, SPRI_VECTOR_NOT_FINITE, !spri_is_finite(value), i);
    if (magnitude > 0)
        spri_raise_exponent(totals, SPRI_VECTOR_SHIFTED_EXPONENT,
                            spri_exponent(magnitude) + spri_shift_at(in->shifts, i));
}

/* `original` is in the caller's numbering, and so are the shifts. A value is shifted by `shift`,
 * with its own of `done` and less that of `undone`, whichever way it goes. */
typedef struct spri_transfer_args {
    spri_vector original;
    spri_vector permuted;
    spri_indices old_of_new;
    bool permutes; /* else it unpermutes */
    int shift;
    const int32_t *undone;
    const int32_t *done;
} spri_transfer_args;

SPRI_FOR_EACH(transfer_vector, spri_transfer_args, i) {
    const int64_t old = spri_mapped(in->old_of_new, i);
    const int shift = in->shift + spri_shift_at(in->done, old) - spri_shift_at(in->undone, old);
    if (in->permutes)
        spri_write(in->permuted, i, spri_shifted(spri_read(in->original, old), shift));
    else
        spri_write(in->original, old, spri_shifted(spri_read(in->permuted, i), shift));
}

/* x += an engine's step, in x's numbering and units. With no step, x is only rounded and measured.
 */
typedef struct spri_correct_args {
    spri_vector x;
    spri_vector step;
    spri_indices new_of_old;
    int shift;
    const int32_t *shifts;
    bool rounds_to_single;
} spri_correct_args;

SPRI_REDUCE(add_correction, spri_correct_args, i, 0, 2) {
    const spr_complex step = !in->step.data
                                 ? spri_complex_of(0, 0)
                                 : spri_shifted(spri_read(in->step, spri_mapped(in->new_of_old, i)),
                                                in->shift + spri_shift_at(in->shifts, i));
    spr_complex x = spri_read(in->x, i);
    x = spri_complex_of(x.real + step.real, x.imag + step.imag);
    if (in->rounds_to_single)
        x = spri_complex_of((float)x.real, (float)x.imag);
    spri_write(in->x, i, x);
    spri_raise(totals, SPRI_VECTOR_LARGEST, spri_magnitude(x));
    spri_flag(totals, SPRI_VECTOR_NOT_FINITE, !spri_is_finite(x), i);
}

#endif
