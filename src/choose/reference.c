#include "choose/reference.h"

static double x_at(int64_t index) {
    return (double)(1 + index % 7);
}

static spr_status create_x(spr_context *context, int64_t length, const spr_plan_options *options,
                           spr_array **x, spr_error *error) {
    const spr_array_view shape = {options->type, SPR_ROW_MAJOR, length, options->columns, 0, NULL};
    spr_array *on_host;
    SPRI_TRY(spri_array_create(spri_host_of(context), shape, &on_host, error));
    for (int64_t at = 0; at < length * options->columns; at++)
        spri_store_value(options->type, on_host->buffer.data, at,
                         (spr_complex){x_at(at / options->columns), 0});
    const spr_status status = spr_array_copy(on_host, context, x, error);
    spr_array_free(on_host);
    return status;
}

static long double multiply(const spr_matrix *a, spr_operation operation, spr_complex *y,
                            double *bounds, int64_t length) {
    const bool transposed = operation != SPR_NO_TRANSPOSE;
    memset(bounds, 0, (size_t)length * sizeof *bounds);
    for (int64_t row = 0; row < a->rows; row++) {
        for (int64_t k = spri_get(spri_offsets(a), row); k < spri_get(spri_offsets(a), row + 1);
             k++) {
            const int64_t col = spri_get(spri_col_indices(a), k);
            const spr_complex value = spri_load_value(a->type, spri_values(a), k);
            const double x = x_at(transposed ? row : col);
            const int64_t to = transposed ? col : row;
            y[to].real += value.real * x;
            y[to].imag += (operation == SPR_CONJUGATE_TRANSPOSE ? -value.imag : value.imag) * x;
            bounds[to] += (fabs(value.real) + fabs(value.imag)) * x;
        }
    }
    long double squares = 0;
    for (int64_t i = 0; i < length; i++)
        squares += isfinite(bounds[i]) ? (long double)bounds[i] * bounds[i] : 0;
    return sqrtl(squares);
}

spr_status spri_reference_create(const spr_matrix *csr, const spr_plan_options *options,
                                 spri_reference *reference, spr_error *error) {
    const bool transposed = options->operation != SPR_NO_TRANSPOSE;
    const int64_t length = transposed ? csr->cols : csr->rows;
    spr_context *host = spri_host_of(csr->context);
    SPRI_TRY(
        create_x(csr->context, transposed ? csr->rows : csr->cols, options, &reference->x, error));
    SPRI_TRY(spr_array_create(host, spr_vector_view(SPR_COMPLEX_F64, length, NULL),
                              &reference->expected, error));
    spr_matrix *a;
    SPRI_TRY(spri_matrix_move(csr, host, &a, error));
    spri_scratch scratch = spri_scratch_on(host, error);
    double *bounds = spri_scratch_take(&scratch, length, sizeof *bounds);
    if (scratch.status == SPR_OK)
        reference->scale =
            multiply(a, options->operation, reference->expected->buffer.data, bounds, length);
    spr_matrix_free(a);
    return spri_scratch_release(&scratch);
}

void spri_reference_release(spri_reference *reference) {
    spr_array_free(reference->expected);
    spr_array_free(reference->x);
}

spr_status spri_reference_check(const spri_reference *reference, const spr_array *y,
                                double *relative_error, spr_error *error) {
    const spr_complex *expected = reference->expected->buffer.data;
    spr_array *found;
    SPRI_TRY(spr_array_copy(y, reference->expected->context, &found, error));
    long double squares = 0;
    for (int64_t at = 0; at < y->rows * y->cols; at++) {
        const spr_complex value = spri_load_value(y->type, found->buffer.data, at);
        const spr_complex wanted = expected[at / y->cols];
        const long double distance = hypot(value.real - wanted.real, value.imag - wanted.imag);
        squares += isfinite(wanted.real) && isfinite(wanted.imag) ? distance * distance : 0;
    }
    spr_array_free(found);
    *relative_error = (double)(sqrtl(squares / (long double)y->cols) /
                               (reference->scale > 0 ? reference->scale : 1));
    if (*relative_error <= (spri_is_single(y->type) ? 1e-3 : 1e-10))
        return SPR_OK;
    return SPRI_FAIL(error, SPR_ERROR_RANGE, "the product in %s has a relative error of %.2g",
                     spr_type_name(y->type), *relative_error);
}
