/* Counting entries in a grid laid over the matrix. */
#include "core/threads.h"
#include "formats/array.h"
#include "formats/host/host.h"
#include "formats/match.h"
#include "formats/ordering.h"
#include "spreorder/analyze.h"

/* One side of a matrix, cut into `cells` ranges. */
typedef struct axis {
    int64_t length;
    int64_t cells;
    spri_indices new_of_old;
    int64_t stride; /* between cells, in the array of counts */
} axis;

static spr_status check_axis(axis side, spr_error *error) {
    if (side.cells < 1 || side.cells > INT64_MAX / spri_max(side.length, 1) - 1)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "cannot cut %" PRId64 " rows or columns into %" PRId64 " ranges",
                         side.length, side.cells);
    return SPR_OK;
}

static int64_t cell_of(axis side, int64_t index) {
    return (side.new_of_old.data ? spri_get(side.new_of_old, index) : index) * side.cells /
           side.length;
}

static int64_t first_in(axis side, int64_t cell) {
    return spri_ceil_div(cell * side.length, side.cells);
}

static spr_status match_compressed(const spr_matrix *matrix, const char *operation,
                                   const spr_policy *policy, spr_matrix **matched,
                                   spr_error *error) {
    spri_call call;
    SPRI_TRY(spri_call_begin(policy, error, &call));
    return spri_match_pattern(&call, matrix,
                              (spri_implementations){operation, SPRI_TAKES_CSR | SPRI_TAKES_CSC, 0},
                              matched);
}

spr_status spr_matrix_count_off_blocks(const spr_matrix *matrix, int64_t blocks,
                                       const spr_policy *policy, int64_t *entries,
                                       spr_error *error) {
    SPRI_REQUIRE(matrix, error);
    SPRI_REQUIRE(entries, error);
    SPRI_TRY(
        check_axis((axis){.length = spri_max(matrix->rows, matrix->cols), .cells = blocks}, error));
    spr_matrix *matched;
    SPRI_TRY(match_compressed(matrix, "counting in blocks", policy, &matched, error));
    const spr_matrix a = spri_as_csr(matched);
    const axis down = {.length = a.rows, .cells = blocks};
    const axis across = {.length = a.cols, .cells = blocks};
    int64_t inside = 0;
    SPRI_PARALLEL_FOR(spri_threads_for(a.context, a.rows), reduction(+ : inside))
    for (int64_t row = 0; row < a.rows; row++) {
        const int64_t block = cell_of(down, row);
        const int64_t end = spri_get(spri_offsets(&a), row + 1);
        const int64_t first = spri_lower_bound(
            spri_col_indices(&a), spri_get(spri_offsets(&a), row), end, first_in(across, block));
        inside +=
            spri_lower_bound(spri_col_indices(&a), first, end, first_in(across, block + 1)) - first;
    }
    *entries = a.nnz - inside;
    spr_matrix_free(matched);
    return SPR_OK;
}

static void count_rows(const spr_matrix *a, spri_range rows, axis down, axis across,
                       int64_t *counts, bool shared) {
    for (int64_t row = rows.begin; row < rows.end; row++) {
        int64_t *line = counts + cell_of(down, row) * down.stride;
        for (int64_t k = spri_get(spri_offsets(a), row); k < spri_get(spri_offsets(a), row + 1);
             k++) {
            int64_t *count =
                line + cell_of(across, spri_get(spri_col_indices(a), k)) * across.stride;
            if (shared)
                __atomic_add_fetch(count, 1, __ATOMIC_RELAXED);
            else
                ++*count;
        }
    }
}

/* Threads would fight over the cells of a small grid, so each then counts in a copy. */
static void count_cells(const spr_matrix *a, axis down, axis across, int64_t *counts) {
    enum { SMALL_GRID = 64 * 64 };
    const int64_t cells = down.cells * across.cells;
    const int parts = spri_threads_for(a->context, a->nnz);
    SPRI_PARALLEL_FOR(parts)
    for (int part = 0; part < parts; part++) {
        int64_t own[SMALL_GRID] = {0};
        const bool shared = cells > SMALL_GRID;
        count_rows(a, spri_balanced_rows(spri_offsets(a), a->rows, part, parts), down, across,
                   shared ? counts : own, shared);
        for (int64_t cell = 0; !shared && cell < cells; cell++)
            __atomic_add_fetch(&counts[cell], own[cell], __ATOMIC_RELAXED);
    }
}

spr_status spr_matrix_heatmap(const spr_matrix *matrix, const spr_ordering *ordering, int64_t rows,
                              int64_t cols, const spr_policy *policy, spr_array **counts,
                              spr_error *error) {
    SPRI_REQUIRE_OUTPUT(counts, error);
    SPRI_REQUIRE(matrix, error);
    axis down = {matrix->rows, rows, spri_no_map(), cols};
    axis across = {matrix->cols, cols, spri_no_map(), 1};
    SPRI_TRY(check_axis(down, error));
    SPRI_TRY(check_axis(across, error));
    if (ordering)
        SPRI_TRY(spri_check_ordering_fits(matrix, ordering, SPR_BOTH_SIDES, error));
    spr_matrix *matched;
    spr_ordering *local = NULL;
    SPRI_TRY(match_compressed(matrix, "a heatmap", policy, &matched, error));
    spr_status status =
        ordering ? spr_ordering_copy(ordering, matched->context, &local, error) : SPR_OK;
    if (status == SPR_OK)
        status = spr_array_create(matched->context,
                                  (spr_array_view){SPR_I64, SPR_ROW_MAJOR, rows, cols, 0, NULL},
                                  counts, error);
    if (status == SPR_OK && local) {
        down.new_of_old = spri_map_of(local, SPR_ROWS, SPR_NEW_OF_OLD);
        across.new_of_old = spri_map_of(local, SPR_COLUMNS, SPR_NEW_OF_OLD);
    }
    if (status == SPR_OK) {
        const spr_matrix a = spri_as_csr(matched);
        const bool flipped = matched->layout == SPR_CSC;
        count_cells(&a, flipped ? across : down, flipped ? down : across, (*counts)->buffer.data);
    }
    spr_ordering_free(local);
    spr_matrix_free(matched);
    return status;
}
