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

/* Sets `width` values of y, from row `row` and column `first` on. */
SPRI_INLINE void TYPED(store)(const spri_product *product, int64_t row, int64_t first, int width,
                              const SUM *sums) {
    const spri_dense y = product->y;
    const SUM alpha = FROM_COMPLEX(product->alpha), beta = FROM_COMPLEX(product->beta);
    OPERAND *to =
        (OPERAND *)y.data + spri_mapped(product->rows, row) * y.row_stride + first * y.col_stride;
    if (alpha == 1 && beta == 0 && y.col_stride == 1) {
        for (int c = 0; c < width; c++)
            to[c] = (OPERAND)sums[c];
        return;
    }
    for (int c = 0; c < width; c++) {
        const SUM scaled = alpha == 1 ? sums[c] : alpha * sums[c];
        to[c * y.col_stride] = (OPERAND)(beta == 0 ? scaled : scaled + beta * to[c * y.col_stride]);
    }
}

/* Does a row's columns from `first` on, as far as they fill strips, and returns the first that is
 * left. `width` is a constant, so that the sums stay in registers. */
SPRI_INLINE int64_t TYPED(strips)(const spr_matrix *a, const spri_product *product, int64_t row,
                                  int64_t first, int width) {
    const spri_indices cols = spri_col_indices(a), map = product->cols;
    const VALUE *values = spri_values(a);
    const spri_range entries = {spri_get(spri_offsets(a), row), spri_get(spri_offsets(a), row + 1)};
    const int64_t columns = product->y.cols;
    for (; first + width <= columns; first += width) {
        SUM sums[STRIP_BYTES / sizeof(SUM)];
        for (int c = 0; c < width; c++)
            sums[c] = 0;
        for (int64_t k = entries.begin; k < entries.end; k++) {
            const OPERAND *x =
                (const OPERAND *)product->x + spri_mapped(map, spri_get(cols, k)) * columns + first;
#pragma omp simd
            for (int c = 0; c < width; c++)
                sums[c] += values ? values[k] * (SUM)x[c] : (SUM)x[c];
        }
        TYPED(store)(product, row, first, width, sums);
    }
    return first;
}

SPRI_VECTORISED static void TYPED(wide_rows)(spr_matrix a, spri_product product, spri_range rows) {
    for (int64_t row = rows.begin; row < rows.end; row++) {
        int64_t first = 0;
#pragma GCC unroll 8
        for (int width = STRIP_BYTES / sizeof(SUM); width > 0; width /= 2)
            first = TYPED(strips)(&a, &product, row, first, width);
    }
}

SPRI_INLINE void TYPED(rows_of)(const spr_matrix *a, spri_product product, spri_range rows,
                                const VALUE *values, bool wide) {
    const spri_indices offsets = spri_offsets(a);
    const spri_indices cols = spri_indices_of(spri_col_indices(a).data, wide);
    for (int64_t row = rows.begin; row < rows.end; row++) {
        const spri_range entries = {spri_get(offsets, row), spri_get(offsets, row + 1)};
        const SUM sum = TYPED(dot)(cols, values, entries, product.x);
        TYPED(store)(&product, row, 0, 1, &sum);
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
    if (product->y.cols > 1)
        TYPED(wide_rows)(*a, *product, rows);
    else if (values && a->widths == SPR_32_32 && spri_is_plain(product))
        TYPED(plain_rows)(a, values, product->x, product->y.data, rows);
    else if (a->widths == SPR_32_32 && spri_is_plain(product))
        TYPED(plain_rows)(a, NULL, product->x, product->y.data, rows);
    else if (a->widths == SPR_64_64)
        TYPED(rows_of)(a, *product, rows, values, true);
    else if (values)
        TYPED(rows_of)(a, *product, rows, values, false);
    else
        TYPED(rows_of)(a, *product, rows, NULL, false);
}

#undef OPERAND
#undef SUM
#undef VALUE
#undef TYPED
