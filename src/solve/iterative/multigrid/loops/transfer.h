/* The prolongation is P = S T. The *tentative* T holds the near-null vectors exactly, in an
 * orthonormal basis for each aggregate. S is a step of Jacobi, which smooths that basis. */
#ifndef SPRI_SOLVE_ITERATIVE_MULTIGRID_LOOPS_TRANSFER_H
#define SPRI_SOLVE_ITERATIVE_MULTIGRID_LOOPS_TRANSFER_H

#include "solve/entries.h"

/* Vectors are stored by row. With neither source they are each unknown's constant. */
typedef struct spri_near_null_args {
    int count;
    int node_rows;
    const double *given;
    const double *coordinates; /* as many for a node as it has rows; these add the rotations */
    const int32_t *shifts;     /* that scaled the unknowns; may be NULL */
    double *vectors;
} spri_near_null_args;

SPRI_FOR_EACH(list_near_null, spri_near_null_args, row) {
    const int size = in->node_rows, own = (int)(row % size);
    for (int c = 0; c < in->count; c++) {
        double value = in->given ? in->given[row * in->count + c] : c == own;
        if (!in->given && c >= size) { /* about the first node, as a far centre would cost digits */
            const int from = c - size, to = (from + 1) % size, axis = own == from ? to : from;
            const double arm = in->coordinates[row - own + axis] - in->coordinates[axis];
            value = own == from ? -arm : own == to ? arm : 0;
        }
        in->vectors[row * in->count + c] = in->shifts ? ldexp(value, -in->shifts[row]) : value;
    }
}

typedef struct spri_tentative_args {
    int count; /* of vectors */
    int node_rows;
    spr_matrix_view aggregates;
    spr_matrix_view members;
    const double *fine;
    double *coarse; /* for each aggregate, the upper triangle that takes its basis to the vectors */
    spri_indices offsets;
    int32_t *cols;
    spri_vector values;
} spri_tentative_args;

/* Cholesky's factor of the vectors' Gram matrix. One that depends on those before it, as a rotation
 * does in a line of nodes, gets a row of zeros. */
SPRI_FOR_EACH(factor_aggregates, spri_tentative_args, aggregate) {
    const double dependent = 1e-12; /* of its squared length: ten thousand roundings */
    const int64_t count = in->count;
    double *factor = in->coarse + aggregate * count * count;
    for (int64_t i = 0; i < count; i++)
        for (int64_t j = i; j < count; j++) {
            double product = 0;
            for (spri_range k = spri_entries_of_row(&in->members, aggregate); k.begin < k.end;
                 k.begin++) {
                const double *row =
                    in->fine + spri_column_at(&in->members, k.begin) * in->node_rows * count;
                for (int r = 0; r < in->node_rows; r++, row += count)
                    product += row[i] * row[j];
            }
            double rest = product;
            for (int64_t earlier = 0; earlier < i; earlier++)
                rest -= factor[earlier * count + i] * factor[earlier * count + j];
            const double pivot = j > i                        ? factor[i * count + i]
                                 : rest > dependent * product ? sqrt(rest)
                                                              : 0;
            factor[i * count + j] = pivot > 0 ? rest / pivot : 0;
        }
}

/* It also runs for the row past the last, whose offset ends the others. */
SPRI_FOR_EACH(fill_tentative, spri_tentative_args, row) {
    const int64_t count = in->count, node = spri_quotient(row, in->node_rows);
    const int64_t place = spri_get(spri_offsets_in(&in->aggregates), node);
    const bool is_member =
        node < in->aggregates.rows && spri_get(spri_offsets_in(&in->aggregates), node + 1) > place;
    const int64_t first =
        (place * in->node_rows + (is_member ? row - node * in->node_rows : 0)) * count;
    spri_set(in->offsets, row, first);
    if (!is_member)
        return;
    const int64_t aggregate = spri_column_at(&in->aggregates, place);
    const double *factor = in->coarse + aggregate * count * count;
    double basis[SPR_MOST_NEAR_NULL];
    for (int64_t j = 0; j < count; j++) {
        double rest = in->fine[row * count + j];
        for (int64_t i = 0; i < j; i++)
            rest -= basis[i] * factor[i * count + j];
        basis[j] = factor[j * count + j] > 0 ? rest / factor[j * count + j] : 0;
        in->cols[first + j] = (int32_t)(aggregate * count + j);
        spri_write(in->values, first + j, spri_complex_of(basis[j], 0));
    }
}

/* S = I - damping inverse(D) A, from A's real part. With `sizes`, S has only the strong ties, and
 * the others go to the diagonal, so that this vector stays as near the null space. */
typedef struct spri_smoothing_args {
    spr_matrix_view a;
    spr_matrix_view pattern; /* of S, within A's */
    const double *sizes;
    double damping;
    spri_vector values;
} spri_smoothing_args;

SPRI_FOR_EACH(fill_smoothing, spri_smoothing_args, row) {
    const spri_range own = spri_entries_of_row(&in->pattern, row),
                     all = spri_entries_of_row(&in->a, row);
    const double inverse_size = in->sizes && in->sizes[row] != 0 ? 1 / in->sizes[row] : 0;
    double diagonal = 0, others = 0;
    for (int64_t k = all.begin, at = own.begin; k < all.end; k++) {
        const int64_t col = spri_column_at(&in->a, k);
        const double value = spri_value_at(&in->a, k).real;
        const bool is_kept = at < own.end && spri_column_at(&in->pattern, at) == col;
        const double weight = in->sizes ? in->sizes[col] * inverse_size : 1;
        diagonal += col == row ? value : is_kept ? 0 : value * weight;
        others += col != row && is_kept ? fabs(value * weight) : 0;
        if (is_kept)
            spri_write(in->values, at++, spri_complex_of(value, 0));
    }
    /* The sum of magnitudes bounds the step's eigenvalues, with no estimate. */
    const double bound = fabs(diagonal) + others,
                 step = bound > 0 ? in->damping / copysign(bound, diagonal) : 0;
    for (int64_t at = own.begin; at < own.end; at++)
        spri_write(in->values, at,
                   spri_complex_of(spri_column_at(&in->pattern, at) == row
                                       ? 1 - step * diagonal
                                       : -step * spri_read(in->values, at).real,
                                   0));
}

#endif
