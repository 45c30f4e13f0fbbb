/* One row of an approximate inverse's factors (Kolotilina and Yeremin's FSAI). With J the row's
 * pattern, whose last index is the row itself, and A(J,J) = L U:
 *
 *     G's row is the last row of inverse(L), and H's column the last column of inverse(U).
 *
 * For a Hermitian A, G's row is divided by the root of the last pivot, and H = G^H. That is
 * positive definite whatever A is.
 *
 * A warp shares a row's work, as `lanes` lanes; the host has one. methods.inc says what else
 * the includer defines. */

typedef struct fsai_work {
    int lane;
    int lanes;
    bool is_hermitian; /* so that only the upper half of A(J,J) is gathered and updated */
    int size;
    const int64_t *cols; /* J */
    scalar *dense;       /* A(J,J), and then L and U */
    scalar *g;
    scalar *h;
} fsai_work;

/* The stride between the rows of `dense` is odd, so that lanes use different banks. A row needs
 * this many scalars of room. */
#define FSAI_STRIDE(size) ((size) | 1)
#define FSAI_ROOM(size) ((FSAI_STRIDE(size) + 2) * (size))

TYPED scalar *fsai_at(const fsai_work *w, int i, int j) {
    return w->dense + (i * FSAI_STRIDE(w->size) + j);
}

TYPED void fsai_put(const fsai_work *w, int i, int j, scalar value) {
    *(w->is_hermitian ? fsai_at(w, j, i) : fsai_at(w, i, j)) =
        w->is_hermitian ? conjugate(value) : value;
}

/* Merges row J[i] of A with the first `count` of J. A lane would wait for each load in turn, so it
 * makes several at once. */
TYPED void fsai_merge_row(const spr_matrix_view *a, spri_range k, int i, int count,
                          const fsai_work *w) {
    enum { AT_ONCE = 8 };
    for (int j = 0; k.begin < k.end && j < count; k.begin += AT_ONCE) {
        int64_t cols[AT_ONCE];
        scalar values[AT_ONCE];
        for (int n = 0; n < AT_ONCE; n++)
            cols[n] = spri_column_at(a, spri_min(k.begin + n, k.end - 1));
        if (a->type == SPR_F64) /* a choice of type for each load would keep them apart */
            for (int n = 0; n < AT_ONCE; n++)
                values[n] = ((const double *)a->values)[spri_min(k.begin + n, k.end - 1)];
        else
            for (int n = 0; n < AT_ONCE; n++)
                values[n] = scalar_of(spri_value_at(a, spri_min(k.begin + n, k.end - 1)));
        for (int n = 0; n < AT_ONCE; n++) {
            while (j < count && w->cols[j] < cols[n])
                j++;
            if (j < count && w->cols[j] == cols[n])
                fsai_put(w, i, j, values[n]);
        }
    }
}

/* Leaves the diagonal in `h` too. */
TYPED void fsai_gather(const spr_matrix_view *a, const fsai_work *w) {
    const int longest_walk = 8 * SPRI_FSAI_MAX_ROW; /* beyond it, searching is quicker */
    for (int i = w->lane; i < w->size; i += w->lanes) {
        const spri_range k = spri_entries_of_row(a, w->cols[i]);
        const int count = w->is_hermitian ? i + 1 : w->size;
        const bool is_long = k.end - k.begin > longest_walk;
        for (int j = 0; j < count; j++)
            fsai_put(w, i, j,
                     is_long ? scalar_of(spri_entry_at(a, w->cols[i], w->cols[j])) : (scalar)0);
        if (!is_long)
            fsai_merge_row(a, k, i, count, w);
        w->h[i] = *fsai_at(w, i, i);
    }
}

TYPED void fsai_subtract(scalar *__restrict row, const scalar *__restrict pivot_row, scalar factor,
                         int begin, int end) {
    for (int j = begin; j < end; j++)
        row[j] -= factor * pivot_row[j];
}

/* False if a pivot has cancelled to rounding. `h` holds the diagonal as it was. */
TYPED bool fsai_eliminate(const fsai_work *w) {
    const double cancelled = 1e-12;
    for (int k = 0; k < w->size; k++) {
        SYNC_LANES();
        const scalar *pivot_row = fsai_at(w, k, 0);
        if (!(squared(pivot_row[k]) > cancelled * cancelled * squared(w->h[k])))
            return false;
        const scalar reciprocal = 1.0 / pivot_row[k];
        for (int i = k + 1 + w->lane; i < w->size; i += w->lanes) {
            scalar *row = fsai_at(w, i, 0);
            const scalar factor = (w->is_hermitian ? conjugate(pivot_row[i]) : row[k]) * reciprocal;
            row[k] = factor;
            fsai_subtract(row, pivot_row, factor, w->is_hermitian ? i : k + 1, w->size);
        }
    }
    return true;
}

/* Leaves each of h's entries to be divided by its pivot. */
TYPED void fsai_substitute(const fsai_work *w) {
    SYNC_LANES();
    for (int i = w->lane; i < w->size; i += w->lanes)
        w->g[i] = w->h[i] = i == w->size - 1 ? 1.0 : 0.0;
    for (int k = w->size - 1; k > 0; k--) {
        SYNC_LANES();
        const scalar g = w->g[k];
        for (int i = w->lane; i < k; i += w->lanes)
            w->g[i] -= g * *fsai_at(w, k, i);
        if (w->is_hermitian)
            continue;
        const scalar h = w->h[k] / *fsai_at(w, k, k);
        for (int i = w->lane; i < k; i += w->lanes)
            w->h[i] -= *fsai_at(w, i, k) * h;
    }
    SYNC_LANES();
}

/* A row whose small system is singular gets Jacobi's diagonal alone. */
TYPED void fsai_find_row(const spri_fsai_rows *rows, int64_t row, int lane, int lanes,
                         int64_t *cols, scalar *room) {
    const spri_range entries = spri_entries_of_row(&rows->lower, row);
    const int size = (int)(entries.end - entries.begin);
    const fsai_work w = {lane, lanes,      !rows->upper, size, cols, room + (ptrdiff_t)2 * size,
                         room, room + size};
    SYNC_LANES(); /* the last row's room is in use until here */
    for (int i = lane; i < size; i += lanes)
        cols[i] = spri_column_at(&rows->lower, entries.begin + i);
    SYNC_LANES();
    fsai_gather(&rows->a, &w);
    const bool is_solved = fsai_eliminate(&w);
    if (is_solved)
        fsai_substitute(&w);
    const scalar pivot =
        is_solved ? *fsai_at(&w, size - 1, size - 1) : scalar_of(spri_safe_diagonal(&rows->a, row));
    const double root = rows->upper ? 1 : sqrt(sqrt(squared(pivot)));
    for (int i = lane; i < size; i += lanes) {
        const scalar unit = i == size - 1 ? 1.0 : 0.0;
        spri_store_value(rows->lower.type, (void *)rows->lower.values, entries.begin + i,
                         complex_of((is_solved ? w.g[i] : unit) / root));
        if (rows->upper)
            spri_store_value(rows->lower.type, rows->upper, entries.begin + i,
                             complex_of(is_solved ? w.h[i] / *fsai_at(&w, i, i) : unit / pivot));
    }
}
