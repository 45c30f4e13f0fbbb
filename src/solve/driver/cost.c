#include "solve/driver/cost.h"

/* Seconds. They give the times of 2D and 3D grids on two cores with OpenBLAS, to a factor of 2. */
static const double FLOP = 1 / 25e9;
static const double SPARSE_FLOP = 1 / 3e9;             /* without the BLAS */
static const double READING_A_DENSE_ENTRY = 0.2e-9;    /* by UMFPACK, for each column */
static const double ORDERING_AN_ENTRY = 200e-9;        /* with the analysis and the small fronts */
static const double ORDERING_A_SQUARED_DEGREE = 10e-9; /* a hub is scanned for each neighbour */
static const double DISSECTING_AN_ENTRY = 200e-9;
static const double SUBSTITUTING_AN_ENTRY = 60e-9; /* of A, for one right-hand side */
static const double ITERATING_AN_ENTRY = 0.6e-9, ITERATING_A_ROW = 3e-9;

/* A factorisation is surer and more accurate. It gives way only if it would take a noticeable time,
 * and this many times as long. */
static const double NOTICEABLE = 0.25, CLEAR_GAIN = 1.5;

/* On meshes whose envelope under RCM has a mean width w, Cholesky takes about 60 w^3 flops, or
 * 30 n w on a long thin one, and CG about 2 iterations for each of the n / w levels. */
static const double FLOPS_A_CUBED_WIDTH = 60, FLOPS_AN_ENVELOPE_ENTRY = 30, ITERATIONS_A_LEVEL = 2;

/* Ten digits take 12 sqrt(condition) iterations, and diagonal dominance bounds the condition. */
static const double ITERATIONS_A_ROOT_CONDITION = 12;

/* LU has two factors, and BiCGSTAB two products. An indefinite system converges slowly. */
static const double UNSYMMETRIC_WORK = 2, INDEFINITE_ITERATIONS = 10;

/* A factor of f entries in n columns takes about 9 f^2 / n flops, of which dissection saves half.
 */
static const double FLOPS_A_SQUARED_COLUMN = 9, DISSECTION_SAVING = 0.5;

/* On either device, a multigrid's set-up and a solve with it take as long as this many iterations
 * with Jacobi. Those are several times more in elasticity, and where the rows' sizes span ten bits.
 */
static const double MULTIGRID_SET_UP = 350, MULTIGRID_SOLVE = 130;
static const double CONTRAST_EXPONENT = 10, HARD_ITERATIONS = 4;

static double flops_for(int64_t fill, int64_t rows) {
    return FLOPS_A_SQUARED_COLUMN * pow((double)fill, 2) / (double)rows;
}

static double work_for(const spri_problem *problem) {
    return problem->survey.may_be_definite ? 1 : UNSYMMETRIC_WORK;
}

/* For all the right-hand sides. A dominant matrix may need fewer `iterations`. */
static double seconds_iterating(const spri_problem *problem, double iterations) {
    const double rows = (double)problem->home.view.rows, nnz = (double)problem->home.view.nnz;
    const double dominance = problem->survey.dominance;
    if (spri_is_dominant(&problem->survey))
        iterations =
            fmin(iterations, ITERATIONS_A_ROOT_CONDITION * sqrt((1 + dominance) / (1 - dominance)));
    return fmax((double)problem->options.right_hand_sides, 1) * iterations * work_for(problem) *
           (nnz * ITERATING_AN_ENTRY + rows * ITERATING_A_ROW);
}

bool spri_ordering_outweighs_a_trial(const spri_problem *problem) {
    enum { TRIAL_ITERATIONS = 1000 }; /* by then, a hopeless iteration has been left */
    return ORDERING_A_SQUARED_DEGREE * problem->survey.squared_degrees >
           fmax(NOTICEABLE, seconds_iterating(problem, TRIAL_ITERATIONS));
}

bool spri_iterating_pays(const spri_problem *problem, double front_width, int64_t fill) {
    const spri_survey *survey = &problem->survey;
    const double rows = (double)problem->home.view.rows, nnz = (double)problem->home.view.nnz;
    const double columns = fmax((double)problem->options.right_hand_sides, 1);
    const double flops = fill > 0 ? flops_for(fill, problem->home.view.rows)
                                  : FLOPS_A_CUBED_WIDTH * pow(front_width, 3) +
                                        FLOPS_AN_ENVELOPE_ENTRY * rows * front_width;
    const double factorising =
        work_for(problem) *
        (flops * FLOP + nnz * (ORDERING_AN_ENTRY + columns * SUBSTITUTING_AN_ENTRY));
    const bool is_slow = !survey->may_be_definite && !survey->has_good_pivots;
    const double iterating = seconds_iterating(problem, ITERATIONS_A_LEVEL * rows / front_width *
                                                            (is_slow ? INDEFINITE_ITERATIONS : 1));
    return factorising > NOTICEABLE && factorising > CLEAR_GAIN * iterating;
}

bool spri_dissection_repays(const spr_matrix_view *a, int64_t fill) {
    return DISSECTION_SAVING * flops_for(fill, a->rows) * FLOP >
           DISSECTING_AN_ENTRY * (double)a->nnz;
}

bool spri_factor_is_thin(const spr_matrix_view *a, int64_t fill, int64_t length) {
    return UNSYMMETRIC_WORK * flops_for(fill, a->rows) * SPARSE_FLOP <
           READING_A_DENSE_ENTRY * (double)length * (double)a->rows;
}

bool spri_multigrid_pays(const spri_problem *problem, double levels) {
    const double columns = fmax((double)problem->options.right_hand_sides, 1);
    const double iterations =
        ITERATIONS_A_LEVEL * levels *
        (problem->node_rows > 1 || problem->survey.contrast_exponent > CONTRAST_EXPONENT
             ? HARD_ITERATIONS
             : 1);
    return iterations > MULTIGRID_SOLVE + MULTIGRID_SET_UP / columns;
}
