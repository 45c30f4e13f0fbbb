/* Passes that carry vectors between the caller's numbering and units and an engine's. */
#ifndef SPRI_SOLVE_PASSES_VECTORS_H
#define SPRI_SOLVE_PASSES_VECTORS_H

#include "solve/passes/common.h"

typedef struct spri_vector {
    spr_type type;
    void *data;
    int64_t stride;
} spri_vector;

SPRI_PORTABLE spr_complex spri_read(spri_vector vector, int64_t i) {
    return spri_load_value(vector.type, vector.data, i * vector.stride);
}

SPRI_PORTABLE void spri_write(spri_vector vector, int64_t i, spr_complex value) {
    spri_store_value(vector.type, vector.data, i * vector.stride, value);
}

/* The maxima of `measure` and `correct`. */
enum { SPRI_VECTOR_LARGEST, SPRI_VECTOR_NOT_FINITE, SPRI_VECTOR_SHIFTED_EXPONENT };

typedef struct spri_measure_pass {
    spri_vector vector;
    const int32_t *shifts;
    spri_vector less; /* taken from it first, if it has data */
} spri_measure_pass;

SPRI_PASS(measure, i) {
    const spr_complex whole = spri_read(pass->vector, i);
    const spr_complex less = pass->less.data ? spri_read(pass->less, i) : spri_complex_of(0, 0);
    const spr_complex value = spri_complex_of(whole.real - less.real, whole.imag - less.imag);
    const double magnitude = spri_magnitude(value);
    spri_raise(totals, SPRI_VECTOR_LARGEST, magnitude);
    spri_flag(totals, SPRI_VECTOR_NOT_FINITE, !spri_is_finite(value), i);
    if (magnitude > 0)
        spri_raise_exponent(totals, SPRI_VECTOR_SHIFTED_EXPONENT,
                            spri_exponent(magnitude) + spri_shift_at(pass->shifts, i));
}

/* `original` is in the caller's numbering, and so are the shifts. A value is shifted by `shift`,
 * less its own of `undone`, whichever way it goes. */
typedef struct spri_transfer_pass {
    spri_vector original;
    spri_vector permuted;
    spri_indices old_of_new;
    bool permutes; /* else it unpermutes */
    int shift;
    const int32_t *undone;
} spri_transfer_pass;

SPRI_PASS(transfer, i) {
    const int64_t old = spri_mapped(pass->old_of_new, i);
    const int shift = pass->shift - spri_shift_at(pass->undone, old);
    if (pass->permutes)
        spri_write(pass->permuted, i, spri_shifted(spri_read(pass->original, old), shift));
    else
        spri_write(pass->original, old, spri_shifted(spri_read(pass->permuted, i), shift));
}

/* x += an engine's step, in x's numbering and units. With no step, x is only rounded and measured.
 */
typedef struct spri_correct_pass {
    spri_vector x;
    spri_vector step;
    spri_indices new_of_old;
    int shift;
    const int32_t *shifts;
    bool rounds_to_single;
} spri_correct_pass;

SPRI_PASS(correct, i) {
    const spr_complex step =
        !pass->step.data ? spri_complex_of(0, 0)
                         : spri_shifted(spri_read(pass->step, spri_mapped(pass->new_of_old, i)),
                                        pass->shift + spri_shift_at(pass->shifts, i));
    spr_complex x = spri_read(pass->x, i);
    x = spri_complex_of(x.real + step.real, x.imag + step.imag);
    if (pass->rounds_to_single)
        x = spri_complex_of((float)x.real, (float)x.imag);
    spri_write(pass->x, i, x);
    spri_raise(totals, SPRI_VECTOR_LARGEST, spri_magnitude(x));
    spri_flag(totals, SPRI_VECTOR_NOT_FINITE, !spri_is_finite(x), i);
}

#endif
