/* Deep multilevel partitioning, after Gottesbüren, Heuer, Sanders, Schulz and Seemaier.
 *
 *     graph -> coarser -> ... -> some dozens of vertices in one block
 *     parts <- refine, split <- ... <- refine, split
 *
 * The graph is coarsened whatever the number of parts. On the way back, the blocks are halved
 * whenever they have enough vertices. So every bisection is small, and all of a level's run at
 * once. */
#include "reorder/kway/kway.h"

#include "reorder/kway/loops/levels.h"
#include "reorder/multilevel/coarsen.h"

#include <math.h>

enum {
    COARSEST_SIZE = 100, /* passes of single moves cannot shift a larger graph's communities */
    SPLIT_SIZE = 24,     /* the vertices of a mean block that is halved; 12 to 48 do equally well */
    /* Several constraints need so many times those vertices, and bear that much less overload. */
    STRICTNESS = 4,
    VOLUME_STEPS = 2, /* for each other step, as only half of the candidates move in one */
    TRIED_SIZE = 3000 /* such levels cost little beside a large graph's first */
};
static const double LEAST_SHRINKING = 0.9; /* a level that keeps more is not worth its time */

typedef struct care {
    int first_members; /* of a cluster, on the finest level and on the others */
    int members;
    int passes;
    int steps; /* these two as in an spri_refining */
    double bearable;
    int split_tries; /* for each block, and at least for all together */
    int fewest_split_tries;
    /* A cut into few parts depends on luck in the coarsest levels, where many parts average that
     * out. So up to `tried_parts`, the levels below TRIED_SIZE are done several times. */
    int tries;
    int tried_parts;
} care;

// clang-format off
static const care CARE[] = {
    [SPR_EFFORT_QUICK] =  {48, 48, 1,  2, 0.1,  2, 8,  1, 0},
    [SPR_EFFORT_NORMAL] = {24, 16, 1,  4, 0.05, 3, 24, 3, 16},
    [SPR_EFFORT_HIGH] =   {12, 8,  2, 16, 0.01, 8, 32, 8, 512}};
// clang-format on

typedef struct search {
    const spri_kway_problem *problem;
    const care *care;
    spri_progress progress;
    bool parts_fringe;
    double cost; /* of the last refinement */
    spr_error *error;
} search;

static spr_status cut_level(search *self, spri_blocks *blocks);

static bool is_finest(const search *self, const spri_blocks *blocks) {
    return blocks->g.size == self->problem->graph.size;
}

static spr_status take_room(spri_blocks *blocks, spri_scratch *scratch) {
    blocks->of = spri_scratch_take(scratch, blocks->g.size, sizeof *blocks->of);
    blocks->is_stale = spri_scratch_take(scratch, blocks->g.size, sizeof *blocks->is_stale);
    return scratch->status;
}

// NOLINTNEXTLINE(misc-no-recursion): each level is smaller by a fixed share
static spr_status try_again(search *self, const spri_blocks *best, int times,
                            spri_scratch *scratch) {
    spri_blocks other = *best;
    other.loads =
        spri_scratch_take(scratch, best->count * best->g.constraints, sizeof *other.loads);
    SPRI_TRY(take_room(&other, scratch));
    double best_cost = self->cost;
    for (int attempt = 1; attempt <= times && best_cost > 0; attempt++) {
        other.count = 1;
        other.seed = spri_shuffle(attempt, ~best->seed);
        SPRI_TRY(cut_level(self, &other));
        if (self->cost < best_cost)
            SPRI_TRY(spri_queue_project_blocks(scratch->context, best->g.size,
                                               (spri_projection){*best, other, NULL}, self->error));
        best_cost = fmin(best_cost, self->cost);
    }
    return SPR_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): as above
static spr_status cut_coarser(search *self, spri_blocks *blocks, spri_scratch *scratch) {
    const bool finest = is_finest(self, blocks);
    const spri_coarsening how = {finest ? self->care->first_members : self->care->members,
                                 self->care->passes, blocks->seed, self->parts_fringe};
    spri_blocks coarse = *blocks;
    int32_t *clusters;
    SPRI_TRY(spri_progress_tell(self->progress, "partitioning", -1, self->error));
    SPRI_TRY(spri_coarsen(&blocks->g, how, scratch, &clusters, &coarse.g));
    if ((double)coarse.g.size > LEAST_SHRINKING * (double)blocks->g.size)
        return SPR_OK;
    coarse.seed = spri_shuffle(0, blocks->seed + 1);
    SPRI_TRY(take_room(&coarse, scratch));
    SPRI_TRY(cut_level(self, &coarse));
    if (coarse.count > 1 && coarse.parts <= self->care->tried_parts &&
        coarse.g.size <= TRIED_SIZE && (finest || blocks->g.size > TRIED_SIZE))
        SPRI_TRY(try_again(self, &coarse, self->care->tries - 1, scratch));
    blocks->count = coarse.count;
    return spri_queue_project_blocks(scratch->context, blocks->g.size,
                                     (spri_projection){*blocks, coarse, clusters}, self->error);
}

// NOLINTNEXTLINE(misc-no-recursion): as above
static spr_status cut_level(search *self, spri_blocks *blocks) {
    spr_context *context = self->problem->context;
    const int64_t size = blocks->g.size;
    const bool finest = is_finest(self, blocks);
    const int64_t strictness = blocks->g.constraints > 1 ? STRICTNESS : 1;
    if (size > COARSEST_SIZE && blocks->parts > 1) {
        spri_scratch scratch = spri_scratch_on(context, self->error);
        scratch.status = cut_coarser(self, blocks, &scratch);
        SPRI_TRY(spri_scratch_release(&scratch));
    }
    if (blocks->count == 1)
        SPRI_TRY(context->backend->zero(context, blocks->of, (size_t)size * sizeof *blocks->of,
                                        self->error));
    while (blocks->count < blocks->parts &&
           (finest || size >= SPLIT_SIZE * strictness * blocks->count)) {
        const int64_t tries =
            spri_max(self->care->split_tries, self->care->fewest_split_tries / blocks->count);
        SPRI_TRY(spri_progress_tell(self->progress, "partitioning", -1, self->error));
        SPRI_TRY(spri_split_blocks(context, blocks, (int)tries, self->error));
    }
    spri_refining how = {self->care->steps, self->care->bearable / (double)strictness,
                         finest ? self->problem->counted : 0, .progress = self->progress};
    if (blocks->count == 1)
        return SPR_OK;
    SPRI_TRY(spri_refine_blocks(context, blocks, how, &self->cost, self->error));
    how.is_of_volume = finest && how.counted < size;
    how.steps *= VOLUME_STEPS;
    return how.is_of_volume ? spri_refine_blocks(context, blocks, how, &self->cost, self->error)
                            : SPR_OK;
}

/* A vertex that outweighs a part's limit is made to fill one part exactly, and the others share
 * the remaining parts. That lowers the limit, which more vertices may then outweigh. */
static spr_status find_limit(const spri_kway_problem *problem, int c, spri_constraint *found,
                             spr_error *error) {
    spri_totals totals = {{(double)problem->graph.size, 0}, {0}};
    for (found->limit = INT64_MAX;;) {
        const int64_t cap = found->limit;
        if (problem->graph.weights)
            SPRI_TRY(spri_cap_weights(problem->context, problem->graph.size,
                                      (spri_capping){problem->graph, c, cap}, &totals, error));
        const int64_t light = (int64_t)totals.sums[0], heavy = (int64_t)totals.sums[1];
        const int64_t parts = spri_max(problem->parts - heavy, 1);
        const double allowed =
            fmin((1 + problem->imbalance) * (double)light / (double)parts, (double)light);
        found->total = light + (heavy > 0 ? heavy * cap : 0);
        found->limit =
            spri_min(spri_max(spri_max((int64_t)allowed, spri_ceil_div(light, parts)), 1), cap);
        if (found->limit == cap)
            return SPR_OK;
    }
}

spr_status spri_check_kway(int64_t parts, int64_t vertices, spr_effort effort, spr_error *error) {
    if (parts < 1)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "there must be at least 1 part, not %" PRId64,
                         parts);
    if (parts > spri_max(vertices, 1))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "cannot cut %" PRId64 " vertices into %" PRId64 " parts", vertices, parts);
    if ((unsigned)effort >= SPRI_COUNT(CARE))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not an effort", (int)effort);
    return SPR_OK;
}

spr_status spri_kway(const spri_call *call, const spri_kway_problem *problem, int32_t *part_of) {
    spr_context *context = problem->context, *host = spri_host_of(context);
    const int count = problem->graph.constraints;
    spri_scratch scratch = spri_scratch_on(context, call->error);
    spri_constraint *constraints = spri_scratch_take(&scratch, count, sizeof *constraints);
    double *scales = spri_scratch_take(&scratch, count, sizeof *scales);
    spri_blocks blocks = {problem->graph, constraints,
                          problem->parts, 1,
                          part_of,        .seed = (uint32_t)spri_mix(problem->seed)};
    blocks.g.scales = scales;
    blocks.loads = spri_scratch_take(&scratch, problem->parts * count, sizeof *blocks.loads);
    blocks.is_stale = spri_scratch_take(&scratch, blocks.g.size, sizeof *blocks.is_stale);
    for (int c = 0; c < count && scratch.status == SPR_OK; c++) {
        spri_constraint found = {0};
        scratch.status = find_limit(problem, c, &found, call->error);
        const double scale = SPRI_WHOLE_BULK / count / (double)spri_max(found.total, 1);
        if (scratch.status == SPR_OK)
            scratch.status =
                spri_copy(context, constraints + c, host, &found, sizeof found, call->error);
        if (scratch.status == SPR_OK)
            scratch.status =
                spri_copy(context, scales + c, host, &scale, sizeof scale, call->error);
    }
    search self = {problem, &CARE[problem->effort], call->progress, .error = call->error};
    if (scratch.status == SPR_OK)
        scratch.status = cut_level(&self, &blocks);
    self.parts_fringe = problem->effort == SPR_EFFORT_HIGH;
    if (scratch.status == SPR_OK && self.parts_fringe)
        scratch.status = try_again(&self, &blocks, 1, &scratch);
    return spri_scratch_release(&scratch);
}
