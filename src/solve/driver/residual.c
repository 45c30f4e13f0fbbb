#include "solve/driver/residual.h"

#include "solve/driver/catalogue.h"

#include <float.h>

/* The smallest size, relative to b, that a row is judged by. Without it, rows in which x decays
 * towards zero would be refined until they underflow. It falls with the spread of the scaling, as
 * rows that much smaller may matter in the caller's units. */
static double floor_of(const spri_setup *setup) {
    return fmax(ldexp(1, (int)spri_min(SPRI_EVEN_SPREAD - setup->scaling.spread, 0)), DBL_MIN);
}

/* A small |r| / |b| proves little where rows differ in size: one penalty row can make up nearly all
 * of b. So the settled rows are left out, and the residual of the others is compared with their own
 * |A| |x|.
 *
 * Scaling by the diagonal gives every row of a definite matrix its proper weight. In any other
 * matrix it may not, so each row must also reach the square root of the tolerance alone. */
static double row_error_of(const spri_residual *self, const spri_totals *totals) {
    const double terms = sqrt(totals->sums[SPRI_RESIDUAL_UNSETTLED_TERMS]) / self->scaled_b_norm;
    const double together = self->unsettled / fmax(terms + self->unsettled, floor_of(self->setup));
    return fmax(together, self->worst_row * self->worst_row);
}

spr_status spri_measure_residual(spri_residual *self, spr_error *error) {
    spri_totals totals;
    self->args.x.data = self->x_largest > 0 ? self->column.x.data : NULL;
    SPRI_TRY(spri_form_residual(self->setup->system->context, self->args.a.rows, self->args,
                                &totals, error));
    if (self->b_norm == 0) {
        self->b_norm = sqrt(totals.sums[SPRI_RESIDUAL_PLAIN]);
        self->scaled_b_norm = sqrt(totals.sums[SPRI_RESIDUAL_SCALED]);
    }
    if (spri_first(&totals, SPRI_RESIDUAL_NOT_FINITE) >= 0)
        return SPRI_FAIL(error,
                         spr_solver_is_iterative(self->setup->candidate.kind) ? SPR_ERROR_BREAKDOWN
                                                                              : SPR_ERROR_RANGE,
                         "row %" PRId64 " of A x, counting from 0, is too large beside b",
                         spri_first(&totals, SPRI_RESIDUAL_NOT_FINITE));
    const double ax_largest = exp2(self->setup->problem->survey.norm_exponent +
                                   log2(self->x_largest) + self->args.plain_shift);
    self->relative = sqrt(totals.sums[SPRI_RESIDUAL_PLAIN]) / self->b_norm;
    self->backward_error =
        totals.maxima[SPRI_RESIDUAL_LARGEST_PLAIN] / (ax_largest + self->b_largest);
    self->scaled = sqrt(totals.sums[SPRI_RESIDUAL_SCALED]) / self->scaled_b_norm;
    self->scaled_terms = sqrt(totals.sums[SPRI_RESIDUAL_TERMS]) / self->scaled_b_norm;
    self->coupled = sqrt(totals.sums[SPRI_RESIDUAL_COUPLED] /
                         fmax(totals.sums[SPRI_RESIDUAL_COUPLED_TERMS], DBL_MIN));
    self->unsettled = sqrt(totals.sums[SPRI_RESIDUAL_UNSETTLED]) / self->scaled_b_norm;
    const bool is_definite = spri_facts_of(self->setup->candidate.kind)->demand == SPRI_DEFINITE;
    self->worst_row = is_definite ? 0 : totals.maxima[SPRI_RESIDUAL_WORST_SHARE];
    self->row_error = row_error_of(self, &totals);
    self->largest_stored = totals.maxima[SPRI_RESIDUAL_LARGEST_STORED];
    return SPR_OK;
}

static spr_status measure_input(const spri_system *system, const char *name, int64_t length,
                                spri_measure_args args, spri_totals *totals, spr_error *error) {
    SPRI_TRY(spri_measure_vector(system->context, length, args, totals, error));
    if (spri_first(totals, SPRI_VECTOR_NOT_FINITE) >= 0)
        return SPRI_FAIL(error, SPR_ERROR_DATA,
                         "%s holds NaN or an infinity in row %" PRId64 ", counting from 0", name,
                         spri_first(totals, SPRI_VECTOR_NOT_FINITE));
    return SPR_OK;
}

/* Shifts bring b near 1, so that no square overflows or vanishes. */
spr_status spri_residual_open(const spri_setup *setup, spri_column column, double settled,
                              spri_residual *self, spr_error *error) {
    const spri_system *system = setup->system;
    const spr_matrix_view a = system->view;
    const int32_t *row_shifts = spr_array_data(setup->scaling.rows);
    *self = (spri_residual){setup, .column = column};
    spri_totals of_b, of_x = {{0}, {0}};
    SPRI_TRY(measure_input(system, "b", a.rows, (spri_measure_args){column.b, .shifts = row_shifts},
                           &of_b, error));
    if (column.has_guess)
        SPRI_TRY(measure_input(system, "the guess", a.cols, (spri_measure_args){.vector = column.x},
                               &of_x, error));
    const double b_largest = of_b.maxima[SPRI_VECTOR_LARGEST];
    if (b_largest == 0) { /* b itself is then the x that replaces any guess */
        const spri_transfer_args copy = {.original = column.x, .permuted = column.b};
        return column.has_guess ? spri_queue_transfer_vector(system->context, a.rows, copy, error)
                                : SPR_OK;
    }
    SPRI_TRY(spri_create_vector(system->context, system->type, a.rows, &self->r, error));
    self->args = (spri_residual_args){
        .a = a,
        .b = column.b,
        .x = column.x,
        .r = spri_vector_of(self->r),
        .shift = -(int)spri_highest_exponent(&of_b, SPRI_VECTOR_SHIFTED_EXPONENT),
        .row_shifts = row_shifts,
        .plain_shift = -spri_exponent(b_largest),
        .settled = settled,
        .least_size = floor_of(setup)};
    self->b_largest = ldexp(b_largest, self->args.plain_shift);
    SPRI_TRY(spri_measure_residual(self, error));
    self->x_largest = of_x.maxima[SPRI_VECTOR_LARGEST];
    return self->x_largest > 0 ? spri_measure_residual(self, error) : SPR_OK;
}

void spri_residual_close(spri_residual *self) {
    spr_array_free(self->kept);
    spr_array_free(self->r);
}

spr_status spri_drop_settled_rows(spri_residual *self, spr_error *error) {
    self->args.dropped = self->args.settled;
    const spr_status status = spri_measure_residual(self, error);
    self->args.dropped = 0;
    return status;
}

static spr_status add_to_x(spri_residual *self, spri_correct_args args, spr_error *error) {
    spri_totals totals;
    args.x = self->column.x;
    args.rounds_to_single = self->column.is_single && !self->args.is_exact;
    SPRI_TRY(
        spri_add_correction(self->setup->system->context, self->args.a.cols, args, &totals, error));
    if (spri_first(&totals, SPRI_VECTOR_NOT_FINITE) >= 0)
        return SPRI_FAIL(error, SPR_ERROR_RANGE,
                         "row %" PRId64 " of x, counting from 0, is too large for its type",
                         spri_first(&totals, SPRI_VECTOR_NOT_FINITE));
    self->x_largest = totals.maxima[SPRI_VECTOR_LARGEST];
    return spri_measure_residual(self, error);
}

spr_status spri_unround_x(spri_residual *self, spr_error *error) {
    self->args.is_exact = true;
    return spri_measure_residual(self, error);
}

spr_status spri_round_x(spri_residual *self, spr_error *error) {
    self->args.is_exact = false;
    return add_to_x(self, (spri_correct_args){0}, error);
}

spr_status spri_keep_x(spri_residual *self, spr_error *error) {
    const spri_system *system = self->setup->system;
    if (!self->kept)
        SPRI_TRY(spri_create_vector(system->context, system->type, system->view.cols, &self->kept,
                                    error));
    const spri_transfer_args args = {self->column.x, spri_vector_of(self->kept), .permutes = true};
    return spri_queue_transfer_vector(system->context, system->view.cols, args, error);
}

spr_status spri_measure_change(const spri_residual *self, double *change, spr_error *error) {
    spri_totals totals;
    const spri_measure_args args = {self->column.x, .less = spri_vector_of(self->kept)};
    SPRI_TRY(
        spri_measure_vector(self->setup->system->context, self->args.a.cols, args, &totals, error));
    *change = totals.maxima[SPRI_VECTOR_LARGEST] / fmax(self->x_largest, DBL_MIN);
    return SPR_OK;
}

/* What an engine is given is near 1 too, as it may work in single precision. */
static int shift_for_engine(const spri_residual *self) {
    return -spri_exponent(self->largest_stored);
}

spr_status spri_solve_for_residual(const spri_residual *self, spri_effort *effort,
                                   spr_error *error) {
    spri_engine *engine = self->setup->engine;
    const spri_transfer_args args = {.original = self->args.r,
                                     .permuted = spri_vector_of(engine->in),
                                     .old_of_new =
                                         spri_map_in(engine->ordering, SPR_ROWS, SPR_OLD_OF_NEW),
                                     .permutes = true,
                                     .shift = shift_for_engine(self)};
    SPRI_TRY(
        spri_queue_transfer_vector(self->setup->system->context, self->args.a.rows, args, error));
    return spri_engine_solve(engine, effort, error);
}

spr_status spri_correct_x(spri_residual *self, spr_error *error) {
    const spri_engine *engine = self->setup->engine;
    const spri_correct_args args = {.step = spri_vector_of(engine->out),
                                    .new_of_old =
                                        spri_map_in(engine->ordering, SPR_COLUMNS, SPR_NEW_OF_OLD),
                                    .shift = -self->args.shift - shift_for_engine(self),
                                    .shifts = engine->col_shifts};
    return add_to_x(self, args, error);
}

spr_status spri_measure_gradient(const spri_residual *self, double *gradient, spr_error *error) {
    const spr_matrix_view *a = &self->args.a;
    const int32_t *col_shifts = spr_array_data(self->setup->scaling.cols);
    const int overall = col_shifts ? 0 : -(int)self->setup->problem->survey.norm_exponent;
    spr_array *room;
    SPRI_TRY(
        spri_create_vector(self->setup->system->context, SPR_COMPLEX_F64, a->cols, &room, error));
    spr_complex *sums = spr_array_data(room);
    double a_squares = 0, squares = 0;
    for (int64_t row = 0; row < a->rows; row++) {
        const spr_complex r = spri_read(self->args.r, row);
        for (spri_range k = spri_entries_of_row(a, row); k.begin < k.end; k.begin++) {
            const int64_t col = spri_column_at(a, k.begin);
            const spr_complex value =
                spri_shifted(spri_value_at(a, k.begin), overall + spri_shift_at(col_shifts, col));
            sums[col].real += value.real * r.real + value.imag * r.imag;
            sums[col].imag += value.real * r.imag - value.imag * r.real;
            a_squares += spri_squared_modulus(value);
        }
    }
    for (int64_t col = 0; col < a->cols; col++)
        squares += spri_squared_modulus(sums[col]);
    spr_array_free(room);
    *gradient = a_squares > 0 ? sqrt(squares / a_squares) / self->scaled_b_norm : 0;
    return SPR_OK;
}
