/* The host's product for one row of multiply/arithmetic.h. host.c includes it with TYPED(name), and
 * the types VALUE, OPERAND and SUM, defined. */

/* Four sums, a vector's worth, hide the latency of addition in a long row. Their order is fixed, so
 * results repeat exactly. */
SPRI_INLINE SUM TYPED(dot)(spri_indices cols, const VALUE *values, spri_range entries,
                           const OPERAND *x) {
    SUM sum = 0;
    int64_t k = entries.begin;
    if (entries.end - k >= 8) {
        SUM sums[4] = {0, 0, 0, 0};
        for (; k + 4 <= entries.end; k += 4) {
            prefetch_entries(cols, values, sizeof *values, k);
            for (int i = 0; i < 4; i++)
                sums[i] += values ? values[k + i] * (SUM)x[spri_get(cols, k + i)]
                                  : x[spri_get(cols, k + i)];
        }
        sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    } else {
        prefetch_entries(cols, values, sizeof *values, k);
    }
    for (; k < entries.end; k++)
        sum += values ? values[k] * (SUM)x[spri_get(cols, k)] : x[spri_get(cols, k)];
    return sum;
}

SPRI_INLINE void TYPED(add_rows)(spri_indices cols, spri_indices map, const VALUE *values,
                                 spri_range entries, const OPERAND *x, int64_t stride,
                                 int64_t width, SUM *sums) {
    for (int64_t c = 0; c < width; c++)
        sums[c] = 0;
    for (int64_t k = entries.begin; k < entries.end; k++) {
        const OPERAND *x_row = x + spri_mapped(map, spri_get(cols, k)) * stride;
#pragma omp simd
        for (int64_t c = 0; c < width; c++)
            sums[c] += values ? values[k] * (SUM)x_row[c] : (SUM)x_row[c];
    }
}

SPRI_INLINE void TYPED(rows_of)(const spr_matrix *a, const spri_product *product, spri_range rows,
                                const VALUE *values, bool wide, bool one_column, spri_indices map) {
    const spri_indices offsets = spri_offsets(a);
    const spri_indices cols = spri_indices_of(spri_col_indices(a).data, wide);
    const spri_dense y = product->y;
    const OPERAND *x = product->x;
    const SUM alpha = FROM_COMPLEX(product->alpha);
    const SUM beta = FROM_COMPLEX(product->beta);
    for (int64_t row = rows.begin; row < rows.end; row++) {
        const spri_range entries = {spri_get(offsets, row), spri_get(offsets, row + 1)};
        for (int64_t first = 0; first < (one_column ? 1 : y.cols); first += STRIP_COLUMNS) {
            const int64_t width = one_column ? 1 : spri_min(y.cols - first, STRIP_COLUMNS);
            SUM sums[STRIP_COLUMNS];
            if (one_column)
                sums[0] = TYPED(dot)(cols, values, entries, x);
            else
                TYPED(add_rows)(cols, map, values, entries, x + first, y.cols, width, sums);
            OPERAND *to = (OPERAND *)y.data + spri_mapped(product->rows, row) * y.row_stride +
                          first * y.col_stride;
            for (int64_t c = 0; c < width; c++) {
                const SUM scaled = alpha == 1 ? sums[c] : alpha * sums[c];
                to[c * y.col_stride] =
                    (OPERAND)(beta == 0 ? scaled : scaled + beta * to[c * y.col_stride]);
            }
        }
    }
}

/* y = A x with 32-bit structure. Short rows cannot afford the general case's tests. */
SPRI_INLINE void TYPED(plain_rows)(const spr_matrix *a, const VALUE *values, const OPERAND *x,
                                   OPERAND *y, spri_range rows) {
    const int32_t *offsets = spri_offsets(a).data;
    const spri_indices cols = spri_indices_of(spri_col_indices(a).data, false);
    for (int64_t row = rows.begin; row < rows.end; row++)
        y[row] = (OPERAND)TYPED(dot)(cols, values, (spri_range){offsets[row], offsets[row + 1]}, x);
}

SPRI_VECTORISED static void TYPED(multiply_rows)(const spr_matrix *a, const spri_product *product,
                                                 spri_range rows) {
    const VALUE *values = spri_values(a);
    const bool wide = a->widths == SPR_64_64;
    if (product->cols.data)
        TYPED(rows_of)(a, product, rows, values, wide, false, product->cols);
    else if (product->y.cols > 1)
        TYPED(rows_of)(a, product, rows, values, wide, false, spri_no_map());
    else if (values && a->widths == SPR_32_32 && spri_is_plain(product))
        TYPED(plain_rows)(a, values, product->x, product->y.data, rows);
    else if (a->widths == SPR_32_32 && spri_is_plain(product))
        TYPED(plain_rows)(a, NULL, product->x, product->y.data, rows);
    else if (wide)
        TYPED(rows_of)(a, product, rows, values, true, true, spri_no_map());
    else if (values)
        TYPED(rows_of)(a, product, rows, values, false, true, spri_no_map());
    else
        TYPED(rows_of)(a, product, rows, NULL, false, true, spri_no_map());
}

#undef OPERAND
#undef SUM
#undef VALUE
#undef TYPED
