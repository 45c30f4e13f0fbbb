#include "commands.h"
#include "memory.h"

#include <stdlib.h>
#include <string.h>

static bool is_single(spr_type type) {
    return type == SPR_F32 || type == SPR_COMPLEX_F32;
}

static bool is_complex(spr_type type) {
    return type == SPR_COMPLEX_F32 || type == SPR_COMPLEX_F64;
}

/* b = A times ones, in A's precision. */
static spr_status make_b(job *run) {
    const spr_matrix_view a = spr_matrix_get_view(run->matrix);
    spr_array *ones;
    TRY(spr_array_create(run->cpu, spr_vector_view(SPR_F32, a.cols, NULL), &ones, run->error));
    float *values = spr_array_data(ones);
    for (int64_t j = 0; j < a.cols; j++)
        values[j] = 1;
    spr_array *wide = NULL;
    spr_status status =
        a.type == SPR_PATTERN ? spr_array_cast(ones, SPR_F64, &wide, run->error) : SPR_OK;
    if (status == SPR_OK)
        status = spr_multiply(run->matrix, wide ? wide : ones, NULL, &run->array, run->error);
    spr_array_free(wide);
    spr_array_free(ones);
    job_note(run, "no B was given, so b is A times ones");
    return status;
}

static spr_status read_own_b(job *run, const char *path) {
    if (strcmp(path, "-") == 0)
        return FAIL(run->error, SPR_ERROR_ARGUMENT,
                    "--own-b reads the bundle twice, so it takes a file");
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.member = "*_b";
    options.max_dimension = run->settings.read.max_dimension;
    options.keep_type = true;
    if (spr_metadata_format(run->metadata) == SPR_FORMAT_PETSC) /* whose scalars need it */
        options.type = run->settings.read.type;
    return spr_array_read(run->cpu, spr_from_path(path), &options, &run->array, run->error);
}

static spr_status load_b(job *run) {
    const settings *chosen = &run->settings;
    const spr_matrix_view a = spr_matrix_get_view(run->matrix);
    if (chosen->own_b)
        TRY(read_own_b(run, chosen->operands[0]));
    else if (chosen->operand_count == 2)
        TRY(job_read_operand(run, chosen->operands[1], "a b", a.rows, &run->array));
    else
        return make_b(run);
    if (!is_single(chosen->type))
        return SPR_OK;
    const spr_type given = spr_array_get_view(run->array).type;
    spr_array *single;
    TRY(spr_array_cast(run->array, is_complex(given) ? SPR_COMPLEX_F32 : SPR_F32, &single,
                       run->error));
    spr_array_free(run->array);
    run->array = single;
    return SPR_OK;
}

static int64_t index_at(const void *indices, bool is_wide, int64_t at) {
    return is_wide ? ((const int64_t *)indices)[at] : ((const int32_t *)indices)[at];
}

/* Whether a CSR has entries above its diagonal blocks, which are full, and none below them. */
static bool is_upper_triangle(spr_matrix_view a, int64_t block) {
    bool has_upper = false;
    for (int64_t row = 0; row < a.rows; row++) {
        const int64_t begin = index_at(a.offsets, a.widths != SPR_32_32, row);
        const int64_t end = index_at(a.offsets, a.widths != SPR_32_32, row + 1);
        if (begin == end)
            continue;
        const int64_t first = index_at(a.col_indices, a.widths == SPR_64_64, begin);
        const int64_t last = index_at(a.col_indices, a.widths == SPR_64_64, end - 1);
        if (first / block < row / block || first % block || (end - begin) % block)
            return false;
        has_upper |= last / block > row / block;
    }
    return has_upper;
}

/* PETSc's file of a symmetric (SBAIJ) matrix is that of its upper triangle. */
static spr_status check_triangle(job *run) {
    enum { LARGEST_BLOCK = 64 };
    const spr_matrix_view a = spr_matrix_get_view(run->matrix);
    if (spr_metadata_format(run->metadata) != SPR_FORMAT_PETSC || a.rows != a.cols ||
        run->settings.read.symmetry != SPR_SYMMETRY_AUTO)
        return SPR_OK;
    for (int64_t block = 1; block <= LARGEST_BLOCK; block++)
        if (a.rows % block == 0 && is_upper_triangle(a, block))
            return FAIL(run->error, SPR_ERROR_DATA,
                        "%s holds an upper triangle, which is also how PETSc stores a symmetric "
                        "matrix; --symmetry symmetric mirrors it, and --symmetry general solves "
                        "the triangle",
                        run->path);
    return SPR_OK;
}

static spr_status load(job *run) {
    const settings *chosen = &run->settings;
    run->reads_b = chosen->operand_count == 2;
    TRY(job_read_matrix(run, chosen->operands[0]));
    TRY(check_triangle(run));
    TRY(load_b(run));
    if (chosen->guess)
        TRY(job_read_operand(run, chosen->guess, "a guess", spr_matrix_get_view(run->matrix).cols,
                             &run->guess));
    if (chosen->coordinates)
        TRY(job_read_array(run, chosen->coordinates, SPR_TYPE_AUTO, &run->hints[0]));
    if (chosen->near_null)
        TRY(job_read_array(run, chosen->near_null, SPR_TYPE_AUTO, &run->hints[1]));
    return job_read_ordering(run);
}

/* The history doubles whenever its length is a power of two. */
static bool record(int64_t column, int64_t iteration, double residual, void *user) {
    (void)column, (void)iteration;
    results *made = user;
    if ((made->history_length & (made->history_length - 1)) == 0) {
        double *longer =
            realloc(made->history, (2 * (size_t)made->history_length + 1) * sizeof *longer);
        if (!longer)
            return false;
        made->history = longer;
    }
    made->history[made->history_length++] = residual;
    return true;
}

static spr_status prepare(job *run) {
    spr_solve_options options = run->settings.solve;
    options.ordering = run->given;
    options.method = run->settings.method;
    options.storage = run->settings.plan.storage;
    options.reorder = &run->settings.reorder;
    options.coordinates = run->hints[0];
    options.near_null = run->hints[1];
    options.monitor = run->settings.history ? record : NULL;
    options.monitor_user = &run->results;
    options.right_hand_sides = spr_array_get_view(run->array).cols;
    spr_solver_free(run->results.solver);
    return spr_solver_create(run->results.placed, &options, &run->policy, &run->results.solver,
                             run->error);
}

/* Complex if A or b is, and single if both are. */
static spr_status create_x(job *run) {
    const spr_matrix_view a = spr_matrix_get_view(run->matrix);
    spr_array_view shape = spr_array_get_view(run->array);
    const bool single = is_single(a.type) && is_single(shape.type);
    shape.type = is_complex(a.type) || is_complex(shape.type)
                     ? (single ? SPR_COMPLEX_F32 : SPR_COMPLEX_F64)
                     : (single ? SPR_F32 : SPR_F64);
    shape.rows = a.cols;
    return spr_array_create(run->cpu, shape, &run->results.x, run->error);
}

static spr_status find_x(job *run) {
    results *made = &run->results;
    made->history_length = 0;
    made->solved = (spr_solve_report)SPR_SOLVE_REPORT_INIT;
    const spr_status status = spr_solver_solve_into(
        made->solver, run->array, run->guess, &run->policy, made->x, &made->solved, run->error);
    if (status != SPR_ERROR_NOT_CONVERGED || !run->settings.solve.keeps_last)
        return status;
    run->shortfall = *run->error;
    return SPR_OK;
}

static spr_status compute(job *run) {
    TRY(job_transfer(run));
    TRY(job_stage(run, "prepare", prepare));
    TRY(create_x(run));
    return job_stage(run, "solve", find_x);
}

/* The first factorisation maps the BLAS's workspace, little of which is ever touched. Under a cap
 * it must be there before the mappings are counted. */
static void warm_up_the_blas(job *run) {
    const spr_matrix_view one = {SPR_DENSE, SPR_32_32, SPR_F64, 1, 1, 1, .values = &(double){1}};
    spr_solve_options options = SPR_SOLVE_OPTIONS_INIT;
    options.kind = SPR_SOLVER_LU;
    spr_matrix *matrix;
    spr_solver *solver = NULL;
    if (spr_matrix_borrow(run->cpu, one, &matrix, NULL) == SPR_OK)
        spr_solver_create(matrix, &options, NULL, &solver, NULL);
    spr_solver_free(solver);
    spr_matrix_free(matrix);
}

/* The first flag given that only an iteration can follow, or NULL. */
static const char *flag_for_iterating(const settings *chosen) {
    return chosen->guess                     ? "--guess"
           : chosen->coordinates             ? "--coordinates"
           : chosen->near_null               ? "--near-null"
           : chosen->history                 ? "--history"
           : chosen->solve.restart           ? "--restart"
           : chosen->solve.keeps_last        ? "--keep-last"
           : chosen->plan.storage == SPR_F32 ? "--storage f32"
                                             : NULL;
}

static spr_status check_flags(const settings *chosen, spr_error *error) {
    const spr_solver_kind kind = chosen->solve.kind;
    if (chosen->operand_count > 2 - chosen->own_b)
        return FAIL(error, SPR_ERROR_ARGUMENT, "solve takes A, and at most one of B and --own-b");
    if (is_given(chosen, "rank-tolerance") && kind != SPR_SOLVER_AUTO && kind != SPR_SOLVER_QR)
        return FAIL(error, SPR_ERROR_ARGUMENT, "--rank-tolerance is for qr, not %s",
                    spr_solver_name(kind));
    if (kind != SPR_SOLVER_AUTO && !spr_solver_is_iterative(kind) && flag_for_iterating(chosen))
        return FAIL(error, SPR_ERROR_ARGUMENT, "%s is for an iterative solver, and %s is direct",
                    flag_for_iterating(chosen), spr_solver_name(kind));
    const spr_preconditioner preconditioner = chosen->solve.preconditioner;
    if ((chosen->coordinates || chosen->near_null) && preconditioner != SPR_PRECONDITIONER_AUTO &&
        preconditioner != SPR_PRECONDITIONER_AMG)
        return FAIL(error, SPR_ERROR_ARGUMENT, "%s is for amg, not %s",
                    chosen->coordinates ? "--coordinates" : "--near-null",
                    spr_preconditioner_name(preconditioner));
    if (chosen->solve.restart && kind != SPR_SOLVER_AUTO && kind != SPR_SOLVER_GMRES)
        return FAIL(error, SPR_ERROR_ARGUMENT, "--restart is for gmres, not %s",
                    spr_solver_name(kind));
    return SPR_OK;
}

static void give_notes(job *run) {
    const spr_solve_report *solved = &run->results.solved;
    if (solved->note[0])
        job_note(run, "%s", solved->note);
    if (!spr_solver_is_iterative(solved->solver) && flag_for_iterating(&run->settings))
        job_note(run, "%s had no effect, as %s does not iterate",
                 flag_for_iterating(&run->settings), spr_solver_name(solved->solver));
    else if (run->settings.plan.storage == SPR_F32)
        job_note(run, "--storage f32 rounds A's values to 24 bits within the iteration; the "
                      "residual is that of A itself");
}

static spr_status write_history(job *run) {
    const results *made = &run->results;
    spr_array *history;
    TRY(spr_array_borrow(run->cpu, spr_vector_view(SPR_F64, made->history_length, made->history),
                         &history, run->error));
    const spr_status status = job_write_list(run, history, run->settings.history);
    spr_array_free(history);
    return status;
}

static void report_solution(job *run) {
    const settings *chosen = &run->settings;
    const spr_solve_report *solved = &run->results.solved;
    report *out = &run->report;
    job_report_shape(run, run->matrix);
    report_text(out, "b",
                chosen->own_b                ? "the bundle's own"
                : chosen->operand_count == 2 ? chosen->operands[1]
                                             : "A times ones");
    report_text(out, "solver", spr_solver_name(solved->solver));
    report_text(out, "preconditioner",
                spr_solver_is_iterative(solved->solver)
                    ? spr_preconditioner_name(solved->preconditioner)
                    : NULL);
    report_text(out, "method", solved->method);
    report_text(out, "device",
                spr_context_name(solved->device == SPR_CUDA ? run->context : run->cpu));
    report_text(out, "type", spr_type_name(spr_array_get_view(run->results.x).type));
    report_text(out, "account", solved->account[0] ? solved->account : NULL);
    report_text(out, "note", solved->note[0] ? solved->note : NULL);
    report_truth(out, "converged", solved->converged);
    report_real(out, "relative_residual", solved->relative_residual, 3);
    report_real(out, "backward_error", solved->backward_error, 3);
    report_count(out, "iterations", solved->iterations);
    report_count(out, "rank", solved->rank);
}

static spr_status solve(job *run) {
    settings *chosen = &run->settings;
    /* A small system is solved before a GPU could be opened. */
    enum { GPU_ROWS = 50000 };
    const bool is_automatic = strcmp(chosen->device, "auto") == 0;
    const bool may_iterate =
        chosen->solve.kind == SPR_SOLVER_AUTO || spr_solver_is_iterative(chosen->solve.kind);
    if (!is_automatic)
        TRY(job_choose_device(run, true));
    TRY(load(run));
    if (is_automatic)
        TRY(job_choose_device(run,
                              may_iterate && spr_matrix_get_view(run->matrix).rows >= GPU_ROWS));
    if (memory_is_capped())
        warm_up_the_blas(run);
    TRY(job_compute(run, compute));
    give_notes(run);
    chosen->write.comments = NULL;
    if (chosen->output)
        TRY(job_write_array(run, run->results.x, chosen->output));
    if (chosen->history)
        TRY(write_history(run));
    report_solution(run);
    return SPR_OK;
}

const command solve_command = {
    .name = "solve",
    .usage = "A [B] [-o X] [--solver S] [--method M | --perm P]",
    .summary = "Solves A x = b, or its least-squares problem",
    .example = "stiffness.mtx load.txt -o x.txt",
    .details = "Without B, b is A times ones. B may have several columns.",
    .operands = 1,
    .takes_more = true,
    .flag_sets = FLAGS_READ | FLAGS_WRITE | FLAGS_OUTPUT | FLAGS_METHOD | FLAGS_METIS |
                 FLAGS_TUNING | FLAGS_SEED | FLAGS_PERMUTATION | FLAGS_SOLVE | FLAGS_STORAGE |
                 FLAGS_REPEAT | FLAGS_PERMUTATION_FORM | FLAGS_NAMES,
    .output = VECTOR_FILE,
    .picks_methods = true,
    .check = check_flags,
    .run = solve};
