#include "solve/islands.h"

static spr_status run_passes(const spri_system *system, spri_islands pass, spri_weakness *found,
                             spr_error *error) {
    const int64_t rows = system->view.rows;
    spri_totals totals;
    SPRI_TRY(spri_run_begin_islands(system, rows, pass, NULL, error));
    SPRI_TRY(spri_run_join_islands(system, rows, pass, &totals, error));
    if (totals.maxima[SPRI_STIFFEST_BALANCED_ROW] > 0)
        found->contrast = exp2(spri_highest_exponent(&totals, SPRI_STIFFEST_BALANCED_ROW) +
                               spri_highest_exponent(&totals, SPRI_SOFTEST_ROW));
    SPRI_TRY(spri_run_anchor_islands(system, rows, pass, NULL, error));
    SPRI_TRY(spri_run_judge_islands(system, rows, pass, &totals, error));
    found->looseness = fmax(totals.maxima[SPRI_LOOSEST_ISLAND], 1 / SPRI_WELL_ANCHORED);
    return SPR_OK;
}

spr_status spri_find_weakness(const spri_problem *problem, const spri_system *system,
                              spri_weakness *found, spr_error *error) {
    const int64_t rows = system->view.rows;
    *found = (spri_weakness){1, 1};
    if (problem->survey.least_row_sum > SPRI_WELL_ANCHORED)
        return SPR_OK;
    spr_array *room;
    SPRI_TRY(spri_create_vector(system, SPR_I64, 3 * rows, &room, error));
    int64_t *words = spr_array_data(room);
    const spri_islands pass = {system->view, spri_rounding_in_a_sum(system->view.type), words,
                               words + rows, words + 2 * rows};
    const spr_status status = run_passes(system, pass, found, error);
    spr_array_free(room);
    return status;
}
