/* A strip of columns, summed in vectors of VECTOR_BYTES. rows.inc includes it for each size. */
// NOLINTBEGIN(misc-redundant-expression): some of the types are one

/* The strip is `count` vectors wide, or less: the last two then overlap those before them. `count`
 * is a constant, so that the sums stay in registers. A complex value's parts are summed apart. */
SPRI_INLINE void SIZED(TYPED(sum_strip), VECTOR_BYTES)(const spr_matrix *a,
                                                       const spri_product *product, spri_range rows,
                                                       strip part, int count, x_access how) {
    typedef REAL vector __attribute__((vector_size(VECTOR_BYTES)));
    const bool is_usual = how != ANYHOW;
    const spri_indices offsets = spri_offsets(a), map = is_usual ? spri_no_map() : product->cols;
    const spri_indices cols =
        spri_indices_of(spri_col_indices(a).data, !is_usual && spri_col_indices(a).wide);
    const VALUE *values = spri_values(a);
    const char *x = (const char *)product->x + (size_t)part.first * sizeof(OPERAND);
    const size_t row_bytes = (size_t)product->y.cols * sizeof(OPERAND);
    const size_t last = (size_t)spri_max(part.width * (int64_t)sizeof(OPERAND) - VECTOR_BYTES, 0);
    const bool is_complex = sizeof(OPERAND) > sizeof(REAL), is_plain = stores_sums(product);
    size_t starts[MOST_VECTORS];
    UNROLLED for (int i = 0; i < count; i++) starts[i] = vector_start(i, count, VECTOR_BYTES, last);
    const bool streams = how == FROM_MEMORY && VECTOR_BYTES >= STREAM_BYTES &&
                         streams_y(a, product, part, sizeof(OPERAND));
    for (int64_t row = rows.begin; row < rows.end; row++) {
        vector real[MOST_VECTORS], imag[MOST_VECTORS];
        UNROLLED for (int i = 0; i < count; i++) real[i] = imag[i] = (vector){0};
        const int64_t end = spri_get(offsets, row + 1), lead = spri_min(X_LEAD, a->nnz - end);
        for (int64_t k = spri_get(offsets, row); k < end; k++) {
            const char *from = x + (size_t)spri_mapped(map, spri_get(cols, k)) * row_bytes;
            const int64_t coming = spri_mapped(map, spri_get(cols, k + lead));
            if (how != FROM_CACHE)
                prefetch_entries(cols, values, sizeof *values, k);
            if (how != FROM_CACHE && count * VECTOR_BYTES > 16) /* rows seldom start a line */
                __builtin_prefetch(x + (size_t)coming * row_bytes + last + VECTOR_BYTES - 1);
            const SUM value = is_usual ? values[k]
                              : values ? values[spri_mapped(product->places, k)]
                                       : 1;
            UNROLLED for (int i = 0; i < count; i++) {
                if (how != FROM_CACHE && i * VECTOR_BYTES % LINE_BYTES == 0)
                    __builtin_prefetch(x + (size_t)coming * row_bytes + starts[i]);
                vector loaded;
                memcpy(&loaded, from + starts[i], sizeof loaded);
                real[i] += (REAL) __real__ value * loaded;
                if (is_complex && (is_usual || values))
                    imag[i] += (REAL) __imag__ value * loaded;
            }
        }
        SUM sums[sizeof(vector) * MOST_VECTORS / sizeof(SUM)];
        char *to = is_plain ? (char *)TYPED(row_of_y)(product, row, part.first) : (char *)sums;
        UNROLLED for (int i = 0; i < count; i++) {
            for (int j = 0; is_complex && j < (int)(VECTOR_BYTES / sizeof(REAL)); j++)
                real[i][j] +=
                    j % 2 ? imag[i][j - 1] : -imag[i][(j + 1) % (int)(VECTOR_BYTES / sizeof(REAL))];
            const vector sum = real[i];
            if (streams)
                stream(to + starts[i], &sum, sizeof sum);
            else
                memcpy(to + starts[i], &sum, sizeof sum);
        }
        if (!is_plain)
            TYPED(store_strip)(product, row, part.first, part.width, sums);
    }
    if (streams)
        end_stream();
}

/* Vectors that are not the processor's widest take only what is too narrow for those. */
SPRI_INLINE void SIZED(TYPED(run_strip), VECTOR_BYTES)(const spr_matrix *a,
                                                       const spri_product *product, spri_range rows,
                                                       strip part, int widest) {
    const int64_t count = spri_ceil_div(part.width * (int64_t)sizeof(OPERAND), VECTOR_BYTES);
    const x_access how = sizeof(VALUE) == sizeof(OPERAND) && sizeof(OPERAND) == sizeof(REAL)
                             ? access_for(a, product, sizeof(OPERAND))
                             : ANYHOW;
#define SUM_BY(count, how) SIZED(TYPED(sum_strip), VECTOR_BYTES)(a, product, rows, part, count, how)
#define SUM_LONG_STRIP(count)                                                                      \
    (how == FROM_MEMORY ? SUM_BY(count, FROM_MEMORY) : SUM_BY(count, ANYHOW))
#define SUM_STRIP(count) (how == FROM_CACHE ? SUM_BY(count, FROM_CACHE) : SUM_LONG_STRIP(count))
    if (count == 1)
        SUM_STRIP(1);
    else if (count == 2 || widest > VECTOR_BYTES)
        SUM_STRIP(2);
    else if (count == 3)
        SUM_STRIP(3);
    else if (count == SHORT_STRIP_VECTORS || sizeof(OPERAND) > sizeof(REAL))
        SUM_STRIP(SHORT_STRIP_VECTORS);
    else if (count <= 6)
        SUM_LONG_STRIP(6);
    else
        SUM_LONG_STRIP(MOST_VECTORS);
#undef SUM_STRIP
#undef SUM_LONG_STRIP
#undef SUM_BY
}

// NOLINTEND(misc-redundant-expression)
#undef VECTOR_BYTES
