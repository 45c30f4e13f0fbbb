#include "reorder/kway/loops/split.h"

static spr_status split(spri_splitting *in, spri_scratch *scratch) {
    spr_context *context = scratch->context;
    spr_error *error = scratch->error;
    const spri_graph *g = &in->b.g;
    in->places = spri_scratch_take(scratch, g->size, sizeof *in->places);
    in->words = spri_scratch_take(scratch, g->size * in->tries, sizeof *in->words);
    in->moves = spri_scratch_take(scratch, g->size * in->tries, sizeof *in->moves);
    in->winners = spri_scratch_take(scratch, in->b.count, sizeof *in->winners);
    SPRI_TRY(spri_list_members(in->b.of, g->size, in->b.count, scratch, &in->members));
    SPRI_TRY(spri_queue_prepare_split(context, g->size, *in, error));
    const spri_workload load = {in->b.count * in->tries,
                                .work = (g->size + g->edges) * in->tries * SPRI_SPLIT_PASSES,
                                .most_work = 1};
    SPRI_TRY(spri_queue_bisect(context, load, *in, error));
    return spri_queue_take_sides(context, g->size, *in, error);
}

spr_status spri_split_blocks(spr_context *context, spri_blocks *blocks, int tries,
                             spr_error *error) {
    spri_splitting in = {*blocks, spri_min(2 * blocks->count, blocks->parts), .tries = tries};
    spri_scratch scratch = spri_scratch_on(context, error);
    scratch.status = split(&in, &scratch);
    blocks->count = in.next_count;
    return spri_scratch_release(&scratch);
}
