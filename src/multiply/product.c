/* Running a plan. */
#include "core/sized.h"
#include "formats/array.h"
#include "multiply/plan.h"

enum { SCRATCH_ALIGNMENT = 256 };

static int64_t length_of(const spr_plan *plan, spr_side side) {
    return side == SPR_ROWS ? plan->rows : plan->cols;
}

static spr_status check_operand(const spr_plan *plan, spr_operation operation,
                                const spr_array *array, const char *name, spr_side side,
                                spr_type type, spr_error *error) {
    if (!spri_shares_memory(array->context, plan->context))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "%s is on %s, but the plan is on another context, %s; move it with "
                         "spr_array_copy",
                         name, array->context->name, plan->context->name);
    if (array->type != type)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH, "%s is %s, but the product is in %s", name,
                         spr_type_name(array->type), spr_type_name(type));
    if (array->rows != length_of(plan, side))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "%s has %" PRId64 " rows, but a %" PRId64 " x %" PRId64
                         " product needs %" PRId64,
                         name, array->rows, length_of(plan, spri_side_of_y(operation)),
                         length_of(plan, spri_side_of_x(operation)), length_of(plan, side));
    return SPR_OK;
}

static spr_status check_operands(const spr_plan *plan, const spr_product *product, spr_type type,
                                 const spr_array *x, const spr_array *y, spr_error *error) {
    const spr_operation operation = product->operation;
    SPRI_TRY(check_operand(plan, operation, x, "x", spri_side_of_x(operation), type, error));
    SPRI_TRY(check_operand(plan, operation, y, "y", spri_side_of_y(operation), type, error));
    if (x->cols != y->cols)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH, "x has %" PRId64 " columns, but y has %" PRId64,
                         x->cols, y->cols);
    if (!y->writable)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "y is borrowed read-only; use spr_array_borrow_writable");
    if (spri_arrays_overlap(x, y))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "x and " SPRI_OPTION("y") " overlap");
    if (!spri_is_complex(type) && (product->alpha.imag != 0 || product->beta.imag != 0))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH, "a product in %s takes a real alpha and beta",
                         spr_type_name(type));
    return SPR_OK;
}

/* Fills in `*product`, and the use that it makes of the plan. */
static spr_status read_product(const spr_plan *plan, const spr_product *given, spr_type type,
                               int64_t columns, spr_product *product, spri_use *use,
                               spr_error *error) {
    *product = (spr_product)SPR_PRODUCT_INIT;
    SPRI_TRY(spri_take_options(product, given, "spr_product", error));
    SPRI_TRY(spri_check_operation(product->operation, error));
    SPRI_TRY(spri_check_order(product->order, error));
    const bool is_complex = spri_is_complex(plan->options.type);
    if (!spri_is_floating(type) || (is_complex && !spri_is_complex(type)))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH, "a plan of %s cannot multiply operands of %s",
                         spr_type_name(plan->options.type), spr_type_name(type));
    *use = (spri_use){product->operation, type, product->order, spri_max(columns, 1)};
    if (use->operation == SPR_CONJUGATE_TRANSPOSE && !is_complex)
        use->operation = SPR_TRANSPOSE;
    return SPR_OK;
}

static size_t own_scratch_bytes(const spri_encoding *encoding, int64_t columns) {
    const size_t bytes = encoding->multiplier->scratch_bytes * (size_t)columns;
    return (bytes + SCRATCH_ALIGNMENT - 1) / SCRATCH_ALIGNMENT * SCRATCH_ALIGNMENT;
}

static size_t scratch_bytes(const spr_plan *plan, const spri_encoding *encoding, int64_t columns,
                            bool packs_x) {
    columns = spri_min(columns, encoding->multiplier->columns);
    const int64_t values =
        packs_x ? length_of(plan, spri_side_of_x(encoding->use.operation)) * columns : 0;
    return own_scratch_bytes(encoding, columns) +
           (size_t)values * spr_type_size(encoding->use.type);
}

/* A graph goes on using the room that it captured, so that stays when more is needed. */
spr_status spri_reserve_scratch(spr_plan *plan, const spri_encoding *encoding, int64_t columns,
                                bool packs_x, spr_error *error) {
    const size_t bytes = scratch_bytes(plan, encoding, columns, packs_x);
    if (bytes <= plan->scratch_bytes && plan->scratch_data)
        return SPR_OK;
    SPRI_TRY(spri_plan_wait(plan, error));
    spri_scratch larger = plan->is_captured ? plan->scratch : spri_scratch_on(plan->context, NULL);
    larger.error = error;
    char *data = spri_scratch_take(&larger, (int64_t)bytes, 1);
    SPRI_TRY(larger.status);
    if (!plan->is_captured)
        spri_scratch_release(&plan->scratch);
    plan->scratch = larger;
    plan->scratch_data = data;
    plan->scratch_bytes = bytes;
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

/* One product, which goes through x and y in panels of `width` columns. */
typedef struct job {
    const spri_encoding *encoding;
    spr_product product;
    const spr_array *x;
    const spr_array *y;
    int64_t width;
} job;

static spri_indices map_of(const job *self, spr_side side, spr_direction direction) {
    return self->encoding->ordering && self->product.order == SPR_ORIGINAL_ORDER
               ? spri_map_of(self->encoding->ordering, side, direction)
               : spri_no_map();
}

static bool maps_x(const job *self, spri_dense panel) {
    const int64_t from = self->encoding->multiplier->maps_x_from;
    return from > 0 && panel.cols >= from;
}

static bool needs_packing(const job *self, spri_dense panel) {
    const spr_side side = spri_side_of_x(self->encoding->use.operation);
    return !is_ready(panel, spr_type_size(self->x->type)) ||
           (map_of(self, side, SPR_OLD_OF_NEW).data && !maps_x(self, panel));
}

static spr_status queue_panels(const spr_plan *plan, const job *self, spr_context *context,
                               spr_error *error) {
    const spr_operation operation = self->encoding->use.operation;
    const spri_indices x_map = map_of(self, spri_side_of_x(operation), SPR_OLD_OF_NEW);
    spri_multiplier *multiplier = self->encoding->multiplier;
    spri_product product = {self->product.alpha,
                            self->product.beta,
                            .rows = map_of(self, spri_side_of_y(operation), SPR_OLD_OF_NEW),
                            .inverse_rows = map_of(self, spri_side_of_y(operation), SPR_NEW_OF_OLD),
                            .context = context,
                            .scratch = plan->scratch_data};
    for (int64_t first = 0; first < self->x->cols && self->y->rows > 0; first += self->width) {
        const spri_dense panel = panel_of(self->x, first, self->width);
        product.x = panel.data;
        product.y = panel_of(self->y, first, self->width);
        product.cols = maps_x(self, panel) ? x_map : spri_no_map();
        if (needs_packing(self, panel)) {
            const spri_dense packed =
                spri_row_major(plan->scratch_data + own_scratch_bytes(self->encoding, panel.cols),
                               panel.rows, panel.cols);
            SPRI_TRY(spri_formats(context)->gather(context, packed, panel,
                                                   product.cols.data ? spri_no_map() : x_map,
                                                   spr_type_size(self->x->type), error));
            product.x = packed.data;
        }
        SPRI_TRY(multiplier->run(multiplier, &product, error));
    }
    return SPR_OK;
}

/* Sets the job's encoding and width. It is ready if that needs nothing new. */
static bool settle(const spr_plan *plan, const spri_encoding *encoding, int64_t most_columns,
                   job *self, bool *packs_x) {
    if (!encoding || !encoding->multiplier)
        return false;
    self->encoding = encoding;
    self->width =
        spri_min(spri_min(most_columns, encoding->multiplier->columns), spri_max(self->x->cols, 1));
    *packs_x =
        self->x->cols > self->width || needs_packing(self, panel_of(self->x, 0, self->width));
    return scratch_bytes(plan, encoding, self->width, *packs_x) <= plan->scratch_bytes;
}

/* The panels are no wider than `use` says, so that it decides the encoding and the room needed. */
static spr_status run(spr_plan *plan, job self, spri_use use, spr_error *error) {
    const spri_multiply_kernels *kernels = spri_multipliers(plan->context);
    spr_context lent = spri_context_on(plan->context, self.product.stream);
    bool is_capturing = false, packs_x = false;
    if (kernels->begin)
        SPRI_TRY(kernels->begin(plan->context, &plan->queue, lent.stream, &is_capturing, error));
    spri_encoding *encoding = spri_find_encoding(plan, use);
    if (!settle(plan, encoding, use.columns, &self, &packs_x)) {
        if (is_capturing)
            return SPRI_FAIL(
                error, SPR_ERROR_ARGUMENT,
                "a CUDA graph cannot capture the first product of its kind; run it once before");
        SPRI_TRY(spri_require_encoding(plan, use, &encoding, error));
        settle(plan, encoding, use.columns, &self, &packs_x);
        SPRI_TRY(spri_reserve_scratch(plan, encoding, self.width, packs_x, error));
        if (kernels->begin)
            SPRI_TRY(
                kernels->begin(plan->context, &plan->queue, lent.stream, &is_capturing, error));
    }
    plan->is_captured |= is_capturing;
    encoding->last_used = ++plan->uses;
    if (encoding->is_stale)
        SPRI_TRY(spri_refresh(plan, encoding, &lent, error));
    encoding->is_stale &= is_capturing; /* as the graph has not run yet */
    SPRI_TRY(queue_panels(plan, &self, &lent, error));
    return kernels->end ? kernels->end(plan->context, plan->queue, lent.stream, error) : SPR_OK;
}

spr_status spr_plan_apply(spr_plan *plan, const spr_product *product, const spr_array *x,
                          spr_array *y, spr_error *error) {
    SPRI_REQUIRE(plan, error);
    SPRI_REQUIRE(x, error);
    SPRI_REQUIRE(y, error);
    job self = {.x = x, .y = y};
    spri_use use;
    SPRI_TRY(read_product(plan, product, x->type, x->cols, &self.product, &use, error));
    SPRI_TRY(check_operands(plan, &self.product, x->type, x, y, error));
    return run(plan, self, use, error);
}

spr_status spr_plan_prepare(spr_plan *plan, const spr_product *product, spr_type type,
                            int64_t columns, spr_error *error) {
    SPRI_REQUIRE(plan, error);
    spr_product whole;
    spri_use use;
    spri_encoding *encoding;
    SPRI_TRY(read_product(plan, product, type, columns, &whole, &use, error));
    SPRI_TRY(spri_require_encoding(plan, use, &encoding, error));
    return spri_reserve_scratch(plan, encoding, use.columns, true, error);
}

spr_status spr_plan_multiply_on(spr_plan *plan, spr_order order, spr_complex alpha,
                                const spr_array *x, spr_complex beta, void *stream, spr_array *y,
                                spr_error *error) {
    SPRI_REQUIRE(plan, error);
    SPRI_REQUIRE(x, error);
    SPRI_REQUIRE(y, error);
    const spri_use use = plan->first.use;
    const job self = {
        .product = {sizeof(spr_product), use.operation, order, alpha, beta, stream}, x, .y = y};
    SPRI_TRY(spri_check_order(order, error));
    SPRI_TRY(check_operands(plan, &self.product, use.type, x, y, error));
    return run(plan, self, use, error);
}

spr_status spr_plan_multiply(spr_plan *plan, spr_order order, double alpha, const spr_array *x,
                             double beta, spr_array *y, spr_error *error) {
    return spr_plan_multiply_on(plan, order, (spr_complex){alpha, 0}, x, (spr_complex){beta, 0},
                                NULL, y, error);
}
