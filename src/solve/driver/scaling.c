#include "solve/driver/scaling.h"

#include "solve/driver/curtis_reid.h"

#include <stdlib.h>

/* Scaling costs a copy of the values, and makes an iteration's residual differ from the caller's.
 * So it waits for a spread of over four digits, or for entries whose products might leave the range
 * of a float. */
enum { HARMLESS_SPREAD = 14, HARMLESS_SHIFT = 40 };

/* A scaling leaves each row and column a largest entry near 1. It is poor if the mean exponent of
 * all entries is this far below, and another must beat it by a margin. */
static const double POOR_EXPONENT = -8, MARGIN = 0.5;

typedef struct trial {
    spri_scaling scaling;
    bool is_harmless;
    double mean_exponent;
} trial;

static spri_shifts shifts_of(const spri_system *system, const spri_scaling *scaling) {
    return (spri_shifts){system->view, spr_array_data(scaling->rows),
                         spr_array_data(scaling->cols)};
}

static spr_status create_shifts(const spri_system *system, spri_scaling *scaling,
                                spr_error *error) {
    SPRI_TRY(
        spri_create_vector(system->context, SPR_I32, system->view.rows, &scaling->rows, error));
    return spri_create_vector(system->context, SPR_I32, system->view.cols, &scaling->cols, error);
}

/* The columns' shifts must be 0. */
static spr_status shift_columns(const spri_system *system, spri_shifts shifts, spr_error *error) {
    SPRI_TRY(spri_queue_find_column_peaks(system->context, shifts.a.rows, shifts, error));
    return spri_queue_shift_columns(system->context, shifts.a.cols, shifts, error);
}

static spr_status measure_spread(const spri_system *system, trial *tried, spr_error *error) {
    spri_totals totals;
    SPRI_TRY(spri_measure_shifts(system->context, spri_max(system->view.rows, system->view.cols),
                                 shifts_of(system, &tried->scaling), &totals, error));
    const double up = spri_highest_exponent(&totals, SPRI_ROWS_UP) +
                      spri_highest_exponent(&totals, SPRI_COLUMNS_UP);
    const double down = spri_highest_exponent(&totals, SPRI_ROWS_DOWN) +
                        spri_highest_exponent(&totals, SPRI_COLUMNS_DOWN);
    tried->scaling.spread = (int)(up + down);
    tried->is_harmless = up + down <= HARMLESS_SPREAD && fmax(up, down) <= HARMLESS_SHIFT;
    return SPR_OK;
}

static spr_status measure_entries(const spri_system *system, trial *tried, spr_error *error) {
    spri_totals totals;
    SPRI_TRY(spri_shift_entries(system->context, system->view.rows,
                                (spri_scale_args){.shifts = shifts_of(system, &tried->scaling)},
                                &totals, error));
    tried->mean_exponent =
        totals.sums[SPRI_SCALE_EXPONENTS] / fmax(totals.sums[SPRI_SCALE_NONZEROS], 1);
    return SPR_OK;
}

/* Columns, and then rows, by their largest entries. With a `host`, the rows first take Curtis and
 * Reid's shifts. */
static spr_status start_with_columns(const spri_system *system, spr_context *host, trial *tried,
                                     spr_error *error) {
    SPRI_TRY(create_shifts(system, &tried->scaling, error));
    const spri_shifts shifts = shifts_of(system, &tried->scaling);
    if (host)
        SPRI_TRY(spri_curtis_reid(system->a, host, tried->scaling.rows, error));
    SPRI_TRY(shift_columns(system, shifts, error));
    SPRI_TRY(spri_queue_shift_rows(system->context, shifts.a.rows, shifts, error));
    SPRI_TRY(measure_spread(system, tried, error));
    return measure_entries(system, tried, error);
}

static spr_status try_to_beat(const spri_system *system, spr_context *host, trial *best,
                              spr_error *error) {
    trial other = {0};
    const spr_status status = start_with_columns(system, host, &other, error);
    if (status == SPR_OK && other.mean_exponent > best->mean_exponent + MARGIN) {
        const trial worse = *best;
        *best = other;
        other = worse;
    }
    spri_free_scaling(&other.scaling);
    return status;
}

/* Scaling by the largest entries corrects the units of whichever side goes first, and penalty rows.
 * If both sides have odd units, it needs a least-squares fit of the exponents to start from. */
static spr_status scale_both_sides(const spri_system *system, spr_context *host, trial *best,
                                   spr_error *error) {
    const spri_shifts shifts = shifts_of(system, &best->scaling);
    SPRI_TRY(spri_queue_shift_rows(system->context, shifts.a.rows, shifts, error));
    SPRI_TRY(shift_columns(system, shifts, error));
    SPRI_TRY(measure_spread(system, best, error));
    if (best->scaling.spread <= HARMLESS_SPREAD)
        return SPR_OK;
    SPRI_TRY(measure_entries(system, best, error));
    SPRI_TRY(try_to_beat(system, NULL, best, error));
    return host && best->mean_exponent < POOR_EXPONENT ? try_to_beat(system, host, best, error)
                                                       : SPR_OK;
}

static spr_status find(const spri_system *system, spri_scaling_kind kind, spr_context *host,
                       trial *found, spr_error *error) {
    const int64_t rows = system->view.rows;
    SPRI_TRY(create_shifts(system, &found->scaling, error));
    if (kind == SPRI_SCALE_APART)
        return scale_both_sides(system, host, found, error);
    if (kind == SPRI_SCALE_ALIKE) {
        SPRI_TRY(scale_both_sides(system, host, found, error));
        SPRI_TRY(spri_queue_average_shifts(system->context, rows,
                                           shifts_of(system, &found->scaling), error));
    } else if (kind == SPRI_SCALE_COLUMNS) {
        SPRI_TRY(shift_columns(system, shifts_of(system, &found->scaling), error));
    } else {
        SPRI_TRY(spri_queue_shift_by_diagonal(system->context, rows,
                                              shifts_of(system, &found->scaling), error));
    }
    return measure_spread(system, found, error);
}

spr_status spri_find_scaling(const spri_system *system, spri_scaling_kind kind, bool insists,
                             spr_context *host, spri_scaling *scaling, spr_error *error) {
    trial found = {0};
    const spr_status status =
        kind == SPRI_SCALE_NOTHING ? SPR_OK : find(system, kind, host, &found, error);
    *scaling = found.scaling;
    if (found.is_harmless && !insists)
        spri_free_scaling(scaling);
    return status;
}

void spri_free_scaling(spri_scaling *scaling) {
    spr_array_free(scaling->rows);
    spr_array_free(scaling->cols);
    scaling->rows = scaling->cols = NULL;
}

/* Keeps a scaled matrix's arrays for as long as anything, such as a plan, shares one of them. */
typedef struct lender {
    spr_matrix *pattern;
    spr_array *values;
    int lent; /* arrays */
} lender;

static void take_back(void *data, void *user) {
    lender *self = user;
    if (data == spr_array_data(self->values)) {
        spr_array_free(self->values);
        self->values = NULL;
    }
    if (--self->lent > 0)
        return;
    spr_array_free(self->values);
    spr_matrix_free(self->pattern);
    free(self);
}

static spr_status lend(const spri_system *system, const spri_scaling *scaling, lender *self,
                       spr_matrix **scaled, spr_error *error) {
    const spr_type type = spri_iteration_type(system);
    SPRI_TRY(spr_matrix_cast(system->a, SPR_PATTERN, system->view.widths, &self->pattern, error));
    SPRI_TRY(spri_create_vector(system->context, type, system->view.nnz, &self->values, error));
    const spri_scale_args args = {shifts_of(system, scaling), type, spr_array_data(self->values)};
    SPRI_TRY(spri_shift_entries(system->context, system->view.rows, args, NULL, error));
    spr_matrix_view view = spr_matrix_get_view(self->pattern);
    view.type = type;
    view.values = args.values;
    SPRI_TRY(spr_matrix_adopt(system->context, view, take_back, self, scaled, error));
    self->lent += (view.offsets != NULL) + (view.col_indices != NULL) + (view.values != NULL);
    return SPR_OK;
}

spr_status spri_scale_matrix(const spri_system *system, const spri_scaling *scaling,
                             spr_matrix **scaled, spr_error *error) {
    lender *self = calloc(1, sizeof *self);
    if (!self)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for a solver");
    self->lent = 1; /* to this function */
    const spr_status status = lend(system, scaling, self, scaled, error);
    take_back(self, self);
    return status;
}
