/* The product with one patch, in one type. product.c includes it with TYPED(name), REAL and
 * GATHER(values, indices) defined. */

SPRI_INLINE REAL TYPED(value_at)(const walk *from, int64_t k, shape how) {
    const REAL *dictionary = from->dictionary;
    switch (how.coding) {
    case SPRI_BYTE_INDICES: return dictionary[((const uint8_t *)from->values)[k]];
    case SPRI_SHORT_INDICES: return dictionary[((const uint16_t *)from->values)[k]];
    case SPRI_SINGLES: return ((const float *)from->values)[k];
    case SPRI_DOUBLES: return (REAL)((const double *)from->values)[k];
    default: return 1;
    }
}

/* With several columns, a vector holds a strand's row. */
#define DEFINE_VECTORS(bytes)                                                                      \
    typedef REAL TYPED(vector##bytes)                                                              \
        __attribute__((vector_size(bytes), aligned(sizeof(REAL)), may_alias));                     \
                                                                                                   \
    SPRI_INLINE void TYPED(step_rows##bytes)(walk * from, int steps, void *sums, shape how) {      \
        const TYPED(vector##bytes) *x = from->x;                                                   \
        TYPED(vector##bytes) totals[SPRI_LANES] = {0};                                             \
        for (int step = 0; step < steps; step++, from->at += SPRI_LANES) {                         \
            prefetch_entries(from, how);                                                           \
            UNROLLED for (int i = 0; i < SPRI_LANES; i++) totals[i] +=                             \
                TYPED(value_at)(from, from->at + i, how) * x[column_at(from, from->at + i, how)];  \
        }                                                                                          \
        UNROLLED for (int i = 0; i < SPRI_LANES; i++)((TYPED(vector##bytes) *)sums)[i] =           \
            totals[i];                                                                             \
    }
DEFINE_VECTORS(16)
DEFINE_VECTORS(32)
#undef DEFINE_VECTORS

/* With one, it holds several strands. Loading x bounds this, and wider vectors only add shuffles.
 */
SPRI_INLINE void TYPED(step_column)(walk *from, int steps, void *sums, shape how) {
    enum { LANES = 16 / sizeof(REAL), VECTORS = SPRI_LANES / LANES };
    TYPED(vector16) totals[VECTORS] = {0};
    for (int step = 0; step < steps; step++, from->at += SPRI_LANES) {
        prefetch_entries(from, how);
        UNROLLED for (int v = 0; v < VECTORS; v++) {
            TYPED(vector16) x = {0}, values = {0};
            UNROLLED for (int i = 0; i < LANES; i++) {
                x[i] = ((const REAL *)
                            from->x)[column_at(from, from->at + (int64_t)v * LANES + i, how)];
                values[i] = TYPED(value_at)(from, from->at + (int64_t)v * LANES + i, how);
            }
            totals[v] += values * x;
        }
    }
    UNROLLED for (int v = 0; v < VECTORS; v++)((TYPED(vector16) *)sums)[v] = totals[v];
}

/* The same, for a processor whose gathers are quicker than single loads. */
TARGET_64 SPRI_INLINE void TYPED(gather_column)(walk *from, int steps, void *sums, shape how) {
#ifdef __x86_64__
    typedef REAL vector
        __attribute__((vector_size(SPRI_LANES * sizeof(REAL)), aligned(sizeof(REAL)), may_alias));
    vector totals = {0};
    for (int step = 0; step < steps; step++, from->at += SPRI_LANES) {
        prefetch_entries(from, how);
        vector values = {0};
        if (how.coding == SPRI_BYTE_INDICES || how.coding == SPRI_SHORT_INDICES)
            values = GATHER(from->dictionary,
                            indices_at(from->values, from->at, spri_coded_bytes(how.coding)));
        else
            UNROLLED for (int i = 0; i < SPRI_LANES; i++) values[i] =
                TYPED(value_at)(from, from->at + i, how);
        totals += values * GATHER(from->x, indices_at(from->codes, from->at, code_bytes(how)));
    }
    *(vector *)sums = totals;
#else
    TYPED(step_column)(from, steps, sums, how);
#endif
}

/* The entries that a strand has past the common steps. */
SPRI_INLINE void TYPED(finish_strand)(walk *from, int left, REAL *sums, shape how) {
    const size_t width = (size_t)how.row_bytes / sizeof(REAL);
    REAL totals[SPRI_STRAND_ROW_BYTES / sizeof(REAL)];
    memcpy(totals, sums, (size_t)how.row_bytes);
    ROLLED for (const int64_t end = from->at + left; from->at < end; from->at++) {
        const REAL value = TYPED(value_at)(from, from->at, how);
        const REAL *x = (const REAL *)from->x + column_at(from, from->at, how) * width;
        for (size_t c = 0; c < width; c++)
            totals[c] += value * x[c];
    }
    memcpy(sums, totals, (size_t)how.row_bytes);
}

SPRI_INLINE void TYPED(sum_strands)(walk *given, int64_t first, int64_t end, REAL *sums, shape how,
                                    step_fn *step_column) {
    const int64_t width = how.row_bytes / (int64_t)sizeof(REAL);
    walk from = *given;
    for (; first < end; first += SPRI_LANES, sums += SPRI_LANES * width) {
        const int steps = spri_common_steps(from.lengths, first, end);
        if (width == 1)
            step_column(&from, steps, sums, how);
        else if (how.row_bytes == 16)
            TYPED(step_rows16)(&from, steps, sums, how);
        else
            TYPED(step_rows32)(&from, steps, sums, how);
        for (int64_t i = first; i < spri_min(first + SPRI_LANES, end) && from.lengths[i] > steps;
             i++)
            TYPED(finish_strand)(&from, from.lengths[i] - steps, sums + (i - first) * width, how);
    }
    given->at = from.at;
}

/* X(the vectors' bytes, a name for the width, a row's bytes, whether it keeps columns, the coding)
 */
#define CODINGS(X, ...)                                                                            \
    X(__VA_ARGS__, 0) X(__VA_ARGS__, 1) X(__VA_ARGS__, 2) X(__VA_ARGS__, 3) X(__VA_ARGS__, 4)
#define CODES(X, ...) CODINGS(X, __VA_ARGS__, 0) CODINGS(X, __VA_ARGS__, 1)
#define WIDTHS(X, bytes)                                                                           \
    CODES(X, bytes, 0, sizeof(REAL)) CODES(X, bytes, 1, 16) CODES(X, bytes, 2, 32)
#define DEFINE_KERNEL(bytes, width, row_bytes, keeps, coding)                                      \
    TARGET_##bytes static void TYPED(kernel_##bytes##width##keeps##coding)(                        \
        walk * from, int64_t first, int64_t end, void *sums) {                                     \
        const shape how = {coding, keeps, row_bytes};                                              \
        step_fn *const step = (bytes) == 64 ? TYPED(gather_column) : TYPED(step_column);           \
        if (spri_coded_bytes(coding) <= sizeof(REAL))                                              \
            TYPED(sum_strands)(from, first, end, sums, how, step);                                 \
    }
#define LIST_KERNEL(bytes, width, row_bytes, keeps, coding)                                        \
    [(bytes) / 32][width][keeps][coding] = TYPED(kernel_##bytes##width##keeps##coding),
WIDTHS(DEFINE_KERNEL, 16)
WIDTHS(DEFINE_KERNEL, 32)
CODES(DEFINE_KERNEL, 64, 0, sizeof(REAL))
static kernel_fn *const TYPED(KERNELS)[3][3][2][SPRI_VALUE_CODINGS] = {
    WIDTHS(LIST_KERNEL, 16) WIDTHS(LIST_KERNEL, 32) CODES(LIST_KERNEL, 64, 0, sizeof(REAL))};

/* Sets `columns` values of y, or of a chunk's sums. */
SPRI_INLINE void TYPED(store)(const output *out, int32_t target, const REAL *sums, int64_t columns,
                              bool is_plain) {
    const spri_dense y = out->y;
    REAL *to = target < 0 ? (REAL *)out->chunk_sums + ~(int64_t)target * columns
                          : (REAL *)y.data + mapped(out->rows, target) * y.row_stride;
    const REAL alpha = (REAL)out->alpha, beta = (REAL)out->beta;
    if (is_plain || target < 0)
        memcpy(to, sums, (size_t)columns * sizeof *sums);
    else
        for (int64_t c = 0; c < columns; c++)
            to[c * y.col_stride] =
                beta == 0 ? alpha * sums[c] : alpha * sums[c] + beta * to[c * y.col_stride];
}

SPRI_INLINE void TYPED(store_batch)(output out, const int32_t *targets, int64_t count,
                                    const REAL *sums, int64_t width) {
    if (out.is_plain && out.y.cols == width)
        for (int64_t i = 0; i < count; i++)
            TYPED(store)(&out, targets[i], sums + i * width, width, true);
    else
        for (int64_t i = 0; i < count; i++)
            TYPED(store)(&out, targets[i], sums + i * width, width == 1 ? 1 : out.y.cols, false);
}

SPRI_INLINE void TYPED(multiply_rows)(const job *whole, const spri_patch *patch,
                                      REAL *restrict room, int64_t width) {
    const spri_strands *self = whole->self;
    const int32_t *list = self->lists + patch->listed, *map = whole->map;
    const int64_t listed = patch[1].listed - patch->listed,
                  row_bytes = width * (int64_t)sizeof(REAL);
    const REAL *x = whole->x,
               *dictionary = (const REAL *)((const char *)self->values.data + patch->value_byte);
    for (int64_t i = 0; i < listed; i++)
        memcpy(room + i * width, x + mapped(map, list[i]) * width, (size_t)row_bytes);
    walk from = {self->codes + patch->code_byte,
                 dictionary + patch->distinct,
                 dictionary,
                 listed > 0 ? room : x + patch->first_col * width,
                 self->lengths,
                 0};
    const int64_t bytes = spri_min(self->vector_bytes, width == 1 ? 64 : 32);
    kernel_fn *kernel =
        TYPED(KERNELS)[bytes / 32][row_bytes / 16][patch->keeps_columns][patch->coding];
    alignas(SPRI_STRAND_ROW_BYTES)
        REAL sums[BATCH_STRANDS * (SPRI_STRAND_ROW_BYTES / sizeof(REAL))];
    for (int64_t first = patch->strand; first < patch[1].strand; first += BATCH_STRANDS) {
        const int64_t end = spri_min(first + BATCH_STRANDS, patch[1].strand);
        kernel(&from, first, end, sums);
        TYPED(store_batch)(whole->out, self->targets + first, end - first, sums, width);
    }
}

static void TYPED(multiply_patch)(const job *whole, const spri_patch *patch, void *room) {
    if (whole->width == 1)
        TYPED(multiply_rows)(whole, patch, room, 1);
    else if (whole->width == 16 / sizeof(REAL))
        TYPED(multiply_rows)(whole, patch, room, 16 / sizeof(REAL));
    else
        TYPED(multiply_rows)(whole, patch, room, 32 / sizeof(REAL));
}

/* Finishes the rows whose first chunk is among `chunks`. */
static void TYPED(join_chunks)(const job *whole, spri_range chunks) {
    const int32_t *rows = whole->self->chunk_rows;
    const int64_t count = whole->self->patches[whole->self->count].chunk, width = whole->out.y.cols;
    for (int64_t first = chunks.begin; first < chunks.end; first++) {
        if (first > 0 && rows[first - 1] == rows[first])
            continue;
        REAL sums[SPRI_STRAND_ROW_BYTES / sizeof(REAL)] = {0};
        for (int64_t chunk = first; chunk < count && rows[chunk] == rows[first]; chunk++)
            for (int64_t c = 0; c < width; c++)
                sums[c] += ((const REAL *)whole->out.chunk_sums)[chunk * width + c];
        TYPED(store)(&whole->out, rows[first], sums, width, false);
    }
}

#undef GATHER
#undef REAL
#undef TYPED
