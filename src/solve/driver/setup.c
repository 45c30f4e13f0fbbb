#include "solve/driver/setup.h"

#include "solve/driver/catalogue.h"
#include "solve/driver/condition.h"

#include <float.h>

static spri_scaling_kind scaling_for(const spri_setup *setup) {
    const spr_matrix_view *a = &setup->system->view;
    switch (spri_facts_of(setup->candidate.kind)->demand) {
    case SPRI_DEFINITE: return SPRI_SCALE_BY_DIAGONAL;
    case SPRI_HERMITIAN: return SPRI_SCALE_ALIKE;
    case SPRI_SQUARE: return SPRI_SCALE_APART;
    case SPRI_ANY_SHAPE: break;
    }
    if (setup->problem->options.rank_tolerance >= 0) /* it is in A's own units */
        return SPRI_SCALE_NOTHING;
    return a->rows > a->cols ? SPRI_SCALE_COLUMNS : SPRI_SCALE_APART;
}

static spr_status load_scaled(spri_setup *setup, spri_scaling_kind kind, const spr_policy *policy,
                              spr_error *error) {
    const spri_system *system = setup->system;
    spri_engine *engine = setup->engine;
    spri_free_scaling(&setup->scaling);
    SPRI_TRY(spri_find_scaling(system, kind, setup->candidate.kind == SPR_SOLVER_QR,
                               spri_allowed_host(setup->problem, policy), &setup->scaling, error));
    engine->row_shifts = spr_array_data(setup->scaling.rows);
    engine->col_shifts = spr_array_data(setup->scaling.cols);
    spr_matrix *scaled = NULL;
    if (setup->scaling.rows)
        SPRI_TRY(spri_scale_matrix(system, &setup->scaling, &scaled, error));
    const spr_status status = spri_engine_load(engine, scaled ? scaled : system->a, error);
    spr_matrix_free(scaled);
    return status;
}

spr_status spri_setup_load(spri_setup *setup, const spr_policy *policy, spr_error *error) {
    const spr_matrix_view *a = &setup->system->view;
    const spr_solver_kind kind = setup->candidate.kind;
    if (!setup->engine)
        return SPR_OK;
    const spri_scaling_kind scaling = scaling_for(setup);
    SPRI_TRY(load_scaled(setup, scaling, policy, error));
    /* Scaling the rows would change the weights of a least-squares problem. */
    if (spri_is_least_squares(setup) && scaling == SPRI_SCALE_APART)
        SPRI_TRY(load_scaled(setup, SPRI_SCALE_COLUMNS, policy, error));
    if (spr_solver_is_iterative(kind)) {
        /* An estimate costs a solve, so a good one is kept for the new values. */
        setup->condition = setup->condition < SPRI_ILL_CONDITION ? setup->condition : 0;
        return spri_find_weakness(setup->problem, setup->system,
                                  setup->scaling.spread <= SPRI_EVEN_SPREAD, &setup->weakness,
                                  error);
    }
    setup->condition = 0;
    if (spri_is_dominant(&setup->problem->survey) || a->rows != a->cols ||
        spri_rank_of(setup->engine) < a->rows)
        return SPR_OK;
    SPRI_TRY(spri_estimate_condition(setup->engine, NULL, &setup->condition, error));
    if (kind != SPR_SOLVER_QR && !(setup->condition < SPRI_SINGULAR_CONDITION))
        return SPRI_FAIL(
            error, SPR_ERROR_SINGULAR,
            "the matrix is singular to working precision: its condition is at least %.0e",
            fmin(setup->condition, DBL_MAX / 2));
    return SPR_OK;
}

static spr_status create_engine(spri_setup *setup, spr_error *error) {
    const spri_system *system = setup->system;
    const spri_solver_facts *facts = spri_facts_of(setup->candidate.kind);
    spri_engine *engine = setup->engine = malloc(sizeof *engine);
    if (!engine)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for a solver");
    *engine = (spri_engine){system, &setup->problem->options, setup->order.ordering,
                            .node_rows = setup->problem->node_rows};
    if (!facts->factors)
        return spri_engine_open_iteration(engine, spri_class_of(setup->candidate.preconditioner),
                                          setup->candidate.kind, facts->demand >= SPRI_HERMITIAN,
                                          error);
    return spri_engine_open_factors(engine,
                                    setup->order.is_thin ? &spri_thin_lu_class : facts->factors,
                                    setup->candidate.kind, setup->order.pivots_on_diagonal, error);
}

static spr_status prepare(spri_problem *problem, const spr_policy *policy,
                          spri_orderings *orderings, spri_setup *setup, spr_error *error) {
    if (setup->candidate.on_host)
        SPRI_TRY(spri_host_system(problem, policy, &setup->system, error));
    if (setup->system->view.rows == 0 || setup->system->view.cols == 0) {
        setup->order.method = "none";
        return SPR_OK;
    }
    problem->expects_multigrid = setup->candidate.preconditioner == SPR_PRECONDITIONER_AMG;
    SPRI_TRY(spri_order_for(setup->candidate.kind, problem, setup->system, policy, orderings,
                            &setup->order, error));
    SPRI_TRY(spri_progress_tell((spri_progress){policy->progress, policy->progress_user},
                                "preparing the solver", -1, error));
    SPRI_TRY(create_engine(setup, error));
    return spri_setup_load(setup, policy, error);
}

spr_status spri_setup_create(spri_problem *problem, spri_candidate candidate,
                             const spr_policy *policy, spri_orderings *orderings,
                             spri_setup **setup, spr_error *error) {
    *setup = malloc(sizeof **setup);
    if (!*setup)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory for a solver");
    **setup = (spri_setup){problem, candidate, .system = &problem->home};
    const spr_status status = prepare(problem, policy, orderings, *setup, error);
    if (status != SPR_OK) {
        spri_setup_free(*setup);
        *setup = NULL;
    }
    return status;
}

void spri_setup_free(spri_setup *setup) {
    if (!setup)
        return;
    if (setup->engine)
        spri_engine_close(setup->engine);
    free(setup->engine);
    spri_free_scaling(&setup->scaling);
    spr_ordering_free(setup->order.ordering);
    free(setup);
}
