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
    if (!spri_is_floating(spri_sum_type(type)) || (is_complex && !spri_is_complex(type)))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH, "a plan of %s cannot multiply operands of %s",
                         spr_type_name(plan->options.type), spr_type_name(type));
    /* Half precision takes the encoding for a wide x of f32. */
    *use = (spri_use){product->operation, spri_sum_type(type), product->order,
                      spri_max(columns, spri_is_half(type) ? SPRI_STRAND_ROW_BYTES : 1)};
    if (use->operation == SPR_CONJUGATE_TRANSPOSE && !is_complex)
        use->operation = SPR_TRANSPOSE;
    return SPR_OK;
}

/* Where a product's partial sums, its copy of x and its copy of y end in the workspace. */
typedef struct room {
    size_t sums;
    size_t x;
    size_t y;
} room;

static size_t bytes_of_rows(int64_t rows, int64_t columns, spr_type type) {
    const int64_t bytes = rows * columns * (int64_t)spr_type_size(type);
    return (size_t)spri_ceil_div(bytes, SCRATCH_ALIGNMENT) * SCRATCH_ALIGNMENT;
}

static room room_for(const spr_plan *plan, const spri_encoding *encoding, spr_type type,
                     int64_t width, bool copies_x, bool copies_y) {
    const spri_use use = encoding->use;
    const int64_t columns = spri_padded_columns(encoding->multiplier, width, type);
    room found = {
        .sums = bytes_of_rows((int64_t)encoding->multiplier->partial_rows, columns, use.type)};
    found.x =
        found.sums + bytes_of_rows(copies_x ? length_of(plan, spri_side_of_x(use.operation)) : 0,
                                   columns, use.type);
    found.y = found.x + bytes_of_rows(copies_y ? length_of(plan, spri_side_of_y(use.operation)) : 0,
                                      columns, use.type);
    return found;
}

spr_status spri_reserve_scratch(spr_plan *plan, const spri_encoding *encoding, spr_type type,
                                int64_t columns, spr_error *error) {
    const spri_multiplier *multiplier = encoding->multiplier;
    const room needed = room_for(plan, encoding, type, spri_min(columns, multiplier->columns), true,
                                 multiplier->works_on_rows);
    return spri_reserve_workspace(&plan->workspace, needed.y, error);
}

static spri_dense panel_of(const spr_array *array, int64_t first, int64_t width) {
    spri_dense panel = spri_dense_of(array);
    if (first > 0)
        panel.data =
            (char *)panel.data + (size_t)(first * panel.col_stride) * spr_type_size(array->type);
    panel.cols = spri_min(width, array->cols - first);
    return panel;
}

/* Kernels move a row in the largest pieces, up to 16 bytes or `alignment`, into which it
 * divides. */
static bool is_ready(const spri_multiplier *multiplier, spri_dense panel, spr_type type,
                     size_t alignment) {
    if (panel.cols <= multiplier->strided_columns && panel.row_stride == 1)
        return (uintptr_t)panel.data % spr_type_size(type) == 0;
    const size_t bytes = ((size_t)panel.cols * spr_type_size(type)) | (alignment ? alignment : 16);
    const size_t piece = bytes & (~bytes + 1),
                 stride = (size_t)panel.row_stride * spr_type_size(type);
    return (multiplier->works_on_rows ? stride <= UINT32_MAX : panel.row_stride == panel.cols) &&
           (panel.cols == 1 || panel.col_stride == 1) &&
           ((uintptr_t)panel.data | stride) % piece == 0;
}

/* One product, which goes through x and y in panels of `width` columns. */
typedef struct job {
    const spri_encoding *encoding;
    spr_product product;
    const spr_array *x;
    const spr_array *y;
    int64_t width;
    room room;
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

static int64_t padded_columns(const job *self, spri_dense panel) {
    return spri_padded_columns(self->encoding->multiplier, panel.cols, self->x->type);
}

static bool copies_x(const job *self, spri_dense panel) {
    const spr_side side = spri_side_of_x(self->encoding->use.operation);
    const spri_multiplier *multiplier = self->encoding->multiplier;
    return !is_ready(multiplier, panel, self->x->type, multiplier->x_alignment) ||
           padded_columns(self, panel) > panel.cols ||
           (map_of(self, side, SPR_OLD_OF_NEW).data && !maps_x(self, panel));
}

static bool copies_y(const job *self, spri_dense panel) {
    const spri_multiplier *multiplier = self->encoding->multiplier;
    return multiplier->works_on_rows && !is_ready(multiplier, panel, self->y->type, 0);
}

/* `product` lacks its operands, which start at column `first`. */
static spr_status queue_panel(const job *self, spri_product product, int64_t first,
                              spr_error *error) {
    spr_context *context = product.context;
    const spri_format_kernels *kernels = spri_formats(context);
    const size_t size = spr_type_size(product.type);
    const spri_indices x_map =
        map_of(self, spri_side_of_x(self->encoding->use.operation), SPR_OLD_OF_NEW);
    const spri_dense x = panel_of(self->x, first, self->width),
                     y = panel_of(self->y, first, self->width);
    const spri_dense ready = copies_x(self, x)
                                 ? (spri_dense){(char *)product.scratch + self->room.sums, x.rows,
                                                x.cols, padded_columns(self, x), 1}
                                 : x;
    product.x = ready.data;
    product.x_stride = ready.row_stride;
    product.x_col_stride = ready.col_stride;
    product.x_is_padded = padded_columns(self, x) > x.cols;
    product.cols = maps_x(self, x) ? x_map : spri_no_map();
    product.y = copies_y(self, y)
                    ? spri_row_major((char *)product.scratch + self->room.x, y.rows, y.cols)
                    : y;
    if (ready.data != x.data)
        SPRI_TRY(kernels->gather(context, ready, x, product.cols.data ? spri_no_map() : x_map, size,
                                 error));
    if (product.y.data != y.data && (product.beta.real != 0 || product.beta.imag != 0))
        SPRI_TRY(kernels->gather(context, product.y, y, spri_no_map(), size, error));
    SPRI_TRY(self->encoding->multiplier->run(self->encoding->multiplier, &product, error));
    return product.y.data == y.data
               ? SPR_OK
               : kernels->gather(context, y, product.y, spri_no_map(), size, error);
}

static spr_status queue_panels(const spr_plan *plan, const job *self, spr_context *context,
                               spr_error *error) {
    const spr_side side = spri_side_of_y(self->encoding->use.operation);
    const spri_product product = {self->product.alpha,
                                  self->product.beta,
                                  .rows = map_of(self, side, SPR_OLD_OF_NEW),
                                  .inverse_rows = map_of(self, side, SPR_NEW_OF_OLD),
                                  .context = context,
                                  .scratch = plan->workspace.data,
                                  .type = self->x->type};
    for (int64_t first = 0; first < self->x->cols && self->y->rows > 0; first += self->width)
        SPRI_TRY(queue_panel(self, product, first, error));
    return SPR_OK;
}

/* Sets the job's encoding, width and room. It is ready if that needs nothing new. */
static bool settle(const spr_plan *plan, const spri_encoding *encoding, int64_t most_columns,
                   job *self) {
    if (!encoding || !encoding->multiplier)
        return false;
    self->encoding = encoding;
    self->width =
        spri_min(spri_min(most_columns, encoding->multiplier->columns), spri_max(self->x->cols, 1));
    bool of_x = false, of_y = false;
    for (int64_t first = 0; first < self->x->cols; first += self->width) {
        of_x |= copies_x(self, panel_of(self->x, first, self->width));
        of_y |= copies_y(self, panel_of(self->y, first, self->width));
    }
    self->room = room_for(plan, encoding, self->x->type, self->width, of_x, of_y);
    return self->room.y <= plan->workspace.bytes;
}

static spr_status check_type(const spri_encoding *encoding, spr_type type, spr_error *error) {
    if (spri_is_half(type) && !encoding->format->takes_edges)
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED, "this plan's %s kernel takes no %s",
                         encoding->format->name, spr_type_name(type));
    return SPR_OK;
}

/* The panels are no wider than `use` says, so that it decides the encoding and the room needed. */
static spr_status run(spr_plan *plan, job self, spri_use use, spr_error *error) {
    spri_workspace *workspace = &plan->workspace;
    spr_context lent = spri_context_on(plan->context, self.product.stream);
    bool is_capturing;
    SPRI_TRY(spri_begin_work(workspace, lent.stream, &is_capturing, error));
    spri_encoding *encoding = spri_find_encoding(plan, use);
    if (!settle(plan, encoding, use.columns, &self)) {
        if (is_capturing)
            return spri_refuse_capture(error);
        SPRI_TRY(spri_require_encoding(plan, use, &encoding, error));
        settle(plan, encoding, use.columns, &self);
        SPRI_TRY(spri_reserve_workspace(workspace, self.room.y, error));
        SPRI_TRY(spri_begin_work(workspace, lent.stream, &is_capturing, error));
    }
    SPRI_TRY(check_type(encoding, self.x->type, error));
    workspace->is_captured |= is_capturing;
    encoding->last_used = ++plan->uses;
    if (encoding->is_stale)
        SPRI_TRY(spri_refresh(plan, encoding, &lent, error));
    encoding->is_stale &= is_capturing; /* as the graph has not run yet */
    SPRI_TRY(queue_panels(plan, &self, &lent, error));
    return spri_end_work(workspace, lent.stream, error);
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
    SPRI_TRY(check_type(encoding, type, error));
    return spri_reserve_scratch(plan, encoding, type, use.columns, error);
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
