#include "solve/driver/catalogue.h"

static const spri_solver_facts SOLVERS[] = {
    [SPR_SOLVER_AUTO] = {.name = "auto"},
    [SPR_SOLVER_CG] = {"cg", NULL, SPRI_DEFINITE, .runs_on_gpu = true},
    [SPR_SOLVER_MINRES] = {"minres", NULL, SPRI_HERMITIAN, .runs_on_gpu = true},
    [SPR_SOLVER_BICGSTAB] = {"bicgstab", NULL, SPRI_SQUARE, .runs_on_gpu = true},
    [SPR_SOLVER_GMRES] = {"gmres", NULL, SPRI_SQUARE, .runs_on_gpu = true},
    [SPR_SOLVER_TRIDIAGONAL] = {"tridiagonal", &spri_tridiagonal_class, SPRI_SQUARE,
                                .runs_on_gpu = true},
    [SPR_SOLVER_CHOLESKY] = {"cholesky", &spri_cholesky_class, .demand = SPRI_DEFINITE},
    [SPR_SOLVER_LU] = {"lu", &spri_lu_class, SPRI_SQUARE, .permutes_sides_apart = true},
    [SPR_SOLVER_QR] = {"qr", &spri_qr_class, SPRI_ANY_SHAPE, .permutes_sides_apart = true}};

static const struct {
    const char *name;
    const spri_operator_class *class;
} PRECONDITIONERS[] = {
    [SPR_PRECONDITIONER_AUTO] = {"auto", NULL},
    [SPR_PRECONDITIONER_NONE] = {"none", &spri_identity_class},
    [SPR_PRECONDITIONER_JACOBI] = {"jacobi", &spri_jacobi_class},
    [SPR_PRECONDITIONER_BLOCK_JACOBI] = {"block-jacobi", &spri_block_jacobi_class},
    [SPR_PRECONDITIONER_FSAI] = {"fsai", &spri_fsai_class},
    [SPR_PRECONDITIONER_AMG] = {"amg", &spri_multigrid_class},
    [SPR_PRECONDITIONER_OWN] = {"own", &spri_own_preconditioner_class}};

const spri_solver_facts *spri_facts_of(spr_solver_kind kind) {
    return &SOLVERS[kind];
}

const spri_operator_class *spri_class_of(spr_preconditioner preconditioner) {
    return PRECONDITIONERS[preconditioner].class;
}

const char *spr_solver_name(spr_solver_kind kind) {
    return (unsigned)kind < SPRI_COUNT(SOLVERS) ? SOLVERS[kind].name : NULL;
}

bool spr_solver_is_iterative(spr_solver_kind kind) {
    return spr_solver_name(kind) && kind != SPR_SOLVER_AUTO && !SOLVERS[kind].factors;
}

const char *spr_preconditioner_name(spr_preconditioner preconditioner) {
    return (unsigned)preconditioner < SPRI_COUNT(PRECONDITIONERS)
               ? PRECONDITIONERS[preconditioner].name
               : NULL;
}
