/* Solving A x = b. Link spreorder::solve; docs/solvers.md has the methods and the licence terms. */
#ifndef SPREORDER_SOLVE_H
#define SPREORDER_SOLVE_H

#include "spreorder/reorder.h"

SPR_BEGIN_C

/* A factorisation or a plan, kept for any number of right-hand sides. It serves one call at a time.
 */
typedef struct spr_solver spr_solver;

typedef enum spr_solver_kind {
    SPR_SOLVER_AUTO = 0, /* chooses, and falls back when a choice fails */
    SPR_SOLVER_CG = 1,
    SPR_SOLVER_BICGSTAB = 2,
    SPR_SOLVER_TRIDIAGONAL = 3,
    SPR_SOLVER_CHOLESKY = 4,
    SPR_SOLVER_LU = 5,
    SPR_SOLVER_QR = 6 /* also least squares, of any shape and rank */
} spr_solver_kind;

/* A static string, such as "cg"; NULL for a value outside the enum. */
SPR_API const char *spr_solver_name(spr_solver_kind kind);

typedef struct spr_solve_options {
    size_t size;
    spr_solver_kind kind;
    /* An ordering of yours, or else the method to find one, or else whichever suits the solver. */
    const spr_ordering *ordering;
    const char *method;
    const spr_reorder_options *reorder; /* may be NULL */
    /* cg and bicgstab stop at this relative residual. 0: 1e-10, or 1e-5 for single precision, or as
     * near as rounding x allows. */
    double tolerance;
    int64_t max_iterations; /* for each right-hand side; 0: by the size */
    /* qr counts a column whose remaining norm is at most this as zero. Negative: by the matrix. */
    double rank_tolerance;
    /* SPR_F32 makes an iterative solver multiply by A's values ROUNDED to 24 bits. Residuals still
     * come from A itself, so x meets the same tolerance, after a restart or two; a system too
     * ill-conditioned for that fails to converge. Naming a direct solver with it is an error. */
    spr_type storage;
} spr_solve_options;
#define SPR_SOLVE_OPTIONS_INIT                                                                     \
    { sizeof(spr_solve_options), SPR_SOLVER_AUTO, NULL, NULL, NULL, 0, 0, -1, SPR_TYPE_AUTO }

/* The errors are recomputed from A and the x returned, in double precision. With several right-hand
 * sides, each number is that of the worst. */
typedef struct spr_solve_report {
    size_t size;
    spr_solver_kind solver; /* that gave x */
    spr_device_kind device;
    const char *method;       /* a static string; "given" for an ordering of yours */
    double relative_residual; /* |b - A x| / |b| in the 2-norm */
    double backward_error;    /* the relative change to A and b that would make x exact */
    int64_t iterations;       /* 0 for a direct solver */
    int64_t rank;             /* -1 where the solver does not find it */
    char account[1024];       /* what was chosen and what failed, for people */
} spr_solve_report;
#define SPR_SOLVE_REPORT_INIT                                                                      \
    { sizeof(spr_solve_report), SPR_SOLVER_AUTO, SPR_CPU, NULL, -1, -1, 0, -1, "" }

/* Orders, and factorises or plans. The iterative and tridiagonal solvers run on the policy's first
 * context, or else the matrix's; the others on the host. The solver may go on sharing the arrays of
 * a borrowed matrix. */
SPR_API spr_status spr_solver_create(const spr_matrix *matrix, const spr_solve_options *options,
                                     const spr_policy *policy, spr_solver **solver,
                                     spr_error *error);

SPR_API void spr_solver_free(spr_solver *solver);

/* b has any type, context and number of columns. x is a new array in the original order, on b's
 * context and in its storage order; it is in single precision only if A and b are. `report` may be
 * NULL. */
SPR_API spr_status spr_solver_solve(spr_solver *solver, const spr_array *b,
                                    const spr_policy *policy, spr_array **x,
                                    spr_solve_report *report, spr_error *error);

/* Both steps, for one b. */
SPR_API spr_status spr_solve(const spr_matrix *matrix, const spr_array *b,
                             const spr_solve_options *options, const spr_policy *policy,
                             spr_array **x, spr_solve_report *report, spr_error *error);

SPR_END_C
#endif
