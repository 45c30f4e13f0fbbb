/* The method "auto". Every cost is in bytes of memory traffic, which is what a product waits for.
 */
#include "spreorder/choose.h"

#include "choose/locality.h"
#include "core/sized.h"
#include "formats/match.h"
#include "multiply/plan.h"
#include "reorder/permute.h"
#include "reorder/reorder.h"

#include <math.h>
#include <stdio.h>

typedef struct machine {
    int64_t line_bytes;
    int64_t near_cache_bytes;

    int64_t smallest_nnz; /* below it, a product's time is that of starting it */
    double near_index_bytes;
    double level_cost; /* of a level of RCM's searches */
} machine;

static const machine GPU = {32, 128 << 10, 1 << 18, 1, 3e7};
static const machine CPU = {64, 256 << 10, 1, 4, 0};

/* For the CPU, whose choice must not depend on the machine. */
static const double USUAL_CACHE_BYTES = 32e6;

/* Finding and applying an ordering, for each entry. */
static const double DEGREE_COST = 400;
static const double RCM_COST = 700;

/* The estimates are coarse, so a dearer method must win by this much. */
static const double MARGIN = 0.9;

typedef struct chooser {
    const spri_call *call;
    const spr_matrix *a; /* a pattern, in the layout of the product */
    const machine *runs_on;
    spr_plan_options options;
    spr_order order;
    double value_bytes;
    spri_locality given;
    double best_cost; /* of a product */
    spr_ordering *best;
    spr_choice choice;
} chooser;

#define EXPLAIN(self, ...) snprintf((self)->choice.reason, sizeof(self)->choice.reason, __VA_ARGS__)

static double x_row_bytes(const chooser *self) {
    return (double)spr_type_size(self->options.type) * (double)self->options.columns;
}

/* x shares the last cache with the matrix. Beyond half of it, each miss costs double. */
static double miss_cost(const chooser *self) {
    const size_t known = self->a->context->cache_bytes;
    const double cache_bytes = known > 0 ? (double)known : USUAL_CACHE_BYTES;
    const bool x_is_far = (double)spri_as_csr(self->a).cols * x_row_bytes(self) > cache_bytes / 2;
    return fmax((double)self->runs_on->line_bytes, x_row_bytes(self)) * (x_is_far ? 2 : 1);
}

static double product_cost(const chooser *self, spri_locality locality, bool reordered) {
    const double index_bytes =
        4 * locality.far + self->runs_on->near_index_bytes * (1 - locality.far);
    const double vector_rows = (double)(self->a->rows + self->a->cols);
    const double permuting = reordered && self->order == SPR_ORIGINAL_ORDER
                                 ? vector_rows * (miss_cost(self) + x_row_bytes(self) + 4)
                                 : 0;
    return (double)self->a->nnz *
               (self->value_bytes + index_bytes + locality.misses * miss_cost(self)) +
           vector_rows * x_row_bytes(self) + permuting;
}

static spr_status measure(const chooser *self, const spr_matrix *a, spri_locality *locality) {
    const int64_t line = (int64_t)fmax((double)self->runs_on->line_bytes, x_row_bytes(self));
    const spri_cache cache = {spri_max(self->runs_on->near_cache_bytes / line, 1),
                              line / (int64_t)x_row_bytes(self)};
    const spr_matrix csr = spri_as_csr(a);
    return spri_measure_locality(&csr, cache, locality, self->call->error);
}

static spr_status try_method(chooser *self, const char *method) {
    const spr_reorder_options defaults = SPR_REORDER_OPTIONS_INIT;
    spr_ordering *ordering = NULL;
    spr_matrix *permuted = NULL;
    spri_locality found = {0};
    spr_status status = spri_reorder(self->call, self->a, method, &defaults, &ordering);
    if (status == SPR_OK)
        status = spri_permute(self->a, ordering, SPR_BOTH_SIDES, &permuted, self->call->error);
    if (status == SPR_OK)
        status = measure(self, permuted, &found);
    if (status == SPR_OK && product_cost(self, found, true) < MARGIN * self->best_cost) {
        spr_ordering_free(self->best);
        self->best = ordering;
        ordering = NULL;
        self->best_cost = product_cost(self, found, true);
        self->choice.method = method;
        EXPLAIN(self, "%s cuts the reads of x that miss the cache from %.0f%% to %.0f%%", method,
                100 * self->given.misses, 100 * found.misses);
    } else if (!self->best) {
        EXPLAIN(self,
                "%.0f%% of the reads of x miss the cache, and %.0f%% under %s: too little gain",
                100 * self->given.misses, 100 * found.misses, method);
    }
    spr_matrix_free(permuted);
    spr_ordering_free(ordering);
    return status;
}

/* Tries the methods that could repay their cost, if they did as well as on a mesh. */
static spr_status try_methods(chooser *self) {
    const double nnz = (double)self->a->nnz;
    const double columns_in_a_line = fmax((double)self->runs_on->line_bytes / x_row_bytes(self), 1);
    const spri_locality mesh = {.misses = fmin(0.6 / columns_in_a_line, self->given.misses)};
    const double hoped_for = product_cost(self, mesh, true);
    const double calls = (double)self->options.calls;
    const double rcm_cost =
        RCM_COST * nnz + self->runs_on->level_cost * sqrt((double)self->a->rows);
    if (product_cost(self, mesh, false) > MARGIN * self->best_cost) {
        EXPLAIN(self, "the given order is local: %.0f%% of the reads of x miss the cache",
                100 * self->given.misses);
        return SPR_OK;
    }
    if (hoped_for > MARGIN * self->best_cost) {
        EXPLAIN(self, "permuting x and y for each product would cost what reordering saves");
        return SPR_OK;
    }
    EXPLAIN(self, "reordering would take about %.0f products to repay, and %.0f are expected",
            ceil(rcm_cost / (self->best_cost - hoped_for)), calls);
    /* Sorting by degree gathers the popular columns, and does nothing for the others. */
    if (self->given.popular > 0.1 &&
        calls * (self->best_cost - hoped_for) * self->given.popular > DEGREE_COST * nnz)
        SPRI_TRY(try_method(self, "degree"));
    return calls * (self->best_cost - hoped_for) > rcm_cost ? try_method(self, "rcm") : SPR_OK;
}

static spr_status choose(chooser *self) {
    if (self->a->nnz < self->runs_on->smallest_nnz) {
        EXPLAIN(self, "the matrix is so small that no order changes the product's time");
    } else {
        SPRI_TRY(measure(self, self->a, &self->given));
        self->best_cost = product_cost(self, self->given, false);
        SPRI_TRY(try_methods(self));
    }
    if (self->best)
        return SPR_OK;
    return spri_ordering_identity(self->a->context, self->a, &self->best, self->call->error);
}

spr_status spr_choose_ordering(const spr_matrix *matrix, spr_order order,
                               const spr_plan_options *options, const spr_policy *policy,
                               spr_ordering **ordering, spr_choice *choice, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(ordering, error);
    SPRI_REQUIRE(matrix, error);
    spri_call call;
    chooser self = {.call = &call, .order = order, .choice = {sizeof(spr_choice), "none", ""}};
    SPRI_TRY(spri_check_order(order, error));
    SPRI_TRY(spri_resolve_plan_options(matrix, options, &self.options, error));
    SPRI_TRY(spri_call_begin(policy, error, &call));
    const unsigned layout = 1U << spri_layout_for(self.options.operation);
    spr_matrix *a;
    SPRI_TRY(spri_match_pattern(&call, matrix, (spri_implementations){"auto", layout, layout}, &a));
    self.a = a;
    self.runs_on = spr_context_kind(a->context) == SPR_CUDA ? &GPU : &CPU;
    self.value_bytes = matrix->type == SPR_PATTERN ? 0 : (double)spr_type_size(self.options.type);
    spr_status status = choose(&self);
    if (status == SPR_OK && choice)
        status = spri_give_results(choice, &self.choice, "spr_choice", error);
    if (status == SPR_OK)
        *ordering = self.best;
    else
        spr_ordering_free(self.best);
    spr_matrix_free(a);
    return status;
}
