/* Completing a matrix from one stored triangle. */
#include "formats/graph.h"
#include "formats/import.h"
#include "formats/kernels.h"
#include "formats/layouts/plain.h"
#include "formats/loops/entries.h"
#include "spreorder/convert.h"

static spr_status fail_entry(const spr_matrix *whole, int64_t k, spr_symmetry symmetry,
                             int index_base, spr_error *error) {
    int64_t row, col;
    SPRI_TRY(spri_locate_entry(whole, k, &row, &col, error));
    const bool skew = symmetry == SPR_SKEW_SYMMETRIC;
    return SPRI_FAIL(error, SPR_ERROR_DATA, "entry (%" PRId64 ", %" PRId64 ")%s", row + index_base,
                     col + index_base,
                     row == col ? (skew ? " is not zero, as a skew-symmetric diagonal must be"
                                        : " is not real, as a Hermitian diagonal must be")
                     : skew && whole->type == SPR_I64
                         ? " is stored in both triangles, or its mirror has no negative in i64"
                         : " is stored in both triangles; " SPRI_SET(
                               "symmetry", "general") " takes a whole matrix");
}

static spr_status mirror_csr(const spr_matrix *csr, spr_symmetry symmetry, int index_base,
                             spr_matrix **whole, spr_error *error) {
    spr_matrix *graph, *pattern = NULL;
    SPRI_TRY(spri_graph_of(csr, &graph, error));
    const spr_widths widths = (spr_widths)spri_max(csr->widths, graph->widths);
    spr_status status = spri_matrix_cast(graph, SPR_PATTERN, widths, false, &pattern, error);
    spr_matrix_free(graph);
    SPRI_TRY(status);
    spr_matrix like = *pattern;
    like.type = csr->type;
    status = spri_matrix_create(&like, whole, error);
    spr_matrix_free(pattern);
    SPRI_TRY(status);
    spri_totals totals;
    SPRI_TRY(spri_mirror_entries(
        *whole, (spri_mirror_entries_args){spri_arrays_of(csr), symmetry, spri_arrays_of(*whole)},
        &totals, error));
    return spri_first(&totals, 0) >= 0
               ? fail_entry(*whole, spri_first(&totals, 0), symmetry, index_base, error)
               : SPR_OK;
}

spr_status spri_mirror(const spr_matrix *triangle, spr_symmetry symmetry, int index_base,
                       spr_matrix **whole, spr_error *error) {
    SPRI_TRY(spri_check_square(triangle, SPRI_OPTION("symmetry"), error));
    if (symmetry == SPR_SKEW_SYMMETRIC && triangle->type == SPR_PATTERN)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "a pattern cannot be skew-symmetric");
    spr_matrix *csr, *mirrored = NULL;
    SPRI_TRY(spr_matrix_convert(triangle, SPR_CSR, triangle->context, NULL, &csr, error));
    spr_status status = mirror_csr(csr, symmetry, index_base, &mirrored, error);
    spr_matrix_free(csr);
    if (status == SPR_OK)
        status =
            spr_matrix_convert(mirrored, triangle->layout, triangle->context, NULL, whole, error);
    spr_matrix_free(mirrored);
    return status;
}
