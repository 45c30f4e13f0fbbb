/** @file
 * Solving A x = b. Link spreorder::solve; docs/solvers.md has the methods and the licence terms. */
#ifndef SPREORDER_SOLVE_H
#define SPREORDER_SOLVE_H

#include "spreorder/assembly.h"
#include "spreorder/reorder.h"

SPR_BEGIN_C

/** A factorisation or a plan, kept for any number of right-hand sides and of new values. It serves
 * one call at a time. */
typedef struct spr_solver spr_solver;

/** A method of solving. */
typedef enum spr_solver_kind {
    SPR_SOLVER_AUTO = 0,        /**< chooses, and falls back when a choice fails */
    SPR_SOLVER_CG = 1,          /**< iterative, for positive definite matrices */
    SPR_SOLVER_BICGSTAB = 2,    /**< iterative, for any square matrix */
    SPR_SOLVER_TRIDIAGONAL = 3, /**< direct, for a matrix that is so in some order */
    SPR_SOLVER_CHOLESKY = 4,    /**< direct, for positive definite matrices */
    SPR_SOLVER_LU = 5,          /**< direct, for any square matrix */
    SPR_SOLVER_QR = 6,          /**< also least squares, of any shape and rank */
    SPR_SOLVER_GMRES = 7,       /**< iterative and restarted, for any square matrix */
    SPR_SOLVER_MINRES = 8       /**< iterative, for Hermitian matrices, indefinite or not */
} spr_solver_kind;

/** A static string for `kind`, such as "cg"; NULL for a value outside the enum. */
SPR_API const char *spr_solver_name(spr_solver_kind kind);

/** Whether `kind` is cg, bicgstab, gmres or minres. */
SPR_API bool spr_solver_is_iterative(spr_solver_kind kind);

/** A preconditioner for the iterative solvers. */
typedef enum spr_preconditioner {
    SPR_PRECONDITIONER_AUTO = 0,         /**< yours if you give one; else chooses, and falls back */
    SPR_PRECONDITIONER_NONE = 1,         /**< the identity */
    SPR_PRECONDITIONER_JACOBI = 2,       /**< the inverse of the diagonal */
    SPR_PRECONDITIONER_BLOCK_JACOBI = 3, /**< the inverses of the diagonal blocks that it finds */
    SPR_PRECONDITIONER_FSAI = 4,         /**< a factorised sparse approximate inverse */
    SPR_PRECONDITIONER_AMG = 5,          /**< a cycle of smoothed aggregation multigrid */
    /** The options' `precondition` or `approximate_inverse`. It stands apart from the built-in
     * ones, so that later releases can add to those. */
    SPR_PRECONDITIONER_OWN = 15
} spr_preconditioner;

/** A static string for `preconditioner`, such as "fsai"; NULL for a value outside the enum. */
SPR_API const char *spr_preconditioner_name(spr_preconditioner preconditioner);

/** Sets z = M r, for a fixed linear M near the inverse of A. cg and minres need a Hermitian
 * positive definite M. r and z are packed vectors on the solver's context, numbered and scaled as A
 * was given. They have A's type, or f64 for a pattern or integers. On a GPU, queue the work on the
 * context's stream. A failure ends the solve: leave a message in `error`, which is not NULL. */
typedef spr_status (*spr_precondition_fn)(const spr_array *r, spr_array *z, void *user,
                                          spr_error *error);

/** Told of every iteration in turn, counting from 1, with the iteration's own estimate of the
 * relative residual. `column` is the right-hand side, from 0. On a GPU the calls come in bursts.
 * Return false to end the solve with SPR_ERROR_CANCELLED. */
typedef bool (*spr_monitor_fn)(int64_t column, int64_t iteration, double relative_residual,
                               void *user);

/** The most columns of `near_null`. */
#define SPR_MOST_NEAR_NULL 12

/** Options for spr_solver_create and spr_solve. */
typedef struct spr_solve_options {
    size_t size;          /**< set by the initial value */
    spr_solver_kind kind; /**< the solver */
    /** An ordering of yours. Without it or a `method`, the solver takes whichever suits it. */
    const spr_ordering *ordering;
    const char *method;                 /**< a name for spr_reorder, or NULL */
    const spr_reorder_options *reorder; /**< may be NULL */
    /** An iteration stops at this relative residual. 0: 1e-10, or 1e-5 for single precision, and
     * further wherever that could leave x inaccurate; see docs/solvers.md. */
    double tolerance;
    int64_t max_iterations; /**< for each right-hand side; 0: by the size */
    /** qr counts a column whose remaining norm is at most this as zero. Negative: by the matrix,
     * whatever the units of its columns. */
    double rank_tolerance;
    /** SPR_F32 makes an iterative solver multiply by A's values ROUNDED to 24 bits. Residuals still
     * come from A itself, so x meets the same tolerance, after a restart or two; a system too
     * ill-conditioned for that fails to converge. Naming a direct solver with it is an error. */
    spr_type storage;

    /** Any but the default makes SPR_SOLVER_AUTO iterate, and is an error with a direct solver. */
    spr_preconditioner preconditioner;
    /** A preconditioner of your own: a function, or else a matrix M in any layout and context that
     * is applied as z = M r. The solver keeps its own handle to the matrix. */
    spr_precondition_fn precondition;
    void *precondition_user;               /**< passed to `precondition` */
    const spr_matrix *approximate_inverse; /**< the matrix M, or NULL */

    spr_monitor_fn monitor; /**< may be NULL */
    void *monitor_user;     /**< passed to `monitor` */
    int restart;            /**< the vectors in gmres's basis; 0: 30 */
    /** A solve that ends in SPR_ERROR_NOT_CONVERGED still gives its last x and its report. */
    bool keeps_last;
    /** The right-hand sides to expect for one set of values, which SPR_SOLVER_AUTO weighs a
     * factorisation against. 0: one, or for spr_solve the columns of b. */
    int64_t right_hand_sides;

    /** For SPR_PRECONDITIONER_AMG, which either of these asks for. `coordinates` has a row for each
     * node, whose unknowns are consecutive rows of A. With as many unknowns as coordinates, as in
     * elasticity, the rigid motions count as near A's null space. `near_null` has such vectors
     * themselves for its columns. Both are real, on any context, and copied. */
    const spr_array *coordinates;
    const spr_array *near_null; /**< see `coordinates` */
} spr_solve_options;
/** The initial value of an spr_solve_options. */
#define SPR_SOLVE_OPTIONS_INIT                                                                     \
    {                                                                                              \
        sizeof(spr_solve_options), SPR_SOLVER_AUTO, NULL, NULL, NULL, 0, 0, -1, SPR_TYPE_AUTO,     \
            SPR_PRECONDITIONER_AUTO, NULL, NULL, NULL, NULL, NULL, 0, false, 0, NULL, NULL         \
    }

/** How a solve went. The errors are recomputed from A and the x returned, in double precision.
 * With several right-hand sides, each number is that of the worst. */
typedef struct spr_solve_report {
    size_t size;              /**< set by the initial value */
    spr_solver_kind solver;   /**< that gave x */
    spr_device_kind device;   /**< where it ran */
    const char *method;       /**< a static string; "given" for an ordering of yours */
    double relative_residual; /**< |b - A x| / |b| in the 2-norm */
    double backward_error;    /**< the relative change to A and b that would make x exact */
    int64_t iterations;       /**< 0 for a direct solver */
    int64_t rank;             /**< -1 where the solver does not find it */
    char account[1024];       /**< what was chosen and what failed, for people */
    spr_preconditioner preconditioner; /**< SPR_PRECONDITIONER_NONE for a direct solver */
    bool converged;                    /**< false only for the x that `keeps_last` asks for */
    char note[512]; /**< why x deserves doubt, such as a lost rank, for people; else empty */
} spr_solve_report;
/** The initial value of an spr_solve_report. */
#define SPR_SOLVE_REPORT_INIT                                                                      \
    {                                                                                              \
        sizeof(spr_solve_report), SPR_SOLVER_AUTO, SPR_CPU, NULL, -1, -1, 0, -1, "",               \
            SPR_PRECONDITIONER_NONE, false, ""                                                     \
    }

/** Makes a new `solver`, which orders `matrix` and then factorises or plans it. The iterative and
 * tridiagonal solvers run on the policy's first context, or else the matrix's; the others on the
 * host. The solver may go on sharing the arrays of a borrowed matrix.
 * @retval SPR_ERROR_DATA The matrix holds NaN or an infinity.
 * @retval SPR_ERROR_MISMATCH The solver, the ordering or the preconditioner does not fit the
 * matrix.
 * @retval SPR_ERROR_SINGULAR The matrix is singular, exactly or to working precision.
 * @retval SPR_ERROR_NOT_POSITIVE_DEFINITE The solver that you named needs such a matrix.
 * @retval SPR_ERROR_UNSUPPORTED This build lacks the solver that you named. */
SPR_API spr_status spr_solver_create(const spr_matrix *matrix, const spr_solve_options *options,
                                     const spr_policy *policy, spr_solver **solver,
                                     spr_error *error);

/** Frees `solver`, with its factors and plans. */
SPR_API void spr_solver_free(spr_solver *solver);

/** Replaces the values of `solver` with those of `matrix`, in any layout and context. The
 * ordering, the patterns and the symbolic factorisation are kept. If you borrowed the values and
 * have changed them in place, borrow them anew and call this before the next solve. A failed
 * update leaves the solver with the matrix that it had.
 * @return The errors of spr_solver_create. SPR_ERROR_MISMATCH also means another pattern, or a
 * change between real and complex or between single and double precision. */
SPR_API spr_status spr_solver_update(spr_solver *solver, const spr_matrix *matrix,
                                     const spr_policy *policy, spr_error *error);

/** Updates `solver` with the matrix that `assembly` makes of `values`. A solver that was made from
 * this assembly's matrix shares its pattern, and so need not compare it.
 * @return The errors of spr_assemble and spr_solver_update. */
SPR_API spr_status spr_solver_assemble(spr_solver *solver, const spr_assembly *assembly,
                                       const spr_array *values, const spr_policy *policy,
                                       spr_error *error);

/** Solves for `b`, which has any type, context and number of columns. `x` is a new array in the
 * original order, on b's context and in its storage order; it is in single precision only if A
 * and b are. `report` may be NULL. A failure leaves `solver` as it was.
 * @retval SPR_ERROR_MISMATCH b has another number of rows than A.
 * @retval SPR_ERROR_DATA b holds NaN or an infinity.
 * @retval SPR_ERROR_SINGULAR The matrix is singular, and no x was found for this b.
 * @retval SPR_ERROR_NOT_POSITIVE_DEFINITE The method needs such a matrix and preconditioner.
 * @retval SPR_ERROR_BREAKDOWN The method could not go on, or its x is not accurate.
 * @retval SPR_ERROR_NOT_CONVERGED The iterations ran out before x was right. With `keeps_last`, you
 * still get x to free.
 * @retval SPR_ERROR_RANGE x does not fit its type. */
SPR_API spr_status spr_solver_solve(spr_solver *solver, const spr_array *b,
                                    const spr_policy *policy, spr_array **x,
                                    spr_solve_report *report, spr_error *error);

/** Solves for `b` with `solver`, into your own array `x`. That has any context, storage order and
 * floating-point type, but must be complex if A or b is. An iteration starts from `guess`, or
 * from zero if that is NULL, and a direct solver needs none. x may be `guess` or b. A failure
 * leaves x unchanged, except as `keeps_last` asks. `report` may be NULL.
 * @return The errors of spr_solver_solve. */
SPR_API spr_status spr_solver_solve_into(spr_solver *solver, const spr_array *b,
                                         const spr_array *guess, const spr_policy *policy,
                                         spr_array *x, spr_solve_report *report, spr_error *error);

/** Sets `z` to the preconditioner of `solver` times `r`, for an iteration of your own. Both are
 * vectors as for an spr_precondition_fn, and may be the same. It is complete on return.
 * @retval SPR_ERROR_MISMATCH The solver does not iterate, or a vector does not fit it. */
SPR_API spr_status spr_solver_precondition(spr_solver *solver, const spr_array *r, spr_array *z,
                                           spr_error *error);

/** Solves with `matrix` for one `b`, and gives a new `x`. `report` may be NULL.
 * @return The errors of spr_solver_create and spr_solver_solve. */
SPR_API spr_status spr_solve(const spr_matrix *matrix, const spr_array *b,
                             const spr_solve_options *options, const spr_policy *policy,
                             spr_array **x, spr_solve_report *report, spr_error *error);

SPR_END_C
#endif
