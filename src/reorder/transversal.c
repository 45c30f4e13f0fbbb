/* A maximum matching by push and relabel. Each column has a label, which is at most the rows that
 * must move for it to come free. A free row takes its lowest column, and frees the row that had it.
 * Unlike searching for one augmenting path after another, this stays near linear on triangular
 * matrices, provided that the labels are made exact again now and then. */
#include "reorder/transversal.h"

#include "formats/host/host.h"
#include "formats/ordering.h"

typedef struct search {
    const spr_matrix *a;
    const bool *is_allowed;
    spri_transversal *matching;
    int64_t *labels; /* the number of rows, for a column that can never come free */
    int64_t *queue;
    int64_t *starts; /* of each column's rows */
    int64_t *rows;
} search;

static int64_t column_at(const search *self, int64_t k) {
    return !self->is_allowed || self->is_allowed[k] ? spri_get(spri_col_indices(self->a), k)
                                                    : SPRI_UNMATCHED;
}

static void list_rows_of_columns(const search *self) {
    const spr_matrix *a = self->a;
    memset(self->starts, 0, (size_t)(a->rows + 1) * sizeof *self->starts);
    for (int64_t k = 0; k < a->nnz; k++)
        if (column_at(self, k) >= 0)
            self->starts[column_at(self, k)]++;
    for (int64_t col = 0; col < a->rows; col++)
        self->starts[col + 1] += self->starts[col];
    for (int64_t row = a->rows - 1; row >= 0; row--)
        for (spri_range k = spri_row_entries(a, row); k.begin < k.end; k.begin++)
            if (column_at(self, k.begin) >= 0)
                self->rows[--self->starts[column_at(self, k.begin)]] = row;
}

/* Breadth first from the free columns. */
static void relabel_all(const search *self) {
    const int64_t n = self->a->rows;
    int64_t end = 0;
    for (int64_t col = 0; col < n; col++) {
        self->labels[col] = self->matching->row_of_col[col] == SPRI_UNMATCHED ? 0 : n;
        if (self->labels[col] == 0)
            self->queue[end++] = col;
    }
    for (int64_t at = 0; at < end; at++) {
        const int64_t col = self->queue[at];
        for (int64_t k = self->starts[col]; k < self->starts[col + 1]; k++) {
            const int64_t next = self->matching->col_of_row[self->rows[k]];
            if (next != SPRI_UNMATCHED && self->labels[next] == n) {
                self->labels[next] = self->labels[col] + 1;
                self->queue[end++] = next;
            }
        }
    }
}

/* Returns the row that is freed, if any. A row that can get no column stays free for good. */
static int64_t push(const search *self, int64_t row) {
    spri_transversal *matching = self->matching;
    int64_t lowest = self->a->rows, second = lowest, taken = SPRI_UNMATCHED;
    for (spri_range k = spri_row_entries(self->a, row); k.begin < k.end; k.begin++) {
        const int64_t col = column_at(self, k.begin);
        const int64_t label = col < 0 ? self->a->rows : self->labels[col];
        second = spri_min(second, spri_max(label, lowest));
        taken = label < lowest ? col : taken;
        lowest = spri_min(lowest, label);
    }
    if (taken == SPRI_UNMATCHED)
        return SPRI_UNMATCHED;
    const int64_t freed = matching->row_of_col[taken];
    matching->col_of_row[row] = taken;
    matching->row_of_col[taken] = row;
    self->labels[taken] = spri_min(second + 1, self->a->rows);
    if (freed == SPRI_UNMATCHED)
        matching->size++;
    else
        matching->col_of_row[freed] = SPRI_UNMATCHED;
    return freed;
}

static spr_status match_rest(const spri_call *call, const search *self, int64_t *free_rows) {
    const spr_matrix *a = self->a;
    int64_t count = 0;
    for (int64_t row = 0; row < a->rows; row++)
        if (self->matching->col_of_row[row] == SPRI_UNMATCHED)
            free_rows[count++] = row;
    list_rows_of_columns(self);
    while (count > 0) {
        relabel_all(self);
        /* Pushing gets as much time as relabelling has taken. */
        for (int64_t work = 0; count > 0 && work <= a->nnz;) {
            int64_t kept = 0;
            for (int64_t i = 0; i < count; i++) {
                const spri_range entries = spri_row_entries(a, free_rows[i]);
                work += entries.end - entries.begin;
                free_rows[kept] = push(self, free_rows[i]);
                kept += free_rows[kept] != SPRI_UNMATCHED;
            }
            count = kept;
        }
        SPRI_TRY(spri_progress_tell(call->progress, "matching",
                                    (double)self->matching->size / (double)a->rows, call->error));
    }
    return SPR_OK;
}

spr_status spri_match_most(const spri_call *call, const spr_matrix *csr, const bool *is_allowed,
                           spri_transversal *matching) {
    const int64_t n = csr->rows;
    search self = {csr, is_allowed, .matching = matching};
    matching->size = 0;
    for (int64_t i = 0; i < n; i++) {
        const int64_t k = spri_find_entry(csr, i, i);
        matching->col_of_row[i] = matching->row_of_col[i] =
            k < 0 ? SPRI_UNMATCHED : column_at(&self, k);
        matching->size += matching->col_of_row[i] == i;
    }
    if (matching->size == n)
        return SPR_OK;
    spri_scratch scratch = spri_scratch_on(csr->context, call->error);
    int64_t *room = spri_scratch_take(&scratch, 4 * n + 1 + csr->nnz, sizeof *room);
    SPRI_TRY(scratch.status);
    self =
        (search){csr, is_allowed, matching, room + n, room + 2 * n, room + 3 * n, room + 4 * n + 1};
    scratch.status = match_rest(call, &self, room);
    return spri_scratch_release(&scratch);
}

spr_status spri_fail_singular(const spr_matrix *csr, int64_t rank, spr_error *error) {
    return SPRI_FAIL(error, SPR_ERROR_SINGULAR,
                     "the matrix is structurally singular: its structural rank is %" PRId64
                     ", not %" PRId64,
                     rank, csr->rows);
}

spr_status spri_keep_order(const spr_matrix *csr, int64_t *numbers, spri_buffer *order,
                           spr_error *error) {
    const bool wide = spri_ordering_is_wide(csr->rows, csr->cols);
    SPRI_TRY(spri_buffer_create(csr->context, csr->rows, spri_index_size(wide), order, error));
    return spri_host_shift(csr->context, spri_indices_of(order->data, wide),
                           spri_indices_of(numbers, true), csr->rows, 0, error);
}
