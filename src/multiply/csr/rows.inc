/* The host's product for one row of multiply/arithmetic.h. host.c includes it with TYPED(name), and
 * the types VALUE, OPERAND and SUM, defined. REAL is the type of a part of the last two. */

/* Four sums, a vector's worth, hide the latency of addition in a long row. Their order is fixed, so
 * results repeat exactly. */
SPRI_INLINE SUM TYPED(dot)(spri_indices cols, const VALUE *values, spri_indices places,
                           spri_range entries, const OPERAND *x) {
    SUM sum = 0;
    int64_t k = entries.begin;
    if (entries.end - k >= 8) {
        SUM sums[4] = {0, 0, 0, 0};
        for (; k + 4 <= entries.end; k += 4) {
            prefetch_entries(cols, values, sizeof *values, k);
            for (int i = 0; i < 4; i++)
                sums[i] += values
                               ? values[spri_mapped(places, k + i)] * (SUM)x[spri_get(cols, k + i)]
                               : x[spri_get(cols, k + i)];
        }
        sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    } else {
        prefetch_entries(cols, values, sizeof *values, k);
    }
    for (; k < entries.end; k++)
        sum += values ? values[spri_mapped(places, k)] * (SUM)x[spri_get(cols, k)]
                      : x[spri_get(cols, k)];
    return sum;
}

SPRI_INLINE OPERAND *TYPED(row_of_y)(const spri_product *product, int64_t row, int64_t first) {
    const spri_dense y = product->y;
    return (OPERAND *)y.data + spri_mapped(product->rows, row) * y.row_stride +
           first * y.col_stride;
}

/* Sets `width` values of y, from row `row` and column `first` on. */
SPRI_INLINE void TYPED(store)(const spri_product *product, int64_t row, int64_t first, int width,
                              const SUM *sums) {
    const spri_dense y = product->y;
    const SUM alpha = SPRI_AS(SUM, product->alpha), beta = SPRI_AS(SUM, product->beta);
    OPERAND *to = TYPED(row_of_y)(product, row, first);
    for (int c = 0; c < width; c++) {
        const SUM scaled = alpha == 1 ? sums[c] : alpha * sums[c];
        to[c * y.col_stride] = (OPERAND)(beta == 0 ? scaled : scaled + beta * to[c * y.col_stride]);
    }
}

/* One copy serves all shapes of strip. */
__attribute__((noinline)) static void TYPED(store_strip)(const spri_product *product, int64_t row,
                                                         int64_t first, int width,
                                                         const SUM *sums) {
    TYPED(store)(product, row, first, width, sums);
}

#define VECTOR_BYTES 8
#include "multiply/csr/strip.inc"
#define VECTOR_BYTES 16
#include "multiply/csr/strip.inc"
#define VECTOR_BYTES 32
#include "multiply/csr/strip.inc"
#define VECTOR_BYTES 64
#include "multiply/csr/strip.inc"

/* The strips are about equally wide, and take turns at a few rows, whose entries stay in cache. */
SPRI_INLINE void TYPED(wide_rows)(spr_matrix a, spri_product product, spri_range all, int widest) {
    const int64_t columns = product.y.cols, size = sizeof(OPERAND);
    const bool is_short = spri_is_complex(product.type) || x_is_cached(&a, &product, size);
    const int64_t strips = spri_ceil_div(
        columns * size, (int64_t)(is_short ? SHORT_STRIP_VECTORS : MOST_VECTORS) * widest);
    const int64_t step = strips > 1 ? ROWS_IN_A_TURN : all.end - all.begin;
    for (int64_t row = all.begin; row < all.end; row += step)
        for (int64_t i = 0; i < strips; i++) {
            const spri_range rows = {row, spri_min(row + step, all.end)},
                             own = spri_share(columns, i, strips);
            const strip part = {own.begin, (int)(own.end - own.begin)};
            if (widest >= 64 && part.width * size >= 64)
                SIZED(TYPED(run_strip), 64)(&a, &product, rows, part, widest);
            else if (widest >= 32 && part.width * size >= 32)
                SIZED(TYPED(run_strip), 32)(&a, &product, rows, part, widest);
            else if (size > 4 || part.width * size >= 16)
                SIZED(TYPED(run_strip), 16)(&a, &product, rows, part, widest);
            else
                SIZED(TYPED(run_strip), 8)(&a, &product, rows, part, widest);
        }
}

static void TYPED(wide_rows_portably)(const spr_matrix *a, const spri_product *product,
                                      spri_range rows) {
    TYPED(wide_rows)(*a, *product, rows, 16);
}

SPRI_FOR_X86("avx2")
static void TYPED(wide_rows_by_avx2)(const spr_matrix *a, const spri_product *product,
                                     spri_range rows) {
    TYPED(wide_rows)(*a, *product, rows, 32);
}

SPRI_FOR_X86("avx512f")
static void TYPED(wide_rows_by_avx512)(const spr_matrix *a, const spri_product *product,
                                       spri_range rows) {
    TYPED(wide_rows)(*a, *product, rows, 64);
}

SPRI_INLINE void TYPED(rows_of)(const spr_matrix *a, spri_product product, spri_range rows,
                                const VALUE *values, spri_indices places, bool wide) {
    const spri_indices offsets = spri_offsets(a);
    const spri_indices cols = spri_indices_of(spri_col_indices(a).data, wide);
    for (int64_t row = rows.begin; row < rows.end; row++) {
        const spri_range entries = {spri_get(offsets, row), spri_get(offsets, row + 1)};
        const SUM sum = TYPED(dot)(cols, values, places, entries, product.x);
        TYPED(store)(&product, row, 0, 1, &sum);
    }
}

/* y = A x with 32-bit structure. Short rows cannot afford the general case's tests. */
SPRI_INLINE void TYPED(plain_rows)(const spr_matrix *a, const VALUE *values, const OPERAND *x,
                                   OPERAND *y, spri_range rows) {
    const int32_t *offsets = spri_offsets(a).data;
    const spri_indices cols = spri_indices_of(spri_col_indices(a).data, false);
    for (int64_t row = rows.begin; row < rows.end; row++)
        y[row] = (OPERAND)TYPED(dot)(cols, values, spri_no_map(),
                                     (spri_range){offsets[row], offsets[row + 1]}, x);
}

SPRI_VECTORISED static void TYPED(multiply_rows)(const spr_matrix *a, const spri_product *product,
                                                 spri_range rows, int vector_bytes) {
    const VALUE *values = spri_values(a);
    if (product->y.cols > 1)
        (vector_bytes == 64   ? TYPED(wide_rows_by_avx512)
         : vector_bytes == 32 ? TYPED(wide_rows_by_avx2)
                              : TYPED(wide_rows_portably))(a, product, rows);
    else if (values && product->places.data)
        TYPED(rows_of)(a, *product, rows, values, product->places, false);
    else if (values && a->widths == SPR_32_32 && spri_is_plain(product))
        TYPED(plain_rows)(a, values, product->x, product->y.data, rows);
    else if (a->widths == SPR_32_32 && spri_is_plain(product))
        TYPED(plain_rows)(a, NULL, product->x, product->y.data, rows);
    else if (a->widths == SPR_64_64)
        TYPED(rows_of)(a, *product, rows, values, spri_no_map(), true);
    else if (values)
        TYPED(rows_of)(a, *product, rows, values, spri_no_map(), false);
    else
        TYPED(rows_of)(a, *product, rows, NULL, spri_no_map(), false);
}

#undef OPERAND
#undef SUM
#undef REAL
#undef VALUE
#undef TYPED
