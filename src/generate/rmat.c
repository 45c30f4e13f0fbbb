/* R-MAT: each edge descends into quadrants with probabilities 0.57, 0.19, 0.19 and 0.05. */
#include "core/threads.h"
#include "generate/families.h"

enum { DRAWS_PER_EDGE = 64 };

spr_status spri_generate_rmat(const spri_recipe *recipe, spr_matrix **pattern, spr_error *error) {
    const int64_t n = INT64_C(1) << recipe->extent;
    const int64_t edges = (int64_t)(recipe->degree * (double)n);
    const spr_matrix like = {.context = recipe->context,
                             .layout = SPR_COO,
                             .widths = spri_narrowest_widths(n, n, 2 * edges),
                             .type = SPR_PATTERN,
                             .rows = n,
                             .cols = n,
                             .nnz = 2 * edges};
    spr_matrix *coo;
    SPRI_TRY(spri_matrix_create(&like, &coo, error));
    SPRI_PARALLEL_FOR(spri_threads_for(recipe->context, edges))
    for (int64_t edge = 0; edge < edges; edge++) {
        int64_t row = 0;
        int64_t col = 0;
        for (int level = 0; level < recipe->extent; level++) {
            const double draw = spri_draw_unit(recipe->seed, SPRI_STREAM_STRUCTURE,
                                               (uint64_t)(edge * DRAWS_PER_EDGE + level));
            const int quadrant = (draw >= 0.57) + (draw >= 0.76) + (draw >= 0.95);
            row = 2 * row + quadrant / 2;
            col = 2 * col + quadrant % 2;
        }
        spri_set(spri_row_indices(coo), 2 * edge, row);
        spri_set(spri_col_indices(coo), 2 * edge, col);
        spri_set(spri_row_indices(coo), 2 * edge + 1, col);
        spri_set(spri_col_indices(coo), 2 * edge + 1, row);
    }
    const spr_status status = spri_host_assemble(coo, pattern, error);
    spr_matrix_free(coo);
    return status;
}
