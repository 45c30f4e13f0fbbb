/* The matching whose entries have the largest product, after Duff and Koster. With the cost of an
 * entry c = -log |a|, that is an assignment problem. Its duals u and v keep every c - u - v at 0 or
 * above, and at 0 on the matching, so exp(u) and exp(v) scale the matching to 1 and the rest to no
 * more. Each free row is matched along the shortest path, in those reduced costs, to a free column.
 */
#include "formats/host/host.h"
#include "reorder/heap.h"
#include "reorder/method.h"
#include "reorder/transversal.h"

#include <float.h>

enum { OUTSIDE = -1, SETTLED = -2 }; /* in place of a place in the heap */
enum { PATHS_BETWEEN_REPORTS = 256 };

/* Most matrices need few visits. On a random one each of the last searches would cover it all, so
 * auctions take over, which take under 15 bids a row there and leave 2 visits. */
enum { VISITS_A_ROW = 4, LEAST_VISITS = 1 << 20 };
enum { AUCTIONS = 5, BIDS_A_ROW = 32, FIRST_STEPS = 64, STEP_RATIO = 8 };

typedef struct assignment {
    const spr_matrix *a;
    double *costs; /* infinite for a zero */
    double *row_duals;
    double *col_duals;
    spri_transversal matching;
    /* Of one search, by column. Only matched columns enter the heap. */
    spri_heap heap; /* its keys are the distances */
    int64_t *from_rows;
    int64_t *touched;
    int64_t touched_count;
    int64_t nearest_free;
    double shortest; /* the distance to that */
} assignment;

static spr_status find_costs(const assignment *self, spr_error *error) {
    const spr_matrix *a = self->a;
    for (int64_t row = 0; row < a->rows; row++)
        for (spri_range k = spri_row_entries(a, row); k.begin < k.end; k.begin++) {
            const spr_complex value = spri_load_value(a->type, spri_values(a), k.begin);
            if (!spri_is_finite(value))
                return SPRI_FAIL(error, SPR_ERROR_DATA,
                                 "the entry at (%" PRId64 ", %" PRId64
                                 "), counting from 0, is NaN or an infinity",
                                 row, spri_get(spri_col_indices(a), k.begin));
            const double larger = fmax(fabs(value.real), fabs(value.imag));
            self->costs[k.begin] =
                larger == 0
                    ? INFINITY
                    : -log(larger) - (value.imag == 0
                                          ? 0
                                          : log(hypot(value.real / larger, value.imag / larger)));
        }
    return SPR_OK;
}

/* Given the columns' duals, each row's best entry gets a reduced cost of 0, and then each column's.
 * Those are `is_tight`. */
static void start_duals(const assignment *self, bool *is_tight) {
    const spr_matrix *a = self->a;
    const spri_indices cols = spri_col_indices(a);
    for (int64_t row = 0; row < a->rows; row++) {
        double least = DBL_MAX;
        for (spri_range k = spri_row_entries(a, row); k.begin < k.end; k.begin++)
            least = fmin(least, self->costs[k.begin] - self->col_duals[spri_get(cols, k.begin)]);
        self->row_duals[row] = least;
    }
    for (int64_t col = 0; col < a->rows; col++)
        self->col_duals[col] = INFINITY;
    for (int64_t row = 0; row < a->rows; row++)
        for (spri_range k = spri_row_entries(a, row); k.begin < k.end; k.begin++)
            self->col_duals[spri_get(cols, k.begin)] =
                fmin(self->col_duals[spri_get(cols, k.begin)],
                     self->costs[k.begin] - self->row_duals[row]);
    for (int64_t row = 0; row < a->rows; row++)
        for (spri_range k = spri_row_entries(a, row); k.begin < k.end; k.begin++)
            is_tight[k.begin] = self->costs[k.begin] - self->row_duals[row] ==
                                    self->col_duals[spri_get(cols, k.begin)] &&
                                isfinite(self->costs[k.begin]);
}

static int64_t settle_nearest(assignment *self) {
    const int64_t nearest = spri_heap_pop(&self->heap);
    self->heap.places[nearest] = SETTLED;
    return nearest;
}

static void relax(assignment *self, int64_t row, double reached) {
    for (spri_range k = spri_row_entries(self->a, row); k.begin < k.end && self->shortest > reached;
         k.begin++) {
        const int64_t col = spri_get(spri_col_indices(self->a), k.begin);
        const double distance =
            reached + fmax(self->costs[k.begin] - self->row_duals[row] - self->col_duals[col], 0);
        if (isinf(self->costs[k.begin]) ||
            !(distance < self->shortest && distance < self->heap.keys[col]))
            continue;
        self->from_rows[col] = row;
        if (self->matching.row_of_col[col] == SPRI_UNMATCHED) {
            self->nearest_free = col;
            self->shortest = distance;
            continue;
        }
        self->heap.keys[col] = distance;
        if (self->heap.places[col] == OUTSIDE) {
            self->touched[self->touched_count++] = col;
            self->heap.places[col] = self->heap.size++;
        }
        spri_heap_raise(&self->heap, col);
    }
}

/* Dijkstra's search. The rank is full, so it reaches a free column. */
static void match_row(assignment *self, int64_t root) {
    spri_transversal *matching = &self->matching;
    self->heap.size = self->touched_count = 0;
    self->shortest = INFINITY;
    relax(self, root, 0);
    while (self->heap.size > 0 && self->heap.keys[self->heap.items[0]] < self->shortest) {
        const int64_t col = settle_nearest(self);
        relax(self, matching->row_of_col[col], self->heap.keys[col]);
    }
    self->row_duals[root] += self->shortest;
    for (int64_t i = 0; i < self->touched_count; i++) {
        const int64_t col = self->touched[i];
        if (self->heap.places[col] == SETTLED) {
            self->row_duals[matching->row_of_col[col]] += self->shortest - self->heap.keys[col];
            self->col_duals[col] -= self->shortest - self->heap.keys[col];
        }
        self->heap.places[col] = OUTSIDE;
        self->heap.keys[col] = INFINITY;
    }
    for (int64_t col = self->nearest_free; col != SPRI_UNMATCHED;) {
        const int64_t row = self->from_rows[col], given_up = matching->col_of_row[row];
        matching->col_of_row[row] = col;
        matching->row_of_col[col] = row;
        col = given_up;
    }
    matching->size++;
}

/* The row takes its best column, and lowers that one's dual until it is `step` worse than its
 * second best. Returns the row that had it. */
static int64_t bid(assignment *self, int64_t row, double step, double most) {
    double best = INFINITY, second = INFINITY;
    int64_t taken = 0;
    for (spri_range k = spri_row_entries(self->a, row); k.begin < k.end; k.begin++) {
        const int64_t col = spri_get(spri_col_indices(self->a), k.begin);
        const double cost = self->costs[k.begin] - self->col_duals[col];
        const double worse = cost < best ? best : cost;
        second = worse < second ? worse : second;
        taken = cost < best ? col : taken;
        best = cost < best ? cost : best;
    }
    self->col_duals[taken] -= fmin(second - best, most) + step;
    const int64_t freed = self->matching.row_of_col[taken];
    self->matching.row_of_col[taken] = row;
    return freed;
}

/* Bertsekas's auction, with ever smaller steps, brings the columns' duals near their last values.
 * Any duals will do, so it may end wherever it runs out of bids. */
static spr_status hold_auctions(const spri_call *call, assignment *self) {
    const int64_t n = self->a->rows;
    int64_t *bidders = self->heap.items;
    double lowest = DBL_MAX, highest = -DBL_MAX;
    for (int64_t k = 0; k < self->a->nnz; k++) {
        lowest = fmin(lowest, self->costs[k]);
        highest = isinf(self->costs[k]) ? highest : fmax(highest, self->costs[k]);
    }
    const double range = highest - lowest;
    double step = range / FIRST_STEPS;
    int64_t count = 0;
    for (int round = 0; round < AUCTIONS && count == 0; round++, step /= STEP_RATIO) {
        for (count = 0; count < n; count++) {
            bidders[count] = count;
            self->matching.row_of_col[count] = SPRI_UNMATCHED;
        }
        int64_t bids = 0;
        while (count > 0 && bids < BIDS_A_ROW * n) {
            const int64_t bidding = count;
            bids += bidding;
            count = 0;
            for (int64_t i = 0; i < bidding; i++) {
                bidders[count] = bid(self, bidders[i], step, range);
                count += bidders[count] != SPRI_UNMATCHED;
            }
        }
        SPRI_TRY(spri_progress_tell(call->progress, "matching", -1, call->error));
    }
    return SPR_OK;
}

/* Matches the tight entries, and then searches until `visits` columns have been reached. */
static spr_status match_from_duals(const spri_call *call, assignment *self, bool *is_tight,
                                   int64_t visits) {
    const spr_matrix *a = self->a;
    start_duals(self, is_tight);
    SPRI_TRY(spri_match_most(call, a, is_tight, &self->matching));
    for (int64_t row = 0; row < a->rows && visits > 0; row++) {
        if (self->matching.col_of_row[row] != SPRI_UNMATCHED)
            continue;
        match_row(self, row);
        visits -= self->touched_count;
        if (self->matching.size % PATHS_BETWEEN_REPORTS == 0)
            SPRI_TRY(spri_progress_tell(call->progress, "matching",
                                        (double)self->matching.size / (double)a->rows,
                                        call->error));
    }
    return SPR_OK;
}

/* The rank comes first, as it is far quicker to find than the best matching. */
static spr_status match_all(const spri_call *call, assignment *self, bool *is_allowed) {
    const spr_matrix *a = self->a;
    SPRI_TRY(find_costs(self, call->error));
    for (int64_t k = 0; k < a->nnz; k++)
        is_allowed[k] = isfinite(self->costs[k]);
    SPRI_TRY(spri_match_most(call, a, is_allowed, &self->matching));
    if (self->matching.size < a->rows)
        return spri_fail_singular(a, self->matching.size, call->error);
    for (int64_t col = 0; col < a->rows; col++) {
        self->heap.places[col] = OUTSIDE;
        self->heap.keys[col] = INFINITY;
        self->col_duals[col] = 0;
    }
    SPRI_TRY(
        match_from_duals(call, self, is_allowed, spri_max(VISITS_A_ROW * a->rows, LEAST_VISITS)));
    if (self->matching.size == a->rows)
        return SPR_OK;
    SPRI_TRY(hold_auctions(call, self));
    return match_from_duals(call, self, is_allowed, INT64_MAX);
}

/* Any amount can move from all rows' duals to all columns'. That which centres them fits best. */
static spr_status keep_scaling(const assignment *self, spri_findings *found, spr_error *error) {
    const int64_t n = self->a->rows;
    double lowest = DBL_MAX, highest = -DBL_MAX;
    for (int64_t i = 0; i < n; i++) {
        lowest = fmin(lowest, fmin(self->row_duals[i], -self->col_duals[i]));
        highest = fmax(highest, fmax(self->row_duals[i], -self->col_duals[i]));
    }
    if ((highest - lowest) / 2 > -log(DBL_MIN))
        return SPR_OK;
    const double centre = (highest + lowest) / 2;
    for (int side = 0; side < 2; side++) {
        SPRI_TRY(spr_array_create(self->a->context, spr_vector_view(SPR_F64, n, NULL),
                                  &found->scaling[side], error));
        double *factors = spr_array_data(found->scaling[side]);
        for (int64_t i = 0; i < n; i++)
            factors[i] = exp(side ? self->col_duals[i] + centre : self->row_duals[i] - centre);
    }
    return SPR_OK;
}

spr_status spri_order_matching(const spri_call *call, const spr_matrix *csr,
                               const spr_reorder_options *options, spri_buffer *orders,
                               spri_findings *found) {
    const int64_t n = csr->rows;
    spri_scratch scratch = spri_scratch_on(csr->context, call->error);
    double *reals = spri_scratch_take(&scratch, 3 * n + csr->nnz, sizeof *reals);
    int64_t *room = spri_scratch_take(&scratch, n, 6 * sizeof *room);
    bool *is_allowed = spri_scratch_take(&scratch, csr->nnz, sizeof *is_allowed);
    if (scratch.status != SPR_OK)
        return spri_scratch_release(&scratch);
    assignment self = {
        csr,          reals + 3 * n,          reals,
        reals + n,    {room, room + n, 0},    {reals + 2 * n, room + 3 * n, room + 4 * n, 0},
        room + 2 * n, .touched = room + 5 * n};
    const bool moves_columns = options->side == SPR_COLUMNS;
    scratch.status = match_all(call, &self, is_allowed);
    if (scratch.status == SPR_OK)
        scratch.status = keep_scaling(&self, found, call->error);
    if (scratch.status == SPR_OK)
        scratch.status = spri_keep_order(
            csr, moves_columns ? self.matching.col_of_row : self.matching.row_of_col,
            &orders[moves_columns], call->error);
    return spri_scratch_release(&scratch);
}
