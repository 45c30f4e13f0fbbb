/* The public conversions. Arrays enter and leave the graph as dense matrices. */
#include "spreorder/convert.h"

#include "formats/array.h"
#include "formats/layout.h"
#include "formats/layouts/bsr.h"
#include "formats/layouts/plain.h"
#include "formats/match.h"

spr_status spr_matrix_convert(const spr_matrix *matrix, spr_layout layout, spr_context *context,
                              const spr_policy *policy, spr_matrix **result, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(result, error);
    SPRI_REQUIRE(matrix, error);
    spri_call call;
    SPRI_TRY(spri_call_begin(policy, error, &call));
    return spri_convert(&call, matrix, layout, context, result);
}

spr_status spr_matrix_convert_to(const spr_matrix *matrix, spr_target target, spr_context *context,
                                 const spr_policy *policy, spr_matrix **result, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(result, error);
    SPRI_REQUIRE(matrix, error);
    spri_call call;
    SPRI_TRY(spri_call_begin(policy, error, &call));
    return spri_convert_to(&call, matrix, target, context, result);
}

spr_status spr_matrix_detect_block_size(const spr_matrix *matrix, const spr_policy *policy,
                                        int64_t *block_size, spr_error *error) {
    SPRI_REQUIRE(matrix, error);
    SPRI_REQUIRE(block_size, error);
    const unsigned compressed = SPRI_TAKES_CSR | SPRI_TAKES_CSC;
    spri_call call;
    spr_matrix *a;
    SPRI_TRY(spri_call_begin(policy, error, &call));
    SPRI_TRY(spri_match_pattern(
        &call, matrix, (spri_implementations){"finding blocks", compressed, compressed}, &a));
    const spr_matrix csr = spri_as_csr(a);
    const spr_status status = spri_detect_block_size(&csr, block_size, error);
    spr_matrix_free(a);
    return status;
}

spr_status spr_matrix_explain(const spr_matrix *matrix, spr_layout layout, spr_context *context,
                              const spr_policy *policy, spr_route *route, spr_error *error) {
    SPRI_REQUIRE(matrix, error);
    SPRI_REQUIRE(route, error);
    spri_call call;
    SPRI_TRY(spri_call_begin(policy, error, &call));
    return spri_explain(&call, matrix, layout, context, route);
}

spr_status spr_matrix_from_array(const spr_array *array, spr_layout layout, spr_context *context,
                                 const spr_policy *policy, spr_matrix **result, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(result, error);
    SPRI_REQUIRE(array, error);
    /* Always a copy: the array may be written later, and the matrix must not change. */
    spr_array *by_row = NULL;
    spr_array *widened = NULL;
    spr_status status = spri_array_gather(array, spri_no_map(), SPR_ROW_MAJOR, &by_row, error);
    if (status == SPR_OK && array->type != spri_matrix_type_for(array->type))
        status = spr_array_cast(by_row, spri_matrix_type_for(array->type), &widened, error);
    if (status == SPR_OK) {
        const spr_array *from = widened ? widened : by_row;
        const spr_matrix dense = {.context = from->context,
                                  .layout = SPR_DENSE,
                                  .widths = spri_narrowest_widths(from->rows, from->cols, 0),
                                  .type = from->type,
                                  .rows = from->rows,
                                  .cols = from->cols,
                                  .nnz = from->rows * from->cols,
                                  .parts[SPR_VALUES] = from->buffer};
        status = spr_matrix_convert(&dense, layout, context, policy, result, error);
    }
    spr_array_free(widened);
    spr_array_free(by_row);
    return status;
}

spr_status spr_matrix_to_array(const spr_matrix *matrix, spr_storage storage, spr_context *context,
                               const spr_policy *policy, spr_array **result, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(result, error);
    spr_matrix *dense;
    SPRI_TRY(spr_matrix_convert(matrix, SPR_DENSE, context, policy, &dense, error));
    const spr_array by_row = {.context = dense->context,
                              .type = dense->type,
                              .storage = SPR_ROW_MAJOR,
                              .rows = dense->rows,
                              .cols = dense->cols,
                              .leading_dimension = dense->cols,
                              .buffer = dense->parts[SPR_VALUES]};
    const spr_status status = spri_array_gather(&by_row, spri_no_map(), storage, result, error);
    spr_matrix_free(dense);
    return status;
}

static spr_status transpose_through_csr(const spr_matrix *a, spr_matrix **result,
                                        spr_error *error) {
    spr_target target = spri_target_of(a);
    if (a->layout == SPR_BSR) {
        target.settings[SPR_BLOCK_ROWS] = a->parameters[SPR_BLOCK_COLS];
        target.settings[SPR_BLOCK_COLS] = a->parameters[SPR_BLOCK_ROWS];
    }
    spr_matrix *plain;
    SPRI_TRY(spri_match_csr(a, NULL, "transposing", &plain, error));
    spri_flip(plain);
    const spr_status status = spr_matrix_convert_to(plain, target, a->context, NULL, result, error);
    spr_matrix_free(plain);
    return status;
}

spr_status spr_matrix_transpose(const spr_matrix *matrix, spr_matrix **result, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(result, error);
    SPRI_REQUIRE(matrix, error);
    if (matrix->layout == SPR_DENSE)
        return spri_transpose_dense(matrix, result, error);
    if (!spri_is_plain_layout(matrix->layout))
        return transpose_through_csr(matrix, result, error);
    const spr_matrix flipped = spri_flipped(matrix);
    if (matrix->layout == SPR_COO)
        return spri_sort_entries(&flipped, result, error);
    return spri_matrix_create(&flipped, result, error);
}
