/* Finding out that a matrix which has been factorised is singular. */
#include "solve/solver.h"

#include <float.h>

/* Past this condition, rounding in A's entries could make it singular. */
static const double SINGULAR_CONDITION = 1e15;

/* The first estimate can be far too high, but not this much too low. */
static const double SURELY_REGULAR = 1e8;

/* Replaces `*y` with the inverse of a probe made from it, and `*size` with its largest magnitude.
 */
static spr_status probe(const spr_solver *solver, spr_array *r, spr_array **y, double *size,
                        spr_error *error) {
    const spri_workplace *place = solver->engine->place;
    spri_pass pass = spri_task(place, SPRI_PROBE, place->view.rows);
    pass.x = spr_array_data(*y);
    pass.r = spr_array_data(r);
    pass.scale = 1 / *size;
    SPRI_TRY(spri_queue_pass(place, pass, error));
    spr_array_free(*y);
    *y = NULL;
    SPRI_TRY(spri_invert(solver, r, NULL, y, error));
    pass.task = SPRI_MEASURE;
    pass.b = spr_array_data(*y);
    spri_totals totals;
    SPRI_TRY(spri_run_task(place, pass, &totals, error));
    *size = totals.maxima[SPRI_FIRST_NOT_FINITE] > 0 ? INFINITY : totals.maxima[SPRI_LARGEST];
    return SPR_OK;
}

/* Rounding turns the zero pivot of a singular matrix into a tiny one. Two steps of a power
 * iteration on |inverse of A| |A| find that out, and are not misled by the scale of rows or
 * columns. */
spr_status spri_check_regular(const spr_solver *solver, spr_error *error) {
    const spri_workplace *place = solver->engine->place;
    spr_array *r = NULL;
    spr_array *y = NULL;
    double condition = 1;
    spr_status status = spri_create_vector(place, place->type, place->view.rows, &r, error);
    if (status == SPR_OK)
        status = probe(solver, r, &y, &condition, error);
    if (status == SPR_OK && condition > SURELY_REGULAR && isfinite(condition))
        status = probe(solver, r, &y, &condition, error);
    spr_array_free(y);
    spr_array_free(r);
    if (status == SPR_OK && !(condition < SINGULAR_CONDITION))
        return SPRI_FAIL(
            error, SPR_ERROR_SINGULAR,
            "the matrix is singular to working precision: its condition is at least %.0e",
            fmin(condition, DBL_MAX / 2));
    return status;
}
