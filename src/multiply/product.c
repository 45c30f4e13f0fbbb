/* Running a plan. */
#include "formats/array.h"
#include "multiply/plan.h"

spr_status spri_check_order(spr_order order, spr_error *error) {
    if (order != SPR_ORIGINAL_ORDER && order != SPR_PERMUTED_ORDER)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not an order", (int)order);
    return SPR_OK;
}

static spr_status check_operand(const spr_plan *plan, const spr_array *array, const char *name,
                                int64_t rows, spr_error *error) {
    if (!spri_shares_memory(array->context, plan->context))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "%s is on %s, but the plan is on another context, %s; move it with "
                         "spr_array_copy",
                         name, array->context->name, plan->context->name);
    if (array->type != plan->options.type)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH, "%s is %s, but the plan is %s", name,
                         spr_type_name(array->type), spr_type_name(plan->options.type));
    if (array->rows != rows)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "%s has %" PRId64 " rows, but a %" PRId64 " x %" PRId64
                         " product needs %" PRId64,
                         name, array->rows, plan->rows, plan->cols, rows);
    return SPR_OK;
}

static spr_status check_operands(const spr_plan *plan, const spr_array *x, const spr_array *y,
                                 spr_error *error) {
    SPRI_TRY(check_operand(plan, x, "x", plan->cols, error));
    SPRI_TRY(check_operand(plan, y, "y", plan->rows, error));
    if (x->cols != y->cols)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH, "x has %" PRId64 " columns, but y has %" PRId64,
                         x->cols, y->cols);
    if (!y->writable)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "y is borrowed read-only; use spr_array_borrow_writable");
    if (spri_arrays_overlap(x, y))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "x and " SPRI_OPTION("y") " overlap");
    return SPR_OK;
}

static spri_dense panel_of(const spr_array *array, int64_t first, int64_t width) {
    spri_dense panel = spri_dense_of(array);
    if (first > 0)
        panel.data =
            (char *)panel.data + (size_t)(first * panel.col_stride) * spr_type_size(array->type);
    panel.cols = spri_min(width, array->cols - first);
    return panel;
}

/* Kernels load a row of x in the largest pieces, up to 16 bytes, into which it divides. */
static bool is_ready(spri_dense x, size_t value_size) {
    const size_t bytes = ((size_t)x.cols * value_size) | 16;
    const size_t piece = bytes & (~bytes + 1);
    return x.row_stride == x.cols && (x.cols == 1 || x.col_stride == 1) &&
           (uintptr_t)x.data % piece == 0;
}

static spr_status queue_panels(const spr_plan *plan, spr_order order, spri_product product,
                               const spr_array *x, const spr_array *y, spr_error *error) {
    spri_indices x_map = spri_no_map();
    if (plan->ordering && order == SPR_ORIGINAL_ORDER) {
        const bool transposed = plan->options.operation != SPR_NO_TRANSPOSE;
        x_map = spri_map_of(plan->ordering, transposed ? SPR_ROWS : SPR_COLUMNS, SPR_OLD_OF_NEW);
        const spr_side y_side = transposed ? SPR_COLUMNS : SPR_ROWS;
        product.rows = spri_map_of(plan->ordering, y_side, SPR_OLD_OF_NEW);
        product.inverse_rows = spri_map_of(plan->ordering, y_side, SPR_NEW_OF_OLD);
    }
    const size_t size = spr_type_size(x->type);
    const int64_t width = plan->multiplier->columns;
    for (int64_t first = 0; first < x->cols && plan->rows > 0; first += width) {
        const spri_dense panel = panel_of(x, first, width);
        product.x = panel.data;
        product.y = panel_of(y, first, width);
        const bool in_place = is_ready(panel, size) && (!x_map.data || plan->multiplier->maps_x);
        product.cols = in_place ? x_map : spri_no_map();
        if (!in_place) {
            const spri_dense packed = spri_row_major(plan->packed_x.data, panel.rows, panel.cols);
            SPRI_TRY(spri_formats(plan->context)
                         ->gather(product.context, packed, panel, x_map, size, error));
            product.x = packed.data;
        }
        SPRI_TRY(plan->multiplier->run(plan->multiplier, &product, error));
    }
    return SPR_OK;
}

spr_status spr_plan_multiply_on(spr_plan *plan, spr_order order, spr_complex alpha,
                                const spr_array *x, spr_complex beta, void *stream, spr_array *y,
                                spr_error *error) {
    SPRI_REQUIRE(plan, error);
    SPRI_REQUIRE(x, error);
    SPRI_REQUIRE(y, error);
    SPRI_TRY(check_operands(plan, x, y, error));
    SPRI_TRY(spri_check_order(order, error));
    if (!spri_is_complex(x->type) && (alpha.imag != 0 || beta.imag != 0))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH, "a plan of %s takes a real alpha and beta",
                         spr_type_name(x->type));

    spr_context lent = spri_context_on(plan->context, stream);
    SPRI_TRY(spri_plan_begin(plan, lent.stream, error));
    SPRI_TRY(queue_panels(plan, order, (spri_product){alpha, beta, .context = &lent}, x, y, error));
    spri_multiplier *multiplier = plan->multiplier;
    return multiplier->end ? multiplier->end(multiplier, lent.stream, error) : SPR_OK;
}

spr_status spr_plan_multiply_complex(spr_plan *plan, spr_order order, spr_complex alpha,
                                     const spr_array *x, spr_complex beta, spr_array *y,
                                     spr_error *error) {
    return spr_plan_multiply_on(plan, order, alpha, x, beta, NULL, y, error);
}

spr_status spr_plan_multiply(spr_plan *plan, spr_order order, double alpha, const spr_array *x,
                             double beta, spr_array *y, spr_error *error) {
    return spr_plan_multiply_complex(plan, order, (spr_complex){alpha, 0}, x,
                                     (spr_complex){beta, 0}, y, error);
}
