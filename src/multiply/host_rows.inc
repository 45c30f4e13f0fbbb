/* The host's product for one type. host.c includes it with SCALAR, VALUE (the type that the matrix
 * stores) and TYPED(name) defined. */

/* Four sums, a vector's worth, hide the latency of addition in a long row. Their order is fixed, so
 * results repeat exactly. */
SPRI_INLINE SCALAR TYPED(dot)(spri_indices cols, const VALUE *values, spri_range entries,
                              const SCALAR *x) {
    SCALAR sum = 0;
    int64_t k = entries.begin;
    if (entries.end - k >= 8) {
        SCALAR sums[4] = {0, 0, 0, 0};
        for (; k + 4 <= entries.end; k += 4) {
            prefetch_entries(cols, values, sizeof *values, k);
            for (int i = 0; i < 4; i++)
                sums[i] +=
                    values ? values[k + i] * x[spri_get(cols, k + i)] : x[spri_get(cols, k + i)];
        }
        sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    } else {
        prefetch_entries(cols, values, sizeof *values, k);
    }
    for (; k < entries.end; k++)
        sum += values ? values[k] * x[spri_get(cols, k)] : x[spri_get(cols, k)];
    return sum;
}

SPRI_INLINE void TYPED(add_rows)(spri_indices cols, const VALUE *values, spri_range entries,
                                 const SCALAR *x, int64_t width, SCALAR *sums) {
    for (int64_t c = 0; c < width; c++)
        sums[c] = 0;
    for (int64_t k = entries.begin; k < entries.end; k++) {
        const SCALAR *x_row = x + spri_get(cols, k) * width;
#pragma omp simd
        for (int64_t c = 0; c < width; c++)
            sums[c] += values ? values[k] * x_row[c] : x_row[c];
    }
}

SPRI_INLINE void TYPED(rows_of)(const spr_matrix *a, const spri_product *product, spri_range rows,
                                const VALUE *values, bool wide, bool one_column) {
    const spri_indices offsets = spri_offsets(a);
    const spri_indices cols = spri_indices_of(spri_col_indices(a).data, wide);
    const spri_dense y = product->y;
    const int64_t width = one_column ? 1 : y.cols;
    const SCALAR alpha = FROM_COMPLEX(product->alpha);
    const SCALAR beta = FROM_COMPLEX(product->beta);
    for (int64_t row = rows.begin; row < rows.end; row++) {
        const spri_range entries = {spri_get(offsets, row), spri_get(offsets, row + 1)};
        SCALAR sums[MAX_COLUMNS];
        if (one_column)
            sums[0] = TYPED(dot)(cols, values, entries, product->x);
        else
            TYPED(add_rows)(cols, values, entries, product->x, width, sums);
        SCALAR *y_row = (SCALAR *)y.data +
                        (product->rows.data ? spri_get(product->rows, row) : row) * y.row_stride;
        for (int64_t c = 0; c < width; c++) {
            const SCALAR scaled = alpha == 1 ? sums[c] : alpha * sums[c];
            y_row[c * y.col_stride] = beta == 0 ? scaled : scaled + beta * y_row[c * y.col_stride];
        }
    }
}

/* y = A x with 32-bit structure. Short rows cannot afford the general case's tests. */
SPRI_INLINE void TYPED(plain_rows)(const spr_matrix *a, const VALUE *values, const SCALAR *x,
                                   SCALAR *y, spri_range rows) {
    const int32_t *offsets = spri_offsets(a).data;
    const spri_indices cols = spri_indices_of(spri_col_indices(a).data, false);
    for (int64_t row = rows.begin; row < rows.end; row++)
        y[row] = TYPED(dot)(cols, values, (spri_range){offsets[row], offsets[row + 1]}, x);
}

SPRI_VECTORISED static void TYPED(multiply_rows)(const spr_matrix *a, const spri_product *product,
                                                 spri_range rows) {
    const VALUE *values = spri_values(a);
    const bool wide = a->widths == SPR_64_64;
    if (product->y.cols > 1)
        TYPED(rows_of)(a, product, rows, values, wide, false);
    else if (values && a->widths == SPR_32_32 && spri_is_plain(product))
        TYPED(plain_rows)(a, values, product->x, product->y.data, rows);
    else if (a->widths == SPR_32_32 && spri_is_plain(product))
        TYPED(plain_rows)(a, NULL, product->x, product->y.data, rows);
    else if (wide)
        TYPED(rows_of)(a, product, rows, values, true, true);
    else if (values)
        TYPED(rows_of)(a, product, rows, values, false, true);
    else
        TYPED(rows_of)(a, product, rows, NULL, false, true);
}

#undef SCALAR
#undef VALUE
#undef TYPED
#undef FROM_COMPLEX
