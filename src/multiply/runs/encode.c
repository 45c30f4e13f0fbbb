/* Each thread goes twice through the stretches that it will multiply: to measure them, and to fill
 * them. So it is the first to touch their memory. */
#include "core/threads.h"
#include "formats/host/host.h"
#include "multiply/runs/runs.h"

enum { STRETCH_WORK = 1 << 13 }; /* entries and rows, of which a thread needs as many */
enum { SURVEYED_STRETCHES = 32 };

static bool follows(const spr_matrix *csr, int64_t row, int shift) {
    const int32_t *cols = spri_col_indices(csr).data;
    const spri_range own = spri_row_entries(csr, row);
    const int64_t length = own.end - own.begin;
    if (own.begin - spri_get(spri_offsets(csr), row - 1) != length)
        return false;
    int64_t k = own.begin;
    while (k < own.end && cols[k] == cols[k - length] + shift)
        k++;
    return k == own.end;
}

static int64_t count_rows(const spr_matrix *csr, spri_range rows, int shift) {
    int64_t end = rows.begin + 1;
    while (end < rows.end && follows(csr, end, shift))
        end++;
    return end - rows.begin;
}

/* The one that starts these rows. */
static spri_run find_run(const spr_matrix *csr, spri_range rows) {
    const spri_range first = spri_row_entries(csr, rows.begin);
    const int64_t length = first.end - first.begin;
    int64_t count = count_rows(csr, rows, 1);
    if (count < SPRI_TILE_ROWS)
        count = count_rows(
            csr, (spri_range){rows.begin, spri_min(rows.end, rows.begin + SPRI_BLOCK_ROWS)}, 0);
    const size_t size = spr_type_size(csr->type), row_bytes = (size_t)length * size;
    const char *values = spri_values(csr);
    return (spri_run){(int32_t)length, (uint16_t)count,
                      !values || memcmp(values + (size_t)first.begin * size,
                                        values + (size_t)first.end * size,
                                        (size_t)(count - 1) * row_bytes) == 0};
}

static int64_t count_stretches(const spr_matrix *csr) {
    return (csr->nnz + csr->rows) / STRETCH_WORK + 1;
}

spr_status spri_survey_runs(const spr_matrix *csr, spri_request *request, spr_error *error) {
    (void)error;
    const int64_t count = count_stretches(csr), surveyed = spri_min(count, SURVEYED_STRETCHES);
    int64_t all = 1, outside = 1;
    for (int64_t i = 0; i < surveyed; i++) {
        spri_range rows = spri_balanced_rows(spri_offsets(csr), csr->rows,
                                             (2 * i + 1) * count / (2 * surveyed), count);
        for (spri_run run; rows.begin < rows.end; rows.begin += run.rows) {
            run = find_run(csr, rows);
            all += (int64_t)run.rows * run.length;
            outside += run.rows == 1 ? run.length : 0;
        }
    }
    request->share_outside_runs = (double)outside / (double)all;
    return SPR_OK;
}

/* `to` has the type of the matrix's values, or else `type`. */
SPRI_INLINE void store_values(const spr_matrix *csr, spr_type type, spri_run run, int64_t first,
                              void *to, int64_t at, size_t size) {
    const void *from = spri_values(csr);
    const int64_t rows = run.is_even ? 1 : run.rows;
    for (int64_t tile = 0; tile < rows; tile += SPRI_TILE_ROWS)
        for (int64_t step = 0; step < run.length; step++)
            for (int64_t row = tile; row < spri_min(tile + SPRI_TILE_ROWS, rows); row++, at++)
                if (from)
                    spri_move_value(to, at, from, first + row * run.length + step, size);
                else
                    spri_store_part(type == SPR_F32, to, at, 1);
}

/* Returns where it ends, and with no `values` stores nothing. */
static spri_stretch visit(const spri_runs *self, const spr_matrix *csr, spri_stretch at,
                          int64_t end, bool is_opened, void *values) {
    while (at.row < end) {
        spri_run run = find_run(csr, (spri_range){at.row, end});
        run.is_even &= !is_opened;
        if (values) {
            const int64_t first = spri_get(spri_offsets(csr), at.row);
            self->runs[at.run] = run;
            memcpy(self->cols + at.col, (const int32_t *)spri_col_indices(csr).data + first,
                   (size_t)run.length * sizeof *self->cols);
            if (csr->type == SPR_F64)
                store_values(csr, self->type, run, first, values, at.value, sizeof(double));
            else
                store_values(csr, self->type, run, first, values, at.value, sizeof(float));
        }
        at = spri_skip_run(at, run);
    }
    return at;
}

spr_status spri_encode_runs(spri_runs *self, const spr_matrix *csr, void *sources,
                            spr_error *error) {
    spri_scratch *memory = &self->memory;
    *memory = spri_scratch_on(csr->context, error);
    const int64_t count = self->count = count_stretches(csr);
    const int threads = spri_threads_for(csr->context, csr->nnz + csr->rows);
    spri_stretch *starts = self->stretches = spri_scratch_zeros(memory, count + 1, sizeof *starts);
    SPRI_TRY(memory->status);
    SPRI_PARALLEL_FOR(threads)
    for (int64_t i = 0; i < count; i++) {
        const spri_range rows = spri_balanced_rows(spri_offsets(csr), csr->rows, i, count);
        starts[i + 1] =
            visit(self, csr, (spri_stretch){.row = rows.begin}, rows.end, sources, NULL);
    }
    for (spri_stretch *each = starts + 1; each <= starts + count; each++)
        *each = (spri_stretch){each->row, each[-1].run + each->run, each[-1].col + each->col,
                               each[-1].value + each->value};
    const size_t size = spr_type_size(self->type);
    self->entries = csr->nnz;
    self->runs = spri_scratch_take(memory, starts[count].run, sizeof *self->runs);
    self->cols = spri_scratch_take(memory, starts[count].col, sizeof *self->cols);
    char *values = spri_scratch_take(memory, SPRI_TILE_ROWS + starts[count].value, size);
    SPRI_TRY(memory->status);
    memset(values, 0, SPRI_TILE_ROWS * size);
    self->values = values + SPRI_TILE_ROWS * size;
    SPRI_PARALLEL_FOR(threads)
    for (int64_t i = 0; i < count; i++)
        visit(self, csr, starts[i], starts[i + 1].row, sources, sources ? sources : self->values);
    return SPR_OK;
}
