/* The host's products that strips do not cover: those in half precision, with heads or winners, or
 * with another reduction than the sum. A row's results stay in L1, and the loops over them are
 * left to the compiler. */
#include "formats/host/host.h"
#include "multiply/csr/host.h"
#include "multiply/host_operands.h"

enum { STRIP = 256, X_LEAD = 8, LINE_BYTES = 64 };

SPRI_INLINE void prefetch_row(const void *row, size_t bytes) {
    for (size_t at = 0; at < bytes; at += LINE_BYTES)
        __builtin_prefetch((const char *)row + at);
}

#define DEFINE_ROWS(name, tag, Operand, Sum, widen, narrow)                                        \
    /* Takes `count` terms, for the columns from `col` on. A minimum is a maximum of negatives. */ \
    SPRI_INLINE void take_##name(const spri_product *product, int64_t place, int64_t col,          \
                                 int64_t count, Sum value, const Operand *x,                       \
                                 Sum(*restrict sums)) {                                            \
        if (product->values.winners)                                                               \
            for (int64_t c = 0; c < count; c++)                                                    \
                sums[c] +=                                                                         \
                    value * widen(x[c]) *                                                          \
                    (Sum)(spri_winners_from(&product->values, place, product->y.cols, col + c) &   \
                          1);                                                                      \
        else if (product->reduction < SPR_REDUCE_MAX)                                              \
            for (int64_t c = 0; c < count; c++)                                                    \
                sums[c] += value * widen(x[c]);                                                    \
        else                                                                                       \
            for (int64_t c = 0; c < count; c++) {                                                  \
                const Sum term = value * widen(x[c]);                                              \
                const bool wins = (__real__ term > __real__ sums[c]) | (term != term);             \
                sums[c] = wins ? term : sums[c];                                                   \
            }                                                                                      \
    }                                                                                              \
                                                                                                   \
    SPRI_INLINE void strip_of_##name(const spr_matrix *a, const spri_product *product,             \
                                     int64_t row, spri_range strip) {                              \
        const spri_range entries = spri_row_entries(a, row);                                       \
        const int64_t count = entries.end - entries.begin, width = strip.end - strip.begin;        \
        const int64_t head_width = spri_quotient(product->y.cols, product->values.heads);          \
        const int64_t first_head = spri_quotient(strip.begin, head_width);                         \
        const bool negates = product->reduction == SPR_REDUCE_MIN && count > 0;                    \
        const Operand *x = (const Operand *)product->x + strip.begin;                              \
        Sum sums[STRIP];                                                                           \
        for (int64_t c = 0; c < width; c++)                                                        \
            sums[c] = product->reduction >= SPR_REDUCE_MAX && count > 0 ? -INFINITY : 0;           \
        for (int64_t k = entries.begin; k < entries.end; k++) {                                    \
            const int64_t place = spri_mapped(product->places, k);                                 \
            const Operand *from = x + offset_of_x(a, product, k);                                  \
            prefetch_row(x + offset_of_x(a, product, spri_min(k + X_LEAD, a->nnz - 1)),            \
                         (size_t)width * sizeof *x);                                               \
            for (int64_t c = 0, head = first_head, end; c < width; c = end, head++) {              \
                const Sum value = SPRI_AS(Sum, spri_edge_value(&product->values, place, head));    \
                end = spri_min((head + 1) * head_width - strip.begin, width);                      \
                take_##name(product, place, strip.begin + c, end - c, negates ? -value : value,    \
                            from + c, sums + c);                                                   \
            }                                                                                      \
        }                                                                                          \
        const spri_dense y = product->y;                                                           \
        const Sum alpha = SPRI_AS(Sum, product->alpha), beta = SPRI_AS(Sum, product->beta);        \
        const Sum factor = negates ? -alpha : alpha;                                               \
        Operand(*to) = (Operand *)y.data + spri_mapped(product->rows, row) * y.row_stride +        \
                       strip.begin * y.col_stride;                                                 \
        for (int64_t c = 0; product->reduction == SPR_REDUCE_MEAN && count > 1 && c < width; c++)  \
            sums[c] /= (Sum)count;                                                                 \
        for (int64_t c = 0; factor != 1 && c < width; c++)                                         \
            sums[c] *= factor;                                                                     \
        for (int64_t c = 0; beta != 0 && c < width; c++)                                           \
            sums[c] += beta * widen(to[c * y.col_stride]);                                         \
        for (int64_t c = 0; c < width; c++)                                                        \
            to[c * y.col_stride] = narrow(sums[c]);                                                \
    }                                                                                              \
                                                                                                   \
    SPRI_VECTORISED static void rows_of_##name(spr_matrix a, spri_product product,                 \
                                               spri_range rows) {                                  \
        for (int64_t row = rows.begin; row < rows.end; row++)                                      \
            for (int64_t col = 0; col < product.y.cols; col += STRIP)                              \
                strip_of_##name(&a, &product, row,                                                 \
                                (spri_range){col, spri_min(col + STRIP, product.y.cols)});         \
    }

SPRI_INLINE int64_t offset_of_x(const spr_matrix *a, const spri_product *product, int64_t k) {
    return spri_mapped(product->cols, spri_get(spri_col_indices(a), k)) * product->x_stride;
}

SPRI_HOST_OPERANDS(DEFINE_ROWS) // NOLINT(misc-redundant-expression): that finds NaN

void spri_aggregate_rows(const spr_matrix *a, const spri_product *product, spri_range rows) {
#define RUN_IN(name, tag, ...)                                                                     \
    if (product->type == (tag))                                                                    \
        rows_of_##name(*a, *product, rows);
    SPRI_HOST_OPERANDS(RUN_IN)
}
