/* Bringing b to a solver's engine, and x back. */
#include "core/sized.h"
#include "solve/solver.h"

#include <stdio.h>

/* x in double precision, stored like `b`, which is packed on the engine's workplace. A real matrix
 * takes the real and the imaginary parts of a complex b as two columns. */
static spr_status solve_columns(const spr_solver *solver, spr_array *b, spr_array *x,
                                spri_column column, spr_solve_report *report, spr_error *error) {
    const spr_array_view shape = spr_array_get_view(b);
    const size_t size = spr_type_size(solver->engine->place->type);
    const int64_t parts = (int64_t)(spr_type_size(shape.type) / size);
    const bool by_row = shape.storage == SPR_ROW_MAJOR;
    column.stride = parts * (by_row ? shape.cols : 1);
    for (int64_t i = 0; i < shape.cols * parts; i++) {
        const int64_t col = i / parts;
        column.b = (char *)spr_array_data(b) +
                   (size_t)((by_row ? col : col * shape.rows) * parts + i % parts) * size;
        column.x =
            (char *)spr_array_data(x) +
            (size_t)((by_row ? col : col * spr_array_get_view(x).rows) * parts + i % parts) * size;
        const spr_status status = spri_solve_column(solver, column, report, error);
        if (status != SPR_OK && shape.cols > 1)
            spri_error_prefix(error, "right-hand side %" PRId64 ", counting from 0", col);
        SPRI_TRY(status);
    }
    return SPR_OK;
}

static spr_status solve_by_engine(const spr_solver *solver, const spr_array *b,
                                  const spr_policy *policy, spr_array **x, spr_solve_report *report,
                                  spr_error *error) {
    const spri_workplace *place = solver->engine->place;
    spr_array_view shape = spr_array_get_view(b);
    const bool is_complex = spri_is_complex(shape.type) || spri_is_complex(place->type);
    const spri_column column = {.is_single =
                                    spri_is_single(shape.type) && spri_is_single(place->view.type),
                                .progress = {policy->progress, policy->progress_user}};
    shape.type = is_complex ? SPR_COMPLEX_F64 : SPR_F64;
    shape.rows = place->view.cols;
    *report = (spr_solve_report){sizeof *report,
                                 solver->candidates[solver->current].kind,
                                 spr_context_kind(place->context),
                                 solver->in_use.method,
                                 0,
                                 0,
                                 0,
                                 solver->engine->rank,
                                 ""};
    snprintf(report->account, sizeof report->account, "%s", solver->account);
    spr_array *moved = NULL, *wide_b = NULL, *wide_x = NULL, *rounded = NULL;
    spr_status status = spr_array_copy(b, place->context, &moved, error);
    if (status == SPR_OK && spr_array_get_view(b).type != shape.type)
        status = spr_array_cast(moved, shape.type, &wide_b, error);
    if (status == SPR_OK)
        status = spr_array_create(place->context, shape, &wide_x, error);
    if (status == SPR_OK)
        status = solve_columns(solver, wide_b ? wide_b : moved, wide_x, column, report, error);
    if (status == SPR_OK && column.is_single)
        status = spr_array_cast(wide_x, is_complex ? SPR_COMPLEX_F32 : SPR_F32, &rounded, error);
    if (status == SPR_OK)
        status = spr_array_copy(rounded ? rounded : wide_x, spr_array_context(b), x, error);
    spr_array_free(rounded);
    spr_array_free(wide_x);
    spr_array_free(wide_b);
    spr_array_free(moved);
    return status;
}

spr_status spr_solver_solve(spr_solver *solver, const spr_array *b, const spr_policy *policy,
                            spr_array **x, spr_solve_report *report, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(x, error);
    SPRI_REQUIRE(solver, error);
    SPRI_REQUIRE(b, error);
    spr_policy steering;
    SPRI_TRY(spri_read_policy(policy, &steering, error));
    if (spr_array_get_view(b).rows != solver->home.view.rows)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "b has %" PRId64 " rows, but the matrix has %" PRId64,
                         spr_array_get_view(b).rows, solver->home.view.rows);
    spr_solve_report found = SPR_SOLVE_REPORT_INIT;
    spr_error failure;
    spr_status status = spri_ensure_engine(solver, &steering, &failure);
    while (status == SPR_OK &&
           solve_by_engine(solver, b, &steering, x, &found, &failure) != SPR_OK) {
        status = spri_fall_back(solver, &failure);
        if (status == SPR_OK)
            status = spri_ensure_engine(solver, &steering, &failure);
    }
    if (status == SPR_OK && report)
        status = spri_give_results(report, &found, "spr_solve_report", &failure);
    if (status == SPR_OK)
        return SPR_OK;
    spr_array_free(*x);
    *x = NULL;
    return spri_pass_on(&failure, error);
}

spr_status spr_solve(const spr_matrix *matrix, const spr_array *b, const spr_solve_options *options,
                     const spr_policy *policy, spr_array **x, spr_solve_report *report,
                     spr_error *error) {
    SPRI_REQUIRE_OUTPUT(x, error);
    SPRI_REQUIRE(b, error);
    spr_solver *solver;
    SPRI_TRY(spr_solver_create(matrix, options, policy, &solver, error));
    const spr_status status = spr_solver_solve(solver, b, policy, x, report, error);
    spr_solver_free(solver);
    return status;
}
