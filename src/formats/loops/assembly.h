/* Loops that lead a list of values to the entries that they belong to. */
#ifndef SPRI_FORMATS_LOOPS_ASSEMBLY_H
#define SPRI_FORMATS_LOOPS_ASSEMBLY_H

#include "formats/loops/common.h"

typedef struct spri_locate_pairs_args {
    spri_indices rows;
    spri_indices cols;
    spri_arrays pattern;
    spri_indices entries; /* receives each pair's */
} spri_locate_pairs_args;

SPRI_FOR_EACH(locate_pairs, spri_locate_pairs_args, i) {
    spri_set(in->entries, i,
             spri_place_in_row(&in->pattern, spri_get(in->rows, i), spri_get(in->cols, i)));
}

/* Row k of `terms` lists the values that make entry k. Fails at an entry whose sum overflows. */
typedef struct spri_sum_terms_args {
    spri_arrays terms;
    int64_t count; /* of the values */
    spr_type type;
    const void *values;
    void *sums;
} spri_sum_terms_args;

/* The host's cache cannot foresee which values come next. */
SPRI_PORTABLE int64_t spri_term_at(const spri_sum_terms_args *in, int64_t at,
                                   __attribute__((unused)) size_t value_size) {
#ifndef __CUDA_ARCH__
    const int64_t lookahead = 48;
    const int64_t soon = spri_get(in->terms.cols, spri_min(at + lookahead, in->count - 1));
    __builtin_prefetch((const char *)in->values + (size_t)soon * value_size);
#endif
    return spri_get(in->terms.cols, at);
}

#define SPRI_SUM_REAL_TERMS(real)                                                                  \
    do {                                                                                           \
        const real *values = (const real *)in->values;                                             \
        real sum = values[spri_term_at(in, terms.begin, sizeof sum)];                              \
        for (int64_t at = terms.begin + 1; at < terms.end; at++)                                   \
            sum += values[spri_term_at(in, at, sizeof sum)];                                       \
        ((real *)in->sums)[k] = sum;                                                               \
        if (isfinite(sum))                                                                         \
            return;                                                                                \
    } while (0)

/* The usual types are summed in a register, and again with checks only if that was not finite. */
SPRI_REDUCE(sum_terms, spri_sum_terms_args, k, 0, 1) {
    const spri_range terms = spri_row_of(&in->terms, k);
    if (in->type == SPR_F64)
        SPRI_SUM_REAL_TERMS(double);
    if (in->type == SPR_F32)
        SPRI_SUM_REAL_TERMS(float);
    spri_copy_value(in->type, in->sums, k, in->values, spri_get(in->terms.cols, terms.begin));
    bool fits = true;
    for (int64_t at = terms.begin + 1; fits && at < terms.end; at++)
        fits = spri_add_value(in->type, in->sums, k, in->values, spri_get(in->terms.cols, at));
    spri_flag(totals, 0, !fits, k);
}

/* composed[i] = outer[inner[i]], or -1 where inner[i] is negative. */
typedef struct spri_compose_maps_args {
    spri_indices inner;
    spri_indices outer;
    spri_indices composed;
} spri_compose_maps_args;

SPRI_FOR_EACH(compose_maps, spri_compose_maps_args, i) {
    const int64_t at = spri_get(in->inner, i);
    spri_set(in->composed, i, at < 0 ? -1 : spri_get(in->outer, at));
}

#endif
