#include "core/threads.h"
#include "formats/layouts/plain.h"
#include "generate/families.h"

spr_status spri_generate_rows(spr_context *context, int64_t rows, spri_row_fn list,
                              const void *family, spr_matrix **pattern, spr_error *error) {
    const int threads = spri_threads_for(context, rows);
    const spr_matrix like = {
        .context = context, .widths = SPR_32_32, .type = SPR_PATTERN, .rows = rows, .cols = rows};
    spri_scratch scratch = spri_scratch_on(context, error);
    int64_t *lengths = spri_scratch_take(&scratch, rows + 1, sizeof *lengths);
    SPRI_TRY(scratch.status);
    SPRI_PARALLEL_FOR(threads)
    for (int64_t row = 0; row < rows; row++)
        lengths[row] = list(family, row, spri_no_map());
    scratch.status = spri_create_csr(&like, lengths, pattern, error);
    SPRI_TRY(spri_scratch_release(&scratch));
    spr_matrix *listed = *pattern;
    SPRI_PARALLEL_FOR(threads)
    for (int64_t row = 0; row < rows; row++)
        list(family, row,
             spri_indices_from(spri_col_indices(listed), spri_get(spri_offsets(listed), row)));

    spri_inspection found;
    spr_status status = spri_host_inspect(listed, &found, error);
    if (status == SPR_OK && found.sorted)
        return SPR_OK;
    *pattern = NULL;
    if (status == SPR_OK)
        status = spri_sort_entries(listed, pattern, error);
    spr_matrix_free(listed);
    return status;
}
