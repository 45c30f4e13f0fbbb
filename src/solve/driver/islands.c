#include "solve/driver/islands.h"

/* An entry is strong from this share of its row's largest off the diagonal. The first share is
 * usual in multigrid. It splits a stretched mesh into lines, each of which looks well anchored by
 * its neighbours. So if islands are linked, they are judged again under the second. */
static const double STRONG_SHARES[] = {1e-2, 1e-6};

static spr_status run_passes(const spri_system *system, spri_islands args, spri_weakness *found,
                             spr_error *error) {
    const int64_t rows = system->view.rows;
    bool are_linked = true;
    for (int i = 0; i < SPRI_COUNT(STRONG_SHARES) && are_linked; i++) {
        spri_totals totals;
        args.strong = STRONG_SHARES[i];
        SPRI_TRY(spri_queue_begin_islands(system->context, rows, args, error));
        SPRI_TRY(spri_join_islands(system->context, rows, args, &totals, error));
        if (totals.maxima[SPRI_STIFFEST_BALANCED_ROW] > 0)
            found->contrast = exp2(spri_highest_exponent(&totals, SPRI_STIFFEST_BALANCED_ROW) +
                                   spri_highest_exponent(&totals, SPRI_SOFTEST_ROW));
        SPRI_TRY(spri_queue_anchor_islands(system->context, rows, args, error));
        SPRI_TRY(spri_judge_islands(system->context, rows, args, &totals, error));
        /* Below this, the sums were cut short, and depend on the threads. */
        found->looseness = fmax(fmax(found->looseness, 1 / SPRI_WELL_ANCHORED),
                                totals.maxima[SPRI_LOOSEST_ISLAND]);
        are_linked = totals.maxima[SPRI_ISLANDS_ARE_LINKED] > 0;
    }
    return SPR_OK;
}

spr_status spri_find_weakness(const spri_problem *problem, const spri_system *system, bool is_even,
                              spri_weakness *found, spr_error *error) {
    const int64_t rows = system->view.rows;
    *found = (spri_weakness){1, 1};
    if (problem->survey.least_row_sum > SPRI_WELL_ANCHORED)
        return SPR_OK;
    /* A narrow band means a long domain, whose condition is at least that of a 1D Laplacian of its
     * length. */
    const double length = (double)rows / (double)(problem->survey.bandwidth + 1);
    found->looseness = pow(length / M_PI_2, 2);
    spr_array *room;
    SPRI_TRY(spri_create_vector(system->context, SPR_I64, 4 * rows, &room, error));
    int64_t *words = spr_array_data(room);
    const spri_islands args = {system->view,
                               spri_rounding_in_a_sum(system->view.type),
                               .is_even = is_even,
                               .parents = words,
                               .sizes = words + rows,
                               .anchorings = words + 2 * rows,
                               .links = words + 3 * rows};
    const spr_status status = run_passes(system, args, found, error);
    spr_array_free(room);
    return status;
}
