/* The method "auto": which orderings to try, and which to keep. */
#include "choose/auto.h"

#include "spreorder/choose.h"

#include "choose/cost.h"
#include "core/sized.h"
#include "multiply/plan.h"
#include "reorder/reorder.h"

#include <math.h>
#include <stdio.h>

/* An ordering is tried if it might cut a product's time to the first share, and is kept if the
 * model then gives it the second. */
static const double WORTH_TRYING = 0.95;
static const double WORTH_KEEPING = 0.99;

/* Below this, a GPU's product takes as long as starting it. */
enum { FEWEST_GPU_ENTRIES = 1 << 18 };

/* Rows this uneven mean popular columns, which sorting by degree gathers. */
static const double POWER_LAW_SKEW = 3;

/* Clustering has failed where x is still read this much more often, for each entry, than on a mesh,
 * and a product keeps this share of its time. Numbering the columns by first use then helps. RCM
 * does better still for a long x or a power law, but takes ten times as long. */
static const double UNCLUSTERED_COLUMNS = 0.3;
static const double UNCLUSTERED_COST = 0.9;

/* RCM lines up a grid in diagonals, and an even mesh in narrow windows or in runs. These are the
 * skews that show either, and the bytes that slices then need for a column. */
static const double GRID_SKEW = 1.02, EVEN_MESH_SKEW = 1.1;
static const double DIAGONAL_BYTES = 0.3, WINDOW_BYTES = 1.2;
static const double SLICING_GAIN = 1.0 / 6; /* of a product's time, at most */

/* Rows that read x this seldom for each entry have small cuts. kway then leaves about this share of
 * the entries outside its parts, or on the diagonal. */
static const double SEPARABLE_COLUMNS = 0.6, UNPAIRED_IN_PARTS = 0.15;

static const char GATHERS_READS[] = "cuts the reads of x that miss the cache";

typedef struct chooser {
    const spri_call *call;
    spri_workload work;
    spri_locality given;
    spri_locality best_locality;
    double best_cost;      /* of a product */
    double fewest_columns; /* under any order that was measured */
    spr_ordering *best;
    spr_choice choice;
} chooser;

#define EXPLAIN(self, ...) snprintf((self)->choice.reason, sizeof(self)->choice.reason, __VA_ARGS__)

static double reordered_cost(const chooser *self, spri_locality locality) {
    return spri_product_cost(&self->work, locality) + spri_permuting_cost(&self->work, locality);
}

static bool repays(const chooser *self, const char *method, double gain) {
    return (double)self->work.options.calls * gain > spri_ordering_cost(&self->work, method);
}

static spr_status find(const chooser *self, const char *method, spr_ordering **ordering) {
    const spr_reorder_options defaults = SPR_REORDER_OPTIONS_INIT;
    return spri_reorder(self->call, self->work.a, method, &defaults, ordering);
}

static void keep(chooser *self, const char *method, spr_ordering *ordering) {
    spr_ordering_free(self->best);
    self->best = ordering;
    self->choice.method = method;
}

/* Tries a method, if it could win and repay its cost by giving the locality that is `hoped` for. */
static spr_status try_method(chooser *self, const char *method, spri_locality hoped,
                             const char *effect) {
    const double hoped_for = reordered_cost(self, hoped);
    if (hoped_for > WORTH_TRYING * self->best_cost)
        return SPR_OK;
    if (!repays(self, method, self->best_cost - hoped_for)) {
        if (!self->best)
            EXPLAIN(self,
                    "%s would take about %.0f products to repay, and %" PRId64 " are expected",
                    method,
                    ceil(spri_ordering_cost(&self->work, method) / (self->best_cost - hoped_for)),
                    self->work.options.calls);
        return SPR_OK;
    }
    spr_ordering *ordering;
    spri_locality found;
    SPRI_TRY(find(self, method, &ordering));
    const spr_status status =
        spri_measure_locality(&self->work, ordering, &found, self->call->error);
    if (status == SPR_OK)
        self->fewest_columns = fmin(self->fewest_columns, found.columns);
    if (status == SPR_OK && reordered_cost(self, found) < WORTH_KEEPING * self->best_cost) {
        keep(self, method, ordering);
        self->best_locality = found;
        self->best_cost = reordered_cost(self, found);
        EXPLAIN(self, "%s %s, which should save %.0f%% of a product's time", method, effect,
                100 * (1 - self->best_cost / spri_product_cost(&self->work, self->given)));
        return SPR_OK;
    }
    if (!self->best)
        EXPLAIN(self, "%s was tried, and saves too little", method);
    spr_ordering_free(ordering);
    return status;
}

static spr_status try_for_locality(chooser *self, const char *method) {
    return try_method(self, method, spri_hoped_locality(&self->work, self->given), GATHERS_READS);
}

static spr_status try_cpu_methods(chooser *self) {
    spri_locality sorted = self->given;
    sorted.changes = 0;
    const bool is_power_law = self->given.skew > POWER_LAW_SKEW;
    SPRI_TRY(try_method(self, "degree",
                        is_power_law ? spri_hoped_locality(&self->work, sorted) : sorted,
                        is_power_law ? GATHERS_READS : "puts rows of one length together"));
    if (!spri_takes_strands(&self->work))
        return try_for_locality(self, "rcm");
    if (self->best) /* a power law has no band to find */
        return SPR_OK;
    /* In the original order each patch copies its x, and needs only rows that share it. */
    return try_for_locality(self,
                            self->work.options.order == SPR_ORIGINAL_ORDER ? "cluster" : "rcm");
}

/* For a matrix that clustering has helped: whether the table of formats would take slices after
 * RCM. */
static bool suits_rcm(const chooser *self) {
    const spri_workload *work = &self->work;
    const spr_matrix *a = work->a;
    const bool is_grid = self->given.skew < GRID_SKEW;
    /* Windows save too little to pay for putting x and y in order. */
    const bool is_even =
        self->given.skew < EVEN_MESH_SKEW && work->options.order == SPR_PERMUTED_ORDER;
    spri_request hoped = spri_request_for(a, &work->options);
    hoped.may_pair = false;
    hoped.is_reordered = hoped.has_many_values = true;
    hoped.sliced_code_bytes = is_grid ? DIAGONAL_BYTES : WINDOW_BYTES;
    hoped.share_of_runs = is_grid ? 0 : 1;
    return a->rows == a->cols && (is_grid || is_even) &&
           spri_choose_format(SPR_CUDA, &hoped, &a->context->card) == spri_find_format("slices");
}

/* The bytes of a product that pairs would save, were the table of formats to take them. */
static double saved_by_pairs(const chooser *self, spri_request request) {
    const spri_card *card = &self->work.a->context->card;
    const spri_format *pairs = spri_find_format("pairs");
    if (spri_choose_format(SPR_CUDA, &request, card) != pairs)
        return 0;
    request.calls = INT64_MAX;
    const double plain = spri_find_format("patches")->cost(&request, card);
    return (double)request.nnz * (plain - pairs->cost(&request, card));
}

/* A symmetric matrix stores the pairs inside a part once, so for it the cut is what counts. */
static spr_status try_parts(chooser *self) {
    const spri_workload *work = &self->work;
    const spr_matrix csr = spri_as_csr(work->a);
    spri_request request = spri_request_for(&csr, &work->options);
    if (self->fewest_columns > SEPARABLE_COLUMNS ||
        spri_multipliers(csr.context)->device != SPR_CUDA || saved_by_pairs(self, request) == 0)
        return SPR_OK;
    SPRI_TRY(spri_find_format("pairs")->survey(&csr, &request, self->call->error));
    const double given = spri_product_cost(work, self->given) - saved_by_pairs(self, request);
    const double best = fmin(given, self->best_cost);
    request.unpaired_share = 1 - (1 - request.unmirrored_share) * (1 - UNPAIRED_IN_PARTS);
    const double saved = saved_by_pairs(self, request);
    const double hoped = reordered_cost(self, spri_hoped_locality(work, self->given)) - saved;
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    options.kway_parts = request.ideal_parts;
    options.kway_effort = SPR_EFFORT_QUICK;
    options.kway_by_entries = true;
    if (saved == 0 || hoped > WORTH_TRYING * best || !repays(self, "kway", best - hoped))
        return SPR_OK;
    spr_ordering *ordering;
    SPRI_TRY(spri_reorder(self->call, work->a, "kway", &options, &ordering));
    keep(self, "kway", ordering);
    EXPLAIN(self, "kway keeps most mirrored entries in one part, which stores each pair once");
    return SPR_OK;
}

static bool clustering_has_failed(const chooser *self) {
    const double on_a_mesh = spri_hoped_locality(&self->work, self->given).columns;
    return self->best_locality.columns > on_a_mesh + UNCLUSTERED_COLUMNS &&
           self->best_cost > UNCLUSTERED_COST * spri_product_cost(&self->work, self->given);
}

static spr_status try_gpu_methods(chooser *self) {
    const spri_workload *work = &self->work;
    const bool is_power_law = self->given.skew > POWER_LAW_SKEW;
    if (is_power_law && work->a->rows == work->a->cols)
        SPRI_TRY(try_for_locality(self, "degree"));
    SPRI_TRY(try_for_locality(self, "cluster"));
    if (work->options.columns > 1)
        return SPR_OK;
    if (!is_power_law)
        SPRI_TRY(try_parts(self));
    if (strcmp(self->choice.method, "kway") == 0)
        return SPR_OK;
    if (clustering_has_failed(self)) {
        if (work->options.order == SPR_ORIGINAL_ORDER)
            return SPR_OK;
        return try_for_locality(self, is_power_law || spri_vectors_are_long(work) ? "rcm" : "boba");
    }
    if (!self->best || !suits_rcm(self) || !repays(self, "rcm", SLICING_GAIN * self->best_cost))
        return SPR_OK;
    spr_ordering *ordering;
    SPRI_TRY(find(self, "rcm", &ordering));
    keep(self, "rcm", ordering);
    EXPLAIN(self, "rcm %s, and lines up so regular a pattern for compact codes", GATHERS_READS);
    return SPR_OK;
}

static spr_status choose(chooser *self) {
    const spri_workload *work = &self->work;
    const bool on_gpu = !spri_is_host(work->a->context);
    if (work->a->nnz < (on_gpu ? FEWEST_GPU_ENTRIES : 1)) {
        EXPLAIN(self, "the matrix is so small that no order changes the product's time");
        return SPR_OK;
    }
    if (!on_gpu) {
        const spr_matrix csr = spri_as_csr(work->a);
        spri_request request = spri_request_for(&csr, &work->options);
        const spri_format *format;
        request.kernel = SPR_KERNEL_TUNED;
        SPRI_TRY(spri_survey_formats(&csr, SPR_CPU, NULL, &request, &format, self->call->error));
        if (format == spri_find_format("runs")) {
            EXPLAIN(self,
                    "the given order is local, and has runs of rows that another would break");
            return SPR_OK;
        }
    }
    SPRI_TRY(spri_measure_locality(work, NULL, &self->given, self->call->error));
    self->best_locality = self->given;
    self->fewest_columns = self->given.columns;
    self->best_cost = spri_product_cost(work, self->given);
    if (spri_product_cost(work, spri_hoped_locality(work, self->given)) >
        WORTH_TRYING * self->best_cost)
        EXPLAIN(self, "the given order is local: no other could save much");
    else
        EXPLAIN(self, "permuting x and y for each product would cost what reordering saves");
    return on_gpu ? try_gpu_methods(self) : try_cpu_methods(self);
}

/* `work->a` stays the caller's. */
static spr_status choose_ordering(const spri_call *call, const spri_workload *work,
                                  spr_ordering **ordering, spr_choice *choice) {
    /* Every step stays where the matrix now is. */
    spri_call here = *call;
    here.policy = (spr_policy)SPR_POLICY_INIT;
    chooser self = {.call = &here, .work = *work, .choice = {sizeof(spr_choice), "none", ""}};
    /* Permuted vectors pass between the products with A and with its transpose, so both must get
     * one ordering, which is A's. */
    spr_matrix *by_rows = NULL;
    if (work->options.order == SPR_PERMUTED_ORDER && work->a->layout != SPR_CSR) {
        SPRI_TRY(spri_convert(&here, work->a, SPR_CSR, work->a->context, &by_rows));
        self.work.a = by_rows;
    }
    spr_status status = choose(&self);
    spr_matrix_free(by_rows);
    if (status == SPR_OK && !self.best)
        status = spri_ordering_identity(work->a->context, work->a, &self.best, call->error);
    if (status != SPR_OK) {
        spr_ordering_free(self.best);
        return status;
    }
    *choice = self.choice;
    *ordering = self.best;
    return SPR_OK;
}

spr_status spri_choose_ordering(const spri_call *call, const spr_matrix *matrix,
                                const spr_plan_options *options, spr_ordering **ordering,
                                spr_choice *choice) {
    spri_workload work = {.has_values = matrix->type != SPR_PATTERN};
    SPRI_TRY(spri_resolve_plan_options(matrix, options, &work.options, call->error));
    const unsigned layout = 1U << spri_layout_for(work.options.operation);
    spr_matrix *a;
    const bool values_count = matrix->rows == matrix->cols && work.options.columns == 1;
    SPRI_TRY((values_count ? spri_match : spri_match_pattern)(
        call, matrix, (spri_implementations){"auto", layout, layout}, &a));
    work.a = a;
    const spr_status status = choose_ordering(call, &work, ordering, choice);
    spr_matrix_free(a);
    return status;
}

static bool is_none(const spr_choice *choice) {
    return strcmp(choice->method, "none") == 0;
}

/* An spri_order_fn. It leaves NULL where no ordering would gain. */
static spr_status order_for_many(const spr_matrix *a, const spr_plan_options *options,
                                 spr_ordering **ordering, spr_error *error) {
    spri_call call;
    spr_choice choice = SPR_CHOICE_INIT;
    SPRI_TRY(spri_call_begin(NULL, error, &call));
    SPRI_TRY(spri_choose_ordering(&call, a, options, ordering, &choice));
    if (is_none(&choice)) {
        spr_ordering_free(*ordering);
        *ordering = NULL;
    }
    return SPR_OK;
}

spr_status spr_choose_plan(const spr_matrix *matrix, spr_order order,
                           const spr_plan_options *options, const spr_policy *policy,
                           spr_plan **plan, spr_choice *choice, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(plan, error);
    SPRI_REQUIRE(matrix, error);
    spri_call call;
    spri_workload work = {.has_values = matrix->type != SPR_PATTERN};
    SPRI_TRY(spri_check_order(order, error));
    SPRI_TRY(spri_resolve_plan_options(matrix, options, &work.options, error));
    work.options.order = order;
    if (work.options.already_permuted)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "spr_choose_plan finds its own ordering; give a matrix that is already "
                         "permuted to spr_plan_create");
    SPRI_TRY(spri_call_begin(policy, error, &call));
    spr_matrix *a;
    spr_ordering *ordering = NULL;
    SPRI_TRY(spri_match_for_plan(&call, matrix, &work.options, &a));
    work.a = a;
    spr_choice chosen = SPR_CHOICE_INIT;
    spr_status status = choose_ordering(&call, &work, &ordering, &chosen);
    if (status == SPR_OK && choice)
        status = spri_give_results(choice, &chosen, "spr_choice", error);
    if (status == SPR_OK) {
        const bool asks_again = is_none(&chosen) && work.options.columns == 1;
        const spri_plan_extras extras = {true,
                                         .order_for_many = asks_again ? order_for_many : NULL};
        status = spri_plan_create(a, ordering, &work.options, NULL, extras, plan, error);
    }
    spr_ordering_free(ordering);
    spr_matrix_free(a);
    return status;
}
