#include "spreorder/assembly.h"

#include "formats/array.h"
#include "formats/import.h"
#include "formats/kernels.h"
#include "formats/layouts/plain.h"
#include "formats/loops/assembly.h"

#include <stdlib.h>

struct spr_assembly {
    spr_matrix *pattern;
    spr_matrix *terms; /* a CSR whose row k lists, in order, the pairs that fall on entry k */
};

/* The terms are the transpose of the matrix that has, in each pair's row, that pair's entry. */
static spr_status list_terms(const spr_matrix *pairs, spr_assembly *self, spr_error *error) {
    spr_context *context = pairs->context;
    const spr_matrix like = {
        context,          SPR_CSR,    spri_narrowest_widths(pairs->nnz, 0, pairs->nnz),
        SPR_PATTERN,      pairs->nnz, self->pattern->nnz,
        .nnz = pairs->nnz};
    spr_matrix *entries;
    SPRI_TRY(spri_matrix_create(&like, &entries, error));
    const spri_locate_pairs_args arguments = {spri_row_indices(pairs), spri_col_indices(pairs),
                                              spri_arrays_of(self->pattern),
                                              spri_col_indices(entries)};
    spr_status status = spri_locate_pairs(context, pairs->nnz, arguments, error);
    if (status == SPR_OK)
        status = spri_formats(context)->shift(context, spri_offsets(entries), spri_no_map(),
                                              like.rows + 1, 0, error);
    if (status == SPR_OK)
        status = spri_formats(context)->transpose(entries, &self->terms, error);
    spr_matrix_free(entries);
    return status;
}

static spr_status sort_pairs(const spr_matrix *pairs, int index_base, spr_assembly *self,
                             spr_error *error) {
    bool is_sorted;
    SPRI_TRY(spri_check_indices(pairs, index_base, &is_sorted, error));
    SPRI_TRY(spri_formats(pairs->context)->assemble(pairs, &self->pattern, error));
    return list_terms(pairs, self, error);
}

spr_status spr_assembly_create(spr_context *context, spr_matrix_view pairs, int index_base,
                               spr_assembly **assembly, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(assembly, error);
    if (pairs.layout != SPR_COO)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "an assembly takes its pairs as COO, not %s",
                         spr_layout_name(pairs.layout));
    pairs.type = SPR_PATTERN;
    spr_matrix *list;
    SPRI_TRY(spri_copy_unchecked(context, pairs, index_base, &list, error));
    spr_assembly *self = spri_new(sizeof *self, error);
    const spr_status status = self ? sort_pairs(list, index_base, self, error) : SPR_ERROR_MEMORY;
    spr_matrix_free(list);
    if (status == SPR_OK)
        *assembly = self;
    else
        spr_assembly_free(self);
    return status;
}

void spr_assembly_free(spr_assembly *assembly) {
    if (!assembly)
        return;
    spr_matrix_free(assembly->terms);
    spr_matrix_free(assembly->pattern);
    free(assembly);
}

const spr_matrix *spr_assembly_pattern(const spr_assembly *assembly) {
    return assembly ? assembly->pattern : NULL;
}

static spr_status sum(const spr_assembly *self, const spr_array *values, spr_matrix **matrix,
                      spr_error *error) {
    spr_matrix like = *self->pattern;
    like.type = values->type;
    SPRI_TRY(spri_matrix_create(&like, matrix, error));
    const spri_sum_terms_args arguments = {spri_arrays_of(self->terms), values->rows, values->type,
                                           values->buffer.data, spri_values(*matrix)};
    spri_totals totals;
    int64_t row, col;
    SPRI_TRY(spri_sum_terms(like.context, like.nnz, arguments, &totals, error));
    if (spri_first(&totals, 0) < 0)
        return SPR_OK;
    SPRI_TRY(spri_locate_entry(&like, spri_first(&totals, 0), &row, &col, error));
    return spri_fail_sum(row, col, error);
}

spr_status spr_assemble(const spr_assembly *assembly, const spr_array *values, spr_matrix **matrix,
                        spr_error *error) {
    SPRI_REQUIRE_OUTPUT(matrix, error);
    SPRI_REQUIRE(assembly, error);
    SPRI_REQUIRE(values, error);
    spr_array *local, *widened = NULL;
    SPRI_TRY(spri_vector_on(assembly->pattern->context, values, "`values`", assembly->terms->cols,
                            &local, error));
    const spr_type type = spri_matrix_type_for(values->type);
    spr_status status =
        values->type != type ? spr_array_cast(local, type, &widened, error) : SPR_OK;
    if (status == SPR_OK)
        status = sum(assembly, widened ? widened : local, matrix, error);
    spr_array_free(widened);
    spr_array_free(local);
    return spri_matrix_finish(status, matrix);
}
