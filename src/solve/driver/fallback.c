#include "solve/driver/fallback.h"

#include "solve/driver/catalogue.h"
#include "solve/driver/sentences.h"

static bool is_numerical(spr_status status) {
    return status == SPR_ERROR_SINGULAR || status == SPR_ERROR_NOT_POSITIVE_DEFINITE ||
           status == SPR_ERROR_BREAKDOWN || status == SPR_ERROR_NOT_CONVERGED;
}

static bool is_for_hermitian(spr_solver_kind kind) {
    return spri_facts_of(kind)->demand >= SPRI_HERMITIAN;
}

/* Whether the iteration `next` could succeed where `failed` did not. */
static bool may_iterate_better(const spri_problem *problem, const spri_candidates *candidates,
                               spri_candidate failed, spr_status status, spri_candidate next) {
    if (failed.preconditioner == SPR_PRECONDITIONER_AMG && candidates->tries_multigrid &&
        (status != SPR_ERROR_NOT_CONVERGED || problem->options.max_iterations == 0))
        return true;
    if (status == SPR_ERROR_NOT_POSITIVE_DEFINITE)
        return next.kind != failed.kind;
    if (status != SPR_ERROR_NOT_CONVERGED)
        return is_numerical(status) || failed.preconditioner == SPR_PRECONDITIONER_FSAI;
    /* MINRES does no better than CG. Their FSAI is definite, and so rarely the one at fault. */
    if (next.kind != failed.kind)
        return !is_for_hermitian(failed.kind);
    return problem->options.max_iterations == 0 &&
           !(is_for_hermitian(failed.kind) && spri_is_on_trial(candidates));
}

static bool may_do_better(const spri_problem *problem, const spri_candidates *candidates,
                          spr_status status, spri_candidate next) {
    const spri_candidate failed = candidates->list[candidates->current];
    const bool is_out_of_memory = status == SPR_ERROR_MEMORY || status == SPR_ERROR_DEVICE_MEMORY;
    if (status == SPR_ERROR_CANCELLED || status == SPR_ERROR_DATA || status == SPR_ERROR_ARGUMENT ||
        status == SPR_ERROR_NO_ROUTE)
        return false;
    if (status == SPR_ERROR_SINGULAR && failed.on_host && !failed.is_for_singular)
        return next.is_for_singular;
    if (next.is_for_singular != failed.is_for_singular)
        return false;
    if (is_out_of_memory && next.kind == failed.kind)
        return true;
    if (spr_solver_is_iterative(failed.kind) && spr_solver_is_iterative(next.kind))
        return may_iterate_better(problem, candidates, failed, status, next);
    return status != SPR_ERROR_MEMORY && !(status == SPR_ERROR_RANGE && failed.on_host);
}

spr_status spri_fall_back(const spri_problem *problem, spri_candidates *candidates,
                          spr_error *failure) {
    const spri_candidate failed = candidates->list[candidates->current];
    int next = candidates->current + 1;
    while (next < candidates->count &&
           !may_do_better(problem, candidates, failure->status, candidates->list[next]))
        next++;
    if (next == candidates->count && failed.is_for_singular && is_numerical(failure->status))
        return SPRI_FAIL(failure, SPR_ERROR_SINGULAR, "%s, and no x was found for this b",
                         candidates->singular.message);
    if (next == candidates->count)
        return failure->status;
    if (!failed.is_for_singular)
        candidates->singular = *failure;
    const bool names_preconditioner = failed.preconditioner == SPR_PRECONDITIONER_FSAI ||
                                      failed.preconditioner == SPR_PRECONDITIONER_AMG;
    SPRI_ADD_SENTENCE(candidates->account, "%s%s%s failed%s (%.400s).",
                      spr_solver_name(failed.kind), names_preconditioner ? " with " : "",
                      names_preconditioner ? spr_preconditioner_name(failed.preconditioner) : "",
                      !failed.on_host && !spri_is_host(problem->home.context) ? " on the GPU" : "",
                      failure->message);
    candidates->current = next;
    return SPR_OK;
}

bool spri_is_on_trial(const spri_candidates *candidates) {
    for (int i = candidates->current + 1; i < candidates->count; i++)
        if (!spr_solver_is_iterative(candidates->list[i].kind))
            return true;
    return candidates->list[candidates->current].is_for_singular;
}
