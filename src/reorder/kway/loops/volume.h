/* Refining a rectangular matrix's volume, which its graph's cut only resembles.
 *
 * A column ties a row to each part in which it has another row. With c others there, the tie is
 * c / (c + softness) of a full one. With no softness, the gain of a move is exactly the volume that
 * it saves, but most moves save none. With some, a row also leaves a part that few share with it.
 */
#ifndef SPRI_REORDER_KWAY_LOOPS_VOLUME_H
#define SPRI_REORDER_KWAY_LOOPS_VOLUME_H

#include "reorder/kway/loops/refine.h"

/* A column in more parts ties nothing, so that a step stays linear. Few moves could help it. */
enum { SPRI_MOST_SPAN = 32 };

/* The rows' edges come first, and are half of all. */
SPRI_PORTABLE spri_cell *spri_pins_of(const spri_refinement *in, int64_t column) {
    return in->pins + (spri_first_edge(&in->b.g, column) - in->b.g.edges / 2);
}

SPRI_PORTABLE int64_t spri_work_if_column(const spri_refinement *in, int64_t v) {
    return v >= in->rows ? spri_work_of(&in->b.g, v) : 0;
}

SPRI_FOR_EACH_TEAM(count_pins, spri_refinement, column, spri_work_if_column, spri_prefetch_blocks) {
    const spri_graph *g = &in->b.g;
    SPRI_SHARE_EDGES (team, k, g, column)
        spri_tally_add(team, in->b.of[g->neighbours[k]], 1);
    const int32_t span = spri_tally_close(team);
    SPRI_SHARE (team, i, 0, span)
        spri_pins_of(in, column)[i] = spri_tally_take(team, i);
    if (team->lane == 0)
        in->spans[column - in->rows] = span;
}

SPRI_PORTABLE int64_t spri_work_of_row(const spri_refinement *in, int64_t row) {
    return !in->evicts || spri_needs_refuge(in, row) ? spri_work_of(&in->b.g, row) * SPRI_MOST_SPAN
                                                     : 0;
}

SPRI_FOR_EACH_TEAM(find_options_of_rows, spri_refinement, row, spri_work_of_row,
                   SPRI_PREPARE_NOTHING) {
    const spri_graph *g = &in->b.g;
    const float softness = (float)fmax(in->tolerance, 0.0);
    SPRI_SHARE_EDGES (team, k, g, row) {
        const int32_t span = in->spans[g->neighbours[k] - in->rows];
        const spri_cell *pins = spri_pins_of(in, g->neighbours[k]);
        for (int32_t i = 0; i < span && span <= SPRI_MOST_SPAN; i++) {
            const float others = (float)(pins[i].sum - (pins[i].key == in->b.of[row]));
            if (others > 0)
                spri_tally_add(team, pins[i].key,
                               (uint32_t)((float)SPRI_FULL_TIE * others / (others + softness)));
        }
    }
    spri_keep_option(in, row, 0, team);
}

/* Gains hold only if the rows around stay, so only half of the candidates go. */
SPRI_FOR_EACH(confirm_by_lot, spri_refinement, row) {
    if (spri_is_candidate(in, row) && spri_wins(spri_shuffle(row, in->b.seed), 1, 2))
        spri_apply_if_it_gains(in, row, in->options[row].gain);
}

#endif
