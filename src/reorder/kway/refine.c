
#include "reorder/kway/loops/volume.h"

/* The tolerance falls from these to 0 over a level's steps. The first two are about Jet's. */
static const double COARSE_TOLERANCE = 0.75, FINEST_TOLERANCE = 0.4, SOFTNESS = 0.5;

/* Evictions follow each other while they shrink the overload to this share, or are still few. The
 * last ones, which would spare a repair on the host, get more patience. */
static const double PROGRESS = 0.9;
enum { EVICTIONS = 3, LAST_EVICTIONS = 8 };

typedef struct refiner {
    spr_context *context;
    spri_refinement in;
    spri_refining how;
    spri_totals verdict;
    int evictions;          /* in a row */
    double overload_before; /* the last step */
    spr_error *error;
} refiner;

static spr_status find_options(const refiner *self) {
    const spri_refinement *in = &self->in;
    spri_workload load = spri_over_vertices(&in->b.g, in->b.count);
    if (!in->pins)
        return spri_queue_find_options(self->context, load, *in, self->error);
    if (!in->evicts)
        SPRI_TRY(spri_queue_count_pins(self->context, load, *in, self->error));
    load = (spri_workload){in->rows, load.work * SPRI_MOST_SPAN, load.most_work * SPRI_MOST_SPAN,
                           in->b.count, SPRI_MOST_SPAN};
    return spri_queue_find_options_of_rows(self->context, load, *in, self->error);
}

static spr_status judge(refiner *self) {
    const spri_blocks *b = &self->in.b;
    self->in.evicts = false;
    self->overload_before = self->verdict.sums[SPRI_OVERLOAD];
    SPRI_TRY(spri_progress_tell(self->how.progress, "partitioning", -1, self->error));
    SPRI_TRY(find_options(self));
    return spri_judge_blocks(self->context, b->g.size, self->in, &self->verdict, self->error);
}

/* What evicting it would add to twice the cut, if each vertex lost all its edges. */
static double price_of_overload(const refiner *self) {
    const spri_graph *g = &self->in.b.g;
    return 2 * self->verdict.sums[SPRI_OVERLOAD] * (double)(g->edge_weight + g->size) /
           SPRI_WHOLE_BULK;
}

static bool may_evict(const refiner *self, int patience) {
    return self->evictions < patience ||
           self->verdict.sums[SPRI_OVERLOAD] < PROGRESS * self->overload_before;
}

static spr_status step(refiner *self, bool evicts) {
    spr_context *context = self->context;
    spr_error *error = self->error;
    spri_refinement *in = &self->in;
    const spri_graph *g = &in->b.g;
    in->evicts = evicts;
    in->evicts_inside = self->evictions > 0;
    in->b.seed = spri_shuffle(1, in->b.seed);
    self->evictions = evicts ? self->evictions + 1 : 0;
    if (evicts) {
        SPRI_TRY(find_options(self));
        SPRI_TRY(spri_queue_class_losses(context, g->size, *in, error));
        SPRI_TRY(spri_queue_confirm_evictions(context, g->size, *in, error));
    } else if (in->pins) {
        SPRI_TRY(spri_queue_confirm_by_lot(context, in->rows, *in, error));
    } else {
        SPRI_TRY(spri_queue_confirm_moves(context, spri_over_vertices(g, 0), *in, error));
    }
    return spri_queue_make_moves(context, spri_over_vertices(g, 0), *in, error);
}

/* Ends in the best state that it has seen. On the finest level, that has been judged. */
static spr_status improve(refiner *self, double *best_cost) {
    spri_refinement *in = &self->in;
    const int64_t size = in->b.g.size;
    const double tolerance = in->pins        ? SOFTNESS
                             : in->is_coarse ? COARSE_TOLERANCE
                                             : FINEST_TOLERANCE;
    *best_cost = INFINITY;
    for (int left = self->how.steps;;) {
        in->tolerance = tolerance * (left - 1) / (double)spri_max(self->how.steps - 1, 1);
        SPRI_TRY(judge(self));
        const double cut = self->verdict.sums[SPRI_TWICE_THE_CUT], price = price_of_overload(self);
        in->is_best = cut + price < *best_cost;
        const bool evicts = price > self->how.bearable * cut && may_evict(self, EVICTIONS);
        const bool is_done = (left == 0 && !evicts) || cut + price == 0;
        *best_cost = fmin(*best_cost, cut + price);
        if (is_done && in->is_best && !in->is_coarse)
            return SPR_OK;
        if (is_done)
            break;
        left -= !evicts;
        SPRI_TRY(step(self, evicts));
    }
    SPRI_TRY(spri_queue_return_to_best(self->context, size, *in, self->error));
    return in->is_coarse ? SPR_OK : judge(self);
}

static spr_status finish(refiner *self, double *cost) {
    const double *sums = self->verdict.sums;
    for (self->evictions = 0; sums[SPRI_OVERLOAD] > 0 && may_evict(self, LAST_EVICTIONS);) {
        SPRI_TRY(step(self, true));
        SPRI_TRY(judge(self));
    }
    *cost = sums[SPRI_TWICE_THE_CUT] + price_of_overload(self);
    if (sums[SPRI_OVERLOAD] == 0 && sums[SPRI_WEIGHTLESS_BLOCKS] == 0)
        return SPR_OK;
    return spri_repair_parts(self->context, &self->in.b, self->in.options, self->how.counted,
                             self->error);
}

spr_status spri_refine_blocks(spr_context *context, const spri_blocks *blocks, spri_refining how,
                              double *cost, spr_error *error) {
    const int64_t size = blocks->g.size;
    spri_scratch scratch = spri_scratch_on(context, error);
    spri_refinement in = {*blocks, .is_coarse = how.counted == 0};
    in.options = spri_scratch_take(&scratch, size, sizeof *in.options);
    in.inside = spri_scratch_take(&scratch, size, sizeof *in.inside);
    in.outside = spri_scratch_take(&scratch, size, sizeof *in.outside);
    in.moods = spri_scratch_take(&scratch, size, sizeof *in.moods);
    in.ranks = spri_scratch_take(&scratch, size, sizeof *in.ranks);
    in.best = spri_scratch_take(&scratch, size, sizeof *in.best);
    in.ledgers = spri_scratch_take(&scratch, blocks->count, sizeof *in.ledgers);
    if (in.b.g.constraints > 1)
        in.flows =
            spri_scratch_take(&scratch, blocks->count * in.b.g.constraints, sizeof *in.flows);
    if (how.is_of_volume) {
        in.rows = how.counted;
        in.b.g.edge_weight = SPRI_FULL_TIE * in.b.g.edges / 2;
        in.pins = spri_scratch_take(&scratch, in.b.g.edges / 2, sizeof *in.pins);
        in.spans = spri_scratch_take(&scratch, size - in.rows, sizeof *in.spans);
    }
    in.loss_scale =
        (1 << (SPRI_LOSS_CLASSES - 2)) * SPRI_WHOLE_BULK / (double)(in.b.g.edge_weight + 1);
    refiner self = {context, in, how, .error = error};
    if (scratch.status == SPR_OK)
        scratch.status = spri_queue_start_refining(context, size, in, error);
    if (scratch.status == SPR_OK)
        scratch.status = improve(&self, cost);
    if (scratch.status == SPR_OK && !in.is_coarse)
        scratch.status = finish(&self, cost);
    return spri_scratch_release(&scratch);
}
