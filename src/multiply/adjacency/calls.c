#include "core/sized.h"
#include "formats/array.h"
#include "multiply/adjacency/adjacency.h"
#include "multiply/adjacency/loops/softmax.h"
#include "multiply/adjacency/loops/winners.h"

enum { MOST_COLUMNS = 1 << 27 }; /* so that a row's bytes fit 32 bits */
enum { WARP_BITS = 5 };

typedef struct call {
    spr_adjacency *adjacency;
    spr_aggregation how;
    const spr_array *result;
    spri_direction *direction;
    int64_t rows;
    int64_t cols;
    spr_context lent;
    spr_error *error;
} call;

static spr_status check(const call *self, const spr_array *array, const char *name, spr_type type,
                        int64_t rows, int64_t cols) {
    spr_error *error = self->error;
    if (!spri_shares_memory(array->context, self->adjacency->context))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "`%s` is on %s, but the adjacency is on another context, %s", name,
                         array->context->name, self->adjacency->context->name);
    if (array->type != type || array->rows != rows || array->cols != cols)
        return SPRI_FAIL(
            error, SPR_ERROR_MISMATCH,
            "`%s` is %" PRId64 " x %" PRId64 " of %s, not %" PRId64 " x %" PRId64 " of %s", name,
            array->rows, array->cols, spr_type_name(array->type), rows, cols, spr_type_name(type));
    if (!spri_is_packed_by_row(array))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "`%s` must be packed, stored by row, and aligned to a whole value", name);
    return SPR_OK;
}

static spr_status check_operand(const call *self, const spr_array *array, const char *name,
                                spr_type type, int64_t rows, int64_t cols) {
    SPRI_TRY(check(self, array, name, type, rows, cols));
    if (spri_arrays_overlap(array, self->result))
        return SPRI_FAIL(self->error, SPR_ERROR_ARGUMENT, "`%s` and the result overlap", name);
    return SPR_OK;
}

/* `x` sets the call's type and width. Some calls take only `real` types. */
static spr_status open_call(call *self, const spr_aggregation *given, const spr_array *x,
                            bool real) {
    spr_error *error = self->error;
    spr_aggregation *how = &self->how;
    *how = (spr_aggregation)SPR_AGGREGATION_INIT;
    SPRI_TRY(spri_take_options(how, given, "spr_aggregation", error));
    if ((unsigned)how->reduction > SPR_REDUCE_MIN)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not a reduction", (int)how->reduction);
    if (how->winners && how->reduction != SPR_REDUCE_SUM)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "winners go only with a sum");
    real |= how->winners || how->reduction >= SPR_REDUCE_MAX;
    if (spri_is_integer(x->type) || (real && spri_is_complex(x->type)))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH, "this needs a %sfloating-point type, not %s",
                         real ? "real " : "", spr_type_name(x->type));
    if (x->cols >= MOST_COLUMNS)
        return SPRI_FAIL(error, SPR_ERROR_RANGE, "%" PRId64 " columns are too many", x->cols);
    if (!self->result->writable)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "the result is borrowed read-only; use spr_array_borrow_writable");
    self->direction = &self->adjacency->directions[how->transposed];
    self->rows = self->adjacency->lengths[how->transposed];
    self->cols = self->adjacency->lengths[!how->transposed];
    self->lent = spri_context_on(self->adjacency->context, how->stream);
    return SPR_OK;
}

/* Of a product with `x`, with the call's winners. `array` may be NULL, or the result. */
static spr_status read_values(const call *self, const spr_array *array, bool is_result,
                              const spr_array *x, spri_edge_values *values) {
    const int64_t edges = self->adjacency->edges;
    const spr_array *winners = self->how.winners;
    if (winners)
        SPRI_TRY(
            check_operand(self, winners, "winners", SPR_I32, edges, spri_ceil_div(x->cols, 32)));
    *values = (spri_edge_values){NULL, SPR_PATTERN, 1, winners ? winners->buffer.data : NULL};
    if (!array)
        return SPR_OK;
    if (array->cols == 0 || array->cols >= MOST_COLUMNS || x->cols % array->cols != 0)
        return SPRI_FAIL(self->error, SPR_ERROR_MISMATCH,
                         "%" PRId64 " heads cannot share %" PRId64 " columns", array->cols,
                         x->cols);
    const spr_type type = spri_is_half(x->type) && array->type == SPR_F32 ? SPR_F32 : x->type;
    *values = (spri_edge_values){array->buffer.data, type, (int)array->cols, values->winners};
    return (is_result ? check : check_operand)(self, array, "values", type, edges, array->cols);
}

/* Has the call's stream wait for the earlier ones. Afterwards the direction exists, and the
 * workspace has `bytes`, and the multiplier's own for `partial_bytes` in each row of sums. */
static spr_status begin(call *self, size_t bytes, size_t partial_bytes) {
    spri_workspace *workspace = &self->adjacency->workspace;
    for (bool is_capturing;;) {
        SPRI_TRY(spri_begin_work(workspace, self->lent.stream, &is_capturing, self->error));
        const spri_multiplier *multiplier = self->direction->multiplier;
        const size_t needed = multiplier ? bytes + multiplier->partial_rows * partial_bytes : 0;
        if (multiplier && needed <= workspace->bytes) {
            workspace->is_captured |= is_capturing;
            return SPR_OK;
        }
        if (is_capturing)
            return spri_refuse_capture(self->error);
        SPRI_TRY(multiplier ? spri_reserve_workspace(workspace, needed, self->error)
                            : spri_transpose_adjacency(self->adjacency, self->error));
    }
}

static spr_status end(call *self) {
    return spri_end_work(&self->adjacency->workspace, self->lent.stream, self->error);
}

static spri_dense dense_of(const spr_array *array) {
    return spri_row_major(array->buffer.data, array->rows, array->cols);
}

/* Begins a product, and copies its x behind the partial sums if the multiplier wants it padded. */
static spr_status begin_product(call *self, const spr_array *x, spri_product *product) {
    if (!self->direction->multiplier)
        SPRI_TRY(begin(self, 0, 0));
    const spri_multiplier *multiplier = self->direction->multiplier;
    if (product->values.heads == 1 && !product->values.winners &&
        self->how.reduction < SPR_REDUCE_MAX)
        product->x_stride = spri_padded_columns(multiplier, x->cols, x->type);
    product->x_is_padded = product->x_stride > x->cols;
    const size_t size = spr_type_size(x->type),
                 row_of_sums = (size_t)product->x_stride * spr_type_size(spri_sum_type(x->type));
    SPRI_TRY(begin(self, product->x_is_padded ? (size_t)(x->rows * product->x_stride) * size : 0,
                   row_of_sums));
    product->scratch = self->adjacency->workspace.data;
    if (!product->x_is_padded)
        return SPR_OK;
    const spri_dense padded = {(char *)product->scratch + multiplier->partial_rows * row_of_sums,
                               x->rows, x->cols, product->x_stride, 1};
    product->x = padded.data;
    return spri_formats(&self->lent)
        ->gather(&self->lent, padded, dense_of(x), spri_no_map(), size, self->error);
}

spr_status spr_adjacency_multiply(spr_adjacency *adjacency, const spr_aggregation *how,
                                  const spr_array *values, const spr_array *x, spr_array *y,
                                  spr_error *error) {
    SPRI_REQUIRE(adjacency, error);
    SPRI_REQUIRE(x, error);
    SPRI_REQUIRE(y, error);
    call self = {adjacency, .result = y, .error = error};
    spri_product product = {.alpha = {1, 0},
                            .x = x->buffer.data,
                            .y = dense_of(y),
                            .context = &self.lent,
                            .type = x->type,
                            .x_stride = x->cols,
                            .x_col_stride = 1};
    SPRI_TRY(open_call(&self, how, x, false));
    SPRI_TRY(check_operand(&self, x, "x", x->type, self.cols, x->cols));
    SPRI_TRY(check(&self, y, "y", x->type, self.rows, x->cols));
    SPRI_TRY(read_values(&self, values, false, x, &product.values));
    if (y->rows * y->cols == 0)
        return SPR_OK;
    SPRI_TRY(begin_product(&self, x, &product));
    product.rows = self.direction->edges.old_of_new;
    product.places = self.direction->edges.places;
    product.reduction = self.how.reduction;
    SPRI_TRY(self.direction->multiplier->run(self.direction->multiplier, &product, error));
    return end(&self);
}

spr_status spr_adjacency_sample(spr_adjacency *adjacency, const spr_aggregation *how,
                                const spr_array *left, const spr_array *right, spr_array *values,
                                spr_error *error) {
    SPRI_REQUIRE(adjacency, error);
    SPRI_REQUIRE(left, error);
    SPRI_REQUIRE(right, error);
    SPRI_REQUIRE(values, error);
    call self = {adjacency, .result = values, .error = error};
    spri_sampling job = {left->type, .left = dense_of(left), dense_of(right)};
    SPRI_TRY(open_call(&self, how, left, false));
    SPRI_TRY(check_operand(&self, left, "left", left->type, self.rows, left->cols));
    SPRI_TRY(check_operand(&self, right, "right", left->type, self.cols, left->cols));
    SPRI_TRY(read_values(&self, values, true, left, &job.values));
    SPRI_TRY(begin(&self, 0, 0));
    job.edges = self.direction->edges;
    job.values_stride = values->cols;
    SPRI_TRY(spri_multipliers(&self.lent)->sample(&self.lent, &job, error));
    return end(&self);
}

spr_status spr_adjacency_softmax(spr_adjacency *adjacency, const spr_aggregation *how,
                                 const spr_array *scores, spr_array *weights, spr_error *error) {
    SPRI_REQUIRE(adjacency, error);
    SPRI_REQUIRE(scores, error);
    SPRI_REQUIRE(weights, error);
    const int64_t edges = adjacency->edges, heads = scores->cols;
    call self = {adjacency, .result = weights, .error = error};
    SPRI_TRY(open_call(&self, how, scores, true));
    SPRI_TRY(check_operand(&self, scores, "scores", scores->type, edges, heads));
    SPRI_TRY(check(&self, weights, "weights", scores->type, edges, heads));
    SPRI_TRY(begin(&self,
                   (size_t)(spri_count_runs(self.rows, edges) * heads) * sizeof(spri_moments), 0));
    const spri_softmax in = {self.direction->edges,
                             spri_offsets(self.direction->csr),
                             scores->type,
                             heads,
                             scores->buffer.data,
                             weights->buffer.data,
                             (spri_moments *)adjacency->workspace.data};
    SPRI_TRY(
        spri_queue_measure_runs(&self.lent, spri_ceil_div(edges, SPRI_STRETCH) * heads, in, error));
    SPRI_TRY(spri_queue_join_runs(&self.lent, self.rows * heads, in, error));
    SPRI_TRY(spri_queue_weigh_scores(&self.lent, edges * heads, in, error));
    return end(&self);
}

spr_status spr_adjacency_find_winners(spr_adjacency *adjacency, const spr_aggregation *how,
                                      const spr_array *values, const spr_array *x,
                                      const spr_array *y, spr_array *winners, spr_error *error) {
    SPRI_REQUIRE(adjacency, error);
    SPRI_REQUIRE(x, error);
    SPRI_REQUIRE(y, error);
    SPRI_REQUIRE(winners, error);
    call self = {adjacency, .result = winners, .error = error};
    spri_contest in = {
        .type = x->type, x->cols, x->buffer.data, y->buffer.data, .winners = winners->buffer.data};
    SPRI_TRY(open_call(&self, how, x, true));
    SPRI_TRY(check_operand(&self, x, "x", x->type, self.cols, x->cols));
    SPRI_TRY(check_operand(&self, y, "y", x->type, self.rows, x->cols));
    SPRI_TRY(
        check(&self, winners, "winners", SPR_I32, adjacency->edges, spri_ceil_div(x->cols, 32)));
    SPRI_TRY(read_values(&self, values, false, x, &in.values));
    SPRI_TRY(begin(&self, 0, 0));
    in.edges = self.direction->edges;
    in.lane_bits =
        spri_is_host(&self.lent) ? 0 : (int)spri_min(spri_bits_below(x->cols), WARP_BITS);
    SPRI_TRY(spri_queue_clear_winners(&self.lent, winners->rows * winners->cols, in, error));
    SPRI_TRY(spri_queue_find_winners(&self.lent, in.edges.count << in.lane_bits, in, error));
    return end(&self);
}
