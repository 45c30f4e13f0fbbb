/* The product with some stretches. product.c includes it with TYPED(name), REAL, VECTOR_BYTES and
 * TARGET defined. */

typedef REAL TYPED(vector)
    __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(REAL)), may_alias));
#define LANES (VECTOR_BYTES / (int)sizeof(REAL))

/* Sets the sums of `rows` rows, which is a constant. `x` is moved on to the first one's columns, if
 * those move. A step that is not even has `stored` values, for the last rows. */
SPRI_INLINE void TYPED(sum_tile)(int length, const int32_t *cols, const REAL *values, int stored,
                                 const REAL *x, REAL *sums, int rows, bool moves, bool is_even) {
    typedef TYPED(vector) vector;
    vector totals[2 * SPRI_TILE_ROWS / LANES];
    UNROLLED for (int v = 0; v < rows / LANES; v++) totals[v] = (vector){0};
    ROLLED for (int step = 0; step < length; step++) {
        const REAL *from = x + cols[step];
        values += is_even ? 1 : stored;
        if (!is_even)
            prefetch_values(values);
        UNROLLED for (int v = 0; v < rows / LANES; v++) {
            vector weights = values[-1] - (vector){0}, operands = *from - (vector){0};
            if (!is_even)
                weights = ((const vector *)(values - rows))[v];
            if (moves)
                operands = ((const vector *)from)[v];
            totals[v] += weights * operands;
        }
    }
    UNROLLED for (int v = 0; v < rows / LANES; v++)((vector *)sums)[v] = totals[v];
}

SPRI_INLINE void TYPED(store)(const spri_product *product, bool is_plain, int64_t row, REAL sum) {
    const REAL alpha = (REAL)product->alpha.real, beta = (REAL)product->beta.real;
    REAL *to = (REAL *)product->y.data +
               (is_plain ? row : spri_mapped(product->rows, row) * product->y.row_stride);
    *to = is_plain ? sum : beta == 0 ? alpha * sum : alpha * sum + beta * *to;
}

/* A last, short tile starts early, and only an even one may store what it repeats. */
SPRI_INLINE void TYPED(multiply_tiles)(const spri_product *product, bool is_plain, spri_run run,
                                       int64_t row, const int32_t *cols, const REAL *values,
                                       int tile, bool is_even) {
    for (int first = 0; first < run.rows; first += tile) {
        const int count = (int)spri_min(run.rows - first, tile), start = first + count - tile;
        const bool is_direct = is_plain && (is_even || count == tile);
        REAL sums[2 * SPRI_TILE_ROWS];
        TYPED(sum_tile)
        (run.length, cols, values + (is_even ? 0 : (int64_t)first * run.length), count,
         (const REAL *)product->x + start, is_direct ? (REAL *)product->y.data + row + start : sums,
         tile, true, is_even);
        ROLLED for (int i = is_direct ? tile : tile - count; i < tile; i++)
            TYPED(store)(product, is_plain, row + start + i, sums[i]);
    }
}

SPRI_INLINE void TYPED(multiply_run)(const spri_product *product, bool is_plain, spri_run run,
                                     int64_t row, const int32_t *cols, const REAL *values) {
    enum { BLOCK = LANES > SPRI_BLOCK_ROWS ? LANES : SPRI_BLOCK_ROWS };
    const REAL *x = product->x;
    if (run.rows == 1) {
        REAL sum = 0;
        ROLLED for (int step = 0; step < run.length; step++) sum += values[step] * x[cols[step]];
        TYPED(store)(product, is_plain, row, sum);
    } else if (run.rows < SPRI_TILE_ROWS) {
        REAL sums[BLOCK];
        if (run.is_even)
            TYPED(sum_tile)(run.length, cols, values, 1, x, sums, BLOCK, false, true);
        else
            TYPED(sum_tile)(run.length, cols, values, run.rows, x, sums, BLOCK, false, false);
        ROLLED for (int i = 0; i < run.rows; i++)
            TYPED(store)(product, is_plain, row + i, sums[BLOCK - run.rows + i]);
    } else if (!run.is_even) {
        TYPED(multiply_tiles)(product, is_plain, run, row, cols, values, SPRI_TILE_ROWS, false);
    } else if (run.rows < 2 * SPRI_TILE_ROWS) {
        TYPED(multiply_tiles)(product, is_plain, run, row, cols, values, SPRI_TILE_ROWS, true);
    } else {
        TYPED(multiply_tiles)(product, is_plain, run, row, cols, values, 2 * SPRI_TILE_ROWS, true);
    }
}

SPRI_INLINE void TYPED(multiply_runs)(spri_runs self, spri_product product, spri_range own,
                                      bool is_plain) {
    spri_stretch at = self.stretches[own.begin];
    for (const int64_t end = self.stretches[own.end].run; at.run < end;) {
        const spri_run run = self.runs[at.run];
        TYPED(multiply_run)
        (&product, is_plain, run, at.row, self.cols + at.col, (const REAL *)self.values + at.value);
        at = spri_skip_run(at, run);
    }
}

TARGET static void TYPED(multiply)(const spri_runs *self, const spri_product *product,
                                   spri_range own) {
    if (spri_is_plain(product))
        TYPED(multiply_runs)(*self, *product, own, true);
    else
        TYPED(multiply_runs)(*self, *product, own, false);
}

#undef LANES
#undef REAL
#undef TYPED
