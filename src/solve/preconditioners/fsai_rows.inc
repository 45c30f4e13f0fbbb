/* One row of an approximate inverse's factors (Kolotilina and Yeremin's FSAI). With J the row's
 * pattern, whose last index is the row itself, and A(J,J) = L U:
 *
 *     G's row is the last row of inverse(L), and H's column the last column of inverse(U).
 *
 * For a Hermitian A, G's row is divided by the root of the last pivot, and H = G^H. That is
 * positive definite whatever A is.
 *
 * A warp shares a row's work, as `lanes` lanes; the host has one. krylov/methods.inc says what else
 * the includer defines. */

typedef struct fsai_work {
    int lane;
    int lanes;
    int size;
    int stride;    /* between the rows of `dense` */
    scalar *dense; /* A(J,J), and then L and U */
    scalar *g;
    scalar *h;
} fsai_work;

/* Scalars of room that a row needs. The stride is odd so that lanes use different banks. */
#define FSAI_STRIDE(longest) ((longest) | 1)
#define FSAI_ROOM(longest) ((FSAI_STRIDE(longest) + 2) * (longest))

TYPED void fsai_gather(const spri_fsai_rows *rows, int64_t first, const fsai_work *w) {
    const spr_matrix_view *a = &rows->a;
    for (int i = w->lane; i < w->size; i += w->lanes) {
        spri_range k = spri_entries_of_row(a, spri_column_at(&rows->lower, first + i));
        const bool is_long = k.end - k.begin > 8 * (int64_t)w->size; /* too long to walk along */
        for (int j = 0; j < w->size; j++) {
            const int64_t col = spri_column_at(&rows->lower, first + j);
            if (is_long)
                k.begin = spri_lower_bound(spri_columns_in(a), k.begin, k.end, col);
            while (k.begin < k.end && spri_column_at(a, k.begin) < col)
                k.begin++;
            const bool is_there = k.begin < k.end && spri_column_at(a, k.begin) == col;
            w->dense[i * w->stride + j] =
                scalar_of(is_there ? spri_value_at(a, k.begin) : spri_complex_of(0, 0));
        }
        w->h[i] = w->dense[i * w->stride + i];
    }
}

/* False if a pivot has cancelled to rounding. `h` holds the diagonal as it was. */
TYPED bool fsai_eliminate(const fsai_work *w) {
    const double cancelled = 1e-12;
    for (int k = 0; k < w->size; k++) {
        SYNC_LANES();
        const scalar *pivot_row = w->dense + (ptrdiff_t)k * w->stride;
        if (!(squared(pivot_row[k]) > cancelled * cancelled * squared(w->h[k])))
            return false;
        const scalar reciprocal = 1.0 / pivot_row[k];
        for (int i = k + 1 + w->lane; i < w->size; i += w->lanes) {
            scalar *row = w->dense + (ptrdiff_t)i * w->stride;
            const scalar factor = row[k] * reciprocal;
            row[k] = factor;
            for (int j = k + 1; j < w->size; j++)
                row[j] -= factor * pivot_row[j];
        }
    }
    return true;
}

/* Leaves each of h's entries to be divided by its pivot. */
TYPED void fsai_substitute(const fsai_work *w, bool needs_h) {
    SYNC_LANES();
    for (int i = w->lane; i < w->size; i += w->lanes)
        w->g[i] = w->h[i] = i == w->size - 1 ? 1.0 : 0.0;
    for (int k = w->size - 1; k > 0; k--) {
        SYNC_LANES();
        const scalar g = w->g[k];
        const scalar h = needs_h ? w->h[k] / w->dense[k * w->stride + k] : (scalar)0;
        for (int i = w->lane; i < k; i += w->lanes) {
            w->g[i] -= g * w->dense[k * w->stride + i];
            w->h[i] -= w->dense[i * w->stride + k] * h;
        }
    }
}

TYPED void fsai_store(const spri_fsai_rows *rows, int64_t at, scalar g, scalar h, scalar pivot) {
    const spr_type type = rows->lower.type;
    spri_store_value(type, (void *)rows->lower.values, at,
                     complex_of(rows->upper ? g : g / sqrt(sqrt(squared(pivot)))));
    if (rows->upper)
        spri_store_value(type, rows->upper, at, complex_of(h));
}

/* A row whose small system is singular gets Jacobi's diagonal alone. */
TYPED void fsai_find_row(const spri_fsai_rows *rows, int64_t row, int lane, int lanes,
                         scalar *room) {
    const spri_range entries = spri_entries_of_row(&rows->lower, row);
    const int size = (int)(entries.end - entries.begin), stride = FSAI_STRIDE(size);
    const fsai_work w = {lane, lanes, size, stride, room + (ptrdiff_t)2 * size, room, room + size};
    SYNC_LANES(); /* the last row's room is in use until here */
    fsai_gather(rows, entries.begin, &w);
    if (fsai_eliminate(&w)) {
        fsai_substitute(&w, rows->upper != NULL);
        for (int i = lane; i < size; i += lanes)
            fsai_store(rows, entries.begin + i, w.g[i], w.h[i] / w.dense[i * stride + i],
                       w.dense[(size - 1) * stride + size - 1]);
        return;
    }
    const scalar diagonal = scalar_of(spri_safe_diagonal(&rows->a, row));
    for (int i = lane; i < size; i += lanes) {
        const scalar unit = i == size - 1 ? 1.0 : 0.0;
        fsai_store(rows, entries.begin + i, unit, unit / diagonal, diagonal);
    }
}
